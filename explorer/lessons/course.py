"""Begin, move through and leave a lesson.

A lesson borrows one lab. The user's own settings for that lab are set aside, and they change places with the
lesson's whenever the user goes to another lab, so that a lesson never writes over them.
"""

import msgspec

from liftlab.core.errors import LiftlabError
from liftlab.core.files import Source
from liftlab.explorer.catalogue import LABS, Lab, section_of
from liftlab.explorer.lessons import shelf
from liftlab.explorer.lessons.lesson import Lesson, load
from liftlab.explorer.state import address, document, history
from liftlab.explorer.state.document import Values, outside, within
from liftlab.explorer.state.fields import FIELDS
from liftlab.explorer.state.shell import LESSON, LESSON_STEP, PAUSED, PREDICTION, SET_ASIDE, SHELF, VISITS, Visit

OWN_WORK = "Your work from before the lesson"


def open_lesson() -> Lesson | None:
    """None also for a lesson that cannot be read."""
    which = LESSON.peek()
    try:
        return None if which is None else load(which)
    except LiftlabError:
        return None


def has_borrowed(lab: Lab | None) -> bool:
    lesson = open_lesson()
    return lesson is not None and lesson.home is lab


def position(lesson: Lesson) -> int:
    return min(LESSON_STEP.peek(), len(lesson.steps) - 1)


def scene(lesson: Lesson) -> Values:
    return lesson.scene(position(lesson), PREDICTION.peek() is not None)


def on_stage(lesson: Lesson) -> Values:
    """The lesson's lab as it is now, with all that the user has changed."""
    return within(document.current().values, lesson.home.sections)


def departures(lesson: Lesson) -> set[str]:
    """The settings in which the user has left the scene. Where they are looking does not count."""
    try:
        meant = scene(lesson)
    except LiftlabError:
        meant = {}
    now = on_stage(lesson)
    return {name for name in meant | now if FIELDS[name].undoable and meant.get(name) != now.get(name)}


def begin(which: str | Source) -> None:
    lesson = load(which)
    first = lesson.scene(0, False)
    _borrow(lesson, first | {LESSON.name: which})


def _borrow(lesson: Lesson, values: Values) -> None:
    leave()
    current = document.current()
    with history.current().unrecorded():
        SET_ASIDE.set(msgspec.to_builtins(current.exchange(lesson.home.sections, values)))
        current.exchange(["lesson"], values)
    address.go_to(lesson.lab)


def arrive(lab: Lab) -> None:
    """Call this when the user comes to a lab from elsewhere."""
    if lesson := open_lesson():
        with history.current().unrecorded():
            _pause(lesson, lab is not lesson.home)


def _pause(lesson: Lesson, paused: bool) -> None:
    if paused != PAUSED.peek():
        aside = shelf.unpacked(SET_ASIDE.peek())
        SET_ASIDE.set(msgspec.to_builtins(document.current().exchange(lesson.home.sections, aside)))
        _put_back(outside(aside, lesson.home.sections))  # format 1 set all labs aside
        PAUSED.set(paused)


def _put_back(own: Values) -> None:
    for section in dict.fromkeys(map(section_of, own)):
        if any(section in lab.sections for lab in LABS.values()):
            shelf.put("What you made during the lesson", [section], document.current().exchange([section], own))


def turn_to(lesson: Lesson, step: int) -> None:
    """Go to a step, as it was left if it was visited before."""
    visits = {visit.step: visit for visit in VISITS.peek()}
    changed = msgspec.to_builtins(on_stage(lesson)) if departures(lesson) else None
    visits[position(lesson)] = Visit(position(lesson), PREDICTION.peek(), changed)
    visit = visits.pop(step, Visit(step, None, None))
    with history.current().unrecorded():
        VISITS.set(tuple(each for each in visits.values() if each.prediction is not None or each.values is not None))
        LESSON_STEP.set(step)
        PREDICTION.set(visit.prediction)
        values = scene(lesson) if visit.values is None else shelf.unpacked(visit.values)
        document.current().exchange(lesson.home.sections, values)
    history.current().forget_lesson()


def answer(lesson: Lesson, prediction: str) -> None:
    """Show the scene that follows the prediction. Undo brings back what was there."""
    PREDICTION.set(prediction)
    step = lesson.steps[position(lesson)]
    if step.then or departures(lesson):
        restore(lesson)


def restore(lesson: Lesson) -> None:
    document.current().exchange(lesson.home.sections, scene(lesson))


def leave(*, finished: bool = False) -> None:
    """Give the lab back. What the user made in the last step stays after a finish, and else goes to the shelf.

    A user who had no work of their own keeps the scene to play with.
    """
    if LESSON.peek() is None:
        return
    lesson, current, changes = open_lesson(), document.current(), history.current()
    with changes.unrecorded():
        if lesson:
            _pause(lesson, False)
            made, changed = on_stage(lesson), bool(departures(lesson))
            _pause(lesson, True)
        else:
            _put_back(shelf.unpacked(SET_ASIDE.peek()))
        current.exchange(["lesson"], {})
        SET_ASIDE.reset()
    changes.forget_lesson()
    if not lesson:
        return
    sections = lesson.home.sections
    if changes.lab is lesson.home and (not on_stage(lesson) or (finished and changed)):
        shelf.put(OWN_WORK, sections, current.exchange(sections, made))
    elif changed:
        shelf.put("What you made in the lesson", sections, made)


def pages(lesson: Lesson) -> list[Values]:
    """A whole document for each step of the open lesson, and another for each answer or solution."""
    found: list[Values] = []
    for place, step in enumerate(lesson.steps):
        frame: Values = {LESSON.name: LESSON.peek(), LESSON_STEP.name: place}
        found.append(frame | lesson.scene(place, False))
        if step.question or (step.task and step.then):
            found.append(frame | lesson.scene(place, True) | {PREDICTION.name: ""})
    return found


def own_work() -> Values:
    """All that the user has, without a paused lesson."""
    values = document.current().values
    return {name: value for name, value in outside(values, ["lesson"]).items() if name != SET_ASIDE.name}


def open_work(values: Values) -> None:
    """Open a file's or a link's values. A lesson among them is begun over the user's work, and else they replace it."""
    current = document.current()
    with document.viewing(values):
        which, aside, shelved = LESSON.peek(), SET_ASIDE.peek(), SHELF.peek()
    if which is None:
        leave()
        kept = SHELF.peek()
        current.values = dict(values)
        SHELF.set((*(item for item in kept if item not in shelved), *shelved))
        return
    lesson = load(which)
    _borrow(lesson, values)
    current.values |= within(values, ["app"])
    others = outside(values, lesson.home.sections) | shelf.unpacked(aside)  # only format 1 has any
    for lab in LABS.values():
        shelf.put("The work that was saved with the lesson", lab.sections, others)
