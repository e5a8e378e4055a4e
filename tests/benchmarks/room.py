"""The load test: a class works through the three labs while one visitor runs a job that never ends."""

import argparse
import asyncio
import random
import re
import statistics
import sys
from contextlib import suppress

import networkx as nx
import psutil

from liftlab.explorer.state import saved
from tests.benchmarks.client import Client
from tests.browser.driver import serving
from tests.processes import family

MAX_CUT = {
    "graph.name": "random-regular",
    "graph.parameters": {"n": 600, "degree": 7},
    "lifting.model": "ising",
    "lifting.level": "exact",
}
MARK = re.compile(rb"own(\d+)x")


def routine(client, number):
    """Thirteen actions on input that is this visitor's alone, so that no result comes from the cache."""
    chance, mark = random.Random(number), f"own{number}x"
    graph = "".join(f"{mark}{a} {mark}{b}\n" for a, b in nx.random_regular_graph(3, 8, number).edges)
    names = [f"{mark}{place}" for place in range(4)]
    ring = [
        f"abs({a} - {b}) < {chance.randint(20, 40) / 10}" for a, b in zip(names, names[1:] + names[:1], strict=True)
    ]
    problem = "\n".join(
        [f"real {', '.join(names)} in [0, 10]", *ring, f"weight 1 + {names[0]}", f"query {names[1]} < 4"]
    )
    yield client.go("refinement")
    yield client.set("graph.name", "Your own: type or paste")
    yield client.type("graph-text", graph)
    yield client.set("refinement.k", "2-WL")
    yield client.choose("hierarchy")
    yield client.go("lifting")
    yield client.set("lifting.model", "Smokers, as in the paper")
    yield client.set("lifting.smokes", chance.randint(-30, -20) / 10)
    yield client.set("lifting.level", "1")
    yield client.go("integration")
    yield client.type("problem", problem)
    yield client.set("integration.k", 8)
    yield client.choose("problem")


async def student(address, number, pause):
    """Gives the waits, and the faults: errors, and the input of others."""
    chance = random.Random(number)
    async with Client(address) as client:
        for action in routine(client, number):
            await asyncio.sleep(chance.uniform(*pause))
            await action
    seen = {int(each) for each in MARK.findall(client.heard)}
    return client.waits, client.errors + [f"visitor {number} saw the input of {seen}"] * (seen != {number})


async def hog(address):
    async with Client(address) as client:
        await client.go("lifting", f"s={saved.to_link(saved.Saved('lifting', MAX_CUT))}")


async def room(address, numbers, pause, endless):
    hogging = asyncio.create_task(hog(address) if endless else asyncio.Event().wait())
    results = await asyncio.gather(*(student(address, number, pause) for number in numbers))
    faults = [fault for _, faults in results for fault in faults] + ["the endless job ended"] * hogging.done()
    hogging.cancel()
    return [wait for waits, _ in results for wait in waits], faults


def memory(server):
    """The MB of the server and its workers, with shared pages counted once, and their number."""
    sizes = []
    for process in family(server):
        with suppress(psutil.Error):
            sizes.append(process.memory_full_info().pss)
    return round(sum(sizes) / 1e6), len(sizes)


def waited(waits):
    median, slow = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    return f"median {median * 1000:.0f} ms, 95th percentile {slow * 1000:.0f} ms"


async def measure(server, options):
    await room(server.address, [1000], (2, 2), False)  # pages are imported on first use
    alone = [
        wait for number in (1001, 1002) for wait in (await room(server.address, [number], options.pause, False))[0]
    ]
    print(f"alone: {waited(alone)}")
    print("before: {} MB in {} processes".format(*memory(server)))
    crowd = asyncio.create_task(room(server.address, range(options.visitors - 1), options.pause, True))
    peak = (0, 0)
    while not (await asyncio.wait([crowd], timeout=3))[0]:
        peak = max(peak, await asyncio.to_thread(memory, server))
    waits, faults = crowd.result()
    ratio = statistics.median(waits) / statistics.median(alone)
    print(f"{options.visitors} visitors, {len(waits)} actions: {waited(waits)}; {ratio:.2f} times the median alone")
    print("peak: {} MB in {} processes".format(*peak))
    await asyncio.sleep(options.linger)
    print("{} s after they left: {} MB in {} processes".format(options.linger, *memory(server)))
    print("faults:", faults or "none")
    return bool(faults) or ratio > 3


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.room", description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--pause", type=float, nargs=2, default=(3, 10), help="least and most seconds between actions")
    parser.add_argument("--linger", type=int, default=150, help="seconds to wait before the last reading of memory")
    options = parser.parse_args()
    with serving() as server:
        return asyncio.run(measure(server, options))


if __name__ == "__main__":
    sys.exit(main())
