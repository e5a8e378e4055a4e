"""Variable elimination: the best assignment by maxima, and ln Z and the marginals by sums."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.elimination import elimination_order
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report

_MOST_NEIGHBOURS = 26
_PEELINGS = 10


def affordable_order(model: FactorGraph, budget: int = 10_000_000) -> list[int] | None:
    """An order of elimination, or None if its tables would pass the budget. Fixed variables join nothing."""
    states = np.isfinite(model.fields).sum(axis=1).clip(1)
    edges = model.edges[(states[model.edges] > 1).all(axis=1)]
    if _has_dense_core(edges):
        return None
    around: dict[int, list[int]] = {variable: [] for variable in range(len(states))}
    for one, other in edges.tolist():
        around[one].append(other)
        around[other].append(one)
    order, cells, lengths = [], 0, states.tolist()
    for variable, others in elimination_order(around):
        order.append(variable)
        cells += lengths[variable] * math.prod(lengths[other] for other in others)
        if cells > budget + 100 * len(lengths) or len(others) > _MOST_NEIGHBOURS:
            return None
    return order


def _has_dense_core(edges: Ints) -> bool:
    """A quick look for variables that all have too many neighbours among each other. No order can start on those."""
    for _ in range(_PEELINGS):
        crowded = (np.bincount(edges.ravel())[edges] > _MOST_NEIGHBOURS).all(axis=1)
        if crowded.all():
            return len(edges) > 0
        edges = edges[crowded]
    return False


class _Step(NamedTuple):
    """`joint` has an axis for the variable, then one for each of the `others`, which `rest` keeps."""

    variable: int
    others: list[int]
    joint: Floats
    rest: Floats


class _Buckets:
    """Each table waits under the first of its variables to be eliminated. Its axes hold only the allowed states."""

    def __init__(self, model: FactorGraph, order: list[int]) -> None:
        self._model, self._order = model, order
        self._rank = {variable: place for place, variable in enumerate(order)}
        self._waiting: dict[int, list[tuple[list[int], Floats]]] = defaultdict(list)
        self._terms = [model.constant]
        self.allowed = [np.flatnonzero(row > -np.inf) if row.max() > -np.inf else np.arange(1) for row in model.fields]
        for group in model.factors:
            for scope, table in zip(group.scopes.tolist(), group.table_of.tolist(), strict=True):
                self._put(scope, group.tables[table][np.ix_(*(self.allowed[variable] for variable in scope))])

    @property
    def total(self) -> float:
        """The sum of the tables that have no variables left: after the last step, the answer."""
        return math.fsum(self._terms)

    def _put(self, scope: list[int], table: Floats) -> None:
        free = [variable for variable in scope if len(self.allowed[variable]) > 1]
        if not free:
            self._terms.append(table.item())
            return
        axes = sorted(range(len(free)), key=lambda axis: self._rank[free[axis]])
        self._waiting[free[axes[0]]].append(([free[axis] for axis in axes], table.squeeze().transpose(axes)))

    def eliminate(self, remove_first_axis: Callable[[Floats], Floats]) -> Iterator[_Step]:
        report("Eliminating variables")
        for variable in self._order:
            own = self._model.fields[variable, self.allowed[variable]]
            parts = [([variable], own), *self._waiting.pop(variable, [])]
            scope = sorted({other for others, _ in parts for other in others}, key=self._rank.__getitem__)
            joint = np.zeros([len(self.allowed[other]) for other in scope])
            for others, part in parts:
                joint += part.reshape([len(self.allowed[other]) if other in others else 1 for other in scope])
            rest = remove_first_axis(joint)
            self._put(scope[1:], rest)
            yield _Step(variable, scope[1:], joint, rest)


def maximise(model: FactorGraph, order: list[int]) -> tuple[float, Ints]:
    """The highest score, which is -inf if the model is infeasible, and an assignment that has it."""
    buckets = _Buckets(model, order)
    choices = [(step.variable, step.others, step.joint.argmax(axis=0)) for step in buckets.eliminate(np.maximum.reduce)]
    chosen = np.zeros(len(model), np.int64)
    for variable, others, best in reversed(choices):
        chosen[variable] = best[tuple(chosen[others])]
    return buckets.total, np.array([states[choice] for states, choice in zip(buckets.allowed, chosen, strict=True)])


def marginalise(model: FactorGraph, order: list[int]) -> tuple[float, Floats]:
    """ln Z, which is -inf if the model is infeasible, and a row of probabilities for each variable.

    A step leaves Pr(variable | others) = exp(joint − rest). Going backwards, the step of the first of the others has
    them all, and so Pr(variable, others) = Pr(variable | others) · Pr(others).
    """
    buckets = _Buckets(model, order)
    steps = {step.variable: step for step in buckets.eliminate(np.logaddexp.reduce)}
    probabilities = np.zeros(model.unary.shape)
    if buckets.total == -np.inf:
        return -np.inf, probabilities
    for variable, others, joint, rest in reversed(steps.values()):
        joint -= np.where(rest > -np.inf, rest, 0.0)
        np.exp(joint, out=joint)
        if others:
            parent = steps[others[0]]
            unshared = [axis for axis, other in enumerate([parent.variable, *parent.others]) if other not in others]
            joint *= parent.joint.sum(axis=tuple(unshared))
        own = joint.reshape(len(joint), -1).sum(axis=1)
        probabilities[variable, buckets.allowed[variable]] = own / own.sum()
    return buckets.total, probabilities
