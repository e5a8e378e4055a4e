"""How long computations say where they are, without knowing who listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class Progress:
    stage: str
    partial: str = ""
    fraction: float | None = None
    so_far: object = None
    """A result that can stand in for the final one if the job is stopped now, such as a wider estimate."""


_listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("progress listener", default=None)


def report(stage: str, partial: str = "", fraction: float | None = None, so_far: object = None) -> None:
    """Announce the stage, the result so far (such as "round 3: 40 classes") and, if known, the share done."""
    if listener := _listener.get():
        listener(Progress(stage, partial, fraction, so_far))


@contextmanager
def listening(listener: Callable[[Progress], None]) -> Iterator[None]:
    """Hear how the jobs inside a `with` block are getting on.

    Parameters
    ----------
    listener : callable
        Called with each report, which has a `stage`, the `partial` result in words, and the `fraction` done if known.

    Examples
    --------
    >>> from liftlab.core import listening, named_graph, refine
    >>> with listening(lambda progress: print(progress.stage)):
    ...     result = refine(named_graph("petersen"))
    Colour refinement
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def presenting(present: Callable[[Any], object]) -> Iterator[None]:
    """Turn each result so far that the block reports into the kind of result that its caller returns."""
    outer = _listener.get()

    def forward(progress: Progress) -> None:
        if outer:
            outer(progress if progress.so_far is None else replace(progress, so_far=present(progress.so_far)))

    with listening(forward):
        yield
