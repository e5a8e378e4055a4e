"""One typeset formula with live numbers, and the pieces of TeX that it is made of."""

from collections.abc import Sequence
from fractions import Fraction

from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.palette import class_topic, letter
from liftlab.explorer.views.text import number

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "{}$&#%_"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {character: f"{{{character}}}" for character in "-`'"}  # or two of them would join into a dash or a quote
)


def formula(key: str, tex: str | Sequence[str], *, follows: Step | None = None) -> None:
    """Typeset `tex`, or one text for each step of the player that it follows. Users' text goes through `tex_text`."""
    mount("formula", key, {"frames": [tex] if isinstance(tex, str) else tex, "follows": channel(follows)})


def term(topic: str, tex: str, colour: int | None = None) -> str:
    """A part of a formula that lights its topic when it is pointed at, and is lit by it."""
    tint = "" if colour is None else f",tint={colour}"
    return rf"{{\htmlData{{term={topic.encode().hex()}{tint}}}{{{{{tex}}}}}}}"


def tex_class(index: int) -> str:
    """A class as a chip in its colour."""
    return rf"{{\htmlData{{term={class_topic(index).encode().hex()},chip={index}}}{{\text{{{letter(index)}}}}}}}"


def tex_text(text: str) -> str:
    """Text as typed, on one line."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return rf"\text{{{printable.translate(_ESCAPES)}}}"


def tex_number(value: float | Fraction) -> str:
    """A number as the tiles print it, or a fraction."""
    if isinstance(value, Fraction):
        above, below = tex_number(abs(value.numerator)), tex_number(value.denominator)
        return ("-" if value < 0 else "") + (above if value.denominator == 1 else rf"\tfrac{{{above}}}{{{below}}}")
    text = number(value).replace("−", "-").replace(",", "{,}")
    digits, _, exponent = text.partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else text.replace("inf", r"\infty")
