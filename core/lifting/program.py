"""Linear programs, their solutions, and the check that a solution is optimal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.sparse import csr_array, vstack

from liftlab.core.graphs.graph import Floats

Status = Literal["optimal", "infeasible", "unbounded"]

TOLERANCE = 1e-6


@dataclass(frozen=True)
class Size:
    variables: int
    constraints: int
    """Rows of the matrix. Bounds on single variables are not counted."""
    entries: int

    def __add__(self, other: "Size") -> "Size":
        return Size(
            self.variables + other.variables, self.constraints + other.constraints, self.entries + other.entries
        )


@dataclass(frozen=True, eq=False)
class LinearProgram:
    """Optimise `cost · x + offset`, with `row_lower ≤ matrix · x ≤ row_upper` and `lower ≤ x ≤ upper`."""

    matrix: csr_array
    cost: Floats
    lower: Floats
    upper: Floats
    row_lower: Floats
    row_upper: Floats
    offset: float = 0.0
    maximise: bool = True
    column_names: Sequence[str] = ()
    row_names: Sequence[str] = ()
    relaxed_integers: int = 0
    """How many columns the program's file declared to be integers."""

    @property
    def size(self) -> Size:
        return Size(len(self.cost), len(self.row_lower), int(self.matrix.nnz))

    def with_rows(self, rows: csr_array, lower: Floats) -> "LinearProgram":
        """The same program with the constraints `rows · x ≥ lower` after its own."""
        return replace(
            self,
            matrix=vstack([self.matrix, rows], format="csr"),
            row_lower=np.append(self.row_lower, lower),
            row_upper=np.append(self.row_upper, np.full(len(lower), np.inf)),
            row_names=(),
        )


@dataclass(frozen=True, eq=False)
class Solution:
    """Only an optimal solution has an objective, values and duals."""

    status: Status
    objective: float | None
    values: Floats
    duals: Floats
    seconds: float = 0.0
    """All the processor time that the solver has spent on this program."""


@dataclass(frozen=True)
class Certificate:
    """A point's value, a bound from dual values, and how far each is from being feasible."""

    value: float
    bound: float
    primal_error: float
    dual_error: float
    scale: float
    """The size of the terms that make up the value, against which rounding is measured."""
    basis: str
    """What was checked, as a phrase."""

    @property
    def holds(self) -> bool:
        gap = abs(self.value - self.bound) / self.scale
        return max(self.primal_error, self.dual_error, gap) <= TOLERANCE


def certify(program: LinearProgram, values: Floats, duals: Floats, basis: str) -> Certificate:
    """Check a primal and a dual point against the program itself, trusting no solver."""
    sign, magnitudes = 1 if program.maximise else -1, abs(program.matrix)
    levels = np.concatenate([values, program.matrix @ values])
    lower, upper = np.append(program.lower, program.row_lower), np.append(program.upper, program.row_upper)
    excess = np.maximum(lower - levels, levels - upper) / (1 + np.append(abs(values), magnitudes @ abs(values)))

    prices = np.concatenate([program.cost - duals @ program.matrix, duals])
    reach = np.where(sign * prices > 0, upper, lower)
    unpaid = np.isinf(reach)
    sizes = 1 + np.append(abs(program.cost) + abs(duals) @ magnitudes, np.full(len(duals), abs(duals).max(initial=0)))
    return Certificate(
        value=float(program.cost @ values + program.offset),
        bound=float(prices[~unpaid] @ reach[~unpaid] + program.offset),
        primal_error=float(excess.max(initial=0)),
        dual_error=float((abs(prices) / sizes)[unpaid].max(initial=0)),
        scale=float(1 + abs(program.cost) @ abs(values)),
        basis=basis,
    )
