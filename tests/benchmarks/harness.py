"""Time liftlab and a peer side by side on one input, each in a forked process, and check that they agree."""

import math
import multiprocessing
import resource
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

REPEATS = 5
REPEAT_SECONDS = 1.0


@dataclass(frozen=True)
class Timed:
    """What a contestant returns if it times itself, such as a program whose start-up and reading should not count."""

    answer: object
    seconds: float


def close(ours, theirs):
    if isinstance(ours, float) or isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=1e-6)
    return ours == theirs


@dataclass(frozen=True)
class Race:
    """`ours` and `theirs` take no arguments and return a small answer. With no `peer`, liftlab is timed alone."""

    job: str
    case: str
    ours: Callable
    peer: str = ""
    theirs: Callable | None = None
    agree: Callable = close
    timeout: float = 60.0
    """After this a contestant is stopped, and its time is a lower bound."""


@dataclass(frozen=True)
class Run:
    seconds: float
    finished: bool = False
    answer: object = None
    megabytes: float | None = None
    """How much the process's peak memory grew, or the peak of a program that it ran, if that can be told."""


def _contest(contestant, pipe):
    before = psutil.Process().memory_info().rss
    times, spent = [], 0.0
    # The first run also loads libraries and compiled code, so any contestant that can afford it gets another.
    while len(times) < REPEATS and spent < REPEAT_SECONDS * (1 if len(times) > 1 else 5):
        started = time.perf_counter()
        answer = contestant()
        elapsed = time.perf_counter() - started
        timed = answer if isinstance(answer, Timed) else Timed(answer, elapsed)
        spent += elapsed
        times.append(timed.seconds)
        own, others = (
            resource.getrusage(who).ru_maxrss << 10 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        )
        grown = max(own - before, 0) / 1e6
        # A program's peak starts at that of the process that forked it, so only a larger one tells anything.
        pipe.send(
            Run(min(times), True, timed.answer, others / 1e6 if others > 1.05 * own else None if others else grown)
        )


def measure(contestant, timeout):
    """The best of a few runs."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_contest, args=(contestant, theirs))
    process.start()
    theirs.close()
    run = Run(timeout)
    try:
        while ours.poll(timeout):
            run = ours.recv()
    except EOFError:
        if not run.finished:
            raise RuntimeError("the contestant failed; its traceback is above") from None
    finally:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        process.kill()
        process.join()
    return run
