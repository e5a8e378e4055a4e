"""The experiments behind Fig. 3 and Fig. 4 of Mladenov and Kersting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import in_order_of_appearance
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.core.lifting.api import lift
from liftlab.core.lifting.result import Lifting
from liftlab.core.models.builders import SmokersWeights, smokers
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report
from liftlab.core.symmetry.api import refine
from liftlab.core.symmetry.automorphisms import automorphism_group
from liftlab.core.symmetry.structure import Structure

GRAPHS = {"frucht": "Frucht", "mckay": "McKay"}
SWEEP = tuple(step / 2 for step in range(-4, 7))


@dataclass(frozen=True)
class Pair:
    """One LP, solved twice."""

    ground: Lifting
    lifted: Lifting

    @classmethod
    def of(cls, model: FactorGraph, level: int) -> "Pair":
        return cls(lift(model, level=level, ground=True), lift(model, level=level))


def node_partitions(graph: Graph) -> dict[str, Ints]:
    """Fig. 3: each node's class under 1-WL, under 2-WL and under the automorphisms."""
    found = {f"{k}-WL": refine(graph, k).nodes.colours for k in (1, 2)}
    found["Orbits"] = automorphism_group(Structure.of_graphs(graph)).orbits
    return {name: in_order_of_appearance(classes) for name, classes in found.items()}


def smokers_table(weights: SmokersWeights | None = None) -> dict[str, Pair]:
    """Fig. 4: Smokers on both graphs, at levels 0 and 1."""
    models = {title: smokers(named_graph(name), weights) for name, title in GRAPHS.items()}
    return {f"{title}, level {level}": Pair.of(model, level) for title, model in models.items() for level in (0, 1)}


def weight_sweep(
    clause: str = "influence", values: Sequence[float] = SWEEP, weights: SmokersWeights | None = None
) -> dict[float, Pair]:
    """Fig. 4b: level 1 of Smokers among McKay's people with no evidence, for each weight of one clause."""
    graph, found = named_graph("mckay"), {}
    for done, value in enumerate(values):
        report("Sweeping the weight", f"{clause} = {value:g}", done / len(values))
        changed = replace(weights or SmokersWeights(), **{clause: value})
        found[value] = Pair.of(smokers(graph, changed, evidence=False), 1)
    return found
