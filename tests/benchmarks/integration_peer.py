"""Run one WMI peer on a density JSON file, in the peers' own environment, and print its time and its answer.

    python integration_peer.py mpwmi|wmpy|recoin FILE [K]

The time is wall time, since each peer works mostly in child processes, and leaves out imports and reading the file.
MP-WMI runs without its cache, which slows it. Where MathSAT is missing, Z3 answers in its place.
"""

import json
import re
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

from pysmt import shortcuts as smt

OPERATORS = {"&": smt.And, "|": smt.Or, "~": smt.Not, "<=": smt.LE, "<": smt.LT, "+": smt.Plus, "*": smt.Times}
OPERATORS["ite"] = smt.Ite


def parse(text):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        elif token != ")":
            stack[-1].append(token)
        else:
            head, *args = stack.pop()
            if head in OPERATORS:
                stack[-1].append(OPERATORS[head](*args))
            else:
                stack[-1].append(smt.Symbol(args[1], smt.REAL) if head == "var" else smt.Real(float(args[1])))
    return stack[0][0]


def mpwmi():
    from pympwmi import MPWMI

    def solve(support, weight, queries):
        z, volumes = MPWMI(support, weight, msgtype="numeric").compute_volumes(queries, cache=False)
        return [z, *(volume / z for volume in volumes)]

    return solve


def wmpy():
    if not find_spec("mathsat"):
        sys.modules["pysmt.solvers.msat"] = SimpleNamespace(MSatConverter=None)
    from wmpy.enumeration import SAEnumerator, TotalEnumerator
    from wmpy.integration import LattEIntegrator
    from wmpy.solvers import WMISolver

    def solve(support, weight, _):
        enumerator = (SAEnumerator if find_spec("mathsat") else TotalEnumerator)(support, weight, smt.get_env())
        domain = sorted(support.get_free_variables(), key=str)
        return [WMISolver(enumerator, LattEIntegrator()).compute(smt.Bool(True), domain)["wmi"]]

    return solve


def recoin():
    from numpy.random import RandomState
    from rcwmi.rcwmi import RCWMI

    def solve(support, weight, queries):
        relaxed = RCWMI(support, weight, n_comp_lits=int(sys.argv[3]), rand_gen=RandomState(0))
        z, volumes = relaxed.compute_volumes(queries)
        return [volume / z for volume in volumes]

    return solve


if __name__ == "__main__":
    solvers = smt.get_env().factory._all_solvers
    solvers.setdefault("msat", solvers["z3"])
    solver = {"mpwmi": mpwmi, "wmpy": wmpy, "recoin": recoin}[sys.argv[1]]()
    density = json.loads(Path(sys.argv[2]).read_text())
    problem = parse(density["formula"]), parse(density["weights"]), list(map(parse, density["queries"]))
    started = time.perf_counter()
    answer = list(map(float, solver(*problem)))
    print("\n" + json.dumps([answer, time.perf_counter() - started]))
