"""Factors of one shape, and the normal form in which alike factors look alike.

Symmetry is found by comparing tables. So the form of a factor must not depend on the order in which a file lists
its variables, nor a sum of factors on the order of its terms.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.hashing import mix
from liftlab.core.base.partition import class_numbers, members, representatives, table_numbers
from liftlab.core.limits import TABLE_ENTRIES


@dataclass(frozen=True, eq=False)
class Factors:
    """Factor i has the log table `tables[table_of[i]]`, whose axes are the variables `scopes[i]`."""

    scopes: Ints
    tables: Floats
    table_of: Ints

    @classmethod
    def sharing(cls, scopes: Ints, table: Floats) -> "Factors":
        return cls(scopes, table[None], np.zeros(len(scopes), np.int64))

    def __len__(self) -> int:
        return len(self.scopes)

    @property
    def arity(self) -> int:
        return int(self.scopes.shape[1])

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.tables.shape[1:])

    @cached_property
    def roles(self) -> Ints:
        """For each table and axis, the first axis that can be swapped with it and leave the table as it is."""
        roles = np.tile(np.arange(self.arity), (len(self.tables), 1))
        for low, high in combinations(range(self.arity), 2):
            if self.shape[low] == self.shape[high]:
                same = (self.tables == self.tables.swapaxes(low + 1, high + 1)).reshape(len(roles), -1).all(axis=1)
                roles[same, high] = roles[same, low]
        return roles

    def take(self, rows: Ints) -> "Factors":
        """Some of the factors, with only the tables that they use."""
        table_of = class_numbers(self.table_of[rows])
        return Factors(self.scopes[rows], self.tables[self.table_of[rows][representatives(table_of)]], table_of)


def normalise(parts: Iterable[Factors]) -> list[Factors]:
    """One group for each shape, with no scope twice, no variable twice in a scope, and canonical axes."""
    ascending = _by_shape(piece for part in parts for piece in _ascending(part))
    return _by_shape(piece for group in ascending for piece in _canonical(_add_up(group)))


def _by_shape(parts: Iterable[Factors]) -> list[Factors]:
    """Join the parts of equal shape, and keep each distinct table once."""
    alike: dict[tuple[int, ...], list[Factors]] = defaultdict(list)
    for part in parts:
        alike[part.shape].append(part)
    groups = []
    for _, same in sorted(alike.items()):
        tables = np.concatenate([part.tables for part in same])
        starts = np.cumsum([0] + [len(part.tables) for part in same[:-1]])
        table_of = np.concatenate([part.table_of + start for part, start in zip(same, starts, strict=True)])
        distinct = table_numbers(tables)
        scopes = np.concatenate([part.scopes for part in same])
        groups.append(Factors(scopes, tables[representatives(distinct)], distinct[table_of]))
    return groups


def _ascending(part: Factors) -> Iterator[Factors]:
    """Sort each scope. Where a variable occurs twice, keep the table's diagonal."""
    columns = part.scopes.T
    ranks = [sum((other < column for other in columns), np.zeros(len(part), np.int64)) for column in columns]
    for rows in members(class_numbers(*ranks)):
        piece = part.take(rows)
        _, kept, axes = np.unique(piece.scopes[0], return_index=True, return_inverse=True)
        states = np.indices([piece.shape[axis] for axis in kept], sparse=True)
        tables = piece.tables[:, *(states[axis] for axis in axes)]
        yield Factors(piece.scopes[:, kept], tables, piece.table_of)


def _add_up(group: Factors) -> Factors:
    """Add the factors that share a scope. Each entry's terms are added in increasing order."""
    scope_of = class_numbers(*group.scopes.T)
    scopes = group.scopes[representatives(scope_of)]
    if len(scopes) == len(group):
        return group
    term_of = class_numbers(scope_of, group.table_of)
    terms, repeats = representatives(term_of), np.bincount(term_of)
    lengths = np.bincount(scope_of[terms])
    starts = np.cumsum(lengths) - lengths
    sums: list[Floats] = []
    table_of, made = np.empty(len(scopes), np.int64), 0
    for alike in members(class_numbers(lengths)):
        at = starts[alike, None] + np.arange(lengths[alike[0]])
        tables, times = group.table_of[terms[at]], repeats[at]
        recipe = class_numbers(*tables.T, *times.T)
        first = representatives(recipe)
        TABLE_ENTRIES.check(tables[first].size * group.tables[0].size, "Adding up the factors on the same variables")
        addends = group.tables[tables[first]] * times[first].reshape(len(first), -1, *[1] * group.arity)
        sums.append(np.cumsum(np.sort(addends, axis=1), axis=1)[:, -1])
        table_of[alike], made = recipe + made, made + len(first)
    return Factors(scopes, np.concatenate(sums), table_of)


def _canonical(group: Factors) -> Iterator[Factors]:
    """Order each table's axes by their length, then by a fingerprint that reordering the axes does not change."""
    if group.arity == 1:
        yield group
        return
    marks = np.meshgrid(*(mix(np.arange(length)) for length in group.shape), indexing="ij", sparse=True)
    entries = mix(mix(group.tables) + sum(marks, np.uint64(0)))
    prints = np.stack([mix(entries ^ mark).reshape(len(entries), -1).sum(axis=1) for mark in marks], axis=1)
    orders = np.lexsort((prints, np.broadcast_to(group.shape, prints.shape)))
    for rows in members(class_numbers(class_numbers(*orders.T)[group.table_of])):
        piece, order = group.take(rows), orders[group.table_of[rows[0]]]
        yield Factors(piece.scopes[:, order], piece.tables.transpose(0, *(order + 1)), piece.table_of)
