"""How the ground and the lifted LP grow with the domain, and from which size lifting saves time."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.errors import InputError, LimitError
from liftlab.core.lifting.api import lift
from liftlab.core.lifting.relaxations.rung import QUICK_ENTRIES
from liftlab.core.lifting.result import Lifting
from liftlab.core.lp.program import Size
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report

Growing: TypeAlias = MarkovNetwork | Callable[[int], Any]

DOMAIN_SIZES = (2, *(digit * 10**power for power in range(6) for digit in (5, 10, 20)))[:-1]
"""2, 5, 10, 20, … up to a million."""
_GROUND_ENTRIES = 3 * QUICK_ENTRIES
_PATIENCE = 2.0
"""Seconds. A run that takes longer is not tried on a larger domain, unless its time has stopped growing."""
_CLEARLY_LESS = 0.8
"""One time counts as less than another below this share of it. Closer ones differ by chance."""


@dataclass(frozen=True)
class TimedRun:
    objective: float | None
    """None if the LP is infeasible or unbounded."""
    seconds: float


@dataclass(frozen=True)
class ScalePoint:
    size: int
    ground: Size
    lifted: Size
    lifted_run: TimedRun
    ground_run: TimedRun | None
    """None where the ground LP was only counted."""


@dataclass(frozen=True)
class Scaling:
    """Both LPs on a growing domain. `stopped` says why larger domains were left out, if they were."""

    points: tuple[ScalePoint, ...] = ()
    stopped: str = ""

    def __repr__(self) -> str:
        verdict = f"pays from {self.pays_from:,}" if self.pays_from else "does not pay where both were timed"
        return f"<Scaling: {len(self.points)} sizes; lifting {verdict}>"

    @property
    def pays_from(self) -> int | None:
        """The size from which lifting was clearly quicker wherever both LPs were solved."""
        start = None
        for point in reversed(self.points):
            if point.ground_run:
                if point.lifted_run.seconds >= _CLEARLY_LESS * point.ground_run.seconds:
                    break
                start = point.size
        return start

    def to_columns(self) -> dict[str, list[float | None]]:
        """A table with a row for each size, as `pandas.DataFrame` takes it."""
        points = self.points
        return {
            "size": [point.size for point in points],
            "ground_variables": [point.ground.variables for point in points],
            "lifted_variables": [point.lifted.variables for point in points],
            "ground_seconds": [point.ground_run.seconds if point.ground_run else None for point in points],
            "lifted_seconds": [point.lifted_run.seconds for point in points],
            "ground_objective": [point.ground_run.objective if point.ground_run else None for point in points],
            "lifted_objective": [point.lifted_run.objective for point in points],
        }


def scaling(model: Growing, sizes: Iterable[int] = DOMAIN_SIZES, *, evidence: int = 0, level: int = 0) -> Scaling:
    """Solve a model's LP, lifted and ground, on larger and larger domains.

    The lifted LP is solved at each size, and the ground one too while it is small. After that it is only counted.
    A time is the processor time of `lift`, the better of two runs. The study stops at a limit, or once the lifted
    time is over two seconds and still growing.

    Parameters
    ----------
    model : MarkovNetwork or function
        A network is resized in the type that most arguments have. A function makes a model or an LP of a given size.
    sizes : list of int
        By default 2, 5, 10, 20 and so on, up to a million.
    evidence : int
        How many constants of a network get random facts (see `MarkovNetwork.with_random_evidence`), or how many
        variables of another model are observed in a random state. The draws are seeded.
    level : int
        The level of Sherali–Adams.

    Returns
    -------
    Scaling
        Each of its `points` has the sizes `ground` and `lifted`, and a `lifted_run` and perhaps a `ground_run` with
        `objective` and `seconds`. `pays_from` is the size from which lifting saved a fifth of the time or more, and
        `to_columns()` is a table for pandas.

    Examples
    --------
    >>> from liftlab.core import ising, named_graph, read_mln, scaling, smokers_mln
    >>> table = scaling(read_mln(smokers_mln()), [10, 1_000_000]).to_columns()
    >>> table["ground_variables"], table["lifted_variables"], table["ground_objective"]
    ([320, 3000002000000], [8, 8], [12.5, None])
    >>> scaling(lambda n: ising(named_graph("cycle", n=n)), [50], evidence=1).points[0].lifted.variables
    51
    """
    if not (isinstance(model, MarkovNetwork) or callable(model)):
        raise InputError("scaling takes a network from read_mln, or a function that makes a model of a given size")
    if evidence < 0:
        raise InputError(f"the amount of evidence is at least 0, not {evidence}")
    study, ordered = Scaling(), sorted(set(sizes))
    for done, size in enumerate(ordered):
        report("Growing the domain", f"size {size:,}", done / len(ordered), so_far=study)
        study = with_size(study, model, size, evidence, level)
    return study


def with_size(study: Scaling, model: Growing, size: int, evidence: int, level: int) -> Scaling:
    """The study with one more, larger domain."""
    if study.stopped:
        return study
    if _is_slow([point.lifted_run for point in study.points]):
        return replace(study, stopped=f"The lifted run grew slow, so the study ends at {study.points[-1].size:,}.")
    try:
        problem = _instance(model, size, evidence)
        found, lifted_run = _timed(problem, level, ground=False)
    except (InputError, LimitError) as error:
        if not study.points:
            raise
        return replace(study, stopped=f"The study ends before {size:,}: {error}")
    ground_run, earlier = None, [point.ground_run for point in study.points if point.ground_run]
    if found.ground.entries <= _GROUND_ENTRIES and not _is_slow(earlier):
        ground_run = _timed(problem, level, ground=True)[1]
    return Scaling((*study.points, ScalePoint(size, found.ground, found.lifted or found.used, lifted_run, ground_run)))


def _is_slow(runs: list[TimedRun]) -> bool:
    return len(runs) > 1 and runs[-1].seconds > _PATIENCE and runs[-2].seconds < _CLEARLY_LESS * runs[-1].seconds


def _instance(model: Growing, size: int, evidence: int) -> Any:
    problem = model.resized(size) if isinstance(model, MarkovNetwork) else model(size)
    if not evidence:
        return problem
    if isinstance(problem, MarkovNetwork):
        return problem.with_random_evidence(evidence)
    if not isinstance(problem, FactorGraph):
        raise InputError("evidence belongs to graphical models; a linear program has none")
    states = problem.states[:evidence]
    drawn = (np.random.default_rng(0).random(len(states)) * states).astype(np.int64)
    return problem.observe(dict(zip(problem.names[:evidence], drawn.tolist(), strict=True)))


def _timed(problem: Any, level: int, ground: bool) -> tuple[Lifting, TimedRun]:
    """The first run may pay for imports and compiling. One atom is asked for, as naming them all would take longer."""
    atoms = [problem.first_atom] if isinstance(problem, MarkovNetwork) else []
    times = []
    for _ in range(2):
        began = time.process_time()
        found = lift(problem, level=level, ground=ground, atoms=atoms)
        times.append(time.process_time() - began)
    return found, TimedRun(found.objective, min(times))
