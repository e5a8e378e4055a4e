"""The view in which the student does a round by hand, and the computation marks it."""

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas, dictionary, notation
from liftlab.explorer.labs.refinement.fields import BRUSH, PAINTED, ROUND
from liftlab.explorer.labs.refinement.script import refined
from liftlab.explorer.labs.refinement.work import painting
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import segments
from liftlab.explorer.views.formula import formula, term, tex_class
from liftlab.explorer.views.graph import Frame
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import node_topic
from liftlab.explorer.views.text import Tone, note

HEIGHT = 0.85


def result(spec: GraphSpec) -> painting.Marked:
    return compute(painting.marked, spec, ROUND.value, tuple(PAINTED.value.items()))


def show(spec: GraphSpec, _k: int) -> None:
    found = result(spec)
    brush, wrong = min(BRUSH.value, found.paints_offered - 1), list(found.mistake)

    def paint(name: str) -> None:
        """A second click with the same paint wipes it off."""
        others = {node: number for node, number in PAINTED.value.items() if node != name}
        chosen = min(BRUSH.value, found.paints_offered - 1)
        PAINTED.set(others if PAINTED.value.get(name) == chosen else others | {name: chosen})

    formula("rule", _rule(found))
    left, right = columns(1, 1)
    with left:
        note(f"The colours after round {found.before}", "heading")
        canvas.canvas("paint-given", found.picture, [Frame(found.colours, ringed=wrong)], height=HEIGHT, on_name=paint)
        canvas.key("paint", found.picture, [Mark("node", "not painted yet"), Mark("ring", "two nodes to check")])
    with right:
        note(f"Your round {found.before + 1}: choose a paint, and click nodes", "heading")
        canvas.canvas("paint", found.picture, [Frame(found.paints, ringed=wrong)], height=HEIGHT, on_name=paint)
        data = {"paints": found.paints_offered, "brush": brush}
        mount("refinement/paints", "paints", data, {"brush": BRUSH.set, "clear": PAINTED.reset})
    note(*_feedback(found))
    with st.sidebar:
        segments("Round to paint", ROUND, {at: str(at + 1) for at in range(found.offered)}, then=PAINTED.reset)


def script(spec: GraphSpec, k: int) -> list[str]:
    return [*refined(k), f"print(dict(zip(graph.names, result.tuple_colours({result(spec).before + 1}).tolist())))"]


def _rule(found: painting.Marked) -> str:
    names = found.picture.drawing.graph.names
    seen = (
        rf"{term(node_topic(names[node]), notation.name(names[node]))}\colon "
        rf"\big({tex_class(found.colours[node])},\ {notation.collection(kinds)}\big)"
        for node, kinds in found.mistake.items()
    )
    return r" \qquad ".join([dictionary.rule(found.picture.drawing.graph, found.before + 1), *seen])


def _feedback(found: painting.Marked) -> tuple[str, Tone]:
    if found.mistake:
        first, second = found.mistake
        names = found.picture.drawing.graph.names
        both = f"Nodes {names[first]} and {names[second]}"
        if not found.wrongly_together:
            return f"{both} have the same colour and collect the same colours, so they need one paint.", "warning"
        why = "collect different colours" if found.colours[first] == found.colours[second] else "differ already"
        return f"{both} {why}, so they need different paints.", "warning"
    if found.unpainted:
        rule = "Two nodes get the same paint just when their own colours and their neighbours' colours agree."
        return f"{rule} {counted(found.unpainted, 'node')} to go.", "plain"
    return f"That is round {found.before + 1}. It does not matter which paint each group got.", "good"
