"""What the solvers need to know of a primal graph: its trees and its loops."""

from collections.abc import Collection, Iterable, Mapping

Neighbours = Mapping[str, Collection[str]]
Parents = dict[str, str | None]
"""A rooted forest: each node's parent, with parents listed before their children."""


def breadth_first(neighbours: Neighbours, root: str) -> Parents:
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
    parents = breadth_first(neighbours, next(reversed(breadth_first(neighbours, start))))
    return path_up(parents, next(reversed(parents)))


def centred_forest(neighbours: Neighbours, root: str | None = None) -> Parents:
    """A spanning forest with each tree but the `root`'s rooted in its middle, which keeps chains of messages short."""
    parents: Parents = {} if root is None else breadth_first(neighbours, root)
    for node in neighbours:
        if node not in parents:
            path = longest_path(neighbours, node)
            parents |= breadth_first(neighbours, path[len(path) // 2])
    return parents


def find_loop(neighbours: Neighbours) -> list[str]:
    """The nodes of some cycle, in order. Empty for a forest."""
    parents: Parents = {}
    for node in neighbours:
        if node not in parents:
            parents |= breadth_first(neighbours, node)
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
