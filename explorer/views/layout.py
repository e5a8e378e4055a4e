"""The frame of a chapter: the way between views, the headline, and the stage."""

from collections.abc import Collection

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from liftlab.explorer.views.chapters import Contents
from liftlab.explorer.views.component import mount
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
    mount("chapters", "chapters", {"chapters": chapters, "chosen": chosen}, {"choose": contents.set})
    with st.container(key="headline", horizontal=True, vertical_alignment="center"):
        headline(contents.views[chosen].question)
        return chosen, st.container(horizontal=True, vertical_alignment="center", width="content")


def stage(*widths: float) -> list[DeltaGenerator]:
    """Columns of these relative widths. The widest holds the main figure, which Present enlarges."""
    columns = list(st.columns(widths))
    main = widths.index(max(widths))
    columns[main] = columns[main].container(key="figure")
    return columns
