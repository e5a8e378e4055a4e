"""Tables that show text as typed, report clicks and download as CSV."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from liftlab.explorer.tables import csv_text
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.controls import download
from liftlab.explorer.views.text import number

ROWS_SHOWN = 200


@dataclass(frozen=True)
class Swatch:
    """A cell that shows a class, from 0, as the graph view does: in its colour, counting from 1."""

    index: int

    def __str__(self) -> str:
        return str(self.index + 1)


def table(
    key: str,
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    *,
    selected: Sequence[int] = (),
    on_row: Callable[[int], None] | None = None,
    height: float = 0.6,
) -> None:
    """Show the first rows, scrolling past `height`. The download holds them all. Cells are plain Python values."""
    shown = rows[:ROWS_SHOWN]
    data = {
        "header": header,
        "rows": [[cell if isinstance(cell, Swatch) else number(cell) for cell in row] for row in shown],
        "numeric": [any(isinstance(cell, int | float) for cell in cells) for cells in zip(*shown, strict=False)],
        "more": max(0, len(rows) - ROWS_SHOWN),
        "selected": selected,
        "height": height,
    }
    mount("table", key, data, {"row": on_row})
    download("CSV", f"{key}.csv", lambda: csv_text([header, *rows]), quiet=True)
