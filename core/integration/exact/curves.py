"""Exact piecewise polynomials as points in floats, for drawing and comparing."""

from bisect import bisect_left

import numpy as np
from flint import fmpq, fmpq_poly

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.exact.piecewise import Piecewise
from liftlab.core.integration.exact.tails import tails
from liftlab.core.integration.formula.rationals import ONE, from_float, to_float
from liftlab.core.integration.marginals import LEVELS, Marginal

POINTS = 240


def exact_marginal(function: Piecewise, total: fmpq, is_boolean: bool) -> Marginal:
    low, high = function.breaks[0], function.breaks[-1]
    tail = tails(function, [0])[0]
    levels = (low + (high - low) * fmpq(index, len(LEVELS) - 1) for index in range(len(LEVELS)))
    below = np.array([1 - to_float(tail(at) / total) for at in levels])
    return Marginal.of_boolean(below[len(below) // 2]) if is_boolean else Marginal(*trace(function, total), below)


def trace(function: Piecewise, total: fmpq | None, most: int = 2_000) -> tuple[Floats, Floats]:
    """Points along the function divided by `total`, or else by its largest size.

    Each piece has both its ends, so that jumps stay upright. Past `most` pieces, that many points are spread evenly.
    """
    breaks, polynomials = function.breaks, function.polynomials
    low, width = breaks[0], breaks[-1] - breaks[0]
    points: list[tuple[fmpq, fmpq_poly]] = []
    if len(polynomials) > most:
        places = (low + width * fmpq(2 * index + 1, 2 * most) for index in range(most))
        points = [(at, polynomials[bisect_left(breaks, at) - 1]) for at in places]
    for start, end, polynomial in zip(breaks, breaks[1:], () if points else polynomials, strict=False):
        count = 2 if polynomial.degree() < 2 else 3 + int(POINTS * to_float((end - start) / width))
        if max(start.height_bits(), end.height_bits()) > 200:
            start, end = (low + width * from_float(to_float((at - low) / width)) for at in (start, end))
        points += [(start + (end - start) * fmpq(index, count - 1), polynomial) for index in range(count)]
    values = [polynomial(at) for at, polynomial in points]
    total = total or max(map(abs, values)) or ONE
    return np.array([to_float(at) for at, _ in points]), np.array([_ratio(value, total) for value in values])


def _ratio(value: fmpq, total: fmpq) -> float:
    """value / total, without the greatest common divisor that would cost more than all the rest."""
    try:
        return int(value.p * total.q) / int(value.q * total.p)
    except OverflowError:
        return np.nan
