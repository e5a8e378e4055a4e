"""Formulas and terms, as they were written, as values of a circuit.

A formula becomes its *margin*: negative where it holds, and elsewhere its violation, which says how far it is from
holding. That is the sum over a conjunction and the least over a disjunction, and a negation changes the sign.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from liftlab.core.integration.formula.expressions import Expr, bottom_up
from liftlab.core.integration.formula.linear import CONSTANT, Form, add
from liftlab.core.integration.formula.model import Range
from liftlab.core.integration.formula.rationals import ONE, ZERO, from_float, logarithm
from liftlab.core.integration.sampling.circuit import (
    FormCircuit,
    constant_form,
    is_constant,
    multiple,
    size,
    split,
    summed,
)
from liftlab.core.integration.sampling.kernels import ABS, BOTH, EXP, LARGER, LOG, LOG_OF_ZERO, SAME

HOLDS, FAILS, UNIT = constant_form(-ONE), constant_form(ONE), constant_form(ONE)
BOOLEAN_MARGIN = fmpq(1, 4)
TIE = fmpq(1, 10**14)
"""Two sides that are constant in places can be equal over a volume. This much decides such a tie despite rounding."""


class Weight(NamedTuple):
    """A term by the logarithm of its size, which neither overflows nor underflows."""

    log: Form
    sign: Form
    present: Form
    """The margin of a formula outside which the term is zero."""
    has_exp: bool = False


def negated(form: Form) -> Form:
    return multiple(form, -ONE)


class Translation:
    def __init__(self, box: Mapping[str, Range]) -> None:
        self.circuit, self._box = FormCircuit(len(box)), box
        self._rows = {name: str(row) for row, name in enumerate(box)}
        self._values: dict[Expr, Form] = {}
        self._weights: dict[Expr, Weight] = {}

    def value(self, expr: Expr) -> Form:
        """A term's value, or a formula's margin."""
        return bottom_up(expr, self._value, self._values)

    def indicator(self, formula: Expr) -> Form:
        return self.circuit.choice(self.value(formula), UNIT, {})

    def weight(self, term: Expr) -> Weight:
        return bottom_up(term, self._weight, self._weights, _weight_parts)

    def _value(self, node: Expr, args: list[Form]) -> Form:
        circuit = self.circuit
        match node.op:
            case "number":
                return constant_form(node.value)
            case "truth":
                return HOLDS if node.value else FAILS
            case "real":
                low, high = self._box[node.value]
                return add(constant_form(low), {self._rows[node.value]: high - low})
            case "bool":
                return {CONSTANT: BOOLEAN_MARGIN, self._rows[node.value]: -2 * BOOLEAN_MARGIN}
            case "=" if (gap := add(args[0], args[1], -ONE)) and self._is_linear(gap):
                return FAILS
            case "=":
                return self._below_zero(self._absolute(add(args[0], args[1], -ONE)), strictly=False)
            case "<" | "<=":
                return self._below_zero(add(args[0], args[1], -ONE), strictly=node.op == "<")
            case ">" | ">=":
                return self._below_zero(add(args[1], args[0], -ONE), strictly=node.op == ">")
            case "not":
                return negated(args[0])
            case "and":
                return self._all(args)
            case "or":
                return self._any(args)
            case "->":
                return self._any([negated(args[0]), args[1]])
            case "<->" if not any(map(is_constant, args)):
                return circuit.of_two(SAME, *args)
            case "<->":
                return self._either(args[0], args[1], negated(args[1]))
            case "ite":
                return self._either(*args) if node.is_formula else circuit.choice(*args)
            case "+":
                return summed(args)
            case "*":
                return reduce(circuit.product, args)
            case "^":
                return self._power(args[0], node.value)
            case "exp":
                return circuit.of_one(EXP, args[0])
        return self._absolute(args[0])

    def _absolute(self, form: Form) -> Form:
        if sign := self._known_sign(form):
            return multiple(form, fmpq(sign))
        return multiple(self.circuit.of_one(ABS, multiple(form, 1 / size(form))), size(form))

    def _is_linear(self, form: Form) -> bool:
        return all(name == CONSTANT or int(name) < self.circuit.variables for name in form)

    def _known_sign(self, form: Form) -> int:
        """1 or -1 for a linear form that keeps its sign all over the box, and otherwise 0."""
        constant, rest = split(form)
        if not self._is_linear(form):
            return 0
        if constant + sum(min(value, ZERO) for value in rest.values()) >= 0:
            return 1
        return -1 if constant + sum(max(value, ZERO) for value in rest.values()) <= 0 else 0

    def _below_zero(self, gap: Form, strictly: bool) -> Form:
        if not gap:
            return FAILS if strictly else HOLDS
        if sign := self._known_sign(gap):
            return FAILS if sign > 0 else HOLDS
        margin = multiple(gap, 1 / max(map(abs, split(gap)[1].values())))
        return margin if self._is_linear(gap) else add(margin, UNIT, TIE if strictly else -TIE)

    def _all(self, margins: Sequence[Form]) -> Form:
        if any(is_constant(margin) and margin[CONSTANT] > 0 for margin in margins):
            return FAILS
        undecided = [margin for margin in margins if not is_constant(margin)]
        return reduce(lambda a, b: self.circuit.of_two(BOTH, a, b), undecided) if undecided else HOLDS

    def _any(self, margins: Sequence[Form]) -> Form:
        return negated(self._all([negated(margin) for margin in margins]))

    def _either(self, condition: Form, then: Form, otherwise: Form) -> Form:
        if then == otherwise:
            return then
        return self._any([self._all([condition, then]), self._all([negated(condition), otherwise])])

    def _power(self, base: Form, exponent: int) -> Form:
        power = UNIT
        for bit in f"{exponent:b}":
            power = self.circuit.product(power, power)
            if bit == "1":
                power = self.circuit.product(power, base)
        return power

    def _weight(self, node: Expr, args: list[Weight]) -> Weight:
        circuit, has_exp = self.circuit, any(arg.has_exp for arg in args)
        logs, signs, present = [a.log for a in args], [a.sign for a in args], [a.present for a in args]
        match node.op:
            case "exp":
                return Weight(self.value(node.args[0]), UNIT, HOLDS, True)
            case "*":
                return Weight(summed(logs), reduce(circuit.product, signs), self._all(present), has_exp)
            case "^" if node.value:
                return Weight(multiple(logs[0], fmpq(node.value)), signs[0] if node.value % 2 else UNIT, *args[0][2:])
            case "ite":
                where = self.value(node.args[0])
                log, sign = circuit.choice(where, *logs), circuit.choice(where, *signs)
                return Weight(log, sign, self._either(where, *present), has_exp)
            case "+" if has_exp:
                # log |Σ sign · e^log| = top + log |Σ sign · e^(log - top)|
                top = reduce(lambda a, b: circuit.of_two(LARGER, a, b), logs)
                terms = [circuit.product(arg.sign, circuit.of_one(EXP, add(arg.log, top, -ONE))) for arg in args]
                rest = self._plain(summed(terms))
                return Weight(add(top, rest.log), rest.sign, self._any(present), True)
            case "+":
                return self._plain(self.value(node))._replace(present=self._any(present))
        return self._plain(self.value(node))

    def _plain(self, value: Form) -> Weight:
        if not value:
            return Weight(constant_form(from_float(LOG_OF_ZERO)), UNIT, FAILS)
        if is_constant(value):
            sign = UNIT if value[CONSTANT] > 0 else negated(UNIT)
            return Weight(constant_form(from_float(logarithm(abs(value[CONSTANT])))), sign, HOLDS)
        unit = multiple(value, 1 / size(value))
        log = add(self.circuit.of_one(LOG, unit), constant_form(from_float(logarithm(size(value)))))
        return Weight(log, self.circuit.choice(unit, negated(UNIT), UNIT), HOLDS)


def _weight_parts(node: Expr) -> Sequence[Expr]:
    return node.args[1:] if node.op == "ite" else node.args if node.op in ("*", "^", "+") else ()
