"""The app's one pool of workers, and what keeps it ready and lean."""

import asyncio
import gc
import os
from functools import partial

from liftlab.explorer.jobs.cache import CACHE
from liftlab.explorer.jobs.pool import Pool
from liftlab.explorer.labs import LABS

POOL = Pool("liftlab.explorer.jobs.preload")
TEND_SECONDS = 10
FIRST_PAGE_SECONDS = 5


def start() -> None:
    """Begin loading the first worker, which then goes on while the server starts."""
    POOL.start(os.getpid)


def _warm_up(lab: str) -> None:
    LABS[lab].module("work").warm_up()


async def tend() -> None:
    """Fill Numba's cache on disk, once the first page is out. Then keep giving back the memory that nobody uses."""
    await asyncio.sleep(FIRST_PAGE_SECONDS)
    for lab in LABS:
        await asyncio.to_thread(POOL.start(partial(_warm_up, lab)).done.wait)
    while True:
        await asyncio.sleep(TEND_SECONDS)
        CACHE.trim()
        POOL.trim()
        gc.collect()


def close() -> None:
    POOL.close()
