"""A model's factors at many points at once, in floats.

Points are in *unit coordinates*: 0 and 1 are the ends of each variable's range. The change of coordinates is made in
rational arithmetic, so that a range far from zero costs no precision.
"""

import math
import operator
from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mpoly_ctx
from numpy.typing import NDArray

from liftlab.core.errors import LimitError
from liftlab.core.integration.expressions import Expr, fold, names, nodes
from liftlab.core.integration.linear import CONSTANT, Form, interpret
from liftlab.core.integration.model import Factor, Range
from liftlab.core.integration.rationals import ZERO, logarithm, to_float

Floats = NDArray[np.float64]
Points = Mapping[str, Floats]
Monomials = list[tuple[float, list[tuple[str, int]]]]

FAR = 100
"""A range is far from zero if it starts more than this many widths away."""
MOST_MONOMIALS = 500


class Numeric:
    def __init__(self, box: Mapping[str, Range]) -> None:
        self.box = box
        self.log_widths = {name: logarithm(high - low) for name, (low, high) in box.items()}
        self._scales = {name: (to_float(low), to_float(high - low)) for name, (low, high) in box.items()}
        self._far = {name for name, (low, high) in box.items() if abs(low) > FAR * (high - low)}
        self._forms: dict[Expr, dict[str, float]] = {}
        self._expansions: dict[Expr, Monomials | None] = {}

    def position(self, name: str, unit: Floats) -> Floats:
        low, width = self._scales[name]
        return np.asarray(low + width * unit)

    def unit(self, name: str, position: Iterable[float]) -> Floats:
        low, width = self._scales[name]
        return np.asarray((np.array(list(position), float) - low) / width)

    def form(self, atom: Expr) -> dict[str, float]:
        """The atom's linear form in unit coordinates, scaled to a largest coefficient of 1."""
        if atom not in self._forms:
            terms: Form = {name: value for name, value in atom.value.items() if name != CONSTANT}
            form = {name: value * (self.box[name][1] - self.box[name][0]) for name, value in terms.items()}
            scale = max(map(abs, form.values()))
            shifts = (value * self.box[name][0] for name, value in terms.items())
            form[CONSTANT] = sum(shifts, atom.value.get(CONSTANT, ZERO))
            self._forms[atom] = {name: to_float(value / scale) for name, value in form.items()}
        return self._forms[atom]

    def product(self, factors: Iterable[Factor], points: Points) -> Floats:
        """The product of the factors, in the shape of the points. A clause counts as 1 or 0."""
        result = np.ones(np.broadcast_shapes(*(values.shape for values in points.values())))
        with np.errstate(all="ignore"):
            for factor in factors:
                result *= self.evaluate(factor.lowered, points)
        if not np.isfinite(result).all():
            raise LimitError("The weight is too large for floating point, so only the exact method can integrate it.")
        return result

    def evaluate(self, lowered: Expr, points: Points) -> Any:
        def visit(node: Expr, args: list[Any]) -> Any:
            match node.op:
                case "atom":
                    form = self.form(node)
                    total = reduce(operator.add, [value * points[n] for n, value in form.items() if n != CONSTANT])
                    return total > -form[CONSTANT]
                case "truth":
                    return np.bool_(node.value)
                case "number":
                    return np.float64(to_float(node.value))
                case "real":
                    return self.position(node.value, points[node.value])
                case "not":
                    return ~args[0]
                case "ite":
                    return np.where(*args)
                case "^":
                    return args[0] ** node.value
                case "+" if (monomials := self._expansion(node)) is not None:
                    return sum(c * math.prod((points[n] - 0.5) ** k for n, k in powers) for c, powers in monomials)
            return reduce(_COMBINE[node.op], args)

        return fold(lowered, visit, below=lambda n: () if n.op == "+" and self._expansion(n) is not None else n.args)

    def _expansion(self, total: Expr) -> Monomials | None:
        """A sum whose terms could cancel far from zero, multiplied out around the middle of the box."""
        if self._far and total not in self._expansions:
            self._expansions[total] = None
            scope = sorted(names(total))
            small = math.comb(len(scope) + total.degree, total.degree) <= MOST_MONOMIALS
            if small and self._far.intersection(scope) and all(node.op != "ite" for node in nodes(total)):
                ring = fmpq_mpoly_ctx.get(("x", len(scope)), "lex")

                def real(name: str) -> Any:
                    low, high = self.box[name]
                    return low + (high - low) * (ring.gen(scope.index(name)) + fmpq(1, 2))

                self._expansions[total] = [
                    (to_float(value), [(name, int(power)) for name, power in zip(scope, powers, strict=True) if power])
                    for powers, value in interpret(total, ring.constant, real, ring.constant).terms()
                ]
        return self._expansions.get(total)


_COMBINE = {"and": operator.and_, "or": operator.or_, "+": operator.add, "*": operator.mul}
