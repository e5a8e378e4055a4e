"""Folding a linear program along a partition of its rows and columns, and unfolding the solution."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers, in_order_of_appearance, representatives
from liftlab.core.errors import InputError
from liftlab.core.lp.notation import LazyNames
from liftlab.core.lp.program import LinearProgram, Solution, indicator
from liftlab.core.lp.scaling import ROUNDING
from liftlab.core.symmetry.automorphisms import automorphism_group
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class Partition:
    """The class of each column and of each row, numbered from 0 as their first members come."""

    columns: Ints
    rows: Ints

    def __repr__(self) -> str:
        columns, rows = (f"{len(each):,} in {each.max(initial=-1) + 1:,}" for each in (self.columns, self.rows))
        return f"<Partition: columns {columns}, rows {rows}>"

    @classmethod
    def of(cls, columns: Ints, rows: Ints) -> "Partition":
        return cls(in_order_of_appearance(class_numbers(columns)), in_order_of_appearance(class_numbers(rows)))


def program_structure(program: LinearProgram, start: Partition | None = None) -> Structure:
    """The columns and then the rows as nodes, coloured by costs, bounds and `start`, and linked by the entries."""
    columns = class_numbers(program.cost, program.lower, program.upper, *([start.columns] if start else []))
    rows = class_numbers(program.row_lower, program.row_upper, *([start.rows] if start else []))
    matrix = program.matrix
    owners = np.arange(len(columns), len(columns) + len(rows)).repeat(np.diff(matrix.indptr))
    labels = None if (matrix.data == matrix.data[:1]).all() else matrix.data
    return Structure.of(np.append(2 * columns, 2 * rows + 1), matrix.indices, owners, labels)


def refined_partition(program: LinearProgram, start: Partition | None = None) -> Partition:
    """Colour refinement of the program itself."""
    return Partition.of(*np.split(colour_refinement(program_structure(program, start)).colours, [len(program.cost)]))


def orbit_partition(program: LinearProgram) -> Partition:
    structure = program_structure(program, refined_partition(program))
    return Partition.of(*np.split(automorphism_group(structure).orbits, [len(program.cost)]))


def class_sums(matrix: csr_array, classes: Ints) -> csr_array:
    """Each row's sum over each class of columns. Terms that cancel leave nothing, whatever their rounding."""
    block = indicator(classes)
    sums = matrix @ block
    if (matrix.data != np.rint(matrix.data)).any():
        sums = csr_array(sums.multiply(abs(sums) > ROUNDING * (abs(matrix) @ block)))
    return sums


def fold(program: LinearProgram, partition: Partition) -> LinearProgram:
    """Tie the columns of each class, and keep the first row of each class: the program (A·B, b, Bᵀ·c).

    This is Algorithm 1 of Mladenov and Kersting, with 0 and 1 in B. Only an equitable partition is sure to keep the
    optimum, and `check_partition` says whether one is.

    Parameters
    ----------
    program : LinearProgram
    partition : Partition
        A class for each column and each row, as from `annotate(...).partition(method)`.

    Returns
    -------
    LinearProgram
        A column and a row for each class, named after the first member.

    Examples
    --------
    >>> from liftlab.core import annotate, fold, linear_program
    >>> program = linear_program([-1, -1], A_ub=[[2, 1], [1, 2]], b_ub=[3, 3])
    >>> fold(program, annotate(program).partition("lp")).matrix.toarray().tolist()
    [[3.0]]
    """
    if (len(partition.rows), len(partition.columns)) != program.matrix.shape:
        raise InputError(f"the partition must have a class for each of the program's {program.size}")
    columns, rows = partition.columns, representatives(partition.rows)
    matrix, count = class_sums(program.matrix[rows], columns), columns.max(initial=-1) + 1
    cost = np.bincount(columns, program.cost, count).astype(float)
    cost[abs(cost) <= ROUNDING * np.bincount(columns, abs(program.cost), count)] = 0
    lower, upper = np.full(count, -np.inf), np.full(count, np.inf)
    np.maximum.at(lower, columns, program.lower)
    np.minimum.at(upper, columns, program.upper)
    bounds = lower, upper, program.row_lower[rows], program.row_upper[rows]
    names = _picked(program.column_names, representatives(columns)), _picked(program.row_names, rows)
    return LinearProgram(matrix, cost, *bounds, program.offset, program.maximise, *names)


def _picked(names: Sequence[str], items: Ints) -> Sequence[str]:
    return LazyNames(len(items), partial(_name_at, names, items)) if len(names) else ()


def _name_at(names: Sequence[str], items: Ints, at: int) -> str:
    return names[int(items[at])]


def unfold(solution: Solution, partition: Partition) -> Solution:
    """Turn a solution of the folded program into one of the ground program: x = B·r.

    Each column gets its class's value, and each dual value is shared among the rows of its class.

    Parameters
    ----------
    solution : Solution
        Of `fold(program, partition)`.
    partition : Partition
        The same classes. If they are equitable, an optimum unfolds to an optimum, and a ray to a ray.

    Returns
    -------
    Solution

    Examples
    --------
    >>> from liftlab.core import annotate, fold, lift, linear_program, unfold
    >>> program = linear_program([-1, -1], A_ub=[[2, 1], [1, 2]], b_ub=[3, 3])
    >>> partition = annotate(program).partition("lp")
    >>> unfold(lift(fold(program, partition)).solution, partition).values.tolist()
    [1.0, 1.0]
    """
    values, ray = (each[partition.columns] if len(each) else each for each in (solution.values, solution.ray))
    duals = solution.duals
    if len(duals):
        duals = duals[partition.rows] / np.bincount(partition.rows)[partition.rows]
    return replace(solution, values=values, duals=duals, ray=ray)
