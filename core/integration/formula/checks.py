"""Does the support have volume, and is the weight a density? Cheap arguments come before the solver of formulas."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from flint import fmpq

from liftlab.core.integration.formula.expressions import Expr, bottom_up
from liftlab.core.integration.formula.linear import CONSTANT, RELATIONS, branches
from liftlab.core.integration.formula.model import Factor, Model, Range
from liftlab.core.integration.formula.rationals import ONE, ZERO, from_float, to_float

TRIAL_POINTS = 4_000
NEGATIVE = "the weight is negative in places, so it is no density: only the exact method can integrate it"
_FOLDS: dict[str, Callable[[list[Any]], Any]] = {"and": all, "or": any, "+": sum, "*": math.prod}


def conflicting(model: Model) -> list[Factor]:
    """Clauses that together leave no volume, none of which can be spared, and any observed values.

    Empty if the support has volume.
    """
    if not model.is_empty and any(all(_value(c, at) for c in model.clauses) for at in _witnesses(model, False)):
        return []
    from liftlab.core.integration.formula.logic import conflict

    clauses = model.clauses
    found = [clauses[index] for index in conflict([clause.lowered for clause in clauses])]
    return [*found, *model.observations] if found else []


def is_density(model: Model) -> bool | None:
    """Whether the weight is nowhere negative on the support. None if that could be neither proved nor refuted."""
    doubtful = [] if model.is_empty else [factor for factor in model.weights if _is_doubtful(factor.lowered, model)]
    if not doubtful:
        return True
    for point in _witnesses(model, True):
        values = [_value(factor, point) for factor in model.factors]
        if all(values) and sum(value < 0 for value in values) % 2:
            return False
    if any(factor.lowered.has_exp for factor in doubtful):
        return None
    from liftlab.core.integration.formula.logic import can_be_negative

    def clauses(factor: Factor) -> list[Expr]:
        return [clause.lowered for clause in model.clauses if set(clause.scope) <= set(factor.scope)]

    if all(can_be_negative(clauses(factor), [factor.lowered]) is False for factor in doubtful):
        return True
    weights = [factor.lowered for factor in model.weights if factor.lowered.op != "exp"]
    if any(weight.has_exp for weight in weights):
        return None
    negative = can_be_negative([clause.lowered for clause in model.clauses], weights)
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
    """A formula counts as 1 or 0. Only exp is rounded."""

    def visit(node: Expr, args: list[Any]) -> Any:
        match node.op:
            case "number" | "truth":
                return node.value
            case "real":
                return point[node.value]
            case "atom":
                return sum(value * (ONE if name == CONSTANT else point[name]) for name, value in node.value.items()) > 0
            case "compare":
                return RELATIONS[node.value](ZERO, args[0])
            case "not":
                return not args[0]
            case "ite":
                return args[1] if args[0] else args[2]
            case "^":
                return args[0] ** node.value
            case "exp":
                return from_float(math.exp(min(max(to_float(args[0]), -700), 700)))
        return _FOLDS[node.op](args)

    value = bottom_up(factor.lowered, visit)
    return fmpq(int(value)) if factor.lowered.is_formula else value


def _is_doubtful(term: Expr, model: Model) -> bool:
    """Whether interval arithmetic leaves room for a negative value."""
    try:
        return term.op != "exp" and _range(term, model)[0] < 0
    except OverflowError:
        return True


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
                span = _power(ranges[0], node.value) if ranges else (ONE, ONE)
            case "exp":
                span = ZERO, from_float(2 * math.exp(max(to_float(ranges[0][1]), -700)))
            case _:
                known, counts = dict(args), Counter(arg[0] for arg in args)
                span = reduce(_product, [_power(known[arg], count) for arg, count in counts.items()])
        return shapes.setdefault(shape, len(shapes)), span

    return bottom_up(term, visit, below=branches)[1]


def _power(span: Range, exponent: int) -> Range:
    low, high = sorted(end**exponent for end in span)
    return (ZERO if exponent % 2 == 0 and span[0] < 0 < span[1] else low), high


def _product(first: Range, second: Range) -> Range:
    corners = [a * b for a in first for b in second]
    return min(corners), max(corners)
