"""One problem from its parts, each in any format. Formats are told apart by content."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from liftlab.core.errors import InputError
from liftlab.core.files import Source, read_source
from liftlab.core.integration.formats.density import read_density
from liftlab.core.integration.formats.smtlib import read_smtlib
from liftlab.core.integration.formula.expressions import Expr, apply, names
from liftlab.core.integration.formula.problem import Problem, Role, Statement

Readable: TypeAlias = Any
"""A path, a `Source`, a PySMT formula, or a string that is a file's name or else formula text."""

PROBLEM_FORMATS = {
    **dict.fromkeys(("text", "wmi"), "text"),
    **dict.fromkeys(("smtlib", "smt2"), "smtlib"),
    **dict.fromkeys(("json", "pywmi", "wmpy"), "json"),
}
_JSON = re.compile(r"\s*[{\[]")
_SMTLIB = re.compile(r"\s*(;|\(\s*((set|declare|define|check|get)-[a-z]+[\s)]|(assert|weight|query|push)[\s(]))")
_FORMULA_MARK = re.compile(r"[\n<>=;*^≤≥]|\s[-+/]\s|\sin\s*\[")
"""What formulas have, and the names of files hardly ever."""
_FILE_MARK = re.compile(r"\.[A-Za-z]\w*$|^[~.]*/|\\")


def problem_format(source: Source) -> str:
    if source.format is None:
        return "json" if _JSON.match(source.text) else "smtlib" if _SMTLIB.match(source.text) else "text"
    if source.format not in PROBLEM_FORMATS:
        raise source.error(f"{source.format} is no format of a problem: there are text, smtlib and json")
    return PROBLEM_FORMATS[source.format]


def read_problem(
    problem: Readable | Problem,
    weight: Readable | None = None,
    queries: Readable | Iterable[Readable] = (),
    given: Readable | None = None,
    means: Readable | Iterable[Readable] = (),
) -> Problem:
    """Read a weighted model integration problem, and any parts of it that are kept apart.

    Each argument is a path, a `Source`, a PySMT formula or a string. A string is the name of a file if there is such
    a file, and otherwise the text itself. One that would do as both is refused. Formula text, SMT-LIB and density
    JSON are told apart by their content.

    Parameters
    ----------
    problem : path, str, Source, PySMT formula or Problem
        The support, and whatever else the text states.
    weight : optional
        A term, which multiplies any weight in the problem. It may declare more variables.
    queries : one or several, optional
        Formulas whose probabilities are wanted, after those in the problem.
    given : optional
        Evidence: a formula, or observed values such as "x = 0.5".
    means : one or several, optional
        Terms whose expectations are wanted.

    Returns
    -------
    Problem
        For `wmi`, `write_problem` and `to_pysmt`.

    Raises
    ------
    InputError
        With the line and column of what cannot be read.

    Examples
    --------
    >>> from liftlab.core import read_problem
    >>> read_problem("real x, y in [0, 1]; x < y", weight="x + y", queries=["x < 0.5", "y < 0.5"])
    <Problem: formula text; 2 reals, a weight, 2 queries>
    """
    whole = problem if isinstance(problem, Problem) else _read(problem, {}, "support")
    if not whole.variables and not whole.statements:
        raise InputError("there is no problem here: it has no variables and no constraints", whole.file)
    if weight is not None:
        part = _part(weight, whole, {**whole.variables, **whole.definitions}, "weight")
        variables = {**whole.variables, **part.variables}
        definitions = {name: expr for name, expr in part.definitions.items() if name not in variables}
        whole = replace(whole, variables=variables, definitions=definitions | {**whole.definitions})
        whole = replace(whole, statements=whole.statements + part.statements)
    known, statements = {**whole.variables, **whole.definitions}, list(whole.statements)
    others: dict[Role, list[Readable]] = {"given": [given], "query": _several(queries), "mean": _several(means)}
    for role, items in others.items():
        for item in items:
            if item is not None:
                statements += _part(item, whole, known, role).statements
    return replace(whole, statements=tuple(statements))


def _several(items: Readable | Iterable[Readable]) -> list[Readable]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str | bytes) else [items]


def _read(item: Readable, known: Mapping[str, Expr], role: Role) -> Problem:
    if isinstance(item, str):
        return _read_string(item, known, role)
    if isinstance(item, os.PathLike | Source):
        return _read_text(read_source(item), known, role)
    from pysmt.fnode import FNode

    from liftlab.core.integration.formats.from_pysmt import read_pysmt

    if not isinstance(item, FNode):
        raise InputError(f"expected a path, formula text or a PySMT formula, not {type(item).__name__}")
    return read_pysmt(item, role)


def _read_string(string: str, known: Mapping[str, Expr], role: Role) -> Problem:
    """As a file's name or as text, whichever it can be. Only the wording of a refusal rests on what it looks like."""
    is_file = os.path.exists(string) and not os.path.isdir(string)
    text = string.removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\r", "\n")
    try:
        typed = _read_text(Source("the problem" if role == "support" else f"the {role}", text), known, role)
    except InputError as error:
        if is_file or (_FILE_MARK.search(string) and not _FORMULA_MARK.search(string)):
            return _read_text(read_source(string), known, role)
        if _FORMULA_MARK.search(string):
            raise
        raise InputError(f"there is no such file, and as a formula it fails: {error.cause}", string[:200]) from None
    if is_file and typed.statements:
        raise InputError(
            "this is both a file's name and a formula: write ./ before the one, or brackets round the other", string
        )
    return _read_text(read_source(string), known, role) if is_file else typed


def _read_text(source: Source, known: Mapping[str, Expr], role: Role) -> Problem:
    match problem_format(source):
        case "json" if role != "support":
            raise source.error(f"density JSON holds a whole problem, and cannot be its {role} file")
        case "json":
            return read_density(source)
        case "smtlib":
            return read_smtlib(source, known, role)
    from liftlab.core.integration.formats.text import read_text

    return read_text(source, known, role)


def _part(item: Readable, whole: Problem, known: Mapping[str, Expr], role: Role) -> Problem:
    """The terms of a weight or of means, or the conjunction of the formulas in a query or in evidence."""
    part = _read(item, known, role)
    if not part.statements:
        raise InputError(f"this {role} file states nothing", part.file)
    whole.check_kinds(part)
    if defined := {name: whole.definitions[name] for name in part.variables if name in whole.definitions}:
        part = part.defining(defined)
    for statement in part.statements:
        if statement.role != role and (role, statement.role) != ("weight", "support"):
            raise InputError(f"a {role} file cannot hold a {statement.role}", part.file, statement.line)
        if role != "weight" and (unknown := [name for name in names(statement.expr) if name not in known]):
            cause = f"the name {min(unknown)} is unknown: neither the problem nor its weight declares it"
            raise InputError(cause, part.file, statement.line)
    if role in ("weight", "mean"):
        return replace(part, statements=tuple(replace(statement, line=None) for statement in part.statements))
    return replace(part, statements=(Statement(role, apply("and", *part.stated(role))),))
