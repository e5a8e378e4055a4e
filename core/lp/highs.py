"""The one place that drives HiGHS. What it claims is unchecked: `solving.solve` is the way to solve a program."""

import math
import os
import sys
import time
from typing import Any

import highspy
import numpy as np

from liftlab.core.base.arrays import Floats, Ints, tidy_sum
from liftlab.core.errors import LiftlabError
from liftlab.core.lp.program import LinearProgram, Solution
from liftlab.core.lp.scaling import magnifier
from liftlab.core.progress import report

_COST_BITS = 50
SMALLEST_ENTRY = 1e-12
"""HiGHS drops the entries up to a size, and this is the least that it allows."""

if sys.platform != "win32":  # a forked child would wait for ever on the parent's worker threads, which it does not have
    os.register_at_fork(before=lambda: highspy.Highs.resetGlobalScheduler(True))


class SolverError(LiftlabError):
    """No answer was found that passes its check."""


def load(program: LinearProgram, scale: float = 1.0) -> Any:
    """A silent HiGHS that holds the program, with its objective multiplied by `scale`."""
    highs, matrix = highspy.Highs(), program.matrix
    highs.silent()
    _, usual = highs.getOptionValue("small_matrix_value")
    highs.setOptionValue("small_matrix_value", SMALLEST_ENTRY)
    sense = highspy.ObjSense.kMaximize if program.maximise else highspy.ObjSense.kMinimize
    status = highs.passModel(
        *matrix.shape[::-1],
        matrix.nnz,
        int(highspy.MatrixFormat.kRowwise),
        int(sense),
        program.offset * scale,
        program.cost * scale,
        *(program.lower, program.upper, program.row_lower, program.row_upper),
        *(matrix.indptr, matrix.indices, matrix.data),
        np.zeros(len(program.cost), np.int32),
    )
    if status == highspy.HighsStatus.kError:
        raise SolverError("the solver cannot take this program: a coefficient or a bound is too large")
    highs.setOptionValue("small_matrix_value", usual)  # the simplex method also uses it, to drop rounding errors
    return highs


def _cost_scale(cost: Floats) -> float:
    """HiGHS takes a cost of 1e20 for infinite, so costs that come near it are all brought down by a power of two."""
    _, exponent = math.frexp(abs(cost).max(initial=0))
    return math.ldexp(1, _COST_BITS - exponent) if exponent > _COST_BITS else magnifier(cost)


class Solver:
    """A program that is solved, and may then grow and be solved again from the last basis."""

    def __init__(self, program: LinearProgram, **options: object) -> None:
        self._scale = _cost_scale(program.cost)
        self.program, self._highs, self.seconds = program, load(program, self._scale), 0.0
        for option, value in options.items():
            self._highs.setOptionValue(option, value)

    def grow(self, program: LinearProgram) -> None:
        """Go on to a program that has the present one as its top left corner."""
        height, width = self.program.matrix.shape
        rows = program.matrix[height:]
        self._highs.addVars(len(program.cost) - width, program.lower[width:], program.upper[width:])
        bounds = program.row_lower[height:], program.row_upper[height:]
        self._highs.addRows(rows.shape[0], *bounds, rows.nnz, rows.indptr, rows.indices, rows.data)
        self.program = program

    def require_integers(self, columns: Ints) -> None:
        def announce(event: Any) -> None:
            best, bound = event.data_out.mip_primal_bound / self._scale, event.data_out.mip_dual_bound / self._scale
            report("Branch and bound", f"best so far {best:.6g}, bound {bound:.6g}")

        self._highs.changeColsIntegrality(len(columns), columns, np.ones(len(columns), np.uint8))
        self._highs.setOptionValue("mip_rel_gap", 0.0)
        self._highs.setOptionValue("mip_abs_gap", 0.0)
        self._highs.setOptionValue("mip_feasibility_tolerance", 1e-9)
        self._highs.cbMipInterrupt.subscribe(announce)

    @property
    def proved_bound(self) -> float:
        """After branch and bound, the value that no whole solution can pass."""
        return float(self._highs.getInfo().mip_dual_bound) / self._scale

    @property
    def found_infeasible(self) -> bool:
        return bool(self._highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible)

    def start_from(self, other: "Solver") -> None:
        """Take the last basis of a program that is this one without a slack column for each row."""
        theirs, ours = other._highs.getBasis(), highspy.HighsBasis()
        if theirs.valid:
            ours.col_status = [*theirs.col_status, *theirs.row_status]
            ours.row_status = [highspy.HighsBasisStatus.kLower] * len(self.program.row_lower)
            self._highs.setBasis(ours)

    def optimum(self) -> Solution | None:
        """What HiGHS takes for an optimum, or None if it ends in any other way."""
        program = self.program
        if not len(program.cost):
            return optimal(program, np.empty(0), np.zeros(len(program.row_lower)))
        began = time.process_time()
        self._highs.run()
        self.seconds += time.process_time() - began
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        found = self._highs.getSolution()
        return optimal(program, np.array(found.col_value), np.array(found.row_dual) / self._scale, self.seconds)


def optimal(program: LinearProgram, values: Floats, duals: Floats, seconds: float = 0.0) -> Solution:
    """The claim that a point is optimal."""
    return Solution("optimal", tidy_sum(np.append(program.cost * values, program.offset)), values, duals, seconds)
