"""Each export is read back by another program, with names that would be markup if they were not kept as text."""

import csv
import io
import itertools
import re
from xml.etree import ElementTree

import networkx as nx
import pytest
from PIL import Image

from liftlab.core.files import Source
from liftlab.core.graphs.read import read_graph
from liftlab.explorer.lessons.lesson import built_in

NAMES = ["<img/src=x>", "**b**", "$x_1^2$", "=1+1", "</script>"]
PATH = "".join(f"{a} {b}\n" for a, b in itertools.pairwise(NAMES))
FILE = "<b>![x](y).edges"
BLUE = (0, 114, 178)


@pytest.fixture
def shown(visitor):
    file = {"name": FILE, "text": PATH}
    return visitor.open("refinement", {"graph.name": "own", "graph.file": file, "refinement.round": 9})


def words(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def colours(png):
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return {colour for _, colour in image.getcolors(image.width * image.height)}


def test_the_page_shows_names_as_typed(shown):
    x, y = shown.inspect("refinement")["points"][0]
    shown.view("refinement").hover(position={"x": x, "y": y})
    assert shown.view("refinement").locator(".ll-tip").inner_text().startswith(NAMES[0])
    assert FILE in shown.text()
    assert all(name in shown.view("classes").inner_text() for name in NAMES)
    shown.click("Upload a graph").upload("Graph file", FILE, "a b **c**\nb c <i>\nc d 1\n")
    assert shown.errors()[0].startswith(FILE)
    assert not shown.page.locator(
        "[data-testid=stMain] img, [data-testid=stSidebar] img, .katex:not(.ll-formula *)"
    ).count()


def test_a_graph_as_svg_png_tikz_and_graphml(shown):
    assert set(NAMES) <= set(words(shown.export("refinement", "SVG")))
    assert BLUE in colours(shown.export("refinement", "PNG"))

    tikz = shown.export("refinement", "TikZ").decode()
    circles = re.findall(r"\\path\[fill=(\w+).* circle\[radius=([\d.]+)pt", tikz)
    nodes, chips = circles[:5], circles[5:]
    assert len({fill for fill, _ in nodes}) == 3
    assert len(chips) == 8 and max(float(r) for _, r in chips) < min(float(r) for _, r in nodes)
    assert r"{\$x\_1\textasciicircum{}2\$}" in tikz

    graphml = shown.export("refinement", "GraphML")
    graph = nx.parse_graphml(graphml)
    assert nx.utils.edges_equal(graph.edges, nx.path_graph(NAMES).edges)
    assert ["ABC".index(graph.nodes[name]["class"]) for name in NAMES] == shown.inspect("refinement")["classes"]
    assert list(read_graph(Source("back.graphml", graphml.decode())).names) == NAMES


def test_a_chart_and_a_heat_map_as_svg_and_png(shown):
    assert {"round", "classes"} <= set(words(shown.export("classes-by-round", "SVG")))
    assert BLUE in colours(shown.export("classes-by-round", "PNG"))
    key = shown.click("Tuples").page.locator(".ll-heatmap").first.get_attribute("data-key")
    assert "**b**" in words(shown.export(key, "SVG"))
    assert BLUE in colours(shown.export(key, "PNG"))


def test_a_table_as_csv(shown):
    rows = list(csv.reader(io.StringIO(shown.download("CSV").decode("utf-8-sig"))))
    letters = ["ABC"[number] for number in shown.inspect("refinement")["classes"]]
    assert rows[0] == ["node", "class"]
    assert [(name.removeprefix("'"), letter) for name, letter in rows[1:]] == list(zip(NAMES, letters, strict=True))
    assert not any(name.startswith("=") for name, _ in rows)


SPOKES = 1_100
STAR = "".join(f"hub {spoke} {spoke + 1}\n" for spoke in range(SPOKES))
"""No two spokes weigh the same, so no two are alike."""
CUT_TABLES = {
    "fold": {"classes": SPOKES + 1},
    "solve": {"variables": SPOKES + 1},
    "program": {"ground-lp": 3 * SPOKES, "lifted-lp": 3 * SPOKES, "lifted-variables": 2 * SPOKES + 1},
    "debug": {"proposed-classes": SPOKES + 1},
    "matrix": {"constraints": SPOKES},
}


@pytest.mark.parametrize("view", CUT_TABLES)
def test_a_table_that_is_cut_short_downloads_whole(visitor, view):
    star = {"graph.name": "own", "graph.file": {"name": "star.edges", "text": STAR}}
    visitor.open("lifting", star | {"lifting.model": "ising", "lifting.view": view})
    for key, least in CUT_TABLES[view].items():
        table = visitor.view(key).evaluate("root => root.link.data")
        _, *rows = visitor.download(visitor.page.locator(f".st-key-download-{key}-csv button")).splitlines()
        assert len(rows) == len(table["rows"]) + table["more"] >= least


def test_the_quotient_of_a_large_graph_downloads_whole(visitor):
    file = {"name": "path.edges", "text": "".join(f"{node} {node + 1} {node + 1}\n" for node in range(SPOKES))}
    visitor.open("refinement", {"graph.name": "own", "graph.file": file, "refinement.view": "quotient"})
    assert len(visitor.download("CSV").splitlines()) == 1 + 2 * SPOKES


def test_every_reason_downloads(visitor):
    file = {"name": "star.edges", "text": "".join(f"hub {node} {node + 1}\n" for node in range(600))}
    asked = {"refinement.view": "why", "refinement.first": "hub", "refinement.second": "0"}
    visitor.open("refinement", {"graph.name": "own", "graph.file": file, **asked})
    assert len(visitor.download("CSV").splitlines()) == 1 + 600


def offline(new_visitor, file, content):
    file.write_bytes(content)
    reader = new_visitor()
    reader.context.set_offline(True)
    reader.page.goto(file.as_uri())
    return drawn(reader)


def drawn(reader):
    reader.page.wait_for_function(
        "document.querySelector('[data-ready]') && !document.querySelector('[data-message]:not(:has([data-ready]))')"
    )
    assert not reader.faults
    return reader


def test_a_refinement_plays_offline(shown, new_visitor, tmp_path):
    reader = offline(new_visitor, tmp_path / "page.html", shown.export("refinement", "HTML"))
    assert reader.inspect("refinement")["names"] == NAMES
    counts = []
    for _ in range(3):
        counts.append(len(set(reader.inspect("refinement")["classes"])))
        reader.page.keyboard.press("ArrowLeft")
    assert (counts, reader.faults) == ([3, 2, 1], [])


KEYS = "roots => roots.filter((root) => !root.view.onlyInApp).map((root) => root.dataset.key)"


def test_a_screen_keeps_its_player_and_linked_charts(visitor, new_visitor, tmp_path):
    state = {"integration.view": "compensate", "integration.example": "ring", "integration.iteration": 0}
    visitor.open("integration", state)
    in_app = visitor.page.locator(":is(.ll-graph, .ll-chart, .ll-table, .ll-player)").evaluate_all(KEYS)
    page = visitor.export(visitor.page.locator(".ll-graph").first.get_attribute("data-key"), "HTML")
    reader = offline(new_visitor, tmp_path / "page.html", page)
    assert reader.page.locator(":is(.ll-graph, .ll-chart, .ll-table, .ll-player)").evaluate_all(KEYS) == in_app
    before = reader.inspect("copied-marginal")["series"]
    reader.page.get_by_label("Last", exact=True).click()
    reader.page.wait_for_timeout(100)
    assert reader.inspect("copied-marginal")["series"] != before


def test_a_lesson_exports_every_step_and_leaves_the_users_place(visitor, new_visitor, tmp_path):
    name, lesson = next(iter(built_in().items()))
    visitor.open("refinement").click("Lessons").click(lesson.title).click("Next")
    place = visitor.state()
    page = visitor.click("Share").download("Export the whole lesson as a page")
    assert visitor.settle().state() == place and not visitor.page.locator(".ll-export").is_visible()

    reader, steps = offline(new_visitor, tmp_path / f"{name}.html", page), []
    way_on = reader.page.locator(".ll-pages").get_by_text("Next")
    while True:
        steps.append(reader.page.locator(".ll-lesson").evaluate("root => root.link.data.position"))
        assert reader.page.locator(".ll-graph").count()
        if way_on.is_disabled():
            break
        way_on.click()
        drawn(reader)
    assert sorted(set(steps)) == list(range(len(lesson.steps))) and steps == sorted(steps)
    assert len(steps) > len(lesson.steps)
