"""The view in which an integral counts the subsets of some numbers that add up to a target."""

from contextlib import AbstractContextManager

from streamlit.delta_generator import DeltaGenerator

from liftlab.core.integration.exact.story import Message, Story
from liftlab.core.integration.generate import Reduction
from liftlab.explorer.labs.integration import fields, messages
from liftlab.explorer.labs.integration.pictures import COPY, REAL, Shown, kinds
from liftlab.explorer.labs.integration.work import exact
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.controls import number_input, segments, text_input
from liftlab.explorer.views.formula import formula, tex_number
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.listing import Page, Row, listing
from liftlab.explorer.views.text import Tile, tiles

REDUCTIONS: dict[Reduction, str] = {"chain": "Long chain", "tree": "Small loops"}


def demonstration() -> exact.SubsetSum:
    return compute(exact.demonstration, fields.NUMBERS.value, fields.TARGET.value, fields.REDUCTION.value)


def sums(story: Story) -> list[Message]:
    """The functions of one variable, each of which has a bump at every sum of the numbers behind it."""
    return [message for message in story.messages if message.curve]


def show(left: AbstractContextManager[object], right: AbstractContextManager[object], controls: DeltaGenerator) -> None:
    with controls:
        segments("_Reduction", fields.REDUCTION, REDUCTIONS, then=fields.MESSAGE.reset)
    with left:
        text_input("Numbers", fields.NUMBERS, then=fields.MESSAGE.reset)
        number_input("Target", fields.TARGET)
    with right, refusals():
        found = demonstration()
        _integration(found)
        with left:
            rows = [Row("", line) for line in found.source.text.splitlines()[1:]]
            listing("formula", [Page("The problem that they make", rows)], height=0.95)


def _integration(found: exact.SubsetSum) -> None:
    outline, sent, target = Shown.of(found.source).outline, sums(found.story), fields.TARGET.value
    z, factor = found.story.z, tex_number(found.factor)
    count = rf"\text{{subsets that add up to {target}}}"
    formula("count", rf"{count} = Z \times {factor} = \frac{{{z.p}}}{{{z.q}}} \times {factor} = {found.solutions}")
    side, figure = stage(3, 5)
    with side:
        messages.graph(outline, sent, 0.7)
        tiles([Tile("By the integral", found.solutions, f"Z = {z}"), Tile("Counted directly", found.counted)])
    with figure:
        messages.curves(outline, sent, 0.6)
        messages.pieces(sent, 0.37)
    legend("marks", [*kinds(outline), Mark("line", "this message", COPY), Mark("area", "a bump at each sum", REAL)])
    captions = [
        f"{message.receivers[0]} can lie near any sum of the numbers behind it, and each distinct sum needs pieces of "
        f"its own: {message.pieces:,} so far."
        for message in sent
    ]
    captions[-1] = f"Only the bump at {target:,} is kept. Its area is Z, and each solution adds the same to it."
    messages.steps(sent, captions)
