"""What the jobs of all views start from: the refinement, and the part of the graph that is drawn."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.graphs.families import Gadget, cfi_gadgets
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.api import refine
from liftlab.core.symmetry.refinement import Refinement
from liftlab.explorer.labs.graph_input.work import (
    DRAWN_NODES,
    Drawing,
    GraphSpec,
    draw,
    drawable,
    drawing,
    load,
    outline,
)

SURROUNDINGS = 60
FRAMES = 100
FRAME_ENTRIES = 200_000


@dataclass(frozen=True)
class Picture:
    """The whole graph, or if that is too large the surroundings of one node."""

    drawing: Drawing
    nodes: Ints
    """The drawn nodes, by their numbers in the whole graph."""
    whole: bool
    gadgets: tuple[Gadget, ...] = ()

    def places(self, nodes: Ints | tuple[int, ...]) -> list[int]:
        """Where those of the given nodes that are drawn stand in the drawing."""
        return np.flatnonzero(np.isin(self.nodes, nodes)).tolist()


@lru_cache(maxsize=1)
def refined(spec: GraphSpec, k: int) -> Refinement:
    return refine(load(spec), k)


@lru_cache(maxsize=4)
def picture(spec: GraphSpec, centre: str = "", most: int = DRAWN_NODES, around: int = SURROUNDINGS) -> Picture:
    """The whole graph if it has at `most` so many nodes, and else so many `around` the centre."""
    graph = load(spec)
    if outline(spec).drawable and graph.n <= most:
        gadgets = cfi_gadgets(graph) if spec.name in ("cfi", "cfi-twisted") else ()
        return Picture(drawing(spec), np.arange(graph.n), True, gadgets)
    return _near(graph, graph.numbers.get(centre, 0), around)


def picture_of(graph: Graph) -> Picture:
    """The same for a graph that the user cannot edit."""
    return Picture(draw(graph), np.arange(graph.n), True) if drawable(graph) else _near(graph, 0, SURROUNDINGS)


def _near(graph: Graph, centre: int, most: int) -> Picture:
    nodes = graph.surroundings(centre, most)
    return Picture(draw(graph.subgraph(nodes)), nodes, False)


def rounds_to_play(rounds: int, entries: int, least: int = 12) -> list[int]:
    """All rounds if their frames, of so many entries each, are light enough to send. Else the first and a spread."""
    most = max(least, min(FRAMES, FRAME_ENTRIES // max(entries, 1)))
    if rounds < most:
        return list(range(rounds + 1))
    return sorted({*range(most // 2), *np.linspace(rounds, most // 2, most // 2).round().astype(int).tolist()})
