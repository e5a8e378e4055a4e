import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core.base import compiled
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.automorphisms import automorphism_group
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.refinement import refine_together
from liftlab.core.symmetry.structure import Structure
from liftlab.core.symmetry.weisfeiler_leman import weisfeiler_leman
from tests.symmetry.reference import blocks, graphs, isomorphisms, wl_rounds


def partitions(history):
    return [blocks(history.at(round_).tolist()) for round_ in range(history.rounds + 1)]


@pytest.mark.parametrize("form", ["plain", "compiled"])
@given(graph=graphs(max_nodes=12))
def test_colour_refinement_follows_the_definition_round_by_round(form, graph):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiled.Kernel, "for_size", lambda kernel, steps: getattr(kernel, form))
        assert partitions(colour_refinement(Structure.of_graphs(graph))) == wl_rounds(graph, 1)


@given(graphs(max_nodes=6), st.integers(2, 3))
def test_k_wl_follows_the_definition_round_by_round(graph, k):
    assert partitions(weisfeiler_leman([Structure.of_graphs(graph).pair_colours()], k)) == wl_rounds(graph, k)


@given(graphs(max_nodes=7), graphs(max_nodes=7))
def test_the_quick_test_of_stability_stops_2_wl_in_the_right_round(first, second):
    alone, together = wl_rounds(first, 2), partitions(refine_together([first, second], 2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(f"{weisfeiler_leman.__module__}.CONFIRM_EVERY_ROUND", 0)
        patch.setattr(f"{weisfeiler_leman.__module__}.LARGE_CLASSES", 0)
        assert partitions(refine_together([first], 2)) == alone
        assert partitions(refine_together([first, second], 2)) == together


@given(graphs(max_nodes=6))
def test_orbits_and_group_order_agree_with_trying_every_permutation(graph):
    images = isomorphisms(graph, graph)
    group = automorphism_group(Structure.of_graphs(graph))
    assert group.order == len(images)
    assert blocks(group.orbits.tolist()) == {frozenset(image[u] for image in images) for u in range(graph.n)}


def test_a_long_path_takes_half_its_length_in_rounds():
    history = colour_refinement(Structure.of_graphs(named_graph("path", n=100_001)))
    assert (history.rounds, history.classes) == (50_000, 50_001)
    assert len(set(history.at(10).tolist())) == 11


@pytest.mark.parametrize("seed", range(30))
def test_long_thin_graphs_follow_the_definition_too(seed):
    """Few nodes move in each of their rounds, which the kernel treats in another way than many."""
    random = np.random.default_rng(seed)
    children = np.arange(1, 30)
    half = np.column_stack([np.maximum(children - random.geometric(0.8, 29), 0), children])
    edges = np.concatenate([half, half + 30, random.integers(60, size=(seed % 3, 2))])
    graph = Graph.of(60, edges, 1 + (random.random(len(edges)) < 0.02 * (seed % 2)), directed=seed % 5 == 0)
    assert partitions(colour_refinement(Structure.of_graphs(graph))) == wl_rounds(graph, 1)
