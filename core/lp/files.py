"""Linear programs in the MPS format, through the reader and the writer of HiGHS.

HiGHS knows only some spellings of the sense, reads "1,5" as 1, and takes a misspelt name in a bound for a new column.
So the text is looked over before it reads, and its columns afterwards.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import highspy
import numpy as np
from scipy.sparse import csc_array

from liftlab.core.files import Source
from liftlab.core.limits import LP_ENTRIES
from liftlab.core.lp.highs import load
from liftlab.core.lp.program import LinearProgram

_SMALLEST_ENTRY = 1e-12
"""HiGHS drops the entries up to a size, and this is the least that it allows."""
_MISREAD = re.compile(r"ignored|not defined|duplicate|same name|NaN", re.IGNORECASE)
"""Warnings by which HiGHS says that it has left out a part of the file."""
_NUMBER = r"[-+]?(?:(?:\d++\.?+\d*+|\.\d++)(?:[eEdD][-+]?\d++)?+|(?i:inf(?:inity)?))"
_SENSE = re.compile(r"\n[ \t]*+(?i:OBJSEN[SC]E)\s+(\S+)")
_HEADING = re.compile(r"\n[ \t]*+((?i:ROWS|COLUMNS|BOUNDS))[ \t]*+(?=\n)")
_PULP_SENSE = re.compile(r"\n\*SENSE:(\w+)")
_GLPK_BANNER = re.compile(r"\* Problem:.*\n\* Class:")
_COLUMN_COUNT = re.compile(r"^\* +Variables +: (\d{1,9})", re.MULTILINE)
_DOLLAR_COMMENT = re.compile(rf"^([ \t]+[NLGE][ \t]+\S+|.*?[ \t]{_NUMBER})[ \t]+\$(?:\s.*|\S*)?$", re.MULTILINE)
_FITTING_LINES = re.compile(
    rf"""(?:[ \t]*+(?:
        \S++ [ \t]++ \S++ [ \t]++ {_NUMBER} (?:[ \t]++ \S++ [ \t]++ {_NUMBER})?+ [ \t]*+ \n  # one entry or two
        | \S*+ [ \t]*+ \n | \*.*+\n | .*'MARKER'.*+\n  # a heading, a comment, a marker of integers
        | (?:FR|MI|PL|BV) [ \t] .*+\n  # a bound that needs no value
        | (?!.*[ \t][-+]?\d+,\d+\s) .*[ \t] {_NUMBER} [ \t]*+ \n  # any other bound, or names with spaces
    ))*+""",
    re.VERBOSE,
)
"""The lines that may stand from COLUMNS on."""


class _Sections(NamedTuple):
    """Where these headings stand. A missing one is at the end of the text."""

    rows: int
    columns: int
    bounds: int

    @classmethod
    def of(cls, text: str) -> "_Sections":
        starts = {heading[1].lower(): heading.start(1) for heading in _HEADING.finditer(text)}
        return cls(*(starts.get(name, len(text)) for name in cls._fields))


def read_mps(source: Source) -> LinearProgram:
    """Read free or fixed MPS. Integer columns are relaxed, and counted."""
    text, sense = _without_sense(source)
    if "$" in text:
        text = _DOLLAR_COMMENT.sub(r"\1", text)
    sections = _Sections.of(text)
    _check_numbers(source, text, sections)
    program = _read_by_highs(source, text)
    _check_bounds(source, text, sections, program)
    if _GLPK_BANNER.match(text):  # GLPK writes the objective's constant as it is, and all others write its negative
        program = replace(program, offset=-program.offset)
    goal = {"max": "maximised", "min": "minimised", "": "minimised, as the file names no sense"}[sense]
    return replace(program, maximise=sense == "max", reading=f"a linear program in MPS, to be {goal}")


def _without_sense(source: Source) -> tuple[str, str]:
    """The text with its sense made a comment, and that sense: "max", "min" or none."""
    text = source.text.replace("\N{NO-BREAK SPACE}", " ") + "\n"
    if found := _SENSE.search(f"\n{text}"):
        text = text.replace(found[0][1:], found[0].replace("\n", "\n*")[1:], 1)
    elif not (found := _PULP_SENSE.search(f"\n{text}")):
        return text, ""
    if not re.fullmatch(r"(max|min)(imi[sz]e|imum)?", found[1], re.IGNORECASE):
        raise source.error(f"the sense is MAX or MIN, not {found[1][:40]}", _line(text, found.start()))
    return text, found[1][:3].lower()


def _line(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def _check_numbers(source: Source, text: str, sections: _Sections) -> None:
    fitting = _FITTING_LINES.match(text, sections.columns)
    at = fitting.end() if fitting else 0
    if "ENDATA" in text[max(at - 100_000, 0) : at].upper():
        return
    if at == len(text):
        raise source.error("an MPS file ends with ENDATA; this one is cut short, or is no MPS file")
    line = " ".join(text[at : at + 200].partition("\n")[0].split())
    if re.match(r"(QSECTION|QCMATRIX|CSECTION|S[12] |IF )", line):
        raise source.error("this section is no part of a linear program, and only those can be lifted", _line(text, at))
    raise source.error(f'"{line[:60]}" needs names and then a number, with a point for decimals', _line(text, at))


def _read_by_highs(source: Source, text: str) -> LinearProgram:
    highs, log = highspy.Highs(), list[str]()
    highs.setOptionValue("log_to_console", False)
    highs.setOptionValue("small_matrix_value", _SMALLEST_ENTRY)
    highs.cbLogging.subscribe(lambda event: log.append(event.message))
    with TemporaryDirectory() as folder:
        path = Path(folder, "program.mps")
        path.write_text(text, "utf-8")
        try:
            status = highs.readModel(str(path))
        except UnicodeDecodeError:  # HiGHS has cut a name in the middle of a letter
            status = highspy.HighsStatus.kError
    faults = [line for line in log if line.startswith("ERROR") or (line.startswith("WARN") and _MISREAD.search(line))]
    if faults or status == highspy.HighsStatus.kError:
        cause = re.sub(r"^\w+:\s*", "", faults[0]).replace(str(path), "the file").strip() if faults else "bad syntax"
        raise source.error(f"this is not a valid MPS file: {cause.removesuffix(': ignored')}")
    if highs.getHessianNumNz():
        raise source.error("the objective is quadratic, and only linear programs can be lifted")
    LP_ENTRIES.check(highs.getNumNz(), source.name)
    return _program(source, highs.getLp())


def _program(source: Source, lp: Any) -> LinearProgram:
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
        column_names=tuple(lp.col_names_),
        row_names=tuple(lp.row_names_),
        relaxed_integers=sum(kinds),
    )


def _check_bounds(source: Source, text: str, sections: _Sections, program: LinearProgram) -> None:
    start, names = sections.bounds, program.column_names

    def bound_on(name: str, kinds: str) -> int | None:
        """The line of such a bound."""
        found = re.compile(rf"^[ \t]*(?:{kinds})[ \t](?:.*[ \t])?{re.escape(name)}(?!\S)", re.MULTILINE).search(
            text, start
        )
        return found and _line(text, found.start())

    # A column that only a bound names comes last. OR-Tools writes unused ones so, and says how many it has in all.
    count = _COLUMN_COUNT.search(text, 0, sections.rows)
    is_declared = re.compile(rf"\n[ \t]*{re.escape(names[-1])}[ \t]").search(text, sections.columns, start)
    if not is_declared and not (count and int(count[1]) == len(names)):
        cause = f"there is a bound on {names[-1][:40]}, which is not among the COLUMNS: is it misspelt?"
        raise source.error(cause, bound_on(names[-1], r"\w\w"))
    for column in np.flatnonzero((program.upper < 0) & (program.lower == 0))[:100]:
        if not bound_on(names[column], "LO|LI"):
            cause = (
                f"{names[column][:40]} has a negative upper bound and no lower one, which some solvers take for 0 and "
                "others for −∞: add a bound LO or MI"
            )
            raise source.error(cause, bound_on(names[column], "UP|UI"))


def write_mps(program: LinearProgram) -> str:
    """Write a linear program as the text of an MPS file, which other solvers read.

    Parameters
    ----------
    program : LinearProgram
        Characters that the format forbids in a name become underscores.

    Returns
    -------
    str
        With the program's sense and its objective's constant. `read_model` reads it back.

    Examples
    --------
    >>> from liftlab.core import Source, read_model, write_mps
    >>> program = read_model(Source("plan.lp", "Maximize 3 x + 2 y Subject To x + y <= 4 End"))
    >>> read_model(Source("plan.mps", write_mps(program)))
    <LinearProgram: maximise over 2 variables, 1 constraint>
    """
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
