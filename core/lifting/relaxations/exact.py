"""Exact MAP: by eliminating variables where the model is narrow, and otherwise by a search that orbits prune."""

import math
from collections import defaultdict

import numpy as np
from scipy.sparse import coo_array, csr_array

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.elimination import elimination_order
from liftlab.core.lifting.classes.tuple_keys import GROUND
from liftlab.core.lifting.relaxations.builder import Relaxation
from liftlab.core.lifting.relaxations.regions import local_regions
from liftlab.core.lp.highs import Solver
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report
from liftlab.core.symmetry.automorphisms import orbits_of

_LEADERS = 200


def affordable_order(model: FactorGraph, budget: int = 10_000_000) -> list[int] | None:
    """An order of elimination, or None if its tables would pass the budget. Fixed variables join nothing."""
    states = np.isfinite(model.fields).sum(axis=1).clip(1).tolist()
    around: dict[int, list[int]] = {variable: [] for variable in range(len(states))}
    for one, other in model.edges.tolist():
        if states[one] > 1 and states[other] > 1:
            around[one].append(other)
            around[other].append(one)
    order, cells = [], 0
    for variable, others in elimination_order(around):
        order.append(variable)
        cells += states[variable] * math.prod(states[other] for other in others)
        if cells > budget + 100 * len(states) or len(others) > 24:
            return None
    return order


def eliminate(model: FactorGraph, order: list[int]) -> Ints:
    """A best assignment, by maximising out one variable at a time."""
    report("Eliminating variables")
    allowed = [
        np.flatnonzero(np.isfinite(row)) if row.max() > -np.inf else np.zeros(1, np.int64) for row in model.fields
    ]
    rank = {variable: place for place, variable in enumerate(order)}
    buckets: dict[int, list[tuple[list[int], Floats]]] = defaultdict(list)

    def put(scope: list[int], table: Floats) -> None:
        """Leave out fixed variables, order the axes by elimination, and file the table under the first."""
        free = [variable for variable in scope if len(allowed[variable]) > 1]
        if free:
            axes = sorted(range(len(free)), key=lambda axis: rank[free[axis]])
            buckets[free[axes[0]]].append(([free[axis] for axis in axes], table.squeeze().transpose(axes)))

    for group in model.factors:
        for scope, table in zip(group.scopes.tolist(), group.table_of.tolist(), strict=True):
            put(scope, group.tables[table][np.ix_(*(allowed[variable] for variable in scope))])
    choices = []
    for variable in order:
        parts = [([variable], model.fields[variable, allowed[variable]]), *buckets.pop(variable, [])]
        scope = sorted({other for others, _ in parts for other in others}, key=rank.__getitem__)
        joint = np.zeros([len(allowed[other]) for other in scope])
        for others, part in parts:
            joint += part.reshape([len(allowed[other]) if other in others else 1 for other in scope])
        choices.append((variable, scope[1:], joint.argmax(axis=0)))
        put(scope[1:], joint.max(axis=0))
    chosen = np.zeros(len(model), np.int64)
    for variable, others, best in reversed(choices):
        chosen[variable] = best[tuple(chosen[others])]
    return np.array([states[choice] for states, choice in zip(allowed, chosen, strict=True)])


def search(model: FactorGraph, permutations: Ints) -> Ints | None:
    """A best assignment by branch and bound over the local polytope, or None if there is no assignment."""
    relaxation = Relaxation(model, local_regions(model, GROUND), GROUND)
    widest = model.unary.shape[1]
    columns = relaxation.column_of(np.arange(len(model))[:, None], np.arange(widest)[:, None])
    variables, states = np.nonzero(columns >= 0)
    shape = len(model), relaxation.size.variables
    state_of = csr_array(coo_array((states.astype(float), (variables, columns[columns >= 0])), shape=shape))
    leaders, followers = ordered_pairs(permutations).T
    solver = Solver(relaxation.program.with_rows(state_of[leaders] - state_of[followers], np.zeros(len(leaders))))
    solver.require_integers(columns[columns >= 0])
    solution = solver.solve()
    return None if solution.objective is None else np.rint(state_of @ solution.values).astype(np.int64)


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
