"""Lifting a linear program that is given row by row."""

from functools import partial

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.lifting.fallback import first_sound
from liftlab.core.lifting.folding.fold import Partition, fold, orbit_partition, refined_partition, unfold
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.result import Lifting
from liftlab.core.lp.certificate import certify
from liftlab.core.lp.program import LinearProgram
from liftlab.core.lp.solving import solve

PROGRAM_METHODS: tuple[PartitionMethod, ...] = ("lp", "orbits")


def program_partition(program: LinearProgram, method: PartitionMethod) -> tuple[Partition, str]:
    if method == "ground":
        return Partition(np.arange(program.size.variables), np.arange(program.size.constraints)), "ground"
    if method not in PROGRAM_METHODS:
        raise InputError(f"the partition {method} is not valid for a linear program; choose from lp, orbits")
    return (refined_partition(program), "LP refinement") if method == "lp" else (orbit_partition(program), "orbits")


def lift_program(program: LinearProgram, method: PartitionMethod = "lp") -> Lifting:
    return first_sound(partial(_attempt, program), method, PROGRAM_METHODS)


def _attempt(program: LinearProgram, method: PartitionMethod) -> Lifting:
    partition, name = program_partition(program, method)
    folds = any(classes.max(initial=-1) + 1 < len(classes) for classes in (partition.columns, partition.rows))
    lifted = fold(program, partition) if folds else program
    solution, remarks = solve(lifted), []
    unfolded = unfold(solution, partition)
    if count := program.relaxed_integers:
        remarks.append(f"The file declares {counted(count, 'integer column')}. This is the LP relaxation.")
    return Lifting(
        problem=program,
        status=solution.status,
        objective=solution.objective,
        partition=name,
        ground=program.size,
        lifted=lifted.size,
        used=lifted.size,
        classes=partition.columns,
        certificate=certify(program, unfolded),
        values=unfolded.values if solution.status == "optimal" else None,
        program=lifted,
        solution=solution,
        grounding=partial(_grounding, program, partition),
        remarks=tuple(remarks),
        solver_seconds=solution.seconds,
    )


def _grounding(program: LinearProgram, partition: Partition) -> tuple[LinearProgram, Ints]:
    return program, partition.columns
