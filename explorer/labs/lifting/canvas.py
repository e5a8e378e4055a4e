"""A model or a linear program on the canvas."""

from collections.abc import Callable, Sequence
from typing import Any

from liftlab.explorer.labs.lifting.work.sketch import Look, Sketch
from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.graph import Frame, Scene, graph_view
from liftlab.explorer.views.text import note

LABELLED_EDGES = 60


def canvas(
    key: str,
    sketch: Sketch,
    looks: Sequence[Look],
    *,
    height: float,
    follows: Step | None = None,
    edge_labels: Sequence[str] = (),
    edge_tips: Sequence[str] = (),
    **handlers: Callable[..., Any],
) -> None:
    graph = sketch.graph
    scene = Scene(
        graph.names,
        graph.edges,
        sketch.positions,
        sketch.layout,
        [Frame(**look) for look in looks],
        graph.directed,
        squares=sketch.squares,
        sizes=sketch.sizes,
        labels=sketch.labels,
        names_inside=sketch.names_inside,
        edge_labels=edge_labels if graph.m <= LABELLED_EDGES else (),
        edge_tips=edge_tips or edge_labels,
    )
    graph_view(key, scene, follows=follows, height=height, **handlers)


def legend(sketch: Sketch, *sentences: str) -> None:
    note(" ".join(filter(None, [*sentences, sketch.legend])), "quiet")
