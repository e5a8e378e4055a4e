"""One visitor's values, by field name, with their undo history."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import streamlit as st

Values = dict[str, object]
"""The fields that differ from their defaults. The values are never changed in place."""

UNDO_DEPTH = 50


@dataclass
class Document:
    values: Values = field(default_factory=dict)
    past: deque[Values] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))
    future: list[Values] = field(default_factory=list)
    consulted: set[str | tuple[str, str]] = field(default_factory=set)
    """The fields, and the single entries of fields, that the page read in its last run."""
    _changing: bool = False

    def on_screen(self) -> Values:
        """The values on which the page depends."""
        shown = {name: value for name, value in self.values.items() if name in self.consulted}
        for name, value in self.values.items():
            if isinstance(value, dict) and (entries := {k: v for k, v in value.items() if (name, k) in self.consulted}):
                shown.setdefault(name, entries)
        return shown

    def begin_change(self) -> None:
        """Remember the values for undo. All that changes before the next `end_change` is undone together."""
        if not self._changing:
            self.past.append(dict(self.values))
            self.future.clear()
            self._changing = True

    def end_change(self) -> None:
        self._changing = False

    def replace(self, values: Mapping[str, object]) -> None:
        self.begin_change()
        self.values = dict(values)

    def undo(self) -> None:
        if self.past:
            self.future.append(self.values)
            self.values = self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.values)
            self.values = self.future.pop()


_viewed: ContextVar[Document | None] = ContextVar("viewed document", default=None)


def current() -> Document:
    document: Document = _viewed.get() or st.session_state.setdefault("document", Document())
    return document


@contextmanager
def viewing(values: Mapping[str, object]) -> Iterator[None]:
    """Make the fields read `values` in place of the visitor's own. This works outside the app too."""
    token = _viewed.set(Document(dict(values)))
    try:
        yield
    finally:
        _viewed.reset(token)
