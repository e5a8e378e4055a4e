"""One variable's distribution in floats, whichever method found it, for drawing and comparing."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.quantity import Basis

LEVELS = np.linspace(0, 1, 41)
"""Where in a variable's range distributions are compared."""


@dataclass(frozen=True, repr=False)
class Marginal:
    """Points along a density. An exact one has both ends of each piece, and a sampled one the middle of each bin."""

    x: Floats
    density: Floats
    """For a Boolean, `x` is 0 and 1, and these are the probabilities of false and true."""
    below: Floats
    """The probability below each of the LEVELS."""
    error: Floats | None = None
    """The standard error of each density, if it was sampled."""
    basis: Basis = "exact"
    formula: Sequence[tuple[str, str]] = ()
    """If it is exact, where each of its first pieces holds, and the polynomial."""
    pieces: int = 0
    is_boolean: bool = False

    @classmethod
    def of_boolean(cls, false: float, error: float | None = None) -> "Marginal":
        below = np.interp(LEVELS, [0, 0.5, 1], [0, false, 1])
        errors = None if error is None else np.full(2, error)
        return cls(np.arange(2.0), np.array([false, 1 - false]), below, errors, is_boolean=True)

    def quantiles(self) -> dict[float, str]:
        """A real's median and outer deciles, to the digits that the bins, or else the LEVELS, resolve."""
        low, high, below = self.x[0], self.x[-1], self.below
        if self.basis == "sampling":
            half_bin = (self.x[1] - low) / 2
            low, high, below = low - half_bin, high + half_bin, np.append(0, self.density.cumsum() / self.density.sum())
        step = (high - low) * LEVELS[1]
        decimals = -math.floor(math.log10(step)) if 0 < step < math.inf else 0
        places = {share: low + (high - low) * np.interp(share, below, LEVELS) for share in (0.1, 0.5, 0.9)}
        return {share: f"{round(place, decimals) + 0.0:.15g}" for share, place in places.items()}

    def __repr__(self) -> str:
        return f"<Marginal: {len(self.x)} points from {self.x[0]:.6g} to {self.x[-1]:.6g}; {self.basis}>"

    def table(self) -> dict[str, Floats]:
        """Columns that `pandas.DataFrame` takes."""
        return {"x": self.x, "density": self.density} | ({} if self.error is None else {"error": self.error})

    def to_dict(self) -> dict[str, object]:
        columns = {name: np.where(np.isfinite(v), v, np.array(None)).tolist() for name, v in self.table().items()}
        return {"basis": self.basis, **columns, "formula": [list(piece) for piece in self.formula]}


def mean_error(estimate: Mapping[str, Floats], truth: Mapping[str, Floats], names: Iterable[str] = ()) -> float:
    """The largest error in Pr(X <= b) over all the LEVELS b, averaged over the variables X."""
    return float(np.mean([np.abs(estimate[name] - truth[name]).max() for name in names or truth]))
