"""Whether a partition is equitable for an LP, a witness if it is not, and the coarsest refinement that is.

A partition is equitable if the columns of a class have the same cost and bounds, the rows of a class have the same
sides, and in each block of the matrix all rows have one sum and all columns have one sum (Grohe, Kersting, Mladenov
and Selman). Averaging over classes then maps optima to optima, so nothing is lost by tying each class.
"""

from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.hashing import Hashes, combine
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.base.wording import counted
from liftlab.core.lifting.folding.fold import Partition, class_sums, refined_partition
from liftlab.core.lp.notation import between, figure, row_text
from liftlab.core.lp.program import LinearProgram
from liftlab.core.progress import report

_ALIKE = 1e-12


@dataclass(frozen=True)
class Witness:
    """Two members of one class that can be told apart."""

    side: Literal["columns", "rows"]
    first: int
    second: int
    reason: str


def with_row_classes(program: LinearProgram, columns: Ints) -> Partition:
    """Merge the rows that become equal once the columns are tied. If any classes of rows are equitable, these are."""
    columns = class_numbers(columns)
    sums = _fingerprints(_sums(program.matrix, columns))
    return Partition.of(columns, class_numbers(sums, program.row_lower, program.row_upper))


def find_witness(program: LinearProgram, partition: Partition) -> Witness | None:
    """None if the partition is equitable."""
    columns, rows = partition.columns, partition.rows
    column_names, row_names = program.column_names, program.row_names
    if pair := _parted(columns, class_numbers(program.lower, program.upper)):
        one, other = (between(program.lower[at], column_names[at], program.upper[at]) for at in pair)
        return Witness("columns", *pair, f"Two merged variables have different bounds: {one}, but {other}.")
    if pair := _parted(rows, class_numbers(program.row_lower, program.row_upper)):
        one, other = (between(program.row_lower[at], row_names[at], program.row_upper[at]) for at in pair)
        return Witness("rows", *pair, f"Two merged rows have different sides: {one}, but {other}.")
    sums = _sums(program.matrix, columns)
    if pair := _parted(rows, _fingerprints(sums)):
        block, totals = _difference(sums, pair)
        inside = np.flatnonzero(columns == block)
        where = f"the {counted(len(inside), 'variable')} in the class of {column_names[inside[0]]}"
        return Witness("rows", *pair, _count_reason([row_names[at] for at in pair], where, totals))
    sums = _sums(program.matrix.T.tocsr(), rows)
    if pair := _parted(columns, _fingerprints(sums)):
        block, totals = _difference(sums, pair)
        inside = np.flatnonzero(rows == block)
        where = f"the {counted(len(inside), 'row')} in the class of {row_text(program, inside[0])}"
        return Witness("columns", *pair, _count_reason([column_names[at] for at in pair], where, totals))
    if pair := _parted(columns, _rounded(program.cost)):
        one, other = (f"{column_names[at]} has {figure(program.cost[at])}" for at in pair)
        return Witness("columns", *pair, f"Two merged variables differ in the objective: {one}, but {other}.")
    return None


def coarsest_equitable(program: LinearProgram, columns: Ints) -> Partition:
    """Split the classes of columns as little as it takes."""
    columns = class_numbers(columns, _rounded(program.cost), program.lower, program.upper)
    transposed = program.matrix.T.tocsr()
    for round_ in count(1):
        partition = with_row_classes(program, columns)
        report("Refining the partition", f"{columns.max() + 1:,} classes")
        finer = class_numbers(columns, _fingerprints(_sums(transposed, partition.rows)))
        if finer.max() == columns.max():
            break
        if round_.bit_count() == 1 and _sums_are_counts(program.matrix, partition):
            return refined_partition(replace(program, cost=0 * program.cost), partition)
        columns = finer
    return partition


def _sums_are_counts(matrix: csr_array, partition: Partition) -> bool:
    """Whether no block holds two different entries. From then on colour refinement, which counts, splits as sums do."""
    entries = matrix.tocoo()
    blocks = class_numbers(partition.rows[entries.row], partition.columns[entries.col])
    return _parted(blocks, entries.data) is None


def _count_reason(names: list[str], where: str, totals: Floats) -> str:
    first, second = map(figure, totals)
    return f"{names[0]} and {names[1]} are merged, but their coefficients add up to {first} and {second} over {where}."


def _rounded(values: Floats) -> Floats:
    """Sums that differ only by the order of their terms count as equal."""
    distinct, places = np.unique(values, return_inverse=True)
    fresh = np.diff(distinct, prepend=-np.inf) > _ALIKE * abs(distinct)
    rounded: Floats = distinct[fresh][np.cumsum(fresh) - 1][places]
    return rounded


def _sums(matrix: csr_array, classes: Ints) -> csr_array:
    sums = class_sums(matrix, classes)
    sums.data = _rounded(sums.data)
    return sums


def _fingerprints(sums: csr_array) -> Hashes:
    running: Hashes = np.append(np.uint64(0), np.cumsum(combine(sums.indices, sums.data)))
    totals: Hashes = np.diff(running[sums.indptr])
    return totals


def _parted(classes: Ints, keys: Ints | Floats | Hashes) -> tuple[int, int] | None:
    """The first item whose key is not that of its class's first member, after that member."""
    leaders = representatives(classes)[classes]
    return next(((int(leaders[at]), int(at)) for at in np.flatnonzero(keys != keys[leaders])), None)


def _difference(sums: csr_array, pair: tuple[int, int]) -> tuple[int, Floats]:
    both = sums[list(pair)].toarray()
    block = int(np.flatnonzero(both[0] != both[1])[0])
    return block, both[:, block]
