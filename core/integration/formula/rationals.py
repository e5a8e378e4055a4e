"""Exact numbers, to and from text and floats."""

import math
import re
from collections.abc import Callable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import TypeVar

from flint import fmpq, fmpz

from liftlab.core.errors import InputError
from liftlab.core.limits import DIGITS

T = TypeVar("T")

ZERO, ONE = fmpq(0), fmpq(1)
WIDE = Context(Emax=MAX_EMAX, Emin=MIN_EMIN)
DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([+-]?[0-9]{1,18}))?")


def parse_decimal(text: str) -> fmpq:
    match = DECIMAL.fullmatch(text)
    if not match:
        raise InputError(f"{text[:40]} is not a finite number")
    sign, whole, part, exponent = match.groups()
    shift = int(exponent or 0) - len(part)
    if len(text) > 100 or abs(shift) > 100:
        DIGITS.check(max(len(whole) + len(part) + max(shift, 0), -shift), "A number")
    digits = fmpz(sign.lstrip("+") + whole + part)
    return fmpq(digits * 10**shift) if shift >= 0 else fmpq(digits, 10**-shift)


def decimal_text(value: fmpq) -> str | None:
    """The number in decimal notation, or None if that would never end."""
    places = value.q.bit_length()
    scaled = abs(value) * fmpz(10) ** places
    if scaled.q != 1:
        return None
    digits = str(scaled).rjust(places + 1, "0")
    return ("-" if value < 0 else "") + f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")


def digits(value: fmpq) -> int:
    return int(value.height_bits() * math.log10(2))


def logarithm(value: fmpq) -> float:
    """The natural logarithm of a positive number, which may lie far outside the range of floats."""
    return math.log(int(value.p)) - math.log(int(value.q))


def exp_text(exponent: float) -> str:
    """e to this power, to six digits, however large or small."""
    return f"{math.exp(exponent):.6g}" if abs(exponent) < 700 else f"{Decimal(exponent).exp(WIDE):.5e}"


def to_float(value: fmpq) -> float:
    """The nearest float, which is infinite for a number too large."""
    try:
        return int(value.p) / int(value.q)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def from_float(value: float) -> fmpq:
    return fmpq(*Fraction(value).as_integer_ratio())


def pairwise_reduce(combine: Callable[[T, T], T], items: Sequence[T]) -> T:
    """Combine in pairs, then pairs of pairs, so that few operands are large."""
    half = len(items) // 2
    return combine(pairwise_reduce(combine, items[:half]), pairwise_reduce(combine, items[half:])) if half else items[0]
