"""Regions in several variables, as signed sums of guards.

The variables are numbered in the order of their elimination. A *step* says that one variable lies above a linear
function of later ones, and a *guard* is a conjunction of steps on different variables. Any Boolean combination of atoms
is a signed sum of guards, since not s = 1 - s, and of two steps on one variable only the higher matters. So there is
no linear program to solve: equal guards merge, and what cancels disappears. A function has about one term for each
corner of its pieces, however many truth assignments lie behind them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.formula.linear import CONSTANT, Form
from liftlab.core.integration.formula.model import Range
from liftlab.core.integration.formula.rationals import ZERO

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


class Guards:
    """The algebra of guards inside a box."""

    def __init__(self, box: Mapping[str, Range], budget: Budget) -> None:
        self.index = {name: index for index, name in enumerate(box)}
        self.ranges, self.budget = list(box.values()), budget
        self._steps: dict[object, Step] = {}
        self._orders: dict[tuple[Step, Step], Signed] = {}
        self._sides: dict[tuple[Step, Step], tuple[bool, bool] | None] = {}
        self._meets: dict[tuple[Guard, Guard], Signed] = {}

    def atom(self, form: Form) -> Signed:
        slopes = {self.index[name]: value for name, value in form.items() if name != CONSTANT}
        return self.positive(slopes, form.get(CONSTANT, ZERO))

    def positive(self, slopes: Slopes, offset: fmpq) -> Signed:
        """Where a linear function is positive."""
        if not slopes:
            return ALWAYS if offset > ZERO else ()
        self.budget.spend(6 + 3 * len(slopes))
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
        self.budget.spend(9 + 4 * len(result))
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
