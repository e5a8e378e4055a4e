"""One run of the app for one visitor: the frame that all pages share, then the page."""

from functools import partial
from importlib.resources import files

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.explorer import home, toolbar
from liftlab.explorer.catalogue import LABS, Lab
from liftlab.explorer.lessons import strip
from liftlab.explorer.state import address, history
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.compute import page_run, refusals
from liftlab.explorer.views.text import note

_WEB = files("liftlab.assets") / "web"
_STYLE = f"<style>{''.join((_WEB / name).read_text('utf-8') for name in ('views.css', 'app.css', 'shell.css'))}</style>"
_LOGO = (_WEB / "logo.svg").read_text("utf-8")


def _lab(lab: Lab) -> None:
    strip.show(lab)
    with refusals():
        lab.module("page").show()


def show() -> None:
    st.set_page_config(page_icon=_LOGO, layout="wide")
    st.html(_STYLE)
    pages = {
        name: st.Page(partial(_lab, lab), title=lab.title, icon=lab.icon, url_path=name) for name, lab in LABS.items()
    }
    start = st.Page(partial(home.show, pages), title="liftlab", icon=":material/home:", default=True)
    page = st.navigation([start, *pages.values()], position="top")
    lab = LABS.get(page.url_path)

    try:
        address.read()
        damage = None
    except LiftlabError as error:
        damage = f"This link cannot be opened: {error}. The lab's own example is shown."
    changes = history.current()
    changes.record()
    changes.lab = lab
    if destination := address.destination():
        toolbar.close_menus()
        if destination != page.url_path:
            st.switch_page(pages[destination])
    address.write(lab)
    with st.container(key="unseen"):
        mount("shell", "shell", {})
    with page_run(page.url_path), toolbar.above(lab):
        if damage:
            note(damage, "error")
        page.run()
    changes.accept()  # what the page itself has set belongs to the change that led to this run
    address.write(lab)
