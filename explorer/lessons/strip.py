"""The open lesson's strip above the lab: what to look at, a prediction or a task, and the way on."""

from functools import partial

import streamlit as st

from liftlab.core.errors import InputError, LiftlabError, LimitError
from liftlab.explorer.catalogue import Lab
from liftlab.explorer.lessons import course, shelf
from liftlab.explorer.lessons.lesson import Goal, Lesson, Step, load
from liftlab.explorer.lessons.marking import is_met, is_right
from liftlab.explorer.state import address, document
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.shell import LESSON, LESSON_STEP, PREDICTION
from liftlab.explorer.views.component import Handler, mount
from liftlab.explorer.views.text import note, number

Data = dict[str, object]


def show(lab: Lab) -> None:
    """The strip always has its container, so that the lab below it keeps its place and its pictures."""
    with st.container(key="above-lab"):
        which = LESSON.peek()
        if which is None:
            shelf.show(lab)
            return
        try:
            lesson = load(which)
            lesson.scene(len(lesson.steps), True)
        except LiftlabError as error:
            note(f"The lesson cannot be opened: {error}", "error")
            st.button("Leave the lesson", on_click=course.leave)
            return
        if lesson.home is lab:
            _step(lesson)
        else:
            _paused(lesson)


def _paused(lesson: Lesson) -> None:
    with st.container(key="shelf", horizontal=True, vertical_alignment="center"):
        note(f"“{lesson.title}” waits at step {course.position(lesson) + 1}. This is your own work.")
        button = partial(st.button, type="tertiary")
        button("Back to the lesson", icon=":material/school:", on_click=address.go_to, args=[lesson.lab])
        button("Leave", icon=":material/close:", on_click=course.leave)


def _step(lesson: Lesson) -> None:
    position, prediction = course.position(lesson), PREDICTION.value
    document.current().consulted.update([LESSON.name, LESSON_STEP.name, *course.scene(lesson)])  # for a link
    step, departures = lesson.steps[position], course.departures(lesson)
    strayed = departures - set(step.may_change) if step.may_change or not step.task else set()
    data: Data = {"title": lesson.title, "position": position, "count": len(lesson.steps), "changed": bool(departures)}
    try:
        data |= _texts(lesson, position, prediction) | {"strayed": bool(strayed)}
        if step.question:
            data |= _question(lesson, position, prediction)
        elif step.task:
            data |= _task(lesson, position, prediction, fair=not strayed)
    except LiftlabError as error:
        data["error"] = str(error)
    with st.container(key="lesson"):
        mount("lesson", "strip", data, _handlers(lesson))


def _handlers(lesson: Lesson) -> dict[str, Handler]:
    """Events name their step, since a quick second click is made before the first one shows."""

    def at_step(act: Handler) -> Handler:
        def handle(position: int, *arguments: object) -> None:
            if course.open_lesson() is lesson and position == course.position(lesson):
                act(*arguments)

        return handle

    def turn(by: int) -> None:
        target = course.position(lesson) + by
        if target == len(lesson.steps):
            course.leave(finished=True)
        elif target >= 0:
            course.turn_to(lesson, target)

    actions: dict[str, Handler] = {
        "next": partial(turn, 1),
        "previous": partial(turn, -1),
        "answer": partial(course.answer, lesson),
        "restore": partial(course.restore, lesson),
        "leave": course.leave,
    }
    return {name: at_step(act) for name, act in actions.items()}


def _texts(lesson: Lesson, position: int, prediction: str | None) -> Data:
    """A step's text is about its first scene, and goes when an answer brings another."""
    step = lesson.steps[position]
    if prediction is not None and step.then:
        return {}
    return {"text": lesson.typeset(step.text, lesson.scene(position, False))}


def _question(lesson: Lesson, position: int, prediction: str | None) -> Data:
    step, after = lesson.steps[position], lesson.scene(position, True)
    truth = lesson.fact(step.answer, after)
    data: Data = {"question": lesson.typeset(step.question, lesson.scene(position, False))}
    if prediction is None:
        return data | {"choices": step.choices or (["yes", "no"] if isinstance(truth, bool) else [])}
    return data | _verdict(step, prediction, truth) | {"explanation": lesson.typeset(step.explanation, after)}


def _verdict(step: Step, prediction: str, truth: object) -> Data:
    shown = next((choice for choice in step.choices if is_right(choice, truth, step.tolerance)), number(truth))
    if not prediction:
        return {"verdict": f"The answer: {shown}.", "tone": "plain"}
    if is_right(prediction, truth, step.tolerance):
        return {"verdict": f"Right: {shown}.", "tone": "good"}
    return {"verdict": f"You said {prediction}; it is {shown}.", "tone": "warning"}


def _is_reached(lesson: Lesson, goal: Goal, values: Values, tolerance: float) -> bool:
    """Work that is half done may have no answer at all, and the lab itself then says why."""
    try:
        return is_met(lesson, goal, values, tolerance)
    except (InputError, LimitError):
        return False


def _task(lesson: Lesson, position: int, prediction: str | None, *, fair: bool) -> Data:
    """The goals are computed for the lab as the user has it. It is not `fair` if they changed what they may not."""
    step, before, now = lesson.steps[position], lesson.scene(position, False), course.on_stage(lesson)
    met = [fair and _is_reached(lesson, goal, now, step.tolerance) for goal in step.goals]
    goals = [{"text": lesson.typeset(goal.text, now), "met": each} for goal, each in zip(step.goals, met, strict=True)]
    data: Data = {"task": lesson.typeset(step.task, before), "goals": goals}
    if not all(met):
        return data | {"solvable": bool(step.then) and prediction is None}
    verdict = {"verdict": "Done.", "tone": "good"} if prediction is None else {"verdict": "One way.", "tone": "plain"}
    return data | verdict | {"explanation": lesson.typeset(step.explanation, now)}
