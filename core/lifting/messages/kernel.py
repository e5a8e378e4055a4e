"""One iteration of belief propagation or MPLP, as compiled loops over classes of factors and of variables.

With the cavity c_i = (variable i's log belief) − (the factor's last message to i), a factor with the table θ on r
variables sends

    BP:    m_i(s) = ln Σ exp(θ(x) + Σ_j c_j(x_j)) − c_i(s)
    MPLP:  m_i(s) = max (θ(x) + Σ_j c_j(x_j)) / r − c_i(s)

where the sum and the maximum are over the joint states x with x_i = s.
"""

import math
from typing import NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.compiled import kernel
from liftlab.core.models.flat_arrays import Flat

_NEGLIGIBLE = 20.0
"""A state counts as ruled out once its log belief is this far below the best one."""
_ROUNDING = 1e-15
_FLOOR = -1e200


class Variables(NamedTuple):
    """A row for each class of variables."""

    states: Ints
    fields: Floats
    """The unary tables. A state that a factor rules out becomes -inf here for good, so that messages stay finite."""
    logs: Floats
    """The log beliefs, not normalised: the fields plus all that a variable hears."""
    beliefs: Floats


class Messages(NamedTuple):
    """A row for each slot, which is one variable of one class of factors."""

    values: Floats
    counts: Floats
    """How many times a ground variable hears the message."""


class _Factor(NamedTuple):
    """Room for the work on one factor, with a row for each of its variables."""

    lengths: Ints
    digits: Ints
    """The joint state that is being visited."""
    cavity: Floats
    best: Floats
    mass: Floats


def _share(logarithm: float) -> float:
    """The exponential, and at most 1."""
    return math.exp(logarithm) if logarithm < 0 else 1.0


def _load(room: _Factor, flat: Flat, factor: int, variables: Variables, messages: Messages) -> int:
    """Fill in a factor's cavities. Returns the size of its table."""
    size = 1
    for at in range(flat.starts[factor + 1] - flat.starts[factor]):
        slot = flat.starts[factor] + at
        variable = flat.variables[slot]
        room.lengths[at] = variables.states[variable]
        size *= room.lengths[at]
        for state in range(room.lengths[at]):
            room.cavity[at, state] = variables.logs[variable, state] - messages.values[slot, state]
            room.best[at, state], room.mass[at, state] = -np.inf, 0.0
    return size


def _next_state(room: _Factor, arity: int) -> None:
    for at in range(arity - 1, -1, -1):
        room.digits[at] += 1
        if room.digits[at] < room.lengths[at]:
            break
        room.digits[at] = 0


def _find_maxima(room: _Factor, flat: Flat, factor: int, size: int, messages: Messages) -> float:
    """Fill in `best`. Returns the factor's term in MPLP's bound: max θ(x) − Σ m_i(x_i)."""
    first, arity, peak = flat.starts[factor], flat.starts[factor + 1] - flat.starts[factor], -np.inf
    for cell in range(flat.cells[factor], flat.cells[factor] + size):
        value = kept = flat.tables[cell]
        for at in range(arity):
            value += room.cavity[at, room.digits[at]]
            kept -= messages.values[first + at, room.digits[at]]
        if value > -np.inf:
            peak = max(peak, kept)
            for at in range(arity):
                room.best[at, room.digits[at]] = max(room.best[at, room.digits[at]], value)
        _next_state(room, arity)
    return peak


def _find_sums(room: _Factor, flat: Flat, factor: int, size: int) -> None:
    """Fill in `mass`: the sums relative to `best`, which cannot underflow."""
    arity = flat.starts[factor + 1] - flat.starts[factor]
    for cell in range(flat.cells[factor], flat.cells[factor] + size):
        value = flat.tables[cell]
        for at in range(arity):
            value += room.cavity[at, room.digits[at]]
        if value > -np.inf:
            for at in range(arity):
                room.mass[at, room.digits[at]] += _share(value - room.best[at, room.digits[at]])
        _next_state(room, arity)


def _form_message(room: _Factor, at: int, arity: int, summing: bool) -> None:
    """Turn a row of `best` into the new message, with 0 as its largest entry."""
    top = -np.inf
    for state in range(room.lengths[at]):
        best = room.best[at, state]
        if best > -np.inf:
            marginal = best + math.log(room.mass[at, state]) if summing else best / arity
            room.best[at, state] = marginal - room.cavity[at, state]
            top = max(top, room.best[at, state])
    for state in range(room.lengths[at]):
        if room.best[at, state] > -np.inf:
            room.best[at, state] = max(room.best[at, state] - top, _FLOOR)


def _residual(room: _Factor, at: int, slot: int, variable: int, variables: Variables, messages: Messages) -> float:
    """How far the new message is from the old one, in logarithms and relative to the variable's likeliest state.

    A message may sink for ever on a state that is already ruled out, and that changes nothing. Any rise counts in
    full, however unlikely the state is so far.
    """
    logs, leader, largest = variables.logs, 0, 0.0
    for state in range(room.lengths[at]):
        if logs[variable, state] > logs[variable, leader]:
            leader = state
    for state in range(room.lengths[at]):
        if logs[variable, state] == -np.inf:
            continue
        if room.best[at, state] == -np.inf or room.best[at, leader] == -np.inf:
            return 1.0
        step = room.best[at, state] - messages.values[slot, state]
        step -= room.best[at, leader] - messages.values[slot, leader]
        noise = _ROUNDING * (abs(logs[variable, state]) + abs(logs[variable, leader]))
        if abs(step) > max(largest, noise):
            behind = logs[variable, leader] - logs[variable, state]
            largest = max(largest, step if step > 0 else -step * _share(_NEGLIGIBLE - behind))
    return largest


@kernel(_share, _load, _next_state, _find_maxima, _find_sums, _form_message, _residual, allocates=False)
def _send(
    room: _Factor, flat: Flat, variables: Variables, messages: Messages, peaks: Floats, summing: bool, damping: float
) -> float:
    """Update every message from the same log beliefs. Returns the largest residual."""
    change = 0.0
    for factor in range(len(flat.cells)):
        size = _load(room, flat, factor, variables, messages)
        peaks[factor] = _find_maxima(room, flat, factor, size, messages)
        if summing:
            _find_sums(room, flat, factor, size)
        arity = flat.starts[factor + 1] - flat.starts[factor]
        for at in range(arity):
            slot = flat.starts[factor] + at
            variable = flat.variables[slot]
            _form_message(room, at, arity, summing)
            change = max(change, _residual(room, at, slot, variable, variables, messages))
            for state in range(room.lengths[at]):
                if room.best[at, state] == -np.inf:
                    variables.fields[variable, state] = -np.inf
                else:
                    messages.values[slot, state] += (1 - damping) * (
                        room.best[at, state] - messages.values[slot, state]
                    )
    return change


def _highest(variables: Variables, variable: int) -> float:
    top = -np.inf
    for state in range(variables.states[variable]):
        top = max(top, variables.logs[variable, state])
    return top


@kernel(_highest, _share, allocates=False)
def _hear(flat: Flat, variables: Variables, messages: Messages, tops: Floats) -> float:
    """Update the beliefs. Returns their largest change, which is infinite if a variable has no state left."""
    states, fields, logs, beliefs = variables
    for variable in range(len(states)):
        for state in range(states[variable]):
            logs[variable, state] = fields[variable, state]
    for slot, variable in enumerate(flat.variables):
        for state in range(states[variable]):
            logs[variable, state] += messages.counts[slot] * messages.values[slot, state]
    change = 0.0
    for variable in range(len(states)):
        tops[variable], mass = _highest(variables, variable), 0.0
        if tops[variable] == -np.inf:
            return np.inf
        for state in range(states[variable]):
            mass += _share(logs[variable, state] - tops[variable])
        for state in range(states[variable]):
            belief = _share(logs[variable, state] - tops[variable]) / mass
            change = max(change, abs(belief - beliefs[variable, state]))
            beliefs[variable, state] = belief
    return change


class Sweeps:
    """Messages that start uniform. `steps` is the work that the whole run is expected to take."""

    def __init__(self, flat: Flat, states: Ints, fields: Floats, counts: Floats, steps: int) -> None:
        arity, widest = int(np.diff(flat.starts).max(initial=1)), fields.shape[1]
        self._flat, self._send, self._hear = flat, _send.for_size(steps), _hear.for_size(steps)
        self._room = _Factor(np.zeros(arity, np.int64), np.zeros(arity, np.int64), *np.zeros((3, arity, widest)))
        self._variables = Variables(states, fields.copy(), fields.copy(), np.zeros(fields.shape))
        self._messages = Messages(np.zeros((len(counts), widest)), counts)
        self.beliefs = self._variables.beliefs
        self.peaks, self.tops = np.zeros(len(flat.cells)), np.zeros(len(states))
        """Each factor's and each variable's term in MPLP's bound."""

    def send(self, summing: bool, damping: float) -> float:
        return self._send(self._room, self._flat, self._variables, self._messages, self.peaks, summing, damping)

    def hear(self) -> float:
        return self._hear(self._flat, self._variables, self._messages, self.tops)
