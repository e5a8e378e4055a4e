"""From what the user chose to a graph and its drawing. This runs in worker processes."""

from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256

from liftlab.core.base.arrays import Floats
from liftlab.core.files import Source
from liftlab.core.graphs.edits import Change, edited
from liftlab.core.graphs.gallery import GALLERY, named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.layout import layout
from liftlab.core.graphs.read import as_graph, read_graphs
from liftlab.core.graphs.wording import summary

DRAWN_NODES = 2_000
DRAWN_EDGES = 12_000


@dataclass(frozen=True)
class GraphSpec:
    """A graph of the gallery, or if `file` is set the user's own, with the edits made since."""

    name: str = "mckay"
    parameters: tuple[tuple[str, int | str], ...] = ()
    file: Source | None = None
    pick: int = 1
    directed: bool = False
    colours: Source | None = None
    edits: tuple[Change, ...] = ()

    def rival(self, colours: Source | None, edits: tuple[Change, ...]) -> "GraphSpec":
        """What to compare this graph with: its rival in the gallery, the next in its file, or itself before edits."""
        name = self.name if self.file else GALLERY[self.name].rival or self.name
        return replace(self, name=name, pick=self.pick + 1, colours=colours, edits=edits)


@dataclass(frozen=True)
class Drawing:
    graph: Graph
    positions: Floats
    layout: str
    """Names the positions, and stays the same under edits."""


@dataclass(frozen=True)
class Outline:
    summary: str
    n: int
    drawable: bool
    graphs_in_file: int


@lru_cache(maxsize=2)
def load(spec: GraphSpec) -> Graph:
    return edited(as_graph(_base(spec), colours=spec.colours), spec.edits)


def outline(spec: GraphSpec) -> Outline:
    graph = load(spec)
    in_file = len(_read(spec.file, spec.directed)) if spec.file else 1
    return Outline(summary(graph), graph.n, drawable(graph) and drawable(_base(spec)), in_file)


def drawable(graph: Graph) -> bool:
    return graph.n <= DRAWN_NODES and graph.m <= DRAWN_EDGES


def drawing(spec: GraphSpec) -> Drawing:
    """The graph with a place for each node. Meant for graphs whose `outline` is drawable."""
    base = _placed(replace(spec, colours=None, edits=()))
    positions = edited(base.graph, spec.edits).positions
    assert positions is not None
    return Drawing(load(spec), positions, base.layout)


def draw(graph: Graph) -> Drawing:
    positions = layout(graph)
    name = sha256(graph.edges.tobytes() + repr(graph.names).encode()).hexdigest()[:8]
    return Drawing(replace(graph, positions=positions), positions, name)


@lru_cache(maxsize=4)
def _placed(spec: GraphSpec) -> Drawing:
    return draw(_base(spec))


def _base(spec: GraphSpec) -> Graph:
    if spec.file is None:
        return _named(spec.name, spec.parameters)
    graphs = _read(spec.file, spec.directed)
    return graphs[(spec.pick - 1) % len(graphs)]


@lru_cache(maxsize=2)
def _named(name: str, parameters: tuple[tuple[str, int | str], ...]) -> Graph:
    return named_graph(name, **dict(parameters))


_read = lru_cache(maxsize=2)(read_graphs)
