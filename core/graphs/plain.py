"""Graphs from arrays, lists, dicts and pandas' tables, which say by their shape what they are."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Ints
from liftlab.core.errors import InputError
from liftlab.core.graphs.colours import as_array
from liftlab.core.graphs.graph import Graph, each_edge_once, undirected_if_symmetric
from liftlab.core.graphs.matrices import as_weights, of_dense, of_sparse
from liftlab.core.graphs.wording import with_reading
from liftlab.core.limits import EDGES

WHAT_FITS = (
    "a graph of NetworkX, igraph or PyTorch Geometric, a square matrix, an edge_index of shape (2, m), "
    "a list of pairs, a dict of neighbours, a graph6 string, or a path"
)


def of_collection(given: Any, directed: bool) -> Graph:
    if hasattr(given, "tocsr"):
        return with_reading(of_sparse(given, directed), "an adjacency matrix")
    if hasattr(given, "itertuples"):
        return _of_frame(given, directed)
    if hasattr(given, "shape"):
        return _of_array(as_array(given.filled(0) if hasattr(given, "filled") else given), directed)
    if isinstance(given, dict):
        return _of_neighbours(given, directed)
    if isinstance(given, Iterable):
        return _of_list(list(islice(given, EDGES.value + 1)), directed)
    raise InputError(f"a {type(given).__name__} is no graph: give {WHAT_FITS}")


def _of_array(array: NDArray[Any], directed: bool) -> Graph:
    if array.ndim == 2 and array.shape[0] == array.shape[1]:
        return with_reading(of_dense(array, directed), "an adjacency matrix")
    if array.ndim == 2 and array.shape[0] == 2:
        pairs = index_pairs(array)
        arcs = Graph.of(int(pairs.max(initial=-1)) + 1, pairs, directed=True)
        return with_reading(arcs if directed else undirected_if_symmetric(arcs), "an edge_index")
    if array.ndim == 2 and array.shape[1] == 2:
        return of_pairs(array.tolist(), directed)
    shape = " × ".join(map(str, array.shape))
    raise InputError(f"an adjacency matrix must be square, and edges are 2 × m or m × 2, but this array is {shape}")


def index_pairs(edge_index: Any) -> Ints:
    """The columns of an array of shape (2, m), as rows."""
    array = as_array(edge_index)
    if array.ndim != 2 or len(array) != 2 or (array.size and (array.dtype.kind not in "iu" or array.min() < 0)):
        raise InputError("an edge_index has two rows of whole numbers from 0, and an adjacency matrix must be square")
    return np.ascontiguousarray(array.T, dtype=np.int64)


def _of_list(rows: list[Any], directed: bool) -> Graph:
    """Tuples of two or three are edges. Lists may also be the rows of a matrix or of an `edge_index`."""
    if not rows or not all(_is_row(row) for row in rows):
        raise InputError(f"the items of this list are no edges, such as (1, 2): give {WHAT_FITS}")
    width = len(rows[0])
    short = width in (2, 3)
    if short and (isinstance(rows[0], tuple) or len(rows) > 3):
        return of_pairs(rows, directed)
    if all(len(row) == width and all(isinstance(cell, Real | np.bool_) for cell in row) for row in rows):
        array = np.array(rows)
        if not short or (len(rows) == width and is_plainly_a_matrix(array)):
            return _of_array(array, directed)
        if width == 3 and len(rows) > 1:
            other = "a matrix" if len(rows) == 3 else "an edge_index"
            raise InputError(f"these lists could be weighted edges or {other}: give tuples, or else a NumPy array")
    return of_pairs(rows, directed)


def _is_row(row: object) -> bool:
    return isinstance(row, tuple | list | set | frozenset) or (isinstance(row, np.ndarray) and row.ndim == 1)


def is_plainly_a_matrix(square: NDArray[Any]) -> bool:
    """Two or three rows of as many numbers could be edges. These would be odd ones."""
    return bool(((square == square.T).all() and not square.diagonal().any()) or np.isin(square, (0, 1)).all())


def of_pairs(edges: Sequence[Any], directed: bool, nodes: Iterable[Hashable] = ()) -> Graph:
    """Each edge is two nodes, and perhaps a weight or NetworkX's dict of attributes."""
    numbers = {node: number for number, node in enumerate(nodes)}
    ends, weights = [], np.ones(len(edges), dtype=object)
    for place, edge in enumerate(edges):
        if len(edge) not in (2, 3):
            raise InputError(f"an edge is two nodes and perhaps a weight, and number {place + 1} has {len(edge)} items")
        tail, head, *rest = edge
        try:
            ends += [numbers.setdefault(tail, len(numbers)), numbers.setdefault(head, len(numbers))]
        except TypeError:
            raise InputError("a node must be hashable, as numbers, texts and tuples are") from None
        if rest:
            weights[place] = rest[0].get("weight", 1) if isinstance(rest[0], Mapping) else rest[0]
    if any(node is None or node != node for node in numbers):
        raise InputError("an edge needs two nodes, and one is missing")
    graph = each_edge_once(Graph.of(numbers, ends, as_weights(weights), directed=directed))
    if all(type(node) is int for node in numbers):  # so that a list of colours is in the order that one expects
        graph = graph.subgraph([numbers[node] for node in sorted(numbers)])  # type: ignore[type-var]
    return with_reading(graph, "a list of edges")


def _of_neighbours(given: Mapping[Any, Any], directed: bool) -> Graph:
    edges: list[tuple[Any, ...]] = []
    for node, others in given.items():
        if isinstance(others, str) or not isinstance(others, Iterable):
            raise InputError(f"a dict must give each node's neighbours, as in {{1: [2, 3]}}: give {WHAT_FITS}")
        edges += [(node, other, others[other]) if isinstance(others, Mapping) else (node, other) for other in others]
    return with_reading(as_neighbours(of_pairs(edges, True, given), directed), "lists of neighbours")


def as_neighbours(arcs: Graph, directed: bool) -> Graph:
    """Lists of neighbours name each edge at both its ends, or each at one. If they do some of both, they hold arcs."""
    tails, heads = arcs.edges[arcs.edges[:, 0] != arcs.edges[:, 1]].T
    if directed or np.isin(tails * arcs.n + heads, heads * arcs.n + tails).any():
        return replace(arcs, directed=True) if directed else undirected_if_symmetric(arcs)
    return replace(arcs, directed=False)


def _of_frame(frame: Any, directed: bool) -> Graph:
    titles = list(frame.columns)
    if len(titles) == len(frame) and set(titles) == set(frame.index):
        graph = of_dense(frame.loc[titles].to_numpy(), directed)
        return with_reading(replace(graph, nodes=tuple(titles)), "an adjacency matrix")
    if {"source", "target"} <= set(titles):
        titles = [title for title in ("source", "target", "weight") if title in titles]
    elif len(titles) != 2:
        raise InputError("a table of edges has two columns, or columns named source, target and perhaps weight")
    return of_pairs(list(frame[titles].itertuples(index=False, name=None)), directed)
