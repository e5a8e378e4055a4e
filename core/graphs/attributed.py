"""The graphs of NetworkX, igraph and PyTorch Geometric, known by their attributes, so that none is imported."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, compress
from operator import methodcaller
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import shown
from liftlab.core.errors import InputError
from liftlab.core.graphs.colours import colour_text, colours_in_order, rows_of
from liftlab.core.graphs.graph import Graph, check_size, undirected_if_symmetric
from liftlab.core.graphs.matrices import as_weights
from liftlab.core.graphs.plain import index_pairs
from liftlab.core.graphs.wording import with_reading

Attributes: TypeAlias = str | Sequence[str] | None
_Column: TypeAlias = Callable[[str], Sequence[Any] | None]
"""From an attribute's name to its value on each node or edge, or to None if none has it."""

_COLOURS = ("color", "colour")


def has_attributes(given: object) -> bool:
    return any(hasattr(given, mark) for mark in ("is_multigraph", "get_edgelist", "edge_index"))


def of_attributed(given: Any, node_attr: Attributes, edge_attr: Attributes) -> Graph:
    if hasattr(given, "is_multigraph"):
        return with_reading(_of_networkx(given, node_attr, edge_attr), "a NetworkX graph")
    if hasattr(given, "get_edgelist"):
        return with_reading(_of_igraph(given, node_attr, edge_attr), "an igraph graph")
    return with_reading(_of_geometric(given, node_attr, edge_attr), "a PyTorch Geometric graph")


def _of_networkx(given: Any, node_attr: Attributes, edge_attr: Attributes) -> Graph:
    """Each pass over the adjacency runs inside Python's own iterators, with no bytecode for an edge."""
    adjacency = dict(given.adjacency())
    nodes, rows = tuple(given), list(map(adjacency.__getitem__, given))
    degrees = np.fromiter(map(len, rows), np.int64, len(rows))
    check_size(len(nodes), int(degrees.sum()) // 2)
    neighbours: Any = chain.from_iterable(rows)
    if nodes != tuple(range(len(nodes))):
        neighbours = map(dict(zip(nodes, range(len(nodes)), strict=True)).__getitem__, neighbours)
    tails, heads = np.repeat(np.arange(len(nodes)), degrees), np.fromiter(neighbours, np.int64, degrees.sum())
    kept = np.full(len(tails), True) if given.is_directed() else tails <= heads
    edges: Ints = np.column_stack([tails[kept], heads[kept]])
    records = list(compress(chain.from_iterable(map(methodcaller("values"), rows)), kept.tobytes()))
    if given.is_multigraph():
        edges = np.repeat(edges, list(map(len, records)), axis=0)
        records = [record for bundle in records for record in bundle.values()]
    graph = Graph.of(nodes, edges, directed=given.is_directed())
    graph = _coloured(graph, _column_of([record for _, record in given.nodes(data=True)]), node_attr)
    return _weighted(graph, _column_of(records), edge_attr)


def _column_of(records: list[Any]) -> _Column:
    def column(name: str) -> list[Any] | None:
        if not any(records):
            return None
        values = [record.get(name) for record in records]
        return values if any(value is not None for value in values) else None

    return column


def _of_igraph(given: Any, node_attr: Attributes, edge_attr: Attributes) -> Graph:
    def column_of(items: Any) -> _Column:
        return lambda name: items[name] if name in items.attributes() else None

    names = column_of(given.vs)("name")
    nodes = names if names and len(set(names)) == len(names) else given.vcount()
    edges = np.fromiter(chain.from_iterable(given.get_edgelist()), np.int64, 2 * given.ecount())
    graph = Graph.of(nodes, edges, directed=given.is_directed())
    return _weighted(_coloured(graph, column_of(given.vs), node_attr), column_of(given.es), edge_attr)


def _of_geometric(given: Any, node_attr: Attributes, edge_attr: Attributes) -> Graph:
    def column_of(count: int, what: str) -> _Column:
        return lambda name: None if (rows := getattr(given, name, None)) is None else rows_of(rows, count, what)

    def present(*names: str) -> list[str]:
        return [name for name in names if getattr(given, name, None) is not None]

    pairs = index_pairs(given.edge_index)
    n = getattr(given, "num_nodes", None)
    if n is None:
        n = len(given.x) if present("x") else pairs.max(initial=-1) + 1
    if pairs.max(initial=-1) >= n:
        raise InputError(f"the edge_index names the node {pairs.max()}, and there are only {n} nodes, from 0")
    arcs = Graph.of(int(n), pairs, directed=True)
    arcs = _coloured(arcs, column_of(arcs.n, "node"), present("x") if node_attr is None else node_attr)
    edge_attr = present("edge_weight", "edge_attr") if edge_attr is None else edge_attr
    return undirected_if_symmetric(_weighted(arcs, column_of(arcs.m, "edge"), edge_attr))


def _chosen(column: _Column, attributes: str | Sequence[str], count: int, what: str) -> Sequence[Any]:
    """The values of one attribute, or tuples of the values of several."""
    columns = []
    for name in [attributes] if isinstance(attributes, str) else attributes:
        if (values := column(name)) is None and count:
            raise InputError(f"no {what} has the attribute {shown(str(name))}")
        columns.append(values or ())
    return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))


def _coloured(graph: Graph, column: _Column, attributes: Attributes) -> Graph:
    if attributes is not None:
        return replace(graph, colours=colours_in_order(_chosen(column, attributes, graph.n, "node")))
    first, second = (colours_in_order(column(name) or ()) for name in _COLOURS)
    return replace(graph, colours=second | first)


def _weighted(graph: Graph, column: _Column, attributes: Attributes) -> Graph:
    """A value that a float holds exactly is the edge's weight. Any other is its kind."""
    if attributes is None:
        if (given := column("weight")) is None:
            return graph
        weights = np.fromiter((1 if weight is None else weight for weight in given), object, graph.m)
        return replace(graph, weights=as_weights(weights) + 0.0)
    if not (values := _chosen(column, attributes, graph.m, "edge")):
        return graph
    if attributes == "weight":
        values = [1 if value is None else value for value in values]
    kinds = ["" if _fits_a_float(value) else colour_text(value) for value in values]
    numbers = [1 if kind else value for kind, value in zip(kinds, values, strict=True)]
    return Graph.of(graph.nodes, graph.edges, numbers, directed=graph.directed, colours=graph.colours, kinds=kinds)


def _fits_a_float(value: Any) -> bool:
    plain = value.item() if isinstance(value, np.generic) else value
    return isinstance(plain, int | float) and abs(plain) < 2**53
