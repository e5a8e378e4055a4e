"""Headers and columns are told from a table's structure, or asked about."""

import pickle
import re

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import AmbiguityError, InputError, Source, as_graph, read_graph, read_source
from liftlab.explorer.labs.graph_input.format1 import settled, settled_colours
from liftlab.explorer.tables import csv_text
from tests.graphs.contents import contents, read

PATH = contents(read("a b\nb c"))


@pytest.mark.parametrize(
    "text",
    [
        "a,b\nb,c",
        "child,parent\nb,a\nc,b",
        '"V1","V2"\n"a","b"\n"b","c"',
        '"","Employee","Manager"\n"1","a","b"\n"2","b","c"',
        '"Employee" "Manager"\n"1" "a" "b"\n"2" "b" "c"',
        "Who,Whom,Weight\na,b,1\nb,c,1",
        "id,from,to,remark\n1,a,b,x\n2,b,c,y",
        'from,to,remark\na,b,"two\nlines"\nb,c,',
        "source,target\na,b\nsource,target\nb,c",
        "Our club in May 2024\nsource target\na b\nb c",
    ],
)
def test_what_the_structure_settles_is_not_asked(text):
    assert contents(read(text)) == PATH


def test_words_above_numbers_are_a_header():
    assert read("My graph\nu v\n1 2\n2 3").names == ("1", "2", "3")
    assert read("a b\n1 2").m == 2


def test_names_that_come_again_far_below_are_data():
    text = "Ann,Bo\n" + "".join(f"x{at},x{at + 1}\n" for at in range(300)) + "x0,Bo"
    assert read(text).m == 302


@pytest.mark.parametrize(
    ("text", "flag", "answer", "edges"),
    [
        ("Employee,Manager\na,b\nb,c", "--header", {"header": True}, PATH[1]),
        ("Staff\nEmployee;Manager\na;b\nb;c", "--header", {"columns": "employee, manager"}, PATH[1]),
        ("x\ty\na\tb\nb\tc", "--no-header", {"header": False}, [*PATH[1], ("x", "y", 1)]),
        ("person friend\na b\nb c", "--header", {"header": True}, PATH[1]),
        ("ID,One,Other\n1,a,b\n2,b,c", "--columns One,Other", {"columns": [2, 3]}, PATH[1]),
        ("from,to,Year\na,b,1999\nb,c,2004", "else --columns from,to.", {"columns": "from,to"}, PATH[1]),
        ("from,to,cost,length\na,b,7,1\nb,c,8,1", "from,to,cost", {"columns": "1,2,length"}, PATH[1]),
        ("a likes b\nb likes c", "--columns 1,3", {"columns": "1,3"}, PATH[1]),
        ("3 2\n1 2\n2 3", "--header", {"header": True}, [("1", "2", 1), ("2", "3", 1)]),
        ("3\n0 1\n1 2", "--header", {"header": True}, [("0", "1", 1), ("1", "2", 1)]),
        ("0,2,0\n0,0,3\n0,0,0", "--format matrix", {"format": "matrix"}, [("0", "1", 2), ("1", "2", 3)]),
    ],
)
def test_a_doubt_is_a_question_that_names_its_flag(text, flag, answer, edges):
    with pytest.raises(AmbiguityError, match=re.escape(flag)) as doubt:
        read(text)
    question = pickle.loads(pickle.dumps(doubt.value)).question
    assert len(set(map(len, question.rows))) == 1
    assert contents(read_graph(read_source(Source("a", text), **answer)))[1] == edges
    if question.roles:  # the suggestion, as the app sends it back
        assert read(text, header=question.header, columns=tuple(str(at + 1) for at in question.columns)).m == 2


def test_a_line_of_counts_adds_the_nodes_that_no_edge_names():
    assert read("4 1\n1 3", header=True).names == ("1", "2", "3", "4")


def test_the_reading_names_the_columns_that_are_used_and_ignored():
    assert read("Year;A;B;Km\n1999;a;b;2,5", columns=("A", "B", "Km"), directed=True).reading == (
        'CSV with a header; edges from "A" to "B"; ignoring "Year"; directed; weights from "Km"'
    )
    assert read("a b\nb c").reading == "an edge list with no header; undirected; no weights"


@pytest.mark.parametrize(("columns", "words"), [("A,Z", '"z"'), ("1,9", '"9"'), ("1,1", "twice"), ("A", "two col")])
def test_a_wrong_choice_of_columns_is_refused(columns, words):
    with pytest.raises(InputError, match=words):
        read_graph(read_source(Source("a", "A,B\na,b"), columns=columns))


def test_a_point_among_decimal_commas_is_refused():
    with pytest.raises(InputError, match=r'line 1: .*"1.250"'):
        read("a;b;1.250\nb;c;2,5")


def colours(text, graph="a b\nb c", **choices):
    return contents(as_graph(read(graph), colours=Source("c", text, **choices)))[3]


@pytest.mark.parametrize(
    "text",
    [
        "Id,Label,Color\na,first,1\nc,third,2",
        "class;node\n1;a\n2;c",
        "Teams in May\n\nPerson,Team\na,1\nc,2",
        ",0\na,1\nc,2",
        '"","x"\n"a",1\n"c",2',
        "# by hand\na\t1\nc 2",
    ],
)
def test_colours_as_people_write_them(text):
    assert colours(text) == {"a": "1", "c": "2"}


@pytest.mark.parametrize("text", ["", "node,colour\n"])
def test_a_table_with_no_colours_is_refused(text):
    with pytest.raises(InputError, match="no node is given a colour"):
        colours(text)


def test_a_doubt_about_colours_is_asked():
    with pytest.raises(AmbiguityError, match='"Age" or "Team"'):
        colours("Name,Age,Team\na,30,red")
    assert colours("Name,Age,Team\na,30,red", columns=("Name", "Team")) == {"a": "red"}
    with pytest.raises(AmbiguityError, match='no node "Person"'):
        colours("Person,Team\na,red")
    assert len(colours("Person,Team\na,red\nb,red\nc,blue")) == 3


NAMES = st.text("ab ,;\"'#%=([]\t", min_size=1, max_size=4) | st.sampled_from(["node", "class", "1", "2"])


@given(st.lists(NAMES.filter(str.strip), min_size=1, max_size=5, unique=True))
def test_a_table_of_classes_is_read_back_whatever_the_names(names):
    text = csv_text([("node", "class"), *((name, at) for at, name in enumerate(names))]).replace("\r", "")
    graph = as_graph(nx.empty_graph(names), colours=Source("classes.csv", text))
    assert graph.colours == {at: str(at) for at in range(len(names))}


@pytest.mark.parametrize(
    ("text", "names", "weights"),
    [
        ("Employee,Manager\na,b", ("Employee", "Manager", "a", "b"), [1, 1]),
        ("Title\nPerson,Friend\na,b", ("a", "b"), [1]),
        ("Source,Target,Year\na,b,1999", ("a", "b"), [1999]),
        ("child,parent,x,y\na,b,1,2", ("b", "a"), [1]),
        ("0,2,0\n0,0,3\n4,0,1", ("0", "2", "4"), [0, 3, 1]),
        ("0,1,0\n1,0,1\n0,1,0", ("0", "1", "2"), [1, 1]),
        ("Ann\nBen", ("Ann", "Ben"), []),
        ("1: 2\n2: 1", ("1:", "2", "2:", "1"), [1, 1]),
        ("A_", ("0", "1"), [1]),
        ('<graphml><graph><node id="n0"><NodeLabel>a</NodeLabel></node></graph></graphml>', ("n0",), []),
    ],
)
def test_a_file_in_saved_work_of_format_1_keeps_its_graph(text, names, weights):
    graph = read_graph(settled(Source("a.txt", text)))
    assert (graph.names, graph.weights.tolist()) == (names, weights)


def test_colours_in_saved_work_of_format_1_keep_all_their_columns():
    file = settled_colours(Source("c", "node,x,y\na,1,2"))
    assert as_graph(read("a b"), colours=file).colours == {0: "1 2"}
