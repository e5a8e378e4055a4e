"""One variable's distribution in floats, whichever method found it, for drawing and comparing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats

LEVELS = np.linspace(0, 1, 41)
"""Where in a variable's range distributions are compared."""


@dataclass(frozen=True)
class Marginal:
    x: Floats
    density: Floats
    """For a Boolean, `x` is 0 and 1, and these are the probabilities of false and true."""
    below: Floats
    """The probability below each of the LEVELS."""
    error: Floats | None = None
    """The standard error of each density, if it was sampled."""

    @classmethod
    def of_boolean(cls, false: float, error: float | None = None) -> "Marginal":
        below = np.interp(LEVELS, [0, 0.5, 1], [0, false, 1])
        return cls(np.arange(2.0), np.array([false, 1 - false]), below, None if error is None else np.full(2, error))


def mean_error(estimate: Mapping[str, Floats], truth: Mapping[str, Floats], names: Iterable[str] = ()) -> float:
    """The largest error in Pr(X <= b) over all the LEVELS b, averaged over the variables X."""
    return float(np.mean([np.abs(estimate[name] - truth[name]).max() for name in names or truth]))
