"""From a solver's optimum, good to its absolute tolerances, to points that may be good in every row and column.

This is iterative refinement (Gleixner, Steffy and Wolter): what is still wrong is magnified, and solved for again.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import eye_array, hstack

from liftlab.core.base.arrays import Floats
from liftlab.core.lp.certificate import activities, limits, reduced_costs
from liftlab.core.lp.highs import Solver
from liftlab.core.lp.program import LinearProgram
from liftlab.core.lp.scaling import ROUNDING

_ROUNDS = 4
_SPECKS = 1e-12, 0.0, 1e-9
"""Values below these shares of the largest are tried as 0, since a solver leaves specks where 0 is meant."""
_FAR = 1e9


def candidates(solver: Solver) -> Iterator[tuple[Floats, Floats]]:
    """Ever better primal and dual points. There are none if the solver finds no optimum."""
    program, found = solver.program, solver.optimum()
    if found is None:
        return
    point: tuple[Floats, Floats] | None = found.values, found.duals
    for _ in range(_ROUNDS):
        if point is None:
            return
        for share in _SPECKS:
            yield _swept(point[0], share).clip(program.lower, program.upper), _swept(point[1], share)
        point = _corrected(solver, point[0].clip(program.lower, program.upper), point[1])


def _swept(values: Floats, share: float) -> Floats:
    return np.where(abs(values) <= share * abs(values).max(initial=0), 0.0, values)


def _corrected(solver: Solver, values: Floats, duals: Floats) -> tuple[Floats, Floats] | None:
    """With z = (x, Ax) and prices p = (c − Aᵀy, y), optimise p·d over [A −I]·d = 0 and lower − z ≤ d ≤ upper − z."""
    program = solver.program
    height, width = program.matrix.shape
    (levels, sizes), (lower, upper) = activities(program, values), limits(program)
    below, above = _beyond_rounding(lower - levels, sizes), _beyond_rounding(upper - levels, sizes)
    prices = np.append(_beyond_rounding(*reduced_costs(program, duals)), duals)

    # A price asks for its variable to be at one limit. Where it is not, the smaller of the two is taken to be wrong.
    distance = abs(np.where((prices > 0) == program.maximise, above, below))
    misplaced = distance < abs(prices)
    primal_zoom = _zoom(np.concatenate([below, -above, distance[misplaced]]))
    dual_zoom = _zoom(abs(prices[~misplaced]))

    matrix, zeros = hstack([program.matrix, -eye_array(height)], format="csr"), np.zeros(height)
    below, above = below * primal_zoom, above * primal_zoom
    below[below < -_FAR], above[above > _FAR] = -np.inf, np.inf
    cost = (prices * dual_zoom).clip(-_FAR, _FAR)
    correction = Solver(LinearProgram(matrix, cost, below, above, zeros, zeros, maximise=program.maximise))
    correction.start_from(solver)
    step = correction.optimum()
    solver.seconds += correction.seconds
    if step is None:
        return None
    return _moved(values, step.values[:width] / primal_zoom), _moved(duals, step.duals / dual_zoom)


def _beyond_rounding(values: Floats, sizes: Floats) -> Floats:
    return np.where(abs(values) <= ROUNDING / 10 * sizes, 0.0, values)


def _zoom(errors: Floats) -> float:
    """The factor that takes the largest error to 1."""
    return 1 / max(float(errors.max(initial=0)), 1e-100) if (errors > 0).any() else 1.0


def _moved(start: Floats, step: Floats) -> Floats:
    """A step that all but cancels a value was meant to cancel it."""
    return np.where(abs(start + step) <= 1e-12 * abs(start), 0.0, start + step)
