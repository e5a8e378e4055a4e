"""Changes to a graph, as data: what was drawn on the canvas can be saved, replayed and undone."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph

PAINTS = ("red", "green", "blue")


@dataclass(frozen=True)
class Change:
    """Nodes are given by name. "add node" takes the first free number as its name, and stands `at` a place.

    "colour" gives a node the next of `PAINTS`, and after the last one none. "individualise" gives it a colour of its
    own, or takes that away again. "delete edge" removes an edge between the two nodes, of the `weight` if one is given.
    """

    action: Literal["add node", "add edge", "delete node", "delete edge", "colour", "individualise"]
    nodes: tuple[str, ...] = ()
    at: tuple[float, float] | None = None
    weight: float | None = None


def edited(graph: Graph, changes: Iterable[Change]) -> Graph:
    for change in changes:
        graph = _apply(graph, change)
    return graph


def _apply(graph: Graph, change: Change) -> Graph:
    wanted = {"add node": 0, "add edge": 2, "delete edge": 2}.get(change.action, 1)
    if len(change.nodes) != wanted:
        raise InputError(f"the edit '{change.action}' takes {wanted} nodes, not {len(change.nodes)}")
    if not np.isfinite([*(change.at or ()), change.weight or 0]).all():
        raise InputError(f"the edit '{change.action}' holds a number that is not finite")
    nodes = [graph.number(name) for name in change.nodes]
    match change.action:
        case "add node":
            name = next(str(number) for number in count(graph.n) if str(number) not in graph.numbers)
            positions = None if graph.positions is None else np.vstack([graph.positions, change.at or (0, 0)])
            return replace(graph, nodes=(*graph.names, name), positions=positions)
        case "add edge":
            weight = 1 if change.weight is None else change.weight
            edges, weights = np.vstack([graph.edges, nodes]), np.append(graph.weights, weight)
            kinds = None if graph.kinds is None else np.append(graph.kinds, "")
            return replace(graph, edges=edges, weights=weights, kinds=kinds)
        case "delete node":
            if graph.n == 1:
                raise InputError("a graph needs at least one node")
            return graph.subgraph(np.delete(np.arange(graph.n), nodes))
        case "delete edge":
            joins = (graph.edges == nodes).all(axis=1) | (
                (graph.edges == nodes[::-1]).all(axis=1) & (not graph.directed)
            )
            edge = np.flatnonzero(joins if change.weight is None else joins & (graph.weights == change.weight))[-1:]
            return graph.with_edges(np.delete(np.arange(graph.m), edge))
    colours = dict(graph.colours)
    old = colours.pop(nodes[0], None)
    if change.action == "individualise":
        new = None if old == (own := f"only {change.nodes[0]}") else own
    else:
        new = dict(zip(PAINTS, [*PAINTS[1:], None], strict=True)).get(old or "", PAINTS[0])
    return replace(graph, colours=colours if new is None else {**colours, nodes[0]: new})
