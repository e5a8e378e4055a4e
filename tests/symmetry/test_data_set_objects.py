"""Lists of graphs and labels, as a notebook holds them."""

from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

from liftlab.core import InputError, classify, compare, random_network, refine, wl_features

RING = nx.cycle_graph(4)
TWINS = [RING, RING]


@pytest.mark.parametrize("one", [1.0, np.int64(1), np.float32(1), np.True_, np.array(1), np.array([1]), [1]])
def test_labels_are_compared_by_value_and_come_back_as_numbers(one):
    result = classify(TWINS, labels=[1, one])
    assert (result.accuracy_bound, result.to_columns()["label"]) == (1, [1, 1])
    assert classify(TWINS, labels=["1", one]).accuracy_bound == 0.5


@pytest.mark.parametrize("labels", [[1, None], [1, np.nan], np.array([[0, 1], [1, np.nan]])])
def test_a_missing_label_is_named(labels):
    with pytest.raises(InputError, match="graph number 2 has no label"):
        classify(TWINS, labels=labels)


@pytest.mark.parametrize(
    ("targets", "bound"),
    [([[[1, 0]], [[0, 1]]], 0.5), ([[[1, 0]]] * 2, 1), ([[np.nan]] * 2, None), ([[0, 1]] * 2, None)],
)
def test_y_is_a_label_if_it_is_one_whole_row(targets, bound):
    graphs = [SimpleNamespace(edge_index=np.array([[0, 1], [1, 0]]), y=np.array(y)) for y in targets]
    assert classify(graphs).accuracy_bound == bound


def test_an_edge_index_of_two_arcs_is_no_matrix():
    paths = [np.array([[0, 1], [1, 2]]), np.array([[2, 1], [1, 0]]), np.array([[0, 1, 2], [1, 2, 3]])]
    result = classify(paths)
    assert (result.to_columns()["nodes"], result.groups) == ([3, 3, 4], [[1, 2]])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: classify(TWINS, [0, 1]), "k is a whole number"),
        (lambda: refine(RING, 2.0), "k is a whole number"),
        (lambda: classify(nx.to_numpy_array(RING)), "not one ndarray"),
        (lambda: classify(TWINS, labels={0, 1}), "not a set"),
        (lambda: wl_features(TWINS, rounds=None), "rounds is a whole number"),
        (lambda: random_network(RING, layers=2.5), "layers is a whole number"),
        (lambda: random_network(RING, seed=-1), "seed is a whole number"),
        (lambda: compare(*TWINS, pick=1), "pick as a pair"),
    ],
)
def test_an_argument_that_does_not_fit_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
