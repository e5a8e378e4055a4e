"""JSON with lists of nodes and edges, as NetworkX, D3 and Cytoscape write it."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from liftlab.core.files import Source
from liftlab.core.graphs.formats.records import Assembly, Record
from liftlab.core.graphs.graph import Graph


def read_node_link(source: Source, directed: bool) -> Iterable[Graph]:
    try:
        document = json.loads(source.text, parse_int=cache(str), parse_float=str, parse_constant=str)
        graphs = document if isinstance(document, list) else [document]
        if graphs and all(isinstance(item, dict) and {"source", "target"} <= item.keys() for item in graphs):
            ends = dict.fromkeys(_text(edge[end]) for edge in graphs for end in ("source", "target"))
            graphs = [{"nodes": list(ends), "edges": graphs}]
        return [_node_link_graph(source, graph, directed) for graph in graphs]
    except json.JSONDecodeError as error:
        raise source.error(f"the JSON is damaged or cut short ({error.msg})", error.lineno, error.colno) from None
    except RecursionError:
        raise source.error("the JSON is nested too deeply") from None


def _node_link_graph(source: Source, graph: Any, directed: bool) -> Graph:
    lists = graph.get("elements", graph) if isinstance(graph, dict) else None  # Cytoscape's are one level down
    nodes, edges = (lists.get("nodes"), lists.get("edges", lists.get("links"))) if isinstance(lists, dict) else (0, 0)
    if not isinstance(nodes, list) or not isinstance(edges, list):
        raise source.error('node-link JSON is an object with the lists "nodes" and "edges" (or "links")')
    if lists is not graph:
        nodes, edges = [_labelled(_data(node)) for node in nodes], list(map(_data, edges))
    record = Record("graph", None, _flat({key: graph.get(key) for key in ("directed", "multigraph")}))
    assembly, named = Assembly(source), True
    if not all("id" in _node_attributes(node) for node in nodes):
        # D3's older files give no ids, and their edges name the nodes or count them from 0.
        names = {node.get("id", node.get("name")) for node in map(_node_attributes, nodes)}
        named = all(edge.get(end) in names for edge in map(_edge_attributes, edges) for end in ("source", "target"))
    for place, node in enumerate(map(_node_attributes, nodes)):
        name = node.get("id", node.get("name", str(place)))
        key = name if named or "id" in node else str(place)
        assembly.add(Record("node", None, node | {"id": key, "label": node.get("shown name", name)}))
    for edge in map(_edge_attributes, edges):
        assembly.add(Record("edge", None, edge))
    return assembly.graph(record, directed)


def _data(element: Any) -> Any:
    return element.get("data", element) if isinstance(element, dict) else element


def _labelled(node: Any) -> Any:
    """Cytoscape's ids are serial numbers, and the names stand beside them."""
    return {**node, "shown name": node.get("name")} if isinstance(node, dict) else node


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
