"""Piecewise polynomials in several variables, as sums of guarded polynomials."""

import math
from collections.abc import Mapping, Sequence

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from liftlab.core.integration.exact.budget import Budget, check_bytes
from liftlab.core.integration.exact.guards import Guard, Guards, Signed, Step
from liftlab.core.integration.formula.expressions import Expr
from liftlab.core.integration.formula.linear import Form, interpret
from liftlab.core.integration.formula.model import Range
from liftlab.core.integration.formula.rationals import ONE

LARGE = 2_000
"""An operation of more work has its result's size foreseen."""
MEASURE_EVERY = 200_000


class Space(Guards):
    """Guards with a ring of polynomials. Variables that never meet may share a `slot` of the ring."""

    def __init__(self, box: Mapping[str, Range], slots: Sequence[int], budget: Budget) -> None:
        super().__init__(box, budget)
        self.slots = slots
        self.ring = fmpq_mpoly_ctx.get(("x", max(slots, default=0) + 1), "lex")
        self.generators = self.ring.gens()
        self.zero, self.one = Guarded(self, {}), Guarded(self, {(): self.ring.constant(1)})
        self._next_measure = budget.spent + MEASURE_EVERY

    def function(self, lowered: Expr) -> "Guarded":
        return interpret(lowered, self.number, self.real, self.indicator, spend=self.budget.spend)

    def number(self, value: fmpq) -> "Guarded":
        return Guarded(self, {(): self.ring.constant(value)}) if value else self.zero

    def real(self, name: str) -> "Guarded":
        return Guarded(self, {(): self.generators[self.slots[self.index[name]]]})

    def indicator(self, form: Form) -> "Guarded":
        return Guarded(self, {guard: self.ring.constant(count) for guard, count in self.atom(form)})

    def step(self, step: Step) -> "Guarded":
        return Guarded(self, {(step,): self.ring.constant(1)})

    def hold(self, growing: "Guarded") -> None:
        """Count a function's pieces, and now and then its bytes."""
        self.budget.hold(len(growing.terms))
        if self.budget.spent > self._next_measure:
            self._next_measure = self.budget.spent + MEASURE_EVERY + 40 * len(growing.terms)
            check_bytes(growing.size)


class Guarded:
    """A sum of polynomials, each of which counts where its guard holds."""

    __slots__ = ("space", "terms")

    def __init__(self, space: Space, terms: dict[Guard, fmpq_mpoly]) -> None:
        self.space, self.terms = space, terms

    @property
    def size(self) -> float:
        """About its bytes."""
        return sum(_bytes(len(value), _bits(value), self.space) for value in self.terms.values())

    def _add(self, where: Signed, value: fmpq_mpoly) -> None:
        terms = self.terms
        for guard, count in where:
            if guard not in terms:
                terms[guard] = value if count == 1 else value * count
            elif (
                total := terms[guard] - value
                if count == -1
                else terms[guard] + (value if count == 1 else value * count)
            ):
                terms[guard] = total
            else:
                del terms[guard]

    def __add__(self, other: "Guarded", sign: int = 1) -> "Guarded":
        self.space.budget.spend(2 + len(self.terms) / 50 + sum(1 + len(value) / 20 for value in other.terms.values()))
        result = Guarded(self.space, dict(self.terms))
        for guard, value in other.terms.items():
            result._add(((guard, sign),), value)
        return result

    def __sub__(self, other: "Guarded") -> "Guarded":
        return self.__add__(other, -1)

    def __mul__(self, other: "Guarded") -> "Guarded":
        space = self.space
        if self is space.one or other is space.one:
            return other if self is space.one else self
        result = Guarded(space, {})
        others = [(guard, value, len(value), _words(value)) for guard, value in other.terms.items()]
        for first, a in self.terms.items():
            length, words, work = len(a), _words(a), 3.0 + len(others)
            for second, b, other_length, other_words in others:
                if where := space.meet(first, second):
                    cost = length * other_length * (words + other_words) / 100
                    if cost > LARGE:
                        _foresee_product(a, b, cost, space)
                    result._add(where, a * b)
                    work += 2 + cost + len(where) * (1 + (length + other_length) * words / 20)
                    if work > LARGE:
                        space.budget.spend(work)
                        space.hold(result)
                        work = 0
            space.budget.spend(work)
            space.hold(result)
        return result

    def integrate(self, variable: int) -> "Guarded":
        """Integrate over the range of the earliest variable that the function has."""
        space = self.space
        slot, (low, high) = space.slots[variable], space.ranges[variable]
        result = Guarded(space, {})
        ends = [low, high, *(guard[0].offset for guard in self.terms if guard and guard[0].lead == variable)]
        end_bits = max(end.height_bits() for end in ends)
        bounds: dict[Step, tuple[list[fmpq_mpoly], Signed, Signed]] = {}
        for guard, value in self.terms.items():
            space.budget.spend(12 + len(value) * (_words(value) + len(space.generators) / 12))
            primitive = value.integral(slot)
            if len(value) * end_bits > 100 * LARGE:
                check_bytes(_bytes(len(value), _bits(value) + end_bits * int(primitive.degrees()[slot]), space))
            top = primitive.subs({slot: high})
            if not guard or guard[0].lead != variable:
                result._add_nonzero(((guard, 1),), top - primitive.subs({slot: low}))
                continue
            step, tail = guard[0], guard[1:]
            if not step.slopes:
                result._add_nonzero(((tail, 1),), top - primitive.subs({slot: step.offset}))
                continue
            if step not in bounds:
                arguments = list(space.generators)
                parts = (slope * space.generators[space.slots[at]] for at, slope in step.slopes.items())
                arguments[slot] = sum(parts, space.ring.constant(step.offset))
                bounds[step] = arguments, space.overshoot(step, high, -ONE), space.overshoot(step, low, -ONE)
            arguments, below_top, below_bottom = bounds[step]
            _pay_for_substitution(primitive, slot, step, space)
            start = primitive.compose(*arguments)
            result._add_nonzero(space.within(((tail, 1),), below_top), top - start)
            if below_bottom:
                result._add_nonzero(space.within(((tail, 1),), below_bottom), start - primitive.subs({slot: low}))
            space.hold(result)
        return result

    def _add_nonzero(self, where: Signed, value: fmpq_mpoly) -> None:
        if value:
            self._add(where, value)


def _bits(value: fmpq_mpoly) -> int:
    """The size of a large coefficient, from both ends and the middle."""
    last = len(value) - 1
    return int(max(value.coefficient(index).height_bits() for index in {0, last // 2, last}))


def _words(value: fmpq_mpoly) -> float:
    """A guess at how much dearer than machine words the coefficients are."""
    bits = value.leading_coefficient().height_bits() if len(value) == 1 else _bits(value)
    return float(1 + (bits / 400) ** 1.4)


def _bytes(length: float, bits: float, space: Space) -> float:
    return 200 + length * (40 + len(space.generators) + bits / 8)


def _most_monomials(degrees: Sequence[int], total: int) -> int:
    """How many monomials there are with these degrees in each variable, and in all."""
    used = sum(degree > 0 for degree in degrees)
    return min(math.prod(int(degree) + 1 for degree in degrees), math.comb(int(total) + used, used))


def _foresee_product(a: fmpq_mpoly, b: fmpq_mpoly, work: float, space: Space) -> None:
    degrees = [i + j for i, j in zip(a.degrees(), b.degrees(), strict=True)]
    length = min(len(a) * len(b), _most_monomials(degrees, a.total_degree() + b.total_degree()))
    bits = sum(max(coefficient.height_bits() for coefficient in value.coeffs()) for value in (a, b))
    space.budget.foresee(work, _bytes(length, bits, space))


def _pay_for_substitution(value: fmpq_mpoly, slot: int, step: Step, space: Space) -> None:
    """Putting a line of k variables in the place of x turns x^d into C(d + k, k) monomials."""
    degrees = list(value.degrees())
    degree, terms = int(degrees[slot]), len(step.slopes) - (not step.offset)
    made = min(len(value) * math.comb(degree + terms, terms), 10**30)
    line_bits = sum(number.height_bits() for number in (step.offset, *step.slopes.values()))
    words = _words(value) + (degree * line_bits / 400) ** 1.4
    if made * words > LARGE:
        for at in step.slopes:
            degrees[space.slots[at]] += degree
        degrees[slot] = 0
        length = min(made, _most_monomials(degrees, value.total_degree()))
        made = min(made, length * (degree + 1) * (terms + 1))
        space.budget.foresee(0, _bytes(length, _bits(value) + degree * line_bits, space))
    space.budget.spend(10 + (len(value) + made / 8) * words)
