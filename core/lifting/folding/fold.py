"""Folding a linear program along a partition of its rows and columns, and unfolding the solution."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers, in_order_of_appearance, representatives
from liftlab.core.lp.certificate import Certificate, certify
from liftlab.core.lp.program import LinearProgram, Solution
from liftlab.core.lp.scaling import ROUNDING
from liftlab.core.symmetry.automorphisms import automorphism_group
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class Partition:
    """The class of each column and of each row, numbered from 0 as their first members come."""

    columns: Ints
    rows: Ints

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


def indicator(classes: Ints) -> csr_array:
    """The matrix B, with a 1 where an item (row) belongs to a class (column)."""
    shape = len(classes), int(classes.max(initial=-1)) + 1
    return csr_array((np.ones(len(classes)), classes, np.arange(len(classes) + 1)), shape=shape)


def class_sums(matrix: csr_array, classes: Ints) -> csr_array:
    """Each row's sum over each class of columns. Terms that cancel leave nothing, whatever their rounding."""
    block = indicator(classes)
    sums = matrix @ block
    if (matrix.data != np.rint(matrix.data)).any():
        sums = csr_array(sums.multiply(abs(sums) > ROUNDING * (abs(matrix) @ block)))
    return sums


def fold(program: LinearProgram, partition: Partition) -> LinearProgram:
    """Tie the columns of each class, and keep the first row of each class: the program (A·B, b, Bᵀ·c)."""
    columns, rows = partition.columns, representatives(partition.rows)
    matrix, count = class_sums(program.matrix[rows], columns), columns.max(initial=-1) + 1
    cost = np.bincount(columns, program.cost, count).astype(float)
    cost[abs(cost) <= ROUNDING * np.bincount(columns, abs(program.cost), count)] = 0
    lower, upper = np.full(count, -np.inf), np.full(count, np.inf)
    np.maximum.at(lower, columns, program.lower)
    np.minimum.at(upper, columns, program.upper)
    bounds = lower, upper, program.row_lower[rows], program.row_upper[rows]
    return LinearProgram(matrix, cost, *bounds, program.offset, program.maximise)


def certify_unfolded(program: LinearProgram, partition: Partition, lifted: Solution) -> Certificate:
    """Give each column its class's value, share each dual value among its rows, and check the ground program."""
    duals = (lifted.duals / np.bincount(partition.rows))[partition.rows]
    return certify(program, lifted.values[partition.columns], duals, "every row and column of the ground LP")
