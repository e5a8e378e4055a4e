"""Tables that show text as typed, report clicks and download as CSV."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import msgspec

from liftlab.explorer.tables import csv_text
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.controls import download
from liftlab.explorer.views.palette import letter
from liftlab.explorer.views.text import number

ROWS_SHOWN = 200


@dataclass(frozen=True)
class Swatch:
    """A cell that shows a class, from 0, as the graph view does: by its letter, in its colour."""

    index: int

    def __str__(self) -> str:
        return letter(self.index)


def table(
    key: str,
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    *,
    selected: Sequence[int] = (),
    on_row: Callable[[int], None] | None = None,
    height: float = 0.6,
    topics: Sequence[str] = (),
    total: int | None = None,
    whole: Callable[[], Iterable[Sequence[object]]] | None = None,
) -> None:
    """Show the first rows, scrolling past `height`. Cells are plain Python values.

    The download holds all `rows`. If they are only the first of a `total`, or abridged, `whole` makes the download's
    header and rows on the click. A row's topic is its entry of `topics`, or else the first class that it shows.
    """
    shown = rows[:ROWS_SHOWN]
    cells = [[cell if isinstance(cell, Swatch) else number(cell) for cell in row] for row in shown]

    def choose(place: int, first: object) -> None:
        """The row that starts as the clicked one did: the table may have changed since."""
        alike = [at for at, row in enumerate(cells) if msgspec.to_builtins(row[0]) == first]
        if on_row and alike:
            on_row(place if place in alike else alike[0])

    data = {
        "header": header,
        "rows": cells,
        "topics": topics[:ROWS_SHOWN],
        "numeric": [any(isinstance(cell, int | float) for cell in column) for column in zip(*shown, strict=False)],
        "more": (len(rows) if total is None else total) - len(shown),
        "selected": selected,
        "height": height,
    }
    mount("table", key, data, {"row": choose if on_row else None})
    download("CSV", f"{key}.csv", lambda: csv_text(whole() if whole else [header, *rows]), quiet=True)
