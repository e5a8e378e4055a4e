import os
import pickle
from functools import partial

import psutil
import pytest

from liftlab.core import LimitError, refine
from liftlab.core.files import Source
from liftlab.explorer.jobs import cache
from liftlab.explorer.jobs.pool import Pool
from liftlab.explorer.jobs.worker import InterruptedJobError
from tests.processes import eventually, is_gone


@pytest.fixture
def pool():
    pool = Pool(size=1)
    yield pool
    pool.close()


def finish(job):
    assert job.done.wait(60)
    return job.outcome


def worker_of(pool):
    return psutil.Process(finish(pool.start(os.getpid)).value)


def spin():
    """A loop in C that never looks at signals."""
    return partial(sum, range(10**18))


def test_a_worker_is_another_process_and_is_used_again(pool):
    assert worker_of(pool).pid == worker_of(pool).pid != os.getpid()


def test_a_refusal_comes_back_as_it_was_raised(pool):
    error = finish(pool.start(partial(refine, Source("g", "a b\nb c\nc d\nd e\n"), 11))).error
    assert isinstance(error, LimitError)
    assert "tuples" in str(error)


def test_cancel_ends_the_worker_and_the_next_job_runs(pool):
    worker = worker_of(pool)
    job = pool.start(spin())
    eventually(lambda: worker.nice() > 0)
    queued = pool.start(partial(pow, 2, 10))
    eventually(lambda: "Waiting" in queued.progress.stage)
    job.cancel()
    assert str(finish(job).error) == "Cancelled."
    assert is_gone(worker)
    assert finish(queued).value == 1024


def test_a_worker_that_dies_gives_a_message(pool):
    error = finish(pool.start(partial(os._exit, 1))).error
    assert isinstance(error, InterruptedJobError)
    assert "died" in str(error)
    assert finish(pool.start(partial(pow, 2, 3))).value == 8


def test_an_idle_worker_that_died_is_replaced(pool):
    worker = worker_of(pool)
    worker.kill()
    eventually(lambda: not worker.is_running())
    assert finish(pool.start(partial(pow, 2, 3))).value == 8


def test_a_job_that_outgrows_its_memory_is_ended(pool, monkeypatch):
    monkeypatch.setenv("LIFTLAB_LIMIT_JOB_MEGABYTES", "300")
    assert "job-megabytes allows 300 MB" in str(finish(pool.start(partial(sorted, range(50_000_000)))).error)


def test_a_fault_tells_the_user_no_details(pool):
    error = finish(pool.start(partial(open, "/no/such/secret"))).error
    assert str(error) == "liftlab failed on this input. The details are in its log."


def test_a_prepared_worker_is_kept_and_replaced(pool, monkeypatch):
    monkeypatch.setattr("liftlab.explorer.jobs.pool.IDLE_SECONDS", 0)
    for _ in range(2):
        pool.prepare(partial(os.putenv, "PREPARED", "yes"))
        pool.trim()
        assert finish(pool.start(partial(os.system, 'test "$PREPARED" = yes'))).value == 0
        assert finish(pool.start(partial(os._exit, 1))).error


def test_closing_ends_busy_workers(pool):
    worker = worker_of(pool)
    job = pool.start(pickle.dumps(spin()))
    pool.close()
    assert isinstance(finish(job).error, InterruptedJobError)
    eventually(lambda: is_gone(worker))


def test_the_cache_is_bounded_in_size_and_age(monkeypatch):
    monkeypatch.setenv("LIFTLAB_LIMIT_CACHE_MEGABYTES", "3")
    now = [0]
    store = cache.Cache(lambda: now[0])
    for key in "abc":
        store.put(key, key, 2**20)
    store.get("a")
    store.put("d", "d", 2**20)
    store.put("huge", "huge", 2**22)
    assert [store.get(key) for key in ("a", "b", "c", "d", "huge")] == ["a", None, "c", "d", None]
    now[0] = cache.KEEP_SECONDS - 1
    store.get("a")
    now[0] += 2
    assert [store.get(key) for key in "ac"] == ["a", None]
