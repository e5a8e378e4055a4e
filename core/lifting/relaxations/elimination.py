"""Exact MAP on a narrow model, by eliminating its variables."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.elimination import elimination_order
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report


class Best(NamedTuple):
    """A solver's assignment, and the bound that it proved on all scores. Where there is no assignment, None is used."""

    assignment: Ints
    bound: float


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


def eliminate(model: FactorGraph, order: list[int]) -> Best | None:
    """Maximise out one variable at a time. The tables that are left with no variable add up to the bound."""
    report("Eliminating variables")
    allowed = [
        np.flatnonzero(np.isfinite(row)) if row.max() > -np.inf else np.zeros(1, np.int64) for row in model.fields
    ]
    rank = {variable: place for place, variable in enumerate(order)}
    buckets: dict[int, list[tuple[list[int], Floats]]] = defaultdict(list)
    constants = [model.constant]

    def put(scope: list[int], table: Floats) -> None:
        """Leave out fixed variables, order the axes by elimination, and file the table under the first."""
        free = [variable for variable in scope if len(allowed[variable]) > 1]
        if free:
            axes = sorted(range(len(free)), key=lambda axis: rank[free[axis]])
            buckets[free[axes[0]]].append(([free[axis] for axis in axes], table.squeeze().transpose(axes)))
        else:
            constants.append(table.item())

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
    if -math.inf in constants:
        return None
    chosen = np.zeros(len(model), np.int64)
    for variable, others, best in reversed(choices):
        chosen[variable] = best[tuple(chosen[others])]
    assignment = np.array([states[choice] for states, choice in zip(allowed, chosen, strict=True)])
    return Best(assignment, math.fsum(constants))
