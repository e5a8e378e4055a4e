"""Linear programs and their solutions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.sparse import csr_array, vstack

from liftlab.core.base.arrays import Floats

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
    reading: str = ""
    """One line on what the input was taken for."""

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
