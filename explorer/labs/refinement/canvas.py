"""The user's graph on the canvas, as most views show it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted
from liftlab.explorer.labs.graph_input.fields import GRAPH, GraphFields
from liftlab.explorer.labs.graph_input.scene import edit_handler, scene_of
from liftlab.explorer.labs.graph_input.work import GraphSpec, outline
from liftlab.explorer.labs.refinement.fields import NODE, ROUND
from liftlab.explorer.labs.refinement.work import classes
from liftlab.explorer.labs.refinement.work.shared import Picture
from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import text_input
from liftlab.explorer.views.graph import Edit, Frame, Overlay, graph_view
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import letter
from liftlab.explorer.views.text import note

OVERLAY_MARGIN = 8


def centre(spec: GraphSpec) -> str:
    """The node round which a large graph is drawn. A small one needs none, so a click on it computes nothing."""
    return "" if compute(outline, spec).drawable else NODE.value


def toggle_node(name: str) -> None:
    NODE.set("" if name == NODE.value else name)


def class_frames(picture: Picture, frames: Sequence[Ints]) -> list[Frame]:
    """Each node in its class's colour, with the class of the chosen node lit."""
    chosen = picture.drawing.graph.numbers.get(NODE.value)
    if not picture.whole:
        return [Frame(frame, ringed=[0]) for frame in frames]
    if chosen is None:
        return [Frame(frame) for frame in frames]
    return [Frame(frame, lit=np.flatnonzero(frame == frame[chosen]), ringed=[chosen]) for frame in frames]


def canvas(
    key: str,
    picture: Picture,
    frames: Sequence[Frame],
    *,
    follows: Step | None = None,
    height: float = 1.0,
    on_name: Callable[[str], None] | None = toggle_node,
    edits: GraphFields | None = None,
    marks: Mapping[str, object] | None = None,
) -> None:
    """Draw the picture. With `edits` it can be edited, and then goes to its last round to show what follows.

    `marks` is drawn over it by assets/web/refinement/overlay.js.
    """
    drawn = {**(marks or {}), "gadgets": picture.gadgets}
    overlay = Overlay("refinement/overlay", drawn, OVERLAY_MARGIN) if marks or picture.gadgets else None
    names, record = picture.drawing.graph.names, edit_handler(picture.drawing, edits or GRAPH)

    def edit(change: Edit) -> None:
        record(change)
        ROUND.set(Step.LAST)

    labels = [""] * len(names) if picture.gadgets else ()  # they would hide the outlines, and hovering gives them
    graph_view(
        key,
        replace(scene_of(picture.drawing, frames), whole=picture.whole, overlay=overlay, labels=labels),
        follows=follows,
        height=height,
        on_node=(lambda node: on_name(names[node])) if on_name else None,
        on_background=NODE.reset if on_name is toggle_node and picture.whole else None,
        on_edit=edit if edits and picture.whole else None,
    )


def surroundings_control(picture: Picture, k: int) -> None:
    """For a graph that is drawn in part: the search for a node, and what was found."""
    if picture.whole:
        return
    names = picture.drawing.graph.names
    with st.sidebar:
        text_input("Surroundings of the node", NODE, placeholder=names[0])
        if NODE.value not in ("", names[0]):
            note("The graph has no node of that name.", "warning")
        own = compute(classes.class_of, GRAPH.spec, k, names[0])
        found = f"{names[0]} is in class {letter(own.number)}, with {counted(own.size, 'node')}"
        note(f"Under {k}-WL, {found}: {own.members}")
        note(f"The canvas shows the {len(names)} nodes nearest to it. Click one to go on.", "quiet")


def key(name: str, picture: Picture, marks: Sequence[Mark]) -> None:
    """The legend: these marks, and those that only some graphs have."""
    given = [Mark("diamond", "was given a colour")] if picture.drawing.graph.colours else []
    gadgets = [Mark("dashed", "round a gadget")] if picture.gadgets else []
    legend(f"{name}-key", [*marks, *given, *gadgets])


def round_labels(played: Sequence[int]) -> list[str]:
    return [f"Round {round_:,}" for round_ in played]


def tuples_noun(k: int) -> str:
    return {1: "node", 2: "pair", 3: "triple"}.get(k, f"{k}-tuple")
