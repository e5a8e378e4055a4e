"""The solvers of exact MAP: elimination, toulbar2, and HiGHS with cuts from the symmetries.

Each gives None if the model has no assignment at all.
"""

import math
import signal
import threading
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.lifting.relaxations.valid_classes import ground_relaxation
from liftlab.core.lp.highs import Solver, SolverError
from liftlab.core.models.elimination import maximise
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report
from liftlab.core.symmetry.automorphisms import orbits_of

HAS_TOULBAR2 = find_spec("pytoulbar2") is not None
"""It has no build for Windows."""
_ONE_AT_A_TIME = threading.Lock()
"""toulbar2 keeps its state in global variables."""
_COST_BITS = 50
_LEADERS = 200


class Best(NamedTuple):
    """A solver's assignment, and the bound that it proved on all scores."""

    assignment: Ints
    bound: float


def by_elimination(model: FactorGraph, order: list[int]) -> Best | None:
    bound, assignment = maximise(model, order)
    return Best(assignment, bound) if bound > -math.inf else None


def by_toulbar2(model: FactorGraph) -> Best | None:
    """toulbar2 minimises whole costs. A state costs ⌊scale · (its table's largest entry − its own)⌋.

    Rounding down keeps the bound valid: no score passes Σ largest entries − (the least total cost) / scale.
    """
    import pytoulbar2

    report("Branch and bound")
    tables: list[tuple[list[int], Floats]] = [([v], model.fields[v, :states]) for v, states in enumerate(model.states)]
    for group in model.factors:
        tables += zip(group.scopes.tolist(), group.tables.reshape(len(group.tables), -1)[group.table_of], strict=True)
    tops = [float(table.max()) for _, table in tables]
    if -math.inf in tops:
        return None
    spread = sum(float(np.ptp(table[np.isfinite(table)])) for _, table in tables)
    scale = math.ldexp(1, min(_COST_BITS - math.frexp(spread)[1], 1000))
    with _ONE_AT_A_TIME:
        network = pytoulbar2.CFN(vac=1)
        try:
            for variable, states in enumerate(model.states.tolist()):
                network.AddVariable(f"x{variable}", range(states))
            for (scope, table), top in zip(tables, tops, strict=True):
                network.AddFunction(scope, np.floor((top - table) * scale).tolist())
            found = _interruptibly_solved(network)
        except network.Contradiction:
            return None
        if found is None:
            return None
        if network.Option.limited:
            raise SolverError("the search was cut short")
    assignment, least_cost, _ = found
    return Best(np.array(assignment), math.fsum([model.constant, *tops, -least_cost / scale]))


def _interruptibly_solved(network: Any) -> Any:
    """Python cannot hear Ctrl-C during the search. So toulbar2 listens for it, and it is then passed on."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        return network.Solve()
    network.CFN.timer(0)  # with no time limit, this only installs toulbar2's handler
    try:
        found = network.Solve()
    finally:
        signal.signal(signal.SIGINT, handler)
    if network.Option.limited:
        signal.raise_signal(signal.SIGINT)
    return found


def by_highs(model: FactorGraph, permutations: Ints) -> Best | None:
    """Branch and bound over the local polytope, with the beliefs of single variables made whole."""
    relaxation = ground_relaxation(model, 0)
    widest = model.unary.shape[1]
    columns = relaxation.column_of(np.arange(len(model))[:, None], np.arange(widest)[:, None])
    variables, states = np.nonzero(columns >= 0)
    shape = len(model), relaxation.size.variables
    state_of = csr_array(coo_array((states.astype(float), (variables, columns[columns >= 0])), shape=shape))
    leaders, followers = ordered_pairs(permutations).T
    solver = Solver(relaxation.program.with_rows(state_of[leaders] - state_of[followers], np.zeros(len(leaders))))
    solver.require_integers(columns[columns >= 0])
    if solution := solver.optimum():
        return Best(np.rint(state_of @ solution.values).astype(np.int64), solver.proved_bound)
    if not solver.found_infeasible:
        raise SolverError("branch and bound stopped without an answer")
    return None


def ordered_pairs(permutations: Ints) -> Ints:
    """Pairs (i, j) such that some best assignment has state(i) ≥ state(j) for them all.

    A symmetry can move the highest state of an orbit onto its leader. The symmetries that fix the leader can then do
    the same for the next one, and so on (the Schreier–Sims cuts of Salvagnin, and of Liberti and Ostrowski).
    """
    everyone = np.arange(permutations.shape[1])
    leader_of = everyone.copy()
    for _ in range(_LEADERS):
        moved = (permutations != everyone).sum(axis=0)
        if not moved.any():
            break
        leader, orbits = np.where(moved, moved, moved.max() + 1).argmin(), orbits_of(permutations)
        leader_of[(orbits == orbits[leader]) & (everyone != leader)] = leader
        permutations = permutations[permutations[:, leader] == leader]
    return np.column_stack([leader_of, everyone]).compress(leader_of != everyone, axis=0)
