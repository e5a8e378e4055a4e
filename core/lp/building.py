"""A linear program from arrays."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError
from liftlab.core.limits import LP_ENTRIES
from liftlab.core.lp.program import LinearProgram, as_sparse_rows, as_vector


def linear_program(
    c: Any,
    A_ub: Any = None,
    b_ub: Any = None,
    A_eq: Any = None,
    b_eq: Any = None,
    bounds: Any = (0, None),
) -> LinearProgram:
    """The program that `scipy.optimize.linprog` would solve: minimise c·x with A_ub·x ≤ b_ub and A_eq·x = b_eq.

    Parameters
    ----------
    c : sequence of numbers
        The cost of each variable.
    A_ub, A_eq : nested lists, array or sparse matrix, optional
        A row for each constraint, and a column for each variable.
    b_ub, b_eq : sequence of numbers, optional
        The right-hand sides.
    bounds : pair, or a pair for each variable
        The lowest and the highest value, with None for no limit. By default x ≥ 0.

    Returns
    -------
    LinearProgram
        Its rows are those of `A_ub` and then those of `A_eq`.

    Raises
    ------
    InputError
        If the shapes do not fit, or a number is missing.

    Examples
    --------
    >>> from liftlab.core import lift, linear_program
    >>> answer = lift(linear_program([-1, -1], A_ub=[[2, 1], [1, 2]], b_ub=[3, 3]))
    >>> answer.objective, answer.lifted.variables
    (-2.0, 1)
    """
    cost = as_vector(c, "c")
    if not len(cost):
        raise InputError("the program has no variables")
    at_most, highest = _rows(A_ub, b_ub, "ub", len(cost))
    exactly, sides = _rows(A_eq, b_eq, "eq", len(cost))
    LP_ENTRIES.check(at_most.nnz + exactly.nnz, "This LP")
    return LinearProgram(
        vstack([at_most, exactly], format="csr"),
        cost.copy(),
        *_bounds(bounds, len(cost)),
        row_lower=np.append(np.full(len(highest), -np.inf), sides),
        row_upper=np.append(highest, sides),
        maximise=False,
        reading="a linear program from arrays, to be minimised",
    )


def _rows(matrix: Any, sides: Any, kind: str, width: int) -> tuple[csr_array, Floats]:
    if matrix is None and sides is None:
        return csr_array((0, width)), np.empty(0)
    if matrix is None or sides is None:
        raise InputError(f"A_{kind} and b_{kind} must be given together")
    rows = as_sparse_rows(matrix, f"A_{kind}")
    if rows.shape[1] != width:
        raise InputError(f"A_{kind} must have a column for each of the {width:,} costs, and it has {rows.shape[1]:,}")
    return rows, as_vector(sides, f"b_{kind}", rows.shape[0])


def _bounds(bounds: Any, width: int) -> tuple[Floats, Floats]:
    try:
        pairs = np.broadcast_to(np.array((0, None) if bounds is None else bounds, np.float64), (width, 2))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"bounds must be one pair (lowest, highest), or a pair for each of {width:,} variables"
        ) from error
    lower, upper = np.where(np.isnan(pairs), [-np.inf, np.inf], pairs).T
    return lower, upper
