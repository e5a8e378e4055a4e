"""Inner loops: a formula on many particles at once, and Metropolis moves that read only what they touch.

`rows` has a column for each particle. Its first rows are the variables, in unit coordinates, with 0 and 1 for a
Boolean. Its last two hold the violation and the logarithm of the weight, and the rows between are scratch.
"""

import math
from typing import NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.compiled import kernel

VIOLATION, TOTAL = -2, -1
ADD, MULTIPLY, ABS, BOTH, SAME, GATE, LARGER, EXP, LOG, PENALISE, ACCUMULATE = range(11)
STEP, SHIFT, MIRROR, SWAP = range(4)
"""Move one real; move along the difference of two anchors; reflect in the middle of the box; exchange two variables."""
DRAWS = 4
"""The most random numbers that a move needs for one particle."""
LOG_OF_ZERO = -1e30
"""Finite, so that it can be subtracted from itself."""


class Code(NamedTuple):
    """Instruction i sets a row to an operation on a0 + a1 · (one row) and b0 + b1 · (another)."""

    instructions: Ints
    """The operation, the row that it writes and the two that it reads."""
    constants: Floats
    """a0, a1, b0 and b1."""
    starts: Ints
    """Where each segment begins, and the last one ends. A segment adds one factor to the violation or the total."""


class Blocks(NamedTuple):
    """Sets of variables that move together, each with the segments that read them."""

    variables: Ints
    segments: Ints
    spans: Ints
    """Where a block's variables start, its Booleans start and they end; and so for its segments and their weights."""


class Sweep(NamedTuple):
    """Moves that keep the density exp(-penalty · violation) · |weight|^exponent."""

    penalty: float
    exponent: float
    moves: Ints
    """The kind and the block of each."""
    scales: Floats
    """The length of a step or a shift, or the chance of a reflection."""
    anchors: Floats
    """Some of the pilot's particles, a column each."""


class Noise(NamedTuple):
    """Uniform numbers, of which a sweep needs few.

    Draw d of particle p at move m is pool[DRAWS · m + d + p] + phases[d, p], modulo 1. So each particle's numbers are
    independent, which keeps the estimate unbiased, and those of two particles are uncorrelated.
    """

    pool: Floats
    phases: Floats


def _growth(rise: float) -> float:
    """e^rise for the test of acceptance, good to 1e-6 where that matters. Unlike math.exp, it runs on vectors."""
    x = min(max(rise, 0.0), 64.0) / 256
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x / 24)))
    for _ in range(8):
        power *= power
    return power


def _execute(code: Code, segments: Ints, rows: Floats) -> None:
    particles = range(rows.shape[1])
    for p in particles:
        rows[VIOLATION, p] = rows[TOTAL, p] = 0.0
    for segment in segments:
        for at in range(code.starts[segment], code.starts[segment + 1]):
            op = code.instructions[at, 0]
            out, a, b = rows[code.instructions[at, 1]], rows[code.instructions[at, 2]], rows[code.instructions[at, 3]]
            a0, a1, b0, b1 = code.constants[at, 0], code.constants[at, 1], code.constants[at, 2], code.constants[at, 3]
            if op == ADD:
                for p in particles:
                    out[p] = a0 + a1 * a[p] + b1 * b[p]
            elif op == PENALISE:
                for p in particles:
                    out[p] += max(a0 + a1 * a[p] + b1 * b[p], 0.0)
            elif op == ACCUMULATE:
                for p in particles:
                    out[p] += a0 + a1 * a[p] + b1 * b[p]
            elif op == ABS:
                for p in particles:
                    out[p] = abs(a0 + a1 * a[p] + b1 * b[p])
            elif op == MULTIPLY:
                for p in particles:
                    out[p] = (a0 + a1 * a[p]) * (b0 + b1 * b[p])
            elif op == GATE:
                for p in particles:
                    value = b0 + b1 * b[p]
                    out[p] = value if a0 + a1 * a[p] < 0 else 0.0
            elif op == BOTH:
                for p in particles:
                    x, y = a0 + a1 * a[p], b0 + b1 * b[p]
                    out[p] = max(x, y) + max(min(x, y), 0.0)
            elif op == SAME:
                for p in particles:
                    x, y = a0 + a1 * a[p], b0 + b1 * b[p]
                    out[p] = max(min(x, -y), min(-x, y))
            elif op == LARGER:
                for p in particles:
                    out[p] = max(a0 + a1 * a[p], b0 + b1 * b[p])
            elif op == EXP:
                for p in particles:
                    out[p] = math.exp(a0 + a1 * a[p] + b1 * b[p])
            else:
                for p in particles:
                    size = abs(a0 + a1 * a[p] + b1 * b[p])
                    out[p] = math.log(size) if size else LOG_OF_ZERO


def _propose(
    kind: int, scale: float, variables: Ints, reals: int, anchors: Floats, rows: Floats, draws: Floats
) -> None:
    """Each proposal is as likely as its reverse. Only a shift can leave the box."""
    particles, first = range(rows.shape[1]), rows[variables[0]]
    u, v, w = draws[1], draws[2], draws[3]
    if kind == STEP:
        for p in particles:
            moved = abs(first[p] + scale * (2 * u[p] - 1))
            first[p] = min(moved, 2 - moved)
    elif kind == MIRROR:
        for variable in variables:
            row = rows[variable]
            for p in particles:
                row[p] = 1 - row[p] if u[p] < scale else row[p]
    elif kind == SHIFT:
        for variable in variables[:reals]:
            row, places = rows[variable], anchors[variable]
            for p in particles:
                row[p] += scale * u[p] * (places[np.uint32(v[p] * len(places))] - places[np.uint32(w[p] * len(places))])
    else:
        for p in particles:
            one = int(u[p] * len(variables))
            low, high = (0, reals) if one < reals else (reals, len(variables))
            a, b = variables[one], variables[low + int(v[p] * (high - low))]
            rows[a, p], rows[b, p] = rows[b, p], rows[a, p]


@kernel(_execute, allocates=False)
def execute(code: Code, segments: Ints, rows: Floats) -> None:
    """Set the rows VIOLATION and TOTAL to the sums over these segments."""
    _execute(code, segments, rows)


@kernel(_execute, _propose, _growth, allocates=False)
def move(code: Code, blocks: Blocks, sweep: Sweep, rows: Floats, saved: Floats, noise: Noise, rates: Floats) -> None:
    """Make a sweep's moves, and set `rates` to the share of the particles that accepted each.

    `saved` is scratch, with a row for each variable, each of the DRAWS and two more.
    """
    particles, penalty, exponent = range(rows.shape[1]), sweep.penalty, sweep.exponent
    energy, accepted, violation, total = saved[-2], saved[-1], rows[VIOLATION], rows[TOTAL]
    draws = saved[-2 - DRAWS : -2]
    for at in range(len(sweep.moves)):
        kind, block = sweep.moves[at, 0], sweep.moves[at, 1]
        span = blocks.spans[block]
        variables = blocks.variables[span[0] : span[2]]
        segments = blocks.segments[span[3] : span[5] if exponent else span[4]]
        if at == 0 or block != sweep.moves[at - 1, 1]:
            _execute(code, segments, rows)
            for p in particles:
                energy[p] = penalty * violation[p] - exponent * total[p]
        for variable in variables:
            for p in particles:
                saved[variable, p] = rows[variable, p]
        for draw in range(2 if kind in (STEP, MIRROR) else DRAWS):
            row, pool, phases = draws[draw], noise.pool[DRAWS * at + draw :], noise.phases[draw]
            for p in particles:
                row[p] = pool[p] + phases[p] - np.floor(pool[p] + phases[p])
        _propose(kind, sweep.scales[at], variables, span[1] - span[0], sweep.anchors, rows, draws)
        _execute(code, segments, rows)
        if kind == SHIFT:
            for variable in variables:
                for p in particles:
                    violation[p] += 0.0 if abs(rows[variable, p] - 0.5) <= 0.5 else math.inf
        chances, count = draws[0], 0
        for p in particles:
            old, new = energy[p], penalty * violation[p] - exponent * total[p]
            is_accepted = (new - old < 64) & (chances[p] * _growth(new - old) < 1)
            accepted[p], energy[p] = is_accepted, new if is_accepted else old
            count += is_accepted
        rates[at] = count / rows.shape[1]
        for variable in variables:
            row, before = rows[variable], saved[variable]
            for p in particles:
                new, old = row[p], before[p]
                row[p] = new if accepted[p] else old
