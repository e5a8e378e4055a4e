"""TU data sets, graph6 files and folders, as they come."""

import shutil
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError, LimitError, Source, classify, read_graphs, wl_hash

# Three graphs: an edge with a node on its own, twice, and an edge alone.
TOY = {
    "A": "1, 2\n2, 1\n5, 6\n6, 5\n7, 8\n8, 7\n",
    "graph_indicator": "1\n1\n1\n2\n2\n2\n3\n3\n",
    "graph_labels": "1\n-1\n1\n",
}


def sources(**changes):
    return [Source(f"TOY_{part}.txt", text) for part, text in (TOY | changes).items() if text is not None]


def test_a_data_set_is_named_by_its_folder_its_zip_or_its_arcs(tmp_path):
    folder = tmp_path / "TOY" / "raw"
    folder.mkdir(parents=True)
    for source in [*sources(), Source("README.txt", "About the toy.")]:
        (folder / source.name).write_bytes(source.text.replace("\n", "\r\n").encode("utf-8-sig"))
    for path in (
        folder,
        folder.parent,
        folder / "TOY_A.txt",
        shutil.make_archive(tmp_path / "toy", "zip", folder.parent),
    ):
        result = classify(path)
        assert (result.groups, result.accuracy_bound) == ([[1, 2]], 2 / 3)
        assert (result.to_columns()["nodes"], result.to_columns()["edges"]) == ([3, 3, 2], [1, 1, 1])
        assert result.read_as.startswith("the TU data set TOY; only the edges as structure; undirected; 3 graphs")


def test_only_a_readme_may_come_with_a_data_set():
    assert classify([*sources(), Source("README.txt", "About the toy.")]).graphs == 3
    with pytest.raises(InputError, match=r"more\.g6: a TU data set is classified alone"):
        classify([*sources(), Source("more.g6", "A_")])


@pytest.mark.parametrize(
    ("part", "text", "switch"),
    [
        ("node_labels", "1\n0\n0\n1\n0\n0\n0\n0\n", "node_labels"),
        ("edge_labels", "1\n1\n2\n2\n1\n1\n", "edge_labels"),
        ("node_attributes", "0.5, 1\n" * 5 + "0.5, 1.000001\n" * 3, "features"),
        ("edge_attributes", "1e-3\n0.001\n2\n2\n1\n1\n", "features"),
    ],
)
def test_labels_and_attributes_are_structure_until_switched_off(part, text, switch):
    assert classify(sources(**{part: text})).groups == []
    assert classify(sources(**{part: text}), **{switch: False}).groups == [[1, 2]]


def test_nodes_may_come_in_any_order_and_arcs_one_way():
    result = classify(sources(A="1,3\n1,5\n4,2\n6,2\n", graph_indicator="1\n2\n1\n2\n1\n2\n", graph_labels=None))
    assert (result.classes, "; directed" in result.read_as) == (2, True)


def test_a_node_s_label_never_passes_for_an_edge_s():
    """Each graph is a path, whose two ends and two edges have the labels a and b, matched or crossed."""
    arcs = "1,2\n2,1\n1,3\n3,1\n4,5\n5,4\n4,6\n6,4\n"
    for a, b in combinations(range(1, 7), 2):
        nodes, edges = f"0 {a} {b} 0 {a} {b} ", f"{a} {a} {b} {b} {b} {b} {a} {a} "
        labels = {"node_labels": nodes.replace(" ", "\n"), "edge_labels": edges.replace(" ", "\n")}
        files = sources(A=arcs, graph_indicator="1\n1\n1\n2\n2\n2\n", graph_labels=None, **labels)
        assert classify(files, rounds=1).classes == 2


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": "1, 2\n\n2, x\n"}, 'TOY_A.txt, line 3: "x" is not a number'),
        ({"A": "1, 2\n2\n"}, "TOY_A.txt, line 2: a line of this file has 2 numbers"),
        ({"A": "1, 2\n0, 1\n"}, "TOY_A.txt, line 2: the node 0"),
        ({"A": "1, 2.5\n"}, "TOY_A.txt, line 1: 2.5 numbers no node"),
        ({"A": "1, 99999999999\n"}, "TOY_A.txt, line 1"),
        ({"A": "1, 2\n3, 4\n"}, "TOY_A.txt, line 2: this edge joins two graphs"),
        ({"graph_indicator": "1\n1\n3\n"}, "TOY_graph_indicator.txt, line 3: the graphs must be numbered"),
        ({"graph_indicator": ""}, "no nodes"),
        ({"graph_indicator": None}, "TOY_graph_indicator.txt: this file of the TU data set is missing"),
        ({"node_labels": "1\n2\n"}, "TOY_node_labels.txt, line 2: the data set has 8 nodes"),
        ({"graph_labels": "1\n1\n2\n2\n"}, "TOY_graph_labels.txt, line 4: the data set has 3 graphs"),
    ],
)
def test_a_malformed_data_set_is_refused_with_its_file_and_line(changes, message):
    with pytest.raises(InputError, match=message):
        classify(sources(**changes))


@given(st.lists(st.tuples(st.sampled_from([0, 1, 2, 5, 6, 7, 62, 63]), st.integers(0, 3)), min_size=1, max_size=6))
def test_lines_of_graph6_are_the_graphs_that_networkx_wrote(drawn):
    family = [nx.gnp_random_graph(n, 0.4, seed) for n, seed in [*drawn, (3, 0)]]
    result = classify(Source("some.g6", "".join(nx.to_graph6_bytes(graph).decode() for graph in family)))
    assert [set(map(frozenset, graph.edges.tolist())) for graph in result.data.graphs(range(len(family)))] == [
        set(map(frozenset, graph.edges)) for graph in family
    ]
    assert result.data.sizes.tolist() == list(map(len, family))


def test_a_long_file_keeps_its_line_numbers_and_a_limit_holds_for_the_total(monkeypatch):
    text = "EhEG\n\nEwCW\n" * 6000
    assert classify(Source("long.g6", text)).colliding_pairs == 12_000 * 11_999 // 2
    with pytest.raises(InputError, match="line 18001"):
        classify(Source("long.g6", text + "EhE\n"))
    monkeypatch.setenv("LIFTLAB_LIMIT_SET_SIZE", "100000")
    with pytest.raises(LimitError, match="set-size"):
        classify(Source("long.g6", text))


@pytest.mark.parametrize(
    "labels",
    [
        "x\ny\nx\n",
        "kind\nx\ny\nx\n",
        "3 x\n1 x\n2 y\n",
        "graph,label\ng10,x\ng2,y\ng1.edges,x\n",
        "not toxic\ntoxic\nnot toxic",
    ],
)
def test_a_folder_of_graphs_with_a_file_of_labels(tmp_path, labels):
    for name, text in {
        "g10.edges": "a b\nb c",
        "g2.edges": "a b\na c",
        "g1.edges": "a b",
        "labels.txt": labels,
    }.items():
        (tmp_path / name).write_text(text)
    result = classify(tmp_path, labels=tmp_path / "labels.txt")
    assert (result.groups, result.accuracy_bound) == ([[2, 3]], 2 / 3)
    assert result.data.labels[0] == result.data.labels[2] != result.data.labels[1]
    assert wl_hash(result.to_columns()["file"][2]) == wl_hash(read_graphs(tmp_path / "g2.edges")[0])


def test_a_table_of_labels_is_never_taken_for_one_label_a_line():
    graphs = ["EhEG", "EwCW", "EhCG"]
    assert classify(graphs, labels=Source("a.csv", "label,graph\nx,1\ny,2\nx,3\n")).data.labels == ["x", "y", "x"]
    for text in ("1.0 x\n2.0 y\n3.0 x\n", "x,checked\ny,new\nx,old\n"):
        with pytest.raises(InputError, match=r"a\.csv"):
            classify(graphs, labels=Source("a.csv", text))


@pytest.mark.parametrize(("labels", "bound"), [("1\n1.0\n+1\n", 1), ("1\n1.000e+00\n0\n", 1), ("7\n007\n7\n", 2 / 3)])
def test_a_number_is_one_label_however_it_is_spelt(labels, bound):
    assert classify(sources(graph_labels=labels)).accuracy_bound == bound


def test_long_whole_labels_differ_and_missing_attributes_do_not():
    rows = "{}\n1\n1\n1\n{}\n1\n1\n1\n".format
    assert classify(sources(node_labels=rows(2**53, 2**53 + 1))).groups == []
    assert classify(sources(node_attributes=rows("nan", "-nan"))).groups == [[1, 2]]
