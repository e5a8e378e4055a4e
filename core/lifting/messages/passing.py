"""Belief propagation and MPLP, on the classes of colour passing or on the ground factor graph, by one kernel.

All messages start uniform and are updated at once. Under that schedule alike factors send alike messages, so one of
each class is enough, counted as often as a ground variable hears it.
"""

import math
import time
from dataclasses import dataclass
from typing import Literal

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.compiled import kernel
from liftlab.core.base.partition import representatives
from liftlab.core.errors import InputError
from liftlab.core.lifting.relaxations.valid_classes import factor_classes
from liftlab.core.lifting.result import PartitionMethod
from liftlab.core.limits import ITERATIONS, TABLE_ENTRIES
from liftlab.core.models.factors import Factors
from liftlab.core.models.flat_arrays import flatten, steps_of
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report

Algorithm = Literal["bp", "mplp"]

_HISTORY_ENTRIES = 1_000_000


@dataclass(frozen=True, eq=False)
class Marginals:
    """The end of a run, and its story. For MPLP the beliefs are max-marginals, normalised to add up to 1."""

    algorithm: Algorithm
    names: tuple[str, ...]
    states: Ints
    classes: Ints
    """The class of each variable."""
    class_beliefs: Floats
    history: Floats
    """The classes' beliefs before the first iteration and after each, for as long as they fit in a million numbers."""
    changes: Floats
    """The largest change of a message or a belief in each iteration."""
    bounds: Floats
    """MPLP's upper bound on the MAP value at the start of each iteration."""
    converged: bool
    damping: float
    ground_messages: int
    messages: int
    solver_seconds: float
    """The processor time of the iterations alone."""
    seconds: float

    @property
    def beliefs(self) -> Floats:
        """A row for each variable, padded with zeros."""
        return self.class_beliefs[self.classes]

    @property
    def marginals(self) -> dict[str, list[float]]:
        rows = zip(self.names, self.beliefs.tolist(), self.states.tolist(), strict=True)
        return {name: row[:states] for name, row, states in rows}

    @property
    def bound(self) -> float | None:
        return float(self.bounds.min()) if len(self.bounds) else None

    def to_dict(self) -> dict[str, object]:
        return {
            "marginals": self.marginals,
            "converged": self.converged,
            "algorithm": self.algorithm,
            "iterations": len(self.changes),
            "bound": self.bound,
            "ground": {"variables": len(self.names), "messages": self.ground_messages},
            "lifted": {"variables": len(self.class_beliefs), "messages": self.messages},
            "seconds": self.seconds,
        }


def pass_messages(
    model: FactorGraph,
    algorithm: Algorithm = "bp",
    *,
    method: PartitionMethod | None = "wl",
    iterations: int = 1000,
    tolerance: float = 1e-8,
    damping: float | None = None,
) -> Marginals:
    """`damping` is the share of the old message that is kept: by default ½ for BP, and 1 − 1/degree for MPLP."""
    if algorithm not in ("bp", "mplp"):
        raise InputError(f"the algorithm is bp or mplp, not {algorithm}")
    if iterations < 1 or not tolerance >= 0 or not 0 <= (damping or 0) < 1:
        raise InputError(
            "the iterations must be at least 1, the tolerance at least 0, and the damping from 0 to below 1"
        )
    ITERATIONS.check(iterations, "This run")
    began = time.perf_counter()
    classes = factor_classes(model, method)
    leaders, sizes = representatives(classes.variables), np.bincount(classes.variables).astype(float)
    groups, weights = [], [np.empty(0)]
    for group, alike in zip(model.factors, classes.factors, strict=True):
        first = representatives(alike)
        groups.append(Factors(classes.variables[group.scopes[first]], group.tables, group.table_of[first]))
        weights.append(np.bincount(alike).astype(float))
    flat, weight = flatten(groups), np.concatenate(weights)
    counts = weight.repeat(np.diff(flat.starts)) / sizes[flat.variables]
    if damping is None:
        damping = 0.5 if algorithm == "bp" else 1 - 1 / round(np.bincount(flat.variables, counts).max(initial=2))
    fields, states = model.fields[leaders], model.states[leaders]
    TABLE_ENTRIES.check(len(counts) * fields.shape[1], "Keeping the messages")
    logs, messages, beliefs = fields.copy(), np.zeros((len(counts), fields.shape[1])), np.zeros(fields.shape)
    _check_possible(logs)
    beliefs[:] = np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))

    iterate = _iterate.for_size(min(iterations, 30 if algorithm == "bp" else 1000) * (steps_of(groups) + len(fields)))
    history, changes, bounds = [beliefs.copy()], list[float](), list[float]()
    started = time.process_time()
    while len(changes) < iterations and (not changes or changes[-1] > tolerance):
        arrays = fields, logs, beliefs, messages, states, sizes, weight, counts
        change, bound = iterate(*arrays, *flat, algorithm == "bp", damping)
        if math.isinf(change):
            _check_possible(logs)
        changes.append(float(change))
        bounds.append(bound + model.constant)
        if (len(history) + 1) * beliefs.size <= _HISTORY_ENTRIES:
            history.append(beliefs.copy())
        report("Passing messages", f"iteration {len(changes)}: change {change:.1e}", len(changes) / iterations)
    return Marginals(
        algorithm,
        model.names,
        model.states,
        classes.variables,
        beliefs,
        np.array(history),
        np.array(changes),
        np.array(bounds if algorithm == "mplp" else []),
        changes[-1] <= tolerance,
        damping,
        sum(group.scopes.size for group in model.factors),
        len(counts),
        time.process_time() - started,
        time.perf_counter() - began,
    )


class ImpossibleError(InputError):
    """A model in which every assignment has probability zero."""


def _check_possible(logs: Floats) -> None:
    if np.isneginf(logs).all(axis=1).any():
        raise ImpossibleError("the model is infeasible: its evidence and hard constraints rule out every assignment")


@kernel()
def _iterate(
    fields: Floats,
    logs: Floats,
    beliefs: Floats,
    messages: Floats,
    states: Ints,
    sizes: Floats,
    weights: Floats,
    counts: Floats,
    starts: Ints,
    variables: Ints,
    cells: Ints,
    tables: Floats,
    summing: bool,
    damping: float,
) -> tuple[float, float]:
    """Update all messages from `logs`, the unnormalised log beliefs. Returns the change, and MPLP's bound before it.

    A state that a factor rules out gets a field of -inf for good, so the messages themselves stay finite.
    """
    arity, widest = 1, fields.shape[1]
    for factor in range(len(cells)):
        arity = max(arity, starts[factor + 1] - starts[factor])
    cavity, best, total = np.empty((arity, widest)), np.empty((arity, widest)), np.empty((arity, widest))
    digits, lengths = np.zeros(arity, np.int64), np.empty(arity, np.int64)
    change = bound = 0.0
    for factor in range(len(cells)):
        first, arity, size = starts[factor], starts[factor + 1] - starts[factor], 1
        for at in range(arity):
            lengths[at] = states[variables[first + at]]
            size *= lengths[at]
            for state in range(lengths[at]):
                cavity[at, state] = logs[variables[first + at], state] - messages[first + at, state]
                best[at, state], total[at, state] = -np.inf, 0.0
        peak = -np.inf
        for adding in range(1 + summing):  # the largest entries first, then the sums relative to them
            for cell in range(cells[factor], cells[factor] + size):
                value = rest = tables[cell]
                for at in range(arity):
                    value += cavity[at, digits[at]]
                    rest -= messages[first + at, digits[at]]
                if value > -np.inf:
                    peak = max(peak, rest)
                    for at in range(arity):
                        if not adding:
                            best[at, digits[at]] = max(best[at, digits[at]], value)
                        elif value == best[at, digits[at]]:
                            total[at, digits[at]] += 1.0
                        else:
                            total[at, digits[at]] += math.exp(value - best[at, digits[at]])
                for at in range(arity - 1, -1, -1):
                    digits[at] += 1
                    if digits[at] < lengths[at]:
                        break
                    digits[at] = 0
        bound += weights[factor] * peak
        for at in range(arity):
            slot, top = first + at, -np.inf
            for state in range(lengths[at]):
                if best[at, state] == -np.inf:
                    fields[variables[slot], state] = -np.inf
                else:
                    marginal = best[at, state] + math.log(total[at, state]) if summing else best[at, state] / arity
                    best[at, state] = marginal - cavity[at, state]
                    top = max(top, best[at, state])
            for state in range(lengths[at]):
                if best[at, state] > -np.inf:
                    step = best[at, state] - top - messages[slot, state]
                    messages[slot, state] += (1 - damping) * step
                    if abs(step) > change:  # a message that only sinks towards a probability of zero has converged
                        change = max(change, abs(step) * math.exp(min(0.0, messages[slot, state] + 20)))

    for variable in range(len(states)):
        top = -np.inf
        for state in range(states[variable]):
            top = max(top, logs[variable, state])
            logs[variable, state] = fields[variable, state]
        bound += sizes[variable] * top
    for slot in range(len(counts)):
        for state in range(states[variables[slot]]):
            logs[variables[slot], state] += counts[slot] * messages[slot, state]
    for variable in range(len(states)):
        top, mass = -np.inf, 0.0
        for state in range(states[variable]):
            top = max(top, logs[variable, state])
        if top == -np.inf:
            return np.inf, bound
        for state in range(states[variable]):
            total[0, state] = math.exp(logs[variable, state] - top)
            mass += total[0, state]
        for state in range(states[variable]):
            change = max(change, abs(total[0, state] / mass - beliefs[variable, state]))
            beliefs[variable, state] = total[0, state] / mass
    return change, bound
