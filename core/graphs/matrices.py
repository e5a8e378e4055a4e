"""Adjacency matrices of SciPy and NumPy as graphs. A zero is no edge, and an asymmetric matrix is directed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Floats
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
    directed = directed or not _is_symmetric(rows)
    tails = np.repeat(np.arange(n, dtype=rows.indices.dtype), np.diff(rows.indptr))
    kept = np.arange(len(tails)) if directed else np.flatnonzero(tails <= rows.indices)
    edges = np.empty((len(kept), 2), dtype=np.int64)
    edges[:, 0], edges[:, 1] = tails[kept], rows.indices[kept]
    weights = None if (rows.data == 1).all() else as_weights(rows.data[kept])
    return Graph.of(range(first, first + n), edges, weights, directed=directed)


def _is_symmetric(rows: Any) -> bool:
    columns = rows.tocsc()
    return all(np.array_equal(getattr(rows, part), getattr(columns, part)) for part in ("indptr", "indices", "data"))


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
