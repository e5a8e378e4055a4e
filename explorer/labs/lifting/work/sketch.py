"""Where a model or a linear program is drawn, and which part of it if it is large."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import TypedDict

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.graphs.graph import Graph
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.classes.labels import ABSENT
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.graph_input import work as graphs
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, load

WHOLE = 400
"""A model that brings no drawing is laid out whole up to this many variables."""
SURROUNDINGS = 80
PEOPLE = 150
AROUND_A_TABLE = 40
LABELLED_EVIDENCE = 4
LIT = 400


class Look(TypedDict, total=False):
    """A frame of the graph view."""

    classes: Ints
    values: Floats
    badges: list[str]
    lit: list[int]
    lit_edges: list[int]
    ringed: list[int]
    edge_classes: Ints
    dashed: list[int]
    links: list[tuple[int, int, int]]
    hidden: Ints
    positions: Floats
    sizes: Floats


@dataclass(frozen=True)
class Sketch:
    """The nodes are a model's variables, a graph's nodes, or the columns and then the rows of an LP from a file."""

    graph: Graph
    positions: Floats
    layout: str
    nodes: Ints
    """The drawn nodes, by their numbers in the whole problem."""
    legend: str
    """What is left out or placed specially, if anything."""
    squares: Sequence[int] = ()
    """Factors, or the rows of an LP."""
    diamonds: Sequence[int] = ()
    """Observed variables."""
    tips: Sequence[str] = ()
    sizes: Sequence[float] = ()
    labels: Sequence[str] = ()
    names_inside: bool = False

    @cached_property
    def places(self) -> dict[int, int]:
        return {node: place for place, node in enumerate(self.nodes.tolist())}

    def columns(self, ground: Annotated) -> tuple[Ints, Ints]:
        """The column of the LP that each drawn node and each drawn edge stands for, or -1."""
        if ground.tuples is None:
            return np.where(self.nodes < ground.program.size.variables, self.nodes, -1), np.full(self.graph.m, -1)
        return ground.tuples.columns_on(self.nodes[:, None]), ground.tuples.columns_on(self.nodes[self.graph.edges])

    def coloured(self, ground: Annotated, classes: Ints) -> Look:
        """Each node and edge in the class of its column."""
        nodes, edges = (np.where(columns < 0, -1, classes[columns]) for columns in self.columns(ground))
        return Look(classes=nodes, edge_classes=edges)

    def find(self, tuples: Iterable[Sequence[int]]) -> tuple[list[int], list[int], list[tuple[int, int]]]:
        """The drawn nodes of the tuples, the drawn edges inside them, and their pairs that are no edges."""
        inside = [[self.places[node] for node in nodes if node in self.places] for nodes in tuples]
        order = (lambda pair: pair) if self.graph.directed else sorted
        edges = {tuple(order(edge)): at for at, edge in enumerate(self.graph.edges.tolist())}
        pairs = sorted({tuple(order(pair)) for nodes in inside for pair in combinations(nodes, 2)})
        nodes = sorted({node for nodes in inside for node in nodes})
        return nodes, [edges[pair] for pair in pairs if pair in edges], [(p[0], p[1]) for p in pairs if p not in edges]


def tuples_of(ground: Annotated, items: Sequence[int] | Ints, rows: bool = False) -> list[list[int]]:
    """The nodes of the sketch that some columns or rows are about."""
    if ground.tuples is None:
        return [[int(item) + rows * ground.program.size.variables] for item in items[:LIT]]
    labels = ground.tuples.rows if rows else ground.tuples.columns
    return [[node for node, _ in labels[item]] for item in items[:LIT]]


def sketch_with(spec: ModelSpec, tuples: Iterable[Sequence[int]]) -> Sketch:
    """A sketch that shows the first of these tuples, and as many others as fit."""
    usual = sketch(spec)
    wanted = list(dict.fromkeys(node for nodes in tuples for node in nodes))
    return usual if set(wanted) <= usual.places.keys() else sketch(spec, tuple(wanted[: 2 * SURROUNDINGS]))


def sketch(spec: ModelSpec, wanted: tuple[int, ...] = ()) -> Sketch:
    """A click that observes a variable changes its shape, and moves nothing."""
    found, problem = _placed(spec.unclicked, wanted), load(spec)
    if isinstance(problem, FactorGraph):
        return replace(found, diamonds=np.flatnonzero(problem.evidence[found.nodes] != UNOBSERVED).tolist())
    rows = [] if problem.tuples else np.flatnonzero(found.nodes >= problem.program.size.variables).tolist()
    return replace(found, squares=rows)


@lru_cache(maxsize=4)
def _placed(spec: ModelSpec, wanted: tuple[int, ...]) -> Sketch:
    problem = load(spec)
    shown = graphs.outline(spec.graph) if spec.graph else None
    drawing = graphs.drawing(spec.graph) if spec.graph and shown and shown.drawable else None
    whole = _structure(spec, problem)
    if isinstance(problem, FactorGraph) and spec.kind.startswith("smokers") and drawing and drawing.graph.n <= PEOPLE:
        found = _people(drawing, problem, wanted)
    elif spec.kind == "meeting" and whole.n <= 2 * AROUND_A_TABLE:
        found = _meeting(whole)
    elif drawing and drawing.graph.n == whole.n:
        found = Sketch(whole, drawing.positions, drawing.layout, np.arange(whole.n), "")
        found = replace(found, names_inside=isinstance(problem, Annotated))
    elif isinstance(problem, FactorGraph) and (kept := _open_or_true(spec, problem, wanted)) is not None:
        found = laid_out(_among(problem, kept), kept, "False evidence and its factors are not drawn.")
    elif whole.n <= WHOLE and graphs.drawable(whole):
        found = laid_out(whole, np.arange(whole.n), "")
    else:
        near = whole.surroundings(wanted[0] if wanted else 0, SURROUNDINGS)
        nodes = np.array(list(dict.fromkeys([*near.tolist(), *wanted[:10]])))
        found = laid_out(whole.subgraph(nodes), nodes, f"Only the surroundings of {whole.names[nodes[0]]} are drawn.")
    if isinstance(problem, FactorGraph) and spec.kind == "mln":
        given = problem.evidence[found.nodes] != UNOBSERVED
        if given.sum() > LABELLED_EVIDENCE:
            labels = ["" if known else name for name, known in zip(found.graph.names, given, strict=True)]
            found = replace(found, labels=labels, sizes=np.where(given, 0.6, 0.85).tolist())
    return found


def _structure(spec: ModelSpec, problem: FactorGraph | Annotated) -> Graph:
    if isinstance(problem, FactorGraph):
        return plain_graph(problem.names, problem.edges)
    program, tuples = problem.program, problem.tuples
    if tuples is None:
        entries = program.matrix.tocoo()
        edges = np.column_stack([entries.col, entries.row + program.size.variables])
        return plain_graph([*program.column_names, *program.row_names], edges)
    pairs = tuples.columns.arrays[0]
    pairs = pairs[(pairs != ABSENT).all(axis=1) & ((program.cost != 0) | (spec.kind != "cut"))]
    return plain_graph(tuples.names, pairs, tuples.directed)


def plain_graph(names: Sequence[str], edges: Ints, directed: bool = False) -> Graph:
    return Graph(tuple(names), edges.astype(np.int64), np.ones(len(edges)), directed, {})


def _open_or_true(spec: ModelSpec, model: FactorGraph, wanted: Sequence[int]) -> Ints | None:
    """A network's atoms less the false ones, with which a closed world would fill the picture, if these are few."""
    kept = model.evidence != 0
    kept[list(wanted)] = True
    return np.flatnonzero(kept) if spec.kind == "mln" and 0 < kept.sum() <= WHOLE and not kept.all() else None


def _among(model: FactorGraph, nodes: Ints) -> Graph:
    """Some variables, linked by the factors that have no other."""
    place = np.full(len(model), -1)
    place[nodes] = np.arange(len(nodes))
    drawn = (scopes[(scopes >= 0).all(axis=1)] for scopes in (place[group.scopes] for group in model.factors))
    edges = [scopes[:, pair] for scopes in drawn for pair in combinations(range(scopes.shape[1]), 2)]
    distinct = np.unique(np.sort(np.vstack([np.empty((0, 2), np.int64), *edges])), axis=0)
    return plain_graph([model.names[node] for node in nodes], distinct)


def laid_out(part: Graph, nodes: Ints, legend: str) -> Sketch:
    drawn = graphs.draw(part)
    return Sketch(drawn.graph, drawn.positions, drawn.layout, nodes, legend)


def _meeting(whole: Graph) -> Sketch:
    """Each Talks(x) round an oval table, with Happy(x) behind it."""
    people = whole.n // 2
    seats = np.exp(1j * (np.pi / 2 - 2 * np.pi * (np.arange(people) + 0.5 * (people % 2 == 0)) / people))
    places = np.concatenate([seats, 1.75 * seats])
    return Sketch(
        whole, np.column_stack([1.15 * places.real, places.imag]), f"meeting-{people}", np.arange(whole.n), ""
    )


def _people(drawing: graphs.Drawing, model: FactorGraph, wanted: Sequence[int]) -> Sketch:
    """Smokes(x) at each person's place, Cancer(x) beside it, and Friends(x,y) along the edges or where wanted."""
    graph, at, n = drawing.graph, drawing.positions, drawing.graph.n
    arcs = graph.as_directed().edges
    friends = np.unique([*(arcs @ [n, 1]).tolist(), *(atom - 2 * n for atom in wanted if atom >= 2 * n)]).astype(int)
    x, y = np.divmod(friends, n)
    spot = at @ [1, 1j]
    lengths = abs(spot[arcs[:, 0]] - spot[arcs[:, 1]])
    unit = float(np.median(lengths[lengths > 0])) if lengths.any() else max(np.ptp(at) / np.sqrt(n), 1e-9) or 1.0
    outward = np.array([_widest_gap(spot[arcs[arcs[:, 0] == person, 1]] - spot[person]) for person in range(n)])
    between = (spot[x] + spot[y]) / 2 + 0.15j * (spot[y] - spot[x])
    beside = spot[x] + 0.42 * unit * outward[x] * np.exp(0.9j)
    places = np.concatenate([spot, spot + 0.42 * unit * outward, np.where(x == y, beside, between)])
    nodes = np.concatenate([np.arange(2 * n), 2 * n + friends])
    return Sketch(
        _among(model, nodes),
        np.column_stack([places.real, places.imag]),
        f"{drawing.layout}-smokers",
        nodes,
        "Large nodes are Smokes(x), with Cancer(x) beside them. Friends(x,y) is drawn along the graph's edges.",
        sizes=[1.5] * n + [0.9] * (len(nodes) - n),
        labels=[*graph.names, *[""] * (len(nodes) - n)],
    )


def _widest_gap(directions: Floats) -> complex:
    """The direction with the most room between the given ones, as a complex number of length 1."""
    angles = np.sort(np.angle(directions[directions != 0]))
    if not len(angles):
        return 1j
    gaps = np.diff(angles, append=angles[0] + 2 * np.pi).round(6)
    return complex(np.exp(1j * (angles + gaps / 2)[gaps.argmax()]))
