import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist

from liftlab.core import InputError, LimitError, compare
from liftlab.core.graphs.edits import Change, edited
from liftlab.core.graphs.gallery import CFI_BASES, GALLERY, named_graph
from liftlab.core.graphs.layout import layout
from tests.symmetry.reference import graphs


def plain(graph):
    result = nx.empty_graph(graph.n, nx.MultiGraph)
    result.add_edges_from(graph.edges.tolist())
    return result


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("frucht", nx.frucht_graph()),
        ("petersen", nx.petersen_graph()),
        ("truncated-tetrahedron", nx.truncated_tetrahedron_graph()),
        ("mckay", nx.barbell_graph(3, 2)),
        ("rook", nx.cartesian_product(nx.complete_graph(4), nx.complete_graph(4))),
        ("paley", nx.paley_graph(13).to_undirected()),
        ("grid", nx.grid_2d_graph(5, 7)),
        ("tree", nx.balanced_tree(2, 4)),
        ("prism", nx.circular_ladder_graph(5)),
        ("star", nx.star_graph(7)),
        ("complete-bipartite", nx.complete_bipartite_graph(3, 4)),
    ],
)
def test_named_graphs_are_those_of_networkx(name, expected):
    assert nx.is_isomorphic(plain(named_graph(name)), nx.MultiGraph(expected))


@pytest.mark.parametrize("name", GALLERY)
def test_each_entry_is_drawn_with_its_nodes_apart_and_has_a_true_rival(name):
    graph = named_graph(name)
    distances = pdist(layout(graph))
    assert distances.min() > distances.max() / 40
    if rival := GALLERY[name].rival:
        found = compare(graph, named_graph(rival), isomorphism=True)
        assert (found.round, found.isomorphic) == (2 if name == "fish" else None, False)


@pytest.mark.parametrize("base", CFI_BASES)
def test_a_twist_changes_the_graph_but_not_its_colours(base):
    found = compare(named_graph("cfi", base=base), named_graph("cfi-twisted", base=base), isomorphism=True)
    assert (found.distinguished, found.isomorphic) == (False, False)


@given(graphs())
def test_any_graph_gets_the_same_drawing_each_time(graph):
    assert np.isfinite(layout(graph)).all()
    assert np.array_equal(layout(graph), layout(graph))


def test_parameters_are_checked():
    with pytest.raises(InputError, match="next one is 17"):
        named_graph("paley", q=15)
    with pytest.raises(InputError, match="3 to"):
        named_graph("cycle", n=2)
    with pytest.raises(LimitError, match="nodes"):
        named_graph("tree", branching=100, depth=30)


def test_edits_apply_in_order_and_by_name():
    changes = [
        Change("individualise", ("3",)),
        Change("delete node", ("0",)),
        Change("add node", at=(5, 5)),
        Change("add edge", ("4", "1")),
        Change("delete edge", ("2", "1")),
        Change("colour", ("2",)),
        Change("colour", ("2",)),
    ]
    graph = edited(named_graph("path", n=4), changes)
    assert graph.names == ("1", "2", "3", "4")
    assert graph.edges.tolist() == [[1, 2], [3, 0]]
    assert graph.colours == {1: "green", 2: "only 3"}
    assert graph.positions[-1].tolist() == [5, 5]
    assert edited(graph, [changes[0], *changes[-2:]]).colours == {}
    with pytest.raises(InputError, match='no node named "0"'):
        edited(graph, changes[1:2])
