"""The lab's models on a domain of any size."""

from dataclasses import dataclass
from functools import partial

from liftlab.core.graphs.gallery import named_graph
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.explain import graph_programs
from liftlab.core.lifting.explain.scaling import DOMAIN_SIZES, Growing, Scaling, with_size
from liftlab.core.models.builders import SmokersWeights, ising, smokers_mln
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.markov_logic.reading import read_mln
from liftlab.core.models.model import FactorGraph
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, network

ON_GRAPHS = "ising", "matching", "flow", "cut"


@dataclass(frozen=True)
class Study:
    spec: ModelSpec
    family: str
    evidence: int
    level: int


@dataclass(frozen=True)
class Members:
    """What the domain consists of."""

    noun: str
    takes_evidence: bool
    has_pairs: bool = True
    """Whether the evidence can tell each member from the others."""


def members(spec: ModelSpec) -> Members | None:
    """None if the model has no domain."""
    if spec.kind in ON_GRAPHS:
        return Members("nodes", spec.kind == "ising")
    read = _network(spec)
    if not (read and read.sizes):
        return None
    sizes = read.resized(DOMAIN_SIZES[-1]).sizes
    kind = max(sizes, key=sizes.__getitem__)
    arities = {len(types) for types in read.predicates.values() if set(types) == {kind}}
    noun = "people" if kind == "person" else f"constants of type {kind}"
    return Members(noun, bool(arities), max(arities, default=0) > 1)


def measure(study: Study, so_far: Scaling, size: int) -> Scaling:
    model: Growing = _network(study.spec) or partial(_on_graph, study)
    return with_size(so_far, model, size, study.evidence, study.level)


def _network(spec: ModelSpec) -> MarkovNetwork | None:
    if spec.kind.startswith("smokers"):
        return read_mln(smokers_mln(weights=SmokersWeights(*spec.weights), three_atom=spec.kind == "smokers3"))
    return network(spec)


def _on_graph(study: Study, size: int) -> FactorGraph | Annotated:
    graph = named_graph(study.family, n=size)
    match study.spec.kind:
        case "ising":
            return ising(graph, *study.spec.weights)
        case "matching":
            return graph_programs.matching(graph)
        case "flow":
            return graph_programs.maximum_flow(graph, graph.names[0], graph.names[size // 2])
    return graph_programs.maximum_cut(graph)
