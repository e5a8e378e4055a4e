"""Exact WMI beside MP-WMI and wmpy, and ReCoIn beside its authors' code. liftlab's time includes reading the file.

--peer wmi-env=PATH       a virtual environment with PySMT, Z3, SymPy, NumPy, SciPy and networkx, for all three
--peer mpwmi=PATH         UCLA-StarAI/mpwmi, branch log-linear-potentials, which has the numeric messages
--peer wmpy=PATH          unitn-sml/wmpy, with
--peer latte=PATH         the folder of LattE's program `integrate`
--peer recoin=PATH        UCLA-StarAI/recoin, with
--peer mpwmi-master=PATH  the master branch of UCLA-StarAI/mpwmi, which it imports
--peer wmi-cases=PATH     a folder of wmi-SHAPE-N.json, to be used in place of generated problems
"""

import json
import math
import os
import random
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from liftlab.core import wmi
from liftlab.core.files import Source
from liftlab.core.integration.generate import random_problem, shape_edges
from tests.benchmarks.harness import Race, Timed

DRIVER = Path(__file__).with_name("integration_peer.py")
TREES = {"star": "star", "snow": "snowflake", "path": "path"}
NEEDS = {"mpwmi": ["mpwmi"], "wmpy": ["wmpy", "latte"], "recoin": ["recoin", "mpwmi-master"]}


def density(shape, size, seed):
    """After the experiments of MP-WMI: random literals with steep slopes, and squares on a tenth of the atoms.

    An edge has two clauses of two literals, or one on a cycle. All the clauses hold at one hidden point.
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
    for a, b in edges * (1 if shape == "cycle" else 2):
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


def ours(stored, method, K=8):
    found = wmi(Source("density.json", json.dumps(stored)), method=method, K=K)
    return [*([found.z] if found.exact else []), *found.probabilities]


def theirs(peers, name, stored, *more):
    folders = [peers[need] / "src" if need == "wmpy" else peers[need] for need in NEEDS[name]]
    paths = os.pathsep.join(map(str, folders))
    environment = os.environ | {"PYTHONPATH": paths, "PATH": paths + os.pathsep + os.environ["PATH"]}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "density.json").write_text(json.dumps(stored))
        command = [peers["wmi-env"] / "bin" / "python", DRIVER, name, "density.json", *map(str, more)]
        output = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return Timed(*json.loads(output.splitlines()[-1]))


def within(relative, absolute):
    def agree(first, second):
        return all(math.isclose(a, b, rel_tol=relative, abs_tol=absolute) for a, b in zip(first, second, strict=True))

    return agree


def no_worse(stored, first, second):
    """Two estimates need not be equal. Ours must be near the exact answer, or at least as near as theirs."""
    exact = ours(stored, "exact")[1:]
    mine, other = (max(abs(a - b) for a, b in zip(each, exact, strict=True)) for each in (first, second))
    return mine <= max(other, 0.01)


def races(peers, seed):
    def problem(shape, size):
        if "wmi-cases" in peers and (file := peers["wmi-cases"] / f"wmi-{shape}-{size}.json").exists():
            return json.loads(file.read_text())
        return density(TREES.get(shape, shape), size, seed)

    def against(name, title, stored, target, agree, *more):
        if not {"wmi-env", *NEEDS[name]} <= peers.keys():
            return {}
        run = partial(theirs, peers, name, stored, *more)
        return {"peer": title, "theirs": run, "target": target, "agree": agree}

    for size in (5, 30, 90):
        for shape in TREES:
            stored = problem(shape, size)
            rival = against("mpwmi", "MP-WMI, numeric", stored, 20, within(1e-4, 1e-6))
            yield Race("exact WMI on trees", f"{shape} of {size}, 10 queries", partial(ours, stored, "exact"), **rival)
    for size in (6, 8, 10):
        stored = problem("cycle", size) | {"queries": []}
        rival = against("wmpy", "wmpy with LattE", stored, 10, within(1e-6, 0))
        yield Race("exact WMI on loops", f"cycle of {size}", partial(ours, stored, "exact"), **rival)
    for size, literals in ((4, 2), (6, 2), (8, 2), (6, 4)):
        stored = problem("cycle", size)
        stored["queries"] = [f"(<= (var real x{index}) (const real 0.25))" for index in range(size)]
        rival = against("recoin", "the authors' code", stored, 100, partial(no_worse, stored), literals)
        yield Race("ReCoIn", f"cycle of {size}, K = {literals}", partial(ours, stored, "recoin", literals), **rival)
    for shape, size, method in (
        ("ladder", 30, "exact"),
        ("small world", 30, "auto"),
        ("small world", 30, "recoin"),
        ("small world", 300, "recoin"),
    ):
        source = Source("random", random_problem(shape, size, seed))
        yield Race(f"WMI by {method}", f"{shape} of {size}", lambda s=source, m=method: wmi(s, method=m).ln_z)
