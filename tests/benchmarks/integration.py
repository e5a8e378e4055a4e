"""Exact WMI and ReCoIn, from a problem's text to its answers.

They are timed alone: MP-WMI, wmpy and the authors' ReCoIn are made for MathSAT, and their times on Z3 would say little.
"""

import json
import random
from functools import partial

from liftlab.core import wmi
from liftlab.core.files import Source
from liftlab.core.integration.generate import random_problem, shape_edges
from tests.benchmarks.harness import Race


def density(shape, size, seed):
    """After the experiments of MP-WMI: random literals with steep slopes, and squares on a tenth of the atoms.

    An edge has two clauses of two literals. All the clauses hold at one hidden point.
    """
    chance = random.Random(f"{shape} {size} {seed}")
    hidden = [chance.uniform(-1, 1) for _ in range(size)]
    edges = shape_edges(shape, size, chance)

    def real(index):
        return f"(var real x{index})"

    def literal(a, b):
        offset, slope = chance.uniform(-1, 1), chance.uniform(0, 1000) * (chance.random() < 0.6)
        line = f"(const real {offset})"
        line = f"(+ (* (const real {slope}) {real(a)}) {line})" if slope else line
        atom, holds = f"(<= {real(b)} {line})", hidden[b] <= slope * hidden[a] + offset
        return (atom, atom, holds) if chance.random() < 0.5 else (f"(~ {atom})", atom, not holds)

    clauses = [f"(<= (const real -1.0) {real(at)}) (<= {real(at)} (const real 1.0))" for at in range(size)]
    weights = []
    for a, b in edges * 2:
        pair = []
        while not any(holds for *_, holds in pair) or real(a) not in str(pair):
            pair = [literal(a, b), literal(a, b)]
        clauses.append(f"(| {pair[0][0]} {pair[1][0]})")
        for _, atom, _ in pair:
            if chance.random() < 0.1 or not weights:
                terms = (f"(* (const real {chance.uniform(-100, 100)}) {real(b)})" for _ in range(4))
                weights.append(f"(ite {atom} (+ {' '.join(f'(* {t} {t})' for t in terms)}) (const real 1.0))")
    names = [f"x{index}" for index in range(size)]
    return {
        "domain": [[name, "real", [-1, 1]] for name in names],
        "formula": f"(& {' '.join(clauses)})",
        "weights": f"(* {' '.join(weights)})",
        "queries": [literal(*chance.choice(edges))[0] for _ in range(10)],
    }


def _answer(source, method):
    return wmi(source, method=method).ln_z


def races(peers, seed):
    for size in (30, 90):
        for shape in ("star", "snowflake", "path"):
            source = Source("density.json", json.dumps(density(shape, size, seed)))
            yield Race("exact WMI", f"{shape} of {size}, 10 queries", partial(_answer, source, "exact"))
    for shape, size, method in (("ladder", 30, "exact"), ("small world", 30, "auto"), ("small world", 30, "recoin")):
        source = Source("random", random_problem(shape, size, seed))
        yield Race(f"WMI by {method}", f"{shape} of {size}", partial(_answer, source, method))
