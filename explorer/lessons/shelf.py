"""Where work goes when a lesson leaves two pieces of it for one lab, until the user takes it back or discards it."""

from collections.abc import Collection
from contextlib import suppress

import msgspec
import streamlit as st

from liftlab.core.errors import InputError
from liftlab.explorer.catalogue import Lab
from liftlab.explorer.state import document, saved
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.fields import FIELDS
from liftlab.explorer.state.shell import SHELF, Shelved
from liftlab.explorer.state.upgrade import Stored
from liftlab.explorer.views.text import note


def unpacked(stored: Stored) -> Values:
    """Work that was put away, without any setting that a hand-made link has spoilt."""
    values: Values = {}
    for name, value in stored.items():
        with suppress(InputError):
            values |= saved.parse_values({name: value})
    return values


def put(label: str, sections: Collection[str], values: Values) -> None:
    """Keep the values, if they are more than a place to look at."""
    values = document.within(values, sections)
    if any(FIELDS[name].undoable for name in values):
        SHELF.set((*SHELF.peek(), Shelved(label, tuple(sections), msgspec.to_builtins(values))))


def _discard(item: Shelved) -> None:
    SHELF.set(tuple(other for other in SHELF.peek() if other != item))


def _bring_back(item: Shelved) -> None:
    _discard(item)
    put("What was here before", item.sections, document.current().exchange(item.sections, unpacked(item.values)))


def show(lab: Lab) -> None:
    """Offer the lab's piece of work that has waited longest, so that each comes up in turn."""
    if item := next((item for item in SHELF.peek() if set(item.sections) <= set(lab.sections)), None):
        with st.container(key="shelf", horizontal=True, vertical_alignment="center"):
            note(f"{item.label} is set aside.")
            st.button("Bring it back", icon=":material/swap_horiz:", type="tertiary", on_click=_bring_back, args=[item])
            st.button("Discard it", icon=":material/delete:", type="tertiary", on_click=_discard, args=[item])
