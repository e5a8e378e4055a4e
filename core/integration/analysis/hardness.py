"""How hard is a problem? Its primal graph's treewidth and diameter place it on the poster's map."""

import math
from dataclasses import dataclass
from typing import Literal

from liftlab.core.base.elimination import elimination_order
from liftlab.core.integration.formula.primal_graph import (
    Neighbours,
    breadth_first,
    find_loop,
    longest_path,
    path_up,
)
from liftlab.core.progress import report

Zone = Literal["tractable", "long tree", "loopy"]

SEARCH_STEPS = 30_000
"""How long to look for an order of elimination that beats the greedy one."""


@dataclass(frozen=True, repr=False)
class Hardness:
    treewidth: tuple[int, int]
    """A lower and an upper bound, which are equal unless the graph is both large and tangled."""
    path: list[str]
    """A longest of the shortest paths."""
    loop: list[str]
    short: int
    """The diameter up to which a tree counts as shallow: 2·log₂ n, that of a balanced binary tree."""

    @property
    def diameter(self) -> int:
        return max(len(self.path) - 1, 0)

    @property
    def region(self) -> Zone:
        return "loopy" if self.loop else "long tree" if self.diameter > self.short else "tractable"

    def __repr__(self) -> str:
        width = " to ".join(map(str, dict.fromkeys(self.treewidth)))
        return f"<Hardness: {self.region}; treewidth {width}, diameter {self.diameter}>"


def hardness(neighbours: Neighbours) -> Hardness:
    loop, seen, path = find_loop(neighbours), set[str](), list[str]()
    for done, node in enumerate(neighbours):
        report("Measuring the diameter", fraction=done / len(neighbours))
        if node not in seen:
            parents = breadth_first(neighbours, node)
            found = path_up(parents, next(reversed(parents))) if loop else longest_path(neighbours, node)
            path = max(path, found, key=len)
            seen.update(() if loop else parents)
    return Hardness(treewidth(neighbours), path, loop, int(2 * math.log2(max(len(neighbours), 1))))


def treewidth(neighbours: Neighbours) -> tuple[int, int]:
    """From below by contracting edges, from above by a greedy order, and in between by search."""
    low, high = _contraction_bound(neighbours), max(map(len, dict(elimination_order(neighbours)).values()), default=0)
    while low < high and (fits := _fits(neighbours, high - 1)) is not None:
        low, high = (low, high - 1) if fits else (high, high)
    return low, high


def _contraction_bound(neighbours: Neighbours) -> int:
    """No minor has a larger treewidth, and none has a treewidth below its least degree."""
    around, bound = {node: set(others) for node, others in neighbours.items()}, 0
    while around:
        node = min(around, key=lambda name: len(around[name]))
        others = around.pop(node)
        bound = max(bound, len(others))
        heir = min(sorted(others), key=lambda name: len(around[name] & others), default=node)
        for other in others:
            around[other].discard(node)
            if other != heir:
                around[other].add(heir)
                around[heir].add(other)
    return bound


def _fits(neighbours: Neighbours, width: int) -> bool | None:
    """Whether some order of elimination never meets more than `width` neighbours. None if the search is cut off."""
    stack = [{node: frozenset(others) for node, others in neighbours.items()}]
    seen, steps = set(), 0
    while stack:
        around = stack.pop()
        if len(around) <= width + 1:
            return True
        choices = [node for node, others in around.items() if len(others) <= width]
        # A node is safe to take first if all its neighbours but one are adjacent already.
        safe = (node for node in choices if _nearly_simplicial(around, node))
        first = next(safe, None)
        for node in choices if first is None else [first]:
            if (steps := steps + 1 + len(around) // 16) > SEARCH_STEPS:
                return None
            if (rest := frozenset(around) - {node}) not in seen:
                seen.add(rest)
                joined = {other: (around[other] | around[node]) - {node, other} for other in around[node]}
                stack.append({name: others for name, others in around.items() if name != node} | joined)
    return False


def _nearly_simplicial(around: dict[str, frozenset[str]], node: str) -> bool:
    others = around[node]
    missing = [len(others - around[other]) - 1 for other in others]
    return sum(missing) == 2 * max(missing, default=0)
