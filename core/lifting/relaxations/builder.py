"""Building a MAP relaxation from its regions. The one builder makes the ground LP and every lifted one.

A binary pairwise model takes the paper's form: a column for each set, the probability that all its variables are 1,
and a row for each other joint state, whose probability cannot be negative. Any other model has a column for each joint
state of each region, and rows that make a region agree with its faces.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from liftlab.core.base.arrays import Floats, Ints, all_states
from liftlab.core.base.hashing import Hashes
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.lifting.classes.labels import Labels
from liftlab.core.lifting.classes.tuple_keys import SUMMED, Colouring, FactorClasses, Index
from liftlab.core.lifting.relaxations.regions import Faces, Regions
from liftlab.core.limits import LP_ENTRIES
from liftlab.core.lp.program import LinearProgram, Size
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report


@dataclass(frozen=True, eq=False)
class _Term:
    """Entries of a region's rows, in the columns of its subset at `positions`, whose `marks` they choose from."""

    positions: tuple[int, ...]
    marks: Ints
    rows: Ints
    columns: Ints
    values: Floats


@dataclass(frozen=True, eq=False)
class _Template:
    """What each region of one shape adds to the LP: marks of columns and of rows, the rows' sides, and entries."""

    columns: Ints
    rows: Ints
    lower: Floats
    upper: Floats
    terms: tuple[_Term, ...]


@cache
def _moments(length: int) -> _Template:
    """Pr(just the variables S are 1) = Σ over T ⊇ S of (−1)^|T − S| · μ[T] ≥ 0, where μ[∅] = 1.

    The row of the empty S is turned round, as the paper writes it: μi + μj − μij ≤ 1.
    """
    cells = all_states((2,) * length)[: -1 if length > 1 else 0]
    terms, turned = [], cells.sum(axis=1) == 0
    for positions in (subset for size in range(1, length + 1) for subset in combinations(range(length), size)):
        rows = np.flatnonzero(cells[:, positions].sum(axis=1) == cells.sum(axis=1))
        signs = (-1.0) ** (len(positions) - cells[rows].sum(axis=1)) * np.where(turned[rows], -1, 1)
        terms.append(_Term(positions, np.ones((1, len(positions)), np.int64), rows, np.zeros_like(rows), signs))
    lower, upper = np.where(turned, -np.inf, 0.0), np.where(turned, 1.0, np.inf)
    return _Template(np.ones((1, length), np.int64), cells, lower, upper, tuple(terms))


def _marginals(shape: tuple[int, ...], faces: Faces) -> _Template:
    """For each face and its joint state, the region's entries add up to the face's, or to 1 for the empty face."""
    cells, rows, terms, sums = all_states(shape), [], [], []
    first = 0
    for face in faces:
        part = tuple(shape[position] for position in face)
        states = all_states(part)
        rows.append(np.full((len(states), len(shape)), SUMMED))
        rows[-1][:, face] = states
        sums.append(first + np.ravel_multi_index(cells.T[list(face)], part) if face else np.zeros(len(cells), np.int64))
        if face:
            each = np.arange(len(states))
            terms.append(_Term(face, states, first + each, each, -np.ones(len(states))))
        first += len(states)
    columns = np.tile(np.arange(len(cells)), len(faces))
    terms.append(_Term(tuple(range(len(shape))), cells, np.concatenate(sums), columns, np.ones(len(columns))))
    sides = np.ones(first) if len(shape) == 1 else np.zeros(first)
    return _Template(cells, np.concatenate(rows), sides, sides, tuple(terms))


@dataclass(frozen=True, eq=False)
class _Classes:
    """The distinct keys among some marked tuples, numbered as they first come."""

    labels: Labels
    keys: Hashes
    sizes: Floats

    @classmethod
    def of(cls, regions: Sequence[Regions], marks: Sequence[Ints], colouring: Colouring) -> "_Classes":
        blocks = tuple(zip((part.scopes for part in regions), marks, strict=True))
        keys = np.concatenate([colouring.keys(*block).ravel() for block in blocks])
        weights = np.concatenate([part.sizes.repeat(len(each)) for part, each in zip(regions, marks, strict=True)])
        _, first, classes = np.unique(keys, return_index=True, return_inverse=True)
        kept = np.sort(first)
        return cls(Labels(blocks, kept), keys[kept], np.bincount(classes, weights).astype(float)[classes[kept]])

    @cached_property
    def index(self) -> Index:
        return Index(self.keys)


class _Reading(NamedTuple):
    """Where the LP holds the beliefs of a group of tables: table i has the columns `columns[alike[i]]`."""

    group: Factors
    alike: Ints
    first: Ints
    columns: Ints


class Relaxation:
    """The LP with one column and one row for each class that `colouring` makes among those of the regions.

    Appending regions appends columns and rows, and leaves the earlier ones in place.
    """

    def __init__(self, model: FactorGraph, regions: Sequence[Regions], colouring: Colouring) -> None:
        self.model, self.colouring, self.regions = model, colouring, [part for part in regions if len(part.scopes)]
        self._binary = model.is_binary_pairwise
        LP_ENTRIES.check(sum(map(self._cells, self.regions)), "This LP", _ADVICE)
        self._templates = [self._template(part) for part in self.regions]
        self.columns = _Classes.of(self.regions, [template.columns for template in self._templates], colouring)
        self.rows = _Classes.of(self.regions, [template.rows for template in self._templates], colouring)

    def _cells(self, part: Regions) -> int:
        """The entries that the regions' rows have in their own columns: a floor under the size of the LP."""
        cells = len(part.scopes) * int(self.model.states[part.scopes[0]].prod())
        return cells if self._binary else cells * len(part.faces)

    def _template(self, part: Regions) -> _Template:
        shape = tuple(self.model.states[part.scopes[0]].tolist())
        return _moments(len(shape)) if self._binary else _marginals(shape, part.faces)

    @property
    def size(self) -> Size:
        """The size without building the matrix. Entries that will be added together are counted apart."""
        entries = 0
        for template, (_, rows) in zip(self._templates, self.rows.labels.places(), strict=True):
            lengths = np.bincount(np.concatenate([term.rows for term in template.terms]), minlength=len(template.rows))
            entries += int(lengths[rows].sum())
        return Size(len(self.columns.keys), len(self.rows.keys), entries)

    def column_of(self, scopes: Ints, marks: Ints) -> Ints:
        return self.columns.index[self.colouring.keys(scopes, marks)]

    @cached_property
    def program(self) -> LinearProgram:
        size = self.size
        LP_ENTRIES.check(size.entries, "This LP", _ADVICE)
        report("Building the LP", f"{size.variables:,} variables, {size.constraints:,} constraints")
        entries, lower, upper, first = [], [], [], 0
        for part, template, (owners, rows) in zip(
            self.regions, self._templates, self.rows.labels.places(), strict=True
        ):
            row_of = np.full((len(part.scopes), len(template.rows)), -1, np.int32)
            row_of[owners, rows] = first + np.arange(len(rows))
            first += len(rows)
            lower.append(template.lower[rows])
            upper.append(template.upper[rows])
            for term in template.terms:
                at = row_of[:, term.rows]
                kept, columns = at >= 0, self.column_of(part.scopes[:, term.positions], term.marks).astype(np.int32)
                entries.append((at[kept], columns[:, term.columns][kept], np.broadcast_to(term.values, at.shape)[kept]))
        at, columns, values = (np.concatenate(column) for column in zip(*entries, strict=True))
        matrix = coo_array((values, (at, columns)), shape=(size.constraints, size.variables)).tocsr()
        matrix.eliminate_zeros()
        cost, offset = self._objective()
        bounds = np.zeros(size.variables), np.ones(size.variables), np.concatenate(lower), np.concatenate(upper)
        program = LinearProgram(matrix, cost, *bounds, offset)
        self._forbid(program)
        return program

    def tables(self) -> Iterator[Factors]:
        """The unary tables by number of states, and then the factors."""
        yield from self.model.unary_factors()
        yield from self.model.factors

    def _alike(self, group: Factors, classes: Ints | None) -> Ints:
        """Number the tables of a group so that those with one number have the same columns, in the same order."""
        if not isinstance(self.colouring, FactorClasses):
            return np.arange(len(group))
        return class_numbers(*self.colouring.variables[group.scopes].T, *([] if classes is None else [classes]))

    @cached_property
    def _readings(self) -> list[_Reading]:
        readings = []
        of_factors = iter(self.colouring.factors if isinstance(self.colouring, FactorClasses) else ())
        for group in self.tables():
            alike = self._alike(group, next(of_factors, None) if group.arity > 1 else None)
            first = representatives(alike)
            scopes = group.scopes[first]
            if self._binary:
                subsets = [[0]] if group.arity == 1 else [[0], [1], [0, 1]]
                columns = np.hstack([self.column_of(scopes[:, at], np.ones((1, len(at)), np.int64)) for at in subsets])
            else:
                columns = self.column_of(scopes, all_states(group.shape))
            readings.append(_Reading(group, alike, first, columns))
        return readings

    def _objective(self) -> tuple[Floats, float]:
        """A column's terms are added in increasing order, so that alike columns get exactly equal costs."""
        places, terms, offset = [], [], self.model.constant
        for group, alike, first, columns in self._readings:
            tables = np.nan_to_num(group.tables[group.table_of[first]].reshape(len(first), -1), neginf=0.0)
            counts = np.bincount(alike)[:, None]
            if self._binary:
                offset += float((tables[:, :1] * counts).sum())
                tables = _moment_costs(tables)
            places.append(columns.ravel())
            terms.append((tables * counts).ravel())
        order = np.argsort(values := np.concatenate(terms))
        return np.bincount(np.concatenate(places)[order], values[order], len(self.columns.keys)).astype(float), offset

    def _forbid(self, program: LinearProgram) -> None:
        """Hold the probability of each forbidden state at zero, by a bound or by making its row an equation."""
        for group in self.tables():
            forbidden = np.isneginf(group.tables).reshape(len(group.tables), -1)[group.table_of]
            some = forbidden.any(axis=1)
            keys = self.colouring.keys(group.scopes[some], all_states(group.shape))[forbidden[some]]
            columns = self.columns.index[keys]
            program.upper[columns[columns >= 0]] = 0
            if self._binary and group.arity == 1:
                program.lower[self.column_of(group.scopes[forbidden[:, 0]], np.ones((1, 1), np.int64))] = 1
            elif (columns < 0).any():
                rows = self.rows.index[keys[columns < 0]]
                sides = np.where(np.isinf(program.row_lower[rows]), program.row_upper[rows], program.row_lower[rows])
                program.row_lower[rows] = program.row_upper[rows] = sides

    def beliefs(self, values: Floats) -> tuple[Floats, list[Floats]]:
        """A solution as ground beliefs: a row for each variable, and for each group a flat table for each factor."""
        singles, factors = np.zeros(self.model.unary.shape), []
        for group, alike, _, columns in self._readings:
            tables = values[columns]
            if self._binary:
                cells = _CELLS_FROM_MOMENTS[group.arity]
                tables = cells[0] + tables @ cells[1:]
            if group.arity == 1:
                singles[group.scopes[:, 0], : group.shape[0]] = tables.clip(0, 1)[alike]
            else:
                factors.append(tables.clip(0, 1)[alike])
        return singles + 0.0, factors


def _moment_costs(tables: Floats) -> Floats:
    """What μi, μj and μij each add to the score of the state 0, 0. A symmetric table gives μi and μj the same."""
    if tables.shape[1] == 2:
        return tables[:, 1:] - tables[:, :1]
    neither, second, first, both = tables.T
    return np.column_stack([first - neither, second - neither, (both + neither) - (first + second)])


_ADVICE = "Choose a lower level, or a model with more symmetry."
_CELLS_FROM_MOMENTS = {
    1: np.array([[1.0, 0], [-1, 1]]),
    2: np.array([[1.0, 0, 0, 0], [-1, 0, 1, 0], [-1, 1, 0, 0], [1, -1, -1, 1]]),
}
"""(1, μi) times the first is (P0, P1), and (1, μi, μj, μij) times the second is (P00, P01, P10, P11)."""
