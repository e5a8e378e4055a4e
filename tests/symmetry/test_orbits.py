"""The reductions and the count of the group, against one plain search of the whole graph by igraph."""

import json
import math
import pickle
import tracemalloc

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import Graph, compare, named_graph, orbits
from liftlab.core.graphs import families
from liftlab.core.symmetry import bliss
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure
from tests.symmetry.reference import blocks, shuffled

CORES = ["hexagon", "two-triangles", "frucht", "petersen", "mckay", "theta", "tree", "cfi", "shrikhande-and-rook"]


@st.composite
def decorated(draw):
    """A graph in which whole classes of nodes, or single ones, have been given leaves and twins, again and again."""
    core, directed = named_graph(draw(st.sampled_from(CORES))), draw(st.booleans())
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_edges_from((core.as_directed() if directed else core).edges.tolist(), weight=1)
    for _ in range(draw(st.integers(0, 4))):
        degree = graph.degree[draw(st.integers(0, len(graph) - 1))]
        chosen = [node for node in graph if graph.degree[node] == degree][: draw(st.sampled_from([1, 3, 16]))]
        kind, weight = draw(st.sampled_from(["leaf", "twin", "linked twin", "half twin"])), draw(st.integers(1, 2))
        for node in chosen:
            new = len(graph)
            graph.add_node(new)
            if kind != "leaf":
                for tail, head, data in list(graph.edges(data=True)):
                    if node in (tail, head):
                        graph.add_edge(new if tail == node else tail, new if head == node else head, **data)
            if kind != "twin":
                graph.add_edge(node, new, weight=weight)
            if kind == "linked twin":
                graph.add_edge(new, node, weight=weight)
    edges = np.array(list(graph.edges(data="weight")))
    return Graph.of(len(graph), edges[:, :2], edges[:, 2], directed=directed)


def searched(graph):
    """The orbits and the order, with a node of its own in each edge of weight 2."""
    plain, heavy = graph.edges[graph.weights == 1].tolist(), graph.edges[graph.weights == 2].tolist()
    for middle, (tail, head) in enumerate(heavy, graph.n):
        plain += [(tail, middle), (middle, head)]
    whole, colours = igraph.Graph(graph.n + len(heavy), plain, graph.directed), [0] * graph.n + [1] * len(heavy)
    moves = nx.empty_graph(graph.n)
    for generator in whole.automorphism_group(color=colours):
        moves.add_edges_from(enumerate(generator[: graph.n]))
    return set(map(frozenset, nx.connected_components(moves))), whole.count_automorphisms(color=colours)


@given(decorated(), st.randoms())
def test_reductions_keep_the_orbits_and_the_order(graph, random):
    graph = shuffled(graph, random)
    expected, found = searched(graph), orbits(graph)
    assert (blocks(found.group.orbits.tolist()), found.group_order) == expected
    unreduced, order = bliss.search(Structure.of_graphs(graph))
    assert (blocks(unreduced.tolist()), order) == expected
    assert compare(graph, shuffled(graph, random), isomorphism=True).isomorphic


@pytest.mark.parametrize(
    ("graph", "order"),
    [
        (nx.hypercube_graph(6), 2**6 * math.factorial(6)),
        (nx.kneser_graph(8, 3), math.factorial(8)),
        (nx.hoffman_singleton_graph(), 252_000),
        (nx.heawood_graph(), 336),
        (families.paley(101), 101 * 50),
        (nx.grid_2d_graph(7, 7, periodic=True), 49 * 8),
    ],
)
def test_known_orders(graph, order):
    assert orbits(graph).group_order == order


def test_many_twins_take_little_memory_and_any_order_prints():
    n = 600
    leaves = np.column_stack([np.repeat(np.arange(n), 12), n + np.arange(12 * n)])
    sun = Graph.of(13 * n, np.concatenate([families.cycle(n).edges, leaves]))
    orbits(sun)  # loads the libraries
    tracemalloc.start()
    found = orbits(sun)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    assert found.group_order == 2 * n * math.factorial(12) ** n
    digits = json.loads(json.dumps(found.to_dict()))["group_order"]
    assert len(digits) == 5212
    assert digits == f"{found.group_order}" == repr(pickle.loads(pickle.dumps(found.group)).order)
    assert compare(sun, sun, isomorphism=True).isomorphic


def test_a_label_never_makes_up_for_a_class():
    """Each centre sees two leaves, and all the sums and products of their classes and labels occur more than once."""
    kinds = np.indices((4, 4, 4, 4)).reshape(4, -1).T
    centres = np.arange(len(kinds))
    colours = np.concatenate([np.full(len(kinds), 4), kinds[:, 0], kinds[:, 2]])
    tails, labels = np.tile(centres, 2), np.concatenate([kinds[:, 1], kinds[:, 3]])
    history = colour_refinement(Structure.of(colours, tails, len(kinds) + np.arange(len(tails)), labels))
    expected = [frozenset([(a, b), (c, d)]) for a, b, c, d in kinds.tolist()]
    assert blocks(history.at(1, centres).tolist()) == blocks(expected)
