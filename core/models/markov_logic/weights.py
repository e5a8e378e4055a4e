"""The weight before a formula: a number, or a logarithm such as `log(0.8/0.2)`."""

import ast
import math
import operator
import re
from collections.abc import Callable, Container

from liftlab.core.models.markov_logic.statements import MlnStatement
from liftlab.core.models.model import LARGEST_WEIGHT

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"

_PLAIN = re.compile(rf"@?({NUMBER})(?=[\s(\[!*])")
_CALL = re.compile(r"[-+]?(log|logx|ln|float)\(")
_LONGEST = 500


def _log(value: float) -> float:
    return math.log(value) if value else -math.inf


_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": _log,
    "ln": _log,
    "logx": lambda value: math.log(value) if value else -100.0,  # as ProbCog and pracmln define it
    "exp": math.exp,
    "sqrt": math.sqrt,
    "float": float,
}
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def split_weight(statement: MlnStatement, predicates: Container[str]) -> tuple[float | None, MlnStatement]:
    """The statement's weight, which may be infinite, and the rest of it."""
    text = statement.text
    if plain := _PLAIN.match(text):
        weight, length = float(plain[1]), plain.end()
    elif (call := _CALL.match(text)) and call[1] not in predicates and (length := _closing(text)) < len(text):
        try:
            weight = _value(ast.parse(text[:length], mode="eval").body)
        except (SyntaxError, ValueError, ArithmeticError):
            weight = math.nan
        if math.isnan(weight):
            raise statement.error(f"the weight {text[:length][:60]} has no value; it may hold numbers and + - * /")
    else:
        return None, statement
    if abs(weight) > LARGEST_WEIGHT and (plain or math.isfinite(weight)):
        raise statement.error("this weight is too large; end the formula with a full stop to make it hard")
    return weight, statement.after(length)


def _closing(text: str) -> int:
    """Where the first bracket ends."""
    depth = 0
    for bracket in re.finditer(r"[()]", text[:_LONGEST]):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return bracket.end()
    return len(text)


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() | "inf" | "-inf" as value):
            return float(value)
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left), _value(right))
        case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](_value(argument))
    return math.nan
