"""Begin, move through and leave a lesson. Each of these changes the document, and so can be undone and shared."""

import msgspec
import streamlit as st

from liftlab.core.files import Source
from liftlab.explorer.catalogue import LABS, Lab
from liftlab.explorer.lessons.lesson import Lesson, built_in, load
from liftlab.explorer.state import address, document, saved
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.shell import LESSON, LESSON_STEP, PREDICTION, SET_ASIDE


def _of_labs(values: Values, wanted: bool) -> Values:
    return {name: value for name, value in values.items() if any(lab.owns(name) for lab in LABS.values()) == wanted}


def _show(scene: Values) -> None:
    current = document.current()
    current.values = _of_labs(current.values, False) | scene


def begin(which: str | Source) -> None:
    """Set the user's own work aside until they leave, and turn to the lesson's first step."""
    lesson = load(which)
    if LESSON.peek() is None:
        SET_ASIDE.set(msgspec.to_builtins(_of_labs(document.current().values, True)))
    LESSON.set(which)
    turn_to(lesson, 0)


def turn_to(lesson: Lesson, position: int, prediction: str | None = None) -> None:
    LESSON_STEP.set(position)
    PREDICTION.set(prediction)
    _show(lesson.scene(position, prediction is not None))
    address.go_to(lesson.lab)


def leave() -> None:
    """Bring back the work that was set aside. If there was none, the lesson's scene stays to be played with."""
    if SET_ASIDE.peek():
        _show(saved.parse_values(SET_ASIDE.peek()))
    for field in (LESSON, LESSON_STEP, PREDICTION, SET_ASIDE):
        field.reset()


def buttons(lab: Lab, place: str) -> None:
    with st.container(gap=None, key=f"lessons-{place}-{lab.name}"):
        for name, lesson in built_in().items():
            if lesson.lab == lab.name:
                key, icon = f"{place}-lesson-{name}", ":material/play_circle:"
                st.button(lesson.title, key, lesson.summary, begin, (name,), type="tertiary", icon=icon)
