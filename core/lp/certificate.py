"""The check that a solution is optimal."""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.lp.program import TOLERANCE, LinearProgram
from liftlab.core.lp.scaling import ROUNDING, magnifier, scaled


@dataclass(frozen=True)
class Certificate:
    """A point's value, a bound from dual values, and how far each is from being feasible."""

    value: float
    bound: float
    basis: str
    """What was checked, as a phrase."""
    primal_error: float = 0.0
    dual_error: float = 0.0
    unit: float = 0.0
    """The size of a small term of the objective, which stands in for the value where that is near 0."""
    terms: float = 0.0
    """The size of all the terms that make up the value and the bound, before any cancel."""

    @property
    def noise(self) -> float:
        """Two objectives that are this close differ only by rounding."""
        return 1e-9 * self.unit + 1e-12 * abs(self.value) + ROUNDING * self.terms

    @property
    def holds(self) -> bool:
        closed = abs(self.value - self.bound) <= TOLERANCE * (self.unit + abs(self.value)) + self.noise
        return closed and self.primal_error <= TOLERANCE and self.dual_error <= TOLERANCE


def certify(program: LinearProgram, values: Floats, duals: Floats, basis: str) -> Certificate:
    """Check a primal and a dual point against the program itself, trusting no solver."""
    units = scaled(program)
    program, values, duals = units.program, values / units.columns, duals / units.rows
    sign, magnitudes, unit = 1 if program.maximise else -1, abs(program.matrix), 1 / magnifier(program.cost)
    levels = np.concatenate([values, program.matrix @ values])
    lower, upper = np.append(program.lower, program.row_lower), np.append(program.upper, program.row_upper)
    excess = np.maximum(lower - levels, levels - upper) / (1 + np.append(abs(values), magnitudes @ abs(values)))

    prices, costs = np.concatenate([program.cost - duals @ program.matrix, duals]), abs(program.cost)
    reach = np.where(sign * prices > 0, upper, lower)
    unpaid = np.isinf(reach)
    reach[unpaid] = 0
    sizes = unit + np.append(costs + abs(duals) @ magnitudes, np.full(len(duals), abs(duals).max(initial=0)))
    terms = costs @ abs(values) + costs.max(initial=0) + abs(prices) @ abs(reach) + abs(program.offset)
    return Certificate(
        value=float(program.cost @ values + program.offset) / units.objective,
        bound=float(prices @ reach + program.offset) / units.objective,
        basis=basis,
        primal_error=float(excess.max(initial=0)),
        dual_error=float((abs(prices) / sizes)[unpaid].max(initial=0)),
        unit=unit / units.objective,
        terms=float(terms) / units.objective,
    )
