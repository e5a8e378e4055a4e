"""What every page shares: undo, presenting, themes, and the ways of keeping work."""

import itertools
import json
import random
from urllib.parse import urlsplit

import numpy as np
import pytest

from tests.browser.driver import serving

PAIRS = {"refinement.k": 2}
MCKAY = PAIRS | {"graph.name": "mckay"}


def big_graph():
    """An edge list that no link can hold."""
    numbers = random.Random(0)
    names = [f"{numbers.getrandbits(160):x}" for _ in range(400)]
    return "".join(f"{a} {b}\n" for a, b in itertools.pairwise(names))


def test_keys_step_and_play(visitor):
    visitor.open("refinement", MCKAY)
    assert len(set(visitor.press("ArrowRight").inspect("refinement")["classes"])) == 2
    assert len(set(visitor.press("ArrowLeft").inspect("refinement")["classes"])) == 1
    visitor.press("Space").page.get_by_text("Round 2", exact=True).wait_for()
    assert visitor.settle().state()["refinement.round"] == 2


def test_keys_step_straight_after_choosing_a_graph(visitor):
    assert visitor.open("refinement").select("Graph", "Path").press("ArrowRight").state()["refinement.round"] == 1


def test_undo_and_redo(visitor):
    visitor.open("refinement").click("2-WL").select("Graph", "Petersen")
    assert visitor.press("Control+z").state() == {"refinement.k": 2}
    assert visitor.press("Control+z").state() == {}
    assert visitor.press("Control+y").tile("Classes of nodes") == "6"


def test_undo_takes_back_only_work_in_the_lab_on_the_screen(visitor):
    visitor.open("refinement").click("2-WL").go("Integration").fill("Problem", "0 <= x <= 1").go("Refinement")
    assert visitor.press("Control+z").press("Control+z").state() == {"integration.text": "0 <= x <= 1"}
    assert visitor.go("Integration").press("Control+z").state() == {}
    assert visitor.go("Refinement").press("Control+y").state() == PAIRS


def test_typing_a_graph_can_be_undone(visitor):
    visitor.open("refinement", {"graph.name": "own"}).fill("Graph text", "a b").fill("Graph text", "a b\nb c")
    assert visitor.press("Control+z").inspect("refinement")["names"] == ["a", "b"]
    assert visitor.press("Control+z").state() == {"graph.name": "own"}


def test_an_answer_for_earlier_text_is_labelled_and_so_is_its_script(visitor):
    assert not visitor.open("integration").fill("Problem", "0 <= x <= 37").labelled_as_earlier()
    assert visitor.fill("Problem", "0 <= x <").labelled_as_earlier()
    visitor.click("Python").page.locator("code").get_by_text("0 <= x <= 37").wait_for()
    assert "These lines reproduce the dimmed result" in visitor.text()


def test_presenting_puts_the_editing_tool_away(visitor):
    visitor.open("refinement").click("Delete").click("Present").click_node("refinement", "3")
    assert "graph.edits" not in visitor.state()


def test_the_presenter_view_hides_the_controls_and_enlarges_the_rest(visitor):
    def measures():
        picture = visitor.view("refinement").bounding_box()
        return picture["width"], picture["height"], visitor.page.locator(".ll-tile b").first.bounding_box()["height"]

    visitor.open("refinement")
    before = measures()
    visitor.click("Present")
    assert all(now > then for now, then in zip(measures(), before, strict=True))
    assert not visitor.page.get_by_test_id("stSidebar").is_visible()
    player = visitor.view("player-refinement.round").bounding_box()
    assert player["y"] + player["height"] <= 768
    visitor.press("Escape")
    assert measures() == before


def test_the_theme_switch_reaches_the_pictures(visitor):
    visitor.open("refinement")
    visitor.page.get_by_test_id("stMainMenu").click()
    visitor.page.get_by_role("menuitemradio", name="Dark").click()
    visitor.settle()
    papers = visitor.page.locator(".ll-view").evaluate_all("roots => roots.map((root) => root.link.theme.paper)")
    assert set(papers) == {"#12161d"}


def test_a_reload_keeps_the_step_the_selection_and_dragged_nodes(visitor):
    visitor.open("refinement", PAIRS).press("ArrowRight").click_node("refinement", "3")
    x, y = visitor.inspect("refinement")["points"][3]
    before = visitor.drag("refinement", (x, y), (x, y + 40)).inspect("refinement")
    assert before["points"][3] == pytest.approx([x, y + 40], abs=8)
    after = visitor.visit(visitor.page.url).inspect("refinement")
    assert (after["classes"], after["lit"]) == (before["classes"], before["lit"])
    assert np.allclose(after["points"], before["points"], atol=1)


def test_big_work_outlives_the_server(new_visitor):
    with serving() as first:
        visitor = new_visitor(first.address).open("refinement").click("Upload a graph")
        visitor.upload("Graph file", "big.edges", big_graph()).go("Integration")
    with serving(port=urlsplit(first.address).port):
        address = visitor.page.url
        assert visitor.visit(address).go("Refinement").tile("Classes of nodes") == "200"
        assert "only in the browser where it was made" in new_visitor().visit(address).errors()[0]


def test_big_work_outlives_a_reload_and_travels_as_a_file(visitor, new_visitor):
    visitor.open("refinement").click("Upload a graph").upload("Graph file", "big.edges", big_graph())
    assert visitor.visit(visitor.page.url).tile("Classes of nodes") == "200"
    assert "too big for a link" in visitor.click("Share").text()
    work = visitor.download("Save all work to a file")
    assert json.loads(work)["liftlab"] == 2
    other = new_visitor().open().click("Open").upload("Open saved work", "work.json", work)
    other.view("refinement").wait_for()
    assert other.settle().tile("Classes of nodes") == "200"


def test_a_shared_link_holds_no_work_that_is_off_the_screen(visitor, new_visitor):
    private = {
        "graph.file": {"name": "private.edges", "text": "a b"},
        "integration.text": "0 <= private <= 1",
        "app.moved": {"another layout": {"private": [0, 0]}},
    }
    link = visitor.open("refinement", PAIRS | private).share()
    assert "private" in str(visitor.state())
    assert new_visitor().visit(link).state() == PAIRS


def test_a_bad_saved_file_leaves_the_work(visitor):
    visitor.open("refinement", PAIRS).click("Share").upload("Open saved work", "notes.json", '{"liftlab": 1}')
    assert "notes.json: this is not work saved by liftlab" in visitor.errors()[0]
    assert visitor.state() == PAIRS


def test_a_damaged_link_says_so_and_shows_the_example(visitor):
    example = visitor.open("refinement").inspect("refinement")["edges"]
    visitor.visit(visitor.open("refinement", {"graph.name": "petersen"}).page.url[:-9])
    assert "This link cannot be opened: it is damaged" in visitor.errors()[0]
    assert visitor.inspect("refinement")["edges"] == example
