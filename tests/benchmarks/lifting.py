"""Lifting beside ground runs and other solvers. Both sides start from the same model or file.

mps         a folder of MPS files, such as Netlib's
uai         a folder of UAI models, each with its evidence
gurobi      a Python interpreter that has gurobipy. Its start and its imports are not timed.
"""

import subprocess
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

import highspy
import networkx as nx
import numpy as np
import pytoulbar2
from scipy.sparse import csr_array, random_array

from liftlab.core import lift, marginals, smokers_mln
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.core.lifting.reading import read_model
from liftlab.core.lp.files import write_mps
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.builders import ising, smokers
from liftlab.explorer.labs.lifting.work import warm_up
from tests.benchmarks.harness import Race, Timed

GUROBI = """
import sys, time, gurobipy
environment = gurobipy.Env(params={"OutputFlag": 0})
started = time.perf_counter()
model = gurobipy.read(sys.argv[1], environment)
model.optimize()
print(model.ObjVal, time.perf_counter() - started)
"""
GROUND = "its ground run"


def races(peers, seed):
    warm_up()
    yield from _level_one()
    yield from _large(seed)
    with tempfile.TemporaryDirectory() as folder:
        yield from _programs(peers, seed, Path(folder))
    for path in sorted(peers["uai"].glob("*.uai")) if "uai" in peers else ():
        ours = partial(_lifted, path, f"{path}.evid", level="exact")
        yield Race("exact MAP", path.stem, ours, "toulbar2", partial(_toulbar2, path), _within_rounding, timeout=10)
    for people in (1000, 10**6):
        yield Race(
            "level 0 of an MLN", f"Smokers, {people:,} people", partial(_lifted, smokers_mln(people), atoms="Smokes(1)")
        )
    torn = nx.grid_2d_graph(32, 32)
    signs = np.random.default_rng(seed).choice([-1, 1], len(torn.edges))
    nx.set_edge_attributes(torn, dict(zip(torn.edges, signs, strict=True)), "weight")
    yield Race("cycle relaxation", "grid, 32 × 32, couplings ±1", partial(_lifted, torn, level="cycle"), timeout=10)


def _lifted(model, *files, **options):
    found = lift(model, *files, **options)
    assert found.certified
    return found.objective


def _level_one():
    """Two gains that must not be confused: from lifting, and from solving only the rows that are needed."""
    for name in ("mckay", "frucht"):
        run = partial(_lifted, smokers(named_graph(name)), level=1)
        yield Race("level 1, by lifting", f"Smokers, {name}", run, GROUND, partial(run, ground=True))
    run = partial(_lifted, ising(named_graph("random-regular", n=24), -1), level=1, ground=True)
    yield Race("level 1, by generating rows", "Ising, cubic, 24 nodes", run, "the whole LP", partial(run, whole=True))


def _passed(model, algorithm, ground):
    found = marginals(model, algorithm=algorithm, ground=ground, iterations=100 if algorithm == "mplp" else 1000)
    return float(found.class_beliefs[found.classes[0], 1]) + (found.bound or 0)


def _torus(side):
    nodes = np.arange(side * side).reshape(side, side)
    return Graph.of(side * side, [np.stack([nodes, np.roll(nodes, 1, axis)], -1).reshape(-1, 2) for axis in (0, 1)])


def _large(seed):
    """One observation on the torus, so that its variables do not all start alike."""
    field = float(np.random.default_rng(seed).uniform(0.2, 0.6))
    models = {
        "Ising torus, 100 × 100, one node observed": ising(_torus(100), -0.2, field).observe({0: 1}),
        "Smokers, cubic graph of 100 people": smokers(named_graph("random-regular", n=100, seed=seed)),
    }
    for case, model in models.items():
        yield Race("level 0", case, partial(_lifted, model), GROUND, partial(_lifted, model, ground=True))
        for algorithm in ("bp", "mplp"):
            ours, theirs = (partial(_passed, model, algorithm, ground) for ground in (False, True))
            yield Race(algorithm.upper(), case, ours, GROUND, theirs)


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


def _programs(peers, seed, folder):
    made = {f"steiner{3**dimension}": _steiner(dimension) for dimension in (4, 5, 6)}
    made |= {f"cover{rows}": _random_cover(rows, seed) for rows in (300, 2000)}
    for name, program in made.items():
        (folder / f"{name}.mps").write_text(write_mps(program))
    for path in [*sorted(folder.iterdir()), *(sorted(peers["mps"].glob("*.mps")) if "mps" in peers else ())]:
        found = lift(path)
        job = "LP that folds" if found.lifted.variables < found.ground.variables / 2 else "LP that does not fold"
        yield Race(job, path.stem, partial(_lifted, path), "HiGHS", partial(_highs, path))
        if (
            "gurobi" in peers and 1000 < max(found.ground.variables, found.ground.constraints) < 2000
        ):  # its free licence
            yield Race(job, path.stem, partial(_lifted, path), "Gurobi", partial(_gurobi, peers["gurobi"], path))


def _highs(path):
    solver = highspy.Highs()
    solver.silent()
    solver.readModel(str(path))
    solver.run()
    return solver.getObjectiveValue()


def _gurobi(python, path):
    output = subprocess.run([python, "-c", GUROBI, path], capture_output=True, check=True).stdout
    return Timed(*map(float, output.split()[-2:]))


def _toulbar2(path):
    """It finds the evidence by itself. Its assignment is scored afterwards, off the clock."""
    started = time.perf_counter()
    network = pytoulbar2.CFN()
    network.Read(str(path))
    assignment = network.Solve()[0]
    seconds = time.perf_counter() - started
    return Timed(read_model(path, f"{path}.evid").score(np.array(assignment)), seconds)


def _within_rounding(ours, theirs):
    return abs(ours - theirs) < 1e-4
