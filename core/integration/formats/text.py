"""Read the editor's syntax, which docs/formulas.md describes."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from lark import Token, Tree

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.integration.formats.places import check_subterms, located
from liftlab.core.integration.formats.syntax import is_name, parse
from liftlab.core.integration.formats.writing import SUPERSCRIPT
from liftlab.core.integration.formula.expressions import (
    FALSE,
    TRUE,
    Expr,
    Recursion,
    apply,
    chain,
    constant,
    reciprocal,
    unwind,
    variable,
)
from liftlab.core.integration.formula.problem import Problem, Role, Statement
from liftlab.core.integration.formula.rationals import parse_decimal

_ROUGH_TOKEN = re.compile(r"#.*|[\w.]+|\S")
_OPERATORS = {"IFF": "<->", "IMPLIES": "->", "XOR": "xor", "POWER": "^", "NOT": "not", "MINUS": "-", "PLUS": "+"}
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}


def read_text(source: Source, known: Mapping[str, Expr] | None = None, role: Role = "support") -> Problem:
    """Read a problem or, given the `known` variables of one, a part of it whose plain lines have this role."""
    check_subterms(source, _ROUGH_TOKEN, 1)
    with located(source):
        return _Reader(source, known or {}).read(parse(source.text), role)


def _first_token(node: Any) -> Token:
    while isinstance(node, Tree):
        node = node.children[0]
    assert isinstance(node, Token)
    return node


def _signed_mean(tree: Any, role: Role) -> Any:
    """`mean -x` parses as a difference. No constraint is one, so there it asks for the mean of -x."""
    total = tree.children[0]
    if (role, tree.data) == ("support", "constraint") and isinstance(total, Tree) and total.data == "sum":
        word, sign, first, *rest = total.children
        if word == "mean":
            signed = Tree("prefix", [sign, first])
            return Tree("mean", [word, Tree("sum", [signed, *rest]) if rest else signed])
    return tree


class _Reader:
    def __init__(self, source: Source, known: Mapping[str, Expr]) -> None:
        self.source, self.known = source, known
        self.variables: dict[str, Expr] = {}
        self.declared_at: dict[str, int] = {}
        self.bodies: dict[str, Any] = {}
        self.definitions: dict[str, Expr] = {}
        self.unfinished: set[str] = set()
        self.at = Token("_END", "")

    def read(self, trees: list[Any], role: Role) -> Problem:
        try:
            for tree in trees:
                if tree.data == "declaration":
                    for token in tree.children[1:-1]:
                        self.declare(token, tree.children[0].type == "BOOL")
                elif tree.data == "definition":
                    self.define(*tree.children[1:])
            for tree in trees:
                if tree.data == "constraint" and role == "support":
                    self.declare_bounded(tree.children[0])
            statements = tuple(each for tree in trees for each in self.statements(_signed_mean(tree, role), role))
        except InputError as error:
            raise InputError(error.cause, None, self.at.line, self.at.column) from None
        return Problem(self.variables, statements, self.source.name, self.declared_at, self.definitions)

    def name(self, token: Token) -> str:
        self.at = token
        if token.type == "NAME" and SUPERSCRIPT.search(token):
            raise InputError(f"write a power with ^, as in x^2; if {token} is a name, put it in double quotes")
        try:
            name = str(json.loads(token, strict=False) if token.type == "QUOTED" else token)
            return name.encode().decode()
        except ValueError:
            raise InputError('in a quoted name, write \\\\ for a backslash and \\" for a quotation mark') from None

    def declare(self, token: Token, is_boolean: bool) -> None:
        name = self.new_name(token)
        self.variables[name] = variable(name, is_boolean)

    def define(self, token: Token, equals: Token, body: Any) -> None:
        if self.name(token) in self.variables:
            raise InputError(f"{token} is declared as a variable, but a name that let defines takes no declaration")
        name = self.new_name(token)
        if not name or name in self.known:
            raise InputError(f"the problem already has the name {name}" if name else "a name cannot be empty")
        if equals not in ("=", "=="):
            raise InputError(f"a definition is written let {token} = …")
        self.bodies[name] = body

    def new_name(self, token: Token) -> str:
        name = self.name(token)
        if name in self.declared_at:
            raise InputError(f"{name} is already declared, in line {self.declared_at[name]}")
        self.declared_at[name] = token.line or 1
        return name

    def declare_bounded(self, node: Any) -> None:
        """A line such as 0 <= x <= 7 declares x."""
        if isinstance(node, Tree) and node.data == "comparison" and len(node.children) > 3:
            for token in node.children[2:-1:2]:
                if isinstance(token, Token) and is_name(token) and self.name(token) not in self.declared_at:
                    self.declare(token, False)

    def statements(self, tree: Any, plain: Role) -> Iterator[Statement]:
        start = _first_token(tree)
        if tree.data == "declaration":
            if bounds := tree.children[-1]:
                low, high = (unwind(self.expression(end)) for end in bounds.children[1:])
                for token in tree.children[1:-1]:
                    bounded = chain(["<=", "<="], [low, self.variables[self.name(token)], high])
                    yield Statement("support", bounded, start.line)
            return
        if tree.data == "definition":
            unwind(self.leaf(tree.children[1]))
            return
        parts = tree.children if tree.data == "constraint" else tree.children[1::2]
        expr, *condition = (unwind(self.expression(part)) for part in parts if part is not None)
        self.at = start
        if condition:
            expr = apply("ite", condition[0], expr, condition[1] if condition[1:] else constant(1))
        yield Statement(plain if tree.data == "constraint" else str(tree.data), expr, start.line)  # type: ignore[arg-type]

    def leaf(self, token: Token) -> Recursion[Expr]:
        self.at = token
        if token.type == "NUMBER":
            return constant(parse_decimal(token))
        if not is_name(token):
            return TRUE if token.type == "TRUE" else FALSE
        name = self.name(token)
        if name in self.bodies and name not in self.definitions:
            if name in self.unfinished:
                raise InputError(f"{name} is defined by means of itself")
            self.unfinished.add(name)
            self.definitions[name] = yield self.expression(self.bodies[name])
        if found := self.variables.get(name) or self.definitions.get(name) or self.known.get(name):
            return found
        raise InputError(f"the name {name} is unknown: declare it in a line such as real {token} or bool {token}")

    def expression(self, node: Any) -> Recursion[Expr]:
        if isinstance(node, Token):
            return (yield self.leaf(node))
        parts = node.children
        if node.data == "call":
            operators, operands = parts[:1], parts[1:]
        elif node.data in ("prefix", "conditional"):
            operators, operands = parts[::2], parts[1::2]
        else:
            operators, operands = parts[1::2], parts[::2]
        args = []
        for operand in operands:
            args.append((yield self.expression(operand)))
        self.at = operators[0]
        return _combine(node.data, operators, args)


def _combine(rule: str, operators: list[Token], args: list[Expr]) -> Expr:
    match rule:
        case "binary" | "prefix":
            return apply(_OPERATORS[operators[0].type], *args)
        case "conditional":
            return apply("ite", *args)
        case "comparison":
            return chain([_SPELLINGS.get(token, str(token)) for token in operators], args)
        case "disjunction" | "conjunction":
            return apply("or" if rule == "disjunction" else "and", *args)
        case "call":
            return _call(str(operators[0]), args)
    rest = [
        apply("-", arg) if token.type == "MINUS" else reciprocal(arg) if token.type == "DIVIDE" else arg
        for token, arg in zip(operators, args[1:], strict=True)
    ]
    return apply("+" if rule == "sum" else "*", args[0], *rest)


def _call(function: str, args: list[Expr]) -> Expr:
    if function in ("abs", "exp", "ite"):
        return apply(function, *args)
    if function in ("min", "max"):
        return reduce(lambda a, b: apply("ite", apply("<" if function == "min" else ">", a, b), a, b), args)
    raise InputError(f"{function} is no function here: there are abs, min, max, exp and ite, and a product needs its *")
