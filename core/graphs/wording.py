"""Graphs in words, the same on the command line and in the app."""

from collections.abc import Sequence

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted
from liftlab.core.graphs.graph import Graph


def listed(graph: Graph, nodes: Sequence[int] | Ints, most: int = 12) -> str:
    return ", ".join([graph.names[node] for node in nodes[:most]] + ["…"] * (len(nodes) > most))


def tuple_name(graph: Graph, nodes: Sequence[int] | Ints) -> str:
    return graph.names[nodes[0]] if len(nodes) == 1 else f"({listed(graph, nodes)})"


def summary(graph: Graph) -> str:
    """Such as "5 nodes and 4 weighted arcs"."""
    nodes = counted(graph.n, "node") + (f" ({len(graph.colours):,} coloured)" if graph.colours else "")
    return f"{nodes} and {counted(graph.m, 'weighted ' * graph.weighted + ('arc' if graph.directed else 'edge'))}"
