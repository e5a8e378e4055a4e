"""Each view of the Integration lab, as a visitor uses it."""

import csv
import io

import pytest

from liftlab.core import wmi
from liftlab.core.files import Source
from liftlab.core.integration.gallery import EXAMPLES
from tests.estimates import families

TRIANGLE = "real x, y, z in [0, 1]\ny < x\nz < y\nweight x + y\n"
Z = "Total weight Z"


def open_lab(visitor, view="problem", **values):
    settings = {"view": view, **values}
    return visitor.open("integration", {f"integration.{name}": value for name, value in settings.items()})


def under(visitor, label):
    return visitor.page.locator(f'.ll-tile[data-label="{label}"] small').inner_text()


def exactly(visitor, label=Z):
    return under(visitor, label).removeprefix("exactly ")


def rows(visitor, key, tone=None):
    return [row["text"].replace("\xa0", " ") for row in visitor.inspect(key)["rows"] if tone in (None, row["tone"])]


def series(visitor, key):
    return {each["name"]: each for each in visitor.inspect(key)["series"]}


def edges(visitor, key, which=None):
    shown = visitor.inspect(key)
    chosen = shown["edges"] if which is None else [shown["edges"][edge] for edge in shown[which]]
    return {"".join(sorted(shown["names"][end] for end in edge)) for edge in chosen}


def test_typing_a_clause_closes_a_loop_and_the_copy_comes_to_agree(visitor):
    open_lab(visitor, view="cut", text=TRIANGLE)
    assert (exactly(visitor), visitor.view("agreement").count()) == ("5/24", 0)
    assert visitor.inspect("gap")["tex"].endswith("2 - 3 + 1 = 0")
    closed = TRIANGLE + "x < 2 * z"
    visitor.fill("Problem", closed)
    assert (len(visitor.inspect("primal-graph")["names"]), len(edges(visitor, "primal-graph", "dashed"))) == (4, 1)
    assert float(under(visitor, Z).split()[-1]) == pytest.approx(wmi(closed).z, rel=1e-5)
    own, copy = visitor.inspect("agreement")["masses"]
    assert (sum(own), copy) == (pytest.approx(1, abs=1e-4), pytest.approx(own, abs=3e-4))

    own, copy = visitor.click("First").inspect("agreement")["masses"]
    gap = max(abs(a - b) for a, b in zip(own, copy, strict=True))
    assert float(visitor.inspect("gap")["tex"].split()[-1]) == pytest.approx(gap, abs=1e-4)
    assert gap > 0.05


def test_the_opening_screen_takes_a_dragged_threshold_and_a_clicked_edge(visitor):
    shown = visitor.open("integration").inspect("agreement")
    (left, right), handle = shown["ends"], shown["handles"][0]
    visitor.drag("agreement", handle, (left + (right - left) / 10, handle[1]))
    assert visitor.state()["integration.thresholds"]["a"][0] == pytest.approx(16, abs=0.1)
    assert visitor.inspect("agreement")["masses"][0][0] < shown["masses"][0][0] / 2

    assert "cuts the graph in two, and 1 cut would do" in visitor.click_edge("primal-graph", "c", "d").text()
    assert "in two" not in visitor.click_edge("primal-graph", "a", "a'").text()
    assert "c and its copy c'" in visitor.view("agreement").text_content()
    assert "is left: remove one of its edges" in visitor.click_edge("primal-graph", "c", "c'").text()


def test_the_picture_follows_each_edit_and_outlives_an_error(visitor, new_visitor):
    open_lab(visitor, example="squads")
    assert exactly(visitor, "Pr(T1 > T2)") == "974481/1673800"
    assert visitor.view("problem").locator(".ll-keyword").first.inner_text() == "real"
    visitor.fill("Problem", TRIANGLE)
    assert (exactly(visitor), edges(visitor, "primal-graph")) == ("5/24", {"xy", "yz"})

    broken = TRIANGLE + "x < < z"
    visitor.fill("Problem", broken)
    for each in (visitor, new_visitor().visit(visitor.page.url)):
        assert each.errors() == ["line 5, column 5: expected a number, a name or a bracket, but found <"]
        assert each.view("problem").locator(".ll-wrong-line .ll-wrong").inner_text() == "<"
        assert each.view("problem").locator("textarea").input_value() == broken
        assert (exactly(each), edges(each, "primal-graph")) == ("5/24", {"xy", "yz"})
        assert each.labelled_as_earlier()
    visitor.fill("Problem", TRIANGLE + "x < 2 * z")
    assert (visitor.errors(), edges(visitor, "primal-graph")) == ([], {"xy", "yz", "xz"})


def test_an_emptied_editor_shows_no_answer(visitor):
    open_lab(visitor, text=TRIANGLE)
    assert "Read as formula text; 3 reals" in visitor.text()
    visitor.fill("Problem", "")
    assert "5/24" not in visitor.text()
    assert "5/24" not in visitor.fill("Problem", "real x in").text()


def test_a_refused_weight_file_is_not_applied_later(visitor):
    open_lab(visitor, text=TRIANGLE).click("Upload a file")
    visitor.select("The file holds", "A weight").upload("Problem file", "w.wmi", "2 * w")
    assert visitor.errors()
    assert exactly(visitor.press("Escape").fill("Problem", "real w in [0, 3]")) == "3"


def test_recoin_is_contradicted_in_words(visitor):
    open_lab(visitor, example="friends", method="recoin")
    assert "It DISAGREES with the exact answer: Z is 40 % too low" in visitor.text()
    assert set(series(visitor.click("Marginals"), "marginal-0")) == {"exact", "ReCoIn"}
    assert "In the end it DISAGREES with the exact answer" in visitor.click("Relax and compensate").text()


def test_the_interval_narrows_live_and_cancel_keeps_it(visitor):
    open_lab(visitor, text=TRIANGLE, method="sampling")
    visitor.view("problem").locator("textarea").fill(families.rods(14, 0.073).text)
    visitor.page.get_by_text("Narrowing the intervals").wait_for(timeout=120_000)
    visitor.page.get_by_role("button", name="Cancel").click()
    visitor.page.get_by_text("Stopped early").first.wait_for()
    assert "95 % interval" in visitor.settle().text()
    assert visitor.tile(Z).startswith("≈")


def test_a_click_shows_what_lies_behind_a_node_or_an_edge(visitor):
    open_lab(visitor, text=TRIANGLE).click_edge("primal-graph", "x", "y")
    assert rows(visitor, "behind") == ["y < x", "weight x + y"]
    assert visitor.view("problem").locator(".ll-lit-line").all_inner_texts() == ["y < x", "weight x + y"]
    visitor.click_node("primal-graph", "z")
    assert rows(visitor, "behind") == ["0 <= z <= 1", "z < y"]
    assert series(visitor, "marginal")["z"]["y"][0] == pytest.approx(12 / 5)


def test_the_region_is_shaded_and_the_query_is_its_hatched_share(visitor):
    open_lab(visitor, text="real x, y, z in [0, 1]\ny < x\nz < y\nquery x > 1/2")
    assert visitor.inspect("ratio")["tex"].endswith(r"\frac{0.145833}{0.166667} = 0.875")
    region = visitor.view("region")
    whole, hatched = (region.locator(part).bounding_box() for part in ("image", "[data-topic=query]"))
    assert hatched["x"] == pytest.approx(whole["x"] + whole["width"] / 2, abs=1)
    visitor.page.mouse.move(whole["x"] + 0.9 * whole["width"], whole["y"] + 0.4 * whole["height"])
    assert float(region.locator(".ll-tip").inner_text().split()[-1]) == pytest.approx(0.6, abs=0.02)  # z has room y

    visitor.select("Up", "Up: z").click("Samples")
    assert (rows(visitor, "behind")[0][:4], region.locator("circle").count()) == ("None", 400)
    assert "the query holds" not in visitor.select("Across", "Across: y").text()


def test_a_dragged_slice_traces_the_message(visitor):
    shown = open_lab(visitor, view="slices").inspect("slice")
    assert rows(visitor, "formula") == ["a − 12", "6", "−a + 28"]
    assert (shown["breaks"], set(shown["corners"])) == ([18, 22], {15, 18, 22, 25})
    (left, right), handle, state = shown["ends"], shown["handle"], visitor.state()
    shown = visitor.drag("slice", handle, (left + (right - left) / 10, handle[1])).inspect("slice")
    assert (shown["at"], shown["value"]) == (pytest.approx(16, abs=0.05), pytest.approx(shown["at"] - 12))
    assert visitor.state() == state
    assert "The slice at a " not in visitor.press("ArrowRight").view("slice").text_content()
    assert "exp is no polynomial" in visitor.select("Example", EXAMPLES["sensors"].title).text()


def test_problems_without_a_density(visitor):
    open_lab(visitor, text="real x, y in [0, 1]\nx < y\nx > 0.1\ny < x")
    assert (exactly(visitor), rows(visitor, "conflict")) == ("0", ["x < y", "y < x"])
    visitor.fill("Problem", "real x in [0, 1]\ngiven x > 2\nquery x < 1")
    assert "evidence has measure zero" in visitor.errors()[0]
    visitor.fill("Problem", "real x in [0, 3]\nweight x - 1\nquery x > 1")
    assert (exactly(visitor), exactly(visitor, "Z(x > 1) / Z")) == ("3/2", "4/3")
    assert "no density" in visitor.text()
    assert not visitor.view("marginal").count()
    visitor.fill("Problem", "real x\nx > 0")
    assert "x is unbounded" in visitor.errors()[0]


def test_files_in_and_out(visitor):
    open_lab(visitor, example="squads").click("Upload a file")
    visitor.upload("Problem file", "bad.smt2", "(declare-const x Real)\n(assert (< x y))")
    assert "bad.smt2, line 2" in visitor.errors()[0]
    assert exactly(visitor, "Pr(T1 > T2)") == "974481/1673800"
    name = "<img src=x>*a*"
    visitor.upload("Problem file", "good.smt2", f"(declare-const |{name}| Real)\n(assert (< 0 |{name}| 3))")
    assert (exactly(visitor), visitor.inspect("primal-graph")["names"]) == ("3", [name])
    assert f"Marginal of {name}" in visitor.view("marginal").text_content()
    visitor.select("The file holds", "A weight").upload("Problem file", "w.wmi", f'2 * "{name}"')
    assert exactly(visitor) == "9"

    visitor.press("Escape").select("Example", EXAMPLES["relay"].title).click("Save as")
    for form in ("SMT-LIB", "Density JSON for pywmi", "Density JSON for wmpy"):
        saved = visitor.select("Format", form).download("Download").decode()
        assert wmi(Source("saved", saved)).z_fraction == exactly(visitor)


def test_marginals_exact_and_estimated(visitor):
    open_lab(visitor, text=TRIANGLE, view="marginals")
    assert rows(visitor, "formula") == ["4 x³"]
    x = series(visitor, "marginal-0")["x"]
    assert x["y"] == pytest.approx([4 * at**3 for at in x["x"]])
    visitor.select("Method", "Sampling, with intervals")
    assert "Marginal of x, by sampling" in visitor.view("marginal-0").text_content()
    assert visitor.view("marginal-0").locator(".errorbar").count() > 10
    assert visitor.click("Two variables").tile(Z).startswith("≈ 0.2")


def test_stepping_through_messages(visitor):
    open_lab(visitor, text=TRIANGLE, view="messages")
    seen = {}
    for _ in range(4):
        seen[visitor.inspect("formula")["title"].split(":")[0]] = rows(visitor, "formula")
        last = visitor.inspect("message")["series"][0]
        visitor.press("ArrowRight")
    assert (seen["z → y"], seen["x → y"], len(seen)) == (["y"], ["(−3 y² + 2 y + 1) / 2"], 4)
    assert max(last["y"]) == 1
    visitor.select("Example", EXAMPLES["meetings"].title)
    assert "terms" in visitor.inspect("formula")["title"]


def test_hardness_and_both_demonstrations(visitor):
    open_lab(visitor, view="hardness", example="random", shape="path", size=12)
    assert all(part in visitor.inspect("measures")["tex"] for part in ("width} = 1", "diameter} = 11", "long tree"))
    visitor.select("Shape", "cycle")
    assert "loopy: hard" in visitor.inspect("measures")["tex"]
    assert len(visitor.inspect("structure")["lit_edges"]) == 12
    assert series(visitor, "map")["this problem"]["y"] == [2]

    visitor.click("Why long trees are hard").fill("Numbers", "1, 2, 4, 7, 8").fill("Target", 15)
    assert (visitor.tile("By the integral"), visitor.tile("Counted directly")) == ("2", "2")
    assert r"\frac{2}{3125}" in visitor.inspect("count")["tex"]
    assert series(visitor, "pieces")["pieces"]["y"][:3] == [8, 24, 60]
    visitor.click("Small loops")
    assert (visitor.tile("By the integral"), len(visitor.inspect("messages")["names"])) == ("2", 9)
    assert "x is not a whole number" in visitor.fill("Numbers", "1 x").errors()[0]


def test_the_lines_of_algorithm_1_and_clicking_edges(visitor):
    open_lab(visitor, view="relax", example="squads").click("Open an example with a loop").press("ArrowRight")
    assert (edges(visitor, "relaxation", "dashed"), rows(visitor, "model", "lit")) == ({"ae"}, ["abs(e - a) < 4"])
    visitor.click_edge("relaxation", "a", "e")
    assert "is left: remove one of its edges" in visitor.text()
    assert len(visitor.inspect("relaxation")["lit_edges"]) == 5
    visitor.click_edge("relaxation", "b", "c").press("ArrowRight")
    assert "augmentModel" in rows(visitor, "algorithm", "lit")[0]
    assert rows(visitor, "model", "lit") == ["b = b'", "15 <= b' <= 25", "abs(b' - c) < 3"]
    visitor.click_node("relaxation", "b'")
    assert "abs(b - c') < 3" in rows(visitor, "model")
    visitor.press("ArrowRight", "ArrowRight")
    assert [text[:8] for text in rows(visitor, "model", "lit")] == ["weight 1"] * 8
    visitor.click("Original (Zeng et al.)").click("Options").select("Edges to cut", "Cut every edge")
    assert visitor.inspect("algorithm")["title"] == "Algorithm 1 of Zeng et al."
    assert len(visitor.inspect("relaxation")["names"]) == 10


def test_scrubbing_the_compensation_and_dragging_a_threshold(visitor):
    open_lab(visitor, view="compensate", iteration=0)
    before = series(visitor, "other-marginal")["ReCoIn"]["y"]
    assert series(visitor.click("Last"), "other-marginal")["ReCoIn"]["y"] != before
    assert "converged" in visitor.text()
    assert all(each["y"][-1] < 1e-4 < each["y"][0] for each in series(visitor, "mismatches").values())
    assert len(series(visitor, "weights")) == 8

    visitor.page.get_by_role("slider", name="Thresholds for each copy").press("ArrowLeft")
    shown = visitor.settle().inspect("copied-marginal")
    assert len(shown["handles"]) == 3
    (left, _), *_, (right, _) = shown["series"][0]["points"]
    start, end = (left + (right - left) * (at - 15) / 10 for at in (shown["handles"][0], 16))
    visitor.drag("copied-marginal", (start, 120), (end, 120))
    assert visitor.inspect("copied-marginal")["handles"][0] == pytest.approx(16, abs=0.1)
    assert "Marginal of c" in visitor.click_node("compensation", "c").view("other-marginal").text_content()

    visitor.select("Example", EXAMPLES["meetings"].title)
    costs = [float(row[1]) for row in visitor.cells("removed-edges")]
    assert len(costs) == 3
    assert costs == sorted(costs, reverse=True)


def test_an_oscillating_run_says_so(visitor):
    pairs = [f"weight 30 if {a} xor {b}" for at, a in enumerate("pqrs") for b in "pqrs"[at + 1 :]]
    text = "\n".join(["bool p, q, r, s", "weight 2 if p", *pairs])
    open_lab(visitor, view="compensate", text=text, damping=0.0, strategy="every")
    assert "OSCILLATES" in visitor.page.locator(".ll-warning").inner_text()


def test_the_comparison(visitor):
    open_lab(visitor, view="compare", example="ring")
    methods = ["exact", "no compensation", "original rule", "corrected rule", "sampling"]
    assert list(series(visitor, "marginals")) == methods
    table = list(csv.reader(io.StringIO(visitor.download("CSV").decode("utf-8-sig"))))[1:]
    assert [row[0] for row in table] == methods
    none, poster, corrected = (float(row[-1]) for row in table[1:4])
    assert none > poster > 2 * corrected
    by_k = series(visitor, "error-by-k")["corrected rule"]
    assert by_k["y"][by_k["x"].index(4)] == pytest.approx(corrected, rel=0.05)
    assert series(visitor, "error-by-iteration")["corrected rule"]["y"][0] == pytest.approx(none, rel=0.05)
    z = series(visitor, "z-by-k")
    assert z["corrected rule"]["y"][-1] == pytest.approx(z["exact"]["y"][0], abs=0.01)
