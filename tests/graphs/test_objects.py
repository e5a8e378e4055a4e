"""What `as_graph` makes of the objects that people hold."""

from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError, as_graph, compare
from liftlab.core.graphs.colours import colour_text
from liftlab.core.graphs.graph import edge_labels
from tests.graphs.contents import contents
from tests.symmetry.reference import graphs

BULL = nx.bull_graph()
MATRIX = nx.to_numpy_array(BULL, dtype=int)
EDGE_INDEX = np.array(MATRIX.nonzero())


@pytest.mark.parametrize(
    "form",
    [
        *(scipy.sparse.coo_array(MATRIX).asformat(form) for form in ("coo", "csr", "csc", "lil", "dok", "dia", "bsr")),
        *(MATRIX.astype(kind) for kind in (bool, np.uint8, np.float16, np.longdouble, complex, object, ">i4")),
        scipy.sparse.csr_matrix(MATRIX).todense(),
        MATRIX.tolist(),
        EDGE_INDEX,
        EDGE_INDEX.tolist(),
        np.array(BULL.edges),
        SimpleNamespace(edge_index=EDGE_INDEX, num_nodes=5, x=None),
        igraph.Graph(list(BULL.edges)),
        BULL.edges,
        list(BULL.edges(data=True)),
        nx.to_dict_of_lists(BULL),
        nx.to_dict_of_dicts(BULL),
        nx.MultiGraph(BULL),
        nx.compose(BULL, nx.path_graph([4, 5, 6])).subgraph(range(5)),
        nx.to_pandas_edgelist(BULL),
        nx.to_pandas_adjacency(BULL),
        nx.to_graph6_bytes(BULL),
        nx.to_graph6_bytes(BULL, header=False).decode().strip(),
    ],
    ids=lambda form: type(form).__name__,
)
def test_every_form_of_a_graph_is_that_graph(form):
    graph = as_graph(form)
    assert nx.utils.graphs_equal(graph.to_networkx(), nx.Graph(BULL.edges))
    assert graph.reading.endswith("; undirected; no weights")


@given(graphs())
def test_the_way_to_networkx_and_back(graph):
    assert contents(as_graph(graph.to_networkx())) == contents(graph)


def test_the_callers_nodes_are_kept_and_get_distinct_names():
    graph = as_graph(nx.path_graph([1, "1", (0, 1)]), colours={"1": "red"})
    assert (graph.nodes, graph.names, graph.colours) == ((1, "1", (0, 1)), ("1", "'1'", "(0, 1)"), {1: "red"})


def test_a_matrix_is_read_by_rows_and_left_as_it_was():
    matrix = scipy.sparse.csc_array(([1, 1, 0], [0, 0, 1], [0, 0, 3]), shape=(2, 2))
    assert contents(as_graph(matrix))[1:3] == ([("0", "1", 2)], True)
    assert matrix.nnz == 3


ATOMS = st.sampled_from([0, 1, 1.0, True, 0.1, -0.0, 2**53, 2**53 + 1, Fraction(1, 10), Decimal("0.5"), 0.5, None])
WORDS = st.sampled_from(["1", "'1'", "", "a", "a, b", "(1)", "None", "0.5", "1/10", "(a)", "x" * 200, "x" * 201])
VALUES = st.recursive(ATOMS | WORDS, lambda inner: st.lists(inner, max_size=2).map(tuple), max_leaves=3)


@given(st.lists(VALUES, min_size=20, max_size=20))
def test_colours_are_equal_exactly_when_their_values_are_and_outlast_networkx(values):
    assert len({(value, colour_text(value)) for value in values}) == len(set(values))
    assert len(set(map(colour_text, values))) == len(set(values))
    graph = as_graph(nx.empty_graph(20), colours=values)
    assert as_graph(graph.to_networkx()).colours == graph.colours


def test_long_features_that_differ_in_the_middle_or_the_last_digit_stay_apart():
    features = np.ones((3, 5000))
    features[1, 2500], features[2, 2500] = 0, 1 + 2**-52
    forms = features, features.tolist(), scipy.sparse.csr_array(features), pd.DataFrame(features)
    first, *others = (as_graph(nx.cycle_graph(3), colours=form).colours for form in forms)
    assert len(set(first.values())) == 3
    assert others == [first] * 3


def test_two_graphs_share_one_palette():
    def path(*colours):
        return as_graph(nx.path_graph(3), colours=colours)

    assert not compare(path(1, 2, np.float32(3)), path(3, 2.0, np.int8(1))).distinguished
    assert compare(path(1, 2, 3), path("1", 2, 3)).distinguished
    assert compare(path(1, 1, 2), path(1, 1, 3)).distinguished


def test_attributes_are_chosen_by_name():
    molecule = nx.Graph([(0, 1, {"bond": "double", "weight": 5}), (1, 2, {"bond": "single"}), (2, 3, {"bond": 1.5})])
    nx.set_node_attributes(molecule, dict(enumerate("OCCN")), "atom")
    for form in (molecule, igraph.Graph.from_networkx(molecule)):
        graph = as_graph(form, node_attr="atom", edge_attr="bond")
        assert list(graph.colours.values()) == list("OCCN")
        assert (graph.kinds.tolist(), graph.weights.tolist()) == (["double", "single", ""], [1, 1, 1.5])
        assert len(set(edge_labels(graph))) == 3
        assert as_graph(form).weighted
        assert not as_graph(form, edge_attr=[]).weighted


def test_a_graph_of_pytorch_geometric_has_its_features():
    data = SimpleNamespace(edge_index=np.array([[0, 1, 1, 2], [1, 0, 2, 1]]), x=np.eye(4)[[0, 1, 0, 1]])
    data.edge_attr = np.eye(2)[[0, 0, 1, 1]]
    assert repr(as_graph(data)) == "<Graph of 4 nodes (4 coloured) and 2 edges of 2 kinds>"
    data.edge_attr = np.eye(2)[[0, 1, 1, 1]]
    assert as_graph(data).directed
    assert repr(as_graph(data, node_attr=[], edge_attr=[])) == "<Graph of 4 nodes and 2 edges>"


@pytest.mark.parametrize(
    ("form", "options", "words"),
    [
        (5, {}, "no graph: give a graph of NetworkX"),
        ([1, 2], {}, "no edges"),
        (np.ones((3, 4)), {}, "3 × 4"),
        (np.ones((2, 4)), {}, "whole numbers"),
        (np.full((3, 3), np.nan), {}, "finite"),
        (np.eye(2) * 1j, {}, "real"),
        (np.diag([2**60, 2**60 + 1]), {}, "16 digits"),
        ([[0, 1, 5], [1, 2, 5], [2, 0, 5]], {}, "edges or a matrix"),
        ([(1, 2, "heavy")], {}, "real number"),
        ([([1], 2)], {}, "hashable"),
        ({1: 2}, {}, "neighbours"),
        (BULL, {"node_attr": "atom"}, 'no node has the attribute "atom"'),
        (MATRIX, {"edge_attr": "bond"}, "NetworkX"),
        (BULL, {"colours": [1, 2]}, "5 nodes, and 2 colours"),
        (BULL, {"colours": {9: 1}}, '"9"'),
        (BULL, {"colours": [object()] * 5}, "a colour is"),
    ],
)
def test_what_does_not_fit_is_told_what_would(form, options, words):
    with pytest.raises(InputError, match=words):
        as_graph(form, **options)
