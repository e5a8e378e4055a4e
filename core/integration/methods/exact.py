"""The method `exact`, and as much of it as a budget buys."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeVar

from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.curves import exact_marginal
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.exact.story import written
from liftlab.core.integration.formula.checks import NEGATIVE, conflicting, is_density
from liftlab.core.integration.formula.expressions import constant
from liftlab.core.integration.formula.model import Factor, Model, Scope
from liftlab.core.integration.formula.rationals import ONE
from liftlab.core.integration.formula.simplify import independent_parts, joined
from liftlab.core.integration.marginals import Marginal
from liftlab.core.integration.methods.request import Request, answer, subjects, zero
from liftlab.core.integration.quantity import Quantity

T = TypeVar("T")

LEAST_SHARE = 1 / 50
"""The share of the work that a question gets even when earlier ones have used it all."""
MOST_OVERRUN = 3
"""All the questions together get this many times the work."""


@dataclass(frozen=True)
class Findings:
    quantities: list[Quantity | None]
    """Z, the queries and the means, with None for each that was out of reach."""
    marginals: dict[str, Marginal]
    density: bool | None
    reason: str | None
    """Why the first thing that is missing is."""
    integral: Integral | None = None
    """The whole answer, if nothing is missing."""
    rest: Model | None = None
    """Otherwise a model with the same Z, and just the queries and means that are missing."""


def integrate(model: Model, request: Request) -> Integral:
    found = attempt(model, request, math.inf)
    assert found.integral
    return found.integral


def attempt(model: Model, request: Request, work: float) -> Findings:
    """Within an infinite amount of `work`, a `LimitError` is raised rather than anything left out."""
    density, solvers = is_density(model), _Solvers(model, work)
    if request.marginals and density is False:
        raise InputError(NEGATIVE)
    z = None if model.is_empty else solvers.ask(tuple(model.box), lambda exact: exact.z)
    if model.is_empty or z == 0:
        return Findings([], {}, density, None, zero(model, request, conflicting(model), density))
    values = [z, *(solvers.ask(q.whole.scope, partial(Exact.probability, query=q)) for q in model.queries)]
    if (z and z < 0) or any(ratio is not None and not 0 <= ratio <= 1 for ratio in values[1:]):
        density = False
    values += [solvers.ask(mean.scope, partial(Exact.mean, factor=mean)) for mean in model.means]
    pairs = zip(subjects(model), values, strict=True)
    quantities = [None if value is None else Quantity.exact(*subject, value) for subject, value in pairs]
    curves = {name: solvers.ask((name,), partial(_marginal, name=name)) for name in request.marginals}
    marginals = {name: curve for name, curve in curves.items() if curve}
    found = Findings(quantities, marginals, density, solvers.reason)
    if solvers.reason:
        queries = tuple(query for query, value in zip(model.queries, values[1:], strict=False) if value is None)
        later = zip(model.means, values[1 + len(model.queries) :], strict=True)
        rest = replace(model, queries=queries, means=tuple(mean for mean, value in later if value is None))
        return replace(found, rest=solvers.reduced(rest, set(request.marginals) - set(marginals)))
    return replace(found, integral=replace(answer(model, [*filter(None, quantities)], density), marginals=marginals))


def _marginal(exact: Exact, name: str) -> Marginal:
    (function, total), is_boolean = exact.marginal(name), name in exact.model.booleans
    formula = written(function, 1 / total, name, is_boolean)
    return replace(exact_marginal(function, total, is_boolean), formula=formula, pieces=function.count)


class _Solvers:
    """The solver of the whole model or, if that is out of reach, of the independent parts that a question touches."""

    def __init__(self, model: Model, work: float) -> None:
        self.model, self.work, self.budget = model, work, Budget(work)
        self.reason: str | None = None
        self._usual = 0.0
        self._whole = self._try(lambda: Exact(model, self.budget))
        self._usual = 2 * self.budget.spent if self._whole else 0.0
        self._partial: dict[tuple[int, ...], Exact | None] = {}

    def ask(self, scope: Scope, question: Callable[[Exact], T]) -> T | None:
        exact = self._whole or self._solver_of(tuple(sorted({self._part_of[name] for name in scope})))
        return self._try(lambda: question(exact)) if exact else None

    def _try(self, compute: Callable[[], T]) -> T | None:
        """A question gets what is left of the work, and at least twice what Z took."""
        least = self.budget.spent + max(self._usual, LEAST_SHARE * self.work)
        self.budget.allowed = min(max(self.work, least), MOST_OVERRUN * self.work)
        if self.budget.spent >= self.budget.allowed and self.reason:
            return None
        try:
            return compute()
        except LimitError as refusal:
            if self.work == math.inf:
                raise
            self.reason = self.reason or str(refusal)
            return None

    def reduced(self, model: Model, needed: set[str]) -> Model:
        """With a constant weight in place of each part that is within reach, and that nothing is asked about."""
        needed = needed.union(*(query.whole.scope for query in model.queries), *(mean.scope for mean in model.means))
        kept, factor = [], ONE
        for at, part in enumerate(self._parts):
            if needed.isdisjoint(part.box) and (exact := self._solver_of((at,))):
                factor *= exact.z
            else:
                kept.append(part)
        if len(kept) == len(self._parts) or not (whole := joined(kept)).box:
            return model
        weight = Factor("weight", constant(factor), constant(factor), ())
        return replace(model, box=whole.box, booleans=whole.booleans, factors=(*whole.factors, weight))

    @cached_property
    def _parts(self) -> list[Model]:
        return independent_parts(self.model)

    @cached_property
    def _part_of(self) -> dict[str, int]:
        return {name: at for at, part in enumerate(self._parts) for name in part.box}

    def _solver_of(self, parts: tuple[int, ...]) -> Exact | None:
        if len(parts) in (0, len(self._parts)):
            return None
        if parts not in self._partial:
            exact = self._try(lambda: Exact(joined([self._parts[at] for at in parts]), self.budget))
            self._partial[parts] = exact if exact and exact.z else None
        return self._partial[parts]
