"""What all readers share: names to numbers, weights, direction, and errors that carry their line."""

import re
from array import array
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from liftlab.core.base.tables.numbers import is_count, number
from liftlab.core.base.wording import shown
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph, check_size

_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_EDGE, _ARC, _UNSAID = range(3)


class Builder:
    """Collects the nodes and edges of one graph as a reader meets them."""

    def __init__(self, source: Source, decimal_comma: bool = False) -> None:
        self.source, self.decimal_comma = source, decimal_comma
        self.numbers: dict[str, int] = {}
        self.labels: dict[int, str] = {}
        self.colours: dict[int, str] = {}
        self.kinds: dict[int, str] = {}
        self._ends, self._weights, self._ways = array("q"), array("d"), array("b")
        self._marks: dict[tuple[str, bool], tuple[str, int | None]] = {}
        """The first weight with a point or a comma, by that mark and by whether it could separate thousands."""

    @property
    def m(self) -> int:
        return len(self._ways)

    def node(self, key: str) -> int:
        return self.numbers.setdefault(key, len(self.numbers))

    def edge(self, tail: int, head: int, weight: str = "", arc: bool | None = None, line: int | None = None) -> None:
        """`arc` is None where the edge itself does not say whether it is directed."""
        self._weights.append(self._weight(weight, line) if weight else 1.0)
        self._ends.append(tail)
        self._ends.append(head)
        self._ways.append(_UNSAID if arc is None else _ARC if arc else _EDGE)

    def _weight(self, text: str, line: int | None) -> float:
        if ("." in text) != ("," in text):
            mark = "." if "." in text else ","
            doubtful = text[-4:-3] == mark and bool(_THOUSANDS_OR_DECIMALS.fullmatch(text))
            if (mark, doubtful) not in self._marks:
                self._marks[mark, doubtful] = text, line
        try:
            return number(text, self.decimal_comma)
        except ValueError as reason:
            raise self.source.error(f"the weight {shown(text)} {reason}", line) from None

    def graph(self, directed: bool, nodes: Sequence[Hashable] | None = None, declared: bool = False) -> Graph:
        """The graph. If any edge is an arc, the others become two opposite arcs, and `directed` adds nothing.

        In a graph that is `declared` directed, an edge is an arc unless it says otherwise.
        """
        for mark, other in (".,", ",."):
            if (mark, True) in self._marks and (other, False) in self._marks:
                (doubtful, line), (plain, _) = self._marks[mark, True], self._marks[other, False]
                cause = f"beside {shown(plain)}, the weight {shown(doubtful)} could have decimals or thousands"
                raise self.source.error(f"{cause}: write all weights in one way, with no thousands separator", line)
        if nodes is None:
            labels = [self.labels.get(node, key) for key, node in self.numbers.items()] if self.labels else []
            nodes = labels if len(set(labels)) == len(self.numbers) else list(self.numbers)
        ways = np.array(self._ways, dtype=np.int8)
        arcs = ways != _EDGE if declared else ways == _ARC
        kinds = [self.kinds.get(edge, "") for edge in range(self.m)] if self.kinds else None
        all_arcs = not arcs.any() and (directed or (declared and not self.m))
        graph = Graph.of(nodes, self._ends, self._weights, directed=all_arcs, colours=self.colours, kinds=kinds)
        return graph.as_directed(two_way=~arcs) if arcs.any() else graph


def in_numerical_order(graph: Graph) -> Graph:
    """If all names are whole numbers, the nodes come in their order."""
    if not all(map(is_count, graph.names)):
        return graph
    return graph.subgraph(sorted(range(graph.n), key=lambda node: int(graph.names[node])))


def within_limits(graphs: Iterable[Graph], subject: str) -> list[Graph]:
    """The limits on nodes and edges hold for all the graphs of a file together."""
    listed, nodes, edges = [], 0, 0
    for graph in graphs:
        nodes, edges = nodes + graph.n, edges + graph.m
        check_size(nodes, edges, subject)
        listed.append(graph)
    return listed


def claimed_nodes(text: str, source: Source, line: int) -> int:
    """The number of nodes that a header claims, checked before anything is allocated."""
    if not is_count(text):
        raise source.error(f"the number of nodes must be a whole number, not {shown(text)}", line)
    check_size(int(text), subject=source.name)
    return int(text)


def numbered_node(text: str, n: int, source: Source, line: int) -> int:
    """A node of a format that numbers them from 1 to n."""
    if not is_count(text) or not 1 <= int(text) <= n:
        raise InputError(f"the node {shown(text)} is not one of the numbers 1 to {n}", source.name, line)
    return int(text) - 1
