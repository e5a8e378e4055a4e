"""The integral of a piecewise polynomial from any point to the end of its range."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from flint import fmpq, fmpq_poly, fmpz

from liftlab.core.integration.exact.piecewise import NOTHING, UNIT, Piecewise
from liftlab.core.integration.formula.rationals import ZERO, pairwise_reduce


@dataclass(frozen=True)
class Tail:
    """A continuous function on the whole line, times `scale`.

    Up to `breaks[i]`, and for the last i beyond them all, it is constants[i] - scale · primitives[i]. The scale makes
    the constants whole. As fractions they would have thousands of digits, and cancelling those would take all the time.
    """

    breaks: list[fmpq]
    primitives: list[fmpq_poly]
    constants: list[fmpz]
    scale: fmpz
    function: Piecewise
    power: int

    def __call__(self, point: fmpq) -> fmpq:
        """The integral itself, without the scale."""
        index = bisect_left(self.breaks, point)
        return fmpq(self.constants[index], self.scale) - self.primitives[index](point)

    def along(self, slope: fmpq, offset: fmpq, weight: Piecewise) -> Piecewise:
        """y ↦ weight(y) · scale · self(slope · y + offset)."""
        line, way = fmpq_poly([offset, slope]), 1 if slope > ZERO else -1
        line_bits, added = slope.height_bits() + offset.height_bits(), self.scale.bit_length()
        bits = self.function.foresee(line_bits, added, self.power, weight)

        def pieces() -> Iterator[tuple[fmpq, fmpq_poly]]:
            for start, end, factor in zip(weight.breaks, weight.breaks[1:], weight.polynomials, strict=False):
                if not factor:
                    yield end, factor
                    continue
                low, high = sorted((line(start), line(end)))
                first = bisect_right(self.breaks, low)
                last = max(first, bisect_left(self.breaks, high))
                ends = [(point - offset) / slope for point in self.breaks[first:last][::way]]
                for stop, index in zip([*ends, end], range(first, last + 1)[::way], strict=True):
                    value = self.constants[index] - self.primitives[index](line) * self.scale
                    yield stop, value if factor == UNIT else factor * value

        return Piecewise.joined(weight.breaks[0], pieces(), weight.budget, bits)


def tails(function: Piecewise, powers: Iterable[int]) -> dict[int, Tail]:
    """For each power, the tail of x^power times the function. They share one scale."""
    breaks, budget = function.breaks, function.budget
    point_bits = max(point.height_bits() for point in breaks)
    found = {}
    for power in powers:
        function.foresee(point_bits, power * point_bits, power)
        primitives = [NOTHING, *(piece.left_shift(power).integral() for piece in function.polynomials), NOTHING]
        jumps = []
        for before, after, point in zip(primitives, primitives[1:], breaks, strict=False):
            jumps.append((before - after)(point))
            budget.spend(4 + max(before.length(), after.length()) * (0.2 + (jumps[-1].height_bits() / 3000) ** 1.3))
        found[power] = primitives, jumps
    denominators = {jump.q for _, jumps in found.values() for jump in jumps}
    bits = sum(denominator.bit_length() for denominator in denominators)
    budget.spend(bits / 40)
    scale = pairwise_reduce(fmpz.lcm, [fmpz(1), *denominators])
    budget.foresee(0, len(found) * len(breaks) * scale.bit_length() / 8)
    budget.spend(len(found) * len(breaks) * (1 + scale.bit_length() / 1000))
    result = {}
    for power, (primitives, jumps) in found.items():
        whole = (jump.p * (scale // jump.q) for jump in reversed(jumps))
        result[power] = Tail(
            breaks, primitives, list(accumulate(whole, operator.add, initial=fmpz(0)))[::-1], scale, function, power
        )
    return result
