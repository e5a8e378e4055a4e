"""Graphs and counts in words, the same on the command line and in the app."""

from collections.abc import Sequence

from liftlab.core.graphs.graph import Graph, Ints

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def counted(number: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def rounded(digits: str) -> str:
    """A whole number of any length: in full, or by its first digits."""
    if len(digits) <= 15:
        return f"{int(digits):,}"
    leading, _, carry = f"{float(f'{digits[0]}.{digits[1:15]}'):.2e}".partition("e")
    return f"≈ {leading} × 10{str(len(digits) - 1 + int(carry)).translate(_RAISED)}"


def listed(graph: Graph, nodes: Sequence[int] | Ints, most: int = 12) -> str:
    return ", ".join([graph.names[node] for node in nodes[:most]] + ["…"] * (len(nodes) > most))


def tuple_name(graph: Graph, nodes: Sequence[int] | Ints) -> str:
    return graph.names[nodes[0]] if len(nodes) == 1 else f"({listed(graph, nodes)})"


def summary(graph: Graph) -> str:
    """Such as "5 nodes and 4 weighted arcs"."""
    nodes = counted(graph.n, "node") + (f" ({len(graph.colours):,} coloured)" if graph.colours else "")
    return f"{nodes} and {counted(graph.m, 'weighted ' * graph.weighted + ('arc' if graph.directed else 'edge'))}"
