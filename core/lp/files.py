"""Linear programs in the MPS and LP formats, through the readers and the writer of HiGHS."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import highspy
import numpy as np
from scipy.sparse import csc_array

from liftlab.core.files import Source
from liftlab.core.limits import LP_ENTRIES
from liftlab.core.lp.highs import SMALLEST_ENTRY, load
from liftlab.core.lp.program import LinearProgram

_MISREAD = re.compile(r"ignored|not defined|duplicate|same name|NaN", re.IGNORECASE)
"""Warnings by which HiGHS says that it has left out a part of the file."""


def read_program(source: Source) -> LinearProgram:
    """Read an `.mps` or `.lp` file. Integer columns are relaxed, and counted."""
    text = _checked_mps(source) if source.suffix == ".mps" else _checked_lp(source)
    highs, log = highspy.Highs(), list[str]()
    highs.setOptionValue("log_to_console", False)
    highs.setOptionValue("small_matrix_value", SMALLEST_ENTRY)
    highs.cbLogging.subscribe(lambda event: log.append(event.message))
    with TemporaryDirectory() as folder:
        path = Path(folder, f"program{source.suffix}")
        path.write_text(text, "utf-8")
        status = highs.readModel(str(path))
    faults = [line for line in log if line.startswith("ERROR") or (line.startswith("WARN") and _MISREAD.search(line))]
    if faults or status == highspy.HighsStatus.kError:
        cause = re.sub(r"^\w+:\s*", "", faults[0]).replace(str(path), "the file").strip() if faults else "bad syntax"
        raise source.error(f"this is not a valid {source.suffix[1:].upper()} file: {cause.removesuffix(': ignored')}")
    if highs.getHessianNumNz():
        raise source.error("the objective is quadratic, and only linear programs can be lifted")
    LP_ENTRIES.check(highs.getNumNz(), source.name)
    lp = highs.getLp()
    kinds = [int(kind) for kind in lp.integrality_]
    if max(kinds, default=0) > int(highspy.HighsVarType.kInteger):
        raise source.error("it has semi-continuous columns, and only linear programs can be lifted")
    if not lp.num_col_:
        raise source.error("the program has no variables")
    columns = lp.a_matrix_
    matrix = csc_array((columns.value_, columns.index_, columns.start_), (lp.num_row_, lp.num_col_), float).tocsr()
    if not (np.isfinite(lp.col_cost_).all() and np.isfinite(matrix.data).all()):
        raise source.error("a cost or a coefficient is not a finite number")
    sides = np.array(lp.row_lower_, float), np.array(lp.row_upper_, float)
    return LinearProgram(
        matrix,
        np.array(lp.col_cost_),
        np.array(lp.col_lower_),
        np.array(lp.col_upper_),
        *sides,
        offset=lp.offset_,
        maximise=lp.sense_ == highspy.ObjSense.kMaximize,
        column_names=tuple(lp.col_names_),
        row_names=tuple(lp.row_names_),
        relaxed_integers=sum(kinds),
    )


def _checked_mps(source: Source) -> str:
    if not re.search(r"^\s*ENDATA", source.text[-100_000:], re.MULTILINE | re.IGNORECASE):
        raise source.error("an MPS file ends with ENDATA; this one is cut short, or is no MPS file")
    return source.text + "\n"


def _checked_lp(source: Source) -> str:
    if not re.match(r"(?:\s|\\.*+)*+(?:min|max)", source.text, re.IGNORECASE):
        raise source.error("an LP file starts with Minimize or Maximize")
    return source.text + "\n"


def write_mps(program: LinearProgram) -> str:
    """The program as an MPS file. Characters that the format forbids in a name become underscores."""
    highs = load(program)
    for column, name in enumerate(_plain(program.column_names)):
        highs.passColName(column, name)
    for row, name in enumerate(_plain(program.row_names)):
        highs.passRowName(row, name)
    with TemporaryDirectory() as folder:
        path = Path(folder, "program.mps")
        highs.writeModel(str(path))
        return path.read_text("utf-8")


def _plain(names: Sequence[str]) -> list[str]:
    plain = [re.sub(r"[^!-~]|^[*$]", "_", name.replace("μ[", "mu[")) for name in names]
    return plain if len(set(plain)) == len(plain) else [f"{name}#{at}" for at, name in enumerate(plain)]
