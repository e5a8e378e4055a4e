"""Changes to a graph, as data: what was drawn on the canvas can be saved, replayed and undone."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

import numpy as np

from liftlab.core.base.wording import shown
from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph

PAINTS = ("red", "green", "blue")


@dataclass(frozen=True)
class Change:
    """Nodes are given by name. "add node" stands `at` a place, and if it has no name takes the first free number.

    "colour" gives a node the next of `PAINTS`, and after the last one none. "individualise" gives it a colour of its
    own, or takes that away again. "delete edge" removes an edge between the two nodes, of the `weight` if one is given.

    Examples
    --------
    >>> from liftlab.core import Change, edited, named_graph
    >>> edited(named_graph("mckay"), [Change("delete edge", ("4", "5"))])
    <Graph of 8 nodes and 8 edges>
    """

    action: Literal["add node", "add edge", "delete node", "delete edge", "colour", "individualise"]
    nodes: tuple[str, ...] = ()
    at: tuple[float, float] | None = None
    weight: float | None = None


def edited(graph: Graph, changes: Iterable[Change]) -> Graph:
    """Apply changes to a graph, as the app does with what is drawn on its canvas.

    Parameters
    ----------
    graph : Graph
    changes : list of Change

    Returns
    -------
    Graph
        A new one.

    Raises
    ------
    InputError
        If a change names a node that is not there.

    Examples
    --------
    >>> from liftlab.core import Change, as_graph, edited
    >>> edited(as_graph([("a", "b")]), [Change("add node", ("c",)), Change("add edge", ("b", "c"))])
    <Graph of 3 nodes and 2 edges>
    """
    for change in changes:
        graph = _apply(graph, change)
    return graph


def fitting(graph: Graph, changes: Sequence[Change]) -> tuple[Change, ...]:
    """The changes whose nodes are there when their turn comes."""
    names, kept = set(graph.names if changes else ()), []
    for change in changes:
        if change.action == "add node":
            names.update(change.nodes or [_free_name(len(names), names)])
        elif not names.issuperset(change.nodes) or (change.action == "delete node" and len(names) == 1):
            continue
        elif change.action == "delete node":
            names.difference_update(change.nodes)
        kept.append(change)
    return tuple(kept)


def carried_over(changes: Sequence[Change], old: Graph, new: Graph) -> tuple[Change, ...]:
    """The changes to one graph, for a later version of it. An added node keeps its name, unless that is now taken."""
    names, carried = set(old.names), []
    taken = {*new.names, *old.names, *(name for change in changes for name in change.nodes)}
    renamed: dict[str, str] = {}
    for change in changes:
        nodes = change.nodes
        if change.action == "add node":
            nodes = nodes or (_free_name(len(names), names),)
            names.add(name := nodes[0])
            renamed[name] = _free_name(new.n, taken) if name in new.numbers or name in renamed.values() else name
            taken.add(renamed[name])
        elif change.action == "delete node":
            names.difference_update(nodes)
        carried.append(replace(change, nodes=tuple(renamed.get(node, node) for node in nodes)))
    return tuple(carried)


def _free_name(start: int, taken: Container[str]) -> str:
    return next(str(number) for number in count(start) if str(number) not in taken)


def _apply(graph: Graph, change: Change) -> Graph:
    if change.action == "add node" and not change.nodes:
        change = replace(change, nodes=(_free_name(graph.n, graph.numbers),))
    wanted = 2 if change.action in ("add edge", "delete edge") else 1
    if len(change.nodes) != wanted:
        raise InputError(f"the edit '{change.action}' takes {wanted} nodes, not {len(change.nodes)}")
    if not np.isfinite([*(change.at or ()), change.weight or 0]).all():
        raise InputError(f"the edit '{change.action}' holds a number that is not finite")
    if change.action == "add node":
        if change.nodes[0] in graph.numbers:
            raise InputError(f"the graph already has a node named {shown(change.nodes[0])}")
        positions = None if graph.positions is None else np.vstack([graph.positions, change.at or (0, 0)])
        return replace(graph, nodes=(*graph.names, *change.nodes), positions=positions)
    nodes = [graph.number(name) for name in change.nodes]
    match change.action:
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
