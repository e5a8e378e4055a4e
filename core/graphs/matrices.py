"""Adjacency matrices of SciPy and NumPy as graphs. A zero is no edge, and an asymmetric matrix is directed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.compiled import kernel
from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph, check_size


def of_dense(matrix: NDArray[Any], directed: bool) -> Graph:
    n = _order(matrix)
    values = as_weights(matrix)
    directed = directed or not np.array_equal(values, values.T)
    tails, heads = np.nonzero(values if directed else np.triu(values))
    return Graph.of(n, np.column_stack([tails, heads]), values[tails, heads], directed=directed)


def of_sparse(matrix: Any, directed: bool, first: int = 0) -> Graph:
    """The nodes are numbered from `first`. An entry that is stored twice is the sum."""
    n = _order(matrix)
    rows = matrix.tocsr()
    if not (rows.has_canonical_format and rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    nodes = range(first, first + n)
    weights = np.empty(0) if (rows.data == 1).all() else np.ascontiguousarray(as_weights(rows.data))
    if not directed:
        starts, columns = rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32)
        symmetric, edges, upper_weights = _upper_half.for_size(n + rows.nnz)(starts, columns, weights)
        if symmetric:
            return Graph.of(nodes, edges, upper_weights if len(weights) else None)
    arcs = np.column_stack([np.repeat(np.arange(n), np.diff(rows.indptr)), rows.indices])
    return Graph.of(nodes, arcs, weights if len(weights) else None, directed=True)


@kernel()
def _upper_half(starts: NDArray[np.uint32], columns: NDArray[np.uint32], weights: Floats) -> tuple[bool, Ints, Floats]:
    """Whether a matrix with sorted rows is symmetric, and if so its edges and their weights, if it has any.

    Row by row, each entry from the diagonal on must mirror the first entry of its column's row that is still unmatched.
    """
    n, weighted, count = len(starts) - 1, len(weights) > 0, 0
    room = min(len(columns), (len(columns) + n) // 2)
    edges, kept = np.empty((room, 2), np.int64), np.empty(room if weighted else 0)
    unmatched = starts.copy()
    for row in range(n):
        for entry in range(unmatched[row], starts[row + 1]):
            column = columns[entry]
            mirror = unmatched[column]
            if column < row or mirror == starts[column + 1] or columns[mirror] != row:
                return False, edges, kept
            if weighted:
                if weights[mirror] != weights[entry]:
                    return False, edges, kept
                kept[count] = weights[entry]
            unmatched[column] += 1
            edges[count, 0], edges[count, 1] = row, column
            count += 1
    return True, edges[:count], kept[:count]


def _order(matrix: Any) -> int:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"an adjacency matrix must be square, and this one is {' × '.join(map(str, matrix.shape))}")
    check_size(matrix.shape[0])
    return int(matrix.shape[0])


def as_weights(values: NDArray[Any]) -> Floats:
    """The same numbers as floats, none of which is rounded into another."""
    if values.dtype.kind == "c" and not values.imag.any():
        values = values.real
    try:
        if values.dtype.kind not in "biufOUS":
            raise TypeError
        weights = values.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError("an edge's weight is not a real number") from None
    if not np.isfinite(weights).all():
        raise InputError("an edge's weight is not a finite number")
    may_round = values.dtype.itemsize > 8 or np.abs(weights).max(initial=0) >= 2**53
    if may_round and values.dtype.kind in "iufO" and len(np.unique(weights)) < len(set(values.ravel().tolist())):
        raise InputError("two weights differ only past the 16 digits that a weight has: number the kinds of edge")
    return weights
