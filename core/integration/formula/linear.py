"""Lowered expressions: the few operators that the solvers know.

A lowered formula has "atom", "truth", "not", "and", "or", "ite" and "compare". A lowered term has "number", "real",
"+", "*", "^", "exp" and "ite". An atom says that a linear form is positive. Boundaries have no volume, so < and <=
lower alike, and an equation is false unless it always holds. A Boolean has an axis of two unit cells: false below 0,
true above.

"compare" stands for a comparison with too many linear cases to list, such as |x1| + … + |x20| <= 1. Its argument is a
piecewise linear term, the *gap*, and it holds where 0 < gap, 0 <= gap or 0 = gap, as its value says.
"""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeVar

from flint import fmpq

from liftlab.core.errors import LimitError
from liftlab.core.integration.formula.expressions import FALSE, TRUE, Expr, apply, bottom_up, constant, nodes, variable
from liftlab.core.integration.formula.rationals import ONE, ZERO, digits, pairwise_reduce
from liftlab.core.limits import DIGITS, FORMULA_SIZE

R = TypeVar("R", bound=Any)
Form = dict[str, fmpq]
"""The non-zero coefficient of each name, and the constant term under CONSTANT."""

CONSTANT = ""
BOOLEAN_AXIS = (-ONE, ONE)
SHORT_LADDER = 12
NOT_POLYNOMIAL = "exp is no polynomial, so there is no exact answer"
RELATIONS: dict[str, Callable[[fmpq, fmpq], bool]] = {"<": operator.lt, "<=": operator.le, "=": operator.eq}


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


def add(first: Form, second: Form, times: fmpq = ONE) -> Form:
    total = dict(first)
    for name, coefficient in second.items():
        if value := total.get(name, ZERO) + times * coefficient:
            total[name] = value
        else:
            total.pop(name, None)
    return total


def choice(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    """If-then-else, of formulas or of terms, without the choices that are already made."""
    if condition.op == "truth" or then is otherwise:
        return then if condition is TRUE else otherwise
    if then.op == "truth":
        return (
            junction("or", [condition, otherwise]) if then.value else junction("and", [negation(condition), otherwise])
        )
    if otherwise.op == "truth":
        return junction("or", [negation(condition), then]) if otherwise.value else junction("and", [condition, then])
    degree = max(then.degree, otherwise.degree)
    return Expr("ite", (condition, then, otherwise), is_formula=then.is_formula, degree=degree)


def remade(node: Expr, args: Sequence[Expr]) -> Expr:
    """The same operator on other arguments, of no higher degree."""
    if all(map(operator.is_, args, node.args)):
        return node
    return Expr(node.op, tuple(args), node.value, is_formula=node.is_formula, degree=node.degree)


def sign(relation: str, gap: Form) -> Expr:
    """Where 0 < gap, 0 <= gap or 0 = gap."""
    if gap.keys() <= {CONSTANT}:
        return TRUE if RELATIONS[relation](ZERO, gap.get(CONSTANT, ZERO)) else FALSE
    return FALSE if relation == "=" else atom(gap)


def form_term(form: Form) -> Expr:
    """The form as a term, which is both a written and a lowered one."""
    parts = []
    for name, value in form.items():
        if name == CONSTANT:
            parts.append(constant(value))
        else:
            parts.append(variable(name, False) if value == 1 else apply("*", constant(value), variable(name, False)))
    return apply("+", *parts)


def branches(term: Expr) -> Sequence[Expr]:
    """The terms that a term's value is made from: not the conditions, nor the base of a power 0."""
    return term.args[1:] if term.op == "ite" else () if term.op == "^" and not term.value else term.args


class Cases:
    """Piecewise linear terms as decision diagrams, whose nodes are "ite" and whose leaves are "form".

    Equal leaves are one node, so that a count of n conditions has n² / 2 nodes, and not 2ⁿ.
    """

    def __init__(self, spend: Callable[[float], None] | None = None) -> None:
        self._spend = spend
        self._diagrams: dict[Expr, Expr] = {}
        self._leaves: dict[frozenset[object], Expr] = {}
        self._choices: dict[tuple[Expr, ...], Expr] = {}
        self._size = 0

    def form(self, term: Expr) -> Form | None:
        """The form of a lowered term of degree at most 1. None if it has several cases."""
        diagram = bottom_up(term, self._diagram, self._diagrams, branches)
        return diagram.value if diagram.op == "form" else None

    def split(self, relation: str, gap: Expr) -> Expr:
        """A comparison of 0 with the gap, as a formula over atoms."""
        diagram = bottom_up(gap, self._diagram, self._diagrams, branches)
        return self._map(diagram, lambda form: sign(relation, form))

    def _diagram(self, node: Expr, args: list[Expr]) -> Expr:
        match node.op:
            case "number":
                return _leaf({CONSTANT: node.value} if node.value else {})
            case "real":
                return _leaf({node.value: ONE})
            case "ite":
                return choice(node.args[0], *args)
            case "+":
                plain = _leaf(_total([arg.value for arg in args if arg.op == "form"]))
                return reduce(lambda rest, arg: self._pairs(arg, rest, add), [a for a in args[::-1] if a.args], plain)
        factors = args * node.value if node.op == "^" else args
        return reduce(lambda a, b: self._pairs(a, b, _multiply), factors) if factors else _leaf({CONSTANT: ONE})

    def _pairs(self, first: Expr, second: Expr, combine: Callable[[Form, Form], Form]) -> Expr:
        if first.op == second.op == "form":
            return _leaf(combine(first.value, second.value))
        return self._map(first, lambda a: self._map(second, lambda b: self._shared(combine(a, b))))

    def _shared(self, form: Form) -> Expr:
        self._size += 8
        if self._size % 1024 == 0:
            FORMULA_SIZE.check(self._size, "Splitting a comparison into linear cases")
        if self._spend:
            self._spend(20 + 2 * len(form))
        return self._leaves.setdefault(frozenset((name, v.p, v.q) for name, v in form.items()), _leaf(form))

    def _map(self, diagram: Expr, change: Callable[[Form], Expr]) -> Expr:
        def visit(node: Expr, args: list[Expr]) -> Expr:
            if node.op == "form":
                return change(node.value)
            return self._choices.setdefault((node.args[0], *args), choice(node.args[0], *args))

        return change(diagram.value) if diagram.op == "form" else bottom_up(diagram, visit, below=branches)


def _leaf(form: Form) -> Expr:
    return Expr("form", value=form, is_formula=False)


def _total(parts: Sequence[Form]) -> Form:
    total: Form = {}
    for part in parts:
        for name, value in part.items():
            total[name] = total[name] + value if name in total else value
    return {name: value for name, value in total.items() if value}


def _multiply(first: Form, second: Form) -> Form:
    if not second.keys() <= {CONSTANT}:
        first, second = second, first
    product = add({}, first, second.get(CONSTANT, ZERO))
    for value in product.values():
        if value.height_bits() > 1000:
            DIGITS.check(digits(value), "A number")
    return product


def interpret(
    lowered: Expr,
    number: Callable[[fmpq], R],
    real: Callable[[str], R],
    positive: Callable[[Form], R],
    whole: Callable[[Expr], R] | None = None,
    spend: Callable[[float], None] | None = None,
) -> R:
    """The expression as a function in any ring with +, - and *, in which a formula is 1 where it holds and else 0.

    A formula is built up from its atoms, unless `whole` is there to take it. `spend` hears of the work of
    splitting a "compare".
    """
    if lowered.has_exp:
        raise LimitError(NOT_POLYNOMIAL)
    one = number(ONE)
    uses = Counter(arg for node in nodes(lowered) for arg in node.args) if lowered.depth > SHORT_LADDER else None
    ladders: dict[Expr, list[Expr]] = {}

    def below(node: Expr) -> Sequence[Expr]:
        if whole and node.is_formula:
            return ()
        if node.op == "compare":
            return [Cases(spend).split(node.value, *node.args)]
        if node.op == "ite" and uses and len(ladder := _ladder(node, uses)) > SHORT_LADDER:
            ladders[node] = ladder
        return ladders.get(node, node.args)

    def visit(node: Expr, args: list[R]) -> Any:
        match node.op:
            case _ if whole and node.is_formula:
                return whole(node)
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
            case "ite" if node in ladders:  # each rung is a map f ↦ a + m·f, and the maps compose in pairs
                tests = zip(ladders[node][:-1:2], args[:-1:2], args[1::2], strict=True)
                rungs = [(taken * value, whole(negation(c)) if whole else one - taken) for c, taken, value in tests]
                found, missed = pairwise_reduce(lambda f, g: (f[0] + f[1] * g[0], f[1] * g[1]), rungs)
                return found + missed * args[-1]
            case "ite" if whole:
                return args[0] * args[1] + whole(negation(node.args[0])) * args[2]
            case "ite":
                return args[2] + args[0] * (args[1] - args[2])
            case "^":
                power = one
                for bit in f"{node.value:b}":
                    power = power * power * args[0] if bit == "1" else power * power
                return power
        return pairwise_reduce(operator.mul, args)

    result: R = bottom_up(lowered, visit, below=below)
    return result


def _ladder(node: Expr, uses: Counter[Expr]) -> list[Expr]:
    """Nested choices as "if c1 then v1, else if c2 then v2, …, else v": the list c1, v1, c2, v2, …, v."""
    ladder: list[Expr] = []
    while node.op == "ite" and (not ladder or uses[node] == 1):
        condition, then, otherwise = node.args
        if then.depth > otherwise.depth:
            condition, then, otherwise = negation(condition), otherwise, then
        ladder += [condition, then]
        node = otherwise
    return [*ladder, node]
