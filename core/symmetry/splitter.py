"""Split classes by any keys, with the kernel of colour refinement, and keep the history."""

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import History
from liftlab.core.symmetry.rounds import Classes, Round, split_by_totals


class Splitter:
    """Starts from classes numbered from 0. Write each item's key into `keys`, and call `split`."""

    def __init__(self, colours: Ints) -> None:
        self._classes, self._round = Classes.of(colours), Round.of(len(colours), 0)
        self._counts: list[int] = []
        self.count = int(colours.max(initial=-1)) + 1
        self.colours: Ints = self._classes.colour.view(np.int32)
        self.keys: Ints = self._round.total.view(np.int64)

    def split(self) -> bool:
        """Returns whether any class has split."""
        before = self.count
        self.count = int(split_by_totals.for_size(2 * len(self.colours))(self._classes, before, self._round))
        return self.count > before

    def end_round(self) -> History:
        """The history so far. It shares its colours with the splitter."""
        self._counts.append(self.count)
        return History(self.colours, self._classes.parent[: self.count].astype(np.int32), np.array(self._counts))


def split_further(colours: Ints, finer: Ints) -> Ints:
    """A finer partition, numbered as one more round would: the largest part of each class keeps its number."""
    splitter = Splitter(colours)
    splitter.keys[:] = finer
    splitter.split()
    return splitter.colours
