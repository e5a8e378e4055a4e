"""From beliefs to an assignment: round them one variable at a time, then improve by single changes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.compiled import kernel
from liftlab.core.lp.program import TOLERANCE
from liftlab.core.models.elimination import affordable_order, maximise
from liftlab.core.models.factors import Factors
from liftlab.core.models.flat_arrays import flatten, steps_of
from liftlab.core.models.model import FactorGraph

_SEARCHED_FACTORS, _SEARCHED_CELLS = 5_000, 300_000
_SWEEPS = 10
_FLOOR = 1e-9
_TIE_BREAK = 1e-7
_SPECK = 1e-11


def decode_assignment(model: FactorGraph, bound: float, singles: Floats, factors: Sequence[Floats] = ()) -> Ints:
    """If rounding falls short of the bound and few beliefs are fractional, search those exactly."""
    if factors and (singles.max(axis=1) > 1 - TOLERANCE).all():  # an LP's optimum that is an assignment
        return np.asarray(singles.argmax(axis=1))
    assignment = _rounded(model, singles, factors)
    if model.factor_count <= _SEARCHED_FACTORS and (score := model.score(assignment)) < bound - 1e-12 * abs(bound):
        settled = singles.max(axis=1) > 1 - TOLERANCE
        rest = replace(model, evidence=np.where(settled, singles.argmax(axis=1), model.evidence))
        if order := affordable_order(rest, _SEARCHED_CELLS):
            _, best = maximise(rest, order)
            if model.score(best) > score:
                return best
    return assignment


def expected_terms(model: FactorGraph, singles: Floats, factors: Sequence[Floats]) -> Floats:
    """Σx b(x)·θ(x) for each variable and then each factor. Specks that the solver left count as 0."""
    tables = [model.fields, *(group.tables[group.table_of].reshape(len(group), -1) for group in model.factors)]
    return np.concatenate(
        [
            (beliefs * np.where((beliefs > _SPECK) & np.isfinite(logs), logs, 0.0)).sum(axis=1)
            for beliefs, logs in zip([singles, *factors], tables, strict=True)
        ]
    )


def shortfall(expected: Floats, reached: Floats) -> float:
    """Σ (expected − reached), or 0 if that is only rounding. Terms that agree are left out, with their rounding."""
    sizes = abs(expected) + abs(reached)
    differ = abs(expected - reached) > _SPECK * sizes
    total = float((expected - reached)[differ].sum())
    return total if abs(total) > _SPECK * sizes[differ].sum() else 0.0


def _rounded(model: FactorGraph, singles: Floats, factors: Sequence[Floats]) -> Ints:
    """Factors' beliefs, where given, keep the choices consistent across ties. Forbidden states are avoided."""
    likely = [
        Factors(group.scopes, _likelihood(beliefs.reshape(-1, *group.shape), group.tables[group.table_of]), rows)
        for group, beliefs in zip(model.factors, factors, strict=False)
        for rows in [np.arange(len(group))]
    ]
    true = flatten(model.factors)
    slots = np.argsort(true.variables, kind="stable")
    owners = np.searchsorted(true.starts, slots, side="right") - 1
    firsts = np.searchsorted(true.variables[slots], np.arange(len(model) + 1))
    around = model.states, firsts, owners, np.argsort(-singles.max(axis=1), kind="stable")
    sweep, assignment = _sweep.for_size(3 * steps_of(model.factors) + len(model)), np.full(len(model), -1)
    if likely:
        sweep(assignment, _likelihood(singles, model.fields), *flatten(likely), *around)
    else:
        sweep(assignment, _likelihood(singles, model.fields) / _TIE_BREAK, *true, *around)
    for _ in range(_SWEEPS):
        if not sweep(assignment, model.fields, *true, *around):
            break
    return assignment


def _likelihood(beliefs: Floats, logs: Floats) -> Floats:
    return np.log(beliefs.round(6) + _FLOOR) + _TIE_BREAK * logs


@kernel()
def _sweep(
    assignment: Ints,
    fields: Floats,
    starts: Ints,
    variables: Ints,
    cells: Ints,
    tables: Floats,
    states: Ints,
    firsts: Ints,
    owners: Ints,
    roots: Ints,
) -> int:
    """Give each variable, breadth first, its best state beside those already assigned. Returns how many changed."""
    queue, queued = np.empty(len(states), np.int64), np.zeros(len(states), np.bool_)
    total, best = np.empty(fields.shape[1]), np.empty(fields.shape[1])
    head = tail = changes = 0
    for root in roots:
        if not queued[root]:
            queue[tail], queued[root] = root, True
            tail += 1
        while head < tail:
            variable = queue[head]
            head += 1
            for state in range(states[variable]):
                total[state] = fields[variable, state]
            for link in range(firsts[variable], firsts[variable + 1]):
                factor, size = owners[link], 1
                for slot in range(starts[factor], starts[factor + 1]):
                    other = variables[slot]
                    size *= states[other]
                    if not queued[other]:
                        queue[tail], queued[other] = other, True
                        tail += 1
                for state in range(states[variable]):
                    best[state] = -np.inf
                for cell in range(size):
                    rest, own, fits = cell, 0, True
                    for slot in range(starts[factor + 1] - 1, starts[factor] - 1, -1):
                        other = variables[slot]
                        rest, state = rest // states[other], rest % states[other]
                        if other == variable:
                            own = state
                        elif assignment[other] >= 0 and assignment[other] != state:
                            fits = False
                    if fits:
                        best[own] = max(best[own], tables[cells[factor] + cell])
                for state in range(states[variable]):
                    total[state] += best[state]
            chosen = max(assignment[variable], 0)
            for state in range(states[variable]):
                if total[state] > total[chosen] + 1e-12:
                    chosen = state
            changes += chosen != assignment[variable]
            assignment[variable] = chosen
    return changes
