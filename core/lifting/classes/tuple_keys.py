"""Which parts of a relaxation are alike.

Each row and column of a relaxation stands for a *marked tuple*: some variables of the model, each with a state or
with `SUMMED`. A colouring gives it a key that does not depend on the order of the variables. Equal keys make a class.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations
from typing import Protocol

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.hashing import Hashes, combine
from liftlab.core.models.model import FactorGraph, Renamings
from liftlab.core.symmetry.weisfeiler_leman import check_tuples

SUMMED = -1

_BATCH = 1 << 18


class Colouring(Protocol):
    def keys(self, scopes: Ints, marks: Ints) -> Hashes:
        """For m tuples of r variables and p ways to mark r positions, the m × p keys."""


def _by_position(colours: Hashes | Ints, marks: Ints) -> Hashes:
    """Keys that sum up the multiset of (a position's colour, its mark)."""
    keys = np.zeros((len(colours), len(marks)), np.uint64)
    for position in range(colours.shape[1]):
        distinct, chosen = np.unique(marks[:, position], return_inverse=True)
        keys += combine(colours[:, position, None], distinct)[:, chosen]
    return keys


class Ground:
    """No two marked tuples are alike."""

    def keys(self, scopes: Ints, marks: Ints) -> Hashes:
        return _by_position(scopes, marks)


GROUND = Ground()


def set_keys(colouring: Colouring, scopes: Ints) -> Hashes:
    """The keys of the tuples as plain sets."""
    return colouring.keys(scopes, np.full((1, scopes.shape[1]), SUMMED))[:, 0]


class Index:
    """Finds keys among distinct ones."""

    def __init__(self, keys: Hashes) -> None:
        self._order = np.append(np.argsort(keys), -1)
        self._sorted = np.append(keys[self._order[:-1]], np.iinfo(np.uint64).max)

    def __getitem__(self, keys: Hashes) -> Ints:
        """The position of each key, or -1."""
        at = np.searchsorted(self._sorted, keys)
        return np.where(self._sorted[at] == keys, self._order[at], -1)


@dataclass(frozen=True, eq=False)
class Listed:
    """Classes that were found on the ground LP, by the ground key of each row and column."""

    index: Index
    classes: Ints

    def keys(self, scopes: Ints, marks: Ints) -> Hashes:
        ground = GROUND.keys(scopes, marks)
        at = self.index[ground]
        return np.where(at < 0, ground, combine(self.classes[at]))


@dataclass(frozen=True, eq=False)
class FactorClasses:
    """An equitable partition of the factor graph. It colours single variables and the scopes of factors."""

    model: FactorGraph
    variables: Ints
    factors: tuple[Ints, ...]
    """For each group of the model's factors, their classes from 0."""

    @cached_property
    def _indices(self) -> list[Index]:
        return [Index(set_keys(GROUND, group.scopes)) for group in self.model.factors]

    def keys(self, scopes: Ints, marks: Ints) -> Hashes:
        colours: Hashes | Ints = self.variables[scopes]
        if scopes.shape[1] > 1 and len(scopes):
            number = [group.shape for group in self.model.factors].index(tuple(sorted(self.model.states[scopes[0]])))
            group, rows = self.model.factors[number], self._indices[number][set_keys(GROUND, scopes)]
            own = self.factors[number][rows] * len(self.factors) + number
            axes = (scopes[:, :, None] == group.scopes[rows, None, :]).argmax(axis=2)
            colours = combine(own[:, None], colours, group.roles[group.table_of[rows, None], axes])
        return _by_position(colours, marks)


@dataclass(frozen=True, eq=False)
class Pairs:
    """Colours of ordered pairs as a sparse matrix: the nodes' own on the diagonal, and 0 for no link."""

    nodes: Ints
    links: Ints
    labels: Ints
    """From 1. No pair is linked twice."""

    @cached_property
    def _index(self) -> Index:
        return Index((self.links[:, 0] * len(self.nodes) + self.links[:, 1]).astype(np.uint64))

    def __getitem__(self, pairs: tuple[Ints, ...]) -> Ints:
        tails, heads = (ends.astype(np.int64) for ends in pairs)
        linked = np.append(self.labels, 0)[self._index[(tails * len(self.nodes) + heads).astype(np.uint64)]]
        return np.where(tails == heads, self.nodes[tails], linked)

    def dense(self) -> Ints:
        check_tuples(len(self.nodes), 2)
        matrix = np.diag(self.nodes)
        matrix[*self.links.T] = self.labels
        return matrix


@dataclass(frozen=True, eq=False)
class PairTypes:
    """What a pair is before any refinement: its link and its two ends. This is indexed as a matrix is."""

    pairs: Pairs
    ndim = 2

    def __len__(self) -> int:
        return len(self.pairs.nodes)

    def __getitem__(self, ends: tuple[Ints, ...]) -> Ints:
        prints = combine(self.pairs[ends], ends[0] == ends[1], *(self.pairs.nodes[end] for end in ends))
        return (prints >> np.uint64(1)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class RenamedTuples:
    """The orbits of ordered tuples under renaming: each variable's own orbit, and which constants they share."""

    renamings: Renamings
    ndim: int

    def __len__(self) -> int:
        return len(self.renamings.orbits)

    def __getitem__(self, ends: tuple[Ints, ...]) -> Ints:
        mentions = np.hstack([self.renamings.mentions[end] for end in ends])
        first_places = (mentions[:, :, None] == mentions[:, None, :]).argmax(axis=2)
        prints = combine(*(self.renamings.orbits[end] for end in ends), *first_places.T)
        return (prints >> np.uint64(1)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class TupleColours:
    """Colours of ordered tuples, from k-WL or orbits. A longer tuple is read from the colours of its faces."""

    tensor: Ints | PairTypes | RenamedTuples
    """Shape (n,) * depth, with depth ≥ 2. A shorter tuple is found by repeating its last variable."""
    longest: int
    """Beyond this length, a tuple is read from the colours of its single variables."""

    @cached_property
    def variables(self) -> Ints:
        return self.tensor[(np.arange(len(self.tensor)),) * self.tensor.ndim]

    def keys(self, scopes: Ints, marks: Ints) -> Hashes:
        """A sum over the orders of the tuple. Where its variables' colours differ, the sorted order alone will do."""
        length, colours = scopes.shape[1], self.variables[scopes]
        if length == 1 or length > self.longest:
            return _by_position(colours, marks)
        order = np.argsort(colours, axis=1)
        tied = (np.diff(np.take_along_axis(colours, order, axis=1)) == 0).any(axis=1)
        keys = np.empty((len(scopes), len(marks)), np.uint64)
        keys[~tied] = self._in_order(scopes[~tied], order[~tied], marks)
        if tied.any():
            orders, rows = np.array(list(permutations(range(length)))), np.flatnonzero(tied)
            for batch in np.array_split(rows, min(len(rows), 1 + len(rows) * len(orders) * len(marks) // _BATCH)):
                each = self._in_order(
                    scopes[batch].repeat(len(orders), axis=0), np.tile(orders, (len(batch), 1)), marks
                )
                keys[batch] = each.reshape(len(batch), len(orders), -1).sum(axis=1)
        return keys

    def _in_order(self, scopes: Ints, orders: Ints, marks: Ints) -> Hashes:
        """Each tuple is read in its own order: the colours of its faces, and then the mark at each place."""
        length, depth = scopes.shape[1], self.tensor.ndim
        ordered = np.take_along_axis(scopes, orders, axis=1).T
        faces = [(*face, *face[-1:] * (depth - len(face))) for face in combinations(range(length), min(length, depth))]
        colour = combine(np.array([length]), *(self.tensor[tuple(ordered[at] for at in face)] for face in faces))
        placed = np.zeros((len(scopes), len(marks)), np.uint64)
        for place in range(length):
            placed += combine(np.array([place]), marks.T)[orders[:, place]]
        return combine(colour[:, None], placed)
