"""The one graph view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from liftlab.explorer.state.fields import Step
from liftlab.explorer.state.shell import MOVED, Places
from liftlab.explorer.views.component import channel, mount

Indices = Sequence[int] | NDArray[Any]
Reals = Sequence[float] | NDArray[Any]
Pairs = Sequence[Sequence[float]] | NDArray[Any]

LAYOUTS_KEPT = 4


@dataclass(frozen=True)
class Frame:
    """How the graph looks at one step. Nodes and edges are given by index; what is left empty is not drawn."""

    classes: Indices = ()
    """Each node's class, from 0, or -1 for none. It picks the colour, and is written in the node counting from 1."""
    values: Reals = ()
    """Each node's belief from 0 to 1, drawn as a dial around it."""
    badges: Sequence[str] = ()
    """Text to write in each node in place of its class number."""
    lit: Indices = ()
    lit_edges: Indices = ()
    """If any node or edge is lit, all others fade."""
    ringed: Indices = ()
    edge_classes: Indices = ()
    dashed: Indices = ()
    links: Sequence[tuple[int, int, int]] = ()
    """Arcs (node, node, class) over the graph, for pairs that need not be edges."""
    hidden: Indices = ()
    hidden_edges: Indices = ()


@dataclass(frozen=True)
class Scene:
    names: Sequence[str]
    edges: Pairs
    """Pairs of node indices. Loops and parallel edges are drawn apart."""
    positions: Pairs
    """In any units, with y upwards."""
    layout: str
    """A short name for these positions. While it stays the same, so do the zoom and the places of dragged nodes."""
    frames: Sequence[Frame] = (Frame(),)
    directed: bool = False
    squares: Indices = ()
    sizes: Reals = ()
    """Each node's radius, relative to the usual one."""
    labels: Sequence[str] = ()
    """The text beside each node, in place of its name."""
    edge_labels: Sequence[str] = ()
    weights: Reals = ()
    colours: Sequence[str] = ()
    """Each edge's weight, and each node's given colour, for the GraphML export."""
    tips: Sequence[str] = ()
    edge_tips: Sequence[str] = ()
    names_inside: bool = False
    """Write the names in the nodes, for graphs whose nodes have no class numbers to show."""


@dataclass(frozen=True)
class Edit:
    """A change made on the canvas. `at` is in the units of `Scene.positions`."""

    action: Literal["add node", "add edge", "delete node", "delete edge", "colour", "individualise"]
    nodes: Sequence[int] = ()
    edge: int = -1
    at: Sequence[float] = ()


def graph_view(
    key: str,
    scene: Scene,
    *,
    follows: Step | None = None,
    height: float = 1.0,
    on_node: Callable[[int], None] | None = None,
    on_edge: Callable[[int], None] | None = None,
    on_background: Callable[[], None] | None = None,
    on_edit: Callable[[Edit], None] | None = None,
) -> None:
    """Draw the scene, with its exports. `on_edit` adds the editing tools."""

    def move(places: Places) -> None:
        others = [item for item in MOVED.peek().items() if item[0] != scene.layout]
        MOVED.set(dict([*others, (scene.layout, places)][-LAYOUTS_KEPT:]))

    data = {"scene": scene, "moved": MOVED.entry(scene.layout) or {}, "follows": channel(follows)}
    edit = (lambda change: on_edit(Edit(**change))) if on_edit else None
    handlers = {"node": on_node, "edge": on_edge, "background": on_background, "edit": edit, "move": move}
    mount("graph", key, data, handlers, height=height)
