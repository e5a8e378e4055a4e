"""The methods `recoin` and `recoin-poster`, whose answer always has that of `auto` beside it."""

from dataclasses import replace
from decimal import Decimal
from functools import partial

from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.formula.checks import NEGATIVE, conflicting, is_density
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.primal_graph import find_loop
from liftlab.core.integration.methods import auto, exact
from liftlab.core.integration.methods.request import Request, answer, subjects, zero
from liftlab.core.integration.quantity import Quantity, exponential
from liftlab.core.integration.recoin.options import Options, RuleName
from liftlab.core.integration.recoin.run import Recoin, worst
from liftlab.core.limits import EXACT_WORK
from liftlab.core.progress import presenting


def integrate(model: Model, request: Request) -> Integral:
    """A problem with no loop is solved exactly, unless that is too costly or the options remove edges all the same."""
    if not _relaxes(model, request.options) and (found := exact.attempt(model, request, EXACT_WORK.value)).integral:
        return found.integral
    if clauses := conflicting(model):
        return zero(model, request, clauses)
    if (density := is_density(model)) is False:
        raise InputError(NEGATIVE)
    rule: RuleName = "recoin-poster" if request.method == "recoin-poster" else "recoin"
    return run_checked(Recoin(model, replace(request.options, rule=rule), proved_density=bool(density)), request)


def run_checked(run: Recoin, request: Request) -> Integral:
    model, estimate = run.model, _estimate(run)
    try:
        with presenting(partial(_checked, estimate)):
            return _checked(estimate, request.check or auto.integrate(model, request))
    except LimitError as refusal:
        if model.means:
            raise
        return replace(estimate, reason=str(refusal))


def _relaxes(model: Model, options: Options) -> bool:
    if model.is_empty or not model.box:
        return False
    if options.removed or (options.removed is None and options.strategy == "every"):
        return True
    with_queries = (model.times(query.holds) for query in model.queries if len(query.whole.scope) > 1)
    return bool(find_loop(model.neighbours)) or any(find_loop(each.neighbours) for each in with_queries)


def _estimate(run: Recoin) -> Integral:
    model, rule = run.model, run.options.rule
    answers = [run.probability(query) for query in model.queries]
    numbers = [exponential(run.fit.ln_z), *(Decimal(probability) for probability, _ in answers)]
    quantities = [Quantity(*subject, rule, number) for subject, number in zip(subjects(model), numbers, strict=False)]
    return replace(
        answer(model, quantities, run.tables.proved_density or None),
        status=worst([run.fit.status, *(status for _, status in answers)]),
        removed_edges=tuple((a, b) for a, b in run.cuts),
        marginals={name: run.marginal(name) for name in model.box},
    )


def _checked(estimate: Integral, check: Integral) -> Integral:
    """ReCoIn gives no means, so those are the check's."""
    means = check.quantities[len(estimate.quantities) :]
    return replace(estimate, quantities=estimate.quantities + means, check=check)
