"""Belief propagation and MPLP, on the classes of colour passing or on the ground factor graph, by one kernel.

All messages start uniform and are updated at once. Under that schedule alike factors send alike messages, so one of
each class is enough, counted as often as a ground variable hears it.
"""

import math
import time
from dataclasses import astuple, dataclass
from typing import Literal, NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import class_numbers, in_order_of_appearance, representatives
from liftlab.core.errors import InputError
from liftlab.core.lifting.messages.kernel import Sweeps
from liftlab.core.lifting.messages.result import Marginals as Marginals
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.valid_classes import factor_classes
from liftlab.core.limits import ITERATIONS, TABLE_ENTRIES
from liftlab.core.models.copies import Copies
from liftlab.core.models.factors import Factors
from liftlab.core.models.flat_arrays import Flat, flatten, steps_of
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report

Algorithm = Literal["bp", "mplp"]

_HISTORY_ENTRIES = 1_000_000
_WATCHED, _WIDE_SWINGS = 50, 3.0
"""If in that many iterations a belief goes this far to and fro, BP's default damping is raised."""
_ENOUGH_DAMPING = 0.95
_USUAL_ITERATIONS = {"bp": 30, "mplp": 1000}


class ImpossibleError(InputError):
    """A model in which every assignment has probability zero."""

    def __init__(self, *_: object) -> None:
        super().__init__("the model is infeasible: its evidence and hard constraints rule out every assignment")


class _Quotient(NamedTuple):
    """The factor graph of the classes, with the number of ground variables and factors in each."""

    classes: Ints
    flat: Flat
    variable_sizes: Floats
    factor_sizes: Floats
    steps: int

    @classmethod
    def of(cls, model: FactorGraph, method: PartitionMethod, copies: Copies | None) -> "_Quotient":
        found = factor_classes(copies.mark(model) if copies else model, method)
        copies = copies or Copies.single(model)
        idle = (model.states == 1) & (model.fields[:, 0] == 0)  # these take no part, so one class holds them all
        classes = in_order_of_appearance(class_numbers(np.where(idle, 0, found.variables + 1)))
        groups, factor_sizes = [], [np.empty(0)]
        for group, alike, times in zip(model.factors, found.factors, copies.factors, strict=True):
            first = representatives(alike)
            groups.append(_squeeze(Factors(classes[group.scopes[first]], group.tables, group.table_of[first])))
            factor_sizes.append(np.bincount(alike, times).astype(float))
        variable_sizes = np.bincount(classes, copies.variables).astype(float)
        steps = steps_of(groups) + len(variable_sizes)
        return cls(classes, flatten(groups), variable_sizes, np.concatenate(factor_sizes), steps)

    @property
    def counts(self) -> Floats:
        """How many times a ground variable hears each message: the class's factors, shared among its variables."""
        return self.factor_sizes.repeat(np.diff(self.flat.starts)) / self.variable_sizes[self.flat.variables]


def _squeeze(group: Factors) -> Factors:
    """A variable with one state has nothing to hear or to say."""
    axes = [axis for axis, length in enumerate(group.shape) if length > 1] or [0]
    return Factors(group.scopes[:, axes], group.tables.reshape(-1, *(group.shape[at] for at in axes)), group.table_of)


class _Swings:
    """Notices beliefs that travel far and get nowhere."""

    def __init__(self, beliefs: Floats) -> None:
        self._first, self._last, self._travelled = beliefs.copy(), beliefs.copy(), np.zeros(beliefs.shape)

    def follow(self, beliefs: Floats) -> None:
        self._travelled += abs(beliefs - self._last)
        self._last[:] = beliefs

    @property
    def are_wide(self) -> bool:
        return bool((self._travelled - abs(self._last - self._first)).max() > _WIDE_SWINGS)


@dataclass(frozen=True)
class Schedule:
    iterations: int = 1000
    tolerance: float = 1e-8
    damping: float | None = None
    """The share of the old message that is kept. By default 1 − 1/degree for MPLP; for BP ½, or more if it swings."""

    def __post_init__(self) -> None:
        if self.iterations < 1 or not self.tolerance >= 0 or not 0 <= (self.damping or 0) < 1:
            raise InputError(
                "the iterations must be at least 1, the tolerance at least 0, and the damping from 0 to below 1"
            )
        ITERATIONS.check(self.iterations, "This run")


def pass_messages(
    model: FactorGraph, algorithm: Algorithm, method: PartitionMethod, schedule: Schedule, copies: Copies | None = None
) -> Marginals:
    """With `copies`, the run is that of the large model for which this one stands."""
    iterations, tolerance, damping = astuple(schedule)
    began = time.perf_counter()
    quotient = _Quotient.of(model, method, copies)
    leaders, flat, counts = representatives(quotient.classes), quotient.flat, quotient.counts
    if damping is None:
        damping = 0.5 if algorithm == "bp" else 1 - 1 / round(np.bincount(flat.variables, counts).max(initial=2))
    TABLE_ENTRIES.check(len(counts) * model.unary.shape[1], "Keeping the messages")
    steps = min(iterations, _USUAL_ITERATIONS[algorithm]) * quotient.steps
    sweeps = Sweeps(flat, model.states[leaders], model.fields[leaders], counts, steps)
    _hear(sweeps)

    history, changes, bounds = [sweeps.beliefs.copy()], list[float](), list[float]()
    swings = _Swings(sweeps.beliefs) if algorithm == "bp" and schedule.damping is None else None
    started = time.process_time()
    while len(changes) < iterations and (not changes or changes[-1] > tolerance):
        residual = sweeps.send(algorithm == "bp", damping)
        if algorithm == "mplp":
            terms = quotient.factor_sizes @ sweeps.peaks + quotient.variable_sizes @ sweeps.tops
            bounds.append(model.constant + float(terms))
        changes.append(float(max(residual, _hear(sweeps))))
        if swings:
            swings.follow(sweeps.beliefs)
            if len(changes) % _WATCHED == 0:
                if swings.are_wide and damping < _ENOUGH_DAMPING:
                    damping = (1 + damping) / 2
                swings = _Swings(sweeps.beliefs)
        if (len(history) + 1) * sweeps.beliefs.size <= _HISTORY_ENTRIES:
            history.append(sweeps.beliefs.copy())
        report("Passing messages", f"iteration {len(changes)}: change {changes[-1]:.1e}", len(changes) / iterations)
    return Marginals(
        algorithm=algorithm,
        problem=model,
        names=model.names,
        states=model.states,
        classes=quotient.classes,
        class_beliefs=sweeps.beliefs,
        ground_variables=len(model),
        variables=len(leaders),
        converged=changes[-1] <= tolerance,
        history=np.array(history),
        changes=np.array(changes),
        bounds=np.array(bounds),
        damping=damping,
        ground_messages=model.census.messages,
        messages=len(counts),
        read_as=model.reading,
        solver_seconds=time.process_time() - started,
        seconds=time.perf_counter() - began,
    )


def _hear(sweeps: Sweeps) -> float:
    if math.isinf(change := sweeps.hear()):
        raise ImpossibleError
    return change
