from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core.integration.analysis.hardness import hardness, treewidth
from liftlab.core.integration.analysis.region import behind, region
from tests.integration.reference import model_of


def neighbours(graph):
    return {str(node): [str(other) for other in graph[node]] for node in graph}


def width_by_every_order(graph):
    def width(order):
        around, most = {node: set(graph[node]) for node in graph}, 0
        for node in order:
            most = max(most, len(around[node]))
            for other in around[node]:
                around[other] = (around[other] | around[node]) - {node, other}
        return most

    return min(map(width, permutations(graph)))


@given(st.integers(1, 7), st.floats(0.2, 0.9), st.integers(0, 999))
def test_against_brute_force(size, density, seed):
    graph = nx.gnp_random_graph(size, density, seed)
    found = hardness(neighbours(graph))
    assert found.treewidth == (width_by_every_order(graph),) * 2
    assert found.diameter == max(nx.diameter(graph.subgraph(part)) for part in nx.connected_components(graph))
    assert bool(found.loop) != nx.is_forest(graph)
    assert all(graph.has_edge(int(a), int(b)) for a, b in zip(found.loop, np.roll(found.loop, 1), strict=True))


@pytest.mark.parametrize(
    ("graph", "width"),
    [(nx.petersen_graph(), 4), (nx.grid_2d_graph(5, 5), 5), (nx.hypercube_graph(4), 6), (nx.heawood_graph(), 5)],
)
def test_known_treewidths(graph, width):
    assert treewidth(neighbours(graph)) == (width, width)


def test_a_large_tangled_graph_gets_bounds():
    low, high = treewidth(neighbours(nx.grid_2d_graph(12, 12)))
    assert low <= 12 <= high


def test_the_posters_map():
    graphs = nx.balanced_tree(2, 4), nx.star_graph(30), nx.path_graph(30), nx.cycle_graph(3)
    assert [hardness(neighbours(graph)).region for graph in graphs] == ["tractable", "tractable", "long tree", "loopy"]


def test_an_edges_region_is_shaded_by_weight():
    model = model_of("real x, y, z in [0, 2]\ny < x - 0.001\nz < y\nweight x * y")
    found = region(model, "x", "y")
    x, y = np.meshgrid(found.x, found.y)
    assert found.weights == pytest.approx(np.where(y < x - 0.001, x * y, np.nan), nan_ok=True)
    assert [factor.line for factor in behind(model, ("x", "y"))] == [2]


def test_a_wide_atom_is_sliced():
    found = region(model_of("real x, y, z in [0, 1]\nx + y < z"), "x", "y")
    assert (~np.isnan(found.weights) == (found.x + found.y[:, None] < found.others["z"])).all()
