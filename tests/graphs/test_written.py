"""Graphs as NetworkX and pandas write them, and slips of typing that would pass for other graphs."""

import json

import networkx as nx
import pytest

from liftlab.core import AmbiguityError, InputError, Source, as_graph, read_graph
from tests.graphs.contents import contents, read

PETERSEN = nx.petersen_graph()


@pytest.mark.parametrize("delimiter", " ,\t")
@pytest.mark.parametrize("graph", [PETERSEN, nx.cycle_graph(3), nx.MultiGraph([(0, 1), (0, 1), (1, 2)])])
def test_networkx_lists_of_neighbours_under_any_name(graph, delimiter, tmp_path):
    nx.write_adjlist(graph, tmp_path / "g.txt", delimiter=delimiter)
    assert contents(read_graph(tmp_path / "g.txt")) == contents(as_graph(graph))


def test_names_with_spaces_in_lists_of_neighbours(tmp_path):
    graph, path = nx.path_graph(["New York", "Boston", "Salt Lake City"]), tmp_path / "g.adjlist"
    nx.write_adjlist(graph, path, delimiter=",")
    assert contents(read_graph(path)) == contents(as_graph(graph))
    nx.write_adjlist(graph, path)
    with pytest.raises(InputError, match="names hold spaces"):
        read_graph(path)


def test_the_row_numbers_of_pandas_are_no_nodes():
    frame = nx.to_pandas_edgelist(PETERSEN)
    assert contents(read(frame.to_string())) == contents(as_graph(PETERSEN))
    with pytest.raises(AmbiguityError, match="--columns 2,3"):
        read(frame.to_csv(header=False))
    assert read("0,1,5\n1,2,3\n2,3,4\n3,4,1").weights.tolist() == [5, 3, 4, 1]


def test_odd_names_do_not_hide_the_format():
    assert read(json.dumps({"Köln": ["Bonn"], "Bonn": ["Köln"]}), "g.json").names == ("Köln", "Bonn")
    assert read("(0, 0)\t(0, 1)\n(0, 0)\t(1, 0)").names == ("(0, 0)", "(0, 1)", "(1, 0)")


def test_a_table_in_markdown():
    assert contents(read("| from | to |\n|---|:---:|\n| a | b |\n| b | c |")) == contents(read("a b\nb c"))


@pytest.mark.parametrize("link", [" -> ", " -- ", "--", "->", " - ", " → "])
def test_a_weight_after_a_colon_on_every_line(link):
    graph = read(f"a{link}b: 2\nb{link}c: 3")
    assert (graph.names, graph.weights.tolist()) == (("a", "b", "c"), [2, 3])


def test_a_number_in_brackets_is_a_weight_unless_names_have_them():
    assert contents(read("a -> b (2)\nb -> c (3)")) == contents(read("a -> b: 2\nb -> c: 3"))
    assert read("Ng (1999) -> Li (2001)").names == ("Ng (1999)", "Li (2001)")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a -2-> b\nb -3-> c", "a -> b: 2"), ("a --2--> b\nb --3--> c", "a -> b: 2"), ("a -> b c\nb -> c", "or several")],
)
def test_arrows_that_would_give_other_nodes_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_comment_is_no_part_of_a_colour():
    colours = Source("c.txt", "a red # an end\nb #00f\nc red")
    assert as_graph(nx.path_graph("abc"), colours=colours).colours == {0: "red", 1: "#00f", 2: "red"}
