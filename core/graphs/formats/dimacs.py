"""DIMACS, as the colouring and clique benchmarks, bliss and dejavu use it."""

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.compiled import kernel
from liftlab.core.base.tables.numbers import is_count
from liftlab.core.base.tables.rows import lines
from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder, claimed_nodes, numbered_node
from liftlab.core.graphs.graph import Graph, each_edge_once

_E, _SPACE, _TAB, _BREAK, _ZERO, _NINE = b"e \t\n09"
_BYTES_IN_A_STEP = 4
"""Plain Python reads bytes quicker than it does the entries of an array."""


def read_dimacs(source: Source, directed: bool) -> list[Graph]:
    """`p edge n m`, then `e u v [weight]` for an edge, `a u v [weight]` for an arc and `n u colour`."""
    builder, n, hopeful = Builder(source), None, True
    announced, announced_at, listed = 0, 0, 0

    def complete(graph: Graph, edges: int) -> list[Graph]:
        if edges < announced != 2 * edges:  # some benchmark sets count each edge from both ends
            cause = f"this line announces {announced:,} edges, and only {edges:,} follow: is the file cut short?"
            raise source.error(cause, announced_at)
        return [each_edge_once(graph)]

    for line, text in lines(source, comments="cC#%"):
        kind, *cells = text.split()
        if hopeful and n and kind.lower() in ("a", "e"):
            hopeful = False
            if (edges := _plain_edges(source.text.split("\n", line - 1)[-1], n)) is not None:
                graph = Graph.of(range(1, n + 1), edges, directed=directed, colours=builder.colours)
                return complete(graph, len(edges))
        match kind.lower(), n:
            case "p", None if cells[:1] in (["cnf"], ["wcnf"]):
                raise source.error("this is a formula in DIMACS CNF, and not a graph", line)
            case "p", None if len(cells) >= 2:
                n = claimed_nodes(cells[1], source, line)
                announced, announced_at = int(cells[2]) if cells[2:] and is_count(cells[2]) else 0, line
            case _, None:
                raise source.error(
                    'a line such as "p edge 5 7", with the numbers of nodes and edges, comes first', line
                )
            case (("e" | "a") as letter, int(n)) if 2 <= len(cells) <= 3:
                tail, head = numbered_node(cells[0], n, source, line), numbered_node(cells[1], n, source, line)
                builder.edge(tail, head, "".join(cells[2:]), letter == "a", line)
                listed += 1
            case "n", int(n) if len(cells) == 2:
                node = numbered_node(cells[0], n, source, line)
                if cells[1] != "0":  # in bliss's files, the colour of the nodes that have no such line
                    builder.colours[node] = cells[1]
            case _:
                raise source.error(
                    f'{shown(text.strip())} is not "e node node", "a node node" or "n node colour"', line
                )
    return [] if n is None else complete(builder.graph(directed, range(1, n + 1)), listed)


def _plain_edges(text: str, n: int) -> Ints | None:
    """The usual large file goes on with nothing but `e u v`, and is read in one pass over its bytes."""
    data = text.encode(errors="replace") + b"\n"
    plain, ends = _scan_edges.for_size(len(data) // _BYTES_IN_A_STEP)(data, n)
    return ends.reshape(-1, 2) if plain else None


@kernel()
def _scan_edges(data: bytes, n: int) -> tuple[bool, Ints]:
    """Whether each line is blank or `e u v` with nodes from 1 to n, and if so all the ends, from 0.

    The data end with a line break, at which every inner loop stops.
    """
    ends, count, at = np.empty(len(data) // 3, np.int64), 0, 0
    while at < len(data):
        if data[at] == _E:
            at += 1
            for _ in range(2):
                gap, node = at, 0
                while data[at] == _SPACE or data[at] == _TAB:
                    at += 1
                spaced = at > gap
                while _ZERO <= data[at] <= _NINE and node <= n:
                    node = 10 * node + data[at] - _ZERO
                    at += 1
                if not (spaced and 1 <= node <= n):
                    return False, ends
                ends[count] = node - 1
                count += 1
        while data[at] == _SPACE or data[at] == _TAB:
            at += 1
        if data[at] != _BREAK:
            return False, ends
        at += 1
    return True, ends[:count]
