"""From what the user chose to a model or a linear program."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from liftlab.core.base.wording import counted
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph
from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.explain import graph_programs
from liftlab.core.lifting.folding.solving import PROGRAM_METHODS
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.reading import read_model
from liftlab.core.lifting.relaxations.hierarchy import is_quick, methods_for
from liftlab.core.lifting.relaxations.rung import QUICK_ENTRIES
from liftlab.core.lifting.relaxations.table import RELAXATIONS, Level, rung_of
from liftlab.core.lifting.relaxations.valid_classes import message_methods
from liftlab.core.models.builders import SmokersWeights, ising, smokers
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.graph_input import work as graphs
from liftlab.explorer.views.given import Given


@dataclass(frozen=True)
class ModelSpec:
    """A built-in model on a graph, or a file with its evidence."""

    kind: str
    graph: graphs.GraphSpec | None = None
    weights: tuple[float, ...] = ()
    observed: bool = True
    ends: tuple[str, str] = ("", "")
    file: Source | None = None
    evidence: Source | None = None
    query: str = ""

    @property
    def result(self) -> Any:
        """The result that a notebook has given in place of a file, if it has."""
        return self.file.value if isinstance(self.file, Given) else None


@dataclass(frozen=True)
class Outline:
    """What decides the choices that the page offers."""

    summary: str
    reading: str
    is_model: bool
    named_levels: tuple[str, ...]
    """The relaxations that the model can have, besides the numbered ones."""
    has_tuples: bool
    methods: dict[str, tuple[PartitionMethod, ...]]
    """The valid partitions at "0", at "1" and above, at each named level, and for "messages"."""
    quick: tuple[Level, ...]
    """The levels at which even the ground problem is likely to take less than a second."""
    highest: int = 0
    """The level whose sets hold all the variables."""

    def methods_at(self, level: Level | str) -> tuple[PartitionMethod, ...]:
        return self.methods[str(min(level, 1) if isinstance(level, int) else level) if self.is_model else "0"]


@lru_cache(maxsize=2)
def load(spec: ModelSpec) -> FactorGraph | Annotated:
    if spec.graph is None:
        given = spec.result and (spec.result.network or spec.result.problem)
        problem = read_model(given or spec.file, spec.evidence, spec.query)
        return problem if isinstance(problem, FactorGraph) else annotate(problem)
    graph = graphs.load(spec.graph)
    match spec.kind:
        case "ising":
            return ising(graph, *spec.weights)
        case "matching":
            return graph_programs.matching(graph)
        case "flow":
            return graph_programs.maximum_flow(graph, *flow_ends(graph, spec.ends))
        case "cut":
            return graph_programs.maximum_cut(graph)
    return smokers(graph, SmokersWeights(*spec.weights), evidence=spec.observed, three_atom=spec.kind == "smokers3")


def whole_result(spec: ModelSpec) -> Any:
    """The notebook's result, if it has one that reports just the variables that are drawn."""
    result, problem = spec.result, load(spec)
    if result and isinstance(problem, FactorGraph) and (result.network or tuple(result.names) != problem.names):
        return None
    return result


def flow_ends(graph: Graph, ends: tuple[str, str]) -> tuple[str, str]:
    return ends[0] or graph.names[0], ends[1] or graph.names[-1]


@lru_cache(maxsize=1)
def grounded(spec: ModelSpec, level: int) -> Annotated:
    return annotate(load(spec), level)


def outline(spec: ModelSpec) -> Outline:
    problem = load(spec)
    if isinstance(problem, Annotated):
        size = problem.program.size
        summary = f"{counted(size.variables, 'variable')} and {counted(size.constraints, 'constraint')}"
        quick: tuple[Level, ...] = (0,) if size.entries <= QUICK_ENTRIES else ()
        return Outline(summary, problem.reading, False, (), problem.tuples is not None, {"0": PROGRAM_METHODS}, quick)
    observed = int((problem.evidence != UNOBSERVED).sum())
    summary = (
        f"{counted(len(problem), 'variable')} ({observed:,} observed) and {counted(problem.factor_count, 'factor')}"
    )
    named = tuple(name for name in RELAXATIONS if not rung_of(name).refusal(problem))
    levels: tuple[Level, ...] = *range(6), *named
    methods = {str(level): methods_for(problem, level) for level in levels} | {"messages": message_methods(problem)}
    quick = tuple(level for level in levels if is_quick(problem, level))
    return Outline(summary, problem.reading, True, named, True, methods, quick, len(problem) - 2)
