"""How a round of refinement works: what each node or tuple collects, and the tree that a node has seen so far."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers
from liftlab.core.symmetry.links import links_of
from liftlab.core.symmetry.refinement import Refinement

Collection = list[tuple[int, str, int]]
"""A multiset of neighbours, sorted: a class, how they are linked, and how many they are."""


@dataclass(frozen=True)
class Branch:
    """One place in an unfolding tree."""

    node: int
    colour: int
    """The node's class after as many rounds as the tree goes on below it, or would if it were not cut."""
    parent: int = 0
    """Its place in the level above."""
    link: str = ""


Tree = list[list[Branch]]
"""The levels, from the root."""


class Unfolding:
    """Colour refinement as single nodes see it. A node's links are looked up once, when they are first needed."""

    def __init__(self, refinement: Refinement) -> None:
        self.graph, self.history = refinement.graph, refinement.nodes
        self.degrees = np.bincount(self.graph.edges.ravel(), minlength=self.graph.n)
        self._links: dict[int, list[tuple[int, str]]] = {}
        self._classes = cache(self.history.at)

    def links(self, nodes: Sequence[int]) -> list[list[tuple[int, str]]]:
        """Each node's neighbours, with how they are linked. Loops are left out: they are part of its first colour."""
        if missing := sorted({*nodes} - self._links.keys()):
            for node, links in links_of(self.graph, missing).items():
                self._links[node] = [(other, link) for other, link in links if other != node]
        return [self._links[node] for node in nodes]

    def collections(self, nodes: Sequence[int], round_: int) -> list[Collection]:
        """What each node collects after this round. With its own class, that settles its class in the next."""
        links = self.links(nodes)
        others = np.array([other for own in links for other, _ in own], dtype=np.int64)
        classes = iter(self.history.at(round_, others).tolist())
        counts = [Counter(zip(islice(classes, len(own)), (link for _, link in own), strict=True)) for own in links]
        return [sorted((*kind, times) for kind, times in count.items()) for count in counts]

    def tree(self, root: int, depth: int, widest: int) -> Tree:
        """All walks of `depth` steps from the root. It is cut above the first level with over `widest` branches.

        Children are sorted, so two nodes share a class after `depth` rounds just when their trees look the same.
        """
        levels = [[Branch(root, int(self._classes(depth)[root]))]]
        for round_ in reversed(range(depth)):
            nodes = [branch.node for branch in levels[-1]]
            if self.degrees[nodes].max() > widest * widest:  # a hub's links are not worth looking up
                break
            links = self.links(nodes)
            if not 0 < sum(map(len, links)) <= widest:
                break
            classes = self._classes(round_)
            level = [Branch(node, int(classes[node]), at, link) for at, own in enumerate(links) for node, link in own]
            levels.append(sorted(level, key=lambda branch: (branch.parent, branch.colour, branch.link, branch.node)))
        return levels


def sifts(refinement: Refinement, nodes: Sequence[int], round_: int) -> dict[tuple[int, ...], list[int]]:
    """All nodes g, grouped by the k classes that the tuple has with g in each position, after this round.

    For a pair (u, v) these are the classes of (g, v) and (u, g), the two steps of the path u–g–v.
    """
    everyone = np.arange(refinement.graph.n)
    tuples = (refinement.indices([*nodes[:i], everyone, *nodes[i + 1 :]]) for i in range(refinement.k))
    classes = np.column_stack([refinement.tuples.at(round_, items) for items in tuples])
    groups = defaultdict(list)
    for other, sift in enumerate(classes.tolist()):
        groups[tuple(sift)].append(other)
    return dict(groups)


def pairs_joined_only_by(first: Ints, second: Ints) -> tuple[int, tuple[int, int] | None]:
    """How many pairs of items share a class in the first partition and not in the second, and one such pair."""

    def pairs(sizes: Iterable[int]) -> int:
        return sum(size * (size - 1) // 2 for size in sizes)

    count = pairs(np.bincount(first).tolist()) - pairs(np.bincount(class_numbers(first, second)).tolist())
    leaders: dict[int, int] = {}
    for item, number in enumerate(first.tolist()):
        leader = leaders.setdefault(number, item)
        if second[leader] != second[item]:
            return count, (leader, item)
    return count, None
