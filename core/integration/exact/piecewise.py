"""Piecewise polynomials in one variable, with rational breakpoints and coefficients."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from flint import fmpq, fmpq_poly, fmpz

from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.formula.expressions import Expr
from liftlab.core.integration.formula.linear import CONSTANT, Form, interpret
from liftlab.core.integration.formula.model import Range
from liftlab.core.integration.formula.rationals import ZERO, pairwise_reduce

NOTHING, UNIT = fmpq_poly(), fmpq_poly([1])


@dataclass(frozen=True)
class Piecewise:
    """`polynomials[i]` holds from `breaks[i]` to `breaks[i + 1]`. The breaks span the variable's whole range."""

    breaks: list[fmpq]
    polynomials: list[fmpq_poly]
    budget: Budget

    @classmethod
    def joined(cls, start: fmpq, pieces: Iterable[tuple[fmpq, fmpq_poly]], budget: Budget) -> "Piecewise":
        """From each piece's end and polynomial. Equal neighbours merge."""
        breaks, polynomials = [start], list[fmpq_poly]()
        for end, polynomial in pieces:
            budget.spend(_cost(polynomial))
            if polynomials and polynomial == polynomials[-1]:
                breaks[-1] = end
            else:
                breaks.append(end)
                polynomials.append(polynomial)
        budget.hold(len(polynomials))
        return cls(breaks, polynomials, budget)

    @classmethod
    def from_jumps(cls, span: Range, jumps: Iterable[tuple[fmpq, fmpq_poly]], budget: Budget) -> "Piecewise":
        """The sum of polynomials that each count from some point on."""

        def pieces() -> Iterator[tuple[fmpq, fmpq_poly]]:
            at, total = span[0], NOTHING
            for point, jump in sorted(jumps, key=operator.itemgetter(0)):
                if point != at:
                    yield point, total
                at, total = point, total + jump
            yield span[1], total

        return cls.joined(span[0], pieces(), budget)

    @classmethod
    def of(cls, lowered: Expr, span: Range, budget: Budget) -> "Piecewise":
        """An expression in one variable."""
        low, high = span

        def whole(polynomial: fmpq_poly) -> Piecewise:
            return cls([low, high], [polynomial], budget)

        def positive(form: Form) -> Piecewise:
            (slope,) = (value for name, value in form.items() if name != CONSTANT)
            root = -form.get(CONSTANT, ZERO) / slope
            sides = [NOTHING, UNIT] if slope > ZERO else [UNIT, NOTHING]
            return cls([low, root, high], sides, budget) if low < root < high else whole(sides[root <= low])

        return interpret(lowered, lambda value: whole(fmpq_poly([value])), lambda _: whole(fmpq_poly([0, 1])), positive)

    def pieces(self) -> Iterator[tuple[fmpq, fmpq, fmpq_poly]]:
        """The start, end and polynomial of each piece that is not zero."""
        return (piece for piece in zip(self.breaks, self.breaks[1:], self.polynomials, strict=False) if piece[2])

    @property
    def count(self) -> int:
        return sum(map(bool, self.polynomials))

    def _with(self, other: "Piecewise", combine: Callable[[fmpq_poly, fmpq_poly], fmpq_poly]) -> "Piecewise":
        def pieces() -> Iterator[tuple[fmpq, fmpq_poly]]:
            i = j = 0
            while i < len(self.polynomials):
                mine, theirs = self.breaks[i + 1], other.breaks[j + 1]
                polynomial = combine(self.polynomials[i], other.polynomials[j])
                if mine == theirs:
                    i, j = i + 1, j + 1
                elif mine < theirs:
                    i += 1
                else:
                    j, mine = j + 1, theirs
                yield mine, polynomial

        return self.joined(self.breaks[0], pieces(), self.budget)

    def __add__(self, other: "Piecewise") -> "Piecewise":
        return self._with(other, operator.add)

    def __sub__(self, other: "Piecewise") -> "Piecewise":
        return self._with(other, operator.sub)

    def __mul__(self, other: "Piecewise") -> "Piecewise":
        if self.polynomials == [UNIT] or other.polynomials == [UNIT]:
            return other if self.polynomials == [UNIT] else self
        return self._with(other, operator.mul)

    def primitive_part(self) -> tuple[fmpq, "Piecewise"]:
        """A positive number, and a function with coprime whole coefficients, whose product this is."""
        common, content = fmpz(1), fmpz(0)
        for polynomial in self.polynomials:
            common = common.lcm(polynomial.denom())
        whole = [polynomial.numer() * (common // polynomial.denom()) for polynomial in self.polynomials]
        for polynomial in whole:
            for coefficient in polynomial.coeffs() if content != 1 else ():
                content = content.gcd(coefficient)
        content = content or fmpz(1)
        return fmpq(content, common), Piecewise(self.breaks, [fmpq_poly(p / content) for p in whole], self.budget)

    def _area(self, start: fmpq, end: fmpq, polynomial: fmpq_poly) -> fmpq:
        self.budget.spend(3 * _cost(polynomial))
        primitive = polynomial.integral()
        return primitive(end) - primitive(start)

    @cached_property
    def integral(self) -> fmpq:
        return pairwise_reduce(operator.add, [self._area(*piece) for piece in self.pieces()] or [ZERO])

    def tail(self, power: int) -> "Tail":
        """The integral of x^power times the function, from any point to the end of the range."""
        polynomials, beyond = [], ZERO
        for index in reversed(range(len(self.polynomials))):
            primitive = self.polynomials[index].left_shift(power).integral()
            polynomials.append(beyond + primitive(self.breaks[index + 1]) - primitive)
            beyond = polynomials[-1](self.breaks[index])
            self.budget.spend(3 * _cost(polynomials[-1]))
        return Tail(self.breaks, [fmpq_poly([beyond]), *reversed(polynomials), NOTHING])


@dataclass(frozen=True)
class Tail:
    """A continuous function on the whole line: `polynomials[i]` holds up to `breaks[i]`, and the last one after."""

    breaks: list[fmpq]
    polynomials: list[fmpq_poly]

    def along(self, slope: fmpq, offset: fmpq, weight: Piecewise) -> Piecewise:
        """y ↦ weight(y) · self(slope · y + offset)."""
        line = fmpq_poly([offset, slope])

        def pieces() -> Iterator[tuple[fmpq, fmpq_poly]]:
            for start, end, factor in zip(weight.breaks, weight.breaks[1:], weight.polynomials, strict=False):
                if not factor:
                    yield end, factor
                    continue
                low, high = sorted((line(start), line(end)))
                first = bisect_right(self.breaks, low)
                last = max(first, bisect_left(self.breaks, high))
                way = 1 if slope > ZERO else -1
                ends = [(point - offset) / slope for point in self.breaks[first:last][::way]]
                for stop, polynomial in zip([*ends, end], self.polynomials[first : last + 1][::way], strict=True):
                    yield stop, factor * polynomial(line)

        return Piecewise.joined(weight.breaks[0], pieces(), weight.budget)


def _cost(polynomial: fmpq_poly) -> float:
    """About the microseconds that it takes to make a polynomial of this size."""
    if not polynomial:
        return 3
    above, below = polynomial.numer().height_bits() / 4000, polynomial.denom().bit_length() / 1000
    return float(3 + polynomial.length() * (0.3 + above * (1 + below)))
