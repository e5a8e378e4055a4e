"""Warm worker processes, and the jobs that borrow them. Cancelling a job kills its worker."""

import multiprocessing
import os
import pickle
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import psutil

from liftlab.core.limits import JOB_MEGABYTES, WORKERS
from liftlab.core.progress import Progress
from liftlab.explorer.jobs.worker import InterruptedJobError, Outcome, serve

POLL_SECONDS = 0.05
LONG_SECONDS = 1.0
"""After this a job yields the processor to shorter ones, and its worker is not used again."""
IDLE_SECONDS = 60.0
REUSE_MEGABYTES = 600
LONGEST_SOCKET_FOLDER = 64
"""A fork server listens on a socket in the temporary folder, and a socket's path has about 100 bytes at most."""

if sys.platform == "win32":
    _CONTEXT = multiprocessing.get_context("spawn")
    _LOW_PRIORITY = psutil.IDLE_PRIORITY_CLASS
else:
    _FORKS = len(tempfile.gettempdirb()) <= LONGEST_SOCKET_FOLDER
    _CONTEXT = multiprocessing.get_context("forkserver") if _FORKS else multiprocessing.get_context("spawn")
    _LOW_PRIORITY = 19


class _Worker:
    def __init__(self) -> None:
        self.pipe, theirs = _CONTEXT.Pipe()
        self.process = _CONTEXT.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()
        self.demoted = False
        self.idle_since = time.monotonic()

    def megabytes(self) -> int:
        return int(psutil.Process(self.process.pid).memory_info().rss) >> 20

    def demote(self) -> None:
        psutil.Process(self.process.pid).nice(_LOW_PRIORITY)
        self.demoted = True

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Pool:
    def __init__(self, *preload: str, size: int | None = None, demotes: bool = True) -> None:
        """`preload` names modules to import once, before workers are forked, so that a new worker is ready at once.

        `size` is the most jobs at once, by default the limit `workers`. With `demotes`, long jobs yield to short ones.
        """
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # workers inherit it: they share the cores as it is
        self._preload, self._size, self._demotes = list(preload), size, demotes
        self._idle: list[_Worker] = []
        self._busy = 0
        self._prepared: _Worker | None = None
        self._changed = threading.Condition()
        self._closed = False

    def start(self, call: Callable[[], object] | bytes) -> "Job":
        """Start a picklable call, such as a `partial` of a top-level function, or the pickle of one."""
        return Job(self, call if isinstance(call, bytes) else pickle.dumps(call), self._demotes)

    def prepare(self, call: Callable[[], object]) -> None:
        """See to it that one worker has run `call`, and so has loaded what is slow to load. It is lent first."""
        if not self._prepared or self._prepared.demoted or self._prepared.pipe.closed:
            job = Job(self, pickle.dumps(call), demotes=False)
            job.done.wait()
            self._prepared = job.worker

    def borrow(self) -> _Worker | None:
        """A worker, or None if all that the limit allows stay busy for a moment."""
        with self._changed:
            if not self._changed.wait_for(lambda: self._busy < (self._size or WORKERS.value), POLL_SECONDS):
                return None
            self._busy += 1
            self._idle.sort(key=lambda worker: worker is self._prepared)
            while self._idle:
                if (worker := self._idle.pop()).process.is_alive():
                    return worker
                worker.end()
        try:
            _CONTEXT.set_forkserver_preload(self._preload)
            return _Worker()
        except (EOFError, OSError) as error:
            self.give_back(None)
            raise InterruptedJobError(f"No worker process could be started: {error}") from None

    def give_back(self, worker: _Worker | None) -> None:
        with self._changed:
            self._busy -= 1
            if worker:
                worker.idle_since = time.monotonic()
                self._idle.append(worker)
            self._changed.notify_all()

    def trim(self) -> None:
        """End the workers that nobody has needed for a while, which returns their memory."""
        with self._changed:
            for worker in list(self._idle):
                unused = worker is not self._prepared and time.monotonic() - worker.idle_since > IDLE_SECONDS
                if unused or self._closed:
                    self._idle.remove(worker)
                    worker.end()

    @property
    def closed(self) -> bool:
        return self._closed

    def close(self) -> None:
        """Cancel every job and end every worker."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: self._busy == 0)
            self.trim()


class Job:
    """One call, watched by a thread. `outcome` is set once `done` is."""

    def __init__(self, pool: Pool, call: bytes, demotes: bool) -> None:
        self.worker: _Worker | None = None
        self.progress = Progress("Working")
        self.outcome = Outcome()
        self.size = 0
        self.started = time.monotonic()
        self.done = threading.Event()
        self._pool, self._demotes = pool, demotes
        self._cancelled = False
        threading.Thread(target=self._run, args=(call,), daemon=True).start()

    def cancel(self) -> None:
        self._cancelled = True

    def _run(self, call: bytes) -> None:
        try:
            while not (worker := self._pool.borrow()):
                self.progress = Progress("Waiting for a free worker")
                self._check_cancelled()
            self.worker, self.progress = worker, Progress("Working")
            self._run_on(worker, call)
        except InterruptedJobError as error:
            self.outcome = Outcome(error=error)
        except (EOFError, OSError, psutil.Error):
            self.outcome = Outcome(error=InterruptedJobError("The worker process died, perhaps for lack of memory."))
        finally:
            self.done.set()

    def _run_on(self, worker: _Worker, call: bytes) -> None:
        reusable = False
        try:
            worker.pipe.send_bytes(call)
            self.outcome = self._follow(worker)
            with suppress(psutil.Error):
                reusable = not worker.demoted and worker.megabytes() < REUSE_MEGABYTES
        finally:
            if not reusable:
                worker.end()
            self._pool.give_back(worker if reusable else None)

    def _follow(self, worker: _Worker) -> Outcome:
        sent = time.monotonic()
        while True:
            if worker.pipe.poll(POLL_SECONDS):
                data = worker.pipe.recv_bytes()
                message: Progress | Outcome = pickle.loads(data)  # our own worker's bytes, never a user's
                if isinstance(message, Outcome):
                    self.size = len(data)
                    return message
                so_far = self.progress.so_far if message.so_far is None else message.so_far
                self.progress = replace(message, so_far=so_far)
            self._check_cancelled()
            if worker.megabytes() > JOB_MEGABYTES.value:
                raise InterruptedJobError(
                    f"The job ran out of memory: the limit {JOB_MEGABYTES.name} allows {JOB_MEGABYTES.value:,} MB. "
                    "Try a smaller input."
                )
            if self._demotes and not worker.demoted and time.monotonic() - sent > LONG_SECONDS:
                worker.demote()

    def _check_cancelled(self) -> None:
        if self._cancelled or self._pool.closed:
            so_far = f" So far: {self.progress.partial}" if self.progress.partial else ""
            raise InterruptedJobError(f"Cancelled.{so_far}")
