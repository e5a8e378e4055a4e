"""Connected components, with no library to load."""

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers


def component_numbers(n: int, tails: Ints, heads: Ints) -> Ints:
    """The component of each of n items under these links, numbered as their first members come.

    In each pass, every root hangs itself under the least root that it is linked to. That takes O(log n) passes.
    """
    roots = np.arange(n)
    while len(tails):
        np.minimum.at(roots, np.maximum(tails, heads), np.minimum(tails, heads))
        while not np.array_equal(above := roots.take(roots), roots):
            roots = above
        tails, heads = roots.take(tails), roots.take(heads)
        apart = tails != heads
        tails, heads = tails[apart], heads[apart]
    return class_numbers(roots)
