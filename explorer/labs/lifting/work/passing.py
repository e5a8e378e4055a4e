"""Running belief propagation or MPLP, lifted and ground."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError
from liftlab.core.lifting.messages.passing import Algorithm, Schedule, pass_messages
from liftlab.core.lifting.messages.result import Marginals
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.decoding import decode_assignment
from liftlab.core.models.model import FactorGraph
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, load
from liftlab.explorer.labs.lifting.work.sketch import Look, Sketch, sketch
from liftlab.explorer.labs.lifting.work.solving import dials

FRAMES = 60
FRAME_ENTRIES = 30_000
POINTS = 400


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
    sketch: Sketch
    played: list[int]
    looks: list[Look]


def passed(
    spec: ModelSpec,
    algorithm: Algorithm,
    method: PartitionMethod,
    iterations: int,
    damping: float | None,
    ground_too: bool,
) -> Passed:
    model, drawn = load(spec), sketch(spec)
    if not isinstance(model, FactorGraph):
        raise InputError("messages belong to graphical models, and this is a linear program")
    run = partial(pass_messages, model, algorithm, schedule=Schedule(iterations, damping=damping))
    # The ground run comes first: if it needs the compiled kernel, the lifted run is then timed on that too.
    ground = run("ground") if ground_too else None
    lifted = run(method)
    classes, last = lifted.classes[drawn.nodes], len(lifted.changes)
    kept = min(len(lifted.history), last)
    played = _spread(kept, max(8, min(FRAMES, FRAME_ENTRIES // len(classes))))
    beliefs = [*lifted.history[played], lifted.class_beliefs]
    looks = [Look(classes=classes, values=dials(model, each[classes], drawn.nodes)) for each in beliefs]
    score = model.score(decode_assignment(model, math.inf if lifted.bound is None else lifted.bound, lifted.beliefs))
    return Passed(
        _run(lifted),
        _run(ground) if ground else None,
        {"wl": "1-WL", "paper": "2-WL"}.get(method, method),
        lifted.ground_messages,
        float(abs(ground.beliefs - lifted.beliefs).max()) if ground else None,
        lifted.damping,
        score if math.isfinite(score) else None,
        drawn,
        [*played, last],
        looks,
    )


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
