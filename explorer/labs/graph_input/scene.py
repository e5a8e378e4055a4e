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
    weights = [number(weight) for weight in graph.weights.tolist()] if graph.weighted else []
    colours = graph.colours
    return Scene(
        graph.names,
        graph.edges,
        drawing.positions,
        drawing.layout,
        frames,
        graph.directed,
        squares=list(colours),
        edge_labels=weights if graph.m <= LABELLED_EDGES else (),
        edge_tips=[f"weight {weight}" for weight in weights],
        tips=[f"colour: {colours[node]}" if node in colours else "" for node in range(graph.n)] if colours else (),
    )


def edit_handler(drawing: Drawing, fields: GraphFields = GRAPH) -> Callable[[Edit], None]:
    """What to give `graph_view` as `on_edit`."""
    graph = drawing.graph

    def record(edit: Edit) -> None:
        nodes, weight = edit.nodes, None
        if edit.action == "delete edge":
            if not 0 <= edit.edge < graph.m:
                return
            nodes, weight = graph.edges[edit.edge].tolist(), float(graph.weights[edit.edge]) if graph.weighted else None
        if not all(0 <= node < graph.n for node in nodes):
            return
        at = (round(edit.at[0], 3), round(edit.at[1], 3)) if edit.at else None
        change = Change(edit.action, tuple(graph.names[node] for node in nodes), at, weight)
        edits = fields.edits.value
        # A double click can reach here twice before the picture has lost the node.
        repeated = change.action == "delete node" and edits[-1:] == (change,)
        if not repeated and (change.action != "delete node" or graph.n > 1):
            fields.edits.set((*edits, change))

    return record
