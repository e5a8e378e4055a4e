"""A drawn graph as a scene of the graph view, and the view's edits as changes to the graph."""

from collections.abc import Callable, Sequence

from liftlab.core.graphs.edits import Change
from liftlab.explorer.labs.graph_input.fields import GRAPH, GraphFields
from liftlab.explorer.labs.graph_input.work import Drawing
from liftlab.explorer.views.graph import Edit, Frame, Scene
from liftlab.explorer.views.text import number

LABELLED_EDGES = 60


def scene_of(drawing: Drawing, frames: Sequence[Frame] = (Frame(),)) -> Scene:
    """Nodes that were given a colour are square."""
    graph = drawing.graph
    weights = graph.weights.tolist() if graph.weighted else []
    tips = list(graph.names) if graph.colours else []
    for node, colour in graph.colours.items():
        tips[node] += f"\ngiven colour: {colour}"
    return Scene(
        graph.names,
        graph.edges,
        drawing.positions,
        drawing.layout,
        frames,
        graph.directed,
        diamonds=list(graph.colours),
        edge_labels=[number(weight) for weight in weights] if graph.m <= LABELLED_EDGES else (),
        weights=weights,
        colours=[graph.colours.get(node, "") for node in range(graph.n)] if graph.colours else (),
        edge_tips=[f"weight {number(weight)}" for weight in weights],
        tips=tips,
    )


def edit_handler(drawing: Drawing, fields: GraphFields = GRAPH) -> Callable[[Edit], None]:
    """What to give `graph_view` as `on_edit`."""
    graph = drawing.graph
    gone: set[int] = set()  # quick clicks arrive together, before the picture has lost a deleted node

    def record(edit: Edit) -> None:
        nodes, weight = edit.nodes, None
        if edit.action == "delete edge":
            if not 0 <= edit.edge < graph.m:
                return
            nodes, weight = graph.edges[edit.edge].tolist(), float(graph.weights[edit.edge]) if graph.weighted else None
        if not all(0 <= node < graph.n and node not in gone for node in nodes):
            return
        if edit.action == "delete node":
            if len(gone) + 1 == graph.n:
                return
            gone.update(nodes)
        at = (round(edit.at[0], 3), round(edit.at[1], 3)) if edit.at else None
        change = Change(edit.action, tuple(graph.names[node] for node in nodes), at, weight)
        fields.edits.set((*fields.edits.value, change))

    return record
