"""Rows of a linear program in mathematical notation."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import overload

from liftlab.core.lp.program import LinearProgram

_TERMS_SHOWN = 12


class LazyNames(Sequence[str]):
    """Names that are made when they are asked for."""

    def __init__(self, count: int, name: Callable[[int], str]) -> None:
        self._numbers, self._name = range(count), name

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, item: int) -> str: ...
    @overload
    def __getitem__(self, item: slice) -> list[str]: ...
    def __getitem__(self, item: int | slice) -> str | list[str]:
        if isinstance(item, slice):
            return [self._name(each) for each in self._numbers[item]]
        return self._name(self._numbers[item])


def find_name(name: str, numbers: Mapping[str, int]) -> int | None:
    """A name's number. μ may be spelt mu, and a comma may have a space after it."""
    spellings = name, re.sub(r"^(mu|µ)\[", "μ[", re.sub(r",\s+", ",", name))
    return next((numbers[word] for word in spellings if word in numbers), None)


def figure(value: float) -> str:
    return f"{value + 0.0:.10g}".replace("-", "−").replace("inf", "∞")


def between(lower: float, middle: str, upper: float) -> str:
    if lower == upper:
        return f"{middle} = {figure(upper)}"
    if math.isinf(upper):
        return f"{middle} is free" if math.isinf(lower) else f"{middle} ≥ {figure(lower)}"
    return f"{middle} ≤ {figure(upper)}" if math.isinf(lower) else f"{figure(lower)} ≤ {middle} ≤ {figure(upper)}"


def row_text(program: LinearProgram, row: int, name: Callable[[int], str] | None = None) -> str:
    """Write out a row of a linear program, with the signs that it has in the matrix.

    Parameters
    ----------
    program : LinearProgram
    row : int
    name : callable, optional
        Gives a column's number its name. By default the program's own names are used.

    Returns
    -------
    str

    Examples
    --------
    >>> from liftlab.core import linear_program, row_text
    >>> row_text(linear_program([1, 1], A_ub=[[2, -1]], b_ub=[3]), 0)
    '2 x0 − x1 ≤ 3'
    """
    name = name or (program.column_names or program.with_names().column_names).__getitem__
    span = slice(program.matrix.indptr[row], program.matrix.indptr[row + 1])
    values, lower, upper = program.matrix.data[span], program.row_lower[row], program.row_upper[row]
    terms = sorted(
        zip(program.matrix.indices[span].tolist(), values.tolist(), strict=True), key=lambda t: (t[1] < 0, t)
    )
    words = [
        f"{'−' if value < 0 else '+'} {'' if abs(value) == 1 else figure(abs(value)) + ' '}{name(column)}"
        for column, value in terms[:_TERMS_SHOWN]
    ]
    if len(terms) > _TERMS_SHOWN:
        words.append(f"+ … ({len(terms) - _TERMS_SHOWN:,} more)")
    return between(lower, " ".join(words).removeprefix("+ ") or "0", upper)
