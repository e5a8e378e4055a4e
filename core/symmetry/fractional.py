"""Fractional automorphisms and isomorphisms: the matrix of a partition, AUT-LP and ISO-LP (the paper's Eq. 3).

Weights, parallel edges and colours count as labels, so XA = AX is asked of one 0/1 matrix A for each label.
"""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.errors import LiftlabError
from liftlab.core.graphs.graph import Graph
from liftlab.core.limits import ISO_LP_NODES, LP_ENTRIES
from liftlab.core.progress import report
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class FractionalMap:
    variables: int
    constraints: int
    matrix: Floats | None
    """A vertex of the polytope, or None if it is empty."""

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


def solve_aut_lp(graph: Graph, send: tuple[int, int] | None = None) -> FractionalMap:
    """The fractional automorphism that is furthest from the identity, or that sends most of one node to another."""
    cost = np.eye(graph.n)
    if send is not None:
        cost = np.zeros_like(cost)
        cost[send] = -1
    return solve_iso_lp(graph, graph, cost)


def solve_iso_lp(first: Graph, second: Graph, cost: Floats | None = None) -> FractionalMap:
    """A doubly stochastic X with AX = XB, of the least cost. It is solved as written, with no use of refinement."""
    import highspy
    from scipy import sparse

    n, m = first.n, second.n
    ISO_LP_NODES.check(max(n, m), "This linear program")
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
    sides = (np.arange(rows.shape[0]) < n + m).astype(np.float64)

    report("Solving the linear program", f"{n * m:,} variables and {len(sides):,} constraints")
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("solver", "ipm")
    solver.addVars(n * m, np.zeros(n * m), (union.colours[:n, None] == union.colours[n:]).ravel().astype(np.float64))
    if cost is not None:
        solver.changeColsCost(n * m, np.arange(n * m), cost.ravel())
    solver.addRows(len(sides), sides, sides, rows.nnz, rows.indptr[:-1], rows.indices, rows.data)
    solver.run()
    status = solver.getModelStatus()
    if status == highspy.HighsModelStatus.kInfeasible:
        return FractionalMap(n * m, len(sides), None)
    if status != highspy.HighsModelStatus.kOptimal:
        raise LiftlabError(f"the solver stopped without an answer: {solver.modelStatusToString(status)}")
    return FractionalMap(n * m, len(sides), np.reshape(solver.getSolution().col_value, (n, m)).round(9) + 0.0)
