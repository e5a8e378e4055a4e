"""Single nodes as people speak of them: by their own names, and with their links in words."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from liftlab.core.graphs.graph import Graph


def place_of(graph: Graph, node: Hashable) -> int:
    """The number of one of the caller's own nodes, or else of the node with this name."""
    return graph.nodes.index(node) if node in graph.nodes else graph.number(str(node))


def links_of(graph: Graph, nodes: Sequence[int]) -> dict[int, list[tuple[int, str]]]:
    """For each of these nodes, its neighbours, and itself if it has loops, each with the edges between the two.

    Colour refinement counts arcs in and arcs out separately, so a neighbour with both stands twice.
    """
    near, weighted = graph.around(nodes), graph.weighted
    kinds = [""] * near.m if near.kinds is None else near.kinds.tolist()
    ways = ("arc out", "arc in") if graph.directed else ("edge", "edge")
    bundles: dict[int, dict[tuple[int, str], list[tuple[float, str]]]] = {node: defaultdict(list) for node in nodes}
    for (tail, head), weight, kind in zip(near.edges.tolist(), near.weights.tolist(), kinds, strict=True):
        ends = [(tail, head, "loop")] if tail == head else [(tail, head, ways[0]), (head, tail, ways[1])]
        for node, other, way in ends:
            if node in bundles:
                bundles[node][other, way].append((weight, kind))
    return {
        node: [(other, _in_words(way, sorted(edges), weighted)) for (other, way), edges in found.items()]
        for node, found in bundles.items()
    }


def _in_words(way: str, edges: list[tuple[float, str]], weighted: bool) -> str:
    words = way if len(edges) == 1 else f"{way} × {len(edges)}"
    if weighted:
        words += " of weight " + " and ".join(repr(weight).removesuffix(".0") for weight, _ in edges)
    if any(kind for _, kind in edges):
        words += " of kind " + " and ".join(kind or "''" for _, kind in edges)
    return words
