import asyncio
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from liftlab.explorer.catalogue import LABS
from liftlab.explorer.state import saved
from tests.benchmarks.client import Client
from tests.browser.driver import serving
from tests.explorer.states import random_state


async def errors_of(address, lab, state):
    async with Client(address) as client:
        with suppress(TimeoutError):  # some states ask for a long job
            await asyncio.wait_for(client.go(lab, f"s={saved.to_link(saved.Saved(lab, state))}"), 5)
    return client.errors, len(client.waits)


@pytest.mark.parametrize("lab", LABS)
def test_any_link_gives_a_page_or_a_refusal(lab):
    answered = 0
    with serving() as server, ThreadPoolExecutor() as threads:
        for seed in range(40):
            state = random_state(lab, random.Random(seed))
            errors, runs = threads.submit(asyncio.run, errors_of(server.address, lab, state)).result()
            assert not [error for error in errors if error == "an exception" or "liftlab failed" in error], state
            answered += runs
    assert answered > 20
