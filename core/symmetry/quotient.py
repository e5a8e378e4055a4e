"""The quotient of a graph by an equitable partition: one node for each class, and the neighbour counts between them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers, members
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.links import links_of


@dataclass(frozen=True)
class Arc:
    """Each node of the class `tail` has `count` neighbours in the class `head`, to which it has this `link`."""

    tail: int
    head: int
    link: str
    count: int


@dataclass(frozen=True, eq=False)
class Quotient:
    members: dict[int, Ints]
    arcs: tuple[Arc, ...]


def quotient(graph: Graph, classes: Ints, among: Ints | None = None) -> Quotient:
    """The quotient, or its part on the classes of the nodes `among`."""
    nodes = np.arange(graph.n) if among is None else np.flatnonzero(np.isin(classes, classes[among]))
    found = {int(classes[nodes[part[0]]]): nodes[part] for part in members(class_numbers(classes[nodes]))}
    links = links_of(graph, [int(nodes[0]) for nodes in found.values()])
    arcs = []
    for tail, nodes in found.items():
        seen = Counter((int(classes[other]), link) for other, link in links[int(nodes[0])])
        arcs += [Arc(tail, head, link, count) for (head, link), count in sorted(seen.items()) if head in found]
    return Quotient(found, tuple(arcs))
