"""The buttons at the top of every page: undo, lessons, code, sharing and presenting."""

from collections.abc import Callable

import streamlit as st

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.explorer.catalogue import Lab
from liftlab.explorer.lessons import course
from liftlab.explorer.state import address, document, saved
from liftlab.explorer.state.shell import PRESENTING
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.compute import refusals
from liftlab.explorer.views.controls import download, upload
from liftlab.explorer.views.text import note

SCRIPT_SHOWN = 20_000


def close_menus() -> None:
    for label in ("Lessons", "Share", "Open"):
        st.session_state[f"menu-{label}"] = False


def show(lab: Lab | None) -> None:
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        if PRESENTING.value:
            st.button("Esc", key="leave-presenter", icon=":material/close:", type="tertiary", on_click=PRESENTING.reset)
            return
        current = document.current()
        for name, action, steps in (("undo", current.undo, current.past), ("redo", current.redo, current.future)):
            if lab:
                icon = f":material/{name}:"
                st.button("", name, name.capitalize(), action, icon=icon, type="tertiary", disabled=not steps)
        _menu("Lessons", "school", lambda: _lessons(lab))
        if lab:
            _menu("Python", "code", lambda: _script(lab))
        _menu("Share" if lab else "Open", "share" if lab else "folder_open", lambda: _share(lab))
        if lab:
            st.button(
                "Present", icon=":material/present_to_all:", type="tertiary", on_click=PRESENTING.set, args=[True]
            )


def _menu(label: str, icon: str, fill: Callable[[], None]) -> None:
    """A menu whose content costs nothing until it is opened."""
    menu = st.popover(label, icon=f":material/{icon}:", type="tertiary", key=f"menu-{label}", on_change="rerun")
    if menu.open:
        with menu, refusals():
            fill()


def _lessons(lab: Lab | None) -> None:
    if lab:
        course.buttons(lab, "menu")
    upload("Open a lesson of your own (.toml)", "own-lesson", course.begin)


def _script(lab: Lab) -> None:
    script: str = lab.module("script").script()
    note("These lines reproduce the current result.", "quiet")
    if len(script) <= SCRIPT_SHOWN:
        st.code(script, "python", width=640)
    download("Download the script", f"liftlab_{lab.name}.py", lambda: script)


def _open(source: Source) -> None:
    try:
        work = saved.from_json(source.text)
    except InputError as error:
        raise source.error(error.cause) from None
    document.current().replace(work.values)
    address.go_to(work.lab)


def _share(lab: Lab | None) -> None:
    if lab:
        if link := address.lab_link(lab):
            note("This link opens exactly what is on the screen.", "quiet")
            mount("shell", "link", {"query": f"?s={link}"})
        else:
            note("This work is too big for a link. Save it to a file, and send that.", "warning")
        work = saved.Saved(lab.name, dict(document.current().values))
        download("Save all work to a file", "work.liftlab.json", lambda: saved.to_json(work))
    upload("Open saved work", "saved-work", _open)
