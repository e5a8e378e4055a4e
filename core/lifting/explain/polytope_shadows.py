"""The exact shadow of a polytope on a plane, from its farthest point in a few directions."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError
from liftlab.core.lp.program import LinearProgram
from liftlab.core.lp.solving import solve

Farthest: TypeAlias = Callable[[Floats], Floats]
"""For a direction in the plane, a point of the shadow that is farthest that way."""

_COMPASS = np.array([[-1.0, 0], [0, -1], [1, 0], [0, 1]])
_FLAT = 1e-8
"""A bulge of less than this share of the shadow's extent is rounding."""


def shadow_corners(farthest: Farthest) -> Floats:
    """The corners, anticlockwise from the leftmost. A segment has two, and a point one.

    Two known points of the outline either bound an edge, or the farthest point beyond their chord lies between them.
    So each edge is proved by one more LP, and nothing depends on how densely directions are sampled.
    """
    extremes = np.array([farthest(direction) for direction in _COMPASS])
    extent = np.ptp(extremes, axis=0)
    extent = np.where(extent > _FLAT * abs(extremes).max(axis=0), extent, np.inf)

    outline, waiting = [extremes[0]], [extremes[0], *extremes[:0:-1]]
    while waiting:
        chord = (waiting[-1] - outline[-1]) / extent
        if np.hypot(*chord) <= _FLAT:
            waiting.pop()
            continue
        normal = np.array([chord[1], -chord[0]]) / np.hypot(*chord) / extent
        if normal.any() and normal @ ((beyond := farthest(normal)) - outline[-1]) > _FLAT:
            waiting.append(beyond)
        else:
            outline.append(waiting.pop())
    return _without_flat_corners(np.array(outline[:-1] or outline), extent)


def _without_flat_corners(ring: Floats, extent: Floats) -> Floats:
    """The farthest point in a direction may be anywhere on an edge."""
    if len(ring) > 2:
        sides = (ring - np.roll(ring, 1, axis=0)) / extent
        sides /= np.hypot(*sides.T)[:, None]
        ring = ring[[np.hypot(*(after - before)) > 100 * _FLAT for before, after in pairwise([*sides, sides[0]])]]
    first = np.lexsort((ring / extent).round(7).T[::-1])[0]
    return np.roll(ring, -first, axis=0) + 0.0


def farthest_in(program: LinearProgram, plane: Floats) -> Farthest:
    """`plane` has a row for each of the two coordinates, with a weight for each column."""

    def farthest(direction: Floats) -> Floats:
        solution = solve(replace(program, cost=direction @ plane, offset=0.0, maximise=True))
        if solution.status == "infeasible":
            raise InputError("there is no polytope to draw: no point satisfies all the constraints")
        if solution.status == "unbounded":
            raise InputError("the feasible region has no end along these two variables; choose others, or bound them")
        return np.asarray(plane @ solution.values)

    return farthest
