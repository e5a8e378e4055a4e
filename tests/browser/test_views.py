"""The shared views on their own, in offline pages that are recorded here."""

import io
import itertools
import shutil
import subprocess
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from liftlab.explorer.state import document
from liftlab.explorer.state.fields import FIELDS, Step
from liftlab.explorer.views import offline
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.formula import formula, term, tex_class, tex_number, tex_text
from liftlab.explorer.views.graph import Frame, Overlay, Part, Scene, graph_view
from liftlab.explorer.views.heatmap import heatmap
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import GROUND, LIFTED, hex_colour, letter
from liftlab.explorer.views.player import player
from liftlab.explorer.views.sheet import recording
from liftlab.explorer.views.table import Swatch, table
from tests.browser.driver import Visitor

STEP = Step("test.step")
del FIELDS[STEP.name]
LINE = [(0, 0), (1, 0), (2, 0)]
SIZES = [(1280, 720), (1920, 1080), (390, 844)]


def path(*frames, **more):
    return Scene(["a", "b", "c"], [(0, 1), (1, 2)], LINE, "path", frames or [Frame()], **more)


@pytest.fixture
def page_of(browser, tmp_path):
    """Opens what a function draws, above a player of two steps."""
    made = []

    def open_page(draw, motion="reduce", **options):
        with document.viewing({}), recording() as sheet:
            draw()
            player(STEP, ["Before", "After"])
        (tmp_path / "page.html").write_text(offline.offline_page("A test", [sheet.markup]), "utf-8")
        made.append(reader := Visitor(browser, "", **options))
        reader.context.set_offline(True)
        reader.page.emulate_media(reduced_motion=motion)
        reader.page.goto((tmp_path / "page.html").as_uri())
        reader.page.wait_for_function(f"document.querySelectorAll('[data-ready]').length === {len(sheet.views)}")
        return reader

    yield open_page
    for reader in made:
        reader.context.close()
        assert not reader.faults


def hover_node(reader, key, node):
    x, y = reader.inspect(key)["points"][node]
    reader.view(key).hover(position={"x": x, "y": y})


def test_a_formula_follows_the_player_and_keeps_text_as_typed(page_of):
    typed = r"\href{x}{$a_1$}^~%#&--α"
    steps = [f"x_1 = {tex_number(1234.5)}{tex_class(27)}", tex_text(typed) + tex_number(Fraction(-1, 3))]
    reader = page_of(lambda: formula("rule", steps, follows=STEP))
    assert reader.inspect("rule")["text"].replace("\u200b", "") == "x1=1,234.5AB"
    x, one = (reader.view("rule").locator(".katex-html").get_by_text(text, exact=True).first for text in "x1")
    assert one.evaluate("n => parseFloat(getComputedStyle(n).fontSize)") < x.bounding_box()["height"] * 0.8
    reader.page.keyboard.press("ArrowRight")
    assert reader.inspect("rule")["text"].startswith(f"{typed}−")
    assert not reader.inspect("rule")["failed"]


def test_linked_views_light_each_other(page_of):
    def draw():
        formula("rule", term("the middle", "m") + tex_class(0))
        graph_view("path", path(Frame([0, 1, 0], topics={"the middle": Part([1])})), height=0.4)
        table("classes", ["Class"], [[Swatch(0)], [Swatch(1)]])
        chart("sizes", [Series("size", ["A", "B"], [2, 1], "bars", classes=[0, 1])], height=0.3)
        legend("legend", [Mark("node", "the middle", topic="the middle")])

    reader = page_of(draw, size=(1280, 1000))
    reader.view("rule").locator('[data-topic="the middle"]').hover()
    assert reader.inspect("path")["glowing"] == [1]
    reader.view("classes").get_by_text("A", exact=True).hover()
    assert reader.inspect("path")["glowing"] == [0, 2]
    bars = reader.view("sizes").locator(".point")
    assert [bar.evaluate("n => getComputedStyle(n).opacity") for bar in bars.all()] == ["1", "0.2"]
    hover_node(reader, "path", 1)
    assert [text.strip() for text in reader.page.locator(".ll-pointed").all_text_contents()] == ["m", "B", "the middle"]
    reader.page.mouse.move(1, 1)
    assert not reader.inspect("path")["glowing"] and not reader.page.locator(".ll-pointed, .ll-faded").count()


def test_python_and_the_browser_have_one_palette(page_of):
    classes = [GROUND, LIFTED, -1, *range(800)]
    script = "all => import('web/palette.js').then((p) => all.map((c) => [p.classColour(c), c < 0 || p.letter(c)]))"
    in_browser = page_of(lambda: None).page.evaluate(script, classes)
    assert in_browser == [[hex_colour(index), index < 0 or letter(index)] for index in classes]
    assert [letter(index) for index in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]
    assert len({hex_colour(index) for index in classes[:100]}) == 100


STEP_AND_LOOK = """() => {
  const [graph, player] = [".ll-graph", ".ll-player"].map((kind) => document.querySelector(kind).view);
  const before = graph.inspect().points[2][0];
  player.forward();
  const { painted, points } = graph.inspect();
  return [(painted.points[2][0] - before) / (points[2][0] - before), painted.colours[1]];
}"""


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_nodes_glide_together_unless_motion_is_reduced(page_of, motion):
    scene = path(Frame([0, 0, 0]), Frame([0, 1, 0], positions=[*LINE[:2], LINE[0]], hidden=[2]))
    reader = page_of(lambda: graph_view("path", scene, follows=STEP), motion)
    reader.page.clock.install(time=0)
    reader.page.clock.pause_at(1000)
    share, colour = reader.page.evaluate(STEP_AND_LOOK)
    if motion == "reduce":
        assert (share, colour) == (1, hex_colour(1))
    else:
        assert 0 < share < 0.5 and colour not in (hex_colour(0), hex_colour(1))
    reader.page.clock.run_for(480)
    shown = reader.inspect("path")
    assert shown["painted"]["points"][2] == shown["points"][0] and shown["painted"]["radii"][2] == 0


def test_a_tooltip_follows_the_step(page_of):
    def draw():
        graph_view("path", path(Frame([0, 0, 0]), Frame([0, 1, 0])), follows=STEP, height=0.5)
        heatmap("map", [np.zeros((1, 1)), np.full((1, 1), 26)], classes=True, follows=STEP, stretch=True, height=0.4)

    reader = page_of(draw)
    hover_node(reader, "path", 1)
    reader.page.keyboard.press("ArrowRight")
    assert reader.view("path").locator(".ll-tip").inner_text() == "b\nclass B"
    reader.view("map").hover()
    assert reader.view("map").locator(".ll-tip").inner_text().endswith("class AA")
    reader.page.keyboard.press("ArrowLeft")
    assert reader.view("map").locator(".ll-tip").inner_text().endswith("class A")


def apart(a, b):
    return any(a[at] + a[size] <= b[at] + 1 or b[at] + b[size] <= a[at] + 1 for at, size in ("xw", "yh"))


BOXES = """nodes => nodes.map((node) => node.getBoundingClientRect())
  .map((box) => ({ x: box.x, y: box.y, w: box.width, h: box.height }))"""


@pytest.mark.parametrize("size", SIZES)
def test_names_labels_and_formulas_are_whole_and_apart(page_of, size):
    names = [f"Friends(Anna,Bartek{at})" for at in range(6)]
    labels = ["1,234,567", "−0.123456", "12.5 ms", "85,400"]

    def draw():
        formula("rule", r" \qquad ".join([r"c(v) = \sum_{u \sim v} w(u, v)\, c(u) + 12{,}345"] * 3))
        places = [(0, 0), (4, 0), (4, 1), (0, 1), (2, 0), (2, 1)]
        graph_view("names", Scene(names, [(0, 4), (4, 1), (3, 5), (5, 2)], places, "two paths"), height=0.8)
        chart("bars", [Series(name, list("abcd"), [1] * 4, "bars", text=labels) for name in "pq"])

    reader = page_of(draw, size=size)
    room = reader.view("names").bounding_box()
    measure = "words => import('web/shapes.js').then((s) => words.map((w) => s.textWidth(w.text, w.size)))"
    words = reader.inspect("names")["words"]
    boxes = [
        {"x": word["x"] - width / 2, "y": word["y"] - word["size"] * 0.4, "w": width, "h": word["size"] * 0.8}
        for word, width in zip(words, reader.page.evaluate(measure, words), strict=True)
    ]
    assert [word["text"] for word in words] == names
    assert all(0 <= b["x"] <= room["width"] - b["w"] and 0 <= b["y"] <= room["height"] - b["h"] for b in boxes)
    written = reader.view("bars").locator(".bartext, .legendtext").evaluate_all(BOXES)
    assert len(written) == 10
    assert not [pair for group in (boxes, written) for pair in itertools.combinations(group, 2) if not apart(*pair)]
    assert reader.view("rule").evaluate("root => root.scrollWidth <= root.clientWidth")


def test_a_lifted_point_does_not_hide_a_ground_one(page_of):
    series = [Series("", [1], [1], "points", colour, legend=False) for colour in (GROUND, LIFTED)]
    image = Image.open(io.BytesIO(page_of(lambda: chart("both", series)).export("both", "PNG"))).convert("RGB")
    counts = {"#" + bytes(colour).hex(): count for count, colour in image.getcolors(10**6)}
    assert counts[hex_colour(GROUND)] > 200 and counts[hex_colour(LIFTED)] > 200


def test_a_charts_export_keeps_its_thresholds_and_its_step(page_of):
    series = [Series("density", [0, 4], [1, 1])]
    reader = page_of(lambda: chart("plot", series, follows=STEP, cursor=[0.5, 3], handles=[1, 2]))
    reader.page.keyboard.press("ArrowRight")
    (left, _), (right, _) = reader.inspect("plot")["series"][0]["points"]
    paths = ElementTree.fromstring(reader.export("plot", "SVG")).iterfind(".//{*}g[@class='shapelayer']//{*}path")
    places = [float(each.get("d")[1:].split(",")[0]) for each in paths]
    assert [4 * (x - left) / (right - left) for x in places] == pytest.approx([1, 2, 3], abs=0.02)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed")
def test_tikz_compiles_whatever_the_names(page_of, tmp_path):
    names = ["α", "Ωμ₁²", "Zoë Łukasz ą", "東京", "🙂", r"\end{x}$&#%_^~", "x′ ≤ ½", '"a"--`b`<|>', "ẞþ\u00a0−1"]
    scene = Scene(names, [(0, 1)], [(at % 3, at // 3) for at in range(9)], "grid")
    tikz = page_of(lambda: graph_view("names", scene)).export("names", "TikZ").decode()
    assert tikz.count(r"\node") == len(names) and r"{$\alpha$}" in tikz
    paper = "\n".join([r"\documentclass{article}\usepackage{tikz}\begin{document}", tikz, r"\end{document}"])
    (tmp_path / "paper.tex").write_text(paper, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout


OVERLAY = """export default ({ data, points, step }) =>
  points.map(([x, y]) => ({ x, y: y - 40, text: data[step], size: 12, fill: "#000000" }));"""
OWN_VIEW = """import { axes, chip, draggable, figure, scale, svg } from "web/svg.js";
export default function dot(root, link) {
  let at = 0.5;
  const view = figure(root, link, ({ width, height, theme }) => {
    const [x, y] = [scale([0, 1], [60, width - 60]), scale([-1, 1], [height - 40, 12])];
    const handle = draggable(root, ([pixel]) => ((at = x.invert(pixel)), view.redraw()));
    const dot = svg("g", { ...handle, "data-tip": at.toFixed(1) }, chip(x(at), y(0), 1));
    return [axes(x, y, ["across", "up"], theme), dot];
  });
  return view;
}"""


def test_a_lab_draws_over_a_graph_and_has_views_of_its_own(page_of, monkeypatch):
    monkeypatch.setitem(offline._modules(), "web/lab/words.js", OVERLAY)
    monkeypatch.setitem(offline._modules(), "web/lab/dot.js", OWN_VIEW)

    def draw():
        scene = path(Frame([0, 1, 0]), overlay=Overlay("lab/words", ["early", "late"]))
        graph_view("path", scene, follows=STEP, height=0.4)
        mount("lab/dot", "dot", {}, height=0.5)

    reader = page_of(draw)
    reader.page.keyboard.press("ArrowRight")
    assert reader.export("path", "SVG").count(b">late<") == 3
    reader.page.locator(".ll-lab-dot .ll-draggable").hover()
    assert reader.inspect("path")["glowing"] == [1]
    box, mouse = reader.view("dot").bounding_box(), reader.page.mouse
    mouse.down()
    mouse.move(box["x"] + box["width"] - 60, box["y"] + 20, steps=3)
    mouse.up()
    reader.page.locator(".ll-draggable").hover()
    assert reader.view("dot").locator(".ll-tip").inner_text() == "1.0"
    words = {node.text for node in ElementTree.fromstring(reader.export("dot", "SVG")).iterfind(".//{*}text")}
    assert {"across", "up", "0.5", "−1", "B"} <= words
    assert Image.open(io.BytesIO(reader.export("dot", "PNG"))).width == 3 * box["width"]
