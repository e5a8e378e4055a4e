"""The array types, and what is done to arrays in every subject."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]


def all_states(shape: tuple[int, ...]) -> Ints:
    """Every joint state of a table of this shape, one in each row, in the order of the flattened table."""
    return np.indices(shape).reshape(len(shape), int(np.prod(shape))).T


def tidy_sum(terms: Floats) -> float:
    """A sum without the last digits, which are only rounding error."""
    scale, total = float(abs(terms).sum()), float(terms.sum())
    if not 0 < scale < math.inf:
        return total
    digits = math.ceil(math.log10(scale))
    return round(total, max(13 - digits, min(9, 15 - digits))) + 0.0  # large terms may cancel, and leave a small sum
