"""Why tying variables is valid, on an LP in three variables, and what a wrong tie misses, on any LP."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.lifting.debugger import Diagnosis
from liftlab.core.lifting.explain.polytope_shadows import farthest_in, shadow_corners
from liftlab.core.lifting.folding.fold import Partition, fold
from liftlab.core.lp.building import linear_program
from liftlab.core.lp.solving import solve

_SIDES = np.vstack([-np.eye(3), np.eye(3), np.ones(3)])
_LIMITS = np.array([0.0, 0, 0, 1, 1, 1, 2])
"""The unit cube, with x₁ + x₂ + x₃ ≤ 2."""
_SWAP = [1, 0, 2]
_TIED = Partition(np.array([0, 0, 1]), np.array([0]))


@dataclass(frozen=True, eq=False)
class Averaging:
    """Maximise x₁ + weight·x₂ + 2·x₃ over a cube with one corner cut off."""

    cost: Floats
    faces: list[Floats]
    """The corners of each face, in order."""
    normals: Floats
    section: Floats
    """The corners of the region's part on the plane x₁ = x₂."""
    points: Floats
    """An optimum, its mirror image, their average, and the optimum of the lifted LP."""

    @property
    def values(self) -> list[float]:
        return [float(value) for value in (self.points @ self.cost).round(9)]


def averaging(weight: float = 1.0) -> Averaging:
    cost = np.array([1.0, weight, 2.0])
    program = replace(linear_program(cost, _SIDES[-1:], _LIMITS[-1:], bounds=(0, 1)), maximise=True)
    lifted = fold(program, _TIED)
    best, tied = solve(program).values, solve(lifted).values[_TIED.columns]
    section = shadow_corners(farthest_in(lifted, np.eye(2)))[:, _TIED.columns]
    return Averaging(cost, _faces(), _SIDES, section, np.array([best, best[_SWAP], (best + best[_SWAP]) / 2, tied]))


def _faces() -> list[Floats]:
    triples = [list(rows) for rows in combinations(range(len(_SIDES)), 3) if np.linalg.det(_SIDES[list(rows)])]
    crossings = np.unique([np.linalg.solve(_SIDES[rows], _LIMITS[rows]) for rows in triples], axis=0)
    corners = crossings[(crossings @ _SIDES.T <= _LIMITS).all(axis=1)]
    faces = []
    for normal, limit in zip(_SIDES, _LIMITS, strict=True):
        face = corners[corners @ normal == limit]
        spokes = face - face.mean(axis=0)
        faces.append(face[np.argsort(np.arctan2(np.cross(spokes[0], spokes) @ normal, spokes @ spokes[0]))])
    return faces


@dataclass(frozen=True, eq=False)
class MissedOptimum:
    """The feasible region as a polygon: upwards the objective, and sideways the way from the ties to an optimum.

    Every point that obeys the ties is at 0, and that optimum is at 1.
    """

    corners: Floats
    tied: tuple[float, float]
    """The worst and the best objective among the points that obey the ties."""
    optimum: float


def missed_optimum(diagnosis: Diagnosis) -> MissedOptimum | None:
    """None unless the partition loses something. An unbounded region is refused.

    The repair is equitable and finer than the ties, so its small LP has the same shadow as the ground one.
    """
    if not diagnosis.lost or diagnosis.objective is None:
        return None
    repair, ties = diagnosis.repair, diagnosis.partition.columns
    program = fold(diagnosis.ground.program, repair)
    solution = solve(program)
    best = solution.values[repair.columns]
    away = best - (np.bincount(ties, best) / np.bincount(ties))[ties]  # at right angles to every tied point
    plane = np.array([np.bincount(repair.columns, away) / (away @ away), program.cost])
    corners = shadow_corners(farthest_in(program, plane)) + np.array([0, program.offset])
    worst = solve(replace(diagnosis.folded, maximise=not program.maximise)).objective
    assert worst is not None and solution.objective is not None  # the shadow is bounded
    return MissedOptimum(corners, (worst, diagnosis.objective), solution.objective)
