"""The entry points for graphs.

A graph is a path, a `Graph`, a NetworkX graph, or a SciPy or NumPy adjacency matrix. `colors` is a file with lines of
`node colour`, or a mapping from nodes to colours. `pick` chooses among the graphs of a file, counting from 1.
"""

from dataclasses import dataclass
from functools import cached_property

from liftlab.core.base.partition import named_partition
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.read import ColoursLike, GraphLike, as_graph
from liftlab.core.symmetry import automorphisms
from liftlab.core.symmetry.refinement import Comparison, Refinement, refine_together, separating_round
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class Orbits:
    graph: Graph
    group: automorphisms.Group

    @property
    def node_classes(self) -> int:
        return int(self.group.orbits.max(initial=-1)) + 1

    @property
    def group_order(self) -> int:
        return self.group.order

    @cached_property
    def partition(self) -> list[list[str]]:
        return named_partition(self.group.orbits, self.graph.names)

    def to_dict(self) -> dict[str, object]:
        return {
            "nodes": self.graph.n,
            "edges": self.graph.m,
            "node_classes": self.node_classes,
            "group_order": str(self.group.order),
            "partition": self.partition,
        }


def refine(
    graph: GraphLike, k: int = 1, *, directed: bool = False, colors: ColoursLike | None = None, pick: int | None = None
) -> Refinement:
    """Run k-WL until no class splits. k = 1 is colour refinement, and k = 2 colours the ordered pairs.

    >>> refine(networkx.path_graph(5)).partition
    [['0', '4'], ['1', '3'], ['2']]
    """
    given = as_graph(graph, directed, colors, pick)
    return Refinement(given, k, refine_together([given], k))


def orbits(
    graph: GraphLike, *, directed: bool = False, colors: ColoursLike | None = None, pick: int | None = None
) -> Orbits:
    """The classes of nodes that automorphisms move onto each other, and the number of automorphisms."""
    given = as_graph(graph, directed, colors, pick)
    return Orbits(given, automorphisms.automorphism_group(Structure.of_graphs(given)))


def compare(
    first: GraphLike,
    second: GraphLike,
    k: int = 1,
    *,
    directed: bool = False,
    isomorphism: bool = False,
    pick: tuple[int | None, int | None] = (None, None),
) -> Comparison:
    """Whether k-WL tells two graphs apart, and in which round. `isomorphism` settles the truth where it does not."""
    graphs = as_graph(first, directed, pick=pick[0]), as_graph(second, directed, pick=pick[1])
    if (round_ := separating_round(*graphs, k)) is not None:
        return Comparison(k, round_, False)
    return Comparison(k, None, automorphisms.isomorphic(*graphs) if isomorphism else None)
