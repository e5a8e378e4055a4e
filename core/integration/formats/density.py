"""Read density JSON, in the dialects of pywmi and wmpy."""

import json
import math
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.integration.formats.aliases import with_aliases
from liftlab.core.integration.formats.places import located
from liftlab.core.integration.formula.expressions import (
    COMPARISONS,
    FALSE,
    TRUE,
    Expr,
    apply,
    chain,
    constant,
    variable,
)
from liftlab.core.integration.formula.problem import Problem, Role, Statement
from liftlab.core.integration.formula.rationals import parse_decimal
from liftlab.core.limits import FORMULA_DEPTH, FORMULA_SIZE

OPERATORS = {"&": "and", "|": "or", "~": "not"} | {op: op for op in (*COMPARISONS, "+", "-", "*", "^", "ite", "exp")}
KEYS = {"domain", "formula", "weights", "queries"}
LISTS: dict[str, Role] = {"queries": "query", "means": "mean"}
_TOKEN = re.compile(r"\(\s*(var|const)\s+([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|\)|[^\s()]+")


def read_density(source: Source) -> Problem:
    with located(source):
        try:
            stored = json.loads(
                source.text, parse_float=_number, parse_int=_number, parse_constant=float, object_pairs_hook=_object
            )
        except json.JSONDecodeError as error:
            raise InputError(f"this is not valid JSON: {error.msg}", None, error.lineno, error.colno) from None
        except RecursionError:
            raise InputError("the JSON nests too deeply to be a density") from None
        if not isinstance(stored, dict) or not {"domain", "formula"} <= stored.keys():
            raise InputError("a density is a JSON object with the keys domain, formula, weights and queries")
        for key in stored.keys() - KEYS - LISTS.keys():
            if meant := get_close_matches(key[:40].lower(), KEYS - stored.keys(), 1, 0.6):
                raise InputError(f"the key {key[:40]!a} is unknown: a density calls it {meant[0]}")
        variables: dict[str, Expr] = {}
        statements, unbounded = list[Statement](), set[str]()
        for name, kind, bounds in _domain(stored["domain"]):
            if kind not in ("real", "bool"):
                raise InputError(f"{name} has the type {kind}, and only real and bool are supported")
            if name in variables:
                raise InputError(f"{name} is in the domain twice")
            variables[name] = variable(name, kind == "bool")
            if kind == "real" and bounds is not None and (bounded := _bounded(variables[name], bounds)):
                statements += bounded
            elif kind == "real":
                unbounded.add(name)
        texts: list[tuple[Role, str, object]] = [("support", "formula", stored["formula"])]
        if stored.get("weights") is not None:
            texts.append(("weight", "weights", stored["weights"]))
        for key, role in LISTS.items():
            if not isinstance(listed := stored.get(key) or [], list):
                raise InputError(f"{key} must be a list")
            texts += [(role, f"{role} {number}", text) for number, text in enumerate(listed, 1)]
        listed_names = set(variables)
        for role, key, text in texts:
            try:
                statements.append(Statement(role, _expression(text, variables)))
            except InputError as error:
                raise InputError(f"in {key}, {error.cause}") from None
        dialect = "pywmi" if isinstance(stored["domain"], dict) else "wmpy"
        problem = Problem(variables, tuple(statements), source.name, language=f"density JSON of {dialect}")
        unlisted = variables.keys() - listed_names
        problem = with_aliases(problem, unbounded | unlisted)
        if unknown := unlisted & problem.variables.keys():
            raise InputError(_unknown(min(unknown)))
        return problem


def _unknown(name: str) -> str:
    return f"the name {name} is unknown: it is not in the domain"


def _number(text: str) -> Expr:
    return constant(parse_decimal(text))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"the key {key[:40]!a} is there twice")
        found[key] = value
    return found


def _domain(domain: Any) -> Iterator[tuple[str, object, object]]:
    if isinstance(domain, dict):
        names, kinds, ranges = domain.get("variables"), domain.get("var_types"), domain.get("var_domains") or {}
        if not (isinstance(names, list) and isinstance(kinds, dict) and isinstance(ranges, dict)):
            raise InputError("the domain needs a list of variables, and objects var_types and var_domains")
        if unlisted := (kinds.keys() | ranges.keys()) - set(map(str, names)):
            raise InputError(f"{min(unlisted)[:40]!a} has a type or bounds, but is not in the list of variables")
        domain = [[name, kinds.get(str(name)), ranges.get(str(name))] for name in names]
    for entry in domain if isinstance(domain, list) else [None]:
        if not (isinstance(entry, list) and len(entry) == 3 and isinstance(entry[0], str)):
            raise InputError('each variable in the domain needs a name, a type and bounds, as in ["x", "real", [0, 1]]')
        yield entry[0].encode(errors="replace").decode(), entry[1], entry[2]


def _bounded(real: Expr, bounds: object) -> list[Statement]:
    if isinstance(bounds, list) and len(bounds) == 2:  # Python writes an open end as Infinity
        bounds = [None if end == far else end for end, far in zip(bounds, (-math.inf, math.inf), strict=True)]
    if not (isinstance(bounds, list) and len(bounds) == 2 and all(isinstance(end, Expr | None) for end in bounds)):
        raise InputError(f"the bounds of {real.value} must be two numbers, or null")
    terms = [term for term in (bounds[0], real, bounds[1]) if term]
    return [Statement("support", chain(["<=", "<="], terms))] if len(terms) > 1 else []


def _expression(text: object, variables: dict[str, Expr]) -> Expr:
    if not isinstance(text, str):
        raise InputError("an expression must be a string")
    FORMULA_SIZE.check(text.count("("), "The problem")
    stack: list[tuple[str, list[Expr]]] = [("", [])]
    for match in _TOKEN.finditer(text):
        leaf, kind, word, op = match.groups()
        if leaf:
            stack[-1][1].append(_leaf(leaf, kind, word, variables))
        elif op is not None:
            if op not in OPERATORS:
                raise InputError(f"({op[:40]} …) is not supported: comparisons must be linear, and weights polynomial")
            stack.append((OPERATORS[op], []))
            if len(stack) % 1024 == 0:
                FORMULA_DEPTH.check(len(stack), "The formula")
        elif match[0] == ")" and len(stack) > 1:
            op, args = stack.pop()
            stack[-1][1].append(apply(op, *args))
        else:
            raise InputError(f"{match[0][:40]} is out of place, at character {match.start() + 1}")
    if len(stack) > 1 or len(stack[0][1]) != 1:
        raise InputError("a bracket is never closed" if len(stack) > 1 else "exactly one expression is expected")
    return stack[0][1][0]


def _leaf(leaf: str, kind: str, word: str, variables: dict[str, Expr]) -> Expr:
    if leaf == "var":
        if word not in variables:
            if kind != "real":
                raise InputError(_unknown(word))
            variables[word] = variable(word, False)  # it may yet prove to be an alias
        if variables[word].op != kind:
            raise InputError(f"{word} is used as {kind}, but the domain has it as {variables[word].op}")
        return variables[word]
    if kind == "real":
        return _number(word)
    if kind != "bool" or word.lower() not in ("true", "false"):
        raise InputError(f"(const {kind} {word}) is not a real or a truth value")
    return TRUE if word.lower() == "true" else FALSE
