"""DIMACS and Pajek: line by line, with the nodes numbered from 1."""

import io
from dataclasses import replace

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder, claimed_nodes, is_count, is_number, numbered_node
from liftlab.core.graphs.formats.rows import lines, words
from liftlab.core.graphs.graph import Graph, each_edge_once, numerals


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
                builder.colours[numbered_node(cells[0], n, source, line)] = cells[1]
            case _:
                raise source.error(
                    f'{shown(text.strip())} is not "e node node", "a node node" or "n node colour"', line
                )
    return [] if n is None else complete(builder.graph(directed, list(numerals(range(1, n + 1)))), listed)


def _plain_edges(text: str, n: int) -> Ints | None:
    """The usual large file goes on with nothing but `e u v`, and is read at the speed of NumPy's parser."""
    if (data := text.encode()).translate(None, b"e0123456789 \t\n"):
        return None
    try:
        table = np.loadtxt(io.BytesIO(data), dtype=[("kind", "S2"), ("ends", np.int64, 2)], ndmin=1)
    except ValueError:
        return None
    ends: Ints = table["ends"] - 1
    return ends if (table["kind"] == b"e").all() and ends.min() >= 0 and ends.max() < n else None


def read_pajek(source: Source, directed: bool) -> list[Graph]:
    networks: list[_Network] = []
    section = ""
    for line, text in lines(source):
        cells = words(text)
        if text.lstrip().startswith("*"):
            before, section = section, cells[0].lower()
            if section == "*vertices" and before not in _OTHER_OBJECTS:
                networks.append(_Network(source, claimed_nodes("".join(cells[1:2]), source, line)))
            elif section == "*vertices":
                section = before
            elif section not in ("*network", *_OTHER_OBJECTS, *(_EDGE_SECTIONS if networks else ())):
                raise source.error(f"expected *Vertices, or after it *Edges or *Arcs, not {shown(cells[0])}", line)
        elif section == "*vertices" or section in _EDGE_SECTIONS:
            networks[-1].add(section, cells, line)
        elif section not in _OTHER_OBJECTS:
            raise source.error('a line such as "*Vertices 5" comes first', line)
    return [network.graph(directed) for network in networks]


_EDGE_SECTIONS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
_OTHER_OBJECTS = ("*partition", "*vector", "*permutation", "*cluster")


class _Network:
    def __init__(self, source: Source, n: int) -> None:
        self.source, self.n, self.builder, self.entries = source, n, Builder(source), 0

    def add(self, section: str, cells: list[str], line: int) -> None:
        if section == "*matrix":
            for cell in cells:
                if self.entries == self.n**2:
                    raise self.source.error(f"the matrix has more than {self.n} × {self.n} entries", line)
                if not is_number(cell) or cell.strip("0.,+-"):
                    self.builder.edge(*divmod(self.entries, self.n), cell, True, line)
                self.entries += 1
            return
        node, *rest = numbered_node(cells[0], self.n, self.source, line), *cells[1:]
        if section == "*vertices":
            self.builder.labels[node] = rest[0].replace("&#34;", '"') if rest and rest[0] else cells[0]
            if "ic" in rest[1:-1]:
                self.builder.colours[node] = rest[rest.index("ic", 1) + 1]
            return
        listed = section.endswith("list")
        if not listed and not rest:
            raise self.source.error("an edge needs two nodes", line)
        weight = rest[1] if not listed and len(rest) > 1 and not rest[1].isalpha() else ""
        for other in rest if listed else rest[:1]:
            self.builder.edge(node, numbered_node(other, self.n, self.source, line), weight, "arcs" in section, line)

    def graph(self, directed: bool) -> Graph:
        if 0 < self.entries < self.n**2:
            raise self.source.error(f"the matrix has {self.entries} entries, not {self.n} × {self.n}")
        numbers = list(numerals(range(1, self.n + 1)))
        names = [self.builder.labels.get(node, number) for node, number in enumerate(numbers)]
        graph = self.builder.graph(directed, names if len(set(names)) == self.n else numbers)
        if self.entries and not directed and (symmetric := each_edge_once(replace(graph, directed=False))).m < graph.m:
            return symmetric
        return each_edge_once(graph)
