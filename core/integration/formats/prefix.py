"""Write the two formats in prefix notation: SMT-LIB and density JSON. Neither has evidence."""

import json
import re
from collections.abc import Sequence

from flint import fmpq

from liftlab.core.errors import InputError
from liftlab.core.integration.formats.spelling import Pieces, spell
from liftlab.core.integration.formula.expressions import Expr, apply, constant
from liftlab.core.integration.formula.model import compile_problem
from liftlab.core.integration.formula.problem import Problem
from liftlab.core.integration.formula.rationals import decimal_text

_RESERVED = {
    *("true", "false", "and", "or", "not", "xor", "ite", "distinct", "abs", "pow", "exp"),
    *("let", "forall", "exists", "match", "as", "par", "_", "assert", "exit", "push", "pop", "echo", "reset"),
}


def _bracketed(op: str, args: Sequence[str | Expr]) -> Pieces:
    return [f"({op}", *(piece for arg in args for piece in (" ", arg)), ")"]


def _without_abs(node: Expr) -> Expr:
    (arg,) = node.args
    return apply("ite", apply("<", arg, constant(0)), apply("-", arg), arg)


def _smtlib_name(name: str) -> str:
    if "|" in name or "\r" in name:
        raise InputError(f"SMT-LIB cannot hold the name {name}")
    return name if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_.]*", name) and name not in _RESERVED else f"|{name}|"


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


def write_smtlib(problem: Problem) -> str:
    lines = [f"(declare-fun {_smtlib_name(name)} () {expr.op.title()})" for name, expr in problem.variables.items()]
    for name, expr in problem.definitions.items():
        sort = "Bool" if expr.is_formula else "Real"
        lines.append(f"(define-fun {_smtlib_name(name)} () {sort} {spell(expr, _smtlib)})")
    lines += [f"(assert {spell(expr, _smtlib)})" for expr in problem.stated("support", "given")]
    if weights := problem.stated("weight"):
        lines.append(f"(weight {spell(apply('*', *weights), _smtlib)})")
    lines += [f"(query {spell(expr, _smtlib)})" for expr in problem.stated("query")]
    lines += [f"(mean {spell(expr, _smtlib)})" for expr in problem.stated("mean")]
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


def write_density(problem: Problem, dialect: str) -> str:
    """The domain repeats the bounds that the support implies, rounded outwards, since other programs need them."""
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
        "formula": spell(apply("and", *problem.stated("support", "given")), _density),
        "weights": spell(apply("*", *problem.stated("weight")), _density),
        "queries": [spell(query, _density) for query in problem.stated("query")],
    }
    if means := problem.stated("mean"):
        rest["means"] = [spell(mean, _density) for mean in means]
    return f'{{\n "domain": {domain},{json.dumps(rest, indent=1)[1:]}\n'
