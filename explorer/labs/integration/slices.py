"""The view in which a slice, dragged across an edge's region, traces a message."""

from streamlit.delta_generator import DeltaGenerator

from liftlab.core.base.wording import counted
from liftlab.core.errors import LimitError
from liftlab.explorer.labs.integration import fields, messages
from liftlab.explorer.labs.integration.fields import MESSAGE
from liftlab.explorer.labs.integration.pictures import COPY, REAL, Shown, kinds, offer, open_example
from liftlab.explorer.labs.integration.work import planes
from liftlab.explorer.labs.integration.work.planes import Slice, Slices
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.formula import formula, term, tex_text
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import node_topic
from liftlab.explorer.views.text import note

MOST_NAMED = 3


def show(shown: Shown, _controls: DeltaGenerator) -> None:
    try:
        found = compute(planes.slices, shown.source, fields.METHOD.value == "exact")
    except LimitError as refusal:
        if fields.METHOD.value == "exact":
            raise
        messages.excuse(shown, str(refusal))
        return
    if not found.first:
        reason = "No constraint or weight joins just two variables, so no message is sent."
        offer(reason, "Open an example that is a tree", lambda: open_example("relay"))
        return
    sent = [each.message for each in found.first]
    formula("integral", [_integral(each) for each in found.first], follows=MESSAGE)
    side, figure = stage(3, 5)
    with side:
        messages.graph(shown.outline, sent, 0.52, found.left_out)
        messages.formulas(sent, 0.45)
    with figure:
        frames = [_frame(each, shown) for each in found.first]
        mount("integration/slice", "slice", {"frames": frames, "follows": channel(MESSAGE)}, height=1)
    marks = [
        *kinds(shown.outline)[:-1],
        *([Mark("dashed", "left out, to make a tree")] if found.left_out else []),
        Mark("area", "allowed, shaded by weight", REAL, topic="support"),
        Mark("line", "the slice and its message", COPY, topic="message"),
    ]
    legend("marks", marks)
    messages.steps(sent, [_caption(each, found) for each in found.first])
    if found.count > len(sent):
        note(f"These are the first {len(sent)} of {found.count:,} messages. Formulas has them all.", "quiet")


def _frame(found: Slice, shown: Shown) -> dict[str, object]:
    message, booleans = found.message, [name in shown.outline.booleans for name in found.plane.names]
    curve = {"curve": message.curve, "peak": message.peak, "breaks": message.breaks}
    return {"plane": found.plane, "booleans": booleans, **curve}


def _integral(found: Slice) -> str:
    message = found.message
    receiver, sender = map(tex_text, found.plane.names)
    heard = "".join(term(node_topic(name), rf"m_{{{tex_text(name)} \to {sender}}}({sender})") for name in found.heard)
    if len(found.heard) > MOST_NAMED:
        heard = rf"\textstyle\prod_k m_{{k \to {sender}}}({sender})"
    sent = term("message", rf"m_{{{sender} \to {receiver}}}({receiver})", COPY)
    weight = term("support", rf"\text{{weight}}({sender}, {receiver})", REAL)
    size = term("corner", tex_text(f"{counted(message.pieces, 'piece')}, of degree up to {message.degree}"))
    return rf"{sent} = \textstyle\int_{{\text{{slice}}}} {weight} \, {heard} \, d{sender} \qquad {size}"


def _caption(found: Slice, every: Slices) -> str:
    tree = " Messages need a tree, so a dashed edge is left out; Formulas solves the whole problem."
    return (
        f"One curve sums up {found.message.sender}'s side of the edge. Drag the slice: its weight is the curve's "
        f"height, and each corner starts a new piece.{tree if every.left_out else ''}"
    )
