"""Nodes and edges as records with attributes, which is what GraphML, GEXF, GML and JSON hold."""

from dataclasses import dataclass, field

from liftlab.core.base.tables.numbers import is_number
from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder
from liftlab.core.graphs.graph import Graph, each_edge_once


@dataclass
class Record:
    """A graph, node or edge. Its attributes' names are in lower case."""

    kind: str
    line: int | None
    attributes: dict[str, str] = field(default_factory=dict)

    def needs(self, name: str, source: Source) -> str:
        if name not in self.attributes:
            raise source.error(f"this {self.kind} has no {name}", self.line)
        return self.attributes[name]

    def says(self, name: str) -> bool | None:
        return self.attributes[name].lower() in ("1", "true") if name in self.attributes else None


class Assembly:
    """Takes a graph's nodes and edges in any order, and keeps no records, which would fill the memory."""

    def __init__(self, source: Source) -> None:
        self.source, self.builder = source, Builder(source)
        self.order: list[int] = []
        self.awaited: dict[str, int | None] = {}
        """The nodes that an edge has named before they are declared, with its line."""

    def add(self, record: Record) -> None:
        if record.kind == "node":
            self._declare(record)
        elif record.kind == "edge":
            value = record.attributes.get("value", "")
            weight = record.attributes.get("weight", value if value and is_number(value) else "")
            ends = self._end(record, "source"), self._end(record, "target")
            if kind := record.attributes.get("edge kind"):
                self.builder.kinds[self.builder.m] = kind
            self.builder.edge(*ends, weight, record.says("directed"), record.line)

    def _declare(self, record: Record) -> None:
        key = record.needs("id", self.source)
        if key in self.builder.numbers and key not in self.awaited:
            raise self.source.error(f"the node {shown(key)} is declared twice", record.line)
        self.awaited.pop(key, None)
        self.order.append(node := self.builder.node(key))
        if colour := record.attributes.get("color", record.attributes.get("colour")):
            self.builder.colours[node] = colour
        if label := record.attributes.get("label"):
            self.builder.labels[node] = label

    def _end(self, edge: Record, end: str) -> int:
        key = edge.needs(end, self.source)
        if (node := self.builder.numbers.get(key)) is not None:
            return node
        self.awaited[key] = edge.line
        return self.builder.node(key)

    def graph(self, record: Record, directed: bool) -> Graph:
        for key, line in self.awaited.items():
            raise self.source.error(f"an edge names the node {shown(key)}, which is not declared", line)
        graph = self.builder.graph(directed, declared=bool(record.says("directed"))).subgraph(self.order)
        return graph if record.says("multigraph") else each_edge_once(graph)
