"""The weight over two variables once all the others are integrated out, exactly."""

import operator
from functools import reduce

import numpy as np
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from liftlab.core.base.arrays import Floats
from liftlab.core.base.elimination import elimination_order
from liftlab.core.errors import LimitError
from liftlab.core.integration.analysis.region import MOST_LINES, Surface
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.guarded import Guarded, Space
from liftlab.core.integration.exact.guards import Step
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.rationals import ONE, from_float, to_float

_PLANE = fmpq_mpoly_ctx.get(("u", 2), "lex")


def _joint(model: Model, x: str, y: str, budget: Budget) -> Guarded:
    """Its space has y and x as the last two variables."""
    rest = {name: around.keys() - {x, y} for name, around in model.neighbours.items() if name not in (x, y)}
    order = [*(name for name, _ in elimination_order(rest)), y, x]
    space, last = Space({name: model.box[name] for name in order}, range(len(order)), budget), len(order) - 2
    buckets: list[list[tuple[set[int], Guarded]]] = [[(set(), space.one)] for _ in range(last + 1)]

    def keep(scope: set[int], function: Guarded) -> None:
        buckets[min(scope | {last})].append((scope, function))

    def product(index: int) -> Guarded:
        return reduce(operator.mul, (function for _, function in buckets[index]))

    for factor in model.factors:
        keep({space.index[name] for name in factor.scope}, space.function(factor.lowered))
    for index in range(last):
        keep({at for scope, _ in buckets[index] for at in scope} - {index}, product(index).integrate(index))
    return product(last)


def _line(step: Step, space: Space) -> list[float]:
    """The step holds where a·u + b·v + c is positive."""
    slopes = {step.lead: ONE} | {at: -slope for at, slope in step.slopes.items()}
    last = len(space.ranges) - 1
    row = [slopes.get(at, 0) * (space.ranges[at][1] - space.ranges[at][0]) for at in (last, last - 1)]
    row.append(sum((slope * space.ranges[at][0] for at, slope in slopes.items()), -step.offset))
    return [to_float(value / max(map(abs, row[:2]))) for value in row]


def _evaluate(polynomial: fmpq_mpoly, space: Space, u: Floats, v: Floats) -> Floats:
    """It is expanded about the middle of the points first, so that little cancels in floats."""
    middle = [round(float(each.mean()) * 1024) / 1024 for each in (u, v)]
    x, y = (
        low + (high - low) * (generator + from_float(at))
        for (low, high), generator, at in zip(space.ranges[::-1], _PLANE.gens(), middle, strict=False)
    )
    local = polynomial.compose(*[_PLANE.constant(0)] * (len(space.ranges) - 2), y, x, ctx=_PLANE)
    coefficients = np.zeros([int(degree) + 1 for degree in local.degrees()])
    for (i, j), coefficient in local.terms():
        coefficients[int(i), int(j)] = to_float(coefficient)
    return np.asarray(np.polynomial.polynomial.polyval2d(u - middle[0], v - middle[1], coefficients))


def joint_surface(model: Model, x: str, y: str, budget: Budget) -> Surface:
    """Its integral is Z. The weight must be a polynomial, and the surface's values draw on the budget too."""
    function = _joint(model, x, y, budget)
    space, count = function.space, len(model.box)
    steps = {step: at for at, step in enumerate(dict.fromkeys(step for guard in function.terms for step in guard))}
    if len(steps) > MOST_LINES:
        raise LimitError("The weight over these two variables has too many pieces to draw.")
    lines = np.reshape([_line(step, space) for step in steps], (-1, 3))
    total = function.integrate(count - 2).integrate(count - 1).terms.get(())
    (y_low, y_high), (x_low, x_high) = space.ranges[-2:]
    scale: fmpq = abs(total.leading_coefficient()) / (x_high - x_low) / (y_high - y_low) if total else ONE
    terms = [({steps[step] for step in guard}, value / scale) for guard, value in function.terms.items()]

    def values(u: Floats, v: Floats) -> Floats:
        """Points on the same side of every line share one polynomial, and lie outside if that is zero."""
        u, v = np.broadcast_arrays(u, v)
        sides = np.stack([u.ravel(), v.ravel(), np.ones(u.size)], axis=1) @ np.vstack([lines, [0, 0, 1]]).T > 0
        _, firsts, cells = np.unique(np.packbits(sides, axis=1), axis=0, return_index=True, return_inverse=True)
        found = np.full(u.shape, np.nan)
        for cell, first in enumerate(firsts):
            holding = set(np.flatnonzero(sides[first]).tolist())
            polynomial = sum((value for guard, value in terms if guard <= holding), space.ring.constant(0))
            budget.spend(50 + len(terms) + 5 * len(polynomial))
            if polynomial:
                here = cells.reshape(u.shape) == cell
                found[here] = _evaluate(polynomial, space, u[here], v[here])
        return found

    return Surface(values, lines, to_float(scale))
