"""The frame of a chapter: the way between views, the headline, and the stage."""

from collections.abc import Collection
from contextlib import AbstractContextManager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from liftlab.explorer.views.chapters import Contents
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.sheet import Box, being_recorded
from liftlab.explorer.views.text import headline


def navigation(contents: Contents, offered: Collection[str] | None = None) -> tuple[str, DeltaGenerator]:
    """Show the chapters, the open one's views and its question. Only the views named in `offered` can be chosen.

    Returns the name of the open view, and the place beside the headline for the controls that all views share.
    """
    names = [name for name in contents.options if offered is None or name in offered]
    chosen = next(name for name in (contents.value, contents.default, *names) if name in names)
    chapters = [
        {"title": title, "views": tabs}
        for title, views in contents.chapters.items()
        if (tabs := [{"name": view.name, "title": view.title} for view in views if view.name in names])
    ]
    if not being_recorded():
        mount("chapters", "chapters", {"chapters": chapters, "chosen": chosen}, {"choose": contents.set})
    with st.container(key="headline", horizontal=True, vertical_alignment="center"):
        headline(contents.views[chosen].question)
        return chosen, st.container(horizontal=True, vertical_alignment="center", width="content")


def columns(*widths: float) -> list[AbstractContextManager[object]]:
    """Columns of these relative widths, each to be filled in a `with` block. A notebook's picture keeps them."""
    if sheet := being_recorded():
        boxes = [Box(f'class="ll-column" style="flex-grow: {100 * width}"') for width in widths]
        sheet.add(Box('class="ll-row"', [*boxes]))
        return [*boxes]
    return [*st.columns(widths)]


def stage(*widths: float) -> list[AbstractContextManager[object]]:
    """The columns of which the widest holds the main figure, which Present enlarges."""
    places, main = columns(*widths), widths.index(max(widths))
    if not being_recorded():
        with places[main]:
            places[main] = st.container(key="figure")
    return places
