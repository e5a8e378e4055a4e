"""A file is recognised or refused, and never taken for another graph."""

import io
import zipfile
from contextlib import suppress

import networkx as nx
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from liftlab.core import InputError, LiftlabError, LimitError, Source, read_graph, read_graphs
from liftlab.core.graphs.formats import nauty
from liftlab.core.graphs.formats.known import FORMATS
from tests.graphs.contents import contents, read
from tests.graphs.samples import RICH, WRITERS

SUFFIXES = {suffix for known in FORMATS.values() for suffix in known.suffixes.split()} | {"", ".txt", ".csv", ".edges"}


def connected(n, seed):
    return nx.compose(nx.path_graph(n), nx.gnp_random_graph(n, 0.3, seed))


@pytest.mark.parametrize(("format", "name"), WRITERS)
@settings(max_examples=3, phases=[Phase.generate])
@given(n=st.integers(5, 9), seed=st.integers(0, 999))
def test_each_sample_gives_its_graph_or_a_refusal_under_every_name_and_reader(format, name, n, seed):
    graph = connected(n, seed)
    text = WRITERS[format, name](graph)
    for source in (Source(name, text), Source("pasted", text), Source("a.gml", text, format)):
        assert nx.is_isomorphic((found := read_graph(source)).to_networkx(), graph)
        assert found.reading.endswith("undirected; no weights")
    # The last three take nearly any words for names, once they are asked for by name.
    readers = [other for other in FORMATS if other not in ("edges", "adjlist", "arrows")]
    renamed = [Source(f"a{suffix}", text) for suffix in sorted(SUFFIXES - {".adjlist"})]
    for source in [*renamed, *(Source(name, text, other) for other in readers)]:
        with suppress(InputError):
            assert nx.is_isomorphic(read_graph(source).to_networkx(), graph), source


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("MARKOV\n2\n2 2\n1\n2 0 1\n", "a UAI model"),
        ("Maximize\n x\nSubject To\n x<=4\nEnd\n", "a linear program"),
        ("NAME a\nROWS\n N cost\n", "a linear program"),
        ("network a {\n}\n", "a Bayesian network"),
        ("(declare-fun x () Real)\n", "SMT-LIB"),
        ("p cnf 2 1\n1 -2 0\n", "CNF"),
        ("dl\nN=3\nformat=edgelist1\ndata:\n1 2 1\n", "UCINET"),
        ("<!DOCTYPE html>\n<p> a\n", "web page"),
        ("a-b\nb-c\n", "No line here is an edge"),
        ("a b\nb =\n", 'line 2: this is no edge list.*"="'),
        ("a b;\nb c;\nc d\nd e\ne f\n", "no edge list"),
        ("(0, 0) (0, 1) {}\n", "a bracket or a comma"),
        ('{"name": ["a"], "needs": ["b"]}', "neither"),
        ("[(1, 2), (2, print(3))]", "only names"),
        ("a -> b, c\nb -> c\n", 'line 1: .* is not "a -- b"'),
        ("0110\n1001\n1001\n", "square"),
    ],
)
def test_what_is_no_graph_is_refused_with_what_it_looks_like(text, words):
    with pytest.raises(InputError, match=words):
        read(text)


def test_odd_names_pass_in_quotes_or_once_the_format_is_given():
    assert read('a "--"\n"--" "1:"').names == read("a --\n-- 1:", format="edges").names == ("a", "--", "1:")
    assert read("Ann\nBen", format="edges").n == read("Ann\nBen", "a.edges").n == 2
    assert read("f(a) x-y\nx-y a--b").names == ("f(a)", "x-y", "a--b")
    with pytest.raises(InputError, match="there are mtx, graphml"):
        read("a b", format="excel")


PATH = [("a", "b", 1), ("b", "c", 2)]


@pytest.mark.parametrize(
    ("text", "directed"),
    [
        ("a -- b\nb - c 2", False),
        ("a->b;\nc <- b: 2", True),
        ("a <-> b\nb <-> c : 2", False),
        ("[('a', 'b'), ('b', 'c', 2)]", False),
        ("(a, b, 1)\n(b, c, 2)", False),
        ('[{"source": "a", "target": "b"}, {"source": "b", "target": "c", "weight": 2}]', False),
        ("/* x */ graph { a:n -- b; edge [weight=2] b -- {c} }", False),
        ('strict digraph { a -> b -> c; "b" -> <c> [weight="2", label="]"] }', True),
        ("digraph { edge [dir=none] a -> b; b -> c [weight=2] }", False),
        (
            '<gexf><graph defaultedgetype="directed"><nodes><node id="0" label="a"/><node id="1" label="b"/>'
            '<node id="2" label="c"/></nodes><edges><edge source="0" target="1"/>'
            '<edge source="1" target="2" weight="2"/></edges></graph></gexf>',
            True,
        ),
        (
            '<graphml xmlns:y="y"><key id="w" attr.name="Edge Weight"/><graph>'
            + "".join(f'<node id="n{x}"><data key="d"><y:NodeLabel>{x}</y:NodeLabel></data></node>' for x in "abc")
            + '<edge source="na" target="nb"/><edge source="nb" target="nc"><data key="w">2</data></edge>'
            "</graph></graphml>",
            False,
        ),
        (
            '<graphml><key id="SUID" for="node"/><key id="name" for="node"/><graph>'
            + "".join(f'<node id="{at}"><data key="name">{x}</data></node>' for at, x in enumerate("abc"))
            + '<edge source="0" target="1"/><edge source="1" target="2"><data key="weight">2</data></edge>'
            "</graph></graphml>",
            False,
        ),
        ("*Network n\n*Description d\n*Vertices 3\n1 a\n2 b\n3 c\n*Edges :1 r\n1 2\n2 3 2", False),
    ],
)
def test_names_weights_and_direction_in_each_notation(text, directed):
    assert contents(read(text)) == (["a", "b", "c"], PATH, directed, {})


def test_among_names_with_spaces_a_weight_needs_its_colon():
    graph = read("A -> Route 66\nRoute 66 -> LA: 2")
    assert (graph.names, graph.weights.tolist()) == (("A", "Route 66", "LA"), [1, 2])


def test_dot_agrees_with_pydot():
    graph = nx.MultiDiGraph([("a b", "é", {"weight": 2}), ("a b", "é"), ("é", "é"), ("-1.5", "a b")])
    graph.add_node("alone", color="red")
    assert contents(read(nx.nx_pydot.to_pydot(graph).to_string())) == (
        ["-1.5", "a b", "alone", "é"],
        [("-1.5", "a b", 1), ("a b", "é", 1), ("a b", "é", 2), ("é", "é", 1)],
        True,
        {"alone": "red"},
    )


def test_lists_of_neighbours_are_directed_only_if_some_edges_stand_twice_and_some_once():
    star = "\n".join(nx.generate_adjlist(nx.star_graph(3)))
    assert repr(read(star, "a.adjlist")) == repr(read("0: 1, 2, 3\n1: 0\n2: 0\n3: 0"))
    assert read("a: b\nb: a c").summary == "3 nodes and 3 arcs"
    assert [graph.m for graph in read_graphs(Source("a", "1: 2\n2: 1\n\n1: 2 3\n2: 1\n3: 1\n"))] == [1, 2]


def test_pajek_has_relations_and_two_modes():
    assert read("*Vertices 3\n*Edges :1\n1 2\n*Edges\n2: 2 3").kinds.tolist() == ["relation 1", "relation 2"]
    assert contents(read("*Vertices 3 1\n*Matrix\n1 2"))[1:3] == ([("1", "2", 1), ("1", "3", 2)], False)


def test_an_edge_of_gml_may_have_its_own_direction():
    text = "graph [ node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 directed 0 ] edge [ source 1 target 1 ] %s ]"
    assert read(text % "directed 1").summary == "2 nodes and 3 arcs"
    assert read(text % "").summary == "2 nodes and 2 edges"


def test_the_colour_0_of_bliss_is_the_default():
    assert read("p edge 3 0\nn 1 0\nn 2 5").colours == {1: "5"}


@pytest.mark.parametrize(
    ("field", "value", "weight"),
    [("real", "1.0D+01", 10), ("integer", "0.5", 0.5), *(("real", bad, None) for bad in ["1,5", "1.2.3", "2x", "1 2"])],
)
def test_no_value_of_matrix_market_is_cut_off(field, value, weight):
    text = f"%%MatrixMarket matrix coordinate {field} symmetric\n% x\n2 2 1\n2 1 {value}\n"
    if weight:
        assert read(text).weights.tolist() == [weight]
    else:
        with pytest.raises(InputError, match="line 4"):
            read(text)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_zip_file_holds_one_graph_or_several(tmp_path):
    packaging = {"readme.html": "<html>", "__MACOSX/._a": "\0", "data/": ""}
    assert read_graph(zipped(tmp_path / "one.zip", {"data/a.g6": "Bw", **packaging})).m == 3
    assert read_graph(zipped(tmp_path / "two.zip", {"a.g6": "Bw", "b.txt": "a b"}), pick=2).names == ("a", "b")
    with pytest.raises(InputError, match="save it as CSV"):
        read_graph(zipped(tmp_path / "a.xlsx", {"[Content_Types].xml": "", "xl/workbook.xml": ""}))
    (tmp_path / "cut.zip").write_bytes(zipped(io.BytesIO(), {"a.g6": "Bw"}).getvalue()[:-9])
    with pytest.raises(InputError, match="damaged"):
        read_graph(tmp_path / "cut.zip")


def test_limits_hold_for_the_total(tmp_path, monkeypatch):
    huge = ":~~??O???\n"
    for text in (huge * 12, "*Vertices 4000000\n" * 12):
        with pytest.raises(LimitError, match="nodes"):
            read_graphs(Source("a", text))
    with pytest.raises(LimitError, match="nodes"):
        read_graphs(zipped(tmp_path / "a.zip", {"a.s6": huge, "b.s6": huge}))
    monkeypatch.setenv("LIFTLAB_LIMIT_FILE_BYTES", "10000")
    with pytest.raises(LimitError, match="file-bytes"):
        read_graphs(zipped(tmp_path / "b.zip", dict.fromkeys("abc", "a b\n" * 1000)))


def test_picking_a_graph_parses_no_others(monkeypatch):
    parsed, parse = [], nauty.parse_graph6
    monkeypatch.setattr(nauty, "parse_graph6", lambda word: parsed.append(word) or parse(word))
    assert read_graph(Source("a.g6", "A_\nBw\n" + "C~\n" * 99), pick=2).reading.endswith("graph 2 of 101")
    assert set(parsed) == {"A_", "Bw"}


PIECES = st.sampled_from([*"\n \t,;\"'#*[]{}<>/-.:019~é²", "", "null", "99999999999999999999", "1e999"])


@pytest.mark.parametrize("name", RICH)
@settings(max_examples=50)
@given(damage=st.lists(st.tuples(st.integers(0, 999), st.integers(0, 9), PIECES), max_size=4))
def test_a_damaged_file_is_read_or_refused(name, damage):
    text = RICH[name]
    for place, length, piece in damage:
        start = place % (len(text) + 1)
        text = text[:start] + piece + text[start + length :]
    with suppress(*[LiftlabError] * bool(damage)):
        for graph in read_graphs(Source(name, text)):
            assert len(set(graph.names)) == graph.n > graph.edges.max(initial=-1)
