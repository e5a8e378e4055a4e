"""The app's one pool of workers, and what keeps it ready and lean."""

import asyncio
import gc
import os

from liftlab.explorer.jobs.cache import CACHE
from liftlab.explorer.jobs.pool import Pool

POOL = Pool("liftlab.explorer.jobs.preload")
TEND_SECONDS = 10


def start() -> None:
    """Begin loading the first worker, which then goes on while the server starts."""
    POOL.start(os.getpid)


async def tend() -> None:
    """Give back the memory of results, workers and pages that nobody uses any more."""
    while True:
        await asyncio.sleep(TEND_SECONDS)
        CACHE.trim()
        POOL.trim()
        gc.collect()


def close() -> None:
    POOL.close()
