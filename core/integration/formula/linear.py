"""Lower expressions to the few operators that the solvers know.

A lowered formula has "atom", "truth", "not", "and", "or" and "ite"; a lowered term "number", "real", "+", "*", "^" and
"ite". An atom says that a linear form is positive. Boundaries have no volume, so < and <= lower alike, and an equation
is false unless it always holds. A Boolean has an axis of two unit cells: false below 0, true above.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any, TypeVar

from flint import fmpq

from liftlab.core.integration.formula.expressions import COMPARISONS, FALSE, TRUE, Expr, bottom_up, constant, nodes
from liftlab.core.integration.formula.rationals import ONE, ZERO, digits, pairwise_reduce
from liftlab.core.limits import DIGITS, FORMULA_SIZE

R = TypeVar("R", bound=Any)
Form = dict[str, fmpq]
"""The non-zero coefficient of each name, and the constant term under CONSTANT."""
Cases = list[tuple[Expr, Form]]
"""A piecewise linear term: disjoint conditions, each with the term's form there."""

CONSTANT = ""
BOOLEAN_AXIS = (-ONE, ONE)
_DECIDES: dict[str, Callable[[fmpq, fmpq], bool]] = {"<": operator.gt, "<=": operator.ge, "=": operator.eq}


def atom(form: Form) -> Expr:
    return Expr("atom", value=form, is_formula=True)


def negation(formula: Expr) -> Expr:
    if formula.op == "truth":
        return FALSE if formula.value else TRUE
    return formula.args[0] if formula.op == "not" else Expr("not", (formula,), is_formula=True)


def junction(op: str, formulas: Sequence[Expr]) -> Expr:
    neutral, decisive = (TRUE, FALSE) if op == "and" else (FALSE, TRUE)
    rest = tuple(formula for formula in formulas if formula is not neutral)
    if decisive in rest:
        return decisive
    return Expr(op, rest, is_formula=True) if len(rest) > 1 else rest[0] if rest else neutral


def forms(*lowered: Expr) -> Iterator[Form]:
    return (node.value for node in nodes(*lowered) if node.op == "atom")


def add(first: Form, second: Form, times: fmpq = ONE) -> Form:
    total = dict(first)
    for name, coefficient in second.items():
        if value := total.get(name, ZERO) + times * coefficient:
            total[name] = value
        else:
            total.pop(name, None)
    return total


class Lowering:
    """Lowers the expressions of one problem, and their shared parts once."""

    def __init__(self) -> None:
        self._lowered: dict[Expr, Expr] = {}
        self._cases: dict[Expr, Cases] = {}

    def __call__(self, expr: Expr) -> Expr:
        return bottom_up(expr, self._lower, self._lowered, lambda node: () if node.op in COMPARISONS else node.args)

    def _lower(self, node: Expr, args: list[Expr]) -> Expr:
        match node.op:
            case "<" | "<=" | "=":
                return self._compare(node.op, *node.args)
            case ">" | ">=":
                return self._compare(node.op.replace(">", "<"), *node.args[::-1])
            case "bool":
                return atom({node.value: ONE})
            case "not":
                return negation(args[0])
            case "and" | "or":
                return junction(node.op, args)
            case "->":
                return junction("or", [negation(args[0]), args[1]])
            case "<->":
                return Expr("ite", (*args, negation(args[1])), is_formula=True)
            case "abs":
                minus = Expr("*", (constant(-1), args[0]), is_formula=False, degree=node.degree)
                args = [self._compare("<", constant(0), node.args[0]), args[0], minus]
                return Expr("ite", tuple(args), is_formula=False, degree=node.degree)
        if all(map(operator.is_, args, node.args)):
            return node
        return Expr(node.op, tuple(args), node.value, is_formula=node.is_formula, degree=node.degree)

    def prepare(self, *roots: Expr) -> None:
        """Lower the conditions inside comparisons from the inside out, so that lowering never recurses deeply."""
        inner = [node.args[0] for node in nodes(*roots) if node.op == "ite" and not node.is_formula]
        for condition in sorted(inner, key=lambda node: node.depth):
            self(condition)

    def _compare(self, op: str, left: Expr, right: Expr) -> Expr:
        gaps = _pairs(self._linear(right), self._linear(left), lambda high, low: add(high, low, -ONE))
        return junction("or", [junction("and", [where, _sign(op, gap)]) for where, gap in gaps])

    def _linear(self, term: Expr) -> Cases:
        return bottom_up(term, self._split, self._cases, _linear_parts)

    def _split(self, node: Expr, args: list[Cases]) -> Cases:
        match node.op:
            case "number":
                return [(TRUE, {CONSTANT: node.value} if node.value else {})]
            case "real":
                return [(TRUE, {node.value: ONE})]
            case "+":
                return pairwise_reduce(lambda first, second: _pairs(first, second, add), args)
            case "*":
                return reduce(lambda first, second: _pairs(first, second, _multiply), args)
            case "^":
                return [(at, reduce(_multiply, [form] * node.value)) for at, form in args[0]] if args else _UNIT
            case "abs":
                positive = [(where, form, _sign("<", form)) for where, form in args[0]]
                FORMULA_SIZE.check(16 * len(positive), "Splitting a comparison into linear cases")
                return [(junction("and", [where, sign]), form) for where, form, sign in positive] + [
                    (junction("and", [where, negation(sign)]), add({}, form, -ONE)) for where, form, sign in positive
                ]
        condition = self(node.args[0])
        FORMULA_SIZE.check(4 * node.depth * (len(args[0]) + len(args[1])) // 3, "Splitting a comparison into cases")
        branches = zip((condition, negation(condition)), args, strict=True)
        return [(junction("and", [taken, where]), form) for taken, cases in branches for where, form in cases]


_UNIT: Cases = [(TRUE, {CONSTANT: ONE})]


def _linear_parts(node: Expr) -> Sequence[Expr]:
    return node.args[1:] if node.op == "ite" else () if node.op == "^" and not node.value else node.args


def _sign(op: str, gap: Form) -> Expr:
    if gap.keys() <= {CONSTANT}:
        return TRUE if _DECIDES[op](gap.get(CONSTANT, ZERO), ZERO) else FALSE
    return FALSE if op == "=" else atom(gap)


def _multiply(first: Form, second: Form) -> Form:
    if not second.keys() <= {CONSTANT}:
        first, second = second, first
    product = add({}, first, second.get(CONSTANT, ZERO))
    for value in product.values():
        if value.height_bits() > 1000:
            DIGITS.check(digits(value), "A number")
    return product


def _pairs(first: Cases, second: Cases, combine: Callable[[Form, Form], Form]) -> Cases:
    if len(first) == len(second) == 1:
        return [(TRUE, combine(first[0][1], second[0][1]))]
    FORMULA_SIZE.check(8 * len(first) * len(second), "Splitting a comparison into linear cases")
    return [(junction("and", [here, there]), combine(a, b)) for here, a in first for there, b in second]


def interpret(lowered: Expr, number: Callable[[fmpq], R], real: Callable[[str], R], positive: Callable[[Form], R]) -> R:
    """The expression as a function in any ring with +, - and *, in which a formula is 1 where it holds and else 0."""
    one = number(ONE)

    def visit(node: Expr, args: list[R]) -> Any:
        match node.op:
            case "atom":
                return positive(node.value)
            case "number" | "truth":
                return number(fmpq(int(node.value)) if node.is_formula else node.value)
            case "real":
                return real(node.value)
            case "not":
                return one - args[0]
            case "or":
                return one - pairwise_reduce(operator.mul, [one - arg for arg in args])
            case "+":
                return pairwise_reduce(operator.add, args)
            case "ite":
                return args[2] + args[0] * (args[1] - args[2])
            case "^":
                power = one
                for bit in f"{node.value:b}":
                    power = power * power * args[0] if bit == "1" else power * power
                return power
        return pairwise_reduce(operator.mul, args)

    result: R = bottom_up(lowered, visit)
    return result
