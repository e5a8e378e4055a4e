"""The constants of one type. A range of numbers is never spelt out."""

import re
from collections.abc import Iterator

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.limits import CONSTANTS, GROUNDINGS

_NUMERAL = re.compile(r"0|-?[1-9][0-9]{0,17}")


class Domain:
    """Constants, numbered from 0 in the order in which they were added."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._names: dict[int, str] = {}
        self._ranges: dict[int, range] = {}
        """Each range under the number of its first constant."""
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, number: int) -> str:
        if number in self._names:
            return self._names[number]
        for first, span in self._ranges.items():
            if 0 <= number - first < len(span):
                return str(span[number - first])
        raise IndexError(number)

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))

    def names(self, numbers: Ints) -> list[str]:
        distinct, places = np.unique(numbers, return_inverse=True)
        names: list[str] = np.array([self[number] for number in distinct.tolist()], object)[places].tolist()
        return names

    def find(self, name: str) -> int | None:
        if name in self._numbers:
            return self._numbers[name]
        if self._ranges and _NUMERAL.fullmatch(name):
            for first, span in self._ranges.items():
                if int(name) in span:
                    return first + span.index(int(name))
        return None

    def add(self, name: str) -> int:
        """The constant's number, whether it is new or not."""
        if (number := self.find(name)) is None:
            number, self._size = self._size, self._size + 1
            self._numbers[name], self._names[number] = number, name
        return number

    def add_range(self, span: range) -> None:
        CONSTANTS.check(self._size + len(span), "This domain")
        if any(max(span.start, other.start) < min(span.stop, other.stop) for other in self._numerals()):
            GROUNDINGS.check(len(span), "A range that repeats earlier constants")
            for value in span:
                self.add(str(value))
        elif span:
            self._ranges[self._size] = span
            self._size += len(span)

    def _numerals(self) -> list[range]:
        single = (int(name) for name in self._numbers if _NUMERAL.fullmatch(name))
        return [*self._ranges.values(), *(range(value, value + 1) for value in single)]

    def resized(self, size: int) -> "Domain":
        """A copy with the first `size` constants, or with as many new numbers after the last as it takes."""
        copy = Domain()
        copy._size = min(size, self._size)
        copy._names = {number: name for number, name in self._names.items() if number < size}
        copy._numbers = {name: number for number, name in copy._names.items()}
        copy._ranges = {first: span[: size - first] for first, span in self._ranges.items() if first < size}
        if size > self._size:
            start = max((span.stop for span in self._numerals()), default=self._size + 1)
            copy.add_range(range(start, start + size - self._size))
        return copy

    def copy(self) -> "Domain":
        return self.resized(self._size)
