"""Why two nodes or tuples are in different classes: the round in which they parted, and the counts that did it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from liftlab.core.base.partition import History, largest_classes, representatives
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.wording import listed, tuple_name
from liftlab.core.symmetry.links import links_of, place_of
from liftlab.core.symmetry.refinement import Refinement
from liftlab.core.symmetry.unfolding import Unfolding, sifts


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


@dataclass(frozen=True, repr=False)
class Reason:
    """Nodes are given by their places in `graph.nodes`."""

    summary: str
    first: tuple[int, ...]
    second: tuple[int, ...]
    round: int | None
    """The round that parts them, or None if none does."""
    counts: tuple[Count, ...]
    """Under the classes of the round before, or the last if they never part. The smallest that differ come first."""
    given: tuple[tuple[str, str, str], ...] = ()
    """For round 0: each thing that differs from the start, with its value for the first and for the second."""

    def __repr__(self) -> str:
        return f"<Reason: {self.summary}>"


def explain_split(
    refinement: Refinement, first: Hashable | list[Hashable], second: Hashable | list[Hashable]
) -> Reason:
    """Say in which round two nodes got different colours, and which counts did it.

    For k = 1 a node counts its neighbours by class. Above, a tuple counts the nodes g by their sift: the k classes that
    come from putting g in each position (Mladenov and Kersting, "Lifted Inference via k-Locality").

    Parameters
    ----------
    refinement : Refinement
        What `refine` returned.
    first, second : node, or list of up to k nodes
        The graph's own nodes, or their names.

    Returns
    -------
    Reason
        Its `round` is None if they never part. `counts` has what each of the two saw just before.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import explain_split, refine
    >>> explain_split(refine(nx.path_graph(5)), 1, 2)
    <Reason: 1 and 2 get different colours in round 2. Of one class, 1 sees 1 node (0) and 2 sees none>
    """
    asked = []
    for given in (first, second):
        nodes = given if isinstance(given, list) else [given]
        if not 1 <= len(nodes) <= refinement.k:
            raise InputError(f"{refinement.k}-WL colours up to {counted(refinement.k, 'node')}, not {len(nodes)}")
        asked.append([place_of(refinement.graph, node) for node in nodes])
    return why_apart(refinement, *asked)


def why_apart(refinement: Refinement, first: Sequence[int], second: Sequence[int]) -> Reason:
    """`explain_split` for nodes by their places. A tuple of fewer than k nodes is filled up with its last one."""
    graph, k, history = refinement.graph, refinement.k, refinement.tuples
    ours, theirs = ((*nodes, *[nodes[-1]] * (k - len(nodes))) for nodes in (first, second))
    round_ = history.parting(refinement.index(ours), refinement.index(theirs))
    names = tuple_name(graph, first), tuple_name(graph, second)
    if round_ == 0:
        types = _isomorphism_type(graph, ours), _isomorphism_type(graph, theirs)
        given = tuple((what, value, types[1][what]) for what, value in types[0].items() if value != types[1][what])
        return Reason(f"{names[0]} and {names[1]} differ from the start, in {given[0][0]}", ours, theirs, 0, (), given)
    before = history.rounds if round_ is None else round_ - 1
    seen = _seen_from(refinement, ours, before), _seen_from(refinement, theirs, before)
    counts = [Count(*kind, tuple(seen[0][kind]), tuple(seen[1][kind])) for kind in sorted({*seen[0], *seen[1]})]
    counts.sort(key=lambda count: (not count.differs, len(count.first) + len(count.second), not count.first))
    return Reason(_summary(graph, names, round_, counts), ours, theirs, round_, tuple(counts))


def _summary(graph: Graph, names: tuple[str, str], round_: int | None, counts: Sequence[Count]) -> str:
    if round_ is None:
        return f"{names[0]} and {names[1]} keep one colour"
    ours, theirs = (
        f"{counted(len(nodes), 'node')} ({listed(graph, nodes, 5)})" if nodes else "none"
        for nodes in (counts[0].first, counts[0].second)
    )
    kind = "class" if len(counts[0].classes) == 1 else "sift"
    seen = f"Of one {kind}, {names[0]} sees {ours} and {names[1]} sees {theirs}"
    return f"{names[0]} and {names[1]} get different colours in round {round_:,}. {seen}"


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


def _seen_from(
    refinement: Refinement, nodes: tuple[int, ...], round_: int
) -> dict[tuple[tuple[int, ...], str], list[int]]:
    seen: dict[tuple[tuple[int, ...], str], list[int]] = defaultdict(list)
    if refinement.k > 1:
        seen.update({(sift, ""): others for sift, others in sifts(refinement, nodes, round_).items()})
        return seen
    (links,) = Unfolding(refinement).links(nodes)
    classes = refinement.nodes.at(round_, np.array([other for other, _ in links], dtype=np.int64))
    for (other, link), number in zip(links, classes.tolist(), strict=True):
        seen[(number,), "" if link == "edge" else link].append(other)
    return seen


def _isomorphism_type(graph: Graph, nodes: tuple[int, ...]) -> dict[str, str]:
    links = links_of(graph, nodes)

    def between(node: int, other: int) -> str:
        return ", ".join(sorted(link for end, link in links[node] if end == other))

    facts = {}
    for i, node in enumerate(nodes):
        where = f" at position {i + 1}" if len(nodes) > 1 else ""
        facts[f"colour{where}"] = f'"{graph.colours[node]}"' if node in graph.colours else "none"
        facts[f"loops{where}"] = between(node, node) or "none"
    for i, j in combinations(range(len(nodes)), 2):
        same = nodes[i] == nodes[j]
        facts[f"positions {i + 1} and {j + 1}"] = "one node" if same else between(nodes[i], nodes[j]) or "no edge"
    return facts
