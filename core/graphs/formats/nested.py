"""GraphML, GML and node-link JSON: nodes and edges as records with attributes."""

import html
import json
import re
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder, each_edge_once, is_number, shown
from liftlab.core.graphs.graph import Graph


@dataclass
class _Record:
    """A graph, node or edge. Its attributes' names are in lower case."""

    kind: str
    line: int | None
    attributes: dict[str, str] = field(default_factory=dict)
    parts: list["_Record"] = field(default_factory=list)

    def needs(self, name: str, source: Source) -> str:
        if name not in self.attributes:
            raise source.error(f"this {self.kind} has no {name}", self.line)
        return self.attributes[name]

    def says(self, name: str, default: bool = False) -> bool:
        return self.attributes[name].lower() in ("1", "true") if name in self.attributes else default


def _assemble(source: Source, record: _Record, directed: bool) -> Graph:
    builder = Builder(source)
    for node in record.parts:
        if node.kind == "node":
            builder.declare(node.needs("id", source), node.attributes, node.line)
    declared = record.says("directed")
    for edge in record.parts:
        if edge.kind == "edge":
            tail, head = (builder.declared(edge.needs(end, source), edge.line) for end in ("source", "target"))
            value = edge.attributes.get("value", "")
            weight = edge.attributes.get("weight", value if is_number(value) else "")
            builder.edge(tail, head, weight, edge.says("directed", declared), edge.line)
    graph = builder.graph(directed or declared)
    return graph if record.says("multigraph") else each_edge_once(graph)


def read_graphml(source: Source, directed: bool) -> list[Graph]:
    return [_assemble(source, record, directed) for record in _GraphML(source).graphs]


class _GraphML:
    """Reads a file's graphs as records. The nodes of a nested graph join the outer one."""

    KEPT = ("weight", "color", "colour")

    def __init__(self, source: Source) -> None:
        self.source, self.parser = source, expat.ParserCreate("utf-8", " ")
        self.graphs: list[_Record] = []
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
                self.graphs.append(record)
            self.open.append(record)
        elif record.kind in ("node", "edge") and self.open:
            for key in self.keys.values():
                if "default" in key.attributes and key.attributes.get("for", "all") in (record.kind, "all"):
                    self.keep(record, key.attributes.get("id", ""), key.attributes["default"])
            self.graphs[-1].parts.append(record)
            self.open.append(record)

    def end(self, tag: str) -> None:
        kind = tag.rpartition(" ")[2]
        if kind == "default" and self.key in self.keys:
            self.keys[self.key].attributes["default"] = "".join(self.text)
        elif kind == "data" and self.open:
            self.keep(self.open[-1], self.key, "".join(self.text))
        elif kind in ("graph", "node", "edge") and self.open:
            self.open.pop()

    def keep(self, record: _Record, key: str, value: str) -> None:
        name = (self.keys[key].attributes.get("attr.name", key) if key in self.keys else key).lower()
        if name in self.KEPT:
            record.attributes[name] = value.strip()


_GML_TOKEN = re.compile(r'#.*|\n|"[^"]*"|[\[\]]|[^\s\[\]"]+|"')


def read_gml(source: Source, directed: bool) -> list[Graph]:
    stack, line, key = [_Record("file", None)], 1, ""
    for match in _GML_TOKEN.finditer(source.text):
        token = match[0]
        if token[0] in "#\n":
            pass
        elif token == '"':
            raise source.error("a quotation mark opens a text and none closes it", line)
        elif not key and token == "]" and len(stack) > 1:
            stack.pop()
        elif not key and token[0].isalpha():
            key = token.lower()
        elif not key or token == "]":
            raise source.error(f"expected {'a value' if key else 'a key'}, not {shown(token)}", line)
        elif token == "[":
            stack[-1].parts.append(record := _Record(key, line))
            stack.append(record)
            key = ""
        else:
            stack[-1].attributes[key], key = html.unescape(token[1:-1]) if token[0] == '"' else token, ""
        line += token.count("\n")
    if len(stack) > 1:
        raise source.error(f'the file is cut short: the "[" of this {stack[-1].kind} is never closed', stack[-1].line)
    return [_assemble(source, record, directed) for record in stack[0].parts if record.kind == "graph"]


def read_node_link(source: Source, directed: bool) -> list[Graph]:
    try:
        document = json.loads(source.text, parse_int=str, parse_float=str, parse_constant=str)
        graphs = document if isinstance(document, list) else [document]
        return [_assemble(source, _node_link_record(source, graph), directed) for graph in graphs]
    except json.JSONDecodeError as error:
        raise source.error(f"the JSON is damaged or cut short ({error.msg})", error.lineno, error.colno) from None
    except RecursionError:
        raise source.error("the JSON is nested too deeply") from None


def _node_link_record(source: Source, graph: Any) -> _Record:
    nodes, edges = (graph.get("nodes"), graph.get("edges", graph.get("links"))) if isinstance(graph, dict) else (0, 0)
    if not isinstance(nodes, list) or not isinstance(edges, list):
        raise source.error('node-link JSON is an object with the lists "nodes" and "edges" (or "links")')
    parts = [_Record("node", None, _flat(node if isinstance(node, dict) else {"id": node})) for node in nodes]
    for edge in edges:
        given = dict(zip(("source", "target", "weight"), edge, strict=False)) if isinstance(edge, list) else edge
        parts.append(_Record("edge", None, _flat(given) if isinstance(given, dict) else {}))
    ends = {part.attributes.get(end) for part in parts[len(nodes) :] for end in ("source", "target")}
    named = ends <= {part.attributes.get("id", part.attributes.get("name")) for part in parts[: len(nodes)]}
    for place, node in enumerate(parts[: len(nodes)]):
        name = node.attributes.get("id", node.attributes.get("name", str(place)))
        # D3's older files give no ids, and their edges count the nodes from 0.
        node.attributes.update(id=name if named or "id" in node.attributes else str(place), label=name)
    return _Record("graph", None, _flat({key: graph.get(key) for key in ("directed", "multigraph")}), parts)


def _flat(values: dict[str, Any]) -> dict[str, str]:
    return {key.lower(): _text(value) for key, value in values.items() if value is not None}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_text, value))})"
    return str(value).encode(errors="replace").decode()
