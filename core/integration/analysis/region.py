"""What one edge of the primal graph allows in the plane."""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import LimitError
from liftlab.core.integration.formula.model import Factor, Model
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.integration.formula.trial_points import accepted

PIXELS = 160


@dataclass(frozen=True, repr=False)
class Region:
    x: Floats
    y: Floats
    weights: Floats
    """A row for each y. NaN where a clause fails."""
    others: dict[str, float]
    """Where the slice is taken, if the edge's factors have further variables. A Boolean is true above 0."""

    def __repr__(self) -> str:
        return f"<Region: {len(self.x)} × {len(self.y)} points, {np.isfinite(self.weights).mean():.0%} of them allowed>"


def behind(model: Model, names: tuple[str, ...]) -> list[Factor]:
    """The clauses and weights that hold all these variables."""
    return [factor for factor in model.factors if set(names) <= set(factor.scope)]


def region(model: Model, x: str, y: str) -> Region:
    """The product of the factors on the edge and of those on either end alone."""
    factors = [*behind(model, (x, y)), *model.by_scope.get((x,), ()), *model.by_scope.get((y,), ())]
    numeric, grid = Numeric(model.box), (np.arange(PIXELS) + 0.5) / PIXELS
    others = {name: np.array(0.5) for factor in factors for name in factor.scope if name not in (x, y)}
    if others and (inside := next(accepted(model, 20_000, seed=0), None)):
        others = {name: np.array(inside[name][0]) for name in others}
    rows = grid + 0.01 / PIXELS  # so that no diagonal runs through the pixels' centres, where rounding would fray it
    points = {**others, x: grid, y: rows[:, None]}
    allowed = numeric.product([factor for factor in factors if factor.role != "weight"], points)
    weights = np.where(allowed, numeric.product(factors, points), np.nan)
    with np.errstate(over="ignore"):
        weights = np.ldexp(weights, sum(numeric.exponent(factor.lowered) for factor in factors))
    if np.isinf(weights).any():
        raise LimitError("The weight is too large for floating point, so it cannot be drawn.")
    at = {name: float(numeric.position(name, value)) for name, value in others.items()}
    return Region(numeric.position(x, grid), numeric.position(y, rows), weights, at)
