"""Classes, hashes and features of data sets, against `compare` and the definitions."""

from collections import Counter
from itertools import combinations
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from liftlab.core import Graph, InputError, classify, compare, named_data_set, named_graph, wl_features, wl_hash
from liftlab.core.symmetry.data_sets import data_set
from tests.symmetry.reference import graphs, isomorphisms, shuffled


@st.composite
def near_misses(draw):
    """A few graphs that have the same degrees, colours and weights, some of them as their directed versions."""
    first, random = draw(graphs(max_nodes=6)), draw(st.randoms())
    found = [first, shuffled(first, random), draw(graphs(max_nodes=3))]
    for _ in range(3):
        heads = random.sample(first.edges[:, 1].tolist(), first.m)
        edges = np.column_stack([first.edges[:, 0], heads])
        found.append(Graph.of(first.n, edges, first.weights, directed=first.directed, colours=first.colours))
    return [graph.as_directed() if random.random() < 0.1 else graph for graph in found]


@given(near_misses(), st.integers(1, 3), st.sampled_from([None, None, 0, 1, 2]))
def test_hashes_and_classes_agree_just_when_compare_cannot_tell(family, k, rounds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(data_set, "BATCH_SIZE", 25)
        classes = classify(family, k, rounds=rounds).class_of
    hashes = [wl_hash(graph, k, rounds=rounds) for graph in family]
    for a, b in combinations(range(len(family)), 2):
        apart = compare(family[a], family[b], k).round
        together = apart is None or (rounds is not None and apart > rounds)
        assert (hashes[a] == hashes[b]) == (classes[a] == classes[b]) == together


@given(graphs(max_nodes=8), st.integers(1, 3), st.randoms())
def test_relabelling_never_changes_a_hash(graph, k, random):
    assert wl_hash(shuffled(graph, random), k) == wl_hash(graph, k) == wl_hash(graph.as_directed(), k)


@given(near_misses())
def test_duplicates_are_the_isomorphic_graphs(family):
    result = classify(family, rounds=0)
    sets = [copies for collision in result.collisions for copies in collision.duplicates]
    for a, b in combinations(range(len(family)), 2):
        same = compare(family[a], family[b], isomorphism=True).isomorphic
        assert any({a + 1, b + 1} <= set(copies) for copies in sets) == same
    assert isomorphisms(*(graph.as_directed() for graph in result.data.graphs([0, 1])))


@settings(max_examples=5)
@given(st.randoms())
def test_long_graphs_take_a_shortcut_to_a_hash_that_is_as_exact(random):
    def spider(*legs):
        graph = nx.empty_graph(1)
        for length in legs:
            nx.add_path(graph, [0, *range(len(graph), len(graph) + length)])
        return Graph.of(len(graph), list(graph.edges))

    short = random.randint(44, 56)
    legs = spider(short, short + 1, short + 2)
    assert wl_hash(legs) == wl_hash(shuffled(legs, random)) != wl_hash(spider(short + 1, short + 1, short + 1))


def test_hashes_never_change():
    rich = Graph.of(
        4, [(0, 1), (0, 1), (1, 2), (3, 3)], [1, 2.5, 1, 1], directed=True, colours={0: "red"}, kinds=["", "", "x", ""]
    )
    found = [wl_hash(graph, k) for graph in (named_graph("mckay"), rich) for k in (1, 2, 3)]
    found += [wl_hash(named_graph("path", n=100)), wl_hash(named_graph("path"), rounds=2)]
    assert found == [
        "41d80222f2e70a15d74c21d5549e5307",
        "111f236f7d7b01f1ad7e64a0b20c97f8",
        "cbb6cdc88d7258e2a43b7dfb64b9ee1f",
        "11cbceff5bd26e17307ab0955f405518",
        "f3161846967783afe14a36ca7a7371ed",
        "9d26e9f4413445b228e91af31d852b09",
        "a485690608f9435f0d1edfac75767291",
        "97bb6c7122d400e3a0f0a53d07cdbabf",
    ]


def test_the_ladder_gives_the_first_k_that_parts_each_group():
    graphs, labels = named_data_set("rivals")
    result = classify(graphs, labels=labels)
    assert [collision.parted_at for collision in result.collisions] == [2, 2, 2, 2, 2, 2, 3, 3]
    assert [score.accuracy_bound for score in result.by_k.values()] == [8 / 16, 14 / 16, 1]
    assert classify(graphs, 2).groups == [[13, 14], [15, 16]]
    table = pd.DataFrame(result.to_columns())
    assert table.loc[12, ["graph", "label", "nodes", "edges", "parted_at_k"]].tolist() == [13, "Shrikhande", 16, 48, 3]


def test_small_graphs_against_networkx():
    graphs, labels = named_data_set("small-graphs")
    plain = [graph.to_networkx() for graph in graphs]
    for graph in plain:
        nx.set_node_attributes(graph, "s", "start")
    result = classify(graphs, labels=labels)
    for rounds in (1, 2, 3):
        classes = {}
        for graph, label in zip(plain, labels, strict=True):
            classes.setdefault(nx.weisfeiler_lehman_graph_hash(graph, None, "start", rounds), Counter())[label] += 1
        assert result.by_round[rounds].classes == len(classes)
        assert result.by_round[rounds].accuracy_bound == sum(max(each.values()) for each in classes.values()) / 996
    assert (result.best.classes, result.by_k[2].classes) == (996, 996)


@given(st.lists(graphs(plain=True), min_size=1, max_size=4), st.integers(0, 4), st.randoms())
def test_features_give_the_subtree_kernel(family, rounds, random):
    starts, counts = [[random.choice("ab") for _ in range(graph.n)] for graph in family], []
    for graph, colours in zip(map(Graph.to_networkx, family), starts, strict=True):
        counts.append(Counter(colours))
        for _ in range(rounds):
            colours = [f"{colours[v]}({','.join(sorted(colours[u] for u in graph[v]))})" for v in graph]
            counts[-1].update(colours)
    x = wl_features(family, rounds, colors=starts)
    assert (x @ x.T).toarray().tolist() == [[sum(a[key] * b[key] for key in a) for b in counts] for a in counts]


def test_objects_of_pytorch_geometric_bring_features_and_labels():
    def data(x, y):
        return SimpleNamespace(edge_index=np.array([[0, 1], [1, 0]]), x=np.array(x), y=np.array([y]), num_nodes=3)

    family = [data([[0.5], [1], [0]], 0), data([[1], [0.5], [0]], 1), data([[0], [1], [0.5]], 1)]
    assert (classify(family).groups, classify(family).accuracy_bound) == ([[1, 2]], 2 / 3)
    assert classify(family, features=False).groups == classify(family, node_labels=False).groups == [[1, 2, 3]]
    assert classify([family[0].edge_index, "A_", nx.path_graph(2), nx.empty_graph(0)]).groups == [[1, 2, 3]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"graphs": nx.path_graph(3)}, "a list of graphs"),
        ({"graphs": []}, "no graphs"),
        ({"graphs": ["A_", 5]}, "graph number 2"),
        ({"graphs": ["A_"], "labels": [1, 2]}, "1 graph and 2 labels"),
        ({"graphs": ["A_"], "rounds": -1}, "whole number from 0"),
        ({"graphs": ["A_"], "k": 0}, "at least 1"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        classify(**arguments)
