"""One line of progress on a terminal, for jobs that take a while."""

import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from liftlab.core.progress import Progress, listening

REDRAW_SECONDS = 0.5


@contextmanager
def showing_progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    latest = [Progress("Working")]
    done, started = threading.Event(), time.monotonic()

    def draw() -> None:
        while not done.wait(REDRAW_SECONDS):
            now = latest[0]
            share = "" if now.fraction is None else f"{now.fraction:.0%}"
            line = "  ".join(filter(None, [f"{time.monotonic() - started:.0f} s", now.stage, share, now.partial]))
            print(f"\r{line[: shutil.get_terminal_size().columns - 1]}\033[K", end="", file=sys.stderr, flush=True)
        print("\r\033[K", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=draw, daemon=True)
    thread.start()
    try:
        with listening(lambda progress: latest.__setitem__(0, progress)):
            yield
    finally:
        done.set()
        thread.join()
