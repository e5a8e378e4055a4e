"""What some factors of a model allow in the plane of two variables, and how they weigh it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import LimitError
from liftlab.core.integration.formula.expressions import nodes
from liftlab.core.integration.formula.linear import CONSTANT
from liftlab.core.integration.formula.model import Factor, Model
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.integration.formula.trial_points import accepted

PIXELS = 160
MOST_LINES = 80


@dataclass(frozen=True)
class Surface:
    """A function on part of the unit square, whose sides stand for the ranges of two variables."""

    values: Callable[[Floats, Floats], Floats]
    """At the points (u, v), divided by `scale`. NaN outside the part."""
    lines: Floats | None
    """Rows (a, b, c) of the lines a·u + b·v + c = 0 that may bound the part. None if they are too many to list."""
    scale: float = 1.0
    others: Mapping[str, float] = field(default_factory=dict)
    """Where further variables are held. A Boolean is true above 0."""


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


def on_pair(model: Model, x: str, y: str) -> list[Factor]:
    """The factors that hold both variables, either alone, or none."""
    return [*behind(model, (x, y)), *(factor for scope in ((x,), (y,), ()) for factor in model.by_scope.get(scope, ()))]


def product_surface(model: Model, factors: Sequence[Factor], x: str, y: str) -> Surface:
    """The product of the factors. Their further variables are held at a point of the support."""
    numeric = Numeric(model.box)
    held = {name: np.array(0.5) for factor in factors for name in factor.scope if name not in (x, y)}
    if held and (inside := next(accepted(model, 20_000, seed=0), None)):
        held = {name: np.array(inside[name][0]) for name in held}
    clauses = [factor for factor in factors if factor.role != "weight"]

    def values(u: Floats, v: Floats) -> Floats:
        points = {**held, x: u, y: v}
        return np.where(numeric.product(clauses, points), numeric.product(factors, points), np.nan)

    parts = list(nodes(*(clause.lowered for clause in clauses)))
    forms = [numeric.form(node) for node in parts if node.op == "atom"]
    rows = [(f.get(x, 0), f.get(y, 0), f[CONSTANT] + sum(f.get(name, 0) * held[name] for name in held)) for f in forms]
    lines = np.unique(np.reshape(rows, (-1, 3)), axis=0)
    is_listed = len(lines) <= MOST_LINES and not any(node.op == "compare" for node in parts)
    with np.errstate(over="ignore"):
        scale = float(np.ldexp(1.0, sum(numeric.exponent(factor.lowered) for factor in factors)))
    others = {name: float(numeric.position(name, value)) for name, value in held.items()}
    return Surface(values, lines if is_listed else None, scale, others)


def pixel_centres(count: int) -> tuple[Floats, Floats]:
    """The u of each column and the v of each row. No diagonal runs through them, where rounding would fray it."""
    columns = (np.arange(count) + 0.5) / count
    return columns, columns + 0.01 / count


def region(model: Model, x: str, y: str) -> Region:
    """The product of the factors on the edge and of those on either end alone."""
    surface, numeric = product_surface(model, on_pair(model, x, y), x, y), Numeric(model.box)
    columns, rows = pixel_centres(PIXELS)
    with np.errstate(over="ignore", invalid="ignore"):
        weights = surface.values(columns, rows[:, None]) * surface.scale
    if np.isinf(weights).any():
        raise LimitError("The weight is too large for floating point, so it cannot be drawn.")
    return Region(numeric.position(x, columns), numeric.position(y, rows), weights, dict(surface.others))
