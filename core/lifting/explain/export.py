"""Ground and lifted LPs in full, with names, for other solvers."""

from dataclasses import replace

from liftlab.core.base.partition import representatives
from liftlab.core.lifting.annotated import Annotated, named
from liftlab.core.lifting.folding.fold import Partition, fold
from liftlab.core.lifting.folding.solving import program_partition
from liftlab.core.lifting.relaxations.cycles import tighten
from liftlab.core.lifting.relaxations.valid_classes import colouring_for, cycle_colouring, relaxation_for
from liftlab.core.lifting.result import Level, PartitionMethod
from liftlab.core.limits import LEVEL
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.model import FactorGraph


def whole_program(
    problem: FactorGraph | Annotated, level: Level = 0, method: PartitionMethod | None = None
) -> LinearProgram:
    """With no method, the ground LP. A class is named after its first member.

    The cycle relaxation holds the cycles that were needed, and exact MAP, which is no LP, gives level 0.
    """
    if isinstance(problem, Annotated):
        program = problem.program
        partition = program_partition(program, method)[0]
        columns = [program.column_names[at] for at in representatives(partition.columns).tolist()]
        rows = [program.row_names[at] for at in representatives(partition.rows).tolist()]
        return replace(fold(program, partition), column_names=columns, row_names=rows)
    if level == "cycle":
        found = tighten(problem, cycle_colouring(problem, method)[0], triples=False)
        local = named(found.relaxation)
        cuts = (f"cycle{cut + 1}" for cut in range(found.program.size.constraints - local.size.constraints))
        return replace(found.program, column_names=local.column_names, row_names=[*local.row_names, *cuts])
    level = 0 if level == "exact" else level
    LEVEL.check(level, "This relaxation")
    return named(relaxation_for(problem, level, colouring_for(problem, level, method)[0]))


def whole_partition(ground: Annotated, level: Level, method: PartitionMethod) -> Partition:
    """The classes of `whole_program` among the rows and columns of `ground`, which for cycles is level 0."""
    if level == "cycle" and ground.tuples and ground.model:
        return ground.tuples.partition(cycle_colouring(ground.model, method)[0])
    return ground.partition(method)
