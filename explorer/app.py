"""One run of the app for one visitor: the frame that all pages share, then the page."""

from contextlib import suppress
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.explorer import home, toolbar
from liftlab.explorer.catalogue import LABS, Lab
from liftlab.explorer.lessons import course, strip
from liftlab.explorer.state import address, document, history, saved
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.compute import page_run, refusals
from liftlab.explorer.views.export import exportable
from liftlab.explorer.views.text import note
from liftlab.explorer.views.web import WEB, styles

UNSTORED = "This browser cannot store work of this size, so a reload would lose it. Save it to a file, under Share."
_STYLE = f"<style>{styles()}</style>"
_LOGO = (WEB / "logo.svg").read_text("utf-8")


def _lab(lab: Lab) -> None:
    with exportable(lab.title):
        strip.show(lab)
        with refusals():
            lab.module("page").show()


def _ask_browser(query: str | None) -> tuple[str, dict[str, str]]:
    """The stored records that a query names, or with None the tab's last query and its records.

    The run ends here until the browser has answered.
    """
    if "found in browser" not in st.session_state:
        keep = partial(st.session_state.__setitem__, "found in browser")
        mount("storage", "fetching", {"fetch": True, "query": query}, {"found": keep})
        st.stop()
    found = st.session_state.pop("found in browser")
    return found["query"], found["records"]


def _open_address() -> None:
    """A lesson that was handed on is begun over the work that this tab had."""
    parts = st.query_params.to_dict()
    if "lesson" in parts:
        earlier = _ask_browser(None)
        with suppress(LiftlabError):
            address.read(*earlier)
        history.current().accept()
        course.open_work(saved.from_link(parts["lesson"]).values)
    elif "held" in parts:
        address.read(*_ask_browser(urlencode(parts)))
    else:
        address.read(urlencode(parts), {})


def _first_run(lab: Lab | None) -> str | None:
    """Open what the address holds, and say what is wrong with it. Later the document leads and the address follows."""
    damage = None
    try:
        _open_address()
    except LiftlabError as error:
        shown = "The rest is shown" if document.current().values else "The lab's own example is shown"
        damage = f"This link cannot be opened: {error}. {shown}."
    st.session_state["opened"] = True
    history.current().accept()
    history.current().lab = lab
    return damage


def _come_to(lab: Lab | None) -> None:
    changes = history.current()
    if lab and lab is not changes.lab:
        course.arrive(lab)
    changes.lab, changes.in_lesson = lab, course.has_borrowed(lab)


def _keep(lab: Lab | None) -> str:
    """Put the document in the address, and what does not fit there in the browser's storage. Returns the query."""
    query, storage = address.write(lab), address.storage()
    with st.container(key="unseen"):
        mount("shell", "shell", {})
        mount("storage", "storing", {"query": query, "records": storage.unstored()}, {"stored": storage.stored})
    return query


def show() -> None:
    st.set_page_config(page_icon=_LOGO, layout="wide")
    st.html(_STYLE)
    pages = {
        name: st.Page(partial(_lab, lab), title=lab.title, icon=lab.icon, url_path=name) for name, lab in LABS.items()
    }
    start = st.Page(partial(home.show, pages), title="liftlab", icon=":material/home:", default=True)
    page = st.navigation([start, *pages.values()], position="top")
    lab = LABS.get(page.url_path)

    if "opened" not in st.session_state:
        st.session_state["damage"] = _first_run(lab)
    history.current().record()
    if destination := address.destination():
        toolbar.close_menus()
        if destination != page.url_path:
            st.switch_page(pages[destination])
    _come_to(lab)
    query = _keep(lab)
    with page_run(page.url_path), toolbar.above(lab):
        if damage := st.session_state.get("damage"):
            note(damage, "error")
        if address.storage().failed and address.storage().held:
            note(UNSTORED, "error")
        page.run()
    st.session_state["damage"] = None
    history.current().accept()  # what the page itself has set belongs to the change that led to this run
    if address.write(lab) != query and address.storage().unstored():
        st.rerun()
