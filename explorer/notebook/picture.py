"""`show`, and the picture that it returns."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from liftlab.core.errors import InputError
from liftlab.core.lifting.messages.result import Marginals
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.notebook.states import state_of
from liftlab.explorer.state import document
from liftlab.explorer.views.offline import offline_page
from liftlab.explorer.views.sheet import Sheet, recording
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note

if TYPE_CHECKING:
    from plotly.graph_objects import Figure
    from pyvis.network import Network

FIRST_HEIGHT = 720
"""Of the cell's frame, in pixels. The page then fits the frame to itself, where the notebook lets it."""


@dataclass(frozen=True, repr=False)
class Picture:
    """A screen of the app. As the last value of a notebook's cell, it draws itself."""

    title: str
    sheet: Sheet

    def __repr__(self) -> str:
        return f"<Picture: {self.title}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """A frame keeps the page's styles, keys and scripts apart from the notebook's."""
        page = escape(offline_page(self.title, [self.sheet.markup], in_cell=True))
        style = f"display: block; width: 100%; height: {FIRST_HEIGHT}px; border: 0; border-radius: 8px"
        frame = f'<iframe title="{escape(self.title)}" style="{style}" srcdoc="{page}"></iframe>'
        return {"text/html": frame, "text/plain": repr(self)}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture as one HTML file, which needs no server and no network."""
        Path(path).write_text(offline_page(self.title, [self.sheet.markup]), "utf-8")

    @property
    def figures(self) -> dict[str, "Figure"]:
        """Each chart as a new Plotly figure, by its name."""
        from liftlab.explorer.notebook.restyling import plotly_figure

        return {key: plotly_figure(data) for key, data in self._views("chart").items()}

    @property
    def networks(self) -> dict[str, "Network"]:
        """Each graph as a new pyvis network, by its name."""
        from liftlab.explorer.notebook.restyling import pyvis_network

        return {key: pyvis_network(data["scene"]) for key, data in self._views("graph").items()}

    @property
    def network(self) -> "Network":
        """The first of `networks`."""
        if not (networks := self.networks):
            raise InputError("this picture has no graph: choose another view")
        return next(iter(networks.values()))

    def _views(self, kind: str) -> dict[str, Any]:
        return {key: data for key, (view, data) in self.sheet.views.items() if view == kind}


@contextmanager
def _without_warnings() -> Iterator[None]:
    """Streamlit logs a warning for each widget that is drawn with no server."""
    before = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(before)


def _exact_marginals(result: Marginals) -> None:
    note("Above is belief propagation. These are the exact marginals.", "heading")
    states = [f"P(state {state})" for state in range(result.beliefs.shape[1])]
    rows = [(name, *beliefs) for name, beliefs in zip(result.names, result.beliefs.tolist(), strict=True)]
    table("exact-marginals", ["Variable", *states], rows)


def show(result: object, view: str | None = None) -> Picture:
    """The app's own picture of a result, with its player, for a Jupyter, marimo or VS Code cell.

    Parameters
    ----------
    result : object
        What `refine`, `orbits`, `compare`, `classify`, `lift`, `marginals` or `wmi` returned.
    view : str, optional
        Another view of the result's lab, by the name that lessons use, such as "quotient" or "matrix".

    Returns
    -------
    Picture
        It has `save(path)` for one HTML file, `figures` for Plotly, and `network` for pyvis.

    Examples
    --------
    >>> from liftlab.core import named_graph, refine
    >>> from liftlab.explorer import show
    >>> len(show(refine(named_graph("mckay"))).network.nodes)
    8
    """
    state = state_of(result)
    lab, values = LABS[state.lab], state.values
    with _without_warnings():
        views = lab.module("fields").VIEW
        if view not in (None, *views.options):
            raise InputError(f"the {lab.title} lab has no view named {view}; its views are {', '.join(views.options)}")
        with document.viewing(values | ({views.name: view} if view else {})), recording() as sheet:
            lab.module("page").show()
            if isinstance(result, Marginals) and result.algorithm == "exact":
                _exact_marginals(result)
    return Picture(f"{lab.title}, {view or values[views.name]}", sheet)
