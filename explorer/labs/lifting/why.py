"""The view that says why two variables are not merged."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.canvas import LETTERS, canvas, explain
from liftlab.explorer.labs.lifting.fields import FIRST, REASON, SECOND
from liftlab.explorer.labs.lifting.work import debugging
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import text_input
from liftlab.explorer.views.formula import formula, tex_text
from liftlab.explorer.views.layout import columns, stage
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note

_FACTS_NAMED = 12


def result(spec: ModelSpec, shape: Outline) -> debugging.Why:
    return compute(debugging.why, spec, fields.lp_level(shape), FIRST.value.strip(), SECOND.value.strip())


def show(spec: ModelSpec, shape: Outline) -> None:
    for column, label, field in zip(columns(1, 1), ("_Why is", "_apart from"), (FIRST, SECOND), strict=True):
        with column:
            text_input(label, field, then=REASON.reset, placeholder="Click a node or an edge, or type a name")
    found = result(spec, shape)
    formula("chain", _chain(found), follows=REASON)
    left, right = stage(11, 9)
    with left:
        on_node, on_edge = _picker(found.marked.node_columns), _picker(found.marked.edge_columns)
        canvas("why", found.marked.sketch, found.looks, follows=REASON, height=0.9, on_node=on_node, on_edge=on_edge)
        step = player(REASON, [f"Reason {at + 1}" for at in range(len(found.looks))]) if found.reasons else 0
        explain(found.marked.sketch, LETTERS, Mark("ring", "the two in question"))
    with right:
        pair = " and ".join(found.names)
        if not found.reasons:
            note(f"{pair} can be merged: colour refinement of the LP always gives them one colour.", "good")
            return
        note(f"No equitable partition merges {pair}. {_cause(found)}", "warning")
        rows = list(enumerate(found.reasons, 1))
        table("reasons", ["", "Reason"], rows, selected=[step], on_row=REASON.set, height=0.8)


def _chain(found: debugging.Why) -> list[str]:
    """The pair in question, and then each pair with the one that it differs because of."""
    if not found.reasons:
        return [r"\text{ is like }".join(map(tex_text, found.names))]
    pairs = [r"\text{ is not like }".join(map(tex_text, names)) for names in found.pairs]
    return [*map(r" \qquad \text{because} \qquad ".join, pairwise(pairs)), pairs[-1]]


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
