"""The exact answers to one model: part by part, by message passing on a tree and by elimination elsewhere."""

import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq

from liftlab.core.base.elimination import elimination_order
from liftlab.core.errors import LimitError
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.elimination import Eliminator
from liftlab.core.integration.exact.piecewise import Piecewise
from liftlab.core.integration.exact.summands import straightened
from liftlab.core.integration.exact.sums import with_running_sums
from liftlab.core.integration.exact.tree import TreeSolver
from liftlab.core.integration.formula.expressions import Expr, bottom_up, names
from liftlab.core.integration.formula.linear import NOT_POLYNOMIAL
from liftlab.core.integration.formula.model import Factor, Model, Query
from liftlab.core.integration.formula.primal_graph import find_loop
from liftlab.core.integration.formula.rationals import ONE, ZERO, pairwise_reduce
from liftlab.core.integration.formula.simplify import independent_parts, joined, without_implied
from liftlab.core.integration.formula.splitting import multiplicands, summands

WIDE = 5
"""A sum on more variables is worth taking apart."""


class Exact:
    """Raises `LimitError` past the budget or the memory, and for a weight with exp. A failed query does no harm."""

    def __init__(self, model: Model, budget: Budget | None = None) -> None:
        if not model.is_polynomial:
            raise LimitError(NOT_POLYNOMIAL)
        self.model, self.budget = model, budget or Budget()
        self._parts = [
            _Part(part, self.budget) for part in independent_parts(without_implied(model, self.budget.spend))
        ]
        self._part_of = {name: part for part in self._parts for name in part.model.box}
        self._place = {name: index for index, name in enumerate(model.box)}
        self.z: fmpq = _product(self._parts)

    def probability(self, query: Query) -> fmpq:
        """A query that joins distant variables is a problem of its own: it or its negation, whichever is narrower."""
        if part := self._covering(query.whole.scope):
            return part.solver.expectation(query.whole)
        touched = joined(part.model for part in self._touched(query.whole.scope))
        if _width(touched.times(query.holds)) <= _width(touched.times(query.fails)):
            return self._anew(query.whole.scope, query.holds)
        return 1 - self._anew(query.whole.scope, query.fails)

    def mean(self, factor: Factor) -> fmpq:
        """The expectation of a term, summand by summand."""
        if factor.lowered.has_exp:
            raise LimitError(NOT_POLYNOMIAL)
        total = ZERO
        for term, times in summands(factor.lowered).items():
            whole = self._factor(term)
            if part := self._covering(whole.scope):
                total += times * part.solver.expectation(whole)
            else:
                total += times * self._anew(whole.scope, [self._factor(each) for each in multiplicands(term)])
        return total

    def marginal(self, name: str) -> tuple[Piecewise, fmpq]:
        """A function proportional to the variable's marginal, and its integral."""
        part = self._part_of[name]
        if name in part.changed or isinstance(part.solver, Eliminator):
            part = _Part(part.model, self.budget, last=name)
        return part.solver.marginal(name) if isinstance(part.solver, TreeSolver) else part.solver.last_marginal()

    def _factor(self, term: Expr) -> Factor:
        return Factor("weight", term, term, tuple(sorted(names(term), key=self._place.__getitem__)))

    def _touched(self, scope: Sequence[str]) -> list["_Part"]:
        return list(dict.fromkeys(self._part_of[name] for name in scope))

    def _covering(self, scope: Sequence[str]) -> "_Part | None":
        """The part whose messages serve for a factor on these variables, if there is one."""
        parts = self._touched(scope)
        return (
            parts[0]
            if len(parts) == 1 and parts[0].changed.isdisjoint(scope) and parts[0].solver.covers(scope)
            else None
        )

    def _anew(self, scope: Sequence[str], factors: Sequence[Factor]) -> fmpq:
        """The expectation of a product, from a new integral over the parts that it touches."""
        parts = self._touched(scope)
        model = joined(part.model for part in parts).times(factors)
        model = replace(model, box={name: model.box[name] for name in sorted(model.box, key=self._place.__getitem__)})
        return Exact(model, self.budget).z / _product(parts)


class _Part:
    """A connected model, solved in the variables that suit it. Its solver knows nothing of those that are `changed`."""

    solver: TreeSolver | Eliminator

    def __init__(self, model: Model, budget: Budget, last: str | None = None) -> None:
        self.model = model
        if last is None and (z := _by_summands(model, budget)) is not None:
            self.z, self.changed = z, set(model.box)
            return
        narrowed, self.changed = _narrowed(model, budget, last)
        if find_loop(narrowed.neighbours):
            self.solver = Eliminator(_in_reading_order(narrowed), budget, last)
        else:
            self.solver = TreeSolver(narrowed, budget, last)
        self.z = self.solver.z


def _narrowed(model: Model, budget: Budget, keep: str | None = None) -> tuple[Model, set[str]]:
    """The model after the changes of variables that undo wide sums, and the names that have another meaning there."""
    if _widest(model) <= 2:
        return model, set()
    model, terms = straightened(model, budget, keep)
    model, sums = with_running_sums(model, budget, keep)
    return model, terms | sums


def _by_summands(model: Model, budget: Budget) -> fmpq | None:
    """Z as the integral of the rest times the mean of a long sum in the weight, if only that sum keeps it wide."""
    for factor in model.weights:
        if len(factor.scope) > WIDE and all(len(names(term)) <= 2 for term in summands(factor.lowered)):
            if _widest(with_running_sums(model, budget)[0]) <= WIDE:
                break
            rest = replace(model, factors=tuple(other for other in model.factors if other is not factor))
            if _widest(_narrowed(rest, budget)[0]) <= 2 and (exact := Exact(rest, budget)).z:
                return exact.z * exact.mean(factor)
            break
    return None


def _product(parts: Sequence[_Part]) -> fmpq:
    return pairwise_reduce(operator.mul, [ONE, *(part.z for part in parts)])


def _widest(model: Model) -> int:
    return max(map(len, model.by_scope), default=0)


def _width(model: Model) -> int:
    return max((len(others) for _, others in elimination_order(model.neighbours)), default=0)


def _in_reading_order(model: Model) -> Model:
    """Where formulas join far more variables than their atoms do, the primal graph cannot tell a good order.

    Its ties then go to the variables as the widest formulas mention them, which keeps the decision diagrams small. A
    variable that shares atoms with many others comes last.
    """
    scopes: dict[tuple[str, ...], None] = {}
    done: dict[Expr, None] = {}

    def visit(node: Expr, _: list[None]) -> None:
        if node.op == "atom":
            scopes[tuple(sorted(names(node)))] = None

    for factor in sorted(model.factors, key=lambda factor: -len(factor.scope)):
        bottom_up(factor.lowered, visit, done)
    shared = Counter(name for scope in scopes for name in scope for _ in scope[1:])
    if 2 * shared.total() > sum(map(len, model.neighbours.values())):
        return model
    mentioned = dict.fromkeys([*(name for scope in scopes for name in scope), *model.box])
    return replace(model, box={name: model.box[name] for name in sorted(mentioned, key=lambda n: max(shared[n], 2))})
