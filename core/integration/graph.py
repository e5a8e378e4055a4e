"""What the solvers need to know of a primal graph: its trees, and an order of elimination."""

import heapq
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

Neighbours = Mapping[str, Collection[str]]
Parents = dict[str, str | None]
"""A rooted forest: each node's parent, with parents listed before their children."""


def search(neighbours: Neighbours, root: str) -> Parents:
    """The breadth-first tree of the root's component."""
    parents: Parents = {root: None}
    queue = [root]
    for node in queue:
        for other in neighbours[node]:
            if other not in parents:
                parents[other] = node
                queue.append(other)
    return parents


def path_up(parents: Parents, node: str) -> list[str]:
    path = [node]
    while (parent := parents[path[-1]]) is not None:
        path.append(parent)
    return path


def longest_path(neighbours: Neighbours, start: str) -> list[str]:
    """A longest path in the tree that holds `start`."""
    parents = search(neighbours, next(reversed(search(neighbours, start))))
    return path_up(parents, next(reversed(parents)))


def centred_forest(neighbours: Neighbours, root: str | None = None) -> Parents:
    """A spanning forest with each tree but the `root`'s rooted in its middle, which keeps chains of messages short."""
    parents: Parents = {} if root is None else search(neighbours, root)
    for node in neighbours:
        if node not in parents:
            path = longest_path(neighbours, node)
            parents |= search(neighbours, path[len(path) // 2])
    return parents


def find_loop(neighbours: Neighbours) -> list[str]:
    """The nodes of some cycle, in order. Empty for a forest."""
    parents: Parents = {}
    for node in neighbours:
        if node not in parents:
            parents |= search(neighbours, node)
    for node in parents:
        for other in neighbours[node]:
            if parents[node] != other and parents[other] != node:
                up, down = path_up(parents, node), path_up(parents, other)
                shared = len(set(up) & set(down))
                return up[: len(up) - shared + 1] + down[: len(down) - shared][::-1]
    return []


def from_edges(names: Iterable[str], edges: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    neighbours: dict[str, list[str]] = {name: [] for name in names}
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    return neighbours


def elimination_order(neighbours: Neighbours, last: str | None = None) -> dict[str, set[str]]:
    """Each node with its neighbours when it is eliminated, in a greedy order that adds few edges.

    Among equals it takes the node that has absorbed the fewest others, so that the factors grow evenly.
    """
    around = {node: set(others) for node, others in neighbours.items()}
    place = {node: index for index, node in enumerate(around)}
    absorbed = dict.fromkeys(around, 0)

    def cost(node: str) -> tuple[bool, int, int, int, int, str]:
        others = around[node]
        fill = sum(b not in around[a] for a, b in combinations(others, 2)) if len(others) < 12 else len(others) ** 2
        return node == last, len(others) if len(others) < 3 else 3, fill, absorbed[node], place[node], node

    current = {node: cost(node) for node in around}
    heap = sorted(current.values())
    order: dict[str, set[str]] = {}
    while heap:
        entry = heapq.heappop(heap)
        node = entry[-1]
        if node in order or entry != current[node]:
            continue
        others = order[node] = around[node]
        for other in others:
            around[other] |= others
            around[other] -= {node, other}
            absorbed[other] += absorbed[node] + 1
        for other in others:
            current[other] = cost(other)
            heapq.heappush(heap, current[other])
    return order
