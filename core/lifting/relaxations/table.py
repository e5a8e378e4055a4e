"""The table of relaxations, which `lift`, the command, batches and the lab all read.

To add one, write a module that makes a `Rung`, and give it a line here. Reading the table imports no mathematics.
"""

import math
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import NamedTuple, TypeAlias

from liftlab.core.errors import InputError
from liftlab.core.lifting.relaxations.rung import Rung

Level: TypeAlias = int | str
"""A level of Sherali–Adams, or a name in `RELAXATIONS`."""


class Listing(NamedTuple):
    title: str
    home: str
    """The module, and the name of its `Rung`."""
    height: float
    """Its place among the numbered levels, from loose to tight."""


RELAXATIONS = {
    "cycle": Listing("Cycles", "cycles:CYCLES", 0.5),
    "exact": Listing("Exact", "exact:EXACT", math.inf),
}
LEVEL_CHOICES = ", ".join(["0, 1, 2, …", *list(RELAXATIONS)[:-1]]) + f" or {list(RELAXATIONS)[-1]}"


def parse_level(level: Level) -> Level:
    word = str(level).strip().lower()
    if word.isascii() and word.isdecimal() and len(word) < 10:
        return int(word)
    if word not in RELAXATIONS:
        raise InputError(f"the level is {LEVEL_CHOICES}, not {word[:40]}")
    return word


def listing(level: Level) -> Listing:
    if isinstance(level, int):
        return Listing(f"Level {level}", "sherali_adams:SHERALI_ADAMS", level)
    return RELAXATIONS[level]


def rung_of(level: Level) -> Rung:
    rung: Rung = resolve_name(f"{__package__}.{listing(level).home}")
    return rung


def loosest_first(levels: Iterable[Level]) -> list[Level]:
    return sorted(levels, key=lambda level: listing(level).height)
