"""Lessons, as a student and a lecturer meet them."""

import base64
import re
import zlib
from decimal import Decimal

import pytest

from liftlab.explorer.lessons.lesson import MATHEMATICS, built_in
from liftlab.explorer.lessons.marking import is_right
from liftlab.explorer.views.text import number

OWN = """
title = "<i>Mine</i> **now**"
lab = "refinement"
[[steps]]
text = "A path of $nodes nodes costs $$5."
set.graph.name = "path"
set.refinement.view = "rounds"
set.refinement.round = 0
question = "How many classes?"
answer = "node_classes"
[[steps]]
text = "The end."
"""
# A number that stands alone: not the 1 of "1-WL" or "T1", nor the name of a level or a round.
NUMBER = re.compile(r"(?<![\w./])(?<![Ll]evel )\d+(?:,\d{3})*(?:[./]\d+)?(?!\d*-WL|\w)")
# What the lab shows: its words, the values of its controls, and the names that its pictures write.
ON_SCREEN = """() => {
  const strip = document.querySelector('.st-key-lesson');
  strip.style.display = 'none';
  const values = [...document.querySelectorAll('input:not([type=range]), textarea')].map((box) => box.value);
  const names = [...document.querySelectorAll('.ll-graph')].flatMap((root) => root.view.inspect().names);
  const text = [document.body.innerText, ...values, ...names].join(' ; ');
  strip.style.display = '';
  return text;
}"""


def strip(visitor):
    return visitor.page.locator(".ll-lesson")


def press(visitor, name):
    strip(visitor).get_by_role("button", name=name, exact=True).click()
    return visitor.settle()


def predict(visitor, text):
    if strip(visitor).locator("input").count():
        strip(visitor).locator("input").fill(text)
        text = "Check"
    return press(visitor, text)


def numbers_not_shown(visitor, text):
    """A decimal counts as shown if the screen has it with more digits."""
    shown = {
        each.replace(",", "") for each in re.findall(r"\d+(?:,\d{3})*(?:[./]\d+)?", visitor.page.evaluate(ON_SCREEN))
    }
    decimals = [Decimal(each) for each in shown if "/" not in each and len(each) < 20]
    said = {each.replace(",", "") for each in NUMBER.findall(MATHEMATICS.sub("", text))} - shown
    return [
        each for each in said if "." not in each or Decimal(each) not in [d.quantize(Decimal(each)) for d in decimals]
    ]


@pytest.mark.parametrize("name", built_in())
def test_a_lesson_plays_to_its_end_and_says_only_numbers_that_its_scenes_show(visitor, name):
    lesson, unshown = built_in()[name], []
    visitor.open().click(lesson.title)
    for position, step in enumerate(lesson.steps):
        strip(visitor).get_by_text(f"{position + 1} of {len(lesson.steps)}").wait_for()
        before, after = lesson.scene(position, False), lesson.scene(position, True)
        assert "Back to the scene" not in strip(visitor.settle()).inner_text()
        assert not strip(visitor).locator(".katex-error").count()
        unshown += [(position + 1, "text", n) for n in numbers_not_shown(visitor, lesson.fill(step.text, before))]
        if step.question or step.task:
            asked = strip(visitor).locator(".ll-asked > b").inner_text()
            if step.question:
                truth = lesson.fact(step.answer, after)
                answer = next(each for each in step.choices or [number(truth)] if is_right(each, truth, step.tolerance))
                assert "Right: " in strip(predict(visitor, answer)).inner_text()
            else:
                assert "One way." in strip(press(visitor, "Show a solution")).inner_text()
            assert strip(visitor).locator(".ll-asked > b").inner_text() == asked
            assert strip(visitor).locator(".ll-told").count() == (0 if step.then else 1)
            explanation = lesson.fill(step.explanation, after)
            unshown += [(position + 1, "explanation", n) for n in numbers_not_shown(visitor, explanation)]
        assert not visitor.errors()
        press(visitor, "Next" if position + 1 < len(lesson.steps) else "Finish")
    strip(visitor).wait_for(state="detached")
    assert not unshown


def begin_own(visitor, work):
    return visitor.open("refinement", work).click("Lessons").upload("Open a lesson of your own", "mine.toml", OWN)


def test_a_lesson_is_handed_on_without_the_lecturers_work_and_over_the_students(visitor, new_visitor):
    work = {"graph.name": "petersen", "refinement.k": 3, "integration.text": "0 <= private <= 1"}
    assert "<i>Mine</i> **now**" in strip(begin_own(visitor, work)).inner_text()
    link = visitor.share()
    file = visitor.click("Share").download("Save the lesson to a file")
    assert not re.search(b"petersen|private", file)
    assert press(visitor.press("Escape"), "Leave").state() == work

    student, theirs = new_visitor(), {"graph.name": "frucht", "integration.text": "0 <= mine <= 1"}
    student.open("refinement", theirs).visit(link)
    assert "A path of 9 nodes costs $5." in strip(student).inner_text()
    assert not re.search("petersen|private", str(student.state()))
    assert press(student, "Leave").state() == theirs
    student.click("Share").upload("Open saved work", "lesson.liftlab.json", file)
    assert "You said 4; it is 5." in strip(predict(student, "4")).inner_text()
    assert press(student.select("Graph", "Cycle"), "Back to the scene").state()["graph.name"] == "path"
    assert press(student, "Leave").state() == theirs


def test_a_whole_lesson_is_exported_with_its_answers(visitor, tmp_path):
    state = begin_own(visitor, {"graph.name": "petersen"}).state()
    (tmp_path / "lesson.html").write_bytes(visitor.click("Share").download("Export the whole lesson as a page"))
    assert visitor.settle().state() == state
    visitor.page.goto((tmp_path / "lesson.html").as_uri())
    strip(visitor).get_by_text("A path of 9 nodes").wait_for()
    assert not strip(visitor).locator("button:visible").count()
    visitor.page.get_by_role("button", name="Next").click()
    strip(visitor).get_by_text("The answer: 5.").wait_for()


def test_previous_remembers_the_answer_and_the_scene(visitor):
    predict(begin_own(visitor, {}), "five classes").select("Graph", "Cycle")
    assert press(visitor, "Next").state()["graph.name"] == "path"
    assert "Right: 5." in strip(press(visitor.visit(visitor.page.url), "Previous")).inner_text()
    assert visitor.state()["graph.name"] == "cycle"


def test_work_in_another_lab_and_in_the_last_step_outlives_the_lesson(visitor):
    begin_own(visitor, {"graph.name": "petersen", "lifting.model": "ising"}).go("Lifting")
    assert visitor.state()["graph.name"] == "petersen"
    visitor.select("Graph", "Frucht").click("Back to the lesson")
    press(visitor, "Next").click("Delete").click_node("refinement", "0")
    assert len(press(visitor, "Finish").inspect("refinement")["names"]) == 8
    assert "Your work from before the lesson is set aside." in visitor.visit(visitor.page.url).text()
    assert visitor.click("Bring it back").click("Discard it").state() == {
        "graph.name": "frucht",
        "lifting.model": "ising",
    }


def test_a_lesson_that_was_open_in_format_1_gives_all_labs_back(visitor):
    aside = '{"graph.name": "frucht", "integration.text": "0 <= mine <= 1"}'
    state = f'{{"lesson.open": "colour-refinement", "graph.name": "path", "aside.work": {aside}}}'
    text = f'{{"liftlab": 1, "lab": "refinement", "state": {state}}}'
    link = base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")
    left = press(visitor.visit(f"{visitor.address}/refinement?s={link}"), "Leave").state()
    assert (left["graph.name"], left["integration.text"]) == ("frucht", "0 <= mine <= 1")


def test_a_clicker_runs_through_the_rounds_the_answer_and_the_next_step(visitor):
    begin_own(visitor, {}).press(*["PageDown"] * 4)
    assert visitor.state()["refinement.round"] == 4
    assert "The answer: 5." in strip(visitor.press("PageDown")).inner_text()
    assert "2 of 2" in strip(visitor.press(*["PageDown"] * 3)).inner_text()
    assert visitor.state()["refinement.round"] == 2
    assert "1 of 2" in strip(visitor.press(*["PageUp"] * 3)).inner_text()


def test_a_task_is_checked_as_it_is_done_by_hand(visitor):
    lesson = built_in()["what-1-wl-cannot-see"]
    step = next(position for position, step in enumerate(lesson.steps) if step.task)
    visitor.open("refinement", lesson.scene(step, False) | {"lesson.open": "what-1-wl-cannot-see", "lesson.step": step})

    def met():
        return strip(visitor).locator("li").evaluate_all("goals => goals.map((goal) => goal.dataset.met === 'true')")

    assert met() == [False, True]
    visitor.view("compare-second").get_by_role("button", name="Delete").click()
    visitor.click_edge("compare-second", "0", "1").click_edge("compare-second", "2", "3")
    assert met() == [True, False]
    visitor.view("compare-second").get_by_role("button", name="Add edge").click()
    for node in "0213":
        visitor.click_node("compare-second", node)
    assert "Done." in strip(visitor).inner_text()
    visitor.select("Graph", "Hexagon").select("Second graph", "Two triangles")
    assert met() == [False, False]
