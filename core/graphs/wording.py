"""Graphs in words, the same on the command line and in the app."""

from collections.abc import Sequence
from dataclasses import replace

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted
from liftlab.core.graphs.graph import Graph


def listed(graph: Graph, nodes: Sequence[int] | Ints, most: int = 12) -> str:
    return ", ".join([graph.names[node] for node in nodes[:most]] + ["…"] * (len(nodes) > most))


def tuple_name(graph: Graph, nodes: Sequence[int] | Ints) -> str:
    return graph.names[nodes[0]] if len(nodes) == 1 else f"({listed(graph, nodes)})"


def with_reading(graph: Graph, taken_for: str, weights: str = "") -> Graph:
    """The graph with its `reading`: what the input was taken for, and what that says of direction and weights."""
    facts = [taken_for, "directed" if graph.directed else "undirected"]
    facts.append((weights or "weighted") if graph.weighted else "no weights")
    if graph.kinds is not None:
        facts.append(f"{counted(len(set(graph.kinds)), 'kind')} of edge")
    if graph.colours:
        facts.append(f"{counted(len(set(graph.colours.values())), 'node colour')}")
    return replace(graph, reading="; ".join(facts))
