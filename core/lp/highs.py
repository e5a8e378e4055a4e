"""Solving with HiGHS. A run that ends without a proof is an error, never an answer."""

import time
from dataclasses import replace
from typing import Any

import highspy
import numpy as np

from liftlab.core.base.arrays import Floats, Ints, tidy_sum
from liftlab.core.errors import LiftlabError
from liftlab.core.lp.program import LinearProgram, Solution, Status
from liftlab.core.lp.scaling import magnifier, scaled
from liftlab.core.progress import report

SMALLEST_ENTRY = 1e-12
"""HiGHS drops the entries up to a size, and this is the least that it allows."""
_INTERIOR_POINT = 30_000
_PROOFS: dict[Any, Status] = {
    highspy.HighsModelStatus.kOptimal: "optimal",
    highspy.HighsModelStatus.kInfeasible: "infeasible",
    highspy.HighsModelStatus.kUnbounded: "unbounded",
}


class SolverError(LiftlabError):
    """The solver stopped with no proof of optimality, infeasibility or unboundedness."""


def load(program: LinearProgram, scale: float = 1.0) -> Any:
    """A silent HiGHS that holds the program, with its objective multiplied by `scale`."""
    highs, matrix = highspy.Highs(), program.matrix
    highs.silent()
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
    return highs


class Solver:
    """A program that is solved, and may then grow and be solved again from the last basis."""

    def __init__(self, program: LinearProgram, **options: object) -> None:
        self._scale = magnifier(program.cost)
        self.program, self._highs, self._seconds = program, load(program, self._scale), 0.0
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
        self._highs.cbMipInterrupt.subscribe(announce)

    def solve(self) -> Solution:
        program, nothing = self.program, np.empty(0)
        if not len(program.cost):
            if (program.row_lower > 0).any() or (program.row_upper < 0).any():
                return Solution("infeasible", None, nothing, nothing)
            return Solution("optimal", program.offset, nothing, np.zeros(len(program.row_lower)))
        began = time.process_time()
        self._highs.run()
        self._seconds += time.process_time() - began
        ending, seconds = self._highs.getModelStatus(), self._seconds
        if ending == highspy.HighsModelStatus.kUnboundedOrInfeasible and program.cost.any():
            feasible = Solver(replace(program, cost=0 * program.cost)).solve().status == "optimal"
            return Solution("unbounded" if feasible else "infeasible", None, nothing, nothing, seconds)
        if ending not in _PROOFS:
            raise SolverError(f"the solver stopped without an answer: {self._highs.modelStatusToString(ending)}")
        if _PROOFS[ending] != "optimal":
            return Solution(_PROOFS[ending], None, nothing, nothing, seconds)
        found = self._highs.getSolution()
        values = np.array(found.col_value)
        return Solution("optimal", _objective(program, values), values, np.array(found.row_dual) / self._scale, seconds)


def solve(program: LinearProgram, interior: bool = False, **options: object) -> Solution:
    """Solve once. With `interior`, a large program goes to the interior point method. `options` are those of HiGHS."""
    if interior and program.size.entries > _INTERIOR_POINT:
        options["solver"] = "ipm"
    report("Solving the LP", f"{program.size.variables:,} variables, {program.size.constraints:,} constraints")
    units = scaled(program)
    found = Solver(units.program, **options).solve()
    if found.objective is None or units.program is program:
        return found
    values = found.values * units.columns
    return replace(found, objective=_objective(program, values), values=values, duals=found.duals * units.rows)


def _objective(program: LinearProgram, values: Floats) -> float:
    return tidy_sum(np.append(program.cost * values, program.offset))
