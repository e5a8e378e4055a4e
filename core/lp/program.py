"""Linear programs and their solutions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array, vstack

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError

Status = Literal["optimal", "infeasible", "unbounded"]

TOLERANCE = 1e-6
"""A probability this close to 0 or 1 counts as whole."""


@dataclass(frozen=True)
class Size:
    variables: int
    constraints: int
    """Rows of the matrix. Bounds on single variables are not counted."""
    entries: int

    def __str__(self) -> str:
        return f"{counted(self.variables, 'variable')}, {counted(self.constraints, 'constraint')}"

    def __add__(self, other: "Size") -> "Size":
        return Size(
            self.variables + other.variables, self.constraints + other.constraints, self.entries + other.entries
        )


@dataclass(frozen=True, eq=False)
class LinearProgram:
    """Optimise `cost · x + offset`, with `row_lower ≤ matrix · x ≤ row_upper` and `lower ≤ x ≤ upper`.

    The matrix may be given dense or in any of SciPy's sparse formats. `linear_program` is the easier way to make one.
    """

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

    def __post_init__(self) -> None:
        object.__setattr__(self, "matrix", as_sparse_rows(self.matrix, "the matrix"))
        height, width = self.matrix.shape
        lengths = {"cost": width, "lower": width, "upper": width, "row_lower": height, "row_upper": height}
        for name, length in lengths.items():
            object.__setattr__(self, name, as_vector(getattr(self, name), name, length))
        if not (np.isfinite(self.cost).all() and np.isfinite(self.offset)):
            raise InputError("a cost is not a finite number")
        if np.inf in np.append(self.lower, self.row_lower) or -np.inf in np.append(self.upper, self.row_upper):
            raise InputError("a lower bound cannot be +∞, nor an upper bound −∞")

    def __repr__(self) -> str:
        return f"<LinearProgram: {'maximise' if self.maximise else 'minimise'} over {self.size}>"

    @property
    def size(self) -> Size:
        return Size(len(self.cost), len(self.row_lower), int(self.matrix.nnz))

    def with_names(self) -> "LinearProgram":
        """The same program, with the columns x0, x1, … and the rows c0, c1, … if it has no names of its own."""
        columns = self.column_names or [f"x{column}" for column in range(len(self.cost))]
        rows = self.row_names or [f"c{row}" for row in range(len(self.row_lower))]
        return replace(self, column_names=columns, row_names=rows)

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
    """What a solver claims, with the evidence that `certify` checks. Only an optimal solution has an objective."""

    status: Status
    objective: float | None
    values: Floats
    """An optimal point, or a feasible point of an unbounded program."""
    duals: Floats
    """A dual value for each row. For an infeasible program, the multiples of the rows that contradict each other."""
    seconds: float = 0.0
    """All the processor time that the solver has spent on this program."""
    ray: Floats = field(default_factory=lambda: np.empty(0))
    """For an unbounded program, a direction in which the objective improves without end."""

    def __repr__(self) -> str:
        return f"<Solution: {self.status}" + (">" if self.objective is None else f", objective {self.objective:.10g}>")


def indicator(classes: Ints, count: int | None = None) -> csr_array:
    """The matrix B, with a 1 where an item (row) belongs to a class (column). The class −1 leaves its row empty."""
    shape, placed = (len(classes), int(classes.max(initial=-1)) + 1 if count is None else count), classes >= 0
    return csr_array((np.ones(placed.sum()), classes[placed], np.append(0, np.cumsum(placed))), shape=shape)


def as_sparse_rows(given: Any, name: str) -> csr_array:
    """Rows of floats with no entry twice. The caller's own arrays are never changed."""
    try:
        matrix = given if isinstance(given, csr_array) else csr_array(given)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a table of numbers: nested lists, an array or a sparse matrix") from error
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(f"{name} must be a table of real numbers, with rows and columns")
    if matrix.dtype != np.float64 or not matrix.has_canonical_format or not matrix.data.all():
        matrix = matrix.astype(np.float64, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    if not np.isfinite(matrix.data).all():
        raise InputError(f"an entry of {name} is not a finite number")
    return matrix


def as_vector(given: Any, name: str, length: int | None = None) -> Floats:
    try:
        vector = np.atleast_1d(np.asarray(given, np.float64).squeeze())
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a list of numbers") from error
    if vector.ndim != 1 or np.isnan(vector).any():
        raise InputError(f"{name} must be a flat list of numbers, with none missing")
    if length is not None and len(vector) != length:
        raise InputError(f"{name} has {counted(len(vector), 'number')}, but the matrix calls for {length:,}")
    return vector
