"""What runs inside a worker process: take a call, report its progress, send its outcome."""

import errno
import multiprocessing
import os
import pickle
import signal
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection

from liftlab.core.errors import LiftlabError
from liftlab.core.progress import Progress, listening

REPORT_SECONDS = 0.1


class InterruptedJobError(LiftlabError):
    """A job that ended for a reason other than its input, so that running it again may help."""


@dataclass(frozen=True)
class Outcome:
    value: object = None
    error: LiftlabError | None = None


def serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send_bytes(_run(pipe.recv_bytes(), pipe))
    except (EOFError, OSError):
        return


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(call: bytes, pipe: Connection) -> bytes:
    last = Progress("")
    due = 0.0

    def forward(progress: Progress) -> None:
        nonlocal last, due
        if time.monotonic() >= due or progress.stage != last.stage or progress.so_far is not None:
            pipe.send(progress)
            last, due = progress, time.monotonic() + REPORT_SECONDS

    with listening(forward):
        outcome = attempt(lambda: pickle.loads(call)())
    return pickle.dumps(outcome, pickle.HIGHEST_PROTOCOL)


def attempt(call: Callable[[], object]) -> Outcome:
    """The call's value, or an error that its user may read. A fault's traceback goes only to the log."""
    try:
        return Outcome(call())
    except LiftlabError as refusal:
        return Outcome(error=refusal)
    except MemoryError:
        return Outcome(error=InterruptedJobError("The job ran out of memory. Try a smaller input."))
    except Exception as fault:
        if isinstance(fault, OSError) and fault.errno == errno.ENOSPC:
            return Outcome(error=InterruptedJobError("The job stopped because the disk is full."))
        traceback.print_exc()
        return Outcome(error=InterruptedJobError("liftlab failed on this input. The details are in its log."))
