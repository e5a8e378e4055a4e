"""Words and numbers. Streamlit's own elements read Markdown, so anything that holds a user's text comes here."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Literal

from liftlab.core.progress import Progress
from liftlab.explorer.views.sheet import html

Tone = Literal["plain", "quiet", "heading", "good", "warning", "error"]

LONG_VALUE = 13
GLOSSARY: dict[str, str] = tomllib.loads((files("liftlab.assets") / "glossary.toml").read_text("utf-8"))
_TERMS = "|".join(f"(?:{re.escape(term[0])}|{re.escape(term[0].upper())}){re.escape(term[1:])}" for term in GLOSSARY)
_TERM = re.compile(rf"(?<![\w-])({_TERMS})s?(?![\w-])")
_UNBROKEN = re.compile(r"\b\w-WL\b(?![^<]*>)")  # outside tags


def explained(text: str) -> str:
    """HTML for the text as typed, in which the first use of each glossary term explains itself on hover or focus."""
    seen = set()

    def mark(match: re.Match[str]) -> str:
        meaning = GLOSSARY.get(match[1]) or GLOSSARY[match[1][0].lower() + match[1][1:]]
        if meaning in seen:
            return match[0]
        seen.add(meaning)
        return f'<dfn tabindex="0" data-meaning="{escape(meaning)}">{match[0]}</dfn>'

    return _UNBROKEN.sub(r"<nobr>\g<0></nobr>", _TERM.sub(mark, escape(text, quote=False)))


def note(text: str, tone: Tone = "plain") -> None:
    role = ' role="alert"' if tone == "error" else ""
    html(f'<div class="ll-note ll-{tone}"{role}>{explained(text)}</div>')


def headline(question: str) -> None:
    html(f'<h2 class="ll-note ll-headline">{explained(question)}</h2>')


def number(value: object) -> str:
    """The one way of printing numbers: thousands separated, six significant digits, a true minus sign."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}".replace("-", "−")
    if isinstance(value, float):
        return f"{value + 0.0:,.6g}".replace("-", "−")
    return "–" if value is None else str(value)


def seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:,.1f} s"


@dataclass(frozen=True)
class Tile:
    label: str
    value: object
    detail: str = ""
    topic: str = ""


def _value(text: str) -> str:
    """A long value is set smaller, and a fraction breaks at its slash."""
    return f'<b class="{"ll-long" * (len(text) > LONG_VALUE)}">{escape(text).replace("/", "/<wbr>")}</b>'


def tiles(items: Sequence[Tile]) -> None:
    """A row of headline numbers."""
    cells = (
        f'<div class="ll-tile" data-label="{escape(tile.label)}" data-topic="{escape(tile.topic)}">'
        f"<span>{explained(tile.label)}</span>{_value(number(tile.value))}<small>{escape(tile.detail)}</small></div>"
        for tile in items
    )
    html(f'<div class="ll-tiles">{"".join(cells)}</div>')


def progress_bar(progress: Progress, elapsed: float) -> None:
    value = "" if progress.fraction is None else f' value="{progress.fraction:.3f}"'
    html(
        f'<div class="ll-progress"><b>{escape(progress.stage)}</b> <small>{elapsed:.0f} s</small>'
        f"<progress{value}></progress><span>{escape(progress.partial)}</span></div>"
    )
