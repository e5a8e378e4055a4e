import gzip
import io
import json

import networkx as nx
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError, LimitError
from liftlab.core.files import Source, decode
from liftlab.core.graphs.read import as_graph, read_graph, read_graphs
from tests.graphs.contents import contents, read
from tests.symmetry.reference import graphs


def to_networkx(graph):
    result = nx.MultiDiGraph() if graph.directed else nx.MultiGraph()
    result.add_nodes_from(graph.names)
    nx.set_node_attributes(result, {graph.names[node]: colour for node, colour in graph.colours.items()}, "color")
    for (u, v), weight in zip(graph.edges.tolist(), graph.weights.tolist(), strict=True):
        result.add_edge(graph.names[u], graph.names[v], weight=weight)
    return result


WRITERS = {
    "graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "gml": lambda graph: "\n".join(nx.generate_gml(graph)),
    "json": lambda graph: json.dumps(nx.node_link_data(graph)),
}


@pytest.mark.parametrize("kind", WRITERS)
@given(graph=graphs())
def test_what_networkx_writes_is_read_back_whole(kind, graph):
    assert contents(read(WRITERS[kind](to_networkx(graph)))) == contents(graph)
    assert contents(as_graph(to_networkx(graph))) == contents(graph)


@pytest.mark.parametrize("write", [nx.to_graph6_bytes, nx.to_sparse6_bytes])
@pytest.mark.parametrize("n", [1, 2, 8, 62, 63, 200])
def test_the_formats_of_nauty_agree_with_networkx(write, n):
    graph = nx.gnp_random_graph(n, 0.3, seed=n)
    assert contents(read(write(graph, header=n < 3).decode())) == contents(as_graph(graph))


def test_digraph6():
    assert contents(read("&DI?AO?"))[1:3] == ([("0", "2", 1), ("0", "4", 1), ("3", "1", 1), ("3", "4", 1)], True)


@given(st.integers(1, 6), st.integers(0, 99), st.booleans())
def test_a_matrix_means_the_same_in_every_form(n, seed, symmetric):
    matrix = np.random.default_rng(seed).choice([0, 0, 1, 2.5], (n + 3, n + 3))
    matrix = np.triu(matrix) + np.triu(matrix, 1).T if symmetric else matrix
    kind = nx.Graph if (matrix == matrix.T).all() else nx.DiGraph
    expected = contents(as_graph(nx.from_numpy_array(matrix, create_using=kind)))
    assert contents(as_graph(matrix)) == contents(as_graph(scipy.sparse.csc_matrix(matrix))) == expected
    for separator in " ,;\t":
        assert contents(read("\n".join(separator.join(map(str, row)) for row in matrix))) == expected
    scipy.io.mmwrite(written := io.BytesIO(), scipy.sparse.coo_array(matrix))
    assert sorted(read(written.getvalue().decode()).weights) == sorted(edge[2] for edge in expected[1])


WEIGHTED_PATH = (["a", "b", "c"], [("a", "b", 1.5), ("b", "c", 2)], False, {})


@pytest.mark.parametrize(
    "text",
    [
        "a b 1.5\nb c 2",
        "# title, with a comma\n\n  a\tb   1.5  # remark\n% more\nb c 2.0\n",
        "a b 1,5\nb c 2,0",
        "a b 1.5\nb a 1.5\nb c 2\nc b 2",
        "a b {'weight': 1.5, 'kind': 'x'}\nb c {'weight': np.float64(2.0)}",
        "a,b,1.5\nb,c,2",
        'a, b, "1,5"\n"b", "c", 2,,\n,,\n',
        "sep=;\na;b;1,5\nb;c;2",
        "a|b|15e-1\nb|c|+2",
        "source target weight\na b 1.5\nb c 2",
        "Weight,Target,Source,Note\n1.5,b,a,x\n2,c,b",
        ",source,target,weight\n0,a,b,1.5\n1,b,c,2",
        "Our club;;\nExported on Monday;;\n;;\nFrom;To;Weight (kg)\na;b;1,5\nb;c;2",
        "Source,Target,Type,Id,Label,Weight\na,b,Undirected,0,,1.5\nb,c,Undirected,1,,2",
        ",a,b,c\na,0,1.5,0\nb,1.5,0,2\nc,0,2,0",
        "Title\nname;a;b;c\nc;;2\na;;1,5\nb;1,5;;2",
        "a b c\na 0 1.5 0\nb 1.5 0 2\nc 0 2 0",
        "a,b,c\n0,1.5,0\n1.5,0,2\n0,2,0",
        '*vertices 3\n1 a\n2 "b" 0.1 0.2\n3 c\n*arcs\n*EDGES\n1 2 1.5 c Blue\n2 3 2',
        "*Vertices 3\n1 a\n2 b\n3 c\n*Matrix\n0 1.5 0\n1.5 0 2\n0 2 0",
        '{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}],'
        '"links": [{"source": 0, "target": 1, "value": 1.5}, {"source": 1, "target": 2, "value": 2}]}',
        '<graphml><key id="w" for="edge" attr.name="Weight"><default>2</default></key><graph><edge source="a" '
        'target="b"><data key="w">1.5</data></edge><edge source="b" target="c"/><node id="a"/><node id="b"/>'
        '<node id="c"/></graph></graphml>',
    ],
)
def test_a_graph_as_people_write_it(text):
    assert contents(read(text)) == WEIGHTED_PATH


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    data = end.join(["Source;Target", "Zoé;Jörg", "Jörg;Åsa"]).encode(encoding)
    for name, content in [("club.csv", data), ("CLUB.CSV.gz", gzip.compress(data))]:
        assert read_graph(decode(name, content)).names == ("Zoé", "Jörg", "Åsa")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("start end\nend start\nend x", ("start", "end", "x")),
        ("From,To\nAnn Lee,Bo", ("Ann Lee", "Bo")),
        ("New York\tBoston\nBoston\tNA", ("New York", "Boston", "NA")),
        ('"New York" Boston\nlonely', ("New York", "Boston", "lonely")),
        ("ann #python\nbo #python", ("ann", "#python", "bo")),
        ("10 9\n007 7", ("007", "7", "9", "10")),
        ("1 2 3\n2 3 1\n3 1 2", ("1", "2", "3")),
    ],
)
def test_names_are_kept_as_typed(text, names):
    assert read(text).names == names


@pytest.mark.parametrize(
    "last", ["5 6", "007 7", "+7 7", "-0 0", "-3 4", "1.0 1", "8", "x 3", "3 4 2.5", "1 10000000000"]
)
@pytest.mark.parametrize("separator", " ,\t")
def test_a_long_list_of_numbers_reads_as_a_short_one_does(last, separator):
    lines = [f"{i} {i + 1}" for i in range(1000, 1300)]
    long = contents(read("\n".join([*lines, last]).replace(" ", separator)))
    short = contents(read("\n".join([lines[0], last]).replace(" ", separator)))
    assert set(long[0]) - set(map(str, range(1002, 1301))) == set(short[0])
    assert len(long[1]) == len(short[1]) + 299
    assert set(short[1]) <= set(long[1])


def test_direction_parallel_edges_and_loops():
    assert read("a b\nb a", directed=True).m == read("a b\na b").m == read("a b\nb a\nb c").m - 1 == 2
    assert contents(read("Source,Target,Type\na,b,Directed\nb,c,Undirected"))[1:3] == (
        [("a", "b", 1), ("b", "c", 1), ("c", "b", 1)],
        True,
    )
    assert contents(read("c roads\np sp 3 2\na 1 2 7\na 2 2 1\nn 3 5")) == (
        ["1", "2", "3"],
        [("1", "2", 7), ("2", "2", 1)],
        True,
        {"3": "5"},
    )


def test_a_file_with_several_graphs_asks_which():
    source = Source("some.g6", "A_\nBw\nC~\n")
    assert [graph.m for graph in read_graphs(source)] == [1, 3, 6]
    assert read_graph(source, pick=2).n == 3
    with pytest.raises(InputError, match="3 graphs"):
        read_graph(source)


def test_colours_come_from_a_file_or_a_mapping():
    graph = read("a b\nb c")
    for colours in (Source("c", "node,colour\na,dark red\nc,#00f"), Source("c", "a dark red\nc #00f")):
        assert as_graph(graph, colours=colours).colours == {0: "dark red", 2: "#00f"}
    assert as_graph(nx.path_graph(3), colours={1: 7}).colours == {1: "7"}
    with pytest.raises(InputError, match=r'line 2: the node "z"'):
        as_graph(graph, colours=Source("c", "a red\nz red"))


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("g.edges", "a b 1\n\nb c 1.2.3", 'line 3: the weight "1.2.3"'),
        ("g.edges", "a b nan", "line 1.*finite"),
        ("g.edges", "a b\nNew York Los Angeles", "line 2: this line has 4 columns"),
        ("g.edges", "# nothing\n", "no nodes"),
        ("g.csv", 'a,b,"1,500"', "line 1.*thousands"),
        ("g.csv", 'a,b\n"c,d', "line 2.*quotation"),
        ("g.csv", "a,b\n,b", "line 2.*two nodes"),
        ("g.csv", ",a,b\na,0,1\nb,x,0", 'line 3: the weight "x"'),
        ("g.csv", "0,1,0,0,1\n1,0,1,0,0", "square"),
        ("g.g6", "\nC!", 'line 2: the character "!"'),
        ("g.g6", "D~", "line 1.*2 more characters"),
        ("g.col", "p edge 3 1\ne 1 7", "line 2.*1 to 3"),
        ("g.col", "e 1 2", "line 1.*comes first"),
        ("g.net", "*Vertices 2\n*Edges\n1", "line 3.*two nodes"),
        ("g.gml", "graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]", 'line 3.*"2".*not declared'),
        ("g.gml", "graph [\nnode [ id 1", "line 2.*cut short"),
        ("g.graphml", '<graphml>\n<graph><node id="a"/>\n<node id="a"/></graph></graphml>', "line 3.*twice"),
        ("g.graphml", '<!DOCTYPE x [<!ENTITY a "b">]><graphml/>', "entity"),
        ("g.json", '{"nodes": [\n}', "line 2"),
        ("g.json", '{"vertices": []}', '"nodes"'),
        ("g.json", "[" * 100_000, "nested"),
        ("g.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 5 1", "line 3"),
        ("g.mtx", "%%MatrixMarket matrix coordinate real general\n2 3 1\n1 1 1", "square"),
        ("g.dot", "digraph G {\na -- b\n}", "line 2.*a digraph has arcs"),
    ],
)
def test_a_bad_file_gets_its_line_and_cause(name, text, words):
    with pytest.raises(InputError, match=f"^{name}.*{words}"):
        read(text, name)


@pytest.mark.parametrize(
    "text",
    [
        "p edge 1000000000 0",
        "*Vertices 1000000000",
        "%%MatrixMarket matrix coordinate pattern general\n1000000000 1000000000 1\n1 1",
        ">>sparse6<<:~~?~~~~~",
    ],
)
def test_a_header_that_claims_a_billion_nodes_is_refused(text):
    with pytest.raises(LimitError, match="nodes"):
        read(text)


@given(st.integers(1, 70), st.lists(st.tuples(st.integers(0, 69), st.integers(0, 69))))
def test_sparse6_with_loops_parallel_edges_and_any_padding(n, pairs):
    graph = nx.empty_graph(n, nx.MultiGraph)
    graph.add_edges_from((u % n, v % n) for u, v in pairs)
    (read,) = read_graphs(Source("a.s6", nx.to_sparse6_bytes(graph).decode()))
    assert (read.n, sorted(read.edges.tolist())) == (n, sorted(sorted(edge) for edge in graph.edges()))


@pytest.mark.parametrize(
    "text",
    [
        'graph [ edge [ source 2 target 1 ] node [ id 1 color "red" ] node [ id 2 ] directed 1 ]',
        """<graphml><graph edgedefault="directed"><edge source="2" target="1"/>
        <node id="1"><data key="color">red</data></node><node id="2"/></graph></graphml>""",
        '{"links": [[2, 1]], "nodes": [{"id": 1, "color": "red"}, 2], "directed": true}',
    ],
)
def test_edges_may_come_before_their_nodes(text):
    (graph,) = read_graphs(Source("typed", text))
    assert (graph.names, graph.edges.tolist(), graph.colours, graph.directed) == (
        ("1", "2"),
        [[1, 0]],
        {0: "red"},
        True,
    )


@pytest.mark.parametrize(
    "text",
    ["Zoe\u0308,Al,1250.5\nAl,Zo\u00eb,2", "```csv\nZoë,Al,1250.5\nAl,Zoë,2\n```", "Zoë;Al;1\u00a0250,5\nAl;Zoë;2"],
)
def test_accents_fences_and_grouped_digits(text):
    graph = read(text)
    assert (graph.names, graph.weights.tolist()) == (("Zoë", "Al"), [1250.5, 2])


MATRIX = ",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,1\nd,0,0,1,0\n"


def test_a_matrix_may_have_its_titles_in_another_case():
    assert contents(read(MATRIX.replace("a,b,c,d", "A,B,C,D"))) == contents(read("a b\nb c\nc d"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MATRIX + "Total,1,2,2,1", 'line 6: the matrix has no column of its own for the row "Total"'),
        (MATRIX.replace("c,d", "c,d,Remarks"), 'line 1: the matrix has no row of its own for the column "Remarks"'),
        (MATRIX.replace("a,0,1", "a,0,n/a"), 'line 2: the weight "n/a" is not a number'),
    ],
)
def test_a_faulty_matrix_is_refused_as_a_matrix(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
