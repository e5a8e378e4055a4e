"""Pajek's networks and projects: sections of lines, with the nodes numbered from 1."""

import re
from collections.abc import Iterator
from dataclasses import replace

from liftlab.core.base.tables.numbers import is_count, is_number
from liftlab.core.base.tables.rows import lines, words
from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder, claimed_nodes, numbered_node
from liftlab.core.graphs.graph import Graph, each_edge_once, undirected_if_symmetric

_EDGE_SECTIONS = ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix")
_OTHER_OBJECTS = ("*partition", "*vector", "*permutation", "*cluster")
_RELATION = re.compile(r"\s*\*\w+\s*:\s*(\d+)")


def read_pajek(source: Source, directed: bool) -> Iterator[Graph]:
    network, section = None, ""
    for line, text in lines(source):
        cells = words(text)
        if text.lstrip().startswith("*"):
            before, section = section, cells[0].lower().partition(":")[0]
            if section == "*vertices" and before in _OTHER_OBJECTS:
                section = before
            elif section == "*vertices":
                if network:
                    yield network.graph(directed)
                network = _Network(source, cells[1:], line)
            elif network and section in _EDGE_SECTIONS:
                network.begin(section, found[1] if (found := _RELATION.match(text)) else "")
            elif section not in ("*network", "*description", *_OTHER_OBJECTS):
                raise source.error(f"expected *Vertices, or after it *Edges or *Arcs, not {shown(cells[0])}", line)
        elif network and section == "*vertices":
            network.add_vertex(cells, line)
        elif network and section == "*matrix":
            network.add_entries(cells, line)
        elif network and section in _EDGE_SECTIONS:
            network.add_edges(section, cells, line)
        elif section not in ("*description", *_OTHER_OBJECTS):
            raise source.error('a line such as "*Vertices 5" comes first', line)
    if network:
        yield network.graph(directed)


class _Network:
    """In a two-mode network, a matrix has a row for each node of the first mode, and a column for each other one."""

    def __init__(self, source: Source, sizes: list[str], line: int) -> None:
        self.source, self.builder = source, Builder(source)
        self.n = claimed_nodes("".join(sizes[:1]), source, line)
        self.first_mode = int(sizes[1]) if sizes[1:] and is_count(sizes[1]) and int(sizes[1]) < self.n else 0
        self.height, self.width = self.first_mode or self.n, self.n - self.first_mode
        self.relation, self.entries, self.has_matrix = "", 0, False

    def begin(self, section: str, relation: str) -> None:
        self._end_matrix()
        self.relation, self.entries = relation, 0
        self.has_matrix |= section == "*matrix"

    def add_vertex(self, cells: list[str], line: int) -> None:
        node, rest = self._node(cells[0], line), cells[1:]
        self.builder.labels[node] = rest[0].replace("&#34;", '"') if rest and rest[0] else cells[0]
        if "ic" in rest[1:-1]:
            self.builder.colours[node] = rest[rest.index("ic", 1) + 1]

    def add_entries(self, cells: list[str], line: int) -> None:
        for cell in cells:
            if self.entries == self.height * self.width:
                raise self.source.error(f"the matrix has more than {self.height} × {self.width} entries", line)
            if not is_number(cell) or cell.strip("0.,+-"):
                row, column = divmod(self.entries, self.width)
                self._edge(row, self.first_mode + column, cell, not self.first_mode, self.relation, line)
            self.entries += 1

    def add_edges(self, section: str, cells: list[str], line: int) -> None:
        relation = self.relation
        if cells[0].endswith(":") and cells[1:]:
            relation, cells = cells[0][:-1], cells[1:]
        node, rest, listed = self._node(cells[0], line), cells[1:], section.endswith("list")
        if not listed and not rest:
            raise self.source.error("an edge needs two nodes", line)
        weight = rest[1] if not listed and len(rest) > 1 and not rest[1].isalpha() else ""
        for other in rest if listed else rest[:1]:
            self._edge(node, self._node(other, line), weight, "arcs" in section, relation, line)

    def graph(self, directed: bool) -> Graph:
        self._end_matrix()
        if len(set(self.builder.kinds.values())) == 1 and len(self.builder.kinds) == self.builder.m:
            self.builder.kinds.clear()
        graph = self.builder.graph(directed, range(1, self.n + 1))
        if self.builder.labels:
            names = tuple(self.builder.labels.get(node, name) for node, name in enumerate(graph.names))
            graph = replace(graph, nodes=names) if len(set(names)) == self.n else graph
        if self.has_matrix and graph.directed and not directed:
            return undirected_if_symmetric(graph)
        return each_edge_once(graph)

    def _node(self, text: str, line: int) -> int:
        return numbered_node(text, self.n, self.source, line)

    def _edge(self, tail: int, head: int, weight: str, arc: bool, relation: str, line: int) -> None:
        if relation:
            self.builder.kinds[self.builder.m] = f"relation {relation}"
        self.builder.edge(tail, head, weight, arc, line)

    def _end_matrix(self) -> None:
        if 0 < self.entries < self.height * self.width:
            raise self.source.error(f"the matrix has {self.entries} entries, not {self.height} × {self.width}")
