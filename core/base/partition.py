"""Partitions as arrays of class numbers, and the history of a refinement as a tree of splits."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Ints

T = TypeVar("T")


def class_numbers(*columns: NDArray[Any]) -> Ints:
    """Number from 0, in sorted order, the distinct combinations of values that equally long columns hold."""
    room = 4 * len(columns[0]) + 64
    codes, span = _codes(columns[0], room)
    for column in columns[1:]:
        digits, base = _codes(column, room)
        if base > 1:
            codes, span = codes * base + digits, span * base
            if span > room:
                codes, span = _codes(codes, room)
    present = np.zeros(span, dtype=np.bool_)
    present[codes] = True
    return codes if present.all() else (np.cumsum(present) - 1).take(codes)


def _codes(values: NDArray[Any], room: int) -> tuple[Ints, int]:
    """Whole numbers in the order of the values, and a bound on them that is at most `room`."""
    if values.dtype.kind in "iub" and values.min(initial=0) >= 0 and (top := int(values.max(initial=0))) < room:
        return values.astype(np.int64), top + 1
    distinct, codes = np.unique(values, return_inverse=True)
    return codes, len(distinct)


def table_numbers(tables: NDArray[Any]) -> Ints:
    """Number the distinct subarrays `tables[i]` of a float array, exactly."""
    flat = np.ascontiguousarray(tables + 0.0).reshape(len(tables), int(np.prod(tables.shape[1:])))
    if (flat == flat[:1]).all():
        return np.zeros(len(flat), np.int64)
    return class_numbers(flat.view(f"V{flat.shape[1] * flat.itemsize}").ravel())


def representatives(classes: Ints) -> Ints:
    """The first member of each class."""
    first = np.zeros(classes.max(initial=-1) + 1, dtype=np.int64)
    first[classes[::-1]] = np.arange(len(classes))[::-1]
    return first


def in_order_of_appearance(classes: Ints) -> Ints:
    """The same partition, with the classes numbered as their first members come."""
    return class_numbers(representatives(classes)[classes])


def members(classes: Ints) -> list[Ints]:
    """The members of each class."""
    return np.split(np.argsort(classes, kind="stable"), np.cumsum(np.bincount(classes)))[:-1]


def largest_classes(classes: Ints, most: int) -> dict[int, Ints]:
    """The members of the `most` largest classes, by class, largest first."""
    sizes = np.bincount(classes)
    ranking = np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))]
    rank = np.full(len(sizes), -1)
    rank[ranking] = np.arange(len(ranking))
    chosen = np.flatnonzero(rank[classes] >= 0)
    return {int(c): chosen[part] for c, part in zip(ranking, members(rank[classes[chosen]]), strict=True)}


def named_partition(classes: Ints, names: Sequence[T]) -> list[list[T]]:
    """The classes as lists of names, or of any other objects, as their first members come."""
    ordered = in_order_of_appearance(classes)
    listed = np.fromiter(names, object, len(names))[np.argsort(ordered, kind="stable")].tolist()
    return [listed[start:end] for start, end in pairwise([0, *np.cumsum(np.bincount(ordered)).tolist()])]


def balanced(classes: Ints, cut: int) -> bool:
    """Whether each class has as many members before `cut` as after it."""
    return bool(np.array_equal(np.bincount(classes[:cut]), np.bincount(classes[cut:])))


@dataclass(frozen=True, eq=False)
class History:
    """Every round of a refinement. When a class splits, its largest part keeps its number."""

    colours: Ints
    """The class of each item after the last round."""
    parents: Ints
    """The class from which each class split off. An initial class is its own parent."""
    counts: Ints
    """The number of classes after each round, from round 0. Classes are numbered in order of birth."""

    @property
    def rounds(self) -> int:
        return len(self.counts) - 1

    @property
    def classes(self) -> int:
        return int(self.counts[-1])

    def at(self, round_: int, items: Ints | None = None) -> Ints:
        """The classes after a round, of all items or of those given."""
        colours = self.colours if items is None else self.colours[items]
        if round_ >= self.rounds:
            return colours
        count = self.counts[round_]
        colours = colours.copy()
        while (late := colours >= count).any():  # each step at least doubles the class, so there are few
            colours[late] = self.parents[colours[late]]
        return colours

    def restricted(self, items: Ints) -> "History":
        """The history of some items that make up whole initial classes. Their classes keep their order."""
        kept = np.flatnonzero(np.bincount(self.colours[items]))
        colours, parents = np.searchsorted(kept, self.colours[items]), np.searchsorted(kept, self.parents[kept])
        return History(colours, parents, np.searchsorted(kept, self.counts))

    def last_splits(self) -> Ints:
        """For each item, the last round in which its class split, or 0."""
        births = np.searchsorted(self.counts, np.arange(self.classes), side="right")
        last = births.copy()
        np.maximum.at(last, self.parents, births)
        return last[self.colours]

    def parting(self, first: int, second: int) -> int | None:
        """The round that first puts two items in different classes, if any does."""
        pair = np.array([first, second])
        if self.colours[first] == self.colours[second]:
            return None
        return bisect_left(range(self.rounds), True, key=lambda round_: len(set(self.at(round_, pair))) == 2)
