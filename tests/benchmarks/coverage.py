"""How often the sampler's 95 % intervals hold the truth, as a Markdown table: python -m tests.benchmarks.coverage."""

import argparse
import json
import subprocess
import time
from pathlib import Path

import numpy as np

from liftlab.core import read_problem, wmi
from liftlab.core.integration.formula.linear import CONSTANT
from liftlab.core.integration.formula.model import compile_problem
from tests.benchmarks.report import header, row
from tests.estimates import families

PROBLEMS = {
    "clique of 8, within 0.3": families.clique(8, 0.3),
    "clique of 8, within 1 %": families.clique(8, 1, 100),
    "8 hard rods": families.rods(8, 0.12),
    "16 reals in order": families.ordered(16),
    "magnet of 30 Booleans": families.magnet(30),
    "signs of 24 reals": families.signs(24),
    "Young tableau, 5 × 5": families.young(5),
    "simplex of 20": families.simplex(20),
    "cross-polytope of 12": families.cross(12),
    "Birkhoff polytope of order 5": families.birkhoff(5),
    "10 bell curves": families.bell(10),
    "a sum of 20 below 3": families.rare(20),
}
TITLES = ("problem", "runs", "ln Z held", "Pr held", "worst ln Z", "worst Pr", "CPU seconds", "hopsy's worst Pr")


def hopsy_error(python, known, runs, seconds):
    """For a support that is a list of half-spaces. hopsy gives no volume."""
    model = compile_problem(read_problem(known.text))
    atoms = [part for clause in model.clauses for part in (clause.lowered.args or [clause.lowered])]
    atoms.append(model.queries[0].whole.lowered)
    if not python or model.weights or known.probability < 0.01 or any(atom.op != "atom" for atom in atoms):
        return ""
    if any(clause.lowered.op not in ("and", "atom") for clause in model.clauses):
        return ""
    *rows, query = ([float(atom.value.get(name, 0)) for name in (CONSTANT, *model.box)] for atom in atoms)
    job = json.dumps({"rows": rows, "query": query, "runs": runs, "seconds": seconds})
    output = subprocess.check_output([python, Path(__file__).with_name("coverage_peer.py")], input=job, text=True)
    return f"{max(abs(share - known.probability) for share in json.loads(output.splitlines()[-1])):.3f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20, help="seeds for each problem (20)")
    parser.add_argument("--samples", type=int, help="particles in each run (as many as the default asks for)")
    parser.add_argument("--only", default="", metavar="TEXT", help="the problems with this in their name")
    parser.add_argument("--hopsy", metavar="PYTHON", help="an interpreter that has hopsy, to give it the same time")
    options = parser.parse_args()
    wmi(families.simplex(2).text, method="sampling")  # compiles the kernels
    header(*TITLES)
    totals = np.zeros(3, int)
    for name, known in PROBLEMS.items():
        if options.only not in name:
            continue
        start = time.process_time()
        runs = [wmi(known.text, method="sampling", seed=seed, samples=options.samples) for seed in range(options.runs)]
        seconds = (time.process_time() - start) / len(runs)
        held_z = sum(run.ln_z_interval[0] <= known.ln_z <= run.ln_z_interval[1] for run in runs)
        held = sum(low <= known.probability <= high for run in runs for low, high in run.probability_intervals)
        z_error = max(abs(run.ln_z - known.ln_z) for run in runs)
        error = max(abs(run.probabilities[0] - known.probability) for run in runs)
        error_text = f"{error / known.probability:.1%}" if known.probability < 0.01 else f"{error:.3f}"
        peer = hopsy_error(options.hopsy, known, len(runs), seconds)
        row(name, len(runs), held_z, held, f"{z_error:.3f}", error_text, f"{seconds:.1f}", peer)
        totals += (len(runs), held_z, held)
    row("all", *totals, "", "", "", "")


if __name__ == "__main__":
    main()
