"""The sets of variables on which a relaxation keeps beliefs, one of each class, and how many there are in all."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse import csr_array

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers, members, representatives
from liftlab.core.lifting.classes.tuple_keys import Colouring, FactorClasses, TupleColours, set_keys
from liftlab.core.limits import LP_ENTRIES, SETS
from liftlab.core.lp.program import Size
from liftlab.core.models.model import Census, FactorGraph
from liftlab.core.progress import report

Faces = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, eq=False)
class Regions:
    """Sets of variables of one shape. Each stands for a class, and agrees with the sets at the positions `faces`."""

    scopes: Ints
    sizes: Ints
    faces: Faces

    @classmethod
    def of(cls, scopes: Ints, face_length: int, sizes: Ints | None = None) -> "Regions":
        faces = tuple(combinations(range(scopes.shape[1]), face_length))
        return cls(scopes, np.ones(len(scopes), np.int64) if sizes is None else sizes, faces)


def longest_set(model: FactorGraph, level: int) -> int:
    return min(level + 2, len(model))


def regions_of(model: FactorGraph, level: int, colouring: Colouring) -> list[Regions]:
    """The regions of a level, smallest first."""
    if level == 0:
        return local_regions(model, colouring)
    regions: list[Regions] = []
    scopes, sizes = np.empty((1, 0), np.int64), np.ones(1, np.int64)
    longest = longest_set(model, level)
    for length in range(1, longest + 1):
        report("Listing sets of variables", f"{len(scopes):,} classes of size {length - 1}")
        if isinstance(colouring, TupleColours):
            scopes, sizes = _longer_classes(scopes, sizes, colouring)
        else:
            rows, added = _after(scopes.max(axis=1, initial=-1) + 1, len(model))
            scopes, sizes = np.column_stack([scopes[rows], added]), np.ones(len(rows), np.int64)
        regions += _by_shape(model, scopes, length - 1, sizes)
    return [*regions, *_large_factors(model, longest)]


def local_regions(model: FactorGraph, colouring: Colouring) -> list[Regions]:
    """The variables and the factors."""
    variables = np.arange(len(model))[:, None]
    groups = [variables, *(group.scopes for group in model.factors)]
    if isinstance(colouring, FactorClasses):
        classes = [colouring.variables, *colouring.factors]
    else:
        classes = [class_numbers(set_keys(colouring, scopes)) for scopes in groups]
    kept = []
    for scopes, alike in zip(groups, classes, strict=True):
        first = np.sort(representatives(alike))
        kept.append((scopes[first], np.bincount(alike)[alike[first]]))
    return [*_by_shape(model, kept[0][0], 0, kept[0][1]), *(Regions.of(scopes, 1, sizes) for scopes, sizes in kept[1:])]


def _after(starts: Ints, stop: int) -> tuple[Ints, Ints]:
    """Each index i with each number from `starts[i]` up to `stop`."""
    counts = stop - starts
    SETS.check(int(counts.sum()), "This level", "Choose a lower level, or a model with more symmetry.")
    rows = np.arange(len(starts)).repeat(counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - stop)[rows]


def _longer_classes(scopes: Ints, sizes: Ints, colours: TupleColours) -> tuple[Ints, Ints]:
    """Extend one set of each class by each variable of the same or a later colour than its own.

    A longer set arises once for each of its variables of the last colour, which gives the size of its class.
    """
    by_colour, colour = np.argsort(colours.variables, kind="stable"), colours.variables
    rows, places = _after(np.searchsorted(colour[by_colour], colour[scopes].max(axis=1, initial=-1)), len(colour))
    longer = np.column_stack([scopes[rows], by_colour[places]])
    fresh = (longer[:, :-1] != longer[:, -1:]).all(axis=1)
    longer, rows = longer[fresh], rows[fresh]
    classes = class_numbers(set_keys(colours, longer))
    first, arisen = representatives(classes), np.zeros(classes.max() + 1, np.int64)
    np.add.at(arisen, classes, sizes[rows])
    longer, order = longer[first], np.argsort(first)
    return longer[order], (arisen // (colour[longer] == colour[longer[:, -1:]]).sum(axis=1))[order]


def _by_shape(model: FactorGraph, scopes: Ints, face_length: int, sizes: Ints) -> list[Regions]:
    if (model.states == model.states[0]).all():
        return [Regions.of(scopes, face_length, sizes)]
    scopes = np.take_along_axis(scopes, np.argsort(model.states[scopes], axis=1, kind="stable"), axis=1)
    return [
        Regions.of(scopes[rows], face_length, sizes[rows]) for rows in members(class_numbers(*model.states[scopes].T))
    ]


def _large_factors(model: FactorGraph, longest: int) -> Iterator[Regions]:
    """Factors on more than `longest` variables, and their overlaps of more than that many."""
    large = [group.scopes for group in model.factors if group.arity > longest]
    yield from (Regions.of(scopes, longest) for scopes in large)
    if not large:
        return
    scopes = [scope for group in large for scope in group.tolist()]
    starts, variables = np.cumsum([0, *map(len, scopes)]), np.concatenate(scopes)
    LP_ENTRIES.check(int((np.bincount(variables) ** 2).sum()), "Finding where the larger factors overlap")
    incidence = csr_array((np.ones(len(variables)), variables, starts))
    shared = (incidence @ incidence.T).tocoo()
    wide = (shared.data > longest) & (shared.row != shared.col)
    for one, other in zip(shared.row[wide].tolist(), shared.col[wide].tolist(), strict=True):
        face = tuple(at for at, variable in enumerate(scopes[one]) if variable in scopes[other])
        if len(face) < len(scopes[one]):
            scope = np.array([scopes[one]])
            yield Regions.of(scope[:, face], longest)
            yield Regions(scope, np.ones(1, np.int64), (face,))


def ground_size(model: FactorGraph | Census, level: int) -> Size:
    """The size of the ground LP, by counting. Overlaps between larger factors are left out."""
    census = model if isinstance(model, Census) else model.census
    n = census.variable_count
    longest = min(level + 2, n) if level else 1
    if census.is_binary_pairwise:
        sets = {length: math.comb(n, length) for length in range(2, longest + 1)} or {2: census.factor_count}
        # A set of r variables has a row for each of 2^r − 1 states, and one with z zeros has 2^z entries, less μ[∅].
        sizes = (Size(count, count * (2**r - 1), count * (3**r - 2)) for r, count in sets.items())
        return sum(sizes, Size(n, 0, 0))
    cells = [1] + [0] * longest  # cells[r] counts the joint states of all sets of r variables
    for states, count in census.variables.items():
        # The coefficients of Π (1 + states · t)^count, up to t^longest.
        cells = [sum(cells[r - j] * math.comb(count, j) * states**j for j in range(r + 1)) for r in range(longest + 1)]
    size = Size(0, 0, -n)  # the row of a single variable has a constant in place of a face
    for r in range(1, longest + 1):
        rows = cells[r - 1] * (n - r + 1)
        size += Size(cells[r], rows, r * cells[r] + rows)
    for shape, count in census.factors.items():
        if len(shape) > longest:
            table, faces, rows = math.prod(shape), math.comb(len(shape), longest), _elementary(shape, longest)
            size += Size(count * table, count * rows, count * (faces * table + rows))
    return size


def _elementary(values: tuple[int, ...], degree: int) -> int:
    """The sum of the products of `degree` of the values."""
    sums = [1] + [0] * degree
    for value in values:
        sums = [1, *(sums[r] + value * sums[r - 1] for r in range(1, degree + 1))]
    return sums[degree]
