"""Ground and lifted LPs in full, with names, for other solvers."""

from dataclasses import replace

from liftlab.core.lifting.annotated import Annotated, named
from liftlab.core.lifting.cycles import tighten
from liftlab.core.lifting.folding import Partition, fold
from liftlab.core.lifting.linear import program_partition
from liftlab.core.lifting.partitions import colouring_for, cycle_colouring, relaxation_for
from liftlab.core.lifting.program import LinearProgram
from liftlab.core.lifting.result import Level, Method
from liftlab.core.limits import LEVEL
from liftlab.core.models.model import FactorGraph
from liftlab.core.symmetry.partition import representatives


def whole_program(problem: FactorGraph | Annotated, level: Level = 0, method: Method | None = None) -> LinearProgram:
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


def whole_partition(ground: Annotated, level: Level, method: Method) -> Partition:
    """The classes of `whole_program` among the rows and columns of `ground`, which for cycles is level 0."""
    if level == "cycle" and ground.tuples and ground.model:
        return ground.tuples.partition(cycle_colouring(ground.model, method)[0])
    return ground.partition(method)
