"""GraphML, GML and node-link JSON: nodes and edges as records with attributes."""

import html
import json
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from xml.parsers import expat

from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder, is_number
from liftlab.core.graphs.graph import Graph, each_edge_once


@dataclass
class _Record:
    """A graph, node or edge. Its attributes' names are in lower case."""

    kind: str
    line: int | None
    attributes: dict[str, str] = field(default_factory=dict)

    def needs(self, name: str, source: Source) -> str:
        if name not in self.attributes:
            raise source.error(f"this {self.kind} has no {name}", self.line)
        return self.attributes[name]

    def says(self, name: str, default: bool = False) -> bool:
        return self.attributes[name].lower() in ("1", "true") if name in self.attributes else default


class _Assembly:
    """Takes a graph's nodes and edges in any order, and keeps no records, which would fill the memory."""

    def __init__(self, source: Source) -> None:
        self.source, self.builder = source, Builder(source)
        self.order: list[int] = []
        self.awaited: dict[str, int | None] = {}
        """The nodes that an edge has named before they are declared, with its line."""

    def add(self, record: _Record, arcs: bool = False) -> None:
        if record.kind == "node":
            self._declare(record)
        elif record.kind == "edge":
            value = record.attributes.get("value", "")
            weight = record.attributes.get("weight", value if value and is_number(value) else "")
            ends = self._end(record, "source"), self._end(record, "target")
            self.builder.edge(*ends, weight, record.says("directed", arcs), record.line)

    def _declare(self, record: _Record) -> None:
        key = record.needs("id", self.source)
        if key in self.builder.numbers and key not in self.awaited:
            raise self.source.error(f"the node {shown(key)} is declared twice", record.line)
        self.awaited.pop(key, None)
        self.order.append(node := self.builder.node(key))
        if colour := record.attributes.get("color", record.attributes.get("colour")):
            self.builder.colours[node] = colour
        if label := record.attributes.get("label"):
            self.builder.labels[node] = label

    def _end(self, edge: _Record, end: str) -> int:
        key = edge.needs(end, self.source)
        if (node := self.builder.numbers.get(key)) is not None:
            return node
        self.awaited[key] = edge.line
        return self.builder.node(key)

    def graph(self, record: _Record, directed: bool) -> Graph:
        for key, line in self.awaited.items():
            raise self.source.error(f"an edge names the node {shown(key)}, which is not declared", line)
        graph = self.builder.graph(directed or record.says("directed")).subgraph(self.order)
        return graph if record.says("multigraph") else each_edge_once(graph)


def read_graphml(source: Source, directed: bool) -> list[Graph]:
    return [assembly.graph(record, directed) for record, assembly in _GraphML(source).graphs]


class _GraphML:
    """Reads a file's graphs. The nodes of a nested graph join the outer one."""

    KEPT = ("weight", "color", "colour")

    def __init__(self, source: Source) -> None:
        self.source, self.parser = source, expat.ParserCreate("utf-8", " ")
        self.graphs: list[tuple[_Record, _Assembly]] = []
        self.open: list[_Record] = []
        self.keys: dict[str, _Record] = {}
        self.text: list[str] = []
        self.key = ""
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.CharacterDataHandler = self.text.append
        self.parser.EntityDeclHandler = lambda *_: self.refuse("entity declarations are not read")
        blank = len(source.text) - len(text := source.text.lstrip())
        self.skipped = source.text.count("\n", 0, blank)
        try:
            self.parser.Parse(text.encode(), True)
        except expat.ExpatError as error:
            cause = f"the XML is damaged or cut short ({expat.ErrorString(error.code)})"
            raise source.error(cause, error.lineno + self.skipped, error.offset + 1) from None

    def refuse(self, cause: str) -> None:
        raise self.source.error(cause, self.parser.CurrentLineNumber + self.skipped)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.text.clear()
        record = _Record(tag.rpartition(" ")[2], self.parser.CurrentLineNumber + self.skipped, attributes)
        if record.kind == "key":
            self.key = attributes.get("id", "")
            self.keys[self.key] = record
        elif record.kind == "data":
            self.key = attributes.get("key", "")
        elif record.kind == "hyperedge":
            self.refuse("hyperedges are not read")
        elif record.kind == "graph":
            if not self.open:
                attributes.update(directed=str(attributes.get("edgedefault") == "directed"), multigraph="true")
                self.graphs.append((record, _Assembly(self.source)))
            self.open.append(record)
        elif record.kind in ("node", "edge") and self.open:
            for key in self.keys.values():
                if "default" in key.attributes and key.attributes.get("for", "all") in (record.kind, "all"):
                    self.keep(record, key.attributes.get("id", ""), key.attributes["default"])
            self.open.append(record)

    def end(self, tag: str) -> None:
        kind = tag.rpartition(" ")[2]
        if kind == "default" and self.key in self.keys:
            self.keys[self.key].attributes["default"] = "".join(self.text)
        elif kind == "data" and self.open:
            self.keep(self.open[-1], self.key, "".join(self.text))
        elif kind in ("graph", "node", "edge") and self.open:
            graph, assembly = self.graphs[-1]
            assembly.add(self.open.pop(), graph.says("directed"))

    def keep(self, record: _Record, key: str, value: str) -> None:
        name = (self.keys[key].attributes.get("attr.name", key) if key in self.keys else key).lower()
        if name in self.KEPT:
            record.attributes[name] = value.strip()
        elif key == "v_name":  # igraph's ids are n0, n1, …, whatever the nodes are called
            record.attributes["label"] = value


_GML_TOKEN = re.compile(r'#.*|\n|"[^"]*"|[\[\]]|[^\s\[\]"]+|"')


def read_gml(source: Source, directed: bool) -> list[Graph]:
    stack, line, key = [_Record("file", None)], 1, ""
    graphs, assembly = [], _Assembly(source)
    for match in _GML_TOKEN.finditer(source.text):
        token = match[0]
        if token[0] in "#\n":
            pass
        elif token == '"':
            raise source.error("a quotation mark opens a text and none closes it", line)
        elif not key and token == "]" and len(stack) > 1:
            record = stack.pop()
            if len(stack) == 2 and stack[1].kind == "graph":
                record.attributes.pop("directed", None)  # only the graph says so, perhaps after its edges
                record.attributes.setdefault("label", record.attributes.get("name", ""))
                assembly.add(record)
            elif len(stack) == 1 and record.kind == "graph":
                graphs.append(assembly.graph(record, directed))
                assembly = _Assembly(source)
        elif not key and token[0].isalpha():
            key = token.lower()
        elif not key or token == "]":
            raise source.error(f"expected {'a value' if key else 'a key'}, not {shown(token)}", line)
        elif token == "[":
            stack.append(_Record(key, line))
            key = ""
        else:
            stack[-1].attributes[key], key = html.unescape(token[1:-1]) if token[0] == '"' else token, ""
        line += token.count("\n")
    if len(stack) > 1:
        raise source.error(f'the file is cut short: the "[" of this {stack[-1].kind} is never closed', stack[-1].line)
    return graphs


def read_node_link(source: Source, directed: bool) -> list[Graph]:
    try:
        document = json.loads(source.text, parse_int=cache(str), parse_float=str, parse_constant=str)
        graphs = document if isinstance(document, list) else [document]
        return [_node_link_graph(source, graph, directed) for graph in graphs]
    except json.JSONDecodeError as error:
        raise source.error(f"the JSON is damaged or cut short ({error.msg})", error.lineno, error.colno) from None
    except RecursionError:
        raise source.error("the JSON is nested too deeply") from None


def _node_link_graph(source: Source, graph: Any, directed: bool) -> Graph:
    nodes, edges = (graph.get("nodes"), graph.get("edges", graph.get("links"))) if isinstance(graph, dict) else (0, 0)
    if not isinstance(nodes, list) or not isinstance(edges, list):
        raise source.error('node-link JSON is an object with the lists "nodes" and "edges" (or "links")')
    record = _Record("graph", None, _flat({key: graph.get(key) for key in ("directed", "multigraph")}))
    assembly, named = _Assembly(source), True
    if not all("id" in _node_attributes(node) for node in nodes):
        # D3's older files give no ids, and their edges name the nodes or count them from 0.
        names = {node.get("id", node.get("name")) for node in map(_node_attributes, nodes)}
        named = all(edge.get(end) in names for edge in map(_edge_attributes, edges) for end in ("source", "target"))
    for place, node in enumerate(map(_node_attributes, nodes)):
        name = node.get("id", node.get("name", str(place)))
        assembly.add(_Record("node", None, node | {"id": name if named or "id" in node else str(place), "label": name}))
    for edge in map(_edge_attributes, edges):
        assembly.add(_Record("edge", None, edge), record.says("directed"))
    return assembly.graph(record, directed)


def _node_attributes(node: Any) -> dict[str, str]:
    return _flat(node if isinstance(node, dict) else {"id": node})


def _edge_attributes(edge: Any) -> dict[str, str]:
    given = dict(zip(("source", "target", "weight"), edge, strict=False)) if isinstance(edge, list) else edge
    return _flat(given) if isinstance(given, dict) else {}


def _flat(values: dict[str, Any]) -> dict[str, str]:
    return {key.lower(): _text(value) for key, value in values.items() if value is not None}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_text, value))})"
    return value if isinstance(value, str) and value.isascii() else str(value).encode(errors="replace").decode()
