"""How long computations say where they are, without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    stage: str
    partial: str = ""
    fraction: float | None = None


_listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("progress listener", default=None)


def report(stage: str, partial: str = "", fraction: float | None = None) -> None:
    """Announce the stage, the result so far (such as "round 3: 40 classes") and, if known, the share done."""
    if listener := _listener.get():
        listener(Progress(stage, partial, fraction))


@contextmanager
def listening(listener: Callable[[Progress], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
