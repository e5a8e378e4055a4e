"""The saved format: JSON in a file, and the same JSON, deflated, in a link."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from liftlab.core.errors import InputError
from liftlab.core.limits import FILE_BYTES
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.fields import FIELDS, Field
from liftlab.explorer.state.shell import SET_ASIDE
from liftlab.explorer.state.upgrade import Stored, upgraded

VERSION = 2
LINK_CHARACTERS = 7_000
"""Web servers and proxies commonly refuse an address past 8 kB."""
LINK_BYTES = 200_000
"""The most JSON that a link may hold before it is deflated."""


@dataclass(frozen=True)
class Saved:
    lab: str
    values: Values


@dataclass(frozen=True)
class _File:
    liftlab: int
    lab: str
    state: Stored


def field_named(name: str) -> Field[Any]:
    for lab in LABS.values():
        if lab.owns(name) and name not in FIELDS:
            lab.module("fields")
    if name not in FIELDS:
        raise InputError(f"there is no setting named {name}")
    return FIELDS[name]


def parse_values(stored: Mapping[str, object]) -> Values:
    """Check values from outside against their fields, and leave out those that are defaults."""
    values = {name: field_named(name).parse(raw) for name, raw in stored.items()}
    return {name: value for name, value in values.items() if value != FIELDS[name].default}


def to_json(saved: Saved) -> bytes:
    return msgspec.json.encode(_File(VERSION, saved.lab, dict(sorted(saved.values.items()))))


def from_json(text: str | bytes) -> Saved:
    try:
        stored = msgspec.json.decode(text, type=_File)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"this is not work saved by liftlab ({error})") from None
    if not 1 <= stored.liftlab <= VERSION:
        raise InputError(f"this was saved in format {stored.liftlab}; update liftlab, which reads format {VERSION}")
    if stored.lab not in LABS:
        raise InputError(f"there is no lab named {stored.lab}")
    state = _from_format_1(stored.state, stored.lab) if stored.liftlab == 1 else stored.state
    return Saved(stored.lab, parse_values(state))


def _from_format_1(state: Stored, shown: str) -> Stored:
    """A lab that was not on the screen, and in which nothing was set, opens on its present example."""

    def upgrade(settings: Stored) -> Stored:
        return upgraded(settings, [lab for lab in LABS.values() if lab.name == shown or any(map(lab.owns, settings))])

    if aside := SET_ASIDE.parse(state.get(SET_ASIDE.name, {})):
        state = state | {SET_ASIDE.name: upgrade(aside)}
    return upgrade(state)


def to_link(saved: Saved) -> str | None:
    """The text for the address bar, or None if the work is too big for a link."""
    text = to_json(saved)
    if len(text) > LINK_BYTES:
        return None
    link = _deflated(text, level=9)
    return link if len(link) <= LINK_CHARACTERS else None


def from_link(link: str) -> Saved:
    return from_json(_inflated(link, LINK_BYTES))


def to_record(saved: Saved) -> str:
    """A link of any length, for the browser's storage."""
    return _deflated(to_json(saved), level=1)


def from_record(record: str) -> Saved:
    return from_json(_inflated(record, 2 * FILE_BYTES.value))  # JSON takes two characters for a line's end


def _deflated(text: bytes, level: int) -> str:
    return base64.urlsafe_b64encode(zlib.compress(text, level)).decode().rstrip("=")


def _inflated(link: str, most_bytes: int) -> bytes:
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(base64.urlsafe_b64decode(link + "=="), most_bytes + 1)
    except (ValueError, zlib.error):
        raise InputError("it is damaged") from None
    if not inflater.eof:
        raise InputError("it is damaged or was cut short")
    return text
