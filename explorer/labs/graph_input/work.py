"""From what the user chose to a graph and its drawing. This runs in worker processes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from typing import cast

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError, Question
from liftlab.core.files import Source
from liftlab.core.graphs.edits import Change, carried_over, edited, fitting
from liftlab.core.graphs.formats.edge_columns import present_choice
from liftlab.core.graphs.gallery import GALLERY, named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.layout import layout
from liftlab.core.graphs.read import as_graph, graphs_in
from liftlab.explorer.views.given import Given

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
    reading: str
    edits: tuple[Change, ...]
    """Those that apply. The others name nodes that the text does not have at present, and wait for them."""
    unfit_colours: str
    """Why the colours are not applied, if they are not."""


@lru_cache(maxsize=2)
def load(spec: GraphSpec) -> Graph:
    graph, _ = _coloured(replace(spec, edits=()))
    return edited(graph, fitting(graph, spec.edits))


@lru_cache(maxsize=2)
def _coloured(spec: GraphSpec) -> tuple[Graph, str]:
    """Colours that no longer fit a text that is being typed are set aside, with the reason."""
    base = _base(spec)
    try:
        return as_graph(base, colours=spec.colours), ""
    except InputError as refusal:
        return base, str(refusal)


def check_colours(spec: GraphSpec, colours: Source) -> None:
    as_graph(_base(spec), colours=colours)


def edits_after_typing(before: GraphSpec, after: GraphSpec) -> tuple[Change, ...]:
    try:
        return carried_over(before.edits, _base(before), _base(after))
    except InputError:  # work can be opened with a text that never was a graph
        return before.edits


def table_choice(file: Source) -> Question | None:
    """How the file is read, if it is an edge list and so has a header and columns to choose."""
    return present_choice(file) if " header" in _read(file, False)[0].reading else None


def outline(spec: GraphSpec) -> Outline:
    graph = load(spec)
    in_file = len(_read(spec.file, spec.directed)) if spec.file else 1
    base, unfit = _coloured(replace(spec, edits=()))
    can_draw = drawable(graph) and drawable(base)
    return Outline(graph.summary, graph.n, can_draw, in_file, base.reading, fitting(base, spec.edits), unfit)


def drawable(graph: Graph) -> bool:
    return graph.n <= DRAWN_NODES and graph.m <= DRAWN_EDGES


def drawing(spec: GraphSpec) -> Drawing:
    """The graph with a place for each node. Meant for graphs whose `outline` is drawable."""
    base = _placed(replace(spec, colours=None, edits=()))
    positions = edited(base.graph, fitting(base.graph, spec.edits)).positions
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


@lru_cache(maxsize=2)
def _read(file: Source, directed: bool) -> Sequence[Graph]:
    return cast(Sequence[Graph], file.value) if isinstance(file, Given) else graphs_in(file, directed)
