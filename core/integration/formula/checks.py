"""Does the support have volume, and is the weight a density? Cheap arguments come before the solver of formulas."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import reduce

from flint import fmpq

from liftlab.core.integration.formula.expressions import Expr, bottom_up
from liftlab.core.integration.formula.linear import CONSTANT, Form, interpret
from liftlab.core.integration.formula.model import Factor, Model, Range
from liftlab.core.integration.formula.rationals import ONE, ZERO, from_float

TRIAL_POINTS = 4_000
NEGATIVE = "the weight is negative in places, so it is no density: only the exact method can integrate it"


def conflicting(model: Model) -> list[Factor]:
    """Clauses that together leave no volume, none of which can be spared. Empty if the support has volume."""
    if not model.is_empty and any(all(_value(c, at) for c in model.clauses) for at in _witnesses(model, False)):
        return []
    from liftlab.core.integration.formula.logic import conflict

    clauses = model.clauses
    return [clauses[index] for index in conflict([clause.lowered for clause in clauses])]


def is_density(model: Model) -> bool | None:
    """Whether the weight is nowhere negative on the support. None if that could be neither proved nor refuted."""
    doubtful = [] if model.is_empty else [factor for factor in model.weights if _range(factor.lowered, model)[0] < 0]
    if not doubtful:
        return True
    for point in _witnesses(model, True):
        if math.prod(_value(factor, point) for factor in model.factors) < 0:
            return False
    from liftlab.core.integration.formula.logic import can_be_negative

    def clauses(factor: Factor) -> list[Expr]:
        return [clause.lowered for clause in model.clauses if set(clause.scope) <= set(factor.scope)]

    if all(can_be_negative(clauses(factor), [factor.lowered]) is False for factor in doubtful):
        return True
    negative = can_be_negative([c.lowered for c in model.clauses], [factor.lowered for factor in model.weights])
    return None if negative is None else not negative


def _witnesses(model: Model, negative: bool) -> Iterator[dict[str, fmpq]]:
    """A few random points that seem, in floats, to be in the support, and if asked to have a negative weight."""
    import numpy as np

    from liftlab.core.integration.formula.numeric import Numeric
    from liftlab.core.integration.formula.trial_points import accepted

    numeric = Numeric(model.box)
    for points in accepted(model, TRIAL_POINTS, seed=0) if model.box else ():
        sign = np.ones_like(next(iter(points.values())))
        with np.errstate(all="ignore"):
            for factor in model.weights if negative else ():
                sign *= np.sign(numeric.evaluate(factor.lowered, points))
        for index in np.flatnonzero(sign == (-1 if negative else 1))[:2]:
            yield {
                name: low + (high - low) * from_float(points[name][index]) for name, (low, high) in model.box.items()
            }


def _value(factor: Factor, point: dict[str, fmpq]) -> fmpq:
    def positive(form: Form) -> fmpq:
        return (
            ONE if sum(value * (ONE if name == CONSTANT else point[name]) for name, value in form.items()) > 0 else ZERO
        )

    return interpret(factor.lowered, lambda value: value, point.__getitem__, positive)


def _range(term: Expr, model: Model) -> Range:
    """Interval arithmetic over the box, which knows a square when a product repeats a factor."""
    shapes: dict[object, int] = {}

    def visit(node: Expr, args: list[tuple[int, Range]]) -> tuple[int, Range]:
        shape = node if node.op == "ite" else (node.op, str(node.value), *[arg[0] for arg in args])
        ranges = [arg[1] for arg in args]
        match node.op:
            case "number":
                span = node.value, node.value
            case "real":
                span = model.box[node.value]
            case "+":
                span = sum(low for low, _ in ranges), sum(high for _, high in ranges)
            case "ite":
                span = min(ranges[0][0], ranges[1][0]), max(ranges[0][1], ranges[1][1])
            case "^":
                span = _power(ranges[0], node.value)
            case _:
                known, counts = dict(args), Counter(arg[0] for arg in args)
                span = reduce(_product, [_power(known[arg], count) for arg, count in counts.items()])
        return shapes.setdefault(shape, len(shapes)), span

    return bottom_up(term, visit, below=lambda node: node.args[1:] if node.op == "ite" else node.args)[1]


def _power(span: Range, exponent: int) -> Range:
    low, high = sorted(end**exponent for end in span)
    return (ZERO if exponent % 2 == 0 and span[0] < 0 < span[1] else low), high


def _product(first: Range, second: Range) -> Range:
    corners = [a * b for a in first for b in second]
    return min(corners), max(corners)
