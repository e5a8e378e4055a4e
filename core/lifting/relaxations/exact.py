"""Exact MAP. Nothing is folded: orbits only prune the search, and average the best assignment into beliefs."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.lifting.classes import of_models
from liftlab.core.lifting.relaxations import search
from liftlab.core.lifting.relaxations.answers import class_averages, weight_of
from liftlab.core.lifting.relaxations.regions import ground_size
from liftlab.core.lifting.relaxations.rung import Rung, Task
from liftlab.core.lifting.relaxations.sherali_adams import SHERALI_ADAMS
from liftlab.core.lifting.result import Lifting
from liftlab.core.lp.certificate import Certificate
from liftlab.core.lp.highs import SolverError
from liftlab.core.models.elimination import affordable_order
from liftlab.core.models.model import FactorGraph

_LARGE = 2_000
"""From this many factors, even the search for orbits or for an order of elimination takes a while."""


def _solve(task: Task) -> Lifting:
    """The assignment is scored on the model's own tables, and must reach the bound that the solver proved."""
    model, size = task.model, ground_size(task.model, 0)
    if task.method != "ground" and model.factor_count > _LARGE and (found := _by_local_polytope(model)):
        return found
    classes = np.arange(len(model)) if task.method == "ground" else of_models.variable_orbits(model)
    began = time.process_time()
    for best, solver in _attempts(model, classes):
        answer = Lifting(model, "infeasible", None, task.method, size, size, size, classes, exact=True)
        answer = replace(answer, solver_seconds=time.process_time() - began)
        if best is None:
            return answer
        beliefs = class_averages(model, best.assignment, classes)
        basis = f"an assignment that reaches the bound proved by {solver}"
        certificate = Certificate("optimal", beliefs.score, best.bound, basis, weight_of(model))
        if certificate.holds:
            return replace(answer, status="optimal", objective=beliefs.score, beliefs=beliefs, certificate=certificate)
    raise SolverError("no solver found an assignment that reaches the bound that it proved")


def _by_local_polytope(model: FactorGraph) -> Lifting | None:
    """Where level 0 folds well it is cheap, and an assignment that meets its bound ends the search."""
    if 10 * (of_models.colour_passing(model).variables.max() + 1) > len(model):
        return None
    found = SHERALI_ADAMS.solve(Task(model, "wl"))
    if not (found.certified and found.certificate and found.beliefs and found.gap == 0):
        return None
    beliefs = class_averages(model, found.beliefs.assignment, np.arange(len(model)))
    certificate = replace(found.certificate, basis="an assignment that reaches the dual bound of level 0")
    return replace(found, exact=True, objective=beliefs.score, beliefs=beliefs, certificate=certificate)


def _attempts(model: FactorGraph, orbits: Ints) -> Iterator[tuple[search.Best | None, str]]:
    """The solvers that suit the model, the quickest first. Only the last can use symmetry."""
    if (order := affordable_order(model)) is not None:
        yield search.by_elimination(model, order), "variable elimination"
    count = orbits.max() + 1
    if search.HAS_TOULBAR2 and 2 * count > len(model):
        yield search.by_toulbar2(model), "toulbar2"
    if count == len(model):
        yield search.by_highs(model, np.empty((0, len(model)), np.int64)), "branch and bound"
    else:
        yield search.by_highs(model, of_models.symmetry_generators(model)), "branch and bound, pruned by orbits"


def _is_quick(model: FactorGraph, _level: int) -> bool:
    return len(model) <= 30 or (model.factor_count <= 2_000 and affordable_order(model, 1_000_000) is not None)


EXACT = Rung(
    methods=lambda _model, _level: ("orbits",),
    colouring=SHERALI_ADAMS.colouring,
    solve=_solve,
    program=SHERALI_ADAMS.program,
    is_quick=_is_quick,
)
"""Exact MAP is no LP, so its program for other solvers is that of level 0."""
