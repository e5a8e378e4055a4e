"""The files that the lab gives away, and the check of those that it takes."""

from liftlab.core.files import Source
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.explain.export import whole_partition, whole_program
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.partition_files import partition_rows
from liftlab.core.lifting.relaxations.regions import ground_size
from liftlab.core.lifting.relaxations.table import Level
from liftlab.core.lp.files import write_mps
from liftlab.core.models.markov_logic.syntax import parse_network
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, grounded, load
from liftlab.explorer.labs.lifting.work.solving import lifting, solution_rows
from liftlab.explorer.tables import csv_text
from liftlab.explorer.views.palette import letter


def check_network(source: Source) -> None:
    """The syntax alone, since a network may wait for its evidence to name the constants."""
    parse_network(source)


def ground_entries(spec: ModelSpec, level: Level) -> int:
    problem = load(spec)
    if isinstance(problem, Annotated):
        return problem.program.size.entries
    return ground_size(problem, level if isinstance(level, int) else 0).entries


def mps(spec: ModelSpec, level: Level, method: PartitionMethod) -> str:
    return write_mps(whole_program(load(spec), level, method))


def partition_csv(spec: ModelSpec, level: Level, method: PartitionMethod) -> str:
    ground = grounded(spec, level if isinstance(level, int) else 0)
    return csv_text(partition_rows(ground, whole_partition(ground, level, method)))


def solution_table(spec: ModelSpec, level: Level, method: PartitionMethod, whole: bool) -> list[tuple[object, ...]]:
    found = lifting(spec, level, method, whole)
    header, *rows = solution_rows(load(spec), found)
    classes = map(letter, found.classes)
    return [header, *((row[0], name, *row[2:]) for row, name in zip(rows, classes, strict=True))]


def solution_csv(spec: ModelSpec, level: Level, method: PartitionMethod, whole: bool) -> str:
    return csv_text(solution_table(spec, level, method, whole))
