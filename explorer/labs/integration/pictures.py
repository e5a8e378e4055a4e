"""What several views draw alike: the primal graph, with or without ReCoIn's copies, and a marginal."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from liftlab.core.base.arrays import Floats
from liftlab.core.files import Source
from liftlab.core.integration.marginals import Marginal
from liftlab.core.integration.recoin.options import Options, RuleName
from liftlab.core.integration.recoin.relax import Cut
from liftlab.core.limits import DRAWN_VARIABLES
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.labs.integration.work import problems
from liftlab.explorer.labs.integration.work.problems import Outline
from liftlab.explorer.views.chart import Series
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.graph import Frame, Scene
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import GREY
from liftlab.explorer.views.text import note

REAL, BOOLEAN, COPY, REMOVED = 0, 2, 1, 5
"""Classes of the palette."""
SPOTS = ((0.6, 0.55), (0.6, -0.55), (0.55, 0.25), (0.55, -0.25))
"""Where a copy may stand: how far along its edge, and how far to the side."""


@dataclass(frozen=True)
class Shown:
    """The problem on the page."""

    source: Source
    outline: Outline

    @classmethod
    def of(cls, source: Source | None = None) -> "Shown":
        source = source or fields.source()
        return cls(source, compute(problems.outline, source))

    def options(self, rule: RuleName | None = None) -> Options:
        return fields.options(self.outline.names, self.outline.edges, rule)

    @property
    def focus(self) -> tuple[str, ...]:
        """The chosen variable or edge, if the problem still has it."""
        focus, outline = fields.FOCUS.value, self.outline
        exists = focus[0] in outline.numbers if len(focus) == 1 else frozenset(focus) in outline.edge_numbers
        return focus if exists and len(focus) < 3 else ()

    def variables(self) -> tuple[str, ...]:
        """The chosen variable, or else the first. A problem may have none."""
        return self.focus[:1] or tuple(self.outline.names[:1])


def primal(outline: Outline, frames: Sequence[Frame] = (Frame(),)) -> Scene:
    """Reals are round, and Booleans are diamonds. A frame that has no classes gets the usual colours."""
    if outline.positions is None:
        DRAWN_VARIABLES.check(len(outline.names), "Drawing the primal graph")
    assert outline.positions is not None
    classes = [BOOLEAN if name in outline.booleans else REAL for name in outline.names]
    return Scene(
        outline.names,
        [(outline.numbers[a], outline.numbers[b]) for a, b in outline.edges],
        outline.positions,
        hashlib.sha256(repr((outline.names, outline.edges)).encode()).hexdigest()[:8],
        [frame if len(frame.classes) else replace(frame, classes=classes) for frame in frames],
        diamonds=[outline.numbers[name] for name in outline.names if name in outline.booleans],
        sizes=[1.1] * len(classes),
        names_inside=True,
    )


def kinds(outline: Outline, coloured: bool = True) -> list[Mark]:
    """The legend of the primal graph."""
    real = Mark("node", "real variable", REAL if coloured else GREY)
    boolean = Mark("diamond", "Boolean", BOOLEAN if coloured else GREY)
    present = dict.fromkeys(boolean if name in outline.booleans else real for name in outline.names)
    return [*present, Mark("line", "share a constraint or weight")]


def along(outline: Outline, path: Sequence[str], closed: bool = False) -> Frame:
    """A path or a loop, lit."""
    steps = zip(path, [*path[1:], *path[:closed]], strict=False)
    return Frame(
        lit=[outline.numbers[name] for name in path],
        lit_edges=[outline.edge_numbers[frozenset(step)] for step in steps],
    )


class Relaxed:
    """The primal graph, then a copy for each removed edge. Its edges: the graph's, each copy's own, and each tie."""

    def __init__(self, outline: Outline, cuts: Sequence[Cut], copies: Sequence[str]) -> None:
        self.outline, self.cuts, self.names = outline, cuts, copies
        nodes, edges, count = len(outline.names), len(outline.edges), len(cuts)
        self.removed = [outline.edge_numbers[frozenset(cut)] for cut in cuts]
        self.copies = list(range(nodes, nodes + count))
        self.moved = list(range(edges, edges + count))
        self.ties = list(range(edges + count, edges + 2 * count))

    def original(self, marked: bool) -> Frame:
        colours = [REMOVED if marked and edge in self.removed else GREY for edge in range(len(self.outline.edges))]
        return Frame(hidden=self.copies, edge_classes=colours, dashed=self.removed if marked else ())

    def copied(self, tied: bool) -> Frame:
        colours = [GREY] * len(self.outline.edges) + [COPY] * len(self.moved) + [REMOVED] * len(self.ties)
        return Frame(edge_classes=colours, dashed=self.ties, hidden_edges=self.removed + self.ties * (not tied))

    def edge(self, number: int) -> tuple[str, str]:
        """The edge of the primal graph that a drawn edge is, or stands for."""
        beyond = number - len(self.outline.edges)
        return self.outline.edges[number if beyond < 0 else self.removed[beyond % len(self.cuts)]]

    def scene(self, frames: Sequence[Frame]) -> Scene:
        scene, numbers = primal(self.outline), self.outline.numbers
        ends = np.array([(numbers[copied], numbers[host]) for copied, host in self.cuts], int).reshape(-1, 2)
        classes = [*scene.frames[0].classes, *[COPY] * len(ends)]
        return replace(
            scene,
            names=[*scene.names, *self.names],
            edges=[
                *scene.edges,
                *zip(self.copies, ends[:, 1], strict=True),
                *zip(self.copies, ends[:, 0], strict=True),
            ],
            positions=_with_copies(np.asarray(scene.positions), ends),
            frames=[frame if len(frame.classes) else replace(frame, classes=classes) for frame in frames],
            diamonds=[
                *scene.diamonds,
                *(at for at, end in zip(self.copies, ends[:, 0], strict=True) if end in scene.diamonds),
            ],
            sizes=[*scene.sizes, *[1.0] * len(ends)],
        )


def _with_copies(places: Floats, ends: NDArray[np.intp]) -> Floats:
    """The nodes' places, and then each copy's: beside its removed edge, where there is most room."""
    for copied, host in ends:
        way = places[host] - places[copied]
        across = way[::-1] * (1, -1) / max(float(np.linalg.norm(way)), 1)
        spots = np.array([places[copied] + along * way + aside * across for along, aside in SPOTS])
        room = np.linalg.norm(spots[:, None] - places, axis=2)
        score = room.min(1) + 0.1 * room.mean(1)  # of two equally clear sides, the outer
        places = np.vstack([places, spots[score.argmax()]])
    return places


def density(name: str, marginal: Marginal, is_boolean: bool, colour: int = REAL, filled: bool = False) -> Series:
    error = () if marginal.error is None else marginal.error
    if is_boolean:
        return Series(name, ["false", "true"], marginal.density, "bars", colour, error=error)
    if len(error):
        return Series(name, marginal.x, marginal.density, "points", colour, error=error, plotly={"marker": {"size": 4}})
    return Series(name, marginal.x, marginal.density, "area" if filled else "line", colour)


def offer(reason: str, label: str, action: Callable[[], None]) -> None:
    """Say why a view has little to show, with the button that mends that."""
    with st.container(horizontal=True, vertical_alignment="center"):
        note(reason, "quiet")
        st.button(label, on_click=action)


def offer_exact(reason: str) -> None:
    offer(reason, "Work it out anyway", lambda: fields.METHOD.set("exact"))


def open_example(name: str) -> None:
    fields.EXAMPLE.set(name)
    fields.start_afresh()


def offer_loop() -> None:
    offer("This graph has no loop, so nothing is cut.", "Open an example with a loop", partial(open_example, "ring"))
