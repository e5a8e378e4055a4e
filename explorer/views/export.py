"""Download the screen, or a series of scenes such as a lesson's, as one page that works offline.

The app shows each scene in turn, without touching the user's work, and the browser sends back what it sees as a sheet.
"""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

import streamlit as st

from liftlab.explorer.state import document
from liftlab.explorer.state.document import Values
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.offline import offline_page


@dataclass
class _Export:
    title: str
    scenes: Sequence[Values]
    sheets: list[str] = field(default_factory=list)
    ticket: str = field(default_factory=secrets.token_hex)

    @property
    def wanted(self) -> str:
        """Names the next sheet, so that one which arrives late or twice is not taken for it."""
        return f"{self.ticket} {len(self.sheets)}"

    @property
    def complete(self) -> bool:
        return len(self.sheets) == len(self.scenes)


def start(title: str, scenes: Sequence[Values] = ()) -> None:
    """For a button's `on_click`. Each scene holds all of a document's values. With none, the screen is exported."""
    st.session_state["exporting"] = _Export(title, scenes or [dict(document.current().values)])


def _stop() -> None:
    st.session_state.pop("exporting", None)


def _take(wanted: str, sheet: str) -> None:
    export: _Export | None = st.session_state.get("exporting")
    if export and export.wanted == wanted:
        export.sheets.append(sheet)


@contextmanager
def exportable(title: str) -> Iterator[None]:
    """Wrap the drawing of a page. A view's own export menu gives the screen this title."""
    export: _Export | None = st.session_state.get("exporting")
    place = st.container(key="export-cover")
    with document.viewing(export.scenes[len(export.sheets)]) if export and not export.complete else nullcontext():
        yield
    data: dict[str, object] = {}
    if export:
        data = {"wanted": export.wanted, "taken": len(export.sheets), "of": len(export.scenes)}
    if export and export.complete:
        name = "-".join(re.findall(r"\w+", export.title.lower()))[:60] or "liftlab"
        data["file"] = {"name": f"{name}.html", "text": offline_page(export.title, export.sheets)}
    with place:
        mount("export", "export", data, {"start": lambda: start(title), "sheet": _take, "stop": _stop})
