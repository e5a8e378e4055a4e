import math

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from liftlab.core import LimitError, compare, orbits, refine, wl_hierarchy, wl_separation
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.quotient import quotient
from tests.symmetry.reference import blocks, graphs, isomorphisms, links, shuffled, wl_rounds


def union(parts):
    offsets = np.cumsum([0] + [part.n for part in parts]).tolist()
    edges = np.concatenate([part.edges + offset for part, offset in zip(parts, offsets, strict=False)])
    colours = {v + at: c for part, at in zip(parts, offsets, strict=False) for v, c in part.colours.items()}
    weights = np.concatenate([part.weights for part in parts])
    return Graph.of(offsets[-1], edges, weights, directed=parts[0].directed, colours=colours)


def answer(result):
    return {**result.to_dict(), "partition": {frozenset(block) for block in result.partition}}


@given(graphs(max_nodes=9), st.integers(1, 3), st.randoms())
def test_relabelling_never_changes_an_answer(graph, k, random):
    other = shuffled(graph, random)
    assert answer(refine(other, k)) == answer(refine(graph, k))
    assert answer(orbits(other)) == answer(orbits(graph))
    found = compare(graph, other, k, isomorphism=True)
    assert (found.distinguished, found.round, found.isomorphic) == (False, None, True)


@settings(max_examples=100)
@given(graphs(max_nodes=3), graphs(max_nodes=3))
def test_isomorphism_agrees_with_trying_every_permutation(first, second):
    same = bool(isomorphisms(first.as_directed(), second.as_directed()))
    assert wl_separation(first, second).isomorphic == same
    assert compare(first, second, 3).distinguished != same


@given(graphs(max_nodes=8, plain=True), st.randoms())
def test_the_separating_round_is_the_first_with_unequal_histograms(first, random):
    heads = first.edges[:, 1].tolist()
    random.shuffle(heads)  # this keeps every degree
    second = Graph.of(first.n, np.column_stack([first.edges[:, 0], heads]))
    rounds = wl_rounds(union([first, second]), 1)
    unequal = [any(2 * sum(v < first.n for v in block) != len(block) for block in found) for found in rounds]
    assert compare(first, second).round == (unequal.index(True) if any(unequal) else None)


REGULAR = ["hexagon", "two-triangles", "frucht", "truncated-tetrahedron", "petersen", "prism", "mckay", "theta", "tree"]


@given(st.lists(st.sampled_from(REGULAR), min_size=2, max_size=6), st.booleans(), st.randoms())
def test_the_split_into_components_agrees_with_one_search_of_the_whole(names, hub, random):
    graph = union([named_graph(name) for name in names])
    if hub:
        graph = Graph.of(graph.n + 1, [*graph.edges.tolist(), *((graph.n, v) for v in range(graph.n))])
    graph = shuffled(graph, random)
    whole = igraph.Graph(graph.n, graph.edges.tolist())
    moves = nx.Graph([(v, image) for generator in whole.automorphism_group() for v, image in enumerate(generator)])
    moves.add_nodes_from(range(graph.n))
    found = orbits(graph)
    assert found.group_order == whole.count_automorphisms()
    assert blocks(found.group.orbits.tolist()) == set(map(frozenset, nx.connected_components(moves)))


@given(graphs(max_nodes=4), st.randoms())
def test_copies_of_a_labelled_graph_have_its_orbits(graph, random):
    copies = orbits(union([graph, shuffled(graph, random)]))
    assert copies.node_classes == orbits(graph).node_classes


def test_a_huge_group_is_counted_exactly():
    found = orbits(named_graph("star", leaves=5000))
    assert found.group_order == math.factorial(5000)
    assert len(found.to_dict()["group_order"]) == 16_326


@pytest.mark.parametrize(
    ("name", "values", "k", "classes"),
    [
        ("cycle", {"n": 301}, 2, 151),
        ("paley", {"q": 101}, 2, 3),
        ("grid", {"rows": 10, "columns": 12}, 2, 120**2 // 4),
        ("cycle", {"n": 41}, 3, (41**3 + 41) // 82),
        ("complete", {"n": 9}, 5, 52),
    ],
)
def test_large_colourings_have_the_number_of_orbits_that_burnside_s_lemma_gives(name, values, k, classes):
    assert refine(named_graph(name, **values), k).tuple_classes == classes


def test_too_many_tuples_are_refused_with_what_would_fit():
    with pytest.raises(LimitError, match="At most 14 nodes fit at k = 6, and 300 nodes fit up to k = 2"):
        refine(named_graph("cycle", n=300), 6)


@pytest.mark.parametrize(
    ("name", "counts", "reached", "order"),
    [
        ("mckay", [2, 3, 3, 3], 2, 8),
        ("frucht", [1, 12, 12, 12], 2, 1),
        ("shrikhande-and-rook", [1, 1, 2, 2], 3, 221184),
    ],
)
def test_the_hierarchy_climbs_to_the_orbits(name, counts, reached, order):
    found = wl_hierarchy(named_graph(name))
    assert (found.counts, found.reached, found.group_order) == (counts, reached, order)


@pytest.mark.parametrize(("base", "treewidth"), [("triangle", 2), ("ladder", 2), ("K4", 3), ("prism", 3)])
def test_a_twist_is_noticed_at_the_treewidth_of_the_base(base, treewidth):
    assert wl_separation(named_graph("cfi", base=base), named_graph("cfi-twisted", base=base)).smallest_k == treewidth


@given(graphs())
def test_the_quotient_counts_the_neighbours_of_every_node(graph):
    classes, link = refine(graph).nodes.colours, links(graph)
    arcs = quotient(graph, classes).arcs
    for u in range(graph.n):
        for c in set(classes.tolist()):
            neighbours = sum(bool(link[u, v] or link[v, u]) for v in range(graph.n) if classes[v] == c)
            assert neighbours == sum(arc.count for arc in arcs if (arc.tail, arc.head) == (classes[u], c))


def test_links_that_join_whole_classes_do_not_hide_a_difference():
    cones = [nx.complete_graph(1) for _ in range(2)]
    for cone, base in zip(cones, ([range(1, 7)], [range(1, 4), range(4, 7)]), strict=True):
        nx.add_star(cone, range(7))
        for cycle in base:
            nx.add_cycle(cone, cycle)
    assert compare(*cones, isomorphism=True).isomorphic is False
    assert compare(cones[1], cones[1], isomorphism=True).isomorphic
