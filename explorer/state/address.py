"""Keep the address bar and the document in step."""

import secrets
from dataclasses import dataclass

import streamlit as st

from liftlab.core.errors import InputError
from liftlab.explorer.catalogue import LABS, Lab
from liftlab.explorer.jobs.cache import CACHE
from liftlab.explorer.state import document, history, saved
from liftlab.explorer.state.document import Values


@dataclass
class _Held:
    """Work too big for a link. The server holds it under a secret ticket, so that a reload finds it again."""

    ticket: str = ""
    values: Values | None = None
    size: int = 0

    def keep(self) -> None:
        if self.values is not None:
            CACHE.put(f"ticket {self.ticket}", self.values, self.size)


@st.cache_resource(scope="session", on_release=_Held.keep, show_spinner=False)
def _held() -> _Held:
    return _Held()


def read() -> None:
    """Open what the address holds, on a visitor's first run. Later the document leads and the address follows."""
    if "document" in st.session_state:
        return
    current = document.current()
    if link := st.query_params.get("s"):
        current.values = saved.from_link(link).values
    if ticket := st.query_params.get("held"):
        values = CACHE.get(f"ticket {ticket}")
        if isinstance(values, dict):
            current.values = dict(values)
        elif not link:
            raise InputError("the work was too big for a link and the server no longer holds it; open its saved file")
    history.current().accept()


def go_to(lab: str) -> None:
    """Turn to this lab's page at the start of the next run."""
    st.session_state["destination"] = lab


def destination() -> str | None:
    lab: str | None = st.session_state.pop("destination", None)
    return lab


def lab_link(lab: Lab) -> str | None:
    """A link to what is on the screen, without any of the visitor's other work."""
    return saved.to_link(saved.Saved(lab.name, document.current().on_screen()))


def write(lab: Lab | None) -> None:
    lab = lab or next(iter(LABS.values()))
    whole = saved.Saved(lab.name, dict(document.current().values))
    if not whole.values:
        query = {}
    elif link := saved.to_link(whole):
        query = {"s": link}
    else:
        held = _held()
        if held.values != whole.values:
            CACHE.discard(f"ticket {held.ticket}")
            held.ticket, held.values, held.size = secrets.token_urlsafe(), whole.values, len(saved.to_json(whole))
        held.keep()
        query = {"held": held.ticket} | ({"s": link} if (link := lab_link(lab)) else {})
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
