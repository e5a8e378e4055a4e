"""What k-WL can and cannot tell apart in a data set, and what that costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers, members
from liftlab.core.base.wording import counted
from liftlab.core.symmetry.data_sets import sieve
from liftlab.core.symmetry.data_sets.data_set import DataSet
from liftlab.core.symmetry.weisfeiler_leman import check_tuples, largest_k

QUICK_STEPS = 10**8
"""Unasked, a higher k is tried only if a round of it, n^(k+1) steps for each graph, takes no more than this."""


@dataclass(frozen=True)
class Score:
    """How well one test sorts the graphs."""

    classes: int
    colliding_pairs: int
    accuracy_bound: float | None
    """The share of graphs that have their class's commonest label."""


@dataclass(frozen=True)
class Collision:
    """A class of several graphs, which are numbered from 1."""

    duplicates: list[list[int]]
    """Its graphs, in sets of isomorphic ones."""
    parted_at: int | None
    """The least k whose stable colours tell all those sets apart. None if there is one set, or no k tried does it."""

    @property
    def graphs(self) -> list[int]:
        return sorted(number for copies in self.duplicates for number in copies)


@dataclass(frozen=True, eq=False, repr=False)
class Classification:
    """The answer of `classify`. What needs a search or a higher k is computed on first use."""

    data: DataSet
    k: int
    rounds: int | None

    def __repr__(self) -> str:
        bound = "" if self.accuracy_bound is None else f", accuracy at most {self.accuracy_bound:.2%}"
        found = f"{counted(self.classes, 'class')}, {counted(self.colliding_pairs, 'colliding pair')}{bound}"
        return f"<Classification of {counted(self.graphs, 'graph')} by {self.test}: {found}>"

    @property
    def test(self) -> str:
        return f"{self.k}-WL" if self.rounds is None else f"{counted(self.rounds, 'round')} of {self.k}-WL"

    @property
    def read_as(self) -> str:
        return self.data.reading

    @property
    def graphs(self) -> int:
        return len(self.data)

    @cached_property
    def score(self) -> Score:
        return self._scored(self.class_of)

    @property
    def classes(self) -> int:
        return self.score.classes

    @property
    def colliding_pairs(self) -> int:
        return self.score.colliding_pairs

    @property
    def accuracy_bound(self) -> float | None:
        return self.score.accuracy_bound

    @cached_property
    def class_of(self) -> Ints:
        """The class of each graph, numbered from 0 as their first members come."""
        if self.rounds is None:
            return class_numbers(self._stable if self.k == 1 else self._ladder[min(self.k, len(self._ladder)) - 1])
        leaders = self._first_rounds[0]
        return class_numbers(leaders if self.k == 1 else self._split_by_tuples(leaders, self.k, self.rounds))

    @cached_property
    def groups(self) -> list[list[int]]:
        """The classes of more than one graph, counting from 1."""
        return [(graphs + 1).tolist() for graphs in self._crowds]

    @property
    def by_round(self) -> dict[int, Score]:
        """Colour refinement's score after round 0, and after each round that improves it."""
        return self._first_rounds[2]

    @cached_property
    def by_k(self) -> dict[int, Score]:
        """The score of k-WL's stable colours while some graphs only look alike: up to k, and further if it is quick."""
        return {k: self._scored(leaders) for k, leaders in enumerate(self._ladder, 1)}

    @cached_property
    def best(self) -> Score:
        """The score of a test that tells apart all but the duplicates."""
        return self._scored(self._originals)

    @cached_property
    def collisions(self) -> list[Collision]:
        found = []
        for graphs in self._crowds:
            copies: dict[int, list[int]] = {}
            for number, original in zip(graphs.tolist(), self._originals[graphs].tolist(), strict=True):
                copies.setdefault(original, []).append(number + 1)
            found.append(Collision(list(copies.values()), int(self._parted_at[graphs[0]]) or None))
        return found

    def to_columns(self) -> dict[str, Sequence[Any]]:
        """A table with a row for each graph, as `pandas.DataFrame` takes it. Graphs and classes count from 1."""
        numbers = np.arange(self.graphs)
        columns: dict[str, Sequence[Any]] = {"graph": (numbers + 1).tolist()}
        if self.data.files:
            columns["file"] = [name for name, graphs in self.data.files for _ in range(graphs)]
        if self.data.labels is not None:
            columns["label"] = self.data.labels
        return columns | {
            "nodes": self.data.sizes.tolist(),
            "edges": np.concatenate([batch.edge_counts for batch in self.data.batches]).tolist(),
            "class": (self.class_of + 1).tolist(),
            "class_size": np.bincount(self.class_of)[self.class_of].tolist(),
            "duplicate_of": _or_none(np.where(self._originals == numbers, 0, self._originals + 1)),
            "parted_at_k": _or_none(self._parted_at),
        }

    def to_dict(self) -> dict[str, object]:
        return {
            "read_as": self.read_as,
            "graphs": self.graphs,
            "k": self.k,
            "rounds": self.rounds,
            **vars(self.score),
            "duplicate_pairs": self.best.colliding_pairs,
            "groups": self.groups,
            "collisions": [vars(collision) for collision in self.collisions],
            "by_round": [{"round": round_, **vars(score)} for round_, score in self.by_round.items()],
            "by_k": [{"k": k, **vars(score)} for k, score in self.by_k.items()],
        }

    @cached_property
    def _crowds(self) -> list[Ints]:
        crowded = np.flatnonzero(np.bincount(self.class_of)[self.class_of] > 1)
        return [crowded[places] for places in members(class_numbers(self.class_of[crowded]))]

    @cached_property
    def _first_rounds(self) -> tuple[Ints, Ints, dict[int, Score]]:
        """The leaders under colour refinement after the rounds asked for and at the end, and the scores on the way."""
        scores = {}
        for round_, leaders in sieve.split_by_rounds(self.data.simplified):
            scores[round_] = self._scored(leaders)
            if self.rounds is None or round_ <= self.rounds:
                asked = leaders
        return asked, leaders, scores

    @property
    def _stable(self) -> Ints:
        return self._first_rounds[1]

    @cached_property
    def _originals(self) -> Ints:
        return sieve.split_by_isomorphism(self.data.simplified, self._stable)

    @cached_property
    def _ladder(self) -> list[Ints]:
        """The leaders at k = 1, 2, …."""
        ladder = [self._stable]
        for k in count(2):
            sizes = self.data.sizes[sieve.contested(ladder[-1], self._originals)]
            if not len(sizes):
                break
            asked = k <= self.k and self.rounds is None
            if not asked and (k > largest_k(int(sizes.max())) or (sizes ** (k + 1.0)).sum() > QUICK_STEPS):
                break
            ladder.append(self._split_by_tuples(ladder[-1], k))
        return ladder

    @cached_property
    def _parted_at(self) -> Ints:
        """For each graph, the least k that leaves only duplicates together in its class, or 0."""
        parted_at = np.zeros(self.classes, dtype=np.int64)
        for k, leaders in reversed(list(enumerate(self._ladder, 1))):
            unsettled = self.class_of[sieve.contested(class_numbers(self.class_of, leaders), self._originals)]
            parted_at[np.bincount(unsettled, minlength=self.classes) == 0] = k
        mixed = np.bincount(self.class_of[sieve.contested(self.class_of, self._originals)], minlength=self.classes) > 0
        return np.where(mixed, parted_at, 0)[self.class_of]

    def _split_by_tuples(self, leaders: Ints, k: int, rounds: int | None = None) -> Ints:
        check_tuples(int(self.data.sizes[sieve.contested(leaders, self._originals)].max(initial=0)), k)
        return sieve.split_by_tuples(self.data.simplified, leaders, self._originals, k, rounds)

    @cached_property
    def _label_numbers(self) -> Ints | None:
        numbers: dict[Any, int] = {}
        labels = self.data.labels
        return None if labels is None else np.array([numbers.setdefault(label, len(numbers)) for label in labels])

    def _scored(self, classes: Ints) -> Score:
        sizes, bound = np.bincount(classes), None
        if self._label_numbers is not None:
            cells = class_numbers(classes, self._label_numbers)
            commonest = np.zeros(len(sizes), dtype=np.int64)
            np.maximum.at(commonest, classes, np.bincount(cells)[cells])
            bound = int(commonest.sum()) / len(classes)
        return Score(int(np.count_nonzero(sizes)), int((sizes * (sizes - 1) // 2).sum()), bound)


def _or_none(numbers: Ints) -> list[int | None]:
    return [number or None for number in numbers.tolist()]
