"""Fingerprints of 64 bits: `combine` for a sequence, and a sum of its results for a multiset.

Never add or multiply the fingerprints of things that play different parts. Both operations are symmetric, so
mix(a) + mix(b) is the same for (a, b) and (b, a).
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Hashes: TypeAlias = NDArray[np.uint64]

_SALT = np.uint64(0xD6E8FEB86659FD93)


def _bits(values: NDArray[Any]) -> Hashes:
    """A fresh array, in which 0.0 and −0.0 are the same."""
    bits: Hashes = (values + 0.0).view(np.uint64) if values.dtype.kind == "f" else values.astype(np.uint64)
    return bits


def mix(values: NDArray[Any]) -> Hashes:
    """Scramble integers or floats into 64 bits (SplitMix64), so that a sum of them fingerprints a multiset."""
    bits = _bits(values)
    bits += np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return bits


def combine(first: NDArray[Any], *others: NDArray[Any]) -> Hashes:
    """Fingerprint a sequence of integers, floats or fingerprints, entry by entry. The arrays are broadcast.

    The salt keeps what has been read so far unlike any fingerprint that comes next, so order always matters.
    """
    prints = mix(first)
    for values in others:
        prints = mix((prints ^ _SALT) * _SALT + _bits(values))
    return prints
