"""Files as other tools and collections write them."""

import igraph
import numpy as np
import pandas as pd
import pytest

from liftlab.core import InputError
from liftlab.core.graphs.read import read_graph
from tests.graphs.contents import contents, read


def edges(text, name="pasted"):
    return contents(read(text, name))[1]


@pytest.mark.parametrize("suffix", ["graphml", "gml", "net"])
@pytest.mark.parametrize("directed", [False, True])
def test_what_igraph_writes_keeps_its_names(suffix, directed, tmp_path):
    names = ["01", "1", 'a "b"', "alone"]
    graph = igraph.Graph(4, [(0, 1), (0, 1), (1, 2), (2, 2)], directed=directed)
    graph.vs["name"], graph.es["weight"] = names, [0, -1, 1e-300, 1]
    graph.write(str(path := tmp_path / f"graph.{suffix}"))
    written = [("01", "1", -1), ("01", "1", 0), ("1", 'a "b"', 1e-300), ('a "b"', 'a "b"', 1)]
    assert contents(read_graph(path)) == (names, written, directed, {})


@pytest.mark.parametrize("titles", [["source", "target", "weight"], ["source", "target"], ["u", "v"], [0, 1, 2]])
@pytest.mark.parametrize("m", [1, 4, 5, 300])
def test_the_row_numbers_of_pandas_are_no_nodes(titles, m):
    table = pd.DataFrame([(u, u + 1, 2)[: len(titles)] for u in range(1000, 1000 + m)], columns=titles)
    assert edges(table.to_csv(), "a.csv") == [(str(u), str(u + 1), len(titles) - 1) for u in range(1000, 1000 + m)]


def test_an_empty_cell_does_not_rename_the_nodes_of_its_column():
    text = pd.DataFrame({"source": [1, 2, 4], "target": [2, 3, None]}).to_csv(index=False)
    assert contents(read(text, "a.csv"))[:2] == (["1", "2", "3", "4"], [("1", "2", 1), ("2", "3", 1)])


def test_a_small_matrix_of_numpy_is_a_matrix(tmp_path):
    np.savetxt(path := tmp_path / "a.txt", [[0, 2, 0], [2, 0, 1], [0, 1, 0]])
    assert contents(read_graph(path))[1] == [("0", "1", 2), ("1", "2", 1)]


@pytest.mark.parametrize(
    ("header", "directed"),
    [
        ("% asym unweighted\n% 3 3 3", True),
        ("% sym unweighted", False),
        ("# Directed graph (each unordered pair of nodes is saved once): a.txt\n# FromNodeId\tToNodeId", True),
        ("# Undirected graph: a.txt", False),
    ],
)
def test_snap_and_konect_declare_their_direction(header, directed):
    assert read(f"{header}\n1\t2\n2\t1\n2\t3\n").directed == directed


def test_konect_has_times_and_two_sides():
    assert edges("% sym positive\n1 2 5 1200000000\n2 3 1 1200000001\n") == [("1", "2", 5), ("2", "3", 1)]
    assert edges("% bip unweighted\n1 1\n1 2\n2 1\n") == [("L1", "R1", 1), ("L1", "R2", 1), ("L2", "R1", 1)]


def test_dimacs_may_count_each_edge_from_both_ends():
    assert read("p edge 3 4\ne 1 2\ne 2 3\n").m == 2


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.col", "p edge 4 5\ne 1 2\ne 2 3\n", "line 1: .* cut short"),
        ("a.gr", "c roads\np sp 4 3\na 1 2 7\n", "line 2: .* cut short"),
        ("a.lgl", "# a\nb\n# b\nc\n", "LGL file, which is not read"),
        ("a.graph", "3 2\n2\n1 3\n2\n", "METIS file, which is not read"),
        ("tags.txt", "#a #b\nc #a\n", "line 1: .* an edge or a comment"),
        ("tags.csv", "#made by hand, in May\nsource,target\nb,c\n#a,b\n", "line 4: .* an edge or a comment"),
        ("a.csv", ",a,b,c\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", "line 1"),
    ],
)
def test_what_would_pass_for_another_graph_is_refused(name, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, name)
