"""The open lesson's strip above the lab: what to look at, a prediction, and the way on."""

from functools import partial

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.explorer.catalogue import LABS, Lab
from liftlab.explorer.lessons import course
from liftlab.explorer.lessons.lesson import Lesson, is_right, load
from liftlab.explorer.state import document
from liftlab.explorer.state.fields import FIELDS
from liftlab.explorer.state.shell import LESSON, LESSON_STEP, PREDICTION
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.compute import refusals
from liftlab.explorer.views.text import note, number


def show(lab: Lab) -> None:
    if LESSON.value is None:
        return
    try:
        lesson = load(LESSON.value)
    except LiftlabError as error:
        note(f"The lesson cannot be opened: {error}", "error")
        st.button("Leave the lesson", on_click=course.leave)
        return
    position = min(LESSON_STEP.value, len(lesson.steps) - 1)
    with st.container(key="lesson"):
        with st.container(horizontal=True, vertical_alignment="center"):
            note(f"{lesson.title} · {position + 1} of {len(lesson.steps)}", "heading")
            _controls(lesson, position, lab)
        with refusals():
            _step(lesson, position)


def _wandered(lesson: Lesson, position: int) -> bool:
    scene, values = lesson.scene(position, PREDICTION.value is not None), document.current().values
    fields = [FIELDS[name] for name in scene | values if LABS[lesson.lab].owns(name) and FIELDS[name].undoable]
    return [field.value for field in fields] != [scene.get(field.name, field.default) for field in fields]


def _controls(lesson: Lesson, position: int, lab: Lab) -> None:
    turn_to = partial(course.turn_to, lesson)
    button = partial(st.button, type="tertiary")
    if lab.name != lesson.lab or _wandered(lesson, position):
        button("Back to the scene", icon=":material/replay:", on_click=turn_to, args=(position, PREDICTION.value))
    button("Leave", icon=":material/close:", on_click=course.leave)
    button("Previous", icon=":material/arrow_back:", on_click=turn_to, args=(position - 1,), disabled=not position)
    if position + 1 < len(lesson.steps):
        button("Next", icon=":material/arrow_forward:", on_click=turn_to, args=(position + 1,), type="primary")
    else:
        button("Finish", icon=":material/check:", on_click=course.leave, type="primary")


def _step(lesson: Lesson, position: int) -> None:
    step, prediction = lesson.steps[position], PREDICTION.value
    before, after = lesson.scene(position, False), lesson.scene(position, True)
    note(lesson.fill(step.text, before))
    if not step.question:
        return
    truth = lesson.fact(step.answer, after)
    if prediction is None:
        choices = step.choices or (["yes", "no"] if isinstance(truth, bool) else [])
        data = {"question": lesson.fill(step.question, before), "choices": choices}
        mount("prediction", f"prediction-{position}", data, {"predict": partial(course.turn_to, lesson, position)})
    else:
        right = is_right(prediction, truth, step.tolerance)
        verdict = f"Right: {number(truth)}." if right else f"You said {prediction}; it is {number(truth)}."
        note(f"{verdict} {lesson.fill(step.explanation, after)}", "good" if right else "warning")
