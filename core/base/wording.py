"""Counts and quotations in words, the same on the command line and in the app."""

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def counted(number: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def rounded(digits: str) -> str:
    """A whole number of any length: in full, or by its first digits."""
    if len(digits) <= 15:
        return f"{int(digits):,}"
    leading, _, carry = f"{float(f'{digits[0]}.{digits[1:15]}'):.2e}".partition("e")
    return f"≈ {leading} × 10{str(len(digits) - 1 + int(carry)).translate(_RAISED)}"


def shown(text: str) -> str:
    """A piece of the input, as a message quotes it."""
    return f'"{text}"' if len(text) <= 40 else f'"{text[:40]}…"'
