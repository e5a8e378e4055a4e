"""Why two nodes or tuples parted, with a picture for each."""

import re
from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.graphs.formats.rows import words
from liftlab.core.graphs.graph import Graph, Ints
from liftlab.core.graphs.wording import counted, listed, tuple_name
from liftlab.core.symmetry.reasons import Reason, telling_pair, why_apart
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement.work.shared import Picture, picture, refined

COUNTS_LISTED = 500


@dataclass(frozen=True)
class Side:
    name: str
    picture: Picture
    colours: Ints
    """The classes of the drawn nodes, before the round that parts the two."""
    witnesses: list[str]
    """For each of the reason's counts, the nodes that make it up."""


@dataclass(frozen=True)
class Explanation:
    reason: Reason
    sides: tuple[Side, Side]


def typed_tuple(graph: Graph, text: str, k: int) -> list[int]:
    """One node's name as it is, or several with commas or spaces between them, in double quotes if they hold either."""
    if text in graph.numbers:
        return [graph.numbers[text]]
    inner = text.strip().removeprefix("(").removesuffix(")")
    names = [name.strip() for name in inner.split(",")]
    if not all(name in graph.numbers for name in names):
        names = words(re.sub(r'("[^"]*")|,', lambda match: match[1] or " ", inner))
    if not 1 <= len(names) <= k:
        raise InputError(f"{k}-WL colours tuples of up to {counted(k, 'node')}, and {text[:40]} has {len(names)}")
    return [graph.number(name) for name in names]


def explanation(spec: GraphSpec, k: int, first: str, second: str) -> Explanation:
    result = refined(spec, k)
    graph = result.graph
    texts = zip((first, second), telling_pair(result), strict=True)
    asked = [typed_tuple(graph, text, k) if text else [node] for text, node in texts]
    reason = why_apart(result, *asked)
    counts = [
        replace(count, classes=tuple(result.nodes_first(np.array(count.classes)).tolist()))
        for count in reason.counts[:COUNTS_LISTED]
    ]
    before = result.rounds if reason.round is None else max(reason.round - 1, 0)

    def side(nodes: tuple[int, ...], witnesses: list[tuple[int, ...]]) -> Side:
        shown = picture(spec, graph.names[nodes[0]])
        colours = result.nodes.at(before, shown.nodes)
        return Side(tuple_name(graph, nodes), shown, colours, [listed(graph, found, 8) for found in witnesses])

    ours = side(reason.first, [count.first for count in counts])
    theirs = side(reason.second, [count.second for count in counts])
    return Explanation(replace(reason, counts=tuple(counts)), (ours, theirs))
