"""What a round does with the colours before it: its dictionary for nodes, and the paths that a pair counts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import members
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.wording import listed
from liftlab.core.symmetry.links import links_of
from liftlab.core.symmetry.unfolding import Collection, Tree, Unfolding, sifts
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement.work.shared import Picture, picture, refined, rounds_to_play
from liftlab.explorer.views.palette import letter

ENTRIES = 10
KINDS = 8
MOST_NEIGHBOURS = 2_000
SMALL_GRAPH = 40
"""Up to so many nodes, each has its chips and each entry its tree."""
LEAVES = 24
GROUPS = 20

_SIGNS = {"edge": "", "arc out": "→", "arc in": "←"}


@dataclass(frozen=True)
class Entry:
    """A line of the dictionary: (own, collection) → new."""

    own: int
    collection: Collection
    """Its first kinds of neighbours, with their links as signs."""
    more: int
    new: int
    nodes: Ints
    """As the drawing numbers them."""
    names: str
    tree: Tree


@dataclass(frozen=True)
class Dictionary:
    round: int
    """The round that it makes, from the colours of the one before."""
    entries: list[Entry]
    left_out: int
    stable: bool


@dataclass(frozen=True)
class Group:
    classes: tuple[int, ...]
    """For a pair, those of (u, g) and (g, v). For a longer tuple, those with g in each position."""
    count: int
    nodes: list[int]
    """The nodes g that are drawn, as the drawing numbers them."""
    names: str


@dataclass(frozen=True)
class Paths:
    round: int
    own: int
    new: int
    groups: list[Group]
    left_out: int
    meanings: list[tuple[int, str]]
    """Before the first round, what the pairs' colours stand for."""


def sign(link: str) -> str:
    """A link in a few characters, and none for a plain edge."""
    way = next(way for way in _SIGNS if link.startswith(way))
    return (_SIGNS[way] + link.removeprefix(way).replace(" of weight ", " w").replace(" of kind", "")).strip()


def signed(collection: Collection) -> Collection:
    return [(number, sign(link), times) for number, link, times in collection]


def dictionaries(spec: GraphSpec, centre: str, chosen: str) -> list[Dictionary]:
    """For each round that is played, the next one's entries for the drawn nodes, and always for the chosen one."""
    result, shown = refined(spec, 1), picture(spec, centre)
    unfolding, graph = Unfolding(result), shown.drawing.graph
    small, place = shown.whole and graph.n <= SMALL_GRAPH, graph.numbers.get(chosen, 0)
    played = rounds_to_play(result.rounds, len(shown.nodes))
    kept = [_telling(unfolding, shown, round_, place, SMALL_GRAPH if small else ENTRIES) for round_ in played]
    unfolding.links([int(shown.nodes[nodes[0]]) for groups in kept for _, _, nodes in groups])  # in one pass

    def dictionary(round_: int, groups: list[tuple[int, int, Ints]]) -> Dictionary:
        roots = [int(shown.nodes[nodes[0]]) for _, _, nodes in groups]
        entries = []
        for (own, new, nodes), root, found in zip(groups, roots, unfolding.collections(roots, round_), strict=True):
            kinds = signed(found[:KINDS])
            tree = unfolding.tree(root, round_ + 1, LEAVES) if small else []
            entries.append(
                Entry(own, kinds, len(found) - len(kinds), new, nodes, listed(graph, nodes, 8 if small else 4), tree)
            )
        count = int(result.nodes.counts[min(round_ + 1, result.rounds)])
        return Dictionary(round_ + 1, entries, count - len(entries), round_ == result.rounds)

    return [dictionary(round_, groups) for round_, groups in zip(played, kept, strict=True)]


def _telling(unfolding: Unfolding, shown: Picture, round_: int, place: int, most: int) -> list[tuple[int, int, Ints]]:
    """Groups of drawn nodes, with their class before and after: that of the node at `place`, then those that split."""
    before, after = (unfolding.history.at(at, shown.nodes) for at in (round_, round_ + 1))
    new, first, numbers = np.unique(after, return_index=True, return_inverse=True)
    own, groups = before[first], members(numbers)
    ranking = np.lexsort((own, ~np.isin(own, own[own != new]), new != after[place]))
    ranking = ranking[unfolding.degrees[shown.nodes[first[ranking]]] <= MOST_NEIGHBOURS][:most]
    return [(int(own[at]), int(new[at]), groups[at]) for at in sorted(ranking, key=lambda at: (own[at], new[at]))]


def dictionary_rows(spec: GraphSpec, round_: int) -> Iterator[tuple[object, ...]]:
    """A header, and the whole dictionary of a round, with a row for each kind of neighbour in each entry."""
    result = refined(spec, 1)
    new, first, sizes = np.unique(result.nodes.at(round_), return_index=True, return_counts=True)
    collections = Unfolding(result).collections(first.tolist(), round_ - 1)
    yield ("new class", "nodes", "own class", "neighbours' class", "link", "neighbours")
    for number, size, own, found in zip(new, sizes, result.nodes.at(round_ - 1, first), collections, strict=True):
        for kind in [(letter(other), link, times) for other, link, times in found] or [("", "", 0)]:
            yield (letter(number), int(size), letter(own), *kind)


def paths(spec: GraphSpec, k: int, centre: str, pair: tuple[str, str] | None) -> tuple[tuple[int, int], list[Paths]]:
    """The pair as it is drawn, and for each round played what it counts for the next. A longer tuple repeats v."""
    result, shown = refined(spec, k), picture(spec, centre)
    graph = shown.drawing.graph
    if pair and set(pair) <= graph.numbers.keys():
        u, v = (graph.numbers[name] for name in pair)
    else:
        u, v = graph.edges[0].tolist() if graph.m else (0, graph.n - 1)
    nodes = shown.nodes[[u, *[v] * (k - 1)]].tolist()
    item, places = np.array([result.index(nodes)]), {node: at for at, node in enumerate(shown.nodes.tolist())}

    def counted_in(round_: int) -> Paths:
        found = sorted(sifts(result, nodes, round_).items(), key=lambda each: (each[1][0] in nodes, len(each[1])))
        groups = [
            Group(
                tuple(result.nodes_first(np.array(sift[::-1] if k == 2 else sift)).tolist()),
                len(others),
                [places[other] for other in others if other in places],
                listed(result.graph, others, 6),
            )
            for sift, others in found[:GROUPS]
        ]
        own, new = (int(result.nodes_first(result.tuples.at(at, item))[0]) for at in (round_, round_ + 1))
        meanings = _meanings(graph, u, v, groups) if (k, round_) == (2, 0) else []
        return Paths(round_ + 1, own, new, groups, len(found) - len(groups), meanings)

    return (u, v), [counted_in(round_) for round_ in rounds_to_play(result.rounds, len(shown.nodes))]


def _meanings(graph: Graph, u: int, v: int, groups: list[Group]) -> list[tuple[int, str]]:
    """None if two colours would read the same, as those that differ in their nodes' given colours do."""
    links, found = links_of(graph, [u, *(group.nodes[0] for group in groups if group.nodes)]), {}
    for group in groups:
        for g in group.nodes[:1]:
            for number, (tail, head) in zip(group.classes, ((u, g), (g, v)), strict=True):
                between = ", ".join(link for other, link in links[tail] if other == head)
                found[number] = "the same node" if tail == head else between or "no edge"
    return sorted(found.items()) if len({*found.values()}) == len(found) else []
