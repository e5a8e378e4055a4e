"""The quotient of a graph by an equitable partition: one node for each class, and the neighbour counts between them."""

from collections import Counter
from dataclasses import dataclass

from liftlab.core.graphs.graph import Graph, Ints
from liftlab.core.symmetry.partition import largest_classes
from liftlab.core.symmetry.reasons import links_of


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


def quotient(graph: Graph, classes: Ints, most: int | None = None) -> Quotient:
    """The quotient, or its part on the `most` largest classes."""
    members = dict(sorted(largest_classes(classes, most or graph.n).items()))
    near = graph.around([nodes[0] for nodes in members.values()])
    arcs = []
    for tail, nodes in members.items():
        seen = Counter((int(classes[other]), link) for other, link in links_of(near, int(nodes[0])).items())
        arcs += [Arc(tail, head, link, count) for (head, link), count in sorted(seen.items()) if head in members]
    return Quotient(members, tuple(arcs))
