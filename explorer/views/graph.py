"""The one graph view."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

from numpy.typing import NDArray

from liftlab.explorer.state.fields import Step
from liftlab.explorer.state.shell import MOVED, PRESENTING, Places
from liftlab.explorer.views.component import Handler, channel, mount

Indices = Sequence[int] | NDArray[Any]
Reals = Sequence[float] | NDArray[Any]
Pairs = Sequence[Sequence[float]] | NDArray[Any]

LAYOUTS_KEPT = 4


@dataclass(frozen=True)
class Part:
    nodes: Indices = ()
    edges: Indices = ()


@dataclass(frozen=True)
class Frame:
    """How the graph looks at one step. Nodes and edges are given by index; what is left empty is not drawn."""

    classes: Indices = ()
    """Each node's class, from 0, whose colour and letter it gets; or GREY, GROUND or LIFTED for a colour alone."""
    values: Reals = ()
    """Each node's belief from 0 to 1, drawn as a dial around it."""
    badges: Sequence[str] = ()
    """Text to write in each node in place of its letter."""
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
    positions: Pairs = ()
    sizes: Reals = ()
    """In place of the scene's. Nodes glide and grow to them, also on their way into hiding and out of it."""
    topics: Mapping[str, Part] = field(default_factory=dict)
    """What each topic lights. A node also answers to the topics of its name and its class."""


@dataclass(frozen=True)
class Overlay:
    """A lab's own drawing over the graph: a module of assets/web, such as "refinement/chips", and the data for it."""

    module: str
    data: object = None
    margin: int = 0
    """More room round the graph, in pixels."""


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
    """Factors, and nothing else."""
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
    """Write the names in the nodes, for graphs whose nodes have no letters to show."""
    diamonds: Indices = ()
    """Nodes of a second kind, such as Booleans, or those that were given a colour."""
    whole: bool = True
    """Whether this is all of the graph. A part is not offered as GraphML."""
    overlay: Overlay | None = None


@dataclass(frozen=True)
class Edit:
    """A change made on the canvas. `at` is in the units of `Scene.positions`."""

    action: Literal["add node", "add edge", "delete node", "delete edge", "colour", "individualise"]
    nodes: Sequence[int] = ()
    edge: int = -1
    at: Sequence[float] = ()


Seen = Sequence[Any]
"""A node as the browser names it: its name, and how many nodes before it have that name. An edge is its two ends and
how many edges before it join them. Unlike an index, this means the same after other nodes have come and gone."""


def _nth(items: Iterable[object], wanted: object, before: int) -> int | None:
    return next(islice((at for at, item in enumerate(items) if item == wanted), before, None), None)


def _node(scene: Scene, seen: Seen) -> int | None:
    return _nth(scene.names, *seen)


def _edge(scene: Scene, seen: Seen) -> int | None:
    tail, head, before = seen
    return _nth(map(tuple, scene.edges), (_node(scene, tail), _node(scene, head)), before)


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
    """Draw the scene, with its exports. `on_edit` adds the editing tools, except while presenting.

    Handlers get indices into this scene, of the very nodes and edges that the user clicked in what may have been an
    earlier one. A click on something that has since gone is dropped.
    """

    def move(places: Places) -> None:
        others = [item for item in MOVED.peek().items() if item[0] != scene.layout]
        MOVED.set(dict([*others, (scene.layout, places)][-LAYOUTS_KEPT:]))

    def click_node(seen: Seen) -> None:
        if on_node and (node := _node(scene, seen)) is not None:
            on_node(node)

    def click_edge(seen: Seen) -> None:
        if on_edge and (edge := _edge(scene, seen)) is not None:
            on_edge(edge)

    def edit(layout: str, change: Mapping[str, Any]) -> None:
        seen = change.get("nodes", ())
        nodes = [node for each in seen if (node := _node(scene, each)) is not None]
        edge = _edge(scene, change["edge"]) if "edge" in change else -1
        if on_edit and layout == scene.layout and len(nodes) == len(seen) and edge is not None:
            on_edit(Edit(change["action"], nodes, edge, change.get("at", ())))

    data = {"scene": scene, "moved": MOVED.entry(scene.layout) or {}, "follows": channel(follows)}
    handlers: dict[str, Handler | None] = {
        "node": click_node if on_node else None,
        "edge": click_edge if on_edge else None,
        "background": on_background,
        "edit": edit if on_edit and not PRESENTING.peek() else None,
        "move": move,
    }
    mount("graph", key, data, handlers, height=height)
