"""The view that steps through an exact integration."""

from collections.abc import Sequence

from streamlit.delta_generator import DeltaGenerator

from liftlab.core.base.wording import counted
from liftlab.core.integration.exact.story import Message, Story
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.labs.integration.fields import MESSAGE
from liftlab.explorer.labs.integration.marginals import formula_page
from liftlab.explorer.labs.integration.pictures import BOOLEAN, COPY, REAL, Shown, kinds, offer_exact, primal
from liftlab.explorer.labs.integration.work import exact
from liftlab.explorer.labs.integration.work.problems import Outline
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.graph import Frame, graph_view
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.listing import listing
from liftlab.explorer.views.player import player
from liftlab.explorer.views.text import note


def result(shown: Shown) -> Story | str:
    return compute(exact.messages, shown.source, fields.METHOD.value == "exact")


def show(shown: Shown, _controls: DeltaGenerator) -> None:
    story = result(shown)
    if isinstance(story, str):
        excuse(shown, story)
        return
    messages = story.messages
    if not messages:
        note("No clause or weight joins two variables, so each is integrated alone and no message is sent.", "quiet")
        return
    left, right = stage(4, 5)
    with left:
        graph(shown.outline, messages, 0.6)
        pieces(messages, 0.34)
    with right:
        if story.on_tree:
            curves(shown.outline, messages, 0.47)
        formulas(messages, 0.47 if story.on_tree else 0.96)
    legend("marks", [*kinds(shown.outline), Mark("line", "this message", COPY)])
    steps(messages, [_caption(story, index) for index in range(len(messages))])


def excuse(shown: Shown, reason: str) -> None:
    """Say why there are no messages. More time helps only if the weight is a polynomial."""
    text = f"There are no messages to show: {reason.rstrip('.')}."
    if shown.outline.is_polynomial:
        offer_exact(text)
    else:
        note(text, "quiet")


def formulas(messages: Sequence[Message], height: float) -> None:
    pages = [formula_page(_title(message), message.formula, message.pieces) for message in messages]
    listing("formula", pages, follows=MESSAGE, height=height)


def _title(message: Message) -> str:
    size = counted(message.pieces, "piece" if message.curve else "term")
    return f"{message.sender} → {', '.join(message.receivers)}: {size}, of degree up to {message.degree}"


def _caption(story: Story, index: int) -> str:
    message = story.messages[index]
    sender, receivers = message.sender, " and ".join(message.receivers)
    if not story.on_tree:
        form = "" if message.curve else " It is a sum of polynomials, each of which counts where its condition holds."
        return f"On a loop, variables go one by one. Integrating {sender} out leaves a function of {receivers}.{form}"
    if index >= story.inward:
        return f"On the way back, {sender} tells {receivers} about the rest of the tree. That completes its marginal."
    last = " The inward sweep is complete, and one more integral at each root gives Z." * (index + 1 == story.inward)
    return f"{sender} multiplies all that it has heard by its edge to {receivers}, and integrates itself out.{last}"


def steps(messages: Sequence[Message], captions: Sequence[str]) -> None:
    player(
        MESSAGE, [f"Message {index + 1} of {len(messages)}" for index in range(len(messages))], captions, seconds=1.4
    )


def graph(
    outline: Outline, messages: Sequence[Message], height: float, left_out: Sequence[tuple[str, str]] = ()
) -> None:
    frames, dashed = [], [outline.edge_numbers[frozenset(edge)] for edge in left_out]
    for message in messages:
        sender, receivers = outline.numbers[message.sender], [outline.numbers[name] for name in message.receivers]
        links = [(sender, receiver, COPY) for receiver in receivers]
        frames.append(Frame(ringed=[sender], links=links, dashed=dashed))
    graph_view("messages", primal(outline, frames), follows=MESSAGE, height=height)


def curves(outline: Outline, messages: Sequence[Message], height: float) -> None:
    """The axis holds still unless a Boolean, or a range of quite another size, would not fit on it."""
    frames, spans = [], []
    for message in messages:
        assert message.curve
        (name,), (x, y) = message.receivers, message.curve
        if name in outline.booleans:
            frames.append([Series(name, [0, 1], y[[0, -1]], "bars", BOOLEAN, text=[f"not {name}", name])])
        else:
            frames.append([Series(name, x, y, "area", REAL)])
            spans.append((x[0], x[-1]))
    whole = max((high for _, high in spans), default=0) - min((low for low, _ in spans), default=0)
    moves = len(spans) < len(frames) or all(high - low < whole / 3 for low, high in spans)
    chart(
        "message",
        frames=frames,
        follows=MESSAGE,
        title="The message, scaled to a peak of 1",
        height=height,
        layout={"xaxis": {"autorange": True}} if moves else None,
    )


def pieces(messages: Sequence[Message], height: float) -> None:
    places = range(1, len(messages) + 1)
    counts = Series("pieces", places, [message.pieces for message in messages], "bars", COPY)
    chart("pieces", [counts], follows=MESSAGE, cursor=places, title="Pieces in each message", height=height)
