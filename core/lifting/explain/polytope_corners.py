"""The farthest point of a level's polytope, or of the marginal one, along two axes.

An axis is the mean of a class of ground variables, given by their labels, or None for the objective.
"""

from collections.abc import Iterator

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.errors import InputError, LimitError
from liftlab.core.lifting.classes.labels import Labels
from liftlab.core.lifting.explain.polytope_shadows import Farthest, farthest_in
from liftlab.core.lifting.relaxations.valid_classes import colouring_for, relaxation_for
from liftlab.core.lp.program import LinearProgram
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


def farthest_beliefs(model: FactorGraph, axes: list[Labels | None], level: int) -> Farthest | None:
    """A level's classes refine those of level 0, so its lifted LP has the shadow of its ground one."""
    if len(model) ** (level + 2) > _MOST_TUPLES:
        return None
    try:
        relaxation = relaxation_for(model, level, colouring_for(model, level, "wl")[0])
    except LimitError:
        return None
    if relaxation.size.entries > _MOST_ENTRIES:
        return None

    def mean(axis: Labels) -> Floats:
        columns = np.concatenate([relaxation.column_of(scopes, state[None]).ravel() for scopes, state in _marked(axis)])
        return np.bincount(columns, minlength=len(relaxation.program.cost)) / len(axis)

    return farthest_along(relaxation.program, [None if axis is None else mean(axis) for axis in axes])


def farthest_along(program: LinearProgram, means: list[Floats | None]) -> Farthest:
    """Each axis has a weight for each column, or is the objective."""
    farthest = farthest_in(program, np.array([program.cost if mean is None else mean for mean in means]))
    origin = np.array([program.offset if mean is None else 0.0 for mean in means])
    return lambda direction: farthest(direction) + origin


def farthest_assignment(model: FactorGraph, axes: list[Labels | None]) -> Farthest | None:
    """Exact MAP, on a model with the same hard constraints that scores only the two coordinates."""
    if (points := _of_uniform_clique(model, axes)) is not None:
        return lambda direction: np.asarray(points[np.argmax(points @ direction)])
    if (order := affordable_order(model, _MOST_CELLS)) is None:
        return None

    def farthest(direction: Floats) -> Floats:
        parts = _rescaled(model, 0.0)
        for weight, axis in zip(direction / abs(direction).max(), axes, strict=True):
            parts += _rescaled(model, weight) if axis is None else _indicators(model, axis, weight / len(axis))
        score, assignment = maximise(assemble(model.names, model.states, parts), order)
        if score == -np.inf:
            raise InputError("there is no marginal polytope: no assignment satisfies the hard constraints")
        return np.array([_coordinate(model, axis, assignment) for axis in axes])

    return farthest


def _coordinate(model: FactorGraph, axis: Labels | None, assignment: Ints) -> float:
    if axis is None:
        return model.score(assignment)
    return sum(int((assignment[scopes] == state).all(axis=1).sum()) for scopes, state in _marked(axis)) / len(axis)


def _rescaled(model: FactorGraph, weight: float) -> list[Factors]:
    """The model's tables times a weight. What is forbidden stays so."""
    parts = []
    for group in (*model.unary_factors(), *model.factors):
        tables = np.where(np.isneginf(group.tables), -np.inf, weight * np.nan_to_num(group.tables, neginf=0.0))
        parts.append(Factors(group.scopes, tables, group.table_of))
    return parts


def _indicators(model: FactorGraph, axis: Labels, weight: float) -> list[Factors]:
    """Factors that give the weight to each of an axis's joint states."""
    parts = []
    for scopes, state in _marked(axis):
        table = np.zeros(model.states[scopes[0]])
        table[tuple(state)] = weight
        parts.append(Factors.sharing(scopes, table))
    return parts


def _of_uniform_clique(model: FactorGraph, axes: list[Labels | None]) -> Floats | None:
    """Where the axes are the means of all variables and of all pairs, only the number of ones matters."""
    n, lengths = len(model), [0 if axis is None else len(axis[0]) for axis in axes]
    sizes = {length: len(axis) for length, axis in zip(lengths, axes, strict=True) if axis is not None}
    if not model.is_binary_pairwise or sizes != {1: n, 2: n * (n - 1) // 2}:
        return None
    if any(part.tables.any() for part in _rescaled(model, 0.0)):
        return None
    ones = np.arange(n + 1)
    means = {1: ones / n, 2: ones * (ones - 1) / (n * (n - 1))}
    return np.column_stack([means[length] for length in lengths])
