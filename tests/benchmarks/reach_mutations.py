"""Damage sample problems at random, and report each that ends in a traceback or takes too long.

python -m tests.benchmarks.reach_mutations [COUNT [SEED]]

What is still read must also compile, and keep its exact answers when it is written in any format and read again.
"""

import random
import re
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

from liftlab.core import LiftlabError, LimitError
from liftlab.core.files import Source
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.formats.reading import read_problem
from liftlab.core.integration.formats.writing import write_problem
from liftlab.core.integration.formula.model import compile_problem
from tests.benchmarks import reach
from tests.integration.test_language import ALIASES, FORMATS, KNOWN, SMTLIB, UNIT

SCRAPS = [
    *'()[]{}|";,.-^/=<\\\n0e\x00é#!',
    *(
        "let ",
        "mean ",
        "given ",
        "exp",
        "(exp ",
        "not ",
        "real ",
        "int ",
        "null",
        "(pow ",
        "(ite ",
        "abs",
        "true",
        " if ",
    ),
    *("(exit)", "(! ", " :named ", "(define-sort ", "(define-const ", "1e400", "1e-9999", "^999", "9" * 30, "[]", "{}"),
]
TOKEN = re.compile(r"[\w.]+|\s+|.")
PATIENCE = 5


def samples():
    texts = [text for text, _ in KNOWN] + [
        family(5) for family in (reach.cross, reach.xor, reach.dirichlet, reach.road)
    ]
    files = [
        path.read_text("utf-8-sig") for path in Path("tests/integration/files").glob("*.*") if path.stat().st_size < 900
    ]
    written = [write_problem(read_problem(text), form) for text in texts for form in FORMATS[1:]]
    return sorted(
        [*texts * 4, *files, *written, *(text for text, _ in ALIASES * 3), *(UNIT + text for text, _ in SMTLIB * 3)]
    )


def damaged(text, chance):
    tokens = TOKEN.findall(text)
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        at, other = chance.randrange(len(tokens) + 1), chance.randrange(len(tokens) + 1)
        new = chance.choice([[], [chance.choice(SCRAPS)], tokens[other : other + 1], tokens[other : other + 9]])
        tokens[at : at + chance.choice([0, 1, 1, 1, 3])] = new
    return "".join(tokens)


def answers(problem):
    model = compile_problem(problem)
    if model.is_empty or not (exact := Exact(model, Budget(200_000))).z:
        return []
    return [exact.z, *map(exact.probability, model.queries), *map(exact.mean, model.means)]


def outcome(text, form):
    try:
        problem = read_problem(Source("damaged", text))
        found = answers(problem)
        written = write_problem(problem, form)
    except LiftlabError:
        return "refused"
    try:
        assert answers(read_problem(Source("written", written))) == found
    except LimitError:
        return "refused"
    return "answered"


def main(count=20_000, seed=0):
    chance, texts, outcomes = random.Random(seed), samples(), Counter()
    for _ in range(count):
        text, form, start = damaged(chance.choice(texts), chance), chance.choice(FORMATS), time.process_time()
        try:
            outcomes[outcome(text, form)] += 1
            assert time.process_time() - start < PATIENCE, "too slow"
        except Exception:
            outcomes["faults"] += 1
            print(f"{text!r} as {form}\n{traceback.format_exc(limit=-2)}", flush=True)
    print(dict(outcomes))
    return outcomes["faults"]


if __name__ == "__main__":
    sys.exit(bool(main(*map(int, sys.argv[1:]))))
