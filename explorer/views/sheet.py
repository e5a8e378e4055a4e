"""A sheet is one screen as markup, with a placeholder for each view. Here one is recorded without a browser.

assets/web/export.js makes the same markup from the app's screen, and `offline.py` makes a page of either.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator_singletons import get_last_dg_added_to_context_stack


@dataclass
class Box:
    """An element of the sheet. What is drawn in a `with` block on it goes inside."""

    attributes: str = ""
    parts: list["Box | str"] = field(default_factory=list)

    def __enter__(self) -> None:
        _recording.get().open.append(self)

    def __exit__(self, *_: object) -> None:
        _recording.get().open.pop()

    def __str__(self) -> str:
        return f"<div {self.attributes}>{''.join(map(str, self.parts))}</div>"


@dataclass
class Sheet:
    open: list[Box] = field(default_factory=lambda: [Box()])
    views: dict[str, tuple[str, Mapping[str, Any]]] = field(default_factory=dict)
    """The kind and the data of each view, by its key."""

    @property
    def markup(self) -> str:
        return "".join(map(str, self.open[0].parts))

    def add(self, part: Box | str) -> None:
        if not _in_sidebar():
            self.open[-1].parts.append(part)

    def add_view(self, view: str, key: str, data: Mapping[str, Any], message: str) -> None:
        if not _in_sidebar():
            self.views[key] = view, data
            self.add(f'<div data-view="{view}" data-message="{escape(message)}"></div>')


_recording: ContextVar[Sheet] = ContextVar("sheet")


def _in_sidebar() -> bool:
    return get_last_dg_added_to_context_stack() is st.sidebar


def being_recorded() -> Sheet | None:
    return _recording.get(None)


@contextmanager
def recording() -> Iterator[Sheet]:
    """Views and text that the block draws go to the sheet, but for those in the sidebar. For use outside the app."""
    sheet = Sheet()
    token = _recording.set(sheet)
    try:
        yield sheet
    finally:
        _recording.reset(token)


def html(markup: str) -> None:
    """Show markup in which all of the user's text is escaped."""
    if sheet := being_recorded():
        sheet.add(markup)
    else:
        st.html(markup)
