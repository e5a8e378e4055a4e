import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import Graph, compare, named_graph, random_network
from tests.symmetry.reference import blocks, graphs, shuffled, wl_rounds


@given(graphs(max_nodes=9), st.integers(0, 100))
def test_a_sum_sees_just_what_colour_refinement_sees_and_the_others_no_more(graph, seed):
    rounds = wl_rounds(graph, 1)
    for aggregate in ("sum", "mean", "max"):
        found = random_network(graph, layers=5, aggregate=aggregate, seed=seed)
        for layer, vectors in enumerate(found.layers):
            equal, expected = blocks(map(tuple, vectors.tolist())), rounds[min(layer, len(rounds) - 1)]
            assert all(any(block <= larger for larger in equal) for block in expected)
            assert aggregate != "sum" or equal == expected
            assert found.distinct[layer] == len(equal)
            assert np.abs(found.in_the_plane(layer)).max() == (len(equal) > 1)


@given(graphs(max_nodes=5), graphs(max_nodes=5), st.randoms())
def test_the_outputs_differ_from_the_round_in_which_compare_tells_the_graphs_apart(first, second, random):
    apart = compare(first, second).round
    assert random_network(first, second).distinguished == [apart is not None and apart <= layer for layer in range(4)]
    assert not any(random_network(first, shuffled(first, random), extra="triangles").distinguished)


@pytest.mark.parametrize(("aggregate", "distinct"), [("sum", 3), ("mean", 2), ("max", 1)])
def test_a_mean_keeps_proportions_and_a_maximum_only_the_set(aggregate, distinct):
    """Three centres see the colours xy, xxyy and xxy."""
    edges = [(0, 3), (0, 5), (1, 3), (1, 4), (1, 5), (1, 6), (2, 3), (2, 4), (2, 5)]
    found = random_network(Graph.of(7, edges, colours={3: "x", 4: "x", 5: "y", 6: "y"}), aggregate=aggregate)
    assert len(set(found.classes[1][:3].tolist())) == distinct


def test_extra_inputs_go_beyond_colour_refinement():
    molecules = named_graph("decalin"), named_graph("bicyclopentyl")
    assert not any(random_network(*molecules, extra="triangles").distinguished)
    assert all(random_network(*molecules, extra="random").distinguished)
    assert all(random_network(molecules[0], molecules[0], extra="random").distinguished)
    assert random_network(named_graph("mckay"), extra="triangles").distinct[-1] == 3


def test_high_degrees_do_not_saturate():
    assert random_network(nx.star_graph(1000), nx.star_graph(1001)).distinct == [1, 3, 4, 4]
