"""Running belief propagation or MPLP, lifted and ground."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import representatives
from liftlab.core.errors import InputError, LiftlabError
from liftlab.core.lifting.messages.exact import exact_marginals
from liftlab.core.lifting.messages.passing import Algorithm, Schedule, pass_messages
from liftlab.core.lifting.messages.result import Marginals
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.decoding import decode_assignment
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.lifting.work.belief_pictures import BeliefPictures, belief_pictures
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, load, whole_result
from liftlab.explorer.labs.lifting.work.sketch import sketch

FRAMES = 60
FRAME_ENTRIES = 30_000
POINTS = 400
DIGITS = 4
EXACT_PARTS, EXACT_ENTRIES = 10_000, 3_000_000
"""Exact marginals are added if the variables and factors, and the tables of their elimination, are at most these."""


@dataclass(frozen=True)
class Run:
    messages: int
    iterations: int
    converged: bool
    solver_seconds: float
    seconds: float
    bound: float | None
    plotted: list[int]
    """The iterations, from 1, to which the changes and the bounds belong."""
    changes: Floats
    bounds: Floats


@dataclass(frozen=True)
class BeliefTable:
    """The beliefs at the end of a run, beside the exact marginals where those are within reach."""

    model: FactorGraph
    """Without its factors."""
    classes: Ints
    class_beliefs: Floats
    exact: Floats | None
    ln_z: float | None

    @property
    def errors(self) -> Floats:
        """The largest one of each variable."""
        if self.exact is None:
            return np.zeros(len(self.classes))
        errors: Floats = abs(self.class_beliefs[self.classes] - self.exact).max(axis=1)
        return errors

    def worst_of_each_class(self) -> Ints:
        """Open variables, the largest errors first. The true marginals may differ within one of BP's classes."""
        variables = np.argsort(-self.errors.round(DIGITS), kind="stable")
        variables = variables[np.sort(representatives(self.classes[variables]))]
        return np.compress(self.model.evidence[variables] == UNOBSERVED, variables)

    def entries(self, variables: Iterable[int]) -> Iterator[tuple[int, str, list[float]]]:
        """Each variable with each state's name, and its belief, exact probability and error."""
        for variable in variables:
            for state in range(self.model.states[variable]):
                numbers = [float(self.class_beliefs[self.classes[variable], state])]
                if self.exact is not None:
                    exact = float(self.exact[variable, state])
                    numbers += [exact, numbers[0] - exact]
                words = self.model.state_names
                yield variable, words[variable][state] if words else str(state), numbers


@dataclass(frozen=True)
class Passed:
    lifted: Run
    ground: Run | None
    partition: str
    ground_messages: int
    difference: float | None
    """The largest difference between a lifted and a ground belief at the end."""
    damping: float
    score: float | None
    """That of the assignment decoded from the beliefs."""
    played: list[int]
    pictures: BeliefPictures
    beliefs: BeliefTable


def passed(
    spec: ModelSpec,
    algorithm: Algorithm,
    method: PartitionMethod,
    iterations: int,
    damping: float | None,
    ground_too: bool,
) -> Passed:
    model = load(spec)
    if not isinstance(model, FactorGraph):
        raise InputError("messages belong to graphical models, and this is a linear program")
    run = partial(pass_messages, model, algorithm, schedule=Schedule(iterations, damping=damping))
    # The ground run comes first: if it needs the compiled kernel, the lifted run is then timed on that too.
    ground = run("ground") if ground_too else None
    given = whole_result(spec)
    lifted = given if isinstance(given, Marginals) and given.algorithm == algorithm else run(method)
    last, table = len(lifted.changes), _table(model, lifted)
    kept = min(len(lifted.history), last)
    played = _spread(kept, max(8, min(FRAMES, FRAME_ENTRIES // len(sketch(spec).nodes))))
    beliefs = [*lifted.history[played], lifted.class_beliefs]
    score = model.score(decode_assignment(model, math.inf if lifted.bound is None else lifted.bound, lifted.beliefs))
    return Passed(
        _run(lifted),
        _run(ground) if ground else None,
        {"wl": "1-WL", "paper": "2-WL"}.get(method, method),
        lifted.ground_messages,
        float(abs(ground.beliefs - lifted.beliefs).max()) if ground else None,
        lifted.damping,
        score if math.isfinite(score) else None,
        [*played, last],
        belief_pictures(spec, model, lifted.classes, beliefs, table.exact),
        table,
    )


def _table(model: FactorGraph, found: Marginals) -> BeliefTable:
    truth = None
    if found.algorithm == "bp" and len(model) + model.factor_count <= EXACT_PARTS:
        with suppress(LiftlabError):  # too wide, or infeasible although BP did not notice
            truth = exact_marginals(model, EXACT_ENTRIES)
    exact, ln_z = (truth.beliefs, truth.ln_z) if truth else (None, None)
    return BeliefTable(replace(model, factors=()), found.classes, found.class_beliefs, exact, ln_z)


def _spread(count: int, most: int) -> list[int]:
    """Numbers below `count`: all of them, or the first ones and then ever fewer, up to the last."""
    if count <= most:
        return list(range(count))
    return sorted({*range(most // 2), *np.geomspace(most // 2, count - 1, most // 2).round().astype(int).tolist()})


def _run(found: Marginals) -> Run:
    at = _spread(len(found.changes), POINTS)
    bounds = found.bounds[at].round(8) if len(found.bounds) else found.bounds
    ending = len(found.changes), found.converged, found.solver_seconds, found.seconds, found.bound
    return Run(found.messages, *ending, [step + 1 for step in at], found.changes[at], bounds)
