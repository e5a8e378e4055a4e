"""The other local LPs of the paper, on any graph. Edge weights are values or capacities, and loops are left out."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.read import as_graph
from liftlab.core.lifting.annotated import Annotated, Tuples
from liftlab.core.lifting.classes.labels import Labels
from liftlab.core.limits import SETS
from liftlab.core.lp.program import LinearProgram
from liftlab.core.symmetry.structure import Structure

_NODE, _PAIR, _ARC = np.array([[0]]), np.array([[0, 0]]), np.array([[0, 1]])
_TRIANGLE = np.array([[0, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 0]])
"""The perimeter, then each side against the two others, marked by the node opposite to it."""
_SIDES = np.array([[1.0, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])


def matching(graph: Any) -> Annotated:
    """The LP of the heaviest fractional matching: the edges at each node add up to at most 1.

    Parameters
    ----------
    graph : graph in any form
        An edge's weight is its value.

    Returns
    -------
    Annotated
        For `lift`, `check_partition` and `locality`.

    Examples
    --------
    >>> from liftlab.core import lift, matching, named_graph
    >>> lift(matching(named_graph("cycle", n=5))).objective
    2.5
    """
    graph = as_graph(graph)
    edges, weights = _distinct(np.sort(graph.edges), graph.weights, np.maximum)
    n, m, nodes = graph.n, len(edges), np.arange(graph.n)[:, None]
    matrix = csr_array((np.ones(2 * m), (edges.ravel(), np.arange(m).repeat(2))), shape=(n, m))
    names = _names("x", graph, edges), _names("cover", graph, nodes)
    program = LinearProgram(matrix, weights, np.zeros(m), np.ones(m), np.full(n, -np.inf), np.ones(n), 0, True, *names)
    structure = Structure.of(np.zeros(n), edges[:, 0], edges[:, 1], weights)
    return Annotated(
        _read_as(program, "matching", graph),
        Tuples(graph.names, Labels.of((edges, _PAIR)), Labels.of((nodes, _NODE)), structure, 2),
    )


def maximum_flow(graph: Any, source: object, sink: object) -> Annotated:
    """The LP of the largest flow between two nodes. An undirected edge carries flow either way.

    Parameters
    ----------
    graph : graph in any form
        An edge's weight is its capacity.
    source, sink : node or name

    Returns
    -------
    Annotated
        For `lift`, `check_partition` and `locality`.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import lift, maximum_flow
    >>> lift(maximum_flow(nx.cycle_graph(6), 0, 3)).objective
    2.0
    """
    graph, source, sink = as_graph(graph), str(source), str(sink)
    for name in (source, sink):
        if name not in graph.numbers:
            raise InputError(f"the graph has no node {name}")
    if source == sink or (graph.weights < 0).any():
        raise InputError("a flow needs a source and a different sink, and capacities that are not negative")
    directed = graph.as_directed()
    arcs, capacities = _distinct(directed.edges, directed.weights, np.add)
    n, m, ends = graph.n, len(arcs), [graph.numbers[source], graph.numbers[sink]]
    outflow = csr_array((np.tile([1.0, -1.0], m), (arcs.ravel(), np.arange(m).repeat(2))), shape=(n, m))
    inner, roles = np.setdiff1d(np.arange(n), ends)[:, None], np.zeros(n, np.int64)
    roles[ends] = 1, 2
    bounds = np.zeros(m), capacities, np.zeros(n - 2), np.zeros(n - 2)
    names = _names("f", graph, arcs), _names("balance", graph, inner)
    program = LinearProgram(outflow[inner[:, 0]], outflow[ends[:1]].toarray()[0], *bounds, 0, True, *names)
    structure = Structure.of(roles, arcs[:, 0], arcs[:, 1], capacities, directed=True)
    labels = Labels.of((arcs, _ARC)), Labels.of((inner, _NODE))
    return Annotated(_read_as(program, "flow", graph), Tuples(graph.names, *labels, structure, 2, directed=True))


def maximum_cut(graph: Any) -> Annotated:
    """Max-cut over the metric polytope: a distance for each pair of nodes, and four inequalities for each triangle.

    Parameters
    ----------
    graph : graph in any form
        An edge's weight is what cutting it is worth.

    Returns
    -------
    Annotated
        For `lift`, `check_partition` and `locality`.

    Examples
    --------
    >>> from liftlab.core import lift, maximum_cut, named_graph
    >>> lift(maximum_cut(named_graph("cycle", n=5))).objective
    4.0
    """
    graph = as_graph(graph)
    n = graph.n
    SETS.check(4 * math.comb(n, 3), f"The metric polytope on {n:,} nodes", "Use a smaller graph.")
    edges, weights = _distinct(np.sort(graph.edges), graph.weights, np.add)
    pairs, triples = (np.array(list(combinations(range(n), r)), np.int64).reshape(-1, r) for r in (2, 3))
    column, cost = np.zeros((n, n), np.int64), np.zeros(len(pairs))
    column[*pairs.T] = np.arange(len(pairs))
    cost[column[*edges.T]] = weights
    sides, height = column[triples[:, [0, 0, 1]], triples[:, [1, 2, 2]]].repeat(4, axis=0), 4 * len(triples)
    entries = np.tile(_SIDES.ravel(), len(triples)), sides.ravel(), 3 * np.arange(height + 1)
    bounds = np.zeros(len(pairs)), np.ones(len(pairs)), np.full(height, -np.inf), np.tile([2.0, 0, 0, 0], len(triples))
    rows = [
        name
        for a, b, c in combinations(graph.names, 3)
        for name in (f"perimeter[{a},{b},{c}]", f"via[{a},{c},{b}]", f"via[{a},{b},{c}]", f"via[{b},{a},{c}]")
    ]
    matrix = csr_array(entries, shape=(height, len(pairs)))
    program = LinearProgram(matrix, cost, *bounds, 0, True, _names("d", graph, pairs), rows)
    labels = Labels.of((pairs, _PAIR)), Labels.of((triples, _TRIANGLE))
    return Annotated(
        _read_as(program, "max-cut", graph),
        Tuples(graph.names, *labels, Structure.of(np.zeros(n), edges[:, 0], edges[:, 1], weights), 3),
    )


def _read_as(program: LinearProgram, kind: str, graph: Graph) -> LinearProgram:
    return replace(program, reading=f"the {kind} LP on {graph.reading or 'a graph'}")


def _distinct(edges: Ints, weights: Floats, combine: np.ufunc) -> tuple[Ints, Floats]:
    """Leave out loops, and make parallel edges one."""
    proper = edges[:, 0] != edges[:, 1]
    if not proper.any():
        raise InputError("this program needs a graph with an edge")
    edges, weights = edges[proper], weights[proper]
    same = class_numbers(*edges.T)
    order = np.lexsort((weights, same))
    return edges[representatives(same)], combine.reduceat(weights[order], representatives(same[order]))


def _names(symbol: str, graph: Graph, scopes: Ints) -> Sequence[str]:
    return [f"{symbol}[{','.join(graph.names[node] for node in scope)}]" for scope in scopes.tolist()]
