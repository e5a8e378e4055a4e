"""Why two nodes or tuples are in different classes: the round in which they parted, and the counts that did it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import History, largest_classes, representatives
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.refinement import Refinement


@dataclass(frozen=True)
class Count:
    """One kind of node, with those that each of the two tuples sees."""

    classes: tuple[int, ...]
    """For k = 1 the neighbour's class, and above it the sift: the k classes with the node put in each position."""
    link: str
    """For k = 1, how the neighbour is linked, if not by one plain edge."""
    first: tuple[int, ...]
    second: tuple[int, ...]

    @property
    def differs(self) -> bool:
        return len(self.first) != len(self.second)


@dataclass(frozen=True)
class Reason:
    first: tuple[int, ...]
    second: tuple[int, ...]
    round: int | None
    """The round that parts them, or None if none does."""
    counts: tuple[Count, ...]
    """Under the classes of the round before, or the last if they never part. The smallest that differ come first."""
    given: tuple[tuple[str, str, str], ...] = ()
    """For round 0: each thing that differs from the start, with its value for the first and for the second."""


def why_apart(refinement: Refinement, first: Sequence[int], second: Sequence[int]) -> Reason:
    """A tuple of fewer than k nodes is filled up with its last one."""
    graph, k, history = refinement.graph, refinement.k, refinement.tuples
    ours, theirs = ((*nodes, *[nodes[-1]] * (k - len(nodes))) for nodes in (first, second))
    round_ = history.parting(refinement.index(ours), refinement.index(theirs))
    if round_ == 0:
        types = _isomorphism_type(graph, ours), _isomorphism_type(graph, theirs)
        given = tuple((what, value, types[1][what]) for what, value in types[0].items() if value != types[1][what])
        return Reason(ours, theirs, 0, (), given)
    before = history.rounds if round_ is None else round_ - 1
    seen = _seen_from(refinement, ours, before), _seen_from(refinement, theirs, before)
    counts = [Count(*kind, tuple(seen[0][kind]), tuple(seen[1][kind])) for kind in sorted({*seen[0], *seen[1]})]
    counts.sort(key=lambda count: (not count.differs, len(count.first) + len(count.second), not count.first))
    return Reason(ours, theirs, round_, tuple(counts))


def splits(history: History, most: int) -> list[tuple[int, int, int]]:
    """For the last classes to be born: the round, an item of the class, and an item of the class that it left."""
    born = np.arange(max(history.counts[0], history.classes - most), history.classes)
    first, rounds = representatives(history.colours), np.searchsorted(history.counts, born, side="right")
    return list(zip(rounds.tolist(), first[born].tolist(), first[history.parents[born]].tolist(), strict=True))


def telling_pair(refinement: Refinement) -> tuple[int, int]:
    """Two nodes worth asking about: the last to part, or else two that never do."""
    for _, *pair in splits(refinement.nodes, 1):
        return min(pair), max(pair)
    (largest,) = largest_classes(refinement.nodes.colours, 1).values()
    return (int(largest[0]), int(largest[1])) if len(largest) > 1 else (0, refinement.graph.n - 1)


def links_of(graph: Graph, node: int) -> list[tuple[int, str]]:
    """Each neighbour of a node, the node itself if it has loops, with the edges between the two in words.

    Colour refinement counts arcs in and arcs out separately, so a neighbour with both stands twice.
    """
    weights: dict[tuple[int, str], list[float]] = defaultdict(list)
    at = np.flatnonzero((graph.edges == node).any(axis=1))
    for (tail, head), weight in zip(graph.edges[at].tolist(), graph.weights[at].tolist(), strict=True):
        kind = "loop" if tail == head else "edge" if not graph.directed else "arc out" if tail == node else "arc in"
        weights[tail + head - node, kind].append(weight)
    weighted = graph.weighted
    return [(other, _in_words(kind, sorted(found), weighted)) for (other, kind), found in weights.items()]


def _in_words(kind: str, weights: list[float], weighted: bool) -> str:
    times = f" × {len(weights)}" if len(weights) > 1 else ""
    return (
        kind + times + (f" of weight {' and '.join(repr(w).removesuffix('.0') for w in weights)}" if weighted else "")
    )


def _seen_from(
    refinement: Refinement, nodes: tuple[int, ...], round_: int
) -> dict[tuple[tuple[int, ...], str], list[int]]:
    if refinement.k == 1:
        links = [(other, link) for other, link in links_of(refinement.graph, nodes[0]) if other != nodes[0]]
        tuples: list[Ints] = [np.array([other for other, _ in links], dtype=np.int64)]
    else:
        links = [(other, "") for other in range(refinement.graph.n)]
        everyone = np.arange(refinement.graph.n)
        tuples = [refinement.indices([*nodes[:i], everyone, *nodes[i + 1 :]]) for i in range(refinement.k)]
    sifts = np.column_stack([refinement.tuples.at(round_, items) for items in tuples]).tolist()
    seen = defaultdict(list)
    for (other, link), sift in zip(links, sifts, strict=True):
        seen[tuple(sift), "" if link == "edge" else link].append(other)
    return seen


def _isomorphism_type(graph: Graph, nodes: tuple[int, ...]) -> dict[str, str]:
    def between(node: int, other: int) -> str:
        return ", ".join(sorted(link for end, link in links_of(graph, node) if end == other))

    facts = {}
    for i, node in enumerate(nodes):
        where = f" at position {i + 1}" if len(nodes) > 1 else ""
        facts[f"colour{where}"] = f'"{graph.colours[node]}"' if node in graph.colours else "none"
        facts[f"loops{where}"] = between(node, node) or "none"
    for i, j in combinations(range(len(nodes)), 2):
        same = nodes[i] == nodes[j]
        facts[f"positions {i + 1} and {j + 1}"] = "one node" if same else between(nodes[i], nodes[j]) or "no edge"
    return facts
