"""`show` and the example notebooks, without a browser."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import networkx as nx
import pytest
from nbclient import NotebookClient

from liftlab.core import (
    InputError,
    Source,
    classify,
    compare,
    ising,
    lift,
    linear_program,
    marginals,
    orbits,
    refine,
    smokers,
    wmi,
)
from liftlab.explorer import show
from liftlab.explorer.views.palette import hex_colour
from liftlab.explorer.views.text import number

NOTEBOOKS = Path(__file__).parents[2] / "docs" / "notebooks"
LOOP = "real x in [0, 1]\nreal y in [0, 1]\nreal z in [0, 1]\nx < y\ny < z + 1/2\nx + z < 1\n"


def tile_values(picture):
    return re.findall(r'class="ll-tile".*?<b[^>]*>(.*?)</b>', picture.sheet.markup)


def test_importing_the_explorer_loads_no_large_library():
    program = "import sys, liftlab.explorer; print({'streamlit', 'numpy', 'plotly'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "set()\n"


def test_a_network_has_the_graphs_own_edges_and_classes():
    graph = nx.MultiDiGraph([("<a href>", "b"), ("<a href>", "b"), ("b", "c"), ("d", "c"), ("e", "c")])
    result = refine(graph)
    network = show(result).network
    names = {node["id"]: node["label"] for node in network.nodes}
    assert sorted((names[edge["from"]], names[edge["to"]]) for edge in network.edges) == sorted(graph.edges())
    colours = {node["label"]: node["color"] for node in network.nodes}
    assert [len({colours[name] for name in block}) for block in result.partition] == [1] * 4
    assert set(colours.values()) == set(map(hex_colour, range(4)))
    assert "<a href>" not in network.generate_html() + "".join(node["title"] for node in network.nodes)


def test_two_results_do_not_share_a_picture():
    assert [len(show(orbits(nx.path_graph(n))).network.nodes) for n in (4, 5)] == [4, 5]
    networks = show(compare(nx.path_graph(3), nx.star_graph(4))).networks
    assert [len(network.edges) for network in networks.values()] == [2, 4]


def test_a_lifting_shows_its_own_objective():
    model = ising(nx.cycle_graph(3), -1.5)
    assert ["4.5" in tile_values(show(lift(model, level=level))) for level in (0, 1)] == [True, False]
    program = linear_program([-1, -1], A_ub=[[1, 1]], b_ub=[7.25])
    assert "−7.25" in tile_values(show(lift(program)))


PEOPLE = "person = {%s}\nSmokes(person)\nCancer(person)\n1.5 Smokes(x) => Cancer(x)\n"


@pytest.mark.parametrize(
    "model",
    [
        ising(nx.cycle_graph(4), 0.5, 0.25),
        smokers(nx.path_graph(3)),
        *(Source("people.mln", PEOPLE % ", ".join(f"P{at}" for at in range(count))) for count in (2, 60)),
    ],
    ids=["ising", "smokers", "two people", "sixty people"],
)
def test_a_model_is_drawn_without_the_evidence_of_the_labs_example(model):
    result = lift(model)
    assert number(result.objective) in tile_values(show(result))
    beliefs = marginals(model)
    scene = next(data["scene"] for view, data in show(beliefs).sheet.views.values() if view == "graph")
    drawn = dict(zip(scene.names, scene.frames[-1].values, strict=True))
    unobserved = {name: true for name, (_, true) in beliefs.marginals.items() if 0 < true < 1 and name in drawn}
    assert unobserved and {name: drawn[name] for name in unobserved} == pytest.approx(unobserved, abs=1e-3)


def test_charts_become_plotly_figures():
    result = marginals(ising(nx.cycle_graph(5), 0.3, 0.2), damping=0.25)
    plotted = [list(trace.y) for figure in show(result).figures.values() for trace in figure.data]
    assert pytest.approx(list(result.changes)) in plotted
    figures = show(wmi(Source("loop", LOOP), method="recoin", K=3)).figures
    assert 3 in [len(figure.layout.shapes) for figure in figures.values()]


def test_exact_marginals_and_a_data_set_show_their_own_numbers():
    exact = marginals(ising(nx.complete_graph(3), 0.9, 0.2), algorithm="exact")
    assert f"{exact.beliefs[0, 1]:.6g}" in show(exact).sheet.markup
    graphs = [nx.cycle_graph(6), nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)), nx.path_graph(6)]
    assert len(show(classify(graphs)).sheet.views["data-set"][1]["rows"]) == 3


def test_another_view_and_what_cannot_be_shown():
    assert len(show(refine(nx.path_graph(5)), view="quotient").networks["quotient"].nodes) == 3
    with pytest.raises(InputError, match=r"its views are .*rounds"):
        show(refine(nx.path_graph(5)), view="nothing")
    with pytest.raises(InputError, match="not a Graph"):
        show(nx.path_graph(5))


@pytest.mark.parametrize(
    ("lab", "answer"), [("refinement", "[False, True]"), ("lifting", "[9.0, 5.0, 5.0]"), ("integration", "'7/12'")]
)
def test_an_example_notebook_runs_and_draws(lab, answer):
    notebook = nbformat.read(NOTEBOOKS / f"{lab}.ipynb", 4)
    cells = [cell for cell in NotebookClient(notebook).execute().cells if cell.cell_type == "code"]
    assert sum(cell.source.count("import ") for cell in cells) == 1
    for cell in cells[1:]:
        (output,) = cell.outputs  # and so no warning
        assert ("show(" in cell.source) == output.data.get("text/html", "").startswith("<iframe")
        assert "ll-note ll-error" not in output.data.get("text/html", "")
    assert any(answer in cell.outputs[0].data["text/plain"] for cell in cells[1:])
