"""From what the user chose to a model or a linear program."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError, LimitError
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph
from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.explain import graph_programs
from liftlab.core.lifting.folding.solving import PROGRAM_METHODS
from liftlab.core.lifting.formats import model_format
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.reading import as_problem, read_model
from liftlab.core.lifting.relaxations.hierarchy import is_quick, methods_for
from liftlab.core.lifting.relaxations.rung import QUICK_ENTRIES
from liftlab.core.lifting.relaxations.table import RELAXATIONS, Level, rung_of
from liftlab.core.lifting.relaxations.valid_classes import message_methods
from liftlab.core.models.builders import SmokersWeights, ising, smokers
from liftlab.core.models.markov_logic.blocks import Sample
from liftlab.core.models.markov_logic.grounding import fits_in_full, ground_unconditioned
from liftlab.core.models.markov_logic.listing import asked_atoms
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.graph_input import work as graphs
from liftlab.explorer.views.given import Given

GROUND_AT_ONCE = 100_000
_WEIGHT = re.compile(r"^[-+]?[\d.]+(e[-+]?\d+)?\s+", re.IGNORECASE)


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
    observations: tuple[tuple[str, int], ...] = ()
    """The variables that were clicked, with their states."""

    @property
    def unclicked(self) -> "ModelSpec":
        return replace(self, observations=())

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
    observations: tuple[tuple[str, int], ...] = ()
    """The clicks that apply. The others wait for variables that the model does not have at present."""
    huge: bool = False
    """Whether this is a network that is too large to ground."""

    def methods_at(self, level: Level | str) -> tuple[PartitionMethod, ...]:
        return self.methods[str(min(level, 1) if isinstance(level, int) else level) if self.is_model else "0"]


@lru_cache(maxsize=2)
def network(spec: ModelSpec) -> MarkovNetwork | None:
    """The Markov logic network before any grounding, if the model's text is one."""
    if spec.observations:
        read = network(spec.unclicked)
        return read and read.observe(_fitting(read, spec))
    if spec.result or not spec.file or model_format(spec.file) != "mln":
        return spec.result.network if spec.result else None
    problem = as_problem(spec.file, spec.evidence, spec.query)
    assert isinstance(problem, MarkovNetwork)
    return problem


def typed_rules(spec: ModelSpec) -> list[tuple[float, str]]:
    """The weight of each rule of a network, and the line on which it starts."""
    read = None if spec.result else network(spec.unclicked)
    if not (read and spec.file):
        return []
    lines = spec.file.text.split("\n")
    return [(rule.weight, _WEIGHT.sub("", lines[rule.line - 1].strip())) for rule in read.rules]


def _fitting(model: FactorGraph | MarkovNetwork, spec: ModelSpec) -> dict[str, int]:
    fitting = {}
    for name, state in spec.observations:
        with suppress(InputError):
            if isinstance(model, FactorGraph):
                fitting[name] = model.state(model.variable(name), state)
            elif state < 2 and len(asked_atoms(model, [name])[0][1]) == 1:
                fitting[name] = state
    return fitting


def solvable(spec: ModelSpec) -> FactorGraph | Annotated | MarkovNetwork:
    """What `load` gives, or the network itself if it is large: its answer does not need all of it ground."""
    unground = network(spec)
    if unground and _parts(unground) > GROUND_AT_ONCE and all(unground.short_forms):
        return unground
    try:
        return load(spec)
    except LimitError:
        if unground is None:
            raise
        return unground


def _parts(model: MarkovNetwork) -> int:
    return max(model.atom_count, model.grounding_count)


@lru_cache(maxsize=2)
def load(spec: ModelSpec) -> FactorGraph | Annotated:
    if spec.observations:
        model = load(spec.unclicked)
        return model.observe(_fitting(model, spec)) if isinstance(model, FactorGraph) else model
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
    problem = solvable(spec)
    if isinstance(problem, MarkovNetwork):
        return _of_network(problem, spec)
    if isinstance(problem, Annotated):
        size = problem.program.size
        summary = f"{counted(size.variables, 'variable')} and {counted(size.constraints, 'constraint')}"
        quick: tuple[Level, ...] = (0,) if size.entries <= QUICK_ENTRIES else ()
        return Outline(summary, problem.reading, False, (), problem.tuples is not None, {"0": PROGRAM_METHODS}, quick)
    return _of_model(problem, spec)


def _of_model(model: FactorGraph, spec: ModelSpec) -> Outline:
    observed = int((model.evidence != UNOBSERVED).sum())
    summary = f"{counted(len(model), 'variable')} ({observed:,} observed) and {counted(model.factor_count, 'factor')}"
    named = tuple(name for name in RELAXATIONS if not rung_of(name).refusal(model))
    levels: tuple[Level, ...] = *range(6), *named
    methods = {str(level): methods_for(model, level) for level in levels} | {"messages": message_methods(model)}
    quick = tuple(level for level in levels if is_quick(model, level))
    clicked = tuple(_fitting(model, spec).items())
    return Outline(summary, model.reading, True, named, True, methods, quick, len(model) - 2, clicked)


def _of_network(model: MarkovNetwork, spec: ModelSpec) -> Outline:
    """If it could be ground, it has the choices of a sample, whose factors have the same shapes."""
    summary = f"{counted(model.atom_count, 'atom')} and {counted(model.grounding_count, 'ground formula')}"
    methods: dict[str, tuple[PartitionMethod, ...]] = {"0": ("wl",), "1": ("wl",), "exact": ("orbits",)}
    clicked = tuple(_fitting(model, spec).items())
    shape = Outline(summary, model.reading, True, ("exact",), True, methods, (), model.atom_count, clicked, huge=True)
    if not fits_in_full(model):
        return shape
    sample = _of_model(ground_unconditioned(Sample(replace(model, facts={}), 0)).model, spec)
    return replace(shape, named_levels=sample.named_levels, methods=sample.methods, huge=False)
