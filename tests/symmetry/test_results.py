"""Results give back the caller's own objects."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from liftlab.core import InputError, compare, explain_split, orbits, refine
from tests.symmetry.reference import graphs


def test_blocks_and_columns_hold_the_caller_s_nodes():
    grid = nx.grid_2d_graph(3, 3)
    for result in (refine(grid), refine(grid, 2), orbits(grid)):
        assert result.blocks[2] == {(1, 1)}
        assert nx.quotient_graph(grid, result.blocks).number_of_edges() == 2
        table = pd.DataFrame(result.to_columns())
        assert [set(rows["node"]) for _, rows in table.groupby("class")] == result.blocks
        assert list(result.quotient().edges(data="count")) == [(0, 1, 2), (1, 0, 2), (1, 2, 1), (2, 1, 4)]
        assert result.read_as.startswith("a NetworkX graph")
        assert len(repr(result)) < 120
    assert explain_split(refine(grid), (0, 0), (1, 1)).round == 1
    assert explain_split(refine(grid, 2), [(0, 0), (0, 1)], [(0, 0), (2, 2)]).round == 0


@given(graphs())
def test_the_matrices_meet_their_equations(graph):
    for result in (refine(graph), orbits(graph)):
        a = nx.to_numpy_array(graph.to_networkx())
        p, q, x = (
            matrix.toarray()
            for matrix in (result.indicator_matrix(), result.quotient_matrix(), result.averaging_matrix())
        )
        assert np.allclose(result.adjacency_matrix().toarray(), a)
        assert np.allclose(a @ p, p @ q) and np.allclose(x @ a, a @ x) and np.allclose(x.sum(axis=0), 1)


def test_attributes_and_features_count_as_structure():
    first, second = nx.path_graph(3), nx.path_graph(3)
    nx.set_edge_attributes(first, {(0, 1): "single", (1, 2): "double"}, "bond")
    nx.set_edge_attributes(second, {(0, 1): "single", (1, 2): "triple"}, "bond")
    assert refine(first, edge_attr="bond").node_classes == 3
    assert orbits(first, edge_attr="bond").group_order == 1
    assert [count.link for count in explain_split(refine(first, edge_attr="bond"), 0, 2).counts] == [
        "edge of kind single",
        "edge of kind double",
    ]
    assert compare(first, second, edge_attr="bond").distinguished and not compare(first, second).distinguished

    features = np.zeros((2, 3, 2000))
    features[1, 0, 1000] = 1
    assert compare(first, first, colors=tuple(features)).round == 0
    with pytest.raises(InputError, match="as a pair"):
        compare(first, first, colors={0: "red"})
