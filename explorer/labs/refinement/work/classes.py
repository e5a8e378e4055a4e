"""The classes of one graph's nodes: by round, by k, and as a quotient."""

from dataclasses import dataclass, replace
from io import BytesIO

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import largest_classes
from liftlab.core.base.wording import rounded
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.wording import listed
from liftlab.core.symmetry.hierarchy import wl_hierarchy
from liftlab.core.symmetry.quotient import Arc, quotient
from liftlab.core.symmetry.weisfeiler_leman import largest_k
from liftlab.explorer.labs.graph_input.work import Drawing, GraphSpec, draw, load
from liftlab.explorer.labs.refinement.work.shared import SURROUNDINGS, Picture, picture, refined, rounds_to_play
from liftlab.explorer.views.palette import letter

CLASSES_LISTED = 200
MEMBERS_LISTED = 40
QUOTIENT_CLASSES = 150
BAND_COLUMNS = 2_000
ARC_HEADER = ("From each node of class", "To class", "Link", "Neighbours")


@dataclass(frozen=True)
class ClassRow:
    number: int
    size: int
    first: str
    members: str


@dataclass(frozen=True)
class Rounds:
    picture: Picture
    played: list[int]
    frames: list[Ints]
    """The classes of the drawn nodes after each round that is played."""
    node_counts: list[int]
    tuple_counts: list[int]
    classes: list[ClassRow]
    """The largest stable classes. On a graph that is drawn in part, that of the centre comes first."""
    sizes: list[tuple[int, int]]
    """Each size that a stable class has, and how many have it."""


@dataclass(frozen=True)
class QuotientView:
    picture: Picture
    colours: Ints
    count: int
    classes: list[ClassRow]
    arcs: tuple[Arc, ...]
    drawn: list[Arc]
    """The counts of arcs in are left out, as they would point against the graph's direction."""
    drawing: Drawing
    """Its nodes are `classes`, and its edges `drawn`."""


@dataclass(frozen=True)
class Ladder:
    picture: Picture
    frames: list[Ints]
    """The classes of the drawn nodes at k = 1, 2, … and then their orbits."""
    counts: list[int]
    bands: Ints
    """The same for all nodes, or an even sample, in an order that keeps each class together."""
    band_names: list[str]
    order: str
    reached: int | None
    next_fits: bool


def _rows(graph: Graph, members: dict[int, Ints]) -> list[ClassRow]:
    return [ClassRow(c, len(nodes), graph.names[nodes[0]], listed(graph, nodes)) for c, nodes in members.items()]


def rounds(spec: GraphSpec, k: int, centre: str) -> Rounds:
    result, shown = refined(spec, k), picture(spec, centre)
    nodes, played = result.nodes, rounds_to_play(result.rounds, len(shown.nodes))
    sizes, times = np.unique(np.bincount(nodes.colours), return_counts=True)
    rows = _rows(result.graph, largest_classes(nodes.colours, CLASSES_LISTED))
    if not shown.whole:
        own = class_of(spec, k, shown.drawing.graph.names[0])
        rows = [own, *(row for row in rows if row.number != own.number)]
    return Rounds(
        shown,
        played,
        [nodes.at(round_, shown.nodes) for round_ in played],
        nodes.counts[played].tolist(),
        result.tuples.counts[played].tolist(),
        rows,
        list(zip(sizes.tolist(), times.tolist(), strict=True)),
    )


def class_of(spec: GraphSpec, k: int, name: str) -> ClassRow:
    result = refined(spec, k)
    colours = result.nodes.colours
    number = int(colours[result.graph.number(name)])
    nodes = np.flatnonzero(colours == number)
    return ClassRow(number, len(nodes), name, listed(result.graph, nodes, MEMBERS_LISTED))


def node_rows(spec: GraphSpec, k: int) -> list[tuple[str, str]]:
    """A header, and each node with its stable class."""
    result = refined(spec, k)
    letters = [letter(number) for number in range(result.node_classes)]
    classes = (letters[number] for number in result.nodes.colours.tolist())
    return [("node", "class"), *zip(result.graph.names, classes, strict=True)]


def graphml(spec: GraphSpec, k: int) -> bytes:
    """The whole graph, with each node's stable class."""
    import networkx as nx

    graph, file = load(spec), BytesIO()
    named = replace(graph, nodes=graph.names).to_networkx()
    nx.set_node_attributes(named, dict(node_rows(spec, k)[1:]), "class")
    nx.write_graphml_xml(named, file, named_key_ids=True)
    return file.getvalue()


def quotient_view(spec: GraphSpec, k: int, centre: str) -> QuotientView:
    """The whole quotient, or if that is too large the classes near the centre."""
    result, shown = refined(spec, k), picture(spec, centre)
    graph, near = result.graph, None
    if result.node_classes > QUOTIENT_CLASSES:
        near = graph.surroundings(graph.numbers.get(centre, 0), SURROUNDINGS)
    found = quotient(graph, result.nodes.colours, near)
    place = {c: place for place, c in enumerate(found.members)}
    drawn = [arc for arc in found.arcs if not arc.link.startswith("arc in")]
    edges = [(place[arc.tail], place[arc.head]) for arc in drawn]
    folded = Graph.of(map(letter, place), edges, directed=True)
    colours, rows = result.nodes.colours[shown.nodes], _rows(graph, found.members)
    return QuotientView(shown, colours, result.node_classes, rows, found.arcs, drawn, draw(folded))


def arc_rows(spec: GraphSpec, k: int) -> list[tuple[object, ...]]:
    """A header, and each arc of the whole quotient."""
    result = refined(spec, k)
    arcs = quotient(result.graph, result.nodes.colours, None).arcs
    return [ARC_HEADER, *((letter(arc.tail), letter(arc.head), arc.link, arc.count) for arc in arcs)]


def ladder(spec: GraphSpec, k: int, centre: str) -> Ladder:
    graph, shown = load(spec), picture(spec, centre)
    found = wl_hierarchy(graph, k)
    levels = np.array(found.levels)
    columns = np.lexsort(levels[::-1])[np.linspace(0, graph.n - 1, min(graph.n, BAND_COLUMNS)).round().astype(int)]
    return Ladder(
        shown,
        list(levels[:, shown.nodes]),
        found.counts,
        levels[:, columns],
        [graph.names[node] for node in columns],
        rounded(str(found.group_order)),
        found.reached,
        found.highest < largest_k(graph.n),
    )
