"""Typed, named parts of the saved state. A field's name, type and default belong to the saved format."""

import sys
from collections.abc import Iterable
from typing import Annotated, Any, Generic, Literal, TypeVar, cast

import msgspec

from liftlab.core.errors import InputError
from liftlab.explorer.state import document

T = TypeVar("T")
C = TypeVar("C", bound=str | int)
N = TypeVar("N", int, float)

Finite = Annotated[float, msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
Index = Annotated[int, msgspec.Meta(ge=0)]

FIELDS: dict[str, "Field[Any]"] = {}


class Field(Generic[T]):
    """A value of any type that msgspec converts: tuples, dicts, unions, frozen dataclasses and so on.

    The name starts with its section, as in "refinement.k". Changes to a field that only says where the user is
    looking (`undoable=False`) make no undo step.
    """

    def __init__(self, name: str, kind: object, default: T, *, undoable: bool = True) -> None:
        self.name, self.kind, self.default, self.undoable = name, kind, default, undoable
        FIELDS[name] = self

    @property
    def value(self) -> T:
        document.current().consulted.add(self.name)
        return self.peek()

    def peek(self) -> T:
        """The value, for a use that does not show on the screen."""
        return cast(T, document.current().values.get(self.name, self.default))

    def set(self, value: T) -> None:
        """Store the value in the form in which it will be read back, so that what is shown can always be reopened."""
        value = self.parse(msgspec.to_builtins(value))
        if value == self.peek():
            return
        current = document.current()
        if value == self.default:
            del current.values[self.name]
        else:
            current.values[self.name] = value

    def reset(self) -> None:
        self.set(self.default)

    def parse(self, stored: object) -> T:
        try:
            return cast(T, msgspec.convert(stored, self.kind))
        except msgspec.ValidationError as error:
            raise InputError(f"{self.name} has a value that does not fit: {error}") from None


class Keyed(Field[dict[str, T]]):
    """A mapping of which the screen, and so a shared link, needs only some entries."""

    def entry(self, key: str) -> T | None:
        document.current().consulted.add((self.name, key))
        return self.peek().get(key)


class Choice(Field[C]):
    """One of some strings or whole numbers. The first is the default unless another is given."""

    def __init__(self, name: str, options: Iterable[C], default: C | None = None, *, undoable: bool = True) -> None:
        self.options = tuple(options)
        kind = Literal[self.options]  # type: ignore[name-defined]
        super().__init__(name, kind, self.options[0] if default is None else default, undoable=undoable)


class Number(Field[N]):
    """A number from `low` to `high`: whole if the default is an int."""

    def __init__(self, name: str, default: N, low: N, high: N, *, undoable: bool = True) -> None:
        self.low: N = low
        self.high: N = high
        Field.__init__(self, name, Annotated[type(default), msgspec.Meta(ge=low, le=high)], default, undoable=undoable)


class Step(Field[int]):
    """A player's position, from 0. Any value past the end, such as `LAST`, shows the last frame."""

    LAST = 10**9

    def __init__(self, name: str, default: int = 0) -> None:
        super().__init__(name, Index, default, undoable=False)

    def within(self, count: int) -> int:
        return min(self.value, count - 1)
