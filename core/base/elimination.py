"""The order in which variable elimination takes the nodes of a graph."""

import heapq
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations
from typing import TypeVar

Node = TypeVar("Node", int, str)


def elimination_order(
    neighbours: Mapping[Node, Collection[Node]], last: Node | None = None
) -> Iterator[tuple[Node, set[Node]]]:
    """Each node with its neighbours when it is eliminated, in a greedy order that adds few edges.

    Among equals it takes the node that has absorbed the fewest others, so that the factors grow evenly. A caller that
    finds a step too wide can stop there.
    """
    around = {node: set(others) for node, others in neighbours.items()}
    place = {node: index for index, node in enumerate(around)}
    absorbed = dict.fromkeys(around, 0)

    def cost(node: Node) -> tuple[bool, int, int, int, int, Node]:
        others = around[node]
        fill = sum(b not in around[a] for a, b in combinations(others, 2)) if len(others) < 12 else len(others) ** 2
        return node == last, len(others) if len(others) < 3 else 3, fill, absorbed[node], place[node], node

    current = {node: cost(node) for node in around}
    heap = sorted(current.values())
    while heap:
        entry = heapq.heappop(heap)
        node = entry[-1]
        if entry != current.get(node):
            continue
        del current[node]
        others = around[node]
        yield node, others
        for other in others:
            around[other] |= others
            around[other] -= {node, other}
            absorbed[other] += absorbed[node] + 1
        for other in others:
            current[other] = cost(other)
            heapq.heappush(heap, current[other])
