"""Damage the samples at random for a long time: `python -m tests.graphs.mutate [SECONDS] [SEED]`.

Every mutant must be read or refused, quickly. This is no part of the test suite.
"""

import random
import signal
import sys
import time
import traceback
from contextlib import suppress

import networkx as nx

from liftlab.core import LiftlabError, Source, as_graph, read_graphs
from liftlab.core.graphs.formats.known import FORMATS
from tests.graphs.samples import RICH, WRITERS

PIECES = [*"\n \t,;\"'#*%[](){}<>/\\-.:=|019~é²٣\x0c\u2028", "", "--", "->", "null", "nan", "9" * 20, "1e999", "\n\n"]
COLOURS = ["node,colour\na,red\nb,1", "Id;Label;Class\na;x;1\n", 'a "dark red"\n# x\nb 2', ",0\na,1\n"]
SLOW_SECONDS = 2


def mutant(text, others, chance):
    for _ in range(chance.randint(1, 5)):
        start, other = chance.randint(0, len(text)), chance.choice(others)
        end, at = start + chance.choice([0, 0, 1, 1, 2, 8, 40]), chance.randrange(len(other))
        repeated = text[start:end] * chance.choice([2, 2, 3, 50, 2000])
        text = text[:start] + chance.choice([*chance.sample(PIECES, 4), other[at : at + 12], repeated]) + text[end:]
    return text


def attempt(samples, chance):
    """A mutant, and the call that reads it."""
    choices = {}
    if chance.random() < 0.2:
        choices = {
            "header": chance.choice([None, True, False]),
            "columns": chance.choice([None, ("2", "1"), ("a", "3")]),
        }
    texts = [text for _, text in samples]
    if chance.random() < 0.1:
        colours = Source("colours", mutant(chance.choice(COLOURS), texts, chance), **choices)
        return colours, lambda: [as_graph([("a", "b")], colours=colours)]
    name, text = chance.choice(samples)
    format = chance.choice(list(FORMATS)) if chance.random() < 0.1 else None
    source = Source(chance.choice([name, "pasted"]), mutant(text, texts, chance), format, **choices)
    return source, lambda: read_graphs(source)


def too_slow(*_):
    raise TimeoutError


def main(seconds=600, seed=0):
    signal.signal(signal.SIGVTALRM, too_slow)
    samples = [*RICH.items(), *((name, write(nx.bull_graph())) for (_, name), write in WRITERS.items())]
    chance, faults, count = random.Random(seed), {}, 0
    while time.process_time() < seconds:
        source, call = attempt(samples, chance)
        count, fault = count + 1, ""
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW_SECONDS)
        try:
            with suppress(LiftlabError):
                for graph in call():
                    assert graph.n > graph.edges.max(initial=-1)
                    assert graph.n > 10_000 or len(set(graph.names)) == graph.n
        except Exception:
            fault = "".join(traceback.format_exc().splitlines(keepends=True)[-4:])
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if fault and faults.setdefault(fault[:150], source) is source:
            print(fault, repr(source)[:400], sep="\n", flush=True)
    print(f"{count:,} mutants, {len(faults)} kinds of fault")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
