"""Matrices as pictures: of classes, in the graph view's colours, or of numbers."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.graph import Indices


@dataclass(frozen=True)
class Axis:
    title: str = ""
    names: Sequence[str] = ()
    classes: Indices = ()
    """A class for each row or column, drawn as a strip of colours along the side."""
    breaks: Indices = ()
    """Draw a line before each of these rows or columns."""


def _place(axis: Axis, length: int, clicked: int, name: str | None) -> int | None:
    """Where the row or column that was clicked stands now: the matrix may have changed since."""
    alike = [at for at, each in enumerate(axis.names) if each == name] if name is not None else range(length)
    if clicked in alike:
        return clicked
    return alike[0] if alike and name is not None else None


def heatmap(
    key: str,
    frames: Sequence[NDArray[Any]],
    *,
    classes: bool = False,
    rows: Axis | None = None,
    columns: Axis | None = None,
    title: str = "",
    stretch: bool = False,
    lit: tuple[int, int] | None = None,
    marked: Sequence[tuple[int, int]] = (),
    follows: Step | None = None,
    height: float = 1.0,
    on_cell: Callable[[int, int], None] | None = None,
) -> None:
    """Draw matrices of one shape, of up to about a million cells in all.

    With `classes` the entries are classes from 0 (-1 is blank); otherwise they are numbers, blue if positive and red
    if negative. Cells that differ from the `lit` cell fade, and `marked` cells are outlined. Cells are square,
    unless they `stretch` to fill the view.
    """

    def choose(cell: Sequence[int], names: Sequence[str | None]) -> None:
        row, column = map(_place, (rows or Axis(), columns or Axis()), frames[0].shape, cell, names)
        if on_cell and row is not None and column is not None:
            on_cell(row, column)

    data = {
        "shape": frames[0].shape,
        "frames": [base64.b64encode(np.asarray(frame, "<f4").tobytes()).decode() for frame in frames],
        "classes": classes,
        "rows": rows or Axis(),
        "columns": columns or Axis(),
        "title": title,
        "stretch": stretch,
        "lit": lit,
        "marked": marked,
        "follows": channel(follows),
    }
    mount("heatmap", key, data, {"cell": choose if on_cell else None}, height=height)
