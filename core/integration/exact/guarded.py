"""Piecewise polynomials in several variables, as sums of guarded polynomials.

The variables are numbered in the order of their elimination. A *step* says that one variable lies above a linear
function of later ones, and a *guard* is a conjunction of steps on different variables. Any Boolean combination of atoms
is a signed sum of guards, since not s = 1 - s, and of two steps on one variable only the higher matters. So there is
no linear program to solve: equal guards merge, and what cancels disappears. A function has about one term for each
corner of its pieces, however many truth assignments lie behind them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import comb

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.formula.expressions import Expr
from liftlab.core.integration.formula.linear import CONSTANT, Form, interpret
from liftlab.core.integration.formula.model import Range
from liftlab.core.integration.formula.rationals import ONE, ZERO

Slopes = dict[int, fmpq]


@dataclass(eq=False, slots=True)
class Step:
    """x[lead] > offset + the sum of slope · x[later]. Inside the box, the right side runs from `low` to `high`."""

    lead: int
    slopes: Slopes
    offset: fmpq
    low: fmpq
    high: fmpq


Guard = tuple[Step, ...]
Signed = Sequence[tuple[Guard, int]]
"""A sum of guards with whole coefficients."""

ALWAYS: Signed = (((), 1),)


def _collect(terms: Iterable[tuple[Guard, int]]) -> Signed:
    total: dict[Guard, int] = {}
    for guard, count in terms:
        total[guard] = total.get(guard, 0) + count
    return [item for item in total.items() if item[1]]


class Space:
    """The algebra of guards inside a box. Variables that never meet may share a `slot` of the polynomial ring."""

    def __init__(self, box: Mapping[str, Range], slots: Sequence[int], budget: Budget) -> None:
        self.index = {name: index for index, name in enumerate(box)}
        self.ranges, self.slots, self.budget = list(box.values()), slots, budget
        self.ring = fmpq_mpoly_ctx.get(("x", max(slots, default=0) + 1), "lex")
        self.generators = self.ring.gens()
        self._steps: dict[object, Step] = {}
        self._orders: dict[tuple[Step, Step], Signed] = {}
        self._sides: dict[tuple[Step, Step], tuple[bool, bool] | None] = {}
        self._meets: dict[tuple[Guard, Guard], Signed] = {}

    def function(self, lowered: Expr) -> "Guarded":
        def polynomial(value: fmpq_mpoly) -> Guarded:
            return Guarded(self, {(): value} if value else {})

        def positive(form: Form) -> Guarded:
            slopes = {self.index[name]: value for name, value in form.items() if name != CONSTANT}
            signed = self.positive(slopes, form.get(CONSTANT, ZERO))
            return Guarded(self, {guard: self.ring.constant(count) for guard, count in signed})

        return interpret(
            lowered,
            lambda value: polynomial(self.ring.constant(value)),
            lambda name: polynomial(self.generators[self.slots[self.index[name]]]),
            positive,
        )

    def positive(self, slopes: Slopes, offset: fmpq) -> Signed:
        """Where a linear function is positive."""
        if not slopes:
            return ALWAYS if offset > ZERO else ()
        lead = min(slopes)
        scale = -slopes[lead]
        slopes, offset = {at: slopes[at] / scale for at in sorted(slopes) if at != lead}, offset / scale
        low, high = self._span(slopes, offset)
        rising = scale < ZERO
        if high <= self.ranges[lead][0]:
            return ALWAYS if rising else ()
        if low >= self.ranges[lead][1]:
            return () if rising else ALWAYS
        key = (lead, offset.p, offset.q, *[(at, slope.p, slope.q) for at, slope in slopes.items()])
        step = self._steps.setdefault(key, Step(lead, slopes, offset, low, high))
        return (((step,), 1),) if rising else (((), 1), ((step,), -1))

    def _span(self, slopes: Slopes, offset: fmpq) -> Range:
        low = high = offset
        for at, slope in slopes.items():
            least, most = self.ranges[at] if slope > ZERO else self.ranges[at][::-1]
            low, high = low + slope * least, high + slope * most
        return low, high

    def meet(self, first: Guard, second: Guard) -> Signed:
        """The conjunction of two guards."""
        if not first or not second or first == second:
            return ((first or second, 1),)
        if (known := self._meets.get((first, second))) is not None:
            return known
        a, b = first[0], second[0]
        if a.lead < b.lead:
            result = self._under(a, self.meet(first[1:], second))
        elif b.lead < a.lead:
            result = self._under(b, self.meet(first, second[1:]))
        elif a is b:
            result = self._under(a, self.meet(first[1:], second[1:]))
        else:
            rest = self.meet(first[1:], second[1:])
            higher = self.within(rest, self._higher(a, b))
            lower = _collect([*rest, *[(guard, -count) for guard, count in higher]])
            result = _collect([*self._under(a, higher), *self._under(b, lower)])
        self.budget.spend(5 + 2 * len(result))
        if len(self._meets) > 500_000:
            self._meets.clear()
        self._meets[first, second] = result
        return result

    def within(self, first: Signed, second: Signed) -> Signed:
        if first is ALWAYS or second is ALWAYS:
            return second if first is ALWAYS else first
        return _collect([(guard, i * j * k) for a, i in first for b, j in second for guard, k in self.meet(a, b)])

    def _higher(self, a: Step, b: Step) -> Signed:
        """Where a's bound lies above b's."""
        if (known := self._orders.get((a, b))) is None:
            gaps = {at: a.slopes.get(at, ZERO) - b.slopes.get(at, ZERO) for at in a.slopes.keys() | b.slopes.keys()}
            known = self._orders[a, b] = self.positive(
                {at: gap for at, gap in gaps.items() if gap}, a.offset - b.offset
            )
        return known

    def _under(self, step: Step, tails: Signed) -> Signed:
        """The step in front of guards on later variables."""
        if not step.slopes:
            return [((step, *tail), count) for tail, count in tails]
        return _collect([(guard, i * j) for tail, i in tails for guard, j in self._simplified(step, tail)])

    def _simplified(self, step: Step, tail: Guard) -> Signed:
        """A corner that lies outside the box is written with fewer steps, which makes equal functions look equal."""
        for position, wall in enumerate(tail):
            if wall.slopes or wall.lead not in step.slopes or not (side := self._side(step, wall)):
                continue
            holds, beyond = side
            if beyond:
                return ((tail, 1),) if holds else ()
            rest = tail[:position] + tail[position + 1 :]
            return [*self._simplified(step, rest), *([(tail, 1), (rest, -1)] if holds else [])]
        return (((step, *tail), 1),)

    def _side(self, step: Step, wall: Step) -> tuple[bool, bool] | None:
        """If the step's boundary misses the wall: the step's truth there, and whether it stays so beyond or before."""
        if (step, wall) not in self._sides:
            slope = step.slopes[wall.lead]
            others = {at: value for at, value in step.slopes.items() if at != wall.lead}
            low, high = self._span(others, step.offset + slope * wall.offset)
            holds = high <= self.ranges[step.lead][0]
            misses = holds or low >= self.ranges[step.lead][1]
            self._sides[step, wall] = (holds, holds == (slope < ZERO)) if misses else None
        return self._sides[step, wall]

    def overshoot(self, step: Step, level: fmpq, direction: fmpq) -> Signed:
        """Where the step's bound lies above the level (direction 1) or below it (-1)."""
        slopes = {at: direction * slope for at, slope in step.slopes.items()}
        return self.positive(slopes, direction * (step.offset - level))


class Guarded:
    """A sum of polynomials, each of which counts where its guard holds."""

    __slots__ = ("space", "terms")

    def __init__(self, space: Space, terms: dict[Guard, fmpq_mpoly]) -> None:
        self.space, self.terms = space, terms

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
        result = Guarded(self.space, dict(self.terms))
        for guard, value in other.terms.items():
            result._add(((guard, sign),), value)
        return result

    def __sub__(self, other: "Guarded") -> "Guarded":
        return self.__add__(other, -1)

    def __mul__(self, other: "Guarded") -> "Guarded":
        space = self.space
        result = Guarded(space, {})
        monomials = sum(map(len, other.terms.values()))
        for first, a in self.terms.items():
            space.budget.spend(4 * len(other.terms) + len(a) * monomials * _words(a) / 10)
            for second, b in other.terms.items():
                if where := space.meet(first, second):
                    result._add(where, a * b)
            space.budget.hold(len(result.terms))
        return result

    def integrate(self, variable: int) -> "Guarded":
        """Integrate over the range of the earliest variable that the function has."""
        space = self.space
        slot, (low, high) = space.slots[variable], space.ranges[variable]
        result = Guarded(space, {})
        bounds: dict[Step, tuple[list[fmpq_mpoly], Signed, Signed]] = {}
        for guard, value in self.terms.items():
            space.budget.spend(20 + 2 * len(value) * _words(value))
            primitive = value.integral(slot)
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
            space.budget.spend(comb(primitive.degrees()[slot] + len(step.slopes), len(step.slopes)) * len(value) / 4)
            start = primitive.compose(*arguments)
            result._add_nonzero(space.within(((tail, 1),), below_top), top - start)
            if below_bottom:
                result._add_nonzero(space.within(((tail, 1),), below_bottom), start - primitive.subs({slot: low}))
            space.budget.hold(len(result.terms))
        return result

    def _add_nonzero(self, where: Signed, value: fmpq_mpoly) -> None:
        if value:
            self._add(where, value)


def _words(value: fmpq_mpoly) -> float:
    """A guess at how much dearer than machine words the coefficients are."""
    return float(1 + (value.leading_coefficient().height_bits() / 400) ** 1.4)
