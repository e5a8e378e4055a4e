"""Piecewise polynomials in one variable, with rational breakpoints and coefficients."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from flint import fmpq, fmpq_poly, fmpz

from liftlab.core.integration.exact.budget import Budget, check_bytes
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
    length: int = 1
    bits: int = 1
    """The most coefficients of a piece, and the size of the largest with its denominator."""

    @classmethod
    def joined(
        cls, start: fmpq, pieces: Iterable[tuple[fmpq, fmpq_poly]], budget: Budget, most_bits: int = 0
    ) -> "Piecewise":
        """From each piece's end and polynomial. Equal neighbours merge.

        Measuring a polynomial copies it. So if `most_bits` bounds them all, only a sample is measured, for the cost.
        """
        breaks, polynomials = [start], list[fmpq_poly]()
        longest = widest = bits = size = 0
        for index, (end, polynomial) in enumerate(pieces):
            length = polynomial.length()
            if not most_bits or index % 8 == 1 or bits < 8:
                bits = _bits(polynomial)
                widest = max(widest, bits)
                check_bytes(size)
            longest = max(longest, length)
            budget.spend(_cost(length, bits))
            if polynomials and polynomial == polynomials[-1]:
                breaks[-1] = end
            else:
                breaks.append(end)
                polynomials.append(polynomial)
                size += length * (8 + bits // 8)
        budget.hold(len(polynomials))
        if most_bits > 8 * widest:  # too loose to pass on
            most_bits = max(map(_bits, polynomials))
        return cls(breaks, polynomials, budget, longest, most_bits or widest)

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
            return cls([low, high], [polynomial], budget, polynomial.length(), _bits(polynomial))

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

    @property
    def size(self) -> float:
        """At most about this many bytes."""
        return len(self.polynomials) * self.length * (8 + self.bits / 8)

    def foresee(self, point_bits: int = 0, bits: int = 0, degree: int = 0, times: "Piecewise | None" = None) -> int:
        """The most bits that a coefficient will have. Refuses in time if one piece would grow too large.

        It is to gain this many degrees and bits, have a point or a line put in, and be multiplied by another function.
        """
        length = self.length + degree + (times.length if times else 0)
        bits += self.bits + (self.length + degree) * (point_bits + 2) + (times.bits if times else 0)
        self.budget.foresee(length * bits / 400, length * bits / 2)
        return bits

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

        most_bits = 0 if combine is operator.mul else self.bits + other.bits
        return self.joined(self.breaks[0], pieces(), self.budget, most_bits)

    def __add__(self, other: "Piecewise") -> "Piecewise":
        return self._with(other, operator.add)

    def __sub__(self, other: "Piecewise") -> "Piecewise":
        return self._with(other, operator.sub)

    def __mul__(self, other: "Piecewise") -> "Piecewise":
        if self.polynomials == [UNIT] or other.polynomials == [UNIT]:
            return other if self.polynomials == [UNIT] else self
        self.foresee(times=other)
        return self._with(other, operator.mul)

    def primitive_part(self) -> tuple[fmpq, "Piecewise"]:
        """A positive number, and a function with coprime whole coefficients, whose product this is."""
        common = pairwise_reduce(fmpz.lcm, list({polynomial.denom() for polynomial in self.polynomials}))
        self.budget.foresee(0, sum(polynomial.length() for polynomial in self.polynomials) * common.bit_length() / 8)
        whole, content = [polynomial.numer() for polynomial in self.polynomials], fmpz(0)
        for numerator in whole:
            for coefficient in numerator.coeffs() if content != 1 else ():
                content = content.gcd(coefficient)
        content = content or fmpz(1)
        widest = 1
        for index, polynomial in enumerate(self.polynomials):
            numerator = whole[index] if content == 1 else whole[index] / content
            if (rest := common // polynomial.denom()) != 1:
                numerator *= rest
            whole[index], bits = fmpq_poly(numerator), numerator.height_bits()
            self.budget.spend(_cost(numerator.length(), bits))
            widest = max(widest, bits)
        return fmpq(content, common), Piecewise(self.breaks, whole, self.budget, self.length, widest)

    def _area(self, start: fmpq, end: fmpq, polynomial: fmpq_poly) -> fmpq:
        point_bits = start.height_bits() + end.height_bits()
        self.foresee(point_bits)
        self.budget.spend(2 * _cost(polynomial.length(), self.bits + polynomial.length() * point_bits))
        primitive = polynomial.integral()
        return primitive(end) - primitive(start)

    @cached_property
    def integral(self) -> fmpq:
        return pairwise_reduce(operator.add, [self._area(*piece) for piece in self.pieces()] or [ZERO])


def _bits(polynomial: fmpq_poly) -> int:
    return int(polynomial.numer().height_bits() + polynomial.denom().bit_length())


def _cost(length: int, bits: int) -> float:
    """About the microseconds that it takes to make a polynomial of this size."""
    return float(4 + length * (0.3 + (bits / 3000) ** 1.25))
