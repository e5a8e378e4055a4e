"""Solving a linear program. Whatever comes back has passed its certificate."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.sparse import eye_array, hstack

from liftlab.core.base.arrays import Floats
from liftlab.core.lp.certificate import PRECISION, certify, limits, primal_error, recession_cone
from liftlab.core.lp.highs import Solver, SolverError, optimal
from liftlab.core.lp.polishing import candidates
from liftlab.core.lp.program import LinearProgram, Solution
from liftlab.core.lp.scaling import Scaled, equilibrated, scaled
from liftlab.core.progress import report

_CAREFUL: dict[str, object] = {
    "presolve": "off",
    "primal_feasibility_tolerance": 1e-10,
    "dual_feasibility_tolerance": 1e-10,
}
_NOTHING = np.empty(0)


def solve(program: LinearProgram, interior: bool = False) -> Solution:
    """The program's optimum, or the proof that it is infeasible or unbounded. Otherwise a `SolverError`.

    `interior` starts with the interior point method. The answer is a vertex either way.
    """
    report("Solving the LP", str(program.size))
    began = time.process_time()
    for claim in _claims(program, interior):
        if certify(program, claim).holds:
            return replace(claim, seconds=time.process_time() - began)
    raise SolverError(
        "the solver found no answer that passes the check. The program's numbers may span too many orders of "
        "magnitude, or it may be on the very edge of being feasible"
    )


def resume(solver: Solver) -> Solution:
    """The same for a program that has grown since the solver last saw it, from the last basis if that serves."""
    program = solver.program
    for values, duals in candidates(solver):
        if certify(program, claim := optimal(program, values, duals, solver.seconds)).holds:
            return claim
    found = solve(program)
    return replace(found, seconds=solver.seconds + found.seconds)


def _claims(program: LinearProgram, interior: bool) -> Iterator[Solution]:
    """What may be true, the likeliest first: at first in units near the program's own, and then with more care."""
    lower, upper = limits(program)
    if (lower > upper).any():
        yield Solution("infeasible", None, _NOTHING, np.zeros(len(program.row_lower)))
    yield from _claims_in(program, scaled(program), {"solver": "ipm"} if interior else {})
    yield from _claims_in(program, equilibrated(program), _CAREFUL)
    yield from _claims_in(program, Scaled(program), _CAREFUL)


def _claims_in(program: LinearProgram, units: Scaled, options: dict[str, object]) -> Iterator[Solution]:
    for values, duals in _points(units.program, options):
        yield optimal(program, values * units.columns, duals * units.rows)
    start, width = None, len(program.cost)
    for values, duals in _points(_least_violation(units.program), options):
        yield Solution("infeasible", None, _NOTHING, duals * units.rows)
        point = values[:width] * units.columns
        if primal_error(program, point) <= PRECISION:
            start = point
            break
    if start is not None:
        for ray, _ in _points(_steepest_ray(units.program), options):
            yield Solution("unbounded", None, start, _NOTHING, ray=ray * units.columns)


def _points(program: LinearProgram, options: dict[str, object]) -> Iterator[tuple[Floats, Floats]]:
    """HiGHS may refuse a program in one choice of units and take it in the next."""
    with suppress(SolverError):
        yield from candidates(Solver(program, **options))


def _least_violation(program: LinearProgram) -> LinearProgram:
    """Maximise −Σ(s + t), with A·x + s − t within the sides. If that is below 0, its duals are Farkas's multiples."""
    height, width = program.matrix.shape
    matrix = hstack([program.matrix, eye_array(height), -eye_array(height)], format="csr")
    cost = np.append(np.zeros(width), -np.ones(2 * height))
    bounds = np.append(program.lower, np.zeros(2 * height)), np.append(program.upper, np.full(2 * height, np.inf))
    return LinearProgram(matrix, cost, *bounds, program.row_lower, program.row_upper)


def _steepest_ray(program: LinearProgram) -> LinearProgram:
    """The best direction in the unit box. The costs of columns that cannot move would only hide the others."""
    cone = recession_cone(program)
    cost = np.where(cone.lower == cone.upper, 0, cone.cost)
    return replace(cone, cost=cost, lower=cone.lower.clip(-1), upper=cone.upper.clip(max=1))
