import pytest

from liftlab.explorer.lessons.lesson import built_in, is_right
from liftlab.explorer.views.text import number

OWN = """
title = "<i>Mine</i> **now**"
lab = "refinement"
[[steps]]
text = "A path of $nodes nodes costs $$5."
set.graph.name = "path"
question = "How many classes?"
answer = "node_classes"
"""


def strip(visitor):
    return visitor.page.locator(".st-key-lesson")


def predict(visitor, text):
    form = strip(visitor).locator("form")
    if form.locator("input").count():
        form.locator("input").fill(text)
        text = "Check"
    form.get_by_role("button", name=text, exact=True).click()
    return visitor.settle()


@pytest.mark.parametrize("name", built_in())
def test_a_lesson_plays_from_the_home_page_to_its_end(visitor, name):
    lesson = built_in()[name]
    visitor.open().click(lesson.title)
    for position, step in enumerate(lesson.steps):
        strip(visitor).get_by_text(f"{position + 1} of {len(lesson.steps)}").wait_for()
        visitor.settle()
        assert lesson.fill(step.text, lesson.scene(position, False)) in strip(visitor).inner_text()
        assert "Back to the scene" not in strip(visitor).inner_text()
        if step.question:
            truth = lesson.fact(step.answer, lesson.scene(position, True))
            answer = next(each for each in step.choices or [number(truth)] if is_right(each, truth, step.tolerance))
            assert "Right: " in strip(predict(visitor, answer)).inner_text()
        assert not visitor.errors()
        strip(visitor).get_by_role("button", name="Next" if position + 1 < len(lesson.steps) else "Finish").click()
    strip(visitor).wait_for(state="detached")


def test_a_lecturers_lesson_is_shared_wandered_from_and_left(visitor, new_visitor):
    work = {"graph.name": "petersen", "refinement.k": 3}
    visitor.open("refinement", work).click("Lessons").upload("Open a lesson of your own", "mine.toml", OWN)
    assert "<i>Mine</i> **now**" in strip(visitor).inner_text()
    link = visitor.share()

    student = new_visitor().visit(link)
    assert "A path of 9 nodes costs $5." in strip(student).inner_text()
    assert "You said 4; it is 5." in strip(predict(student, "4")).inner_text()
    assert student.select("Graph", "Cycle").click("Back to the scene").state()["graph.name"] == "path"
    assert "petersen" not in str(student.state())

    assert visitor.click("Leave").state() == work
