"""Lifted inference beside ground runs. `--peer qap8=PATH` adds Netlib's qap8.mps, which is not part of the project.

HiGHS is timed on a ground LP that is already built, and liftlab from the model to a certified answer.
"""

import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, random_array

from liftlab.core import lift, marginals
from liftlab.core.files import Source
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.core.lifting.reading import read_model
from liftlab.core.lifting.relaxations.valid_classes import ground_relaxation
from liftlab.core.lp.files import write_mps
from liftlab.core.lp.program import LinearProgram
from liftlab.core.lp.solving import solve
from liftlab.core.models.builders import ising, smokers
from liftlab.explorer.labs.lifting.work import warm_up
from tests.benchmarks.harness import Race, Timed


def races(peers, seed):
    warm_up()
    for name in ("mckay", "frucht"):
        model = smokers(named_graph(name))
        ours, theirs = partial(_lifted, model, level=1), partial(_highs_on_ground, model, 1)
        yield Race("level 1", f"Smokers, {name}", ours, "HiGHS", theirs, 100, timeout=30)
    yield from _large(seed)
    yield from _programs(peers, seed)
    with tempfile.TemporaryDirectory() as folder:
        yield from _files(seed, Path(folder))


def _lifted(model, *files, **options):
    found = lift(model, *files, **options)
    assert found.certified
    return found.objective


def _highs(program):
    return solve(program).objective


def _highs_on_ground(model, level):
    program = ground_relaxation(model, level).program
    began = time.perf_counter()
    return Timed(_highs(program), time.perf_counter() - began)


def _passed(model, algorithm, ground):
    found = marginals(model, algorithm=algorithm, ground=ground, iterations=100 if algorithm == "mplp" else 1000)
    return float(found.class_beliefs[found.classes[0], 1]) + (found.bound or 0)


def _torus(side):
    nodes = np.arange(side * side).reshape(side, side)
    return Graph.of(side * side, [np.stack([nodes, np.roll(nodes, 1, axis)], -1).reshape(-1, 2) for axis in (0, 1)])


def _large(seed):
    field = float(np.random.default_rng(seed).uniform(0.2, 0.6))
    for power, side, people in ((5, 225, 224), (6, 707, 707)):
        makers = {
            "Ising torus": lambda side=side: ising(_torus(side), -0.2, field),
            "Smokers, cubic graph": lambda n=people: smokers(named_graph("random-regular", n=n + n % 2, seed=seed)),
        }
        for name, make in makers.items():
            model, case = make(), f"{name}, 1e{power} factors"
            theirs = partial(_highs_on_ground, model, 0)
            yield Race("level 0", case, partial(_lifted, model), "HiGHS", theirs, 20, timeout=30)
            for algorithm in ("bp", "mplp"):
                ours, theirs = (partial(_passed, model, algorithm, ground) for ground in (False, True))
                yield Race(algorithm.upper(), case, ours, "its ground run", theirs, 20)


def _cover(matrix, cost):
    height, width = matrix.shape
    bounds = np.zeros(width), np.ones(width), np.ones(height), np.full(height, np.inf)
    return LinearProgram(csr_array(matrix), cost, *bounds, maximise=False)


def _steiner(dimension):
    """Meet each line of the affine space over three elements."""
    points = np.array(list(product(range(3), repeat=dimension)))
    one, other = np.triu_indices(len(points), 1)
    third = -(points[one] + points[other]) % 3 @ 3 ** np.arange(dimension)[::-1]
    lines = np.column_stack([one, other, third])[third > other]
    matrix = csr_array((np.ones(lines.size), lines.ravel(), 3 * np.arange(len(lines) + 1)))
    return _cover(matrix, np.ones(len(points)))


def _random_cover(rows, seed):
    chance = np.random.default_rng(seed)
    matrix = random_array((rows, 2 * rows), density=10 / rows, rng=chance, data_sampler=lambda size: np.ones(size))
    return _cover(matrix, chance.integers(1, 20, 2 * rows).astype(float))


def _programs(peers, seed):
    symmetric = {f"Steiner cover, {3**dimension} points": _steiner(dimension) for dimension in (4, 5, 6)}
    if "qap8" in peers:
        symmetric["qap8"] = read_model(peers["qap8"])
    for case, program in symmetric.items():
        yield Race("symmetric LP", case, partial(_lifted, program), "HiGHS", partial(_highs, program), 10, timeout=30)
    for rows in (300, 2000):
        program = _random_cover(rows, seed)
        ours, theirs = partial(_lifted, program), partial(_highs, program)
        yield Race("LP that does not fold", f"random cover, {rows:,} rows", ours, "HiGHS", theirs, 0.91)


def _files(seed, folder):
    """From a file to the answer."""
    graph = _torus(225)
    scopes = "".join(f"2 {u} {v}\n" for u, v in graph.edges.tolist())
    (folder / "torus.uai").write_text(
        f"MARKOV\n{graph.n}\n{'2 ' * graph.n}\n{graph.m}\n{scopes}" + "4 1 2 2 1\n" * graph.m
    )
    yield Race("level 0 from a file", "UAI, 1e5 factors", partial(_lifted, folder / "torus.uai"))
    network = "Friends(p, p)\nSmokes(p)\n-0.5 Smokes(x)\n1.1 Friends(x, y) => (Smokes(x) <=> Smokes(y))"
    arcs = named_graph("random-regular", n=1000, seed=seed).as_directed().edges.tolist()
    facts = Source("friends.db", "".join(f"Friends(P{x}, P{y})\n" for x, y in arcs))
    yield Race("level 0 from a file", "MLN, 1e6 groundings", partial(_lifted, Source("s.mln", network), facts))
    (folder / "steiner.mps").write_text(write_mps(_steiner(6)))
    yield Race("LP from a file", "MPS, 88,452 rows", partial(_lifted, folder / "steiner.mps"))
