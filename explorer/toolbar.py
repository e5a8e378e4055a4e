"""The buttons at the top of every page: undo, lessons, code, sharing and presenting."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.elements.lib.mutable_popover_container import PopoverContainer

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.explorer.catalogue import Lab
from liftlab.explorer.lessons import course, menu
from liftlab.explorer.state import address, document, history, saved
from liftlab.explorer.state.shell import PRESENTING
from liftlab.explorer.views import export
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.compute import is_outdated, refusals
from liftlab.explorer.views.controls import download, upload
from liftlab.explorer.views.text import note

SCRIPT_SHOWN = 20_000


def close_menus() -> None:
    for label in ("Lessons", "Share", "Open"):
        st.session_state[f"menu-{label}"] = False


@contextmanager
def above(lab: Lab | None) -> Iterator[None]:
    """Show the toolbar over the page that the block draws."""
    python = _buttons(lab)
    document.current().consulted.clear()  # only now, since the toolbar's link is to what the last run showed
    yield
    if lab and python and python.open:
        with python, refusals():  # last, since the page may still change what it shows
            _script(lab)


def _buttons(lab: Lab | None) -> PopoverContainer | None:
    """Returns the Python menu, to be filled."""
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        if PRESENTING.value:
            st.button("Esc", key="leave-presenter", icon=":material/close:", type="tertiary", on_click=PRESENTING.reset)
            return None
        if lab:
            _undo_and_redo(lab)
        lessons = _menu("Lessons", "school")
        python = _menu("Python", "code") if lab else None
        share = _menu("Share", "share") if lab else _menu("Open", "folder_open")
        if lab:
            st.button(
                "Present", icon=":material/present_to_all:", type="tertiary", on_click=PRESENTING.set, args=[True]
            )
    for popover, fill in ((lessons, _lessons), (share, _share)):
        if popover.open:
            with popover, refusals():
                fill(lab)
    return python


def _undo_and_redo(lab: Lab) -> None:
    changes = history.current()
    trail = changes.trail(lab)
    for name, move, steps in (("undo", changes.undo, trail.past), ("redo", changes.redo, trail.future)):
        icon = f":material/{name}:"
        st.button("", name, name.capitalize(), move, (lab,), icon=icon, type="tertiary", disabled=not steps)


def _menu(label: str, icon: str) -> PopoverContainer:
    """A menu that says whether it is open, so that its content costs nothing until then."""
    return st.popover(label, icon=f":material/{icon}:", type="tertiary", key=f"menu-{label}", on_change="rerun")


def _lessons(lab: Lab | None) -> None:
    if lab:
        menu.show(lab, "menu")
    menu.uploader()


def _script(lab: Lab) -> None:
    script: str = lab.module("script").script()
    if is_outdated():
        note("These lines reproduce the dimmed result, which is for earlier input.", "warning")
    else:
        note("These lines reproduce the current result.", "quiet")
    if len(script) <= SCRIPT_SHOWN:
        st.code(script, "python", width=640)
    download("Download the script", f"liftlab_{lab.name}.py", lambda: script)


def _open(source: Source) -> None:
    try:
        work = saved.from_json(source.text)
    except InputError as error:
        raise source.error(error.cause) from None
    address.go_to(work.lab)
    course.open_work(work.values)


def _share(lab: Lab | None) -> None:
    if lab:
        _link(lab)
        lesson = course.open_lesson()
        if lesson and lesson.home is lab:
            _save("Save the lesson to a file", "lesson", saved.Saved(lab.name, document.current().on_screen()))
            _export("Export the whole lesson as a page", lambda: export.start(lesson.title, course.pages(lesson)))
        else:
            _save("Save all work to a file", "work", saved.Saved(lab.name, course.own_work()))
        _export("Export this screen as a page", lambda: export.start(lab.title))
    upload("Open saved work", "saved-work", _open)


def _link(lab: Lab) -> None:
    if query := address.to_share(lab):
        note("This link opens exactly what is on the screen.", "quiet")
        mount("shell", "link", {"query": f"?{query}"})
    else:
        note("This work is too big for a link. Save it to a file, and send that.", "warning")


def _save(label: str, stem: str, work: saved.Saved) -> None:
    download(label, f"{stem}.liftlab.json", lambda: saved.to_json(work))


def _export(label: str, start: Callable[[], None]) -> None:
    def close_and_start() -> None:
        close_menus()
        start()

    st.button(label, icon=":material/web:", help="One HTML file that works offline.", on_click=close_and_start)
