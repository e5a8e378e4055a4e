"""Undo and redo. Each lab has a trail of its own, and so has a lesson while it is on the screen."""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import streamlit as st

from liftlab.explorer.catalogue import LABS, Lab, section_of
from liftlab.explorer.state import document
from liftlab.explorer.state.document import Values, within
from liftlab.explorer.state.fields import FIELDS

UNDO_DEPTH = 50
LESSON_TRAIL = "lesson"


@dataclass(frozen=True)
class _Change:
    """Whole sections as they were, so that a graph never comes back with another graph's edits."""

    sections: frozenset[str]
    values: Values


@dataclass
class Trail:
    past: deque[_Change] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))
    future: deque[_Change] = field(default_factory=deque)


@dataclass
class History:
    lab: Lab | None = None
    """The lab on the screen."""
    in_lesson: bool = False
    trails: dict[str, Trail] = field(default_factory=lambda: defaultdict(Trail))
    noted: Values = field(default_factory=dict)
    """The values of which the trails know."""

    def trail(self, lab: Lab) -> Trail:
        return self.trails[LESSON_TRAIL if self.in_lesson and lab is self.lab else lab.name]

    def record(self) -> None:
        """Make one step of all that has changed. A shared section's step goes to the lab on the screen."""
        values = document.current().values
        differing = (name for name in values | self.noted if values.get(name) != self.noted.get(name))
        changed = {section_of(name) for name in differing if FIELDS[name].undoable}
        for lab in LABS.values():
            sections = changed.intersection(lab.sections)
            if self.lab and lab is not self.lab:
                sections -= set(self.lab.sections)
            if sections:
                sections.add(lab.name)  # the view in which the change was made comes back with it
                self.trail(lab).past.append(_Change(frozenset(sections), within(self.noted, sections)))
                self.trail(lab).future.clear()
        self.accept()

    def accept(self) -> None:
        """Take the values as they are, with no step of their own."""
        self.noted = dict(document.current().values)

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        """What the block changes cannot be undone."""
        self.record()
        yield
        self.accept()

    def forget_lesson(self) -> None:
        self.trails.pop(LESSON_TRAIL, None)
        self.in_lesson = False  # until the next run has looked

    def undo(self, lab: Lab) -> None:
        self._move(self.trail(lab).past, self.trail(lab).future)

    def redo(self, lab: Lab) -> None:
        self._move(self.trail(lab).future, self.trail(lab).past)

    def _move(self, source: deque[_Change], target: deque[_Change]) -> None:
        with self.unrecorded():
            if source:
                change = source.pop()
                target.append(_Change(change.sections, document.current().exchange(change.sections, change.values)))


def current() -> History:
    history: History = st.session_state.setdefault("history", History())
    return history
