"""Lifting a linear program that is given row by row."""

import numpy as np

from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.lifting.folding.fold import Partition, certify_unfolded, fold, orbit_partition, refined_partition
from liftlab.core.lifting.result import Lifting, PartitionMethod
from liftlab.core.lp.highs import solve
from liftlab.core.lp.program import LinearProgram

PROGRAM_METHODS: tuple[PartitionMethod, ...] = ("lp", "orbits")


def program_partition(program: LinearProgram, method: PartitionMethod | None) -> tuple[Partition, str]:
    if method is None:
        return Partition(np.arange(program.size.variables), np.arange(program.size.constraints)), "none"
    if method not in PROGRAM_METHODS:
        raise InputError(f"the partition {method} is not valid for a linear program; choose from lp, orbits")
    return (refined_partition(program), "LP refinement") if method == "lp" else (orbit_partition(program), "orbits")


def lift_program(program: LinearProgram, method: PartitionMethod | None) -> Lifting:
    partition, name = program_partition(program, method)
    folds = any(classes.max(initial=-1) + 1 < len(classes) for classes in (partition.columns, partition.rows))
    lifted = fold(program, partition) if folds else program
    solution = solve(lifted)
    solved, remarks = solution.objective is not None, []
    if count := program.relaxed_integers:
        remarks.append(f"The file declares {counted(count, 'integer column')}. This is the LP relaxation.")
    return Lifting(
        solution.status,
        solution.objective,
        name,
        program.size,
        lifted.size,
        lifted.size,
        partition.columns,
        certify_unfolded(program, partition, solution) if solved else None,
        values=solution.values[partition.columns] if solved else None,
        remarks=tuple(remarks),
        solver_seconds=solution.seconds,
    )
