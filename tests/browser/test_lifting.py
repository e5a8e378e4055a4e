"""Each view of the Lifting lab, used as a visitor does."""

import csv
import gzip
import io
import math
from pathlib import Path

import pytest

from liftlab.core import lift
from liftlab.core.files import Source

FILES = Path(__file__).parent.parent / "models" / "files"
ISING = {"graph.name": "mckay", "lifting.model": "ising"}
SMOKERS = {"graph.name": "mckay", "lifting.model": "smokers"}
SOLVE = {"lifting.view": "solve"}


def lit(visitor, key):
    shown = visitor.inspect(key)
    edges = [tuple(sorted(shown["names"][end] for end in shown["edges"][edge])) for edge in shown["lit_edges"]]
    return sorted(shown["names"][node] for node in shown["lit"]), sorted(edges)


def words(visitor, key):
    return {shape["text"] for shape in visitor.inspect(key)["words"]}


def test_the_meeting_folds_shatters_and_grows_to_a_million(visitor):
    formula = visitor.open("lifting").inspect("both-lps")
    assert not formula["failed"] and formula["tex"].count("= 5") == 2 and " ms" not in visitor.text()
    assert "−12 = 10 × −1.2" in visitor.text()
    assert visitor.cells("lp-sizes") == [["Ground", "25", "45"], ["Lifted", "4", "5"]]
    assert {"5 × Talks", "5 × Happy", "10 factors", "5 factors"} <= words(visitor, "lifted")
    assert visitor.click("First").inspect("lifting")["classes"][:10] == [0] * 10
    assert visitor.click("Forward").inspect("lifting")["classes"][:10] == [0] * 5 + [1] * 5
    assert {"hears", "4 ×"} <= words(visitor, "lifted")
    assert len(set(map(tuple, visitor.click("Forward").inspect("lifted")["points"][4:]))) == 25
    assert len(set(map(tuple, visitor.click("Forward").inspect("lifted")["points"][4:]))) == 4

    assert visitor.click_node("lifting", "Talks(Ann)").tile("Upper bound") == "3.6"
    assert {"Talks(Ann) = true", "4 × Talks"} <= words(visitor, "lifted")
    assert visitor.click_node("lifting", "Talks(Ann)").tile("Upper bound") == "4"
    assert visitor.click_node("lifting", "Talks(Ann)").tile("Classes of variables") == "2"

    assert "499,999,500,000 factors" in words(visitor.select("People", "1,000,000"), "lifted")
    assert "999,999 × Talks" in words(visitor.click_node("lifted", "class A"), "lifted")
    assert {"12 variables", "18 factors"} <= words(visitor.click("Frucht"), "lifted")


def test_the_lp_is_written_out_twice(visitor):
    visitor.open("lifting").click("LP")
    assert visitor.cells("lifted-lp")[0] == ["2 r[A] − r[C] ≤ 1", "10 rows"] and len(visitor.cells("ground-lp")) == 45
    visitor.view("lifted-lp").locator("tbody tr").first.hover()
    assert visitor.settle().view("ground-lp").locator(".ll-pointed").count() == 10


def test_smokers_is_solved_ground_and_lifted_at_two_levels(visitor):
    visitor.open("lifting", SMOKERS | SOLVE)
    assert [row[:4] for row in visitor.cells("sizes")] == [
        ["Ground", "208", "208", "−3.1"],
        ["Lifted", "31", "31", "−3.1"],
    ]
    shown = visitor.inspect("solution")
    assert shown["classes"][:8] == [0, 0, 1, 0, 0, 1, 0, 0] and shown["values"][:8] == [0.5] * 8
    assert [len(series["y"]) for series in visitor.inspect("ground-and-lifted")["series"]] == [3, 3]

    ground, lifted = visitor.click("1").cells("sizes")
    assert (ground[1], ground[3], lifted[3]) == ("85,400", "−4.7", "−4.7")
    assert visitor.inspect("solution")["classes"][:8] == [0, 0, 1, 2, 2, 1, 0, 0]
    assert visitor.inspect("solution")["points"] == shown["points"]

    assert visitor.select("Graph", "Frucht").tile("Upper bound") == "−4.4"
    assert visitor.click("Level 0").cells("sizes")[0][1] == "456"
    visitor.page.get_by_role("slider", name="Cancer").first.focus()
    ground, lifted = visitor.press("ArrowRight").cells("sizes")
    assert ground[3] == lifted[3] == "0.6"  # each of the twelve has Cancer with belief ½


def test_a_level_with_too_many_rows_is_solved_lifted_and_refused_ground(visitor):
    visitor.open("lifting", SMOKERS | SOLVE | {"lifting.observed": False, "lifting.level": 2})
    ground, lifted = visitor.cells("sizes")
    assert (ground[1], ground[3]) == (f"{sum(math.comb(80, size) for size in range(1, 5)):,}", "not solved")
    assert 2.7 < float(lifted[3]) < 4.53  # between the MAP value and level 1
    assert "the limit lp-entries" in visitor.click("Solve the ground problem too").errors()[0]
    assert visitor.tile("Upper bound") == lifted[3]


def test_the_whole_lp_can_be_solved(visitor):
    visitor.open("lifting", ISING | SOLVE | {"graph.name": "frucht", "lifting.level": 1})
    assert int(visitor.cells("sizes")[1][2]) < 298 and visitor.tile("Upper bound") == "12"
    visitor.click("Advanced").click("Solve the whole LP")
    assert [row[1:4] for row in visitor.cells("sizes")] == [["298", "298", "12"]] * 2


def test_the_hierarchy_descends_to_the_map_value(visitor):
    k5 = {"graph.name": "complete", "graph.parameters": {"n": 5}, "lifting.view": "hierarchy", "lifting.level": 2}
    table = {row[0]: row for row in visitor.open("lifting", ISING | k5).cells("hierarchy")}
    values = {
        "Level 0": "10",
        "Cycles": "3.33333",
        "Level 1": "3.33333",
        "Level 2": "3.33333",
        "Level 3": "2",
        "Exact": "2",
    }
    assert {name: table[name][5:7] for name in values} == {name: [value] * 2 for name, value in values.items()}
    assert table["Level 1"][2:5] == ["25", "3", "25 / 3"] and table["Exact"][2:5] == ["–"] * 3
    assert table["BP"][2:4] == ["20", "2"] and table["MPLP"][5:7] == ["10", "10"]
    assert visitor.inspect("size-and-tightness")["series"][0]["x"] == [20, 15, 15, 25, 30, 31]
    visitor.select("Partition", "The paper's (k+2)-WL")
    assert [row[1] for row in visitor.cells("hierarchy")][2:] == ["2-WL", "3-WL", "3-WL", "4-WL", "5-WL", "orbits"]
    visitor.view("hierarchy").get_by_text("Exact").click()
    assert visitor.settle().state()["lifting.level"] == "exact"


def test_messages_are_played_and_equal_the_ground_run(visitor):
    visitor.open("lifting", SMOKERS | {"lifting.view": "messages"})
    ground, lifted = visitor.inspect("convergence")["series"]
    assert lifted["y"] == pytest.approx(ground["y"], abs=1e-12) and lifted["y"][-1] < 1e-8
    final = visitor.inspect("beliefs")["values"]
    assert visitor.inspect("lifted-beliefs")["badges"][0] == f"{final[0]:.2f}"
    assert visitor.click("First").inspect("beliefs")["values"][0] == pytest.approx(0.0759, abs=1e-4) != final[0]
    bounds = visitor.click("MPLP").inspect("bound")["series"][1]["y"]
    assert bounds[0] > 0 and bounds[-1] == pytest.approx(-3.1, abs=1e-3)


def test_a_lifted_variable_lights_its_ground_tuples(visitor):
    visitor.open("lifting", ISING | {"lifting.view": "matrix"})
    shapes = [visitor.inspect(f"matrix-{name}")["shape"] for name in ("ground", "sorted", "b", "lifted")]
    assert shapes == [[27, 17], [27, 17], [17, 4], [5, 4]]
    assert lit(visitor.click_cell("matrix-lifted", 0, 1), "members") == (["3", "6"], [])
    assert lit(visitor.click_edge("members", "1", "2"), "members")[1] == [("1", "2"), ("4", "5"), ("7", "8")]
    assert visitor.cells("constraints")[0] == ["2 r[A] − r[C] ≤ 1", "3", "μ[1] + μ[2] − μ[1,2] ≤ 1"]


def test_an_entry_is_taken_apart(visitor):
    visitor.open("lifting", ISING | {"lifting.view": "locality"}).click_cell("entries", 3, 2)
    assert (visitor.tile("This LP is k-local for"), visitor.tile("This entry")) == ("k = 2", "1")
    assert "The whole row is μ[1] + μ[3] − μ[1,3] ≤ 1." in visitor.text()
    assert visitor.cells("locality")[1][1] == "(1, 3, 3)" and visitor.cells("locality")[3][1].startswith("(1, 2, 2)")
    assert lit(visitor, "induced") == (["1", "3"], [("1", "3")]) and visitor.inspect("anonymous")["edges"] == [[0, 1]]
    assert visitor.click("1").tile("This LP is k-local for") == "k = 3"


def test_a_wrong_partition_is_mended_with_the_mouse_and_comes_back_as_a_file(visitor):
    visitor.open("lifting", ISING | {"lifting.view": "debug", "lifting.field": 2.0})
    assert [visitor.tile(name) for name in ("Classes", "Your optimum", "True optimum", "Lost")] == ["2", "9", "11", "2"]
    assert "μ[1] and μ[3] are merged" in visitor.text() and visitor.inspect("proposal")["ringed"] == [0, 2]

    wrong = visitor.click("Download").download("Lifted LP (MPS)").decode()
    assert lift(Source("wrong.mps", wrong)).objective == pytest.approx(9)
    visitor.press("Escape")

    assert visitor.click_node("proposal", "3").click_node("proposal", "6").click("Split off").tile("Classes") == "3"
    assert "No, it is invalid" in visitor.text() and "Not equitable" in visitor.text()
    assert (visitor.click("Repair").tile("Classes"), visitor.tile("Lost")) == ("4", "0")
    saved = visitor.click("File").download("These classes (CSV)")
    visitor.press("Escape").click_edge("proposal", "1", "2").click_edge("proposal", "3", "4").click("Merge classes")
    assert visitor.tile("Classes") == "3" and "Not equitable" in visitor.text()

    visitor.click("File").upload("Partition file", "bad.csv", "μ[1],1\nμ[9],1")
    assert "line 2" in visitor.errors()[0] and visitor.tile("Classes") == "3"
    assert visitor.upload("Partition file", "mine.csv", saved).tile("Classes") == "4"
    assert "The partition is equitable" in visitor.text()


def test_a_wrong_partition_is_called_invalid_though_it_loses_nothing(visitor):
    assert visitor.open("lifting", {"lifting.view": "debug"}).tile("Lost") == "0"
    assert "No, it is invalid" in visitor.text() and "The two optima are equal here" in visitor.text()
    assert "Yes, it is valid" in visitor.click("Repair").text()


def test_the_evidence_that_parts_two_variables_is_named(visitor):
    visitor.open("lifting", SMOKERS | {"lifting.view": "why"}).click_node("why", "Smokes(1)").click_node(
        "why", "Smokes(6)"
    )
    assert "They would merge without" in visitor.text() and "bounds differ" in visitor.cells("reasons")[-1][1]
    assert any(name.startswith("Friends(6,") for name in lit(visitor.click("Last"), "why")[0])
    assert "can be merged" in visitor.fill("apart from", "Smokes(4)").text()
    assert "no variable Smokes(9)" in visitor.fill("apart from", "Smokes(9)").errors()[0]


def test_the_papers_figures(visitor):
    visitor.open("lifting", {"lifting.view": "figures"})
    counts = [len(set(visitor.inspect(f"{name}-{k}-WL")["classes"])) for name in ("frucht", "mckay") for k in (1, 2)]
    assert counts == [1, 12, 2, 3]
    assert visitor.click("Fig. 4a").inspect("fig4-variables")["series"][0]["y"] == [456, 790_412, 208, 85_400]
    ground, lifted = visitor.click("Fig. 4b").inspect("fig4-sweep")["series"]
    assert lifted["y"] == pytest.approx(ground["y"]) and len(set(lifted["y"])) > 3


def test_downloads_are_solved_again_to_the_same_optimum(visitor):
    visitor.open("lifting", ISING | {"lifting.level": 1}).click("Download")
    for label, size in (("Ground LP (MPS)", 92), ("Lifted LP (MPS)", 28)):
        again = lift(Source("again.mps", visitor.download(label).decode()), ground=True)
        assert (again.ground.variables, again.objective) == (size, pytest.approx(5))
    classes = list(csv.DictReader(io.StringIO(visitor.download("Partition (CSV)").decode("utf-8-sig"))))
    assert len(classes) == 92 and len({row["class"] for row in classes}) == 28
    assert visitor.download("Solution (CSV)").decode().splitlines()[1].startswith("1,A,0.5")


def test_a_network_is_edited_and_keeps_its_last_good_picture(visitor, new_visitor):
    visitor.open("lifting").select("Model", "Markov logic network")
    text = "thing = {A, B, C}\nOn(thing)\n2 On(x)\n"
    assert "parties.db, line 1" in visitor.fill("Model text", text).errors()[0] and visitor.tile("Upper bound") == "2.5"
    assert visitor.fill("Evidence text", "?On(A)\nOn(B)").tile("Upper bound") == "4"
    assert visitor.fill("Query predicates", "On").tile("Upper bound") == "6"
    assert (
        "line 4" in visitor.fill("Model text", f"{text}1 On(x) ^ ^").errors()[0] and visitor.tile("Upper bound") == "6"
    )
    assert visitor.labelled_as_earlier() and visitor.fill("Model text", "").labelled_as_earlier()
    assert not visitor.fill("Model text", f"{text}!On(B).").labelled_as_earlier()
    assert visitor.tile("Upper bound") == "infeasible" and "no assignment satisfies the evidence" in visitor.text()
    assert new_visitor().visit(visitor.share()).tile("Upper bound") == "infeasible"


def test_uploads(visitor):
    def upload(label, name):
        return visitor.upload(label, name, (FILES / name).read_bytes())

    visitor.open("lifting").click("Upload a model")
    assert "has no constants" in upload("Model file", "smokers.mln").errors()[0]
    expected = lift(FILES / "smokers.mln", FILES / "mckay.db").objective
    assert upload("Evidence file", "mckay.db").tile("Upper bound") == f"{expected:g}"
    assert (
        "line 1" in upload("Evidence file", "broken.db").errors()[0] and visitor.tile("Upper bound") == f"{expected:g}"
    )
    assert upload("Model file", "unbounded.mps").tile("Optimum") == "unbounded"
    visitor.upload("Model file", "half.lp.gz", gzip.compress(b"Maximize\n x\nSubject To\n 2 x <= 1\nGeneral\n x\nEnd"))
    assert visitor.tile("Optimum") == "0.5" and "1 integer column" in visitor.text()


def test_names_stay_text(visitor):
    names = ["<b>x</b>", "*y*$z$", "=1+1"]
    graph = {"name": "odd.csv", "text": f"source,target\n{names[0]},{names[1]}\n{names[1]},{names[2]}\n"}
    visitor.open("lifting", ISING | SOLVE | {"graph.name": "own", "graph.file": graph})
    assert [row[0] for row in visitor.cells("variables")] == names
    assert "'=1+1" in visitor.click("Download").download("Solution (CSV)").decode()
    assert "μ[<b>x</b>] and μ[*y*$z$] are merged" in visitor.press("Escape").click("Debug").text()
