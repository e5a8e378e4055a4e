"""What the Refinement lab computes and prints, without a browser."""

import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import read_graph, refine
from liftlab.core.base.wording import rounded
from liftlab.core.files import Source, decode
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.scene import edit_handler
from liftlab.explorer.labs.graph_input.work import GraphSpec, drawing, load
from liftlab.explorer.labs.refinement.script import script
from liftlab.explorer.labs.refinement.work import classes, matrices, reasons, shared, tuples, two_graphs
from liftlab.explorer.state import document, saved
from liftlab.explorer.tables import csv_text, for_excel
from liftlab.explorer.views.graph import Edit
from tests.symmetry.reference import graphs


@pytest.mark.parametrize(
    ("values", "printed"),
    [
        ({}, "classes by round: [1, 2]"),
        ({"refinement.view": "trees"}, "1 and 4 keep one colour"),
        ({"refinement.view": "paint"}, "'2': 0, '3': 1"),
        ({"refinement.view": "tuples"}, "19]"),
        (
            {"refinement.view": "why", "refinement.k": 2, "refinement.first": "1", "refinement.second": "4"},
            "in round 2",
        ),
        ({"refinement.view": "data-set", "refinement.set": "skip-links"}, "at most 10.00%"),
        (
            {
                "refinement.view": "data-set",
                "refinement.set": "own",
                "refinement.set_files": [{"name": "six.g6", "text": "EhEG\nEwCW\n"}],
                "refinement.set_labels": {"name": "labels", "text": "ring\npair\n"},
            },
            "at most 50.00%",
        ),
        ({"refinement.view": "networks", "refinement.aggregate": "mean"}, "by layer: [1, 1, 1, 1]"),
        ({"refinement.view": "networks", "refinement.both": True, "refinement.extra": "triangles"}, "apart: [True"),
        ({"refinement.view": "compare"}, "smallest k: 2"),
        ({"refinement.view": "hierarchy"}, "group order: 8 reached at k = 2"),
        ({"refinement.view": "quotient"}, "'count': 3, 'link': 'edge'"),
        ({"refinement.view": "fractional"}, "0.16666667"),
        ({"refinement.view": "fractional", "refinement.fractional": "aut-lp", "refinement.send": ["1", "4"]}, "0.25"),
        (
            {"refinement.view": "fractional", "refinement.fractional": "aut-lp", "refinement.send": ["1", "gone"]},
            "64 variables",
        ),
        ({"graph.name": "own", "graph.file": {"name": "typed graph", "text": "a b\n" * 2000}}, "'edges': 2000"),
        (
            {"refinement.view": "fractional", "refinement.fractional": "iso-lp", "refinement.other.name": "cycle"},
            "infeasible",
        ),
        ({"refinement.view": "fractional", "refinement.fractional": "eq4", "graph.name": "frucht"}, "obstacle=(("),
        (
            {
                "graph.name": "own",
                "graph.file": {"name": "it's.txt", "text": "a b\nb c\nc a\nd e\ne f\nf d"},
                "graph.directed": True,
                "graph.colours": {"name": "colours", "text": "a red\nd red"},
                "graph.edits": [{"action": "delete node", "nodes": ["f"]}],
            },
            "'nodes': 5, 'edges': 4, 'directed': True, 'k': 1, 'rounds': 1, 'node_classes': 5",
        ),
    ],
)
def test_the_python_lines_reproduce_each_view(values, printed, capsys):
    with document.viewing(saved.parse_values({"graph.name": "mckay"} | values)):
        exec(text := script(), {})
    assert set(re.findall(r"^(?:from|import) (\S+)", text, re.MULTILINE)) == {"liftlab.core"}
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("k", [1, 2, 3])
def test_each_listed_split_is_explained_in_its_round(k):
    spec = GraphSpec("path", (("n", 6),))
    found, history = reasons.all_splits(spec, k), shared.refined(spec, k).tuples
    assert len(found) == history.classes - history.counts[0] > 0
    for split in found:
        reason = reasons.explanation(spec, k, split.first, split.second).reason
        assert reason.round == int(re.match(r"Round (\d+)", split.label)[1])
        assert reason.counts[0].differs


@given(st.lists(st.text('ab ,"()', min_size=1, max_size=4), min_size=1, max_size=3, unique=True))
def test_a_clicked_tuple_is_read_back_whatever_its_names(names):
    assert reasons.typed_tuple(Graph.of(names, []), reasons.as_typed(names)) == list(range(len(names)))


@given(st.integers(0, 10**5), st.integers(1, 10**6), st.sampled_from([2, 12]))
def test_the_rounds_that_are_played_run_from_the_first_to_the_last(rounds, entries, least):
    played = shared.rounds_to_play(rounds, entries, least)
    assert (played[0], played[-1]) == (0, rounds)
    assert len(played) <= shared.FRAMES and (np.diff(played) > 0).all()


def test_clicks_on_a_node_that_was_just_deleted_are_dropped():
    with document.viewing({}):
        record = edit_handler(drawing(GRAPH.spec))
        for edit in (Edit("delete node", [0]), Edit("colour", [0]), Edit("delete edge", edge=0), Edit("colour", [1])):
            record(edit)
        graph = load(GRAPH.spec)
    assert (graph.names, graph.colours) == (named_graph("fish").names[1:], {0: "red"})


@pytest.mark.parametrize(
    ("number", "words"), [(120, "120"), (12_360 * 10**20, "≈ 1.24 × 10²⁴"), (10**20 - 1, "≈ 1.00 × 10²⁰")]
)
def test_a_group_s_order_is_rounded(number, words):
    assert rounded(str(number)) == words


def spec_of(graph):
    nodes = [{"id": name, "color": graph.colours.get(node)} for node, name in enumerate(graph.names)]
    edges = [[*(graph.names[end] for end in edge), w] for edge, w in zip(graph.edges, graph.weights, strict=True)]
    text = json.dumps({"directed": graph.directed, "multigraph": True, "nodes": nodes, "edges": edges})
    return GraphSpec("own", file=Source("graph.json", text))


@given(graphs(max_nodes=5), graphs(max_nodes=5), st.integers(1, 3))
def test_the_views_of_any_graph_agree_with_each_other(graph, other, k):
    spec, second = spec_of(graph), spec_of(other)
    rounds, ladder = classes.rounds(spec, k, ""), classes.ladder(spec, k, "")
    assert rounds.node_counts[-1] == ladder.counts[k - 1] == len(classes.quotient_view(spec, k, "").classes)
    assert ladder.frames[k - 1].tolist() == rounds.frames[-1].tolist()
    assert matrices.commuting(spec, k).violations[-1] < 1e-9
    assert all(level.holds for level in matrices.eq4(spec, k).levels)
    assert matrices.aut_lp(spec, None).x.sum() == pytest.approx(graph.n)
    assert len(reasons.all_splits(spec, k)) >= rounds.node_counts[-1] - rounds.node_counts[0]
    assert (reasons.explanation(spec, k, "", "").reason.round or 0) <= rounds.played[-1]
    if k > 1:
        assert tuples.tuple_slice(spec, k, (), "").counts == rounds.tuple_counts
    verdict, both = two_graphs.verdict(spec, second, k), two_graphs.side_by_side(spec, second, k)
    assert (both.round is not None) == ((verdict.smallest_k or k + 1) <= k) == bool(both.histograms[-1].differing)
    assert (matrices.iso_lp(spec, second).x is None) == (verdict.smallest_k == 1)


NAMES = ["node", "class", "a,b", 'say "x"', "#1", " padded ", "=1+1", "α β", "1", "1.0", "<b>&", "a;b", "-", "'"]


@given(st.lists(st.sampled_from(NAMES), min_size=2, unique=True))
def test_the_downloads_are_read_back_whatever_the_names(names):
    spec = spec_of(Graph.of(names, [(node, node + 1) for node in range(len(names) - 1)]))
    graph, rows = load(spec), classes.node_rows(spec, 1)
    assert [name for name, _ in rows[1:]] == list(graph.names)
    table = for_excel(csv_text(rows))
    coloured = refine(graph, colors=decode("classes.csv", table if isinstance(table, bytes) else table.encode()))
    assert (coloured.rounds, coloured.blocks) == (0, refine(graph).blocks)
    assert refine(read_graph(decode("classes.graphml", classes.graphml(spec, 1)))).blocks == coloured.blocks
