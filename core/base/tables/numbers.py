"""Numbers as people write them, with decimal commas and grouped digits."""

import math
import re

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GROUPED_WITH_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+,\d+")
_GROUPED_WITH_SPACES = re.compile(r"[+-]?[1-9]\d{0,2}(\s\d{3})+([.,]\d+)?")


def number(text: str, decimal_comma: bool = False) -> float:
    """The finite number that a person means by `text`. Raises `ValueError` with the reason why there is none."""
    plain = text.replace("−", "-")
    if (" " in plain or not plain.isascii()) and _GROUPED_WITH_SPACES.fullmatch(plain):
        plain, decimal_comma = "".join(plain.split()), True
    if "," in plain:
        if _GROUPED_WITH_POINTS.fullmatch(plain):
            plain = plain.replace(".", "")
        elif _GROUPED.fullmatch(plain) and ("." in plain or plain.count(",") > 1):
            plain = plain.replace(",", "")
        elif _GROUPED.fullmatch(plain) and not decimal_comma:
            raise ValueError("could have a decimal comma or a thousands separator: write it without the comma")
        plain = plain.replace(",", ".")
    try:
        value = float(plain)
    except ValueError:
        raise ValueError("is not a number") from None
    if not math.isfinite(value) or "_" in plain:
        raise ValueError("is not a finite number")
    return value


def is_number(text: str) -> bool:
    try:
        number(text, decimal_comma=True)
    except ValueError:
        return False
    return True


def is_count(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 30
