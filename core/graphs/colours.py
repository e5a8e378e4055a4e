"""Any value as a colour: a text that equal values share and unequal ones do not, in any graph and in any run."""

import ast
import dataclasses
import hashlib
import math
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError

LONGEST = 100
_LIKE_ANOTHER_VALUE = re.compile(r"""[('"{<]|(-?\d[-+\d./e]*|nan|-?inf|None)?\Z""")


class _Text(str):
    """A colour's text whose value cannot be had back, and which is still that colour."""


def colour_value(text: str) -> object:
    """A value whose `colour_text` is this."""
    if not _LIKE_ANOTHER_VALUE.match(text) and len(text) <= LONGEST:
        return text
    with suppress(ValueError, SyntaxError, TypeError, InputError):
        if "\\" not in text and (value := ast.literal_eval(text[:LONGEST])) is not None and colour_text(value) == text:
            return value
    return _Text(text)


def colour_text(value: object) -> str:
    """Numbers are equal as in Python, and lists, tuples and arrays if their items are. A word stands for itself.

    A long text gives way to its start and its SHA-256.
    """
    if isinstance(value, _Text):
        return str(value)
    text = str.__str__(value) if isinstance(value, str) and not _LIKE_ANOTHER_VALUE.match(value) else _spelt(value)
    if len(text) <= LONGEST:
        return text
    return f"{text[:40]}… {hashlib.sha256(text.encode(errors='backslashreplace')).hexdigest()}"


def _spelt(value: Any) -> str:
    if isinstance(value, int | float):
        return _number(value)
    if isinstance(value, str):
        return str.__repr__(value)
    if isinstance(value, Fraction | Decimal | np.floating):
        return _number(value)
    if hasattr(value, "toarray"):
        return _spelt(value.toarray().squeeze())
    if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "biuf":
        return f"({', '.join(map(_number, value.tolist()))})"
    if hasattr(value, "tolist") and not isinstance(value, np.complexfloating):
        return _spelt(value.tolist())
    if isinstance(value, Mapping):
        return "{" + ", ".join(sorted(f"{_spelt(key)}: {_spelt(item)}" for key, item in value.items())) + "}"
    if isinstance(value, Set):
        return "{" + ", ".join(sorted(map(_spelt, value))) + "}"
    if isinstance(value, bytes | date | time | Enum):
        return f"<{value!r}>"
    if isinstance(value, Sequence):
        return f"({', '.join(map(_spelt, value))})"
    if isinstance(value, complex | np.complexfloating):
        return f"<{_spelt(value.real)} + {_spelt(value.imag)}i>" if value.imag else _spelt(value.real)
    if dataclasses.is_dataclass(value):
        compared = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
        return f"<{type(value).__qualname__}{_spelt(compared)}>"
    if value is None:
        return "None"
    raise InputError(f"a colour is a number, a text, or a list, array or set of these, not a {type(value).__name__}")


@lru_cache(maxsize=4096, typed=True)
def _number(value: Any) -> str:
    if not isinstance(value, int | Fraction) and not math.isfinite(value):
        return repr(float(value))
    exact = Fraction(*value.as_integer_ratio())
    if exact.denominator == 1:
        return str(exact.numerator)
    return repr(float(exact)) if float(exact) == exact else str(exact)


def colours_in_order(values: Iterable[object]) -> dict[int, str]:
    """The colours of nodes 0, 1, …, of which those with None have none."""
    plain: dict[object, str] = {}
    colours = {}
    for node, value in enumerate(values):
        if type(value) in (int, str):
            colours[node] = plain.get(value) or plain.setdefault(value, colour_text(value))
        elif value is not None:
            colours[node] = colour_text(value)
    return colours


def as_array(given: Any) -> Any:
    """A tensor of PyTorch, a sparse matrix or the like as a NumPy array."""
    if hasattr(given, "detach"):
        given = given.detach().cpu()
    return np.asarray(given.toarray() if hasattr(given, "toarray") else given)


def rows_of(given: Any, count: int, what: str) -> Sequence[object]:
    """One value for each of `count` nodes or edges, from a sequence, an array, or a matrix with a row for each."""
    if hasattr(given, "shape"):
        array = as_array(given)
        if array.ndim == 2 and array.shape[1] == 1:
            array = array[:, 0]
        given = array.tolist() if array.ndim < 2 else list(array)
    if not isinstance(given, Sequence):
        raise InputError(f"give the {what}s' colours as a mapping, a list or a matrix, not a {type(given).__name__}")
    if len(given) != count:
        raise InputError(f"the graph has {counted(count, what)}, and {counted(len(given), 'colour')} came with it")
    return given
