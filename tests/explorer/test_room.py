import asyncio
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks.room import room
from tests.browser.driver import serving


def test_visitors_at_once_get_no_error_and_only_their_own_input():
    # The browser tests keep an event loop running on the main thread.
    with serving() as server, ThreadPoolExecutor() as threads:
        visit = asyncio.wait_for(room(server.address, range(4), (0, 0), endless=True), 300)
        waits, faults = threads.submit(asyncio.run, visit).result()
    assert (len(waits), faults) == (52, [])
