"""Random linear programs of mixed scale with a built-in symmetry, and their exact answers from Z3."""

from fractions import Fraction

import numpy as np
import z3

from liftlab.core.lp.program import LinearProgram

INF = np.inf
RANGES = np.array([(-INF, INF), (0, INF), (0, INF), (1, 1), (-1, 2), (-INF, 3), (-INF, 3), (0.5, INF), (0, 1)])


def mixed_program(seed, powers=(0, 0, 0, 0, 0, 0, -9, -7, -3, 3, 7, 9)):
    """Circulant blocks. A few numbers are far from 1, each by itself, so no change of units evens them out."""
    random = np.random.default_rng(seed)
    (height, width), copies = random.integers(1, 4, 2), random.integers(1, 4)

    def spread(values):
        return values * 10.0 ** random.choice(powers, np.shape(values))

    blocks = (spread(random.choice([0, 0, 1, 1, -1, 2, 3], (height, width))) for _ in range(2))
    shifts = (np.roll(np.eye(copies), by, 0) for by in range(min(copies, 2)))
    matrix = sum(np.kron(block, shift) for block, shift in zip(blocks, shifts, strict=False))
    bounds, sides = (
        (RANGES[random.integers(len(RANGES), size=size)] * spread(np.ones((size, 1)))).repeat(copies, 0).T
        for size in (width, height)
    )
    cost = spread(random.integers(-2, 3, width)).repeat(copies)
    return LinearProgram(matrix, cost, *bounds, *sides, maximise=bool(random.integers(2)))


def exact_answer(program):
    """The status and the optimum, with each number read as the decimal that it prints as."""

    def total(weights):
        return z3.Sum([z3.RealVal(0), *(rational(w) * x for w, x in zip(weights, point, strict=True) if w)])

    def rational(number):
        return z3.RealVal(Fraction(f"{number:.15g}"))

    point, solver = z3.RealVector("x", len(program.cost)), z3.Optimize()
    levels = [*point, *map(total, program.matrix.toarray())]
    lower, upper = np.append(program.lower, program.row_lower), np.append(program.upper, program.row_upper)
    for level, low, high in zip(levels, lower, upper, strict=True):
        solver.add(
            *([level >= rational(low)] if low > -INF else []), *([level <= rational(high)] if high < INF else [])
        )
    sign = 1 if program.maximise else -1
    best = solver.maximize(total(sign * program.cost))
    if solver.check() == z3.unsat:
        return "infeasible", None
    endless, value, _ = (Fraction(str(part)) for part in best.upper_values())
    return ("unbounded", None) if endless else ("optimal", sign * float(value))
