"""The farthest point of a level's polytope, or of the marginal one, along the means of two classes."""

from collections.abc import Iterator

import numpy as np

from liftlab.core.base.arrays import Floats, Ints, all_states
from liftlab.core.errors import InputError, LimitError
from liftlab.core.lifting.classes.labels import Labels
from liftlab.core.lifting.explain.polytope_shadows import Farthest, farthest_in
from liftlab.core.lifting.relaxations.valid_classes import colouring_for, relaxation_for
from liftlab.core.models.elimination import affordable_order, maximise
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import FactorGraph, assemble

_MOST_TUPLES = 3_000_000
_MOST_ENTRIES = 30_000
_MOST_CELLS = 1_000_000
"""Each corner takes two solves, so a polytope is left out if one would take more than a moment."""


def _marked(axis: Labels) -> Iterator[tuple[Ints, Ints]]:
    """An axis's ground variables in groups: some scopes, with the one joint state that they are all about."""
    for (scopes, marks), (owners, chosen) in zip(axis.blocks, axis.places(), strict=True):
        for mark in np.unique(chosen):
            yield scopes[owners[chosen == mark]], marks[mark]


def farthest_beliefs(model: FactorGraph, axes: list[Labels], level: int) -> Farthest | None:
    """A level's classes refine those of level 0, so its lifted LP has the shadow of its ground one."""
    if len(model) ** (level + 2) > _MOST_TUPLES:
        return None
    try:
        relaxation = relaxation_for(model, level, colouring_for(model, level, "wl")[0])
    except LimitError:
        return None
    if relaxation.size.entries > _MOST_ENTRIES:
        return None
    plane = np.zeros((2, relaxation.size.variables))
    for weights, axis in zip(plane, axes, strict=True):
        for scopes, state in _marked(axis):
            np.add.at(weights, relaxation.column_of(scopes, state[None]).ravel(), 1 / len(axis))
    return farthest_in(relaxation.program, plane)


def farthest_assignment(model: FactorGraph, axes: list[Labels]) -> Farthest | None:
    """Exact MAP, on a model with the same hard constraints that scores only the two coordinates."""

    def place(assignment: Ints) -> Floats:
        counts = [sum((assignment[each] == state).all(axis=1).sum() for each, state in _marked(axis)) for axis in axes]
        return np.array([count / len(axis) for count, axis in zip(counts, axes, strict=True)])

    tables = [*model.unary_factors(), *model.factors]
    hard = [Factors(each.scopes, np.where(np.isneginf(each.tables), -np.inf, 0.0), each.table_of) for each in tables]
    if _is_uniform_clique(model, axes) and not any(each.tables.any() for each in hard):
        n = len(model)  # with k of its variables at 1, any assignment has k(k − 1)/2 pairs at 1
        ones = np.arange(n + 1)
        means = {1: ones / n, 2: ones * (ones - 1) / (n * (n - 1))}
        points = np.column_stack([means[len(axis[0])] for axis in axes])
        return lambda direction: np.asarray(points[np.argmax(points @ direction)])
    if (order := affordable_order(model, _MOST_CELLS)) is None:
        return None

    def farthest(direction: Floats) -> Floats:
        parts = [*hard]
        for weight, axis in zip(direction / abs(direction).max(), axes, strict=True):
            for scopes, state in _marked(axis):
                shape = tuple(model.states[scopes[0]].tolist())
                table = np.where((all_states(shape) == state).all(axis=1), weight / len(axis), 0.0)
                parts.append(Factors.sharing(scopes, table.reshape(shape)))
        score, assignment = maximise(assemble(model.names, model.states, parts), order)
        if score == -np.inf:
            raise InputError("there is no marginal polytope: no assignment satisfies the hard constraints")
        return place(assignment)

    return farthest


def _is_uniform_clique(model: FactorGraph, axes: list[Labels]) -> bool:
    """Whether the axes are the mean of all the variables and the mean of all their pairs."""
    n = len(model)
    counts = {len(axis[0]): len(axis) for axis in axes}
    return model.is_binary_pairwise and counts == {1: n, 2: n * (n - 1) // 2}
