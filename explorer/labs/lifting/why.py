"""The view that says why two variables are not merged."""

from collections.abc import Callable, Sequence

import streamlit as st

from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.canvas import canvas, legend
from liftlab.explorer.labs.lifting.fields import FIRST, REASON, SECOND
from liftlab.explorer.labs.lifting.work import debugging
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import text_input
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note

_FACTS_NAMED = 12


def result(spec: ModelSpec, shape: Outline) -> debugging.Why:
    return compute(debugging.why, spec, fields.lp_level(shape), FIRST.value.strip(), SECOND.value.strip())


def show(spec: ModelSpec, shape: Outline) -> None:
    left, right = st.columns([11, 9])
    with right:
        for column, label, field in zip(st.columns(2), ("Why is", "apart from"), (FIRST, SECOND), strict=True):
            with column:
                text_input(label, field, then=REASON.reset, placeholder="click or type a name")
    found = result(spec, shape)
    with left:
        on_node, on_edge = _picker(found.marked.node_columns), _picker(found.marked.edge_columns)
        canvas("why", found.marked.sketch, found.looks, follows=REASON, height=0.86, on_node=on_node, on_edge=on_edge)
        step = player(REASON, [f"Reason {at + 1}" for at in range(len(found.looks))]) if found.reasons else 0
        legend(found.marked.sketch, "Click two nodes or edges to ask about them.")
    with right:
        pair = " and ".join(found.names)
        if not found.reasons:
            note(f"{pair} can be merged: colour refinement of the LP never parts them.", "good")
            return
        note(f"No equitable partition merges {pair}. {_cause(found)}", "warning")
        rows = list(enumerate(found.reasons, 1))
        table("reasons", ["", "Reason"], rows, selected=[step], on_row=REASON.set, height=0.7)


def _cause(found: debugging.Why) -> str:
    if not found.by_evidence:
        return "The model itself tells them apart."
    facts = found.evidence
    named = ", ".join(facts[:_FACTS_NAMED]) + (
        f" and {len(facts) - _FACTS_NAMED:,} more" if facts[_FACTS_NAMED:] else ""
    )
    if len(facts) == 1:
        return f"They would merge without the fact {named}."
    fewest = "No fewer would do." if found.smallest else "Fewer may do: there are too many sets to try."
    return f"They would merge without these {len(facts):,} facts: {named}. {fewest}"


def _picker(names: Sequence[str]) -> Callable[[int], None]:
    """Clicks fill the first name and then the second, in turn."""

    def pick(at: int) -> None:
        if 0 <= at < len(names) and names[at]:
            second = bool(FIRST.value) and not SECOND.value
            FIRST.set(FIRST.value if second else names[at])
            SECOND.set(names[at] if second else "")
            REASON.reset()

    return pick
