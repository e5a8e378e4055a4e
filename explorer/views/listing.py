"""Lines of a formula or an algorithm, shown as typed, which can follow a player."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.component import channel, mount

ROWS_SHOWN = 300


@dataclass(frozen=True)
class Row:
    margin: str
    text: str
    tone: Literal["plain", "lit", "quiet"] = "plain"


@dataclass(frozen=True)
class Page:
    title: str
    rows: Sequence[Row]
    unlisted: int = 0
    """How many more rows there would be."""


def listing(key: str, pages: Sequence[Page], *, follows: Step | None = None, height: float = 0.5) -> None:
    """Show the current page, scrolled to its lit rows."""

    def cut(page: Page) -> Page:
        more = page.unlisted + max(0, len(page.rows) - ROWS_SHOWN)
        return Page(page.title, [*page.rows[:ROWS_SHOWN], *[Row("", f"… and {more:,} more", "quiet")] * (more > 0)])

    mount("listing", key, {"pages": list(map(cut, pages)), "follows": channel(follows)}, height=height)
