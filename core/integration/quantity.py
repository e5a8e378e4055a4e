"""One number of an answer, with what it rests on, and only the digits that this supports."""

import math
import sys
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal, localcontext
from typing import Literal

from flint import fmpq

from liftlab.core.errors import LimitError
from liftlab.core.integration.formula.rationals import WIDE

Kind = Literal["z", "query", "mean"]
Basis = Literal["exact", "sampling", "recoin", "recoin-poster"]

EXACT_DIGITS, RECOIN_DIGITS, MOST_DIGITS = 6, 4, 15
CLOSE_SHARE, CLOSE_PROBABILITY, CLOSE_FACTOR = Decimal("0.05"), Decimal("0.02"), 2
"""ReCoIn agrees if its Z is within this share, and a probability within this much and within this factor."""


@dataclass(frozen=True, repr=False)
class Quantity:
    """Z, a probability or a mean. The numbers are decimals, since Z may lie far outside the range of floats."""

    kind: Kind
    subject: str
    """The query or the term, as text."""
    basis: Basis
    number: Decimal
    ends: tuple[Decimal, Decimal] | None = None
    """A 95 % interval, which is a point if the number is exact. ReCoIn has none."""
    error: Decimal | None = None
    """The standard error of sampling."""
    fraction: str | None = None

    @classmethod
    def exact(cls, kind: Kind, subject: str, value: fmpq) -> "Quantity":
        number = WIDE.divide(Decimal(str(value.p)), Decimal(str(value.q)))
        return cls(kind, subject, "exact", number, (number, number), fraction=str(value))

    @property
    def value(self) -> float | None:
        """None if it is too large for a float, or is a Z that is too small for one."""
        value = float(self.number)
        is_lost = self.kind == "z" and self.number and abs(value) < sys.float_info.min
        return None if is_lost or math.isinf(value) else value

    @property
    def interval(self) -> tuple[float, float] | None:
        """None also if floats cannot hold it."""
        if self.ends is None or self.value is None:
            return None
        low, high = map(float, self.ends)
        return (low, high) if math.isfinite(low) and math.isfinite(high) else None

    @property
    def is_unknown(self) -> bool:
        return self.ends is not None and not self.ends[1].is_finite()

    @property
    def digits(self) -> str:
        """The number, rounded to what is known of it."""
        if self.is_unknown:
            return "?"
        if self.basis == "sampling":
            return _at_place(self.number, self._place(), ROUND_HALF_EVEN)
        return short(self.number, EXACT_DIGITS if self.basis == "exact" else RECOIN_DIGITS)

    @property
    def range_text(self) -> str:
        """The interval of an estimate, rounded outwards, such as "660 to 720"."""
        if self.basis != "sampling" or not self.ends:
            return ""
        low, high = self.ends
        return f"{_at_place(low, self._place(), ROUND_FLOOR)} to {_at_place(high, self._place(), ROUND_CEILING)}"

    def _place(self) -> int:
        """The power of ten of the last digit to show: that of the first digit that the interval leaves open."""
        with localcontext(WIDE):
            sides = [abs(end - self.number) for end in self.ends or () if end.is_finite() and end != self.number]
            size = self.number.adjusted()
            is_only_rounding = (self.error or 0) < abs(self.number).scaleb(-14)
            if not sides or (is_only_rounding and min(sides) < abs(self.number).scaleb(-11)):
                return size - EXACT_DIGITS + 1
            place = (min(sides) / 2).adjusted()
            has_sign = self.ends and self.ends[0] * self.ends[1] > 0
            return max(min(place, size), size - MOST_DIGITS + 1) if has_sign else place

    def text(self, longest_fraction: int = 60) -> str:
        """Such as "= 1/3 ≈ 0.333333" or "≈ 690 (660 to 720)"."""
        if self.is_unknown:
            return "is unknown, since Z may be 0"
        if self.fraction is None or len(self.fraction) > longest_fraction:
            return f"≈ {self.digits}" + (f" ({self.range_text})" if self.range_text else "")
        return f"= {self.fraction}" + (f" ≈ {self.digits}" if "/" in self.fraction else "")

    def __repr__(self) -> str:
        return f"<{self.subject or 'Z'} {self.text(30)}, {self.basis}>"

    def miss(self, truth: "Quantity") -> str | None:
        """How this differs from an exact or sampled value, in words. None if it is close to that one's interval."""
        assert truth.ends
        with localcontext(WIDE):
            nearest = min(max(self.number, truth.ends[0]), truth.ends[1])
            gap, way = abs(self.number - nearest), "high" if self.number > nearest else "low"
            small, large = sorted((self.number, nearest))
            is_multiple = small > 0 and large > CLOSE_FACTOR * small
            if is_multiple:
                small, large = sorted((self.number, truth.number))
                return f"{short(large / small, 2)} times too {way}"
            if self.kind == "z" and gap > CLOSE_SHARE * abs(nearest):
                return f"{abs(self.number / truth.number - 1) * 100:.0f} % too {way}" if truth.number else "not zero"
            if self.kind == "query" and (gap > CLOSE_PROBABILITY or (gap and not self.number)):
                return f"{short(abs(self.number - truth.number), 2)} too {way}"
        return None


def exponential(exponent: float) -> Decimal:
    if abs(exponent) > 1e17:
        raise LimitError("Z is too large or too small to write down, even with an exponent.")
    return Decimal(exponent).exp(WIDE)


def ln(number: Decimal) -> float | None:
    return float(number.ln(WIDE)) if number > 0 else None


def short(number: Decimal, digits: int) -> str:
    """To this many significant digits, without trailing zeros."""
    if not number or abs(number.adjusted()) < 300:
        text = f"{float(number):.{digits}g}"
        return f"{float(text):.0f}" if 1 <= abs(number) < 10**5 and "e" in text else text
    return f"{number:.{digits - 1}e}"


def _at_place(number: Decimal, place: int, rounding: str) -> str:
    if not number.is_finite():
        return "∞" if number > 0 else "-∞"
    with localcontext(WIDE):
        place = max(place, number.adjusted() - MOST_DIGITS + 1) if number else place
        rounded = number.quantize(Decimal(1).scaleb(place), rounding)
    if not rounded:
        return "0"
    return f"{rounded:f}" if (rounded.adjusted() > -5 and place <= 0) or 0 <= rounded.adjusted() < 6 else f"{rounded:e}"
