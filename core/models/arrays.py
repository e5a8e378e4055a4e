"""Grouping and fingerprinting the rows of arrays."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from liftlab.core.graphs.graph import Floats, Ints
from liftlab.core.symmetry.partition import classify

Hashes: TypeAlias = NDArray[np.uint64]
Mask: TypeAlias = NDArray[np.bool_]


def mix(values: NDArray[Any]) -> Hashes:
    """Scramble integers or floats into 64 bits (SplitMix64), so that a sum of them fingerprints a multiset."""
    bits: Hashes = (values + 0.0).view(np.uint64) if values.dtype.kind == "f" else values.astype(np.uint64)
    bits += np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return bits


def classify_tables(tables: NDArray[Any]) -> Ints:
    """Number the distinct subarrays `tables[i]` of a float array, exactly."""
    flat = np.ascontiguousarray(tables + 0.0).reshape(len(tables), int(np.prod(tables.shape[1:])))
    if (flat == flat[:1]).all():
        return np.zeros(len(flat), np.int64)
    return classify(flat.view(f"V{flat.shape[1] * flat.itemsize}").ravel())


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
