"""What the user can do to ReCoIn's relaxation: cut an edge, put it back, and move a threshold."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from liftlab.core.base.wording import counted
from liftlab.core.integration.recoin.relax import Cut, loop_message
from liftlab.explorer.labs.integration.fields import LINE, REMOVED, THRESHOLDS
from liftlab.explorer.labs.integration.pictures import Relaxed, Shown, along
from liftlab.explorer.labs.integration.work import estimates
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.graph import graph_view
from liftlab.explorer.views.text import note

MARGIN = 0.002
"""The share of a range that a dragged threshold keeps from its ends."""


def toggle_edge(graph: Relaxed, number: int) -> None:
    """Remove an edge, or put it back."""
    edge = graph.edge(number)
    others = [cut for cut in graph.cuts if set(cut) != set(edge)]
    new = estimates.clicked(edge, graph.outline.booleans)
    REMOVED.set((*others, new) if len(others) == len(graph.cuts) else tuple(others))
    LINE.set(LINE.value or 1)


def loop_left(shown: Shown) -> list[str]:
    """A loop that the clicked edges leave, if there is one."""
    removed = shown.options().removed
    return [] if removed is None else compute(estimates.loop_left, shown.source, tuple(removed))


def leaves_loop(shown: Shown, key: str, height: float) -> bool:
    """If the clicked edges leave a loop, show it, on a graph in which another edge can be clicked."""
    if not (loop := loop_left(shown)):
        return False
    removed = shown.options().removed or ()
    graph = Relaxed(shown.outline, [Cut(*edge) for edge in removed], [""] * len(removed))
    lit = along(shown.outline, loop, closed=True)
    frame = replace(graph.original(marked=True), lit=lit.lit, lit_edges=lit.lit_edges)
    graph_view(key, graph.scene([frame]), height=height, on_edge=partial(toggle_edge, graph))
    message = loop_message(loop)
    note(f"{message[0].upper()}{message[1:]}, by clicking it.", "warning")
    return True


def say_if_split(graph: Relaxed) -> None:
    """Each clicked cut beyond those that the loops need parts the graph once more."""
    outline = graph.outline
    if REMOVED.value and (spare := len(graph.cuts) - outline.loops):
        parts = outline.parts + spare
        split = "in two" if parts == 2 else f"into {parts:,} parts"
        needed = f"{counted(outline.loops, 'cut')} would do" if outline.loops else "it needs no cut"
        note(f"This cuts the graph {split}, and {needed}. Click a cut to undo it.", "warning")


def can_move(literals: estimates.Literals, shown: Shown) -> bool:
    low, high = literals.span
    return literals.cut.copied not in shown.outline.booleans and 0 < high - low < math.inf


def move_threshold(literals: estimates.Literals, index: int, to: float) -> None:
    (low, high), places = literals.span, literals.thresholds
    to = np.clip(to, low + MARGIN * (high - low), high - MARGIN * (high - low))
    moved = round(float(to), 3 - math.floor(math.log10(high - low)))
    others = [*places[:index], *places[index + 1 :]]
    THRESHOLDS.set({**THRESHOLDS.value, literals.cut.copied: tuple(sorted([*others, moved]))})
