"""One visitor's values, by field name."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import streamlit as st

from liftlab.explorer.catalogue import section_of

Values = dict[str, object]
"""The fields that differ from their defaults. The values are never changed in place."""


def within(values: Mapping[str, object], sections: Collection[str]) -> Values:
    return {name: value for name, value in values.items() if section_of(name) in sections}


def outside(values: Mapping[str, object], sections: Collection[str]) -> Values:
    return {name: value for name, value in values.items() if section_of(name) not in sections}


@dataclass
class Document:
    values: Values = field(default_factory=dict)
    consulted: set[str | tuple[str, str]] = field(default_factory=set)
    """The fields, and the single entries of fields, that the page read in its last run."""

    def on_screen(self) -> Values:
        """The values on which the page depends."""
        shown = {name: value for name, value in self.values.items() if name in self.consulted}
        for name, value in self.values.items():
            if isinstance(value, dict) and (entries := {k: v for k, v in value.items() if (name, k) in self.consulted}):
                shown.setdefault(name, entries)
        return shown

    def exchange(self, sections: Collection[str], values: Mapping[str, object]) -> Values:
        """Give these sections the values, and return those that they had."""
        before = within(self.values, sections)
        self.values = outside(self.values, sections) | within(values, sections)
        return before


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
