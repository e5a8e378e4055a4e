"""Changing the units of a linear program, by powers of two, so that absolute tolerances mean the same on any input."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_array, csr_array

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.lp.program import LinearProgram

ROUNDING = 2e-14
"""A sum that is below this share of its terms may be rounding error alone."""
_SMALL, _LARGE = 2.0**-10, 2.0**24
_PASSES = 10


@dataclass(frozen=True, eq=False)
class Scaled:
    """The original's values are those of `program` times `columns`, and its duals those of `program` times `rows`."""

    program: LinearProgram
    columns: Floats | float = 1.0
    rows: Floats | float = 1.0


def magnifier(values: Floats) -> float:
    """A factor of at least 1 that takes the largest value to 1, and the smallest clear of the solver's tolerances."""
    sizes = abs(values[np.isfinite(values)])
    if not (largest := float(sizes.max(initial=0))):
        return 1.0
    smallest = float(sizes[sizes > ROUNDING * largest].min())
    factor = max(1, 1 / largest, min(_SMALL / smallest, _LARGE / largest))
    return math.ldexp(1, math.ceil(math.log2(min(factor, 2.0**500))))


def scaled(program: LinearProgram) -> Scaled:
    """Bring near 1 each row and column whose entries are all small or all large, and magnify small bounds and sides."""
    matrix, sizes = program.matrix, abs(program.matrix.data)
    if sizes.min(initial=1) >= _SMALL and sizes.max(initial=1) <= 1 / _SMALL:
        return _in_units(program, np.ones(matrix.shape[0]), np.ones(matrix.shape[1]))
    owners = _rows_of_entries(matrix)
    rows = _towards_one(sizes, owners, matrix.shape[0])
    return _in_units(program, rows, _towards_one(sizes * rows[owners], matrix.indices, matrix.shape[1]))


def equilibrated(program: LinearProgram) -> Scaled:
    """Make the geometric mean of each row and column 1, with the costs as one more row and the sides as a column."""
    height, width = program.matrix.shape
    sides = np.nan_to_num([program.row_lower, program.row_upper], posinf=0, neginf=0)
    bordered = block_array([[program.matrix, abs(sides).max(axis=0)[:, None]], [csr_array(program.cost[None]), None]])
    entries = bordered.tocoo()
    logs, rows, columns = np.log2(abs(entries.data)), np.zeros(height + 1), np.zeros(width + 1)
    for _ in range(_PASSES):
        rows = -_means(logs + columns[entries.col], entries.row, height + 1)
        columns = -_means(logs + rows[entries.row], entries.col, width + 1)
    return _in_units(program, np.exp2(np.rint(rows[:-1] + columns[-1])), np.exp2(np.rint(columns[:-1] - columns[-1])))


def _in_units(program: LinearProgram, rows: Floats, columns: Floats) -> Scaled:
    """With R and C the diagonal matrices of these factors, the program of R·A·C, whose point is C⁻¹·x."""
    matrix = program.matrix
    limits = program.lower / columns, program.upper / columns, program.row_lower * rows, program.row_upper * rows
    factor = magnifier(np.concatenate(limits))
    if factor == 1 and (rows == 1).all() and (columns == 1).all():
        return Scaled(program)
    entries = matrix.data * rows[_rows_of_entries(matrix)] * columns[matrix.indices]
    matrix = csr_array((entries, matrix.indices, matrix.indptr), matrix.shape)
    lower, upper, row_lower, row_upper = (factor * each for each in limits)
    changed = LinearProgram(matrix, program.cost * columns, lower, upper, row_lower, row_upper, 0, program.maximise)
    return Scaled(changed, columns / factor, rows)


def _rows_of_entries(matrix: csr_array) -> Ints:
    return np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))


def _means(values: Floats, owners: Ints, count: int) -> Floats:
    means: Floats = np.bincount(owners, values, count) / np.bincount(owners, minlength=count).clip(1)
    return means


def _towards_one(sizes: Floats, owners: Ints, count: int) -> Floats:
    """For each line, the factor nearest 1 that leaves 1 within the range of its entries."""
    low, high, present = np.full(count, np.inf), np.zeros(count), sizes > 0
    np.minimum.at(low, owners[present], sizes[present])
    np.maximum.at(high, owners, sizes)
    factors: Floats = np.exp2(-np.rint(np.log2(np.where(high > 0, np.clip(1, low, high), 1))))
    return factors
