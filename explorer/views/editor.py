"""A text editor that reports as the user types, with highlighting and marks in place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from liftlab.core.errors import InputError, LiftlabError
from liftlab.explorer.views.component import mount


@dataclass(frozen=True)
class Language:
    comment: str = "#.*"
    """A JavaScript regular expression without capturing groups."""
    keywords: Sequence[str] = ()


def editor(
    key: str,
    text: str,
    on_change: Callable[[str], None],
    *,
    label: str,
    language: Language | None = None,
    error: LiftlabError | None = None,
    lit_lines: Sequence[int] = (),
    hint: str = "",
    height: float = 1.0,
) -> None:
    """Edit `text`. The error is marked at its line and column, and written under the text in place of the hint."""
    place = (error.line, error.column) if isinstance(error, InputError) else (None, None)
    data = {
        "text": text,
        "label": label,
        "language": language or Language(),
        "error": error and {"message": str(error), "line": place[0], "column": place[1]},
        "lit": lit_lines,
        "hint": hint,
    }
    mount("editor", key, data, {"change": on_change}, height=height)
