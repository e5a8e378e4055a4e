"""Why two nodes or tuples parted, with a picture for each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.tables.rows import words
from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.wording import listed, tuple_name
from liftlab.core.symmetry.reasons import Reason, splits, telling_pair, why_apart
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement.work.shared import Picture, picture, refined

COUNTS_LISTED = 500
SPLITS_LISTED = 150
SURROUNDINGS = 24


@dataclass(frozen=True)
class Side:
    name: str
    names: tuple[str, ...]
    """One, if both sides are single nodes, and else k."""
    picture: Picture
    colours: Ints
    """The classes of the drawn nodes, before the round that parts the two."""
    witnesses: list[str]
    """For each of the reason's counts, the nodes that make it up."""


@dataclass(frozen=True)
class Explanation:
    reason: Reason
    sides: tuple[Side, Side]
    shortened: bool
    """Whether a typed tuple had more than k nodes, of which the first were taken."""
    unknown: list[str]
    """Why a typed text could not be used: its node may have been deleted since."""


@dataclass(frozen=True)
class Split:
    label: str
    first: str
    second: str


def as_typed(names: Iterable[str]) -> str:
    """What `typed_tuple` reads back as these names."""
    quoted = (name if re.fullmatch(r'[^\s,"()]+', name) else '"' + name.replace('"', '""') + '"' for name in names)
    return ", ".join(quoted)


def typed_tuple(graph: Graph, text: str) -> list[int]:
    """One node's name as it is, or several with commas or spaces between them, in double quotes if they hold either."""
    if text in graph.numbers:
        return [graph.numbers[text]]
    inner = text.strip().removeprefix("(").removesuffix(")")
    names = [name.strip() for name in inner.split(",")]
    if not all(name in graph.numbers for name in names):
        names = words(re.sub(r'("[^"]*")|,', lambda match: match[1] or " ", inner))
    return [graph.number(name) for name in names]


def explanation(spec: GraphSpec, k: int, first: str, second: str, abridged: bool = True) -> Explanation:
    """The screen takes the first counts and a few witnesses of each, and a download all of them."""
    result = refined(spec, k)
    graph = result.graph
    asked, unknown = [], []
    for text, node in zip((first, second), telling_pair(result), strict=True):
        try:
            asked.append(typed_tuple(graph, text) or [node])
        except InputError as error:
            asked.append([node])
            unknown.append(error.cause)
    reason = why_apart(result, asked[0][:k], asked[1][:k])
    counts = [
        replace(count, classes=tuple(result.nodes_first(np.array(count.classes)).tolist()))
        for count in reason.counts[: COUNTS_LISTED if abridged else None]
    ]
    before = result.rounds if reason.round is None else max(reason.round - 1, 0)
    of_nodes = all(len(set(nodes)) == 1 for nodes in (reason.first, reason.second))

    def side(nodes: tuple[int, ...], witnesses: list[tuple[int, ...]]) -> Side:
        shown = picture(spec, graph.names[nodes[0]], around=SURROUNDINGS)
        colours = result.nodes.at(before, shown.nodes)
        nodes = nodes[:1] if of_nodes else nodes
        names = tuple(graph.names[node] for node in nodes)
        named = [listed(graph, found, 8 if abridged else len(found)) for found in witnesses]
        return Side(tuple_name(graph, nodes), names, shown, colours, named)

    ours = side(reason.first, [count.first for count in counts])
    theirs = side(reason.second, [count.second for count in counts])
    return Explanation(replace(reason, counts=tuple(counts)), (ours, theirs), max(map(len, asked)) > k, unknown)


def all_splits(spec: GraphSpec, k: int) -> list[Split]:
    """Two witnesses for each split of a class of nodes, and then of tuples. Of very many, the last are given."""
    result = refined(spec, k)
    graph, found = result.graph, []
    for length, history in {1: result.nodes, k: result.tuples}.items():
        for round_, *items in splits(history, SPLITS_LISTED):
            pair = [np.array(np.unravel_index(item, (graph.n,) * length)) for item in sorted(items)]
            if length == 1 or len(set(pair[0].tolist())) > 1:
                label = f"Round {round_:,}: {' and '.join(tuple_name(graph, nodes) for nodes in pair)}"
                found.append(Split(label, *(as_typed(graph.names[node] for node in nodes) for nodes in pair)))
    return found
