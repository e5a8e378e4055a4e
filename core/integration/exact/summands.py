"""A change of variables that makes a sum of bent terms linear.

|x1| + … + |x20| <= 1 has a million linear cases. But if xi meets the other variables only as u = f(xi), then u can
take its place, with the weight Σ w(x) / |f'(x)| over the x with f(x) = u. Each u keeps the name of its x.
"""

import operator
from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq, fmpq_poly

from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.piecewise import NOTHING, UNIT, Piecewise
from liftlab.core.integration.formula.expressions import Expr, apply, bottom_up, constant, names, nodes
from liftlab.core.integration.formula.linear import CONSTANT, Cases, add, atom, choice, form_term, remade
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.rationals import ONE, pairwise_reduce
from liftlab.core.integration.formula.splitting import summands


def straightened(model: Model, budget: Budget, keep: str | None = None) -> tuple[Model, set[str]]:
    """A model with the same integral and no "compare" between variables, and the names that now stand for terms."""
    shared = [factor.lowered for factor in model.factors if len(factor.scope) > 1]
    outside = list(nodes(*shared, below=_outside_comparisons))
    gaps = {node: _by_variables(*node.args) for node in outside if node.op == "compare"}
    if not gaps:
        return model, set()
    fixed = {keep, *model.booleans, *(name for node in outside if not node.args for name in names(node))}
    fixed.update(name for terms in gaps.values() for scope in terms if len(scope) > 1 for name in scope)

    shapes: dict[str, Piecewise] = {}
    lines: dict[Expr, Expr] = {}
    for scope, term in (item for terms in gaps.values() for item in terms.items()):
        if len(scope) == 1 and (name := scope[0]) not in fixed:
            function = Piecewise.of(term, model.box[name], budget)
            if any(piece.degree() < 1 for piece in function.polynomials):  # a flat piece would give u a point mass
                fixed.add(name)
                continue
            offset, slope = function.polynomials[0].coeffs()
            shape = Piecewise(function.breaks, [(piece - offset) / slope for piece in function.polynomials], budget)
            if shapes.setdefault(name, shape) != shape:
                fixed.add(name)
            lines[term] = form_term(add({name: slope}, {CONSTANT: offset}))
    shapes = {name: shape for name, shape in shapes.items() if name not in fixed}

    cases, done = Cases(budget.spend), dict[Expr, Expr]()
    for node, terms in gaps.items():
        parts = [lines[term] if scope and scope[0] in shapes else term for scope, term in terms.items()]
        done[node] = cases.split(node.value, apply("+", *parts))
    staying = [factor for factor in model.factors if len(factor.scope) != 1 or factor.scope[0] not in shapes]
    factors, box = [bottom_up(factor.lowered, remade, done) for factor in staying], dict(model.box)
    for name, shape in shapes.items():
        own = [Piecewise.of(factor.lowered, box[name], budget) for factor in model.by_scope.get((name,), ())]
        weight = _image(shape, pairwise_reduce(operator.mul, own or [Piecewise(list(box[name]), [UNIT], budget)]))
        box[name] = weight.breaks[0], weight.breaks[-1]
        factors.append(_term(weight, name))
    return replace(model, box=box).rewritten(factors), set(shapes)


def _outside_comparisons(node: Expr) -> Sequence[Expr]:
    return () if node.op == "compare" else node.args


def _by_variables(gap: Expr) -> dict[tuple[str, ...], Expr]:
    """The gap as a sum of terms on different sets of variables."""
    groups: dict[tuple[str, ...], list[Expr]] = {}
    for term, times in summands(gap).items():
        groups.setdefault(tuple(sorted(names(term))), []).append(apply("*", constant(times), term))
    return {scope: apply("+", *terms) for scope, terms in groups.items()}


def _image(shape: Piecewise, weight: Piecewise) -> Piecewise:
    """The weight of u = shape(x), where x has this weight."""
    jumps: list[tuple[fmpq, fmpq_poly]] = []
    for start, end, line in shape.pieces():
        offset, slope = line.coeffs()
        inverse = fmpq_poly([-offset / slope, 1 / slope])
        weight.foresee(offset.height_bits() + slope.height_bits())
        for first, last, polynomial in weight.pieces():
            if max(start, first) < min(end, last):
                low, high = sorted((line(max(start, first)), line(min(end, last))))
                moved = polynomial(inverse) / abs(slope)
                jumps += [(low, moved), (high, -moved)]
    if not jumps:
        return Piecewise([shape.breaks[0], shape.breaks[-1]], [NOTHING], shape.budget)
    low, high = min(point for point, _ in jumps), max(point for point, _ in jumps)
    return Piecewise.from_jumps((low, high), [jump for jump in jumps if jump[0] < high], shape.budget)


def _term(function: Piecewise, name: str) -> Expr:
    """The function as a lowered term."""
    unknown = form_term({name: ONE})

    def power(exponent: int) -> Expr:
        return Expr("^", (unknown,), exponent, is_formula=False, degree=exponent)

    def written(polynomial: fmpq_poly) -> Expr:
        terms = [(constant(value), power(exponent)) for exponent, value in enumerate(polynomial.coeffs())]
        products = tuple(Expr("*", pair, is_formula=False, degree=pair[1].degree) for pair in terms)
        return Expr("+", products, is_formula=False, degree=polynomial.degree()) if products else constant(0)

    term = written(function.polynomials[0])
    for point, polynomial in zip(function.breaks[1:], function.polynomials[1:], strict=False):
        term = choice(atom(add({name: ONE}, {CONSTANT: -point})), written(polynomial), term)
    return term
