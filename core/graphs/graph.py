"""The one graph type."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liftlab.core.base.arrays import Floats, Ints, Mask
from liftlab.core.base.partition import class_numbers
from liftlab.core.base.wording import counted, shown
from liftlab.core.errors import InputError
from liftlab.core.graphs.colours import colour_value
from liftlab.core.limits import EDGES, NODES

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Nodes numbered 0 to n − 1, and edges that may be weighted, parallel or loops. `as_graph` makes one.

    Examples
    --------
    >>> from liftlab.core import as_graph
    >>> graph = as_graph([("a", "b", 2), ("b", "c", 1)])
    >>> graph
    <Graph of 3 nodes and 2 weighted edges>
    >>> graph.nodes, graph.edges.tolist()
    (('a', 'b', 'c'), [[0, 1], [1, 2]])
    """

    nodes: Sequence[Hashable]
    """The caller's own nodes, by number. Those of a file are its names, or its numbers if the format has no names."""
    edges: Ints
    """Shape (m, 2). An undirected edge stands once, either way round."""
    weights: Floats
    """Shape (m,), and 1 where none was given."""
    directed: bool
    colours: Mapping[int, str]
    """The colour of each node that has one, as a text that equal values share and unequal ones do not."""
    positions: Floats | None = None
    """Shape (n, 2): a drawing that comes with the graph. It is no part of its structure."""
    reading: str = ""
    """One line on what the input was taken for."""
    kinds: NDArray[np.object_] | None = None
    """Shape (m,): for edges that differ in more than weight, a text like the nodes' colours, and else ""."""

    @classmethod
    def of(
        cls,
        nodes: int | Iterable[Hashable],
        edges: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        directed: bool = False,
        colours: Mapping[int, str] | None = None,
        positions: ArrayLike | None = None,
        kinds: Sequence[str] | NDArray[np.object_] | None = None,
    ) -> "Graph":
        """A graph on the given nodes, or on that many from 0. `edges` holds pairs of node numbers."""
        pairs = np.asarray(edges, dtype=np.int64).reshape(-1, 2)
        if isinstance(nodes, int):
            nodes = range(nodes)
        listed = nodes if isinstance(nodes, range) else tuple(nodes)
        check_size(len(listed), len(pairs))
        values = np.ones(len(pairs)) if weights is None else np.asarray(weights, dtype=np.float64) + 0.0  # -0.0 is 0.0
        if not np.isfinite(values).all():
            raise InputError("an edge's weight is not a finite number")
        return cls(
            listed,
            pairs,
            values,
            directed,
            dict(colours or {}),
            None if positions is None else np.asarray(positions, dtype=np.float64).reshape(-1, 2),
            kinds=np.asarray(kinds, dtype=object) if kinds is not None and any(kinds) else None,
        )

    def __repr__(self) -> str:
        return f"<Graph of {self.summary}>"

    @property
    def summary(self) -> str:
        """Such as "5 nodes and 4 weighted arcs"."""
        nodes = counted(self.n, "node") + (f" ({len(self.colours):,} coloured)" if self.colours else "")
        noun = "arc" if self.directed else "edge"
        kinds = "" if self.kinds is None else f" of {counted(len(set(self.kinds)), 'kind')}"
        return f"{nodes} and {counted(self.m, f'weighted {noun}' if self.weighted else noun)}{kinds}"

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The nodes as distinct texts. They are made on first use, which a large computation may never need."""
        if isinstance(self.nodes, range) or set(map(type, self.nodes)) <= {str}:
            return tuple(map(str, self.nodes))
        for spell in (str, repr):
            if len(set(names := tuple(map(spell, self.nodes)))) == self.n:
                return names
        return tuple(f"{node} #{number}" for number, node in enumerate(self.nodes))

    @property
    def n(self) -> int:
        return len(self.nodes)

    @property
    def m(self) -> int:
        return len(self.edges)

    @property
    def weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """From a node's name to its number."""
        return dict(zip(self.names, range(self.n), strict=True))

    def number(self, name: str) -> int:
        if name not in self.numbers:
            raise InputError(f"the graph has no node named {shown(name)}")
        return self.numbers[name]

    def surroundings(self, centre: int, most: int) -> Ints:
        """Up to `most` nodes that are nearest to `centre`, which comes first."""
        found = np.array([centre])
        inside = np.zeros(self.n, dtype=np.bool_)
        while len(found) < most:
            inside[found] = True
            ends = inside[self.edges]
            crossing = ends[:, 0] != ends[:, 1]
            if not crossing.any():
                break
            found = np.concatenate([found, np.unique(self.edges[crossing][~ends[crossing]])])
        return found[:most]

    def around(self, nodes: Sequence[int] | Ints) -> "Graph":
        """The same nodes, with only the edges that have an end among those given."""
        return self.with_edges(np.flatnonzero(np.isin(self.edges, nodes).any(axis=1)))

    def with_edges(self, kept: Ints | Mask) -> "Graph":
        """The same nodes, with these of the edges."""
        kinds = None if self.kinds is None else self.kinds[kept]
        return replace(self, edges=self.edges[kept], weights=self.weights[kept], kinds=kinds)

    def subgraph(self, nodes: Sequence[int] | Ints) -> "Graph":
        """The graph induced on `nodes`, which are numbered in the order given."""
        kept = np.asarray(nodes, dtype=np.int64)
        number = np.full(self.n, -1)
        number[kept] = np.arange(len(kept))
        inside = self.with_edges(np.minimum(*number[self.edges].T) >= 0)
        return replace(
            inside,
            nodes=tuple(self.nodes[node] for node in kept.tolist()),
            edges=number[inside.edges],
            colours={int(number[node]): colour for node, colour in self.colours.items() if number[node] >= 0},
            positions=None if self.positions is None else self.positions[kept],
        )

    def as_directed(self, two_way: Mask | None = None) -> "Graph":
        """The same graph with each undirected edge, or each that `two_way` marks, as two opposite arcs."""
        if self.directed:
            return self
        proper = self.edges[:, 0] != self.edges[:, 1]
        doubled = np.flatnonzero(proper if two_way is None else proper & two_way)
        both = self.with_edges(np.concatenate([np.arange(self.m), doubled]))
        return replace(both, edges=np.concatenate([self.edges, self.edges[doubled, ::-1]]), directed=True)

    def to_networkx(self) -> "nx.Graph[Any]":
        """The graph on the caller's own nodes, with the attributes `color`, `weight` and `kind` where it has them.

        It is a multigraph only if some edges are parallel.
        """
        import networkx as nx

        ends = self.edges if self.directed else np.sort(self.edges, axis=1)
        if len(np.unique(ends, axis=0)) < self.m:
            result: nx.Graph[Any] = nx.MultiDiGraph() if self.directed else nx.MultiGraph()
        else:
            result = nx.DiGraph() if self.directed else nx.Graph()
        result.add_nodes_from(self.nodes)
        for node, colour in self.colours.items():
            result.nodes[self.nodes[node]]["color"] = colour_value(colour)
        attributes: dict[str, list[Any]] = {"weight": self.weights.tolist()} if self.weighted else {}
        if self.kinds is not None:
            attributes["kind"] = [kind and colour_value(kind) for kind in self.kinds]
        result.add_edges_from(
            (self.nodes[tail], self.nodes[head], {key: values[edge] for key, values in attributes.items()})
            for edge, (tail, head) in enumerate(self.edges.tolist())
        )
        return result


def edge_labels(*graphs: Graph) -> Ints:
    """A number from 0 for each edge of these graphs in turn, the same where the weight and the kind are."""
    labels: Ints = np.zeros(sum(graph.m for graph in graphs), dtype=np.int64)
    if any(graph.weighted for graph in graphs):
        labels = class_numbers(np.concatenate([graph.weights for graph in graphs]))
    if any(graph.kinds is not None for graph in graphs):
        kinds = [kind for graph in graphs for kind in ([""] * graph.m if graph.kinds is None else graph.kinds)]
        palette = {kind: number for number, kind in enumerate(sorted(set(kinds)))}
        labels = class_numbers(labels, np.array([palette[kind] for kind in kinds], dtype=np.int64))
    return labels


def each_edge_once(graph: Graph) -> Graph:
    """An undirected list that gives every edge in both directions, alike in weight and kind, means each edge once."""
    tails, heads = graph.edges.T
    up, down = tails < heads, tails > heads
    if graph.directed or up.sum() != down.sum():
        return graph
    labels = edge_labels(graph)
    forth, back = (tails * graph.n + heads)[up], (heads * graph.n + tails)[down]
    if labels.any():
        there, again = np.lexsort((labels[up], forth)), np.lexsort((labels[down], back))
        mirrored = (forth[there] == back[again]).all() and (labels[up][there] == labels[down][again]).all()
    else:
        mirrored = (np.sort(forth) == np.sort(back)).all()
    return graph.with_edges(~down) if mirrored else graph


def undirected_if_symmetric(arcs: Graph) -> Graph:
    """Arcs that all come in opposite pairs, as in a symmetric matrix, mean edges."""
    edges = each_edge_once(replace(arcs, directed=False))
    return edges if edges.m < arcs.m or (arcs.edges[:, 0] == arcs.edges[:, 1]).all() else replace(arcs, directed=True)


def numerals(numbers: Iterable[int]) -> tuple[str, ...]:
    return tuple(map(str, numbers))


def check_size(nodes: int, edges: int = 0, subject: str = "This graph") -> None:
    NODES.check(nodes, subject)
    EDGES.check(edges, subject)
