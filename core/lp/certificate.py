"""The checks that a program is optimal, infeasible or unbounded. They trust no solver.

Each error is measured against the terms of its own row or column, so no choice of units can hide it. A claim that
passes is true of a program whose numbers agree with the given ones to about 12 digits (Oettli and Prager).
"""

from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.lp.program import LinearProgram, Solution, Status
from liftlab.core.lp.scaling import ROUNDING

PRECISION = 1e-12
"""The share of its terms by which a row may be broken."""
GROUND_BASIS = "every row and column of the ground LP"


@dataclass(frozen=True)
class Certificate:
    """The outcome of a check. What `value` and `bound` are depends on the claim.

    Optimal: a feasible point's objective, and a bound that no point can pass. They must meet.
    Infeasible: 0, which a sum of multiples of the rows must equal, and the most that it can be. That must be less.
    Unbounded: the gain along a ray that stays feasible, and 0. The gain must be more.
    """

    claim: Status
    value: float
    bound: float
    basis: str
    """What was checked, as a phrase."""
    terms: float = 0.0
    """The size of all the terms that make up the value and the bound, before any cancel."""
    error: float = 0.0
    """How far the evidence is from feasible, as a share of the terms of its worst row or column."""

    @property
    def noise(self) -> float:
        """Two objectives that are this close differ only by rounding."""
        printed = min(1e-12 * self.terms, 1e-9) + 1e-12 * abs(self.value)
        return printed + ROUNDING * self.terms + abs(self.value - self.bound)

    @property
    def holds(self) -> bool:
        if not self.error <= PRECISION:
            return False
        if self.claim == "optimal":
            return abs(self.value - self.bound) <= 1e-9 * abs(self.value) + 5 * ROUNDING * self.terms
        return self.value - self.bound > ROUNDING * self.terms


def certify(program: LinearProgram, solution: Solution, basis: str = GROUND_BASIS) -> Certificate:
    """Check what a solution claims against the program itself."""
    if solution.status == "infeasible":
        return _infeasible(program, solution.duals, basis)
    if solution.status == "unbounded":
        return _unbounded(program, solution.values, solution.ray, basis)
    values = solution.values
    bound, dual_error, sizes = _dual_bound(program, solution.duals, values)
    value, terms = float(program.cost @ values + program.offset), float(sizes @ abs(values) + abs(program.offset))
    return Certificate("optimal", value, bound, basis, terms, max(primal_error(program, values), dual_error))


def primal_error(program: LinearProgram, values: Floats) -> float:
    """The largest share of its own terms by which a point breaks a row or a bound."""
    if not np.isfinite(values).all():
        return np.inf
    levels, sizes = activities(program, values)
    lower, upper = limits(program)
    return _largest_share(np.maximum(lower - levels, levels - upper), sizes)


def activities(program: LinearProgram, values: Floats) -> tuple[Floats, Floats]:
    """(x, A·x), and the size of the terms of each."""
    matrix = program.matrix
    sizes = (abs(matrix) @ abs(values)) * _allowance(np.diff(matrix.indptr))
    return np.append(values, matrix @ values), np.append(abs(values), sizes)


def reduced_costs(program: LinearProgram, duals: Floats) -> tuple[Floats, Floats]:
    """c − Aᵀ·y, and the size of the terms of each."""
    matrix = program.matrix
    lengths = np.bincount(matrix.indices, minlength=len(program.cost))
    return program.cost - duals @ matrix, (abs(program.cost) + abs(duals) @ abs(matrix)) * _allowance(lengths)


def limits(program: LinearProgram) -> tuple[Floats, Floats]:
    """The lower and the upper limits on (x, A·x)."""
    return np.append(program.lower, program.row_lower), np.append(program.upper, program.row_upper)


def recession_cone(program: LinearProgram) -> LinearProgram:
    """The directions in which a feasible point can move for ever: each finite limit becomes 0."""
    sides = program.lower, program.upper, program.row_lower, program.row_upper
    lower, upper, row_lower, row_upper = (np.where(np.isinf(side), side, 0) for side in sides)
    return replace(program, lower=lower, upper=upper, row_lower=row_lower, row_upper=row_upper, offset=0.0)


def _dual_bound(program: LinearProgram, duals: Floats, values: Floats) -> tuple[float, float, Floats]:
    """For any y, c·x = (c − Aᵀy)·x + y·(Ax). Each term at its best limit gives a bound, if that limit is finite.

    Returns the bound, the largest share left on a column with no such limit, and the size of each column's terms.
    """
    if not np.isfinite(duals).all():
        return np.nan, np.inf, abs(program.cost)
    sign = 1 if program.maximise else -1
    sides = np.where(sign * duals > 0, program.row_upper, program.row_lower)
    duals, sides = np.where(np.isinf(sides), 0, [duals, sides])
    prices, sizes = reduced_costs(program, duals)
    reach = np.where(sign * prices > 0, program.upper, program.lower)
    endless = np.isinf(reach)
    reach = np.where(endless | (abs(prices) <= ROUNDING * sizes), values, reach)
    bound = float(prices @ reach + duals @ sides + program.offset)
    return bound, _largest_share(abs(prices[endless]), sizes[endless]), sizes


def _infeasible(program: LinearProgram, multiples: Floats, basis: str) -> Certificate:
    """Farkas's lemma: with no objective every point has the value 0, so a bound below 0 leaves none."""
    lower, upper = limits(program)
    if (lower > upper).any():
        return Certificate("infeasible", 0.0, float((upper - lower).min()), "a lower limit above its upper one")
    aimless = replace(program, cost=np.zeros(len(program.cost)), offset=0.0, maximise=True)
    bound, error, sizes = _dual_bound(
        aimless, multiples, np.zeros(len(program.cost)).clip(program.lower, program.upper)
    )
    prices = np.append(-multiples @ program.matrix, multiples)
    reach = np.nan_to_num(np.where(prices > 0, upper, lower), posinf=0, neginf=0)
    terms = float(np.append(sizes, abs(multiples)) @ abs(reach))
    return Certificate("infeasible", 0.0, bound, f"a contradiction among the rows, checked on {basis}", terms, error)


def _unbounded(program: LinearProgram, values: Floats, ray: Floats, basis: str) -> Certificate:
    gains = program.cost * ray if program.maximise else -program.cost * ray
    error = max(primal_error(program, values), primal_error(recession_cone(program), ray))
    basis = f"a feasible point and an improving ray, checked on {basis}"
    return Certificate("unbounded", float(gains.sum()), 0.0, basis, float(abs(gains).sum()), error)


def _allowance(lengths: Ints) -> Floats:
    """A sum of thousands of terms gathers more rounding error than a short one."""
    return 1 + lengths / 2_000


def _largest_share(excess: Floats, sizes: Floats) -> float:
    broken = excess > 0
    with np.errstate(divide="ignore", over="ignore"):
        return float((excess[broken] / sizes[broken]).max(initial=0))
