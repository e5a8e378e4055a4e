"""A model or a linear program on the canvas, and the legend of its shapes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from liftlab.explorer.labs.lifting.work.sketch import Look, Sketch
from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.graph import Frame, Overlay, Part, Scene, graph_view
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.text import note

LABELLED_EDGES = 60
LETTERS = Mark("classes", "one letter for each class")


def canvas(
    key: str,
    sketch: Sketch,
    looks: Sequence[Look],
    *,
    height: float,
    follows: Step | None = None,
    edge_labels: Sequence[str] = (),
    edge_tips: Sequence[str] = (),
    topics: Mapping[str, Part] | None = None,
    overlay: Overlay | None = None,
    **handlers: Callable[..., Any],
) -> None:
    graph = sketch.graph
    scene = Scene(
        graph.names,
        graph.edges,
        sketch.positions,
        sketch.layout,
        [Frame(**look, topics=topics or {}) for look in looks],
        graph.directed,
        squares=sketch.squares,
        diamonds=sketch.diamonds,
        sizes=sketch.sizes,
        labels=sketch.labels,
        tips=sketch.tips,
        names_inside=sketch.names_inside,
        edge_labels=edge_labels if sum(map(bool, edge_labels)) <= LABELLED_EDGES else (),
        edge_tips=edge_tips or edge_labels,
        whole=not sketch.legend,
        overlay=overlay,
    )
    graph_view(key, scene, follows=follows, height=height, **handlers)


def explain(sketch: Sketch, *marks: Mark) -> None:
    """The legend: these marks, and the shapes that the sketch has."""
    shapes = [(Mark("square", "a constraint"), sketch.squares), (Mark("diamond", "observed"), sketch.diamonds)]
    legend("legend", [*marks, *(mark for mark, nodes in shapes if nodes)])
    if sketch.legend:
        note(sketch.legend, "quiet")
