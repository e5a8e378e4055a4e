"""The experiments behind Fig. 3 and Fig. 4 of Mladenov and Kersting."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import in_order_of_appearance
from liftlab.core.errors import InputError
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.read import as_graph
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


def node_partitions(graph: Any) -> dict[str, Ints]:
    """Fig. 3 of Mladenov and Kersting: each node's class under 1-WL, under 2-WL and under the automorphisms.

    Parameters
    ----------
    graph : graph in any form

    Returns
    -------
    dict
        From "1-WL", "2-WL" and "Orbits" to an array of classes.

    Examples
    --------
    >>> from liftlab.core import named_graph, node_partitions
    >>> node_partitions(named_graph("mckay"))["Orbits"].tolist()
    [0, 0, 1, 2, 2, 1, 0, 0]
    """
    graph = as_graph(graph)
    found = {f"{k}-WL": refine(graph, k).nodes.colours for k in (1, 2)}
    found["Orbits"] = automorphism_group(Structure.of_graphs(graph)).orbits
    return {name: in_order_of_appearance(classes) for name, classes in found.items()}


def smokers_table(weights: SmokersWeights | None = None) -> dict[str, Pair]:
    """Fig. 4 of Mladenov and Kersting: Smokers on the Frucht and the McKay graph, at levels 0 and 1.

    Parameters
    ----------
    weights : SmokersWeights, optional

    Returns
    -------
    dict
        From a title to the two answers, `ground` and `lifted`.

    Examples
    --------
    >>> from liftlab.core import smokers_table
    >>> smokers_table()["McKay, level 1"].lifted.objective
    -4.7
    """
    models = {title: smokers(named_graph(name), weights) for name, title in GRAPHS.items()}
    return {f"{title}, level {level}": Pair.of(model, level) for title, model in models.items() for level in (0, 1)}


def weight_sweep(
    clause: str = "influence", values: Sequence[float] = SWEEP, weights: SmokersWeights | None = None
) -> dict[float, Pair]:
    """Fig. 4b of Mladenov and Kersting: level 1 of Smokers among McKay's people with no evidence, as a weight varies.

    Parameters
    ----------
    clause : str
        A field of `SmokersWeights`.
    values : sequence of float
        Its weights.
    weights : SmokersWeights, optional
        Those of the other clauses.

    Returns
    -------
    dict
        From each weight to the two answers, `ground` and `lifted`.

    Examples
    --------
    >>> from liftlab.core import weight_sweep
    >>> both = weight_sweep("influence", [3.0])[3.0]
    >>> both.ground.objective == both.lifted.objective
    True
    """
    if clause not in (clauses := list(asdict(SmokersWeights()))):
        raise InputError(f"the clause is one of {', '.join(clauses)}, not {clause}")
    graph, found = named_graph("mckay"), {}
    for done, value in enumerate(values):
        report("Sweeping the weight", f"{clause} = {value:g}", done / len(values))
        changed = replace(weights or SmokersWeights(), **{clause: value})
        found[value] = Pair.of(smokers(graph, changed, evidence=False), 1)
    return found
