"""Tightening the local polytope of a binary pairwise model, round by round, until no cycle inequality is violated.

Around any cycle, an even number of edges have ends that disagree. So for an odd set F of its edges,
Σ over F of Pr(agree) + Σ over the others of Pr(disagree) ≥ 1. Shortest paths find the violated ones (Barahona and
Mahjoub). Level 1 of Sherali–Adams has the same optimum: its triples imply the inequality of each cycle that they tile.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, pairwise

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import dijkstra

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.lifting.classes.tuple_keys import Colouring, set_keys
from liftlab.core.lifting.relaxations.builder import Relaxation
from liftlab.core.lifting.relaxations.names import named
from liftlab.core.lifting.relaxations.regions import Regions, local_regions
from liftlab.core.lp.highs import Solver, SolverError
from liftlab.core.lp.program import TOLERANCE, LinearProgram, Solution
from liftlab.core.lp.solving import resume
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report

_DISTANCES_AT_ONCE = 4_000_000
_ONE, _BOTH = np.ones((1, 1), np.int64), np.ones((1, 2), np.int64)


@dataclass(frozen=True)
class Cycle:
    """Edge i joins node i to the next one round the cycle, and `odd[i]` says whether it is in F."""

    nodes: tuple[int, ...]
    odd: tuple[bool, ...]


@dataclass(frozen=True, eq=False)
class Tightened:
    relaxation: Relaxation
    program: LinearProgram
    """The rows and columns that were generated."""
    solution: Solution
    bounds: tuple[float, ...]
    """The optimum after each round."""

    @property
    def named_program(self) -> LinearProgram:
        known = named(self.relaxation)
        cuts = [f"cycle{cut + 1}" for cut in range(self.program.size.constraints - known.size.constraints)]
        rows = [*known.row_names, *cuts] if cuts else known.row_names
        return replace(self.program, column_names=known.column_names, row_names=rows)


def separates_quickly(model: FactorGraph) -> bool:
    return model.is_binary_pairwise and len(model) <= 200 and model.factor_count <= 400


def tighten(model: FactorGraph, colouring: Colouring, *, triples: bool) -> Tightened:
    """Add each violated cycle as one row, or as the `triples` that tile it. The last round searches from every node."""
    relaxation = Relaxation(model, local_regions(model, colouring), colouring)
    solver, bounds, nodes = Solver(relaxation.program), list[float](), np.arange(len(model))
    leaders = representatives(class_numbers(set_keys(colouring, nodes[:, None])))
    for round_ in count(1):
        solution = resume(solver)
        if solution.objective is None:
            break
        bounds.append(solution.objective)
        report("Adding violated cycles", f"round {round_}: bound {solution.objective:.6g}")
        _, tables = relaxation.beliefs(solution.values)
        apart = tables[0][:, 1] + tables[0][:, 2] if tables else np.empty(0)
        cycles = violated_cycles(model, apart, leaders)
        if not cycles and len(leaders) < len(nodes):
            cycles = violated_cycles(model, apart, nodes)
        if not cycles:
            break
        if triples:
            relaxation = Relaxation(model, [*relaxation.regions, *_tiles(cycles)], colouring)
            if relaxation.program.size == solver.program.size:
                raise SolverError("the solver stopped without an answer: rounding errors hide a violated cycle")
            solver.grow(relaxation.program)
        else:
            solver.grow(solver.program.with_rows(*_inequalities(relaxation, cycles)))
    return Tightened(relaxation, solver.program, solution, tuple(bounds))


def violated_cycles(model: FactorGraph, apart: Floats, sources: Ints) -> list[Cycle]:
    """The most violated cycle through each source, given the probability that each edge's ends disagree.

    In two copies of the graph, an edge of F crosses between them, so a cycle is a path from a node to its copy.
    A tiny toll on each edge favours short cycles.
    """
    n, (tails, heads) = len(model), model.edges.T
    lengths = np.concatenate([apart, apart, 1 - apart, 1 - apart]).clip(0) + TOLERANCE / (4 * n)
    ends = np.concatenate([tails, tails + n, tails, tails + n]), np.concatenate([heads, heads + n, heads + n, heads])
    doubled = csr_array((np.tile(lengths, 2), (np.concatenate(ends), np.concatenate(ends[::-1]))), shape=(2 * n, 2 * n))
    sources = sources[np.bincount(model.edges.ravel(), minlength=n)[sources] > 1]
    found: dict[frozenset[tuple[int, bool]], Cycle] = {}
    for batch in np.array_split(sources, 1 + len(sources) * n // _DISTANCES_AT_ONCE):
        distances, before = dijkstra(doubled, indices=batch, return_predecessors=True, limit=1 - TOLERANCE / 2)
        for row in np.flatnonzero(np.isfinite(distances[np.arange(len(batch)), batch + n])):
            cycle = _first_loop(before[row], int(batch[row]) + n, n)
            if len(cycle.nodes) > 2:
                found.setdefault(frozenset(zip(cycle.nodes, cycle.odd, strict=True)), cycle)
    return list(found.values())


def _first_loop(before: Ints, node: int, n: int) -> Cycle:
    """Walk back until a node comes up in both copies. That stretch is a simple cycle with an odd F."""
    path: list[int] = []
    seen: dict[int, int] = {}
    while node % n not in seen:
        seen[node % n] = len(path)
        path.append(node)
        node = int(before[node])
    path = path[seen[node % n] :]
    crossings = (here // n != there // n for here, there in zip(path, [*path[1:], node], strict=True))
    return Cycle(tuple(step % n for step in path), tuple(crossings))


def _inequalities(relaxation: Relaxation, cycles: list[Cycle]) -> tuple[csr_array, Floats]:
    """Pr(disagree) is μi + μj − 2 μij. Cycles that fold to the same row are added once."""
    rows = np.arange(len(cycles)).repeat([len(cycle.nodes) for cycle in cycles])
    edges = np.array([edge for c in cycles for edge in zip(c.nodes, (*c.nodes[1:], c.nodes[0]), strict=True)])
    odd = np.concatenate([cycle.odd for cycle in cycles])
    ends = relaxation.column_of(edges.reshape(-1, 1), _ONE).reshape(-1, 2)
    columns = np.hstack([ends, relaxation.column_of(edges, _BOTH)])
    values = np.outer(np.where(odd, -1.0, 1.0), [1, 1, -2])
    shape = len(cycles), len(relaxation.columns.keys)
    matrix = coo_array((values.ravel(), (rows.repeat(3), columns.ravel())), shape=shape).tocsr()
    matrix.eliminate_zeros()
    lower = 1 - np.bincount(rows, odd).astype(float)
    _, distinct = np.unique(matrix @ np.random.default_rng(0).random(shape[1]) + lower, return_index=True)
    return matrix[distinct], lower[distinct]


def _tiles(cycles: list[Cycle]) -> Iterator[Regions]:
    """A fan of triples from each cycle's lowest variable, so that cycles which overlap share their chords."""
    fans = []
    for cycle in cycles:
        start = cycle.nodes.index(min(cycle.nodes))
        apex, *rim = cycle.nodes[start:] + cycle.nodes[:start]
        fans += [(apex, one, other) for one, other in pairwise(rim)]
    triples = np.array(fans)
    yield Regions.of(triples[:, :2], 1)
    yield Regions.of(triples, 2)
