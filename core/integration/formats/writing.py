"""Write expressions and problems, so that reading them back gives the same problem."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, get_args

from flint import fmpq

from liftlab.core.errors import InputError
from liftlab.core.integration.formula.equations import observed
from liftlab.core.integration.formula.expressions import (
    COMPARISONS,
    Expr,
    apply,
    bottom_up,
    constant,
    rebuild,
    variable,
)
from liftlab.core.integration.formula.problem import Problem
from liftlab.core.integration.formula.rationals import decimal_text
from liftlab.core.limits import FORMULA_SIZE

Format = Literal["text", "smtlib", "pywmi", "wmpy"]
Pieces = Sequence["str | Expr"]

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
    return _smtlib_problem(_with_names(problem)) if form == "smtlib" else _density_problem(problem, form)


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


def _spell(expr: Expr, pieces: Callable[[Expr], Pieces], longest: int | None = None) -> str:
    """Write out a tree, whose nodes each give their words and their arguments in order."""
    if longest is None:

        def below(node: Expr) -> list[Expr]:
            return [piece for piece in pieces(node) if isinstance(piece, Expr)]

        size: int = bottom_up(expr, lambda _, sizes: 1 + sum(sizes), below=below)
        FORMULA_SIZE.check(size, "Written out, the formula")
    words: list[str] = []
    length = 0
    stack: list[str | Expr] = [expr]
    while stack:
        item = stack.pop()
        if isinstance(item, Expr):
            stack += reversed(pieces(item))
            continue
        words.append(item)
        length += len(item)
        if longest is not None and length > longest:
            return "".join(words)[:longest] + "…"
    return "".join(words)


def to_text(expr: Expr, longest: int | None = None) -> str:
    """The expression in the editor's syntax, cut short after `longest` characters."""
    return _spell(expr, _infix, longest)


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


def _bracketed(op: str, args: Sequence[str | Expr]) -> Pieces:
    return [f"({op}", *(piece for arg in args for piece in (" ", arg)), ")"]


def _without_abs(node: Expr) -> Expr:
    (arg,) = node.args
    return apply("ite", apply("<", arg, constant(0)), apply("-", arg), arg)


def _smtlib_name(name: str) -> str:
    if "|" in name or "\r" in name:
        raise InputError(f"SMT-LIB cannot hold the name {name}")
    reserved = name in (*KEYWORDS, "let", "ite", "abs", "pow", "distinct", "forall", "exists", "as", "par", "_")
    return name if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_.]*", name) and not reserved else f"|{name}|"


def _product(base: Expr, times: int) -> Pieces:
    """A power, which standard SMT-LIB lacks."""
    if times < 2:
        return [base] if times else ["1.0"]
    if not base.args:
        return _bracketed("*", [base] * times)
    return ["(let ((base ", base, ")) ", *_bracketed("*", ["base"] * times), ")"]


def _smtlib(node: Expr) -> Pieces:
    match node.op:
        case "number":
            size: fmpq = abs(node.value)
            text = decimal_text(size) or f"(/ {size.p}.0 {size.q}.0)"
            text += ".0" * text.isdecimal()
            return [f"(- {text})" if node.value < 0 else text]
        case "truth":
            return [str(node.value).lower()]
        case "real" | "bool":
            return [_smtlib_name(node.value)]
        case "abs":
            return [_without_abs(node)]
        case "^":
            return _product(node.args[0], node.value)
    return _bracketed({"->": "=>", "<->": "="}.get(node.op, node.op), node.args)


def _smtlib_problem(problem: Problem) -> str:
    lines = [f"(declare-fun {_smtlib_name(name)} () {expr.op.title()})" for name, expr in problem.variables.items()]
    for name, expr in problem.definitions.items():
        sort = "Bool" if expr.is_formula else "Real"
        lines.append(f"(define-fun {_smtlib_name(name)} () {sort} {_spell(expr, _smtlib)})")
    lines += [f"(assert {_spell(expr, _smtlib)})" for expr in problem.stated("support", "given")]
    if weights := problem.stated("weight"):
        lines.append(f"(weight {_spell(apply('*', *weights), _smtlib)})")
    lines += [f"(query {_spell(expr, _smtlib)})" for expr in problem.stated("query")]
    lines += [f"(mean {_spell(expr, _smtlib)})" for expr in problem.stated("mean")]
    return "\n".join(lines) + "\n"


def _density(node: Expr) -> Pieces:
    args = node.args
    match node.op:
        case "number" if text := decimal_text(node.value):
            return [f"(const real {text})"]
        case "number":  # the format has no division
            return [f"(* (const real {node.value.p}) (^ (const real {node.value.q}) (const real -1)))"]
        case "truth":
            return [f"(const bool {node.value})"]
        case "real" | "bool":
            return [f"(var {node.op} {node.value})"]
        case "abs":
            return [_without_abs(node)]
        case "^":
            return _bracketed("^", [args[0], constant(node.value)])
        case "->":
            return [apply("or", apply("not", args[0]), args[1])]
        case "<->":
            return [apply("ite", args[0], args[1], apply("not", args[1]))]
        case ">" | ">=":
            return _bracketed(node.op.replace(">", "<"), args[::-1])
    return _bracketed({"and": "&", "or": "|", "not": "~"}.get(node.op, node.op), args)


def _density_problem(problem: Problem, dialect: Format) -> str:
    """The domain repeats the bounds that the support implies, rounded outwards, since other programs need them."""
    from liftlab.core.integration.formula.model import compile_problem

    if unfit := [name for name in problem.variables if re.search(r"[\s()]", name)]:
        raise InputError(f"density JSON cannot hold the name {unfit[0]}, which has a space or a bracket")
    box = compile_problem(problem).box
    kinds = {json.dumps(name): expr.op for name, expr in problem.variables.items()}
    ranges = {
        json.dumps(name): f"[{decimal_text(low) or low.floor()}, {decimal_text(high) or high.ceil()}]"
        for name, (low, high) in box.items()
        if problem.variables[name].op == "real"
    }
    if dialect == "wmpy":
        domain = (
            "[" + ", ".join(f'[{name}, "{kind}", {ranges.get(name, "null")}]' for name, kind in kinds.items()) + "]"
        )
    else:
        types = ", ".join(f'{name}: "{kind}"' for name, kind in kinds.items())
        bounds = ", ".join(f"{name}: {ends}" for name, ends in ranges.items())
        domain = f'{{"variables": [{", ".join(kinds)}], "var_types": {{{types}}}, "var_domains": {{{bounds}}}}}'
    rest = {
        "formula": _spell(apply("and", *problem.stated("support", "given")), _density),
        "weights": _spell(apply("*", *problem.stated("weight")), _density),
        "queries": [_spell(query, _density) for query in problem.stated("query")],
    }
    if means := problem.stated("mean"):
        rest["means"] = [_spell(mean, _density) for mean in means]
    return f'{{\n "domain": {domain},{json.dumps(rest, indent=1)[1:]}\n'
