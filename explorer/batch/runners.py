"""Where tasks run. Both places are an executor's `submit`, so one loop feeds either."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice

from liftlab.core.errors import InputError
from liftlab.explorer.batch.tasks import Task
from liftlab.explorer.jobs.pool import Pool
from liftlab.explorer.jobs.worker import InterruptedJobError, Outcome, attempt

Submit = Callable[[Task], Future[Outcome]]
AHEAD = 256
"""How many tasks are handed over before any has finished."""
CONNECT_SECONDS = 10


@contextmanager
def on_cores(count: int) -> Iterator[Submit]:
    pool = Pool(size=count, demotes=False)

    def run(task: Task) -> Outcome:
        job = pool.start(task)
        job.done.wait()
        return job.outcome

    with ThreadPoolExecutor(count) as threads:
        try:
            yield lambda task: threads.submit(run, task)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            pool.close()


@contextmanager
def on_dask(address: str) -> Iterator[Submit]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs the extra "dask": pip install ".[dask]" in the project\'s folder') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"there is no Dask scheduler at {address}: {error}") from None
    with client:
        executor = client.get_executor(pure=False)
        yield lambda task: executor.submit(attempt, task)


def outcomes(submit: Submit, tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
    """Each task with its outcome, as soon as that is known."""
    waiting = iter(tasks)
    running: dict[Future[Outcome], Task] = {}
    while running := running | {submit(task): task for task in islice(waiting, AHEAD - len(running))}:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            if future.cancelled() or future.exception():
                cause = "the scheduler gave it up" if future.cancelled() else future.exception()
                yield running.pop(future), Outcome(error=InterruptedJobError(f"The task was lost: {cause}"))
            else:
                yield running.pop(future), future.result()
