"""Ground and lifted LPs in full, with names, for other solvers."""

from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.folding.fold import Partition, fold
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.hierarchy import task_for
from liftlab.core.lifting.relaxations.table import Level, parse_level, rung_of
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.model import FactorGraph


def whole_program(
    problem: FactorGraph | LinearProgram | Annotated, level: Level = 0, partition: PartitionMethod | None = None
) -> LinearProgram:
    """All of a lifted LP, without solving it. A class is named after its first member.

    Parameters
    ----------
    problem : FactorGraph or LinearProgram
    level : int or str
        As for `lift`. The cycle relaxation has to be solved, and holds the cycles that were needed. Exact MAP, which
        is no LP, gives level 0.
    partition : str, optional
        As for `lift`, or "ground" for the ground LP.

    Returns
    -------
    LinearProgram
        `write_mps` makes a file of it.

    Examples
    --------
    >>> from liftlab.core import ising, named_graph, whole_program
    >>> whole_program(ising(named_graph("complete", n=50)), level=1)
    <LinearProgram: maximise over 3 variables, 5 constraints>
    """
    if isinstance(problem, FactorGraph):
        level = parse_level(level)
        return rung_of(level).program(task_for(problem, level, partition))
    ground = annotate(problem)
    return fold(ground.program, ground.partition(partition or "lp"))


def whole_partition(ground: Annotated, level: Level, method: PartitionMethod) -> Partition:
    """The classes of `whole_program` among the rows and columns of `ground`, which for a named level is level 0."""
    if ground.tuples and ground.model:
        return ground.tuples.partition(rung_of(level).colouring(task_for(ground.model, level, method))[0])
    return ground.partition(method)
