"""Fingerprints of 64 bits, for sequences and for multisets."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Hashes: TypeAlias = NDArray[np.uint64]


def mix(values: NDArray[Any]) -> Hashes:
    """Scramble integers or floats into 64 bits (SplitMix64), so that a sum of them fingerprints a multiset."""
    bits: Hashes = (values + 0.0).view(np.uint64) if values.dtype.kind == "f" else values.astype(np.uint64)
    bits += np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return bits
