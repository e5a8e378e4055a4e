"""The ground graph beside the lifted one."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from liftlab.explorer.labs.lifting.canvas import canvas
from liftlab.explorer.labs.lifting.work.graph_pair import ROOMY, GraphPair
from liftlab.explorer.labs.lifting.work.sketch import Look, Sketch
from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.graph import Overlay, Part
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.palette import GROUND, LIFTED

OnNode = Callable[[int], None]


def places(pair: GraphPair) -> list[AbstractContextManager[object]]:
    """Where the ground picture goes, and where the lifted one. A large model leads with the lifted one."""
    return columns(11, 9) if pair.is_small else columns(2, 1)[::-1]


def ground_picture(key: str, pair: GraphPair, looks: Sequence[Look], follows: Step, **handlers: OnNode) -> None:
    assert pair.ground
    heading = {"title": "Ground", "counts": pair.ground_counts, "colour": GROUND}
    _picture(key, pair.ground, looks, follows, heading, "ground", (), handlers)


def lifted_picture(
    key: str,
    pair: GraphPair,
    drawn: Sketch,
    looks: Sequence[Look],
    follows: Step,
    rounds: Sequence[object] = (),
    **handlers: OnNode,
) -> None:
    """At each step for which `rounds` has a list, the picture gives way to those recipes."""
    heading = {"title": "Lifted", "counts": pair.lifted_counts, "colour": LIFTED, "rounds": rounds}
    _picture(key, drawn, looks, follows, heading, "lifted", pair.multiplicities, handlers)


def _picture(
    key: str,
    drawn: Sketch,
    looks: Sequence[Look],
    follows: Step,
    heading: object,
    topic: str,
    edge_labels: Sequence[str],
    handlers: dict[str, OnNode],
) -> None:
    canvas(
        key,
        drawn,
        looks,
        height=1,
        follows=follows,
        edge_labels=edge_labels if len(drawn.nodes) <= ROOMY else (),
        edge_tips=[label and f"each variable is in {label} such factors" for label in edge_labels],
        topics={topic: Part(edges=range(drawn.graph.m))},
        overlay=Overlay("lifting/heading", heading, margin=10),
        **handlers,
    )
