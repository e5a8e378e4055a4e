"""The entry points for one graph and for two."""

from collections.abc import Sequence
from dataclasses import dataclass

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted, rounded
from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.read import ColoursLike, GraphLike, as_graph
from liftlab.core.symmetry import automorphisms
from liftlab.core.symmetry.node_classes import NodeClasses
from liftlab.core.symmetry.refinement import Comparison, Refinement, refine_together, separating_round
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False, repr=False)
class Orbits(NodeClasses):
    """The answer of `orbits`."""

    graph: Graph
    group: automorphisms.Group

    def __repr__(self) -> str:
        return f"<Orbits of {self.graph.summary}: {self.summary}>"

    @property
    def summary(self) -> str:
        return f"{counted(self.node_classes, 'orbit')}, in a group of order {rounded(str(self.group_order))}"

    @property
    def _colours(self) -> Ints:
        return self.group.orbits

    @property
    def group_order(self) -> int:
        return self.group.order

    def to_dict(self) -> dict[str, object]:
        return {
            "read_as": self.read_as,
            "nodes": self.graph.n,
            "edges": self.graph.m,
            "node_classes": self.node_classes,
            "group_order": str(self.group_order),
            "partition": self.partition,
        }


def refine(
    graph: GraphLike,
    k: int = 1,
    *,
    directed: bool = False,
    colors: ColoursLike | None = None,
    node_attr: str | Sequence[str] | None = None,
    edge_attr: str | Sequence[str] | None = None,
    pick: int | None = None,
) -> Refinement:
    """Colour a graph by the Weisfeiler–Leman method, round by round, until no class splits.

    For k = 1, two nodes keep one colour while they have equally many neighbours of each colour. This ends in the
    coarsest equitable partition. A higher k colours the ordered k-tuples, as in Mladenov and Kersting, "Lifted
    Inference via k-Locality". Many papers on graph neural networks call that test (k + 1)-WL.

    Parameters
    ----------
    graph : graph
        Anything that `as_graph` takes, such as a path, a NetworkX graph or a matrix. Direction, loops, parallel edges,
        weights and node colours all count as structure.
    k : int
    directed : bool
        Read each pair of an edge list as an arc.
    colors : mapping, sequence, matrix or path, optional
        The nodes' first colours: by node, or one for each node in order, such as the rows of a matrix of features.
    node_attr, edge_attr : str or list of str, optional
        The attributes that count as structure, in place of `color` and `weight`. An empty list leaves them out.
    pick : int, optional
        Which graph of a file that holds several, from 1.

    Returns
    -------
    Refinement
        `blocks` are the classes, as sets of the caller's nodes. It also has `rounds`, `node_classes` and
        `tuple_classes`; `quotient()` for NetworkX; `adjacency_matrix()`, `quotient_matrix()`, `indicator_matrix()` and
        `averaging_matrix()` for SciPy; `to_columns()` for pandas; and `tuple_colours(round)`.

    Raises
    ------
    LimitError
        If the n^k tuples are too many. The message says what would fit.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import refine
    >>> result = refine(nx.path_graph(5))
    >>> result
    <Refinement of 5 nodes and 4 edges: 1-WL is stable after 2 rounds, with 3 classes of nodes>
    >>> result.blocks
    [{0, 4}, {1, 3}, {2}]
    >>> result.quotient_matrix().toarray().tolist()
    [[0.0, 1.0, 0.0], [1.0, 0.0, 1.0], [0.0, 2.0, 0.0]]
    """
    given = as_graph(graph, directed, colors, pick, node_attr=node_attr, edge_attr=edge_attr)
    return Refinement(given, k, refine_together([given], k))


def orbits(
    graph: GraphLike,
    *,
    directed: bool = False,
    colors: ColoursLike | None = None,
    node_attr: str | Sequence[str] | None = None,
    edge_attr: str | Sequence[str] | None = None,
    pick: int | None = None,
) -> Orbits:
    """Find the classes of nodes that automorphisms move onto each other, and count the automorphisms.

    An automorphism is a permutation of the nodes that leaves the graph as it was. Both answers are exact.

    Parameters
    ----------
    graph, directed, colors, node_attr, edge_attr, pick
        As for `refine`.

    Returns
    -------
    Orbits
        With `blocks`, the quotient, the matrices and the columns as `refine` gives them, and `group_order`.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import orbits
    >>> orbits(nx.petersen_graph())
    <Orbits of 10 nodes and 15 edges: 1 orbit, in a group of order 120>
    >>> orbits(nx.cycle_graph(4), colors={0: "red"}).blocks
    [{0}, {1, 3}, {2}]
    """
    given = as_graph(graph, directed, colors, pick, node_attr=node_attr, edge_attr=edge_attr)
    return Orbits(given, automorphisms.automorphism_group(Structure.of_graphs(given)))


def compare(
    first: GraphLike,
    second: GraphLike,
    k: int = 1,
    *,
    isomorphism: bool = False,
    directed: bool = False,
    colors: Sequence[ColoursLike | None] | None = None,
    node_attr: str | Sequence[str] | None = None,
    edge_attr: str | Sequence[str] | None = None,
    pick: tuple[int | None, int | None] = (None, None),
) -> Comparison:
    """Say whether k-WL tells two graphs apart, and in which round.

    Both are coloured from one palette. If some colour is then more frequent in one, they are not isomorphic.

    Parameters
    ----------
    first, second : graph
        Anything that `as_graph` takes.
    k : int
    isomorphism : bool
        Where k-WL sees no difference, settle by a search whether there is one.
    directed, node_attr, edge_attr : optional
        As for `refine`.
    colors, pick : pair, optional
        As for `refine`, with an entry for each graph.

    Returns
    -------
    Comparison
        With `distinguished`, `round`, and `isomorphic`, which is None if it was neither asked nor settled.

    Examples
    --------
    >>> from liftlab.core import compare, named_graph
    >>> hexagon, triangles = named_graph("hexagon"), named_graph("two-triangles")
    >>> compare(hexagon, triangles, isomorphism=True)
    <Comparison: 1-WL cannot tell the graphs apart. Yet they are not isomorphic>
    >>> compare(hexagon, triangles, k=2).round
    1
    """
    if colors is None:
        colors = None, None
    for name, pair in [("colors", colors), ("pick", pick)]:
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InputError(f"give {name} as a pair: for the first graph, and for the second")
    ours, theirs = (
        as_graph(graph, directed, colours, number, node_attr=node_attr, edge_attr=edge_attr)
        for graph, colours, number in zip((first, second), colors, pick, strict=True)
    )
    if (round_ := separating_round(ours, theirs, k)) is not None:
        return Comparison((ours, theirs), k, round_, False)
    return Comparison((ours, theirs), k, None, automorphisms.isomorphic(ours, theirs) if isomorphism else None)
