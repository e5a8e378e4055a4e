"""What the rows or the columns of an LP stand for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.hashing import Hashes
from liftlab.core.lifting.classes.tuple_keys import Colouring

ABSENT = -2


@dataclass(frozen=True, eq=False)
class Labels:
    """A marked tuple for each item. Each block pairs all its scopes with all its marks, and `kept` picks from them."""

    blocks: tuple[tuple[Ints, Ints], ...]
    kept: Ints

    @classmethod
    def of(cls, *blocks: tuple[Ints, Ints]) -> "Labels":
        return cls(blocks, np.arange(sum(len(scopes) * len(marks) for scopes, marks in blocks)))

    def __len__(self) -> int:
        return len(self.kept)

    def keys(self, colouring: Colouring) -> Hashes:
        return np.concatenate([colouring.keys(*block).ravel() for block in self.blocks])[self.kept]

    def places(self) -> Iterator[tuple[Ints, Ints]]:
        """For each block, which scope and which marks each of its kept items has."""
        start = 0
        for scopes, marks in self.blocks:
            low, high = np.searchsorted(self.kept, [start, start + len(scopes) * len(marks)])
            yield np.divmod(self.kept[low:high] - start, max(len(marks), 1))
            start += len(scopes) * len(marks)

    @cached_property
    def arrays(self) -> tuple[Ints, Ints]:
        """The variables and the marks of each item, padded with `ABSENT`."""
        both = np.full((2, len(self), max(scopes.shape[1] for scopes, _ in self.blocks)), ABSENT, np.int32)
        start = 0
        for (scopes, marks), (owners, chosen) in zip(self.blocks, self.places(), strict=True):
            both[:, start : start + len(owners), : scopes.shape[1]] = scopes[owners], marks[chosen]
            start += len(owners)
        return both[0], both[1]

    def __getitem__(self, item: int) -> list[tuple[int, int]]:
        """An item's variables, each with its mark."""
        scopes, marks = self.arrays
        return [pair for pair in zip(scopes[item].tolist(), marks[item].tolist(), strict=True) if pair[0] != ABSENT]
