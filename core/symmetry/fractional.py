"""Fractional automorphisms and isomorphisms: the matrix of a partition, AUT-LP and ISO-LP (the paper's Eq. 3).

Weights, parallel edges and colours count as labels, so XA = AX is asked of one 0/1 matrix A for each label.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.read import GraphLike, as_graph
from liftlab.core.limits import ISO_LP_NODES, LP_ENTRIES
from liftlab.core.symmetry.links import place_of
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False, repr=False)
class FractionalMap:
    """The answer of `fractional_automorphism` and `fractional_isomorphism`."""

    variables: int
    constraints: int
    matrix: Floats | None
    """A vertex of the polytope, or None if it is empty."""

    def __repr__(self) -> str:
        solution = "a permutation" if self.integral else "a fractional solution"
        found = "infeasible" if self.matrix is None else solution
        return f"<FractionalMap of {self.variables:,} variables and {self.constraints:,} constraints: {found}>"

    @property
    def integral(self) -> bool:
        return self.matrix is not None and bool(np.allclose(self.matrix, self.matrix.round(), atol=1e-7))


def averaging_matrix(classes: Ints) -> Floats:
    """X[u, v] is 1 / (the size of their class) if u and v share one, and else 0."""
    matrix: Floats = (classes[:, None] == classes) / np.bincount(classes)[classes]
    return matrix


def link_matrix(structure: Structure) -> Ints:
    """The adjacency matrix, with each link's label counting from 1."""
    matrix = structure.pair_colours()
    np.fill_diagonal(matrix, 0)
    return matrix


def violation(structure: Structure, matrices: Floats, totals: Floats | float = 1.0) -> float:
    """How far some n × n matrices X are, at worst, from XA = AX and from rows and columns that add up to `totals`."""
    links, totals = link_matrix(structure), np.asarray(totals)[..., None]
    gaps = [np.abs(matrices.sum(axis) - totals).max() for axis in (-1, -2)]
    gaps.append(np.abs(matrices * (structure.colours[:, None] != structure.colours)).max())
    for label in np.unique(structure.labels):
        adjacency = (links == label + 1).astype(np.float64)
        gaps.append(np.abs(matrices @ adjacency - adjacency @ matrices).max())
    return float(max(gaps))


def fractional_automorphism(graph: GraphLike, send: tuple[Hashable, Hashable] | None = None) -> FractionalMap:
    """Solve AUT-LP: find a doubly stochastic matrix X with X A = A X, for the adjacency matrix A.

    This is Eq. 3 of Mladenov and Kersting, "Lifted Inference via k-Locality". X[u, v] can be positive just when colour
    refinement leaves u and v in one class. The program is solved as written, with no help from refinement.

    Parameters
    ----------
    graph : graph
        Anything that `as_graph` takes.
    send : pair of nodes, optional
        Make this entry as large as it can be. By default, the diagonal is made as small as it can be.

    Returns
    -------
    FractionalMap
        Its `matrix` is a certified optimal vertex, in the order of the graph's nodes. If `integral`, it is a symmetry.

    Examples
    --------
    >>> from liftlab.core import fractional_automorphism, named_graph
    >>> float(fractional_automorphism(named_graph("mckay"), send=("1", "4")).matrix[0, 3])
    0.25
    """
    given = as_graph(graph)
    ISO_LP_NODES.check(given.n, "This linear program")
    if send is None:
        return _solved(given, given, np.eye(given.n))
    cost = np.zeros((given.n, given.n))
    cost[place_of(given, send[0]), place_of(given, send[1])] = -1
    return _solved(given, given, cost)


def fractional_isomorphism(first: GraphLike, second: GraphLike) -> FractionalMap:
    """Solve ISO-LP: find a doubly stochastic matrix X with A X = X B, for the adjacency matrices of two graphs.

    There is one just when colour refinement cannot tell them apart (Ramana, Scheinerman and Ullman, "Fractional
    Isomorphism of Graphs", Theorem 2.2).

    Parameters
    ----------
    first, second : graph
        Anything that `as_graph` takes.

    Returns
    -------
    FractionalMap
        Its `matrix` is None if the program is certified to be infeasible. If `integral`, it is an isomorphism.

    Examples
    --------
    >>> from liftlab.core import fractional_isomorphism, named_graph
    >>> fractional_isomorphism(named_graph("hexagon"), named_graph("two-triangles"))
    <FractionalMap of 36 variables and 48 constraints: a fractional solution>
    """
    ours, theirs = as_graph(first), as_graph(second)
    ISO_LP_NODES.check(max(ours.n, theirs.n), "This linear program")
    return _solved(ours, theirs, np.zeros((ours.n, theirs.n)))


def _solved(first: Graph, second: Graph, cost: Floats) -> FractionalMap:
    """Minimise cost · X, with X 1 = 1, Xᵀ 1 = 1, and (A ⊗ I − I ⊗ Bᵀ) vec X = 0 for each label."""
    from scipy import sparse

    from liftlab.core.lp.program import LinearProgram
    from liftlab.core.lp.solving import solve

    n, m = first.n, second.n
    union = Structure.of_graphs(first, second)
    links, labels = link_matrix(union), np.unique(union.labels) + 1
    LP_ENTRIES.check(len(labels) * n * m, "This linear program")
    ours, theirs = sparse.eye_array(n), sparse.eye_array(m)
    blocks = [sparse.kron(ours, np.ones((1, m))), sparse.kron(np.ones((1, n)), theirs)]
    for label in labels:
        a, b = (sparse.csr_array(part == label, dtype=np.float64) for part in (links[:n, :n], links[n:, n:]))
        blocks.append(sparse.kron(a, theirs, "csr") - sparse.kron(ours, b.T, "csr"))
    rows = sparse.vstack(blocks, format="csr")
    rows.eliminate_zeros()
    rows = rows[np.diff(rows.indptr) > 0]
    sides = np.zeros(rows.shape[0])
    sides[: n + m] = 1
    upper = np.where(union.colours[:n, None] == union.colours[n:], 1.0, 0.0).ravel()
    program = LinearProgram(rows, cost.ravel(), np.zeros(n * m), upper, sides, sides, maximise=False)
    solution = solve(program, interior=True)
    matrix = solution.values.reshape(n, m).round(9) + 0.0 if solution.status == "optimal" else None
    return FractionalMap(n * m, len(sides), matrix)
