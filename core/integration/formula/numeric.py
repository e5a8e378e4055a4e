"""A model's factors at many points at once, in floats.

Points are in *unit coordinates*: 0 and 1 are the ends of each variable's range. The change of coordinates is made in
rational arithmetic, so that a range far from zero costs no precision.
"""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mpoly_ctx

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import LimitError
from liftlab.core.integration.formula.expressions import Expr, bottom_up, names, nodes
from liftlab.core.integration.formula.linear import CONSTANT, RELATIONS, Form, interpret
from liftlab.core.integration.formula.model import Factor, Range
from liftlab.core.integration.formula.rationals import ZERO, logarithm, to_float

Points = Mapping[str, Floats]
Monomials = list[tuple[float, list[tuple[str, int]]]]

FAR = 100
"""A range is far from zero if it starts more than this many widths away."""
MOST_MONOMIALS = 500
MOST_ATOMS = 5
ORDINARY_BITS = 16
ROUNDING = 1e-9
"""A negative weight that is this small beside the largest may be an error of rounding."""


class Expansion(NamedTuple):
    """A polynomial for each way that the atoms can hold, numbered in binary, and divided by 2 to the exponent."""

    atoms: list[Expr]
    cases: list[Monomials]
    exponent: int


class Numeric:
    def __init__(self, box: Mapping[str, Range]) -> None:
        self.box = box
        self.log_widths = {name: logarithm(high - low) for name, (low, high) in box.items()}
        self._scales = {name: (to_float(low), to_float(high - low)) for name, (low, high) in box.items()}
        self._far = {name for name, (low, high) in box.items() if abs(low) > FAR * (high - low)}
        self._forms: dict[Expr, dict[str, float]] = {}
        self._expansions: dict[Expr, Expansion | None] = {}
        self._exponents: dict[Expr, int | None] = {}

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
        """The product of the factors, in the shape of the points, divided by `log_scale`. A clause counts as 1 or 0."""
        result = np.ones(np.broadcast_shapes(*(values.shape for values in points.values())))
        with np.errstate(all="ignore"):
            for factor in factors:
                result *= self.evaluate(factor.lowered, points)
        if not np.isfinite(result).all():
            raise LimitError("The weight is too large for floating point, so ReCoIn cannot integrate it.")
        return result

    def log_scale(self, factors: Iterable[Factor]) -> float:
        """The logarithm of what their `product` is divided by."""
        return math.log(2) * sum(self.exponent(factor.lowered) for factor in factors)

    def exponent(self, lowered: Expr) -> int:
        """The power of 2 that `evaluate` divides by. It is 0 unless the term holds a very large or small number."""
        if lowered.is_formula:
            return 0
        if lowered not in self._exponents:
            bottom_up(lowered, self._exponent, self._exponents, lambda node: self._parts(node)[node.op == "ite" :])
        return self._exponents[lowered] or 0

    def _exponent(self, node: Expr, args: list[int | None]) -> int | None:
        """None for a term that is zero. Branches are scaled only as far as both need."""
        known = [arg for arg in args if arg is not None]
        match node.op:
            case "number":
                return _binary_size([node.value])
            case "real":
                return _binary_size(self.box[node.value])
            case "*":
                return sum(known) if len(known) == len(args) else None
            case "^":
                return int(sum(known) * node.value)
            case "exp":
                return 0
            case "ite":
                return max(min(known), min(max(known), 0)) if known else None
        if expansion := self._expansion(node):
            return expansion.exponent
        return max(known, default=None)

    def evaluate(self, lowered: Expr, points: Points) -> Any:
        def aligned(node: Expr, parts: Sequence[Expr], values: list[Any]) -> list[Any]:
            shifts = [self.exponent(part) - self.exponent(node) for part in parts]
            return [np.ldexp(value, shift) if shift else value for value, shift in zip(values, shifts, strict=True)]

        def visit(node: Expr, args: list[Any]) -> Any:
            match node.op:
                case "atom":
                    form = self.form(node)
                    total = reduce(operator.add, [value * points[n] for n, value in form.items() if n != CONSTANT])
                    return total > -form[CONSTANT]
                case "compare":
                    return RELATIONS[node.value](0 * args[0], args[0])
                case "exp":
                    return np.exp(np.ldexp(args[0], self.exponent(node.args[0])))
                case "truth":
                    return np.bool_(node.value)
                case "number":
                    return np.float64(_divided(node.value, self.exponent(node)))
                case "real":
                    if not (exponent := self.exponent(node)):
                        return self.position(node.value, points[node.value])
                    low, high = self.box[node.value]
                    return _divided(low, exponent) + _divided(high - low, exponent) * points[node.value]
                case "not":
                    return ~args[0]
                case "ite":
                    return np.where(args[0], *aligned(node, node.args[1:], args[1:]))
                case "^":
                    return args[0] ** node.value
                case "+" if expansion := self._expansion(node):
                    case = sum(self.evaluate(atom, points) * 2**at for at, atom in enumerate(expansion.atoms))
                    values: list[Any] = [
                        sum((c * math.prod((points[n] - 0.5) ** k for n, k in powers) for c, powers in monomials), 0.0)
                        for monomials in expansion.cases
                    ]
                    return np.choose(case, values) if expansion.atoms else values[0]
                case "+":
                    args = aligned(node, node.args, args)
            return reduce(_COMBINE[node.op], args)

        return bottom_up(lowered, visit, below=self._parts)

    def _parts(self, node: Expr) -> Sequence[Expr]:
        return () if node.op == "+" and self._expansion(node) else node.args

    def _expansion(self, total: Expr) -> Expansion | None:
        """A sum whose terms could cancel far from zero, multiplied out around the middle of the box."""
        if self._far and total not in self._expansions:
            scope, atoms = sorted(names(total)), [node for node in nodes(total) if node.op == "atom"]
            small = math.comb(len(scope) + total.degree, total.degree) <= MOST_MONOMIALS and len(atoms) <= MOST_ATOMS
            is_plain = not any(node.op in ("compare", "exp") for node in nodes(total))
            wanted = small and is_plain and self._far.intersection(scope)
            self._expansions[total] = self._expanded(total, scope, atoms) if wanted else None
        return self._expansions.get(total)

    def _expanded(self, total: Expr, scope: list[str], atoms: list[Expr]) -> Expansion:
        ring, places = fmpq_mpoly_ctx.get(("x", len(scope)), "lex"), {id(a.value): at for at, a in enumerate(atoms)}

        def real(name: str) -> Any:
            low, high = self.box[name]
            return low + (high - low) * (ring.gen(scope.index(name)) + fmpq(1, 2))

        def terms(case: int) -> list[Any]:
            found = interpret(total, ring.constant, real, lambda form: ring.constant(case >> places[id(form)] & 1))
            return list(found.terms())

        cases = [terms(case) for case in range(2 ** len(atoms))]
        exponent = _binary_size(value for case in cases for _, value in case) or 0
        monomials = [
            [
                (_divided(c, exponent), [(n, int(k)) for n, k in zip(scope, powers, strict=True) if k])
                for powers, c in case
            ]
            for case in cases
        ]
        return Expansion(atoms, monomials, exponent)


def _binary_size(values: Iterable[fmpq]) -> int | None:
    """About the binary logarithm of the largest, but 0 for an ordinary size, and None if all are zero."""
    size = max((value.p.bit_length() - value.q.bit_length() for value in values if value), default=None)
    return None if size is None else int(size) * (abs(size) > ORDINARY_BITS)


def _divided(value: fmpq, exponent: int) -> float:
    return to_float(value / fmpq(2) ** exponent if exponent else value)


_COMBINE = {"and": operator.and_, "or": operator.or_, "+": operator.add, "*": operator.mul}
