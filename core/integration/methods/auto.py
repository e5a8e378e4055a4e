"""The method `auto`: each value exactly if that is affordable, and otherwise by sampling."""

from dataclasses import replace

from liftlab.core.errors import LimitError
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.methods import exact
from liftlab.core.integration.methods.request import Request
from liftlab.core.limits import EXACT_WORK


def integrate(model: Model, request: Request) -> Integral:
    found = exact.attempt(model, request, EXACT_WORK.value)
    if found.integral:
        return found.integral
    from liftlab.core.integration.methods import sampling

    z, *known = found.quantities
    assert found.rest

    def completed(sampled: Integral) -> Integral:
        if sampled.exact:  # the support has no volume
            return exact.integrate(replace(model, is_empty=True), request)
        others = iter(sampled.quantities[1:])
        quantities = (z or sampled.quantities[0], *(value or next(others) for value in known))
        marginals = {**sampled.marginals, **found.marginals}
        return replace(sampled, quantities=quantities, marginals=marginals, reason=found.reason)

    try:
        return sampling.last(map(completed, sampling.estimates(found.rest, request, found.density)))
    except LimitError as refusal:
        raise LimitError(f"No method answers: {(found.reason or '').rstrip('.')}. {refusal}") from None
