"""From what the user chose to a model or a linear program."""

from dataclasses import dataclass
from functools import lru_cache

from liftlab.core.base.wording import counted
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph
from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.explain import graph_programs
from liftlab.core.lifting.folding.solving import PROGRAM_METHODS
from liftlab.core.lifting.reading import read_model
from liftlab.core.lifting.relaxations.exact import affordable_order
from liftlab.core.lifting.relaxations.regions import ground_size
from liftlab.core.lifting.relaxations.valid_classes import message_methods, methods_for
from liftlab.core.lifting.result import Level, PartitionMethod
from liftlab.core.models.builders import SmokersWeights, ising, smokers
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.graph_input import work as graphs

QUICK_ENTRIES = 60_000
"""An LP of up to this many entries is solved without being asked for."""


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


@dataclass(frozen=True)
class Outline:
    """What decides the choices that the page offers."""

    summary: str
    is_model: bool
    has_cycles: bool
    has_tuples: bool
    methods: dict[str, tuple[PartitionMethod, ...]]
    """The valid partitions at "0", at "1" and above, at "cycle", at "exact", and for "messages"."""
    quick: tuple[Level, ...]
    """The levels at which even the ground problem is likely to take less than a second."""
    highest: int = 0
    """The level whose sets hold all the variables."""

    def methods_at(self, level: Level | str) -> tuple[PartitionMethod, ...]:
        return self.methods[str(min(level, 1) if isinstance(level, int) else level) if self.is_model else "0"]


@lru_cache(maxsize=2)
def load(spec: ModelSpec) -> FactorGraph | Annotated:
    if spec.graph is None:
        problem = read_model(spec.file, spec.evidence, spec.query)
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
        quick = (0,) if size.entries <= QUICK_ENTRIES else ()
        return Outline(summary, False, False, problem.tuples is not None, {"0": PROGRAM_METHODS}, quick)
    observed = int((problem.evidence != UNOBSERVED).sum())
    summary = (
        f"{counted(len(problem), 'variable')} ({observed:,} observed) and {counted(problem.factor_count, 'factor')}"
    )
    levels: tuple[Level, ...] = 0, 1, "cycle", "exact"
    methods = {str(level): methods_for(problem, level) for level in levels} | {"messages": message_methods(problem)}
    return Outline(summary, True, problem.is_binary_pairwise, True, methods, _quick_levels(problem), len(problem) - 2)


def _quick_levels(model: FactorGraph) -> tuple[Level, ...]:
    quick: list[Level] = [level for level in range(6) if ground_size(model, level).entries <= QUICK_ENTRIES]
    if model.is_binary_pairwise and len(model) <= 200 and model.factor_count <= 400:
        quick += [1, "cycle"]
    if len(model) <= 30 or (model.factor_count <= 2_000 and affordable_order(model, 1_000_000)):
        quick.append("exact")
    return tuple(quick)
