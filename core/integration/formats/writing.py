"""Write expressions and problems, so that reading them back gives the same problem."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from typing import Literal, get_args

from liftlab.core.errors import InputError
from liftlab.core.integration.formats.prefix import write_density, write_smtlib
from liftlab.core.integration.formats.spelling import Pieces, spell
from liftlab.core.integration.formula.equations import observed
from liftlab.core.integration.formula.expressions import (
    COMPARISONS,
    Expr,
    bottom_up,
    constant,
    rebuild,
    variable,
)
from liftlab.core.integration.formula.problem import Problem
from liftlab.core.integration.formula.rationals import decimal_text

Format = Literal["text", "smtlib", "pywmi", "wmpy"]

_STATEMENTS = ("real", "bool", "in", "weight", "query", "given")
KEYWORDS = (*_STATEMENTS, "if", "then", "else", "true", "false", "and", "or", "not", "xor")
OPENERS = ("let", "mean")
"""Keywords at the start of a statement, and otherwise names."""
SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]")
"""Letters to a regular expression, but exponents to a reader."""
_LEVELS = {"ite": 0, "<->": 1, "->": 2, "or": 3, "and": 4, "not": 5, **dict.fromkeys(COMPARISONS, 6), "+": 7, "*": 8}
_COMPARISON, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(6, 12)


def write_problem(problem: Problem, form: Format = "text") -> str:
    """Write a problem as text that reads back with the same answers.

    Only formula text has evidence. In the other formats it joins the support, and an observed real becomes a
    definition. Density JSON has no definitions, so there they are written out wherever they are used.

    Parameters
    ----------
    problem : Problem
        From `read_problem`.
    form : {"text", "smtlib", "pywmi", "wmpy"}
        The editor's formula text, SMT-LIB, or density JSON in one of its two dialects.

    Returns
    -------
    str

    Raises
    ------
    InputError
        If the format cannot hold one of the names.

    Examples
    --------
    >>> from liftlab.core import read_problem, write_problem
    >>> print(write_problem(read_problem("0 <= x <= 1; weight 2 * x"), "smtlib"), end="")
    (declare-fun x () Real)
    (assert (and (<= 0.0 x) (<= x 1.0)))
    (weight (* 2.0 x))
    """
    if not isinstance(problem, Problem):
        raise InputError(f"write_problem takes what read_problem returns, not {type(problem).__name__}")
    if form not in get_args(Format):
        raise InputError(f"the format must be one of {', '.join(get_args(Format))}")
    if form == "text":
        return _text_problem(_with_names(problem))
    problem, _ = observed(problem)
    return write_smtlib(_with_names(problem)) if form == "smtlib" else write_density(problem, form)


def _with_names(problem: Problem) -> Problem:
    """The problem with each defined name back in the place of what it stands for, and defined before it is used."""
    done: dict[Expr, Expr] = {}
    definitions = {}
    for name, expr in sorted(problem.definitions.items(), key=lambda item: item[1].depth):
        definitions[name] = bottom_up(expr, rebuild, done)
        if expr.args:
            done[expr] = variable(name, expr.is_formula)
    statements = tuple(replace(each, expr=bottom_up(each.expr, rebuild, done)) for each in problem.statements)
    return replace(problem, statements=statements, definitions=definitions)


def to_text(expr: Expr, longest: int | None = None) -> str:
    """The expression in the editor's syntax, cut short after `longest` characters."""
    return spell(expr, _infix, longest)


def name_text(name: str) -> str:
    plain = re.fullmatch(r"[^\W\d][\w.']*", name) and name not in KEYWORDS and not SUPERSCRIPT.search(name)
    return name if plain else json.dumps(name, ensure_ascii=False)


def _negated(node: Expr) -> Expr | None:
    """What the node is the negative of, if it is written with a minus sign."""
    if node.op == "number":
        return constant(-node.value) if node.value < 0 else None
    minus = node.op == "*" and len(node.args) == 2 and node.args[0].op == "number" and node.args[0].value == -1
    return node.args[1] if minus else None


def _is_chain(node: Expr) -> bool:
    links = node.op == "and" and all(arg.op in COMPARISONS for arg in node.args)
    return links and all(left.args[1] is right.args[0] for left, right in pairwise(node.args))


def _level(node: Expr) -> int:
    if node.op == "number" and decimal_text(node.value) is None:
        return _PRODUCT
    if _negated(node):
        return _SIGNED
    return _COMPARISON if _is_chain(node) else _POWER if node.op == "^" else _LEVELS.get(node.op, _ATOM)


def _at_least(level: int, node: Expr) -> Pieces:
    return [node] if _level(node) >= level else ["(", node, ")"]


def _infix(node: Expr) -> Pieces:
    op, args = node.op, node.args
    if op == "number":
        return [decimal_text(node.value) or str(node.value)]
    if not args:
        return [str(node.value).lower() if op == "truth" else name_text(node.value)]
    if positive := _negated(node):
        return ["-", *_at_least(_POWER, positive)]
    match op:
        case "ite":
            return ["if ", args[0], " then ", args[1], " else ", args[2]]
        case "abs" | "exp":
            return [f"{op}(", args[0], ")"]
        case "^":
            return [*_at_least(_ATOM, args[0]), f"^{node.value}"]
        case "not":
            return ["not ", *_at_least(_SUM, args[0])]
    if _is_chain(node):
        first, level, rest = args[0].args[0], _SUM, [(link.op, link.args[1]) for link in args]
    else:
        first, level, rest = args[0], _LEVELS[op] + 1, [(op, arg) for arg in args[1:]]
    pieces = list(_at_least(level, first))
    for sign, arg in rest:
        if sign == "+" and (positive := _negated(arg)):
            sign, arg = "-", positive
        pieces += [f" {sign} ", *_at_least(level, arg)]
    return pieces


def _text_problem(problem: Problem) -> str:
    lines = []
    for kind in ("real", "bool"):
        if declared := [name_text(name) for name, expr in problem.variables.items() if expr.op == kind]:
            lines += [f"{kind} {', '.join(declared[at : at + 12])}" for at in range(0, len(declared), 12)]
    lines += [f"let {name_text(name)} = {to_text(expr)}" for name, expr in problem.definitions.items()]
    for statement in problem.statements:
        lines.append(("" if statement.role == "support" else f"{statement.role} ") + to_text(statement.expr))
    return "\n".join(lines) + "\n"
