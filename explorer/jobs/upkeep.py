"""The app's one pool of workers, and what keeps it ready and lean."""

import asyncio
import gc
import os

from liftlab.explorer.catalogue import LABS
from liftlab.explorer.jobs.cache import CACHE
from liftlab.explorer.jobs.pool import Pool

POOL = Pool("liftlab.explorer.jobs.preload")
TEND_SECONDS = 10
FIRST_PAGE_SECONDS = 5


def start() -> None:
    """Begin loading the first worker, which then goes on while the server starts."""
    POOL.start(os.getpid)


def _warm_up() -> None:
    for lab in LABS.values():
        lab.module("work").warm_up()


async def tend() -> None:
    """Once the first page is out, keep one worker ready for large jobs, and give back the memory that nobody uses."""
    await asyncio.sleep(FIRST_PAGE_SECONDS)
    # On a first run this compiles, so it goes as an ordinary job, which yields to visitors.
    await asyncio.to_thread(POOL.start(_warm_up).done.wait)
    while True:
        await asyncio.to_thread(POOL.prepare, _warm_up)
        await asyncio.sleep(TEND_SECONDS)
        CACHE.trim()
        POOL.trim()
        gc.collect()


def close() -> None:
    POOL.close()
