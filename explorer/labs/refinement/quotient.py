"""The view of the quotient graph beside the graph."""

from liftlab.core.base.wording import counted
from liftlab.core.symmetry.quotient import Arc
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas
from liftlab.explorer.labs.refinement.fields import NODE
from liftlab.explorer.labs.refinement.script import refined
from liftlab.explorer.labs.refinement.work import classes
from liftlab.explorer.views.compute import compute, deferred
from liftlab.explorer.views.formula import formula, tex_class, tex_text
from liftlab.explorer.views.graph import Frame, Scene, graph_view
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import letter
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import note

LABELLED_ARCS = 36
"""With more arcs, only those that leave the lit class carry their counts."""
ROOMY_CLASSES = 8
VALUES_WRITTEN = 2


def show(spec: GraphSpec, k: int) -> None:
    found = compute(classes.quotient_view, spec, k, NODE.value)
    formula("rule", _rule(found))
    left, right = columns(1, 1)
    with left:
        canvas.canvas("quotient-graph", found.picture, canvas.class_frames(found.picture, [found.colours]), edits=GRAPH)
    with right:
        graph_view(
            "quotient",
            _scene(found),
            on_node=lambda node: canvas.toggle_node(found.classes[node].first),
            on_background=NODE.reset if found.picture.whole else None,
        )
    shown = len(found.classes)
    part = (
        f"{shown} of its {found.count:,} classes, near the chosen node"
        if shown < found.count
        else counted(shown, "class")
    )
    marks = [
        Mark("node", "a whole class, × its size", 0, "A"),
        Mark("arrow", "neighbours that each of its nodes has there"),
    ]
    canvas.key("quotient", found.picture, marks)
    note(f"On the right, each class of {k}-WL is one node. This is the quotient, on {part}.")
    rows = [(Swatch(arc.tail), Swatch(arc.head), arc.link, arc.count) for arc in found.arcs]
    table("quotient-arcs", classes.ARC_HEADER, rows, whole=deferred(classes.arc_rows, spec, k))
    canvas.surroundings_control(found.picture, k)


def script(_spec: GraphSpec, k: int) -> list[str]:
    return [
        *refined(k),
        "quotient = result.quotient()",
        'print(*quotient.nodes.data(), *quotient.edges.data(), sep="\\n")',
    ]


def _rule(found: classes.QuotientView) -> str:
    """The rule, and its values for the chosen node's class, or else for the first."""
    rule = r"q(i \to j) = \#\{u \text{ next to } v : c(u) = j\} \text{ whenever } c(v) = i"
    node = found.picture.drawing.graph.numbers.get(NODE.value, 0)
    values = [
        rf"q({tex_class(arc.tail)} \to {tex_class(arc.head)}) = {tex_text(_label(arc))}"
        for arc in found.drawn
        if arc.tail == found.colours[node]
    ]
    return r" \qquad ".join([rule, *values[:VALUES_WRITTEN]])


def _label(arc: Arc) -> str:
    """A loop has room for its count only."""
    weights = arc.link.partition(" of ")[2]
    return f"{arc.count} of {weights}" if weights and arc.tail != arc.head else str(arc.count)


def _scene(found: classes.QuotientView) -> Scene:
    drawing, numbers = found.drawing, [row.number for row in found.classes]
    node = found.picture.drawing.graph.numbers.get(NODE.value)
    lit = [place for place, number in enumerate(numbers) if node is not None and number == found.colours[node]]
    leaving = [place for place, arc in enumerate(found.drawn) if lit and arc.tail == numbers[lit[0]]]
    labels = [_label(arc) for arc in found.drawn]
    largest = max(row.size for row in found.classes)
    roomy = len(numbers) <= ROOMY_CLASSES
    sizes = [f"×{row.size:,}" if roomy or row.size > 1 else "" for row in found.classes]
    shown = set(range(len(labels)) if len(labels) <= LABELLED_ARCS else leaving)
    return Scene(
        [f"class {letter(number)}" for number in numbers],
        drawing.graph.edges,
        drawing.positions,
        drawing.layout,
        [Frame(numbers, lit=[*lit, *drawing.graph.edges[leaving, 1].tolist()], lit_edges=leaving, ringed=lit)],
        directed=True,
        sizes=[(0.8 + 0.4 * (row.size / largest) ** 0.5) * (1 if roomy else 0.65) for row in found.classes],
        edge_labels=[label if place in shown else "" for place, label in enumerate(labels)],
        edge_tips=[f"{arc.count} × {arc.link}" for arc in found.drawn],
        tips=[f"{counted(row.size, 'node')}: {row.members}" for row in found.classes],
        labels=sizes,
    )
