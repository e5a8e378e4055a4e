"""The sampler's inner loops: a formula on many particles at once, and Metropolis moves that look only at what they touch.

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
STEP, FLIP, SHIFT, MIRROR, SWAP = range(5)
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
    kind: int, scale: float, variables: Ints, reals: int, anchors: Floats, rows: Floats, random: np.random.Generator
) -> None:
    """Each proposal is as likely as its reverse. Only a shift can leave the box."""
    particles, first = range(rows.shape[1]), rows[variables[0]]
    if kind == STEP:
        for p in particles:
            moved = abs(first[p] + scale * (2 * random.random() - 1))
            first[p] = min(moved, 2 - moved)
    elif kind == FLIP:
        for p in particles:
            first[p] = 1 - first[p] if random.random() < scale else first[p]
    elif kind == SHIFT:
        for p in particles:
            one, other = int(random.random() * len(anchors)), int(random.random() * len(anchors))
            length = scale * random.random()
            for at in range(reals):
                rows[variables[at], p] += length * (anchors[one, variables[at]] - anchors[other, variables[at]])
    elif kind == MIRROR:
        for p in particles:
            if random.random() < scale:
                for variable in variables:
                    rows[variable, p] = 1 - rows[variable, p]
    else:
        for p in particles:
            one = int(random.random() * len(variables))
            low, high = (0, reals) if one < reals else (reals, len(variables))
            a, b = variables[one], variables[low + int(random.random() * (high - low))]
            rows[a, p], rows[b, p] = rows[b, p], rows[a, p]


@kernel(_execute, allocates=False)
def execute(code: Code, segments: Ints, rows: Floats) -> None:
    """Set the rows VIOLATION and TOTAL to the sums over these segments."""
    _execute(code, segments, rows)


@kernel(_execute, _propose)
def move(
    code: Code,
    blocks: Blocks,
    moves: Ints,
    scales: Floats,
    anchors: Floats,
    penalty: float,
    exponent: float,
    rows: Floats,
    saved: Floats,
    random: np.random.Generator,
) -> Floats:
    """Make these moves, each a kind and a block, and return the share of the particles that accepted each.

    They keep the density exp(-penalty · violation) · weight^exponent. `saved` is scratch, with a row for each variable.
    """
    count = rows.shape[1]
    rates, energy, accepted = np.zeros(len(moves)), np.zeros(count), np.zeros(count, np.bool_)
    for at in range(len(moves)):
        kind, block = moves[at, 0], moves[at, 1]
        span = blocks.spans[block]
        variables = blocks.variables[span[0] : span[2]]
        segments = blocks.segments[span[3] : span[5] if exponent else span[4]]
        if at == 0 or block != moves[at - 1, 1]:
            _execute(code, segments, rows)
            for p in range(count):
                energy[p] = penalty * rows[VIOLATION, p] - exponent * rows[TOTAL, p]
        for variable in variables:
            for p in range(count):
                saved[variable, p] = rows[variable, p]
        _propose(kind, scales[at], variables, span[1] - span[0], anchors, rows, random)
        _execute(code, segments, rows)
        if kind == SHIFT:
            for variable in variables:
                for p in range(count):
                    rows[VIOLATION, p] += 0.0 if 0 <= rows[variable, p] <= 1 else math.inf
        for p in range(count):
            proposed = penalty * rows[VIOLATION, p] - exponent * rows[TOTAL, p]
            accepted[p] = proposed - energy[p] < random.standard_exponential()
            energy[p] = proposed if accepted[p] else energy[p]
            rates[at] += accepted[p]
        for variable in variables:
            for p in range(count):
                new, old = rows[variable, p], saved[variable, p]
                rows[variable, p] = new if accepted[p] else old
    return rates / count
