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
"""A path, a `Source` or a PySMT formula."""

_JSON = re.compile(r"\s*[{\[]")
_SMTLIB = re.compile(r"\s*(;|\(\s*((set|declare|define|check|get)-[a-z]+[\s)]|(assert|weight|query|push)[\s(]))")


def format_of(source: Source) -> str:
    return "json" if _JSON.match(source.text) else "smtlib" if _SMTLIB.match(source.text) else "text"


def read_problem(
    problem: Readable | Problem,
    weight: Readable | None = None,
    queries: Iterable[Readable] = (),
    given: Readable | None = None,
) -> Problem:
    whole = problem if isinstance(problem, Problem) else _read(problem, {}, "support")
    if not whole.variables and not whole.statements:
        raise InputError("there is no problem here: it has no variables and no constraints", whole.file)
    parts: list[tuple[Role, Readable]] = [("weight", weight), ("given", given)]
    parts += [("query", query) for query in queries]
    for role, part in parts:
        if part is not None:
            whole = whole.joined(_part(part, whole.variables, role), role)
    return whole


def _read(item: Readable, known: Mapping[str, Expr], role: Role) -> Problem:
    if not isinstance(item, str | os.PathLike | Source):
        from pysmt.fnode import FNode

        from liftlab.core.integration.formats.from_pysmt import read_pysmt

        if not isinstance(item, FNode):
            raise InputError(f"expected a path or a PySMT formula, not {type(item).__name__}")
        return read_pysmt(item, role)
    source = read_source(item)
    match format_of(source):
        case "json" if role != "support":
            raise source.error(f"density JSON holds a whole problem, and cannot be its {role} file")
        case "json":
            return read_density(source)
        case "smtlib":
            return read_smtlib(source, known, role)
    from liftlab.core.integration.formats.text import read_text

    return read_text(source, known, role)


def _part(item: Readable, known: Mapping[str, Expr], role: Role) -> Problem:
    """A weight file's terms, or the conjunction of the formulas in a query or evidence file."""
    part = _read(item, known, role)
    if not part.statements:
        raise InputError(f"this {role} file states nothing", part.file)
    for statement in part.statements:
        if statement.role != role and (role, statement.role) != ("weight", "support"):
            raise InputError(f"a {role} file cannot hold a {statement.role}", part.file, statement.line)
        if role != "weight" and (unknown := names(statement.expr) - known.keys()):
            cause = f"the name {min(unknown)} is unknown: neither the problem nor its weight declares it"
            raise InputError(cause, part.file, statement.line)
    if role == "weight":
        return replace(part, statements=tuple(replace(statement, line=None) for statement in part.statements))
    return replace(part, statements=(Statement(role, apply("and", *part.stated(role))),))
