"""Keep the address and the document in step.

The address holds the document as a link, under `s`. Settings that are too big for it are kept in the browser's own
storage (assets/web/storage.js), and `held` lists their digests. A lesson that is handed on has its link under `lesson`.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

import msgspec
import streamlit as st

from liftlab.core.errors import InputError
from liftlab.explorer.catalogue import LABS, Lab
from liftlab.explorer.state import document, saved
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.shell import LESSON

MISSING = "part of the work was too big for it, and is only in the browser where it was made; save it to a file there"


@dataclass
class _Held:
    value: object
    digest: str
    record: str | None
    """None once the browser has stored it."""


@dataclass
class Storage:
    """The settings that this visitor's browser holds, by name."""

    held: dict[str, _Held] = field(default_factory=dict)
    failed: bool = False

    def hold(self, name: str, value: object, lab: str) -> None:
        record = saved.to_record(saved.Saved(lab, {name: value}))
        self.held[name] = _Held(value, hashlib.sha256(record.encode()).hexdigest()[:20], record)

    def unstored(self) -> dict[str, str]:
        return {held.digest: held.record for held in self.held.values() if held.record}

    def stored(self, digests: list[str], worked: bool) -> None:
        self.failed = not worked
        for held in self.held.values():
            if held.digest in digests:
                held.record = None


def storage() -> Storage:
    kept: Storage = st.session_state.setdefault("storage", Storage())
    return kept


def go_to(lab: str) -> None:
    """Turn to this lab's page at the start of the next run."""
    st.session_state["destination"] = lab


def destination() -> str | None:
    lab: str | None = st.session_state.pop("destination", None)
    return lab


def read(query: str, records: Mapping[str, str]) -> None:
    """Give the document the values of an address's query. Those that are whole are taken even if others are not."""
    parts, current = dict(parse_qsl(query)), document.current()
    if "s" in parts:
        current.values = saved.from_link(parts["s"]).values
    digests = parts["held"].split(".") if "held" in parts else []
    for digest in digests:
        if digest in records:
            for name, value in saved.from_record(records[digest]).values.items():
                current.values[name] = value
                storage().held[name] = _Held(value, digest, None)
    if not set(digests) <= set(records):
        raise InputError(MISSING)


def to_share(lab: Lab) -> str | None:
    """The query of a link to what is on the screen, without any of the visitor's other work."""
    values = document.current().on_screen()
    link = saved.to_link(saved.Saved(lab.name, values))
    return link and urlencode({"lesson" if LESSON.name in values else "s": link})


def write(lab: Lab | None) -> str:
    """Put the document in the address, and return its query."""
    shown, values, kept = (lab or next(iter(LABS.values()))).name, dict(document.current().values), storage()
    kept.held = {name: held for name, held in kept.held.items() if values.get(name) == held.value}
    rest = {name: value for name, value in values.items() if name not in kept.held}
    while not (link := saved.to_link(saved.Saved(shown, rest))):
        largest = _largest(rest)
        kept.hold(largest, rest.pop(largest), shown)
    query = {"s": link} if rest else {}
    if kept.held:
        query["held"] = ".".join(held.digest for held in kept.held.values())
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
    return urlencode(query)


def _largest(values: Values) -> str:
    return max(values, key=lambda name: len(msgspec.json.encode(values[name])))
