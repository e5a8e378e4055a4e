"""Whether a prediction is right, however it is typed, and whether a task's goal is met."""

import math
import re
from decimal import Decimal

from liftlab.explorer.lessons.lesson import Goal, Lesson, Target, fact_named_by
from liftlab.explorer.state.document import Values
from liftlab.explorer.views.text import number

YES_OR_NO = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
FEWEST_DIGITS = 3
"""A decimal of at least so many significant digits is right if it is the answer, rounded."""

_SMALL = """zero one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTS = {word: count for count, word in enumerate(_SMALL.split())} | {"none": 0}
_COUNTS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_FACTORS = {"hundred": 100, "thousand": 1_000, "million": 1_000_000}
_PARTS = {"half": 2, "halves": 2, "third": 3, "thirds": 3, "quarter": 4, "quarters": 4}
_HEDGE = re.compile(r"[<>≤≥≠]|\b(?:not|or|than|over|under|above|below|least|most)\b")
_DIGITS = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?"
_NUMERAL = re.compile(rf"(-?{_DIGITS})(?: ?/ ?({_DIGITS}))? ?(%|per ?cent)?")
_GROUPING = re.compile(r"(?<=\d)[, '](?=\d{3}(?!\d))")


def _in_words(words: list[str]) -> float | None:
    """The number in "six rounds", "one hundred and twenty" or "two thirds"."""
    if not any(word in _COUNTS or word in _FACTORS or word in _PARTS for word in words):
        return None
    whole, last = 0.0, 0.0
    for word in words:
        if word in _COUNTS:
            if last % 10:
                return None  # "two three" is no number
            last += _COUNTS[word]
        elif word == "hundred":
            last = (last or 1) * 100
        elif word in _FACTORS:
            whole, last = whole + (last or 1) * _FACTORS[word], 0
        elif word in _PARTS:
            whole, last = (whole + last or 1) / _PARTS[word], 0
    return -(whole + last) if "minus" in words else whole + last


def _in_digits(text: str) -> tuple[float, float] | None:
    """The text's one number, and half a unit of its last place if it may be a rounded decimal."""
    found = _NUMERAL.findall(re.sub(r"(?:minus|-) ?", "-", text))
    if len(found) != 1:
        return None
    above, below, percent = found[0]
    divisor = float(below or 1) * (100 if percent else 1)
    if not divisor:
        return None
    _, digits, exponent = Decimal(above).as_tuple()
    rounded = "." in above and not below and len(digits) >= FEWEST_DIGITS
    return float(above) / divisor, float(f"0.5e{exponent}") / divisor if rounded else 0.0


def _readings(text: str) -> list[tuple[float, float]]:
    """A comma may group thousands or mark decimals, so "1,250" has two readings."""
    in_words = _in_words(re.findall(r"[a-z]+", text))
    if _HEDGE.search(text):
        return []
    if in_words is not None:
        return [] if re.search(r"\d", text) else [(in_words, 0.0)]
    candidates = (_GROUPING.sub("", text), re.sub(r"(?<=\d),(?=\d)", ".", text))
    return [reading for candidate in candidates if (reading := _in_digits(candidate))]


def _tidy(text: str) -> str:
    return " ".join(re.sub("[−–]", "-", text).casefold().split()).rstrip(".!")


def _as_number(value: object) -> float | None:
    """Exact facts are texts, such as "7/8"."""
    if isinstance(value, str) and _NUMERAL.fullmatch(value) and (reading := _in_digits(value)):
        return reading[0]
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def is_right(prediction: str, truth: object, tolerance: float) -> bool:
    """A number may be typed as 0.5, 1/2, 50%, "six" or "6 rounds". Other answers must match in all but letter case."""
    typed = _tidy(prediction)
    if typed == _tidy(number(truth)):
        return True
    if isinstance(truth, bool):
        return YES_OR_NO.get(typed) is truth
    value = _as_number(truth)
    if value is None:
        return False
    for reading, rounding in _readings(typed):
        slack = tolerance if isinstance(truth, int) else max(tolerance, rounding)
        if math.isclose(reading, value, rel_tol=1e-12, abs_tol=slack):
            return True
    return False


def is_met(lesson: Lesson, goal: Goal, values: Values, tolerance: float) -> bool:
    """Whether the goal's fact, computed for these settings, is within all of its bounds."""

    def resolved(target: Target) -> object:
        name = fact_named_by(target)
        return lesson.fact(name, values) if name else target

    def excess(over: object, under: object) -> float:
        first, second = _as_number(over), _as_number(under)
        if first is None or second is None:
            return 0 if over == under and over is not None else math.inf
        return first - second

    fact = lesson.fact(goal.fact, values)
    floors = [resolved(target) for target in (goal.equals, goal.at_least) if target is not None]
    ceilings = [resolved(target) for target in (goal.equals, goal.at_most) if target is not None]
    excesses = [excess(floor, fact) for floor in floors] + [excess(fact, ceiling) for ceiling in ceilings]
    return all(each <= tolerance for each in excesses)
