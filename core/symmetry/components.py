"""Connected components, with no library to load for a small graph."""

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.compiled import kernel


def joined(n: int, tails: Ints, heads: Ints) -> Ints:
    """The component of each of n items under these links, numbered as their first members come."""
    ends = (np.ascontiguousarray(end, dtype=np.int64) for end in (tails, heads))
    return _union_find.for_size(n + len(tails))(n, *ends)


def _root(parent: Ints, item: int) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@kernel(_root)
def _union_find(n: int, tails: Ints, heads: Ints) -> Ints:
    parent = np.arange(n)
    for link in range(len(tails)):
        first, second = _root(parent, tails[link]), _root(parent, heads[link])
        parent[max(first, second)] = min(first, second)
    component, count = np.empty(n, np.int64), 0
    for item in range(n):
        if parent[item] == item:
            component[item] = count
            count += 1
        else:
            component[item] = component[parent[item]]  # a parent comes before its children
    return component
