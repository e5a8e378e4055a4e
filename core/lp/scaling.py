"""Changing the units of a linear program, by powers of two, so that absolute tolerances mean the same on any input."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.lp.program import LinearProgram

ROUNDING = 2e-14
"""A sum that is below this share of its terms may be rounding error alone."""
_SMALL, _LARGE = 2.0**-10, 2.0**24


@dataclass(frozen=True, eq=False)
class Scaled:
    """The original's values are those of `program` times `columns`, and its duals those of `program` times `rows`."""

    program: LinearProgram
    columns: Floats | float = 1.0
    rows: Floats | float = 1.0
    objective: float = 1.0
    """How many times larger the objective has become."""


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
    rows: Floats | float = 1.0
    columns: Floats | float = 1.0
    if uneven := sizes.min(initial=1) < _SMALL or sizes.max(initial=1) > 1 / _SMALL:
        owners = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
        rows = by_row = _towards_one(sizes, owners, matrix.shape[0])
        columns = by_column = _towards_one(sizes * by_row[owners], matrix.indices, matrix.shape[1])
        entries = matrix.data * by_row[owners] * by_column[matrix.indices]
        matrix = csr_array((entries, matrix.indices, matrix.indptr), matrix.shape)
    limits = program.lower / columns, program.upper / columns, program.row_lower * rows, program.row_upper * rows
    factor = magnifier(np.concatenate(limits))
    if factor == 1 and not uneven:
        return Scaled(program)
    lower, upper, row_lower, row_upper = (factor * each for each in limits)
    changed = replace(program, matrix=matrix, cost=program.cost * columns, offset=program.offset * factor)
    changed = replace(changed, lower=lower, upper=upper, row_lower=row_lower, row_upper=row_upper)
    return Scaled(changed, columns / factor, rows, factor)


def _towards_one(sizes: Floats, owners: Ints, count: int) -> Floats:
    """For each line, the factor nearest 1 that leaves 1 within the range of its entries."""
    low, high, present = np.full(count, np.inf), np.zeros(count), sizes > 0
    np.minimum.at(low, owners[present], sizes[present])
    np.maximum.at(high, owners, sizes)
    factors: Floats = np.exp2(-np.rint(np.log2(np.where(high > 0, np.clip(1, low, high), 1))))
    return factors
