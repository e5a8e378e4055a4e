"""The method `sampling`: sequential Monte Carlo, with 95 % intervals."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.formula.checks import NEGATIVE, conflicting, is_density
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.rationals import WIDE
from liftlab.core.integration.methods import exact
from liftlab.core.integration.methods.request import Request, answer, subjects, zero
from liftlab.core.integration.quantity import Kind, Quantity, exponential
from liftlab.core.integration.sampling.intervals import Interval
from liftlab.core.integration.sampling.sampler import Sampled, Sampler
from liftlab.core.progress import report


def integrate(model: Model, request: Request) -> Integral:
    if model.is_empty or not model.box:
        return exact.integrate(model, request)
    return last(estimates(model, request, is_density(model)))


def last(integrals: Iterable[Integral]) -> Integral:
    """Each of the others is reported as the result so far."""
    for integral in integrals:
        report("Narrowing the intervals", integral.summary(), so_far=replace(integral, is_final=False))
    return integral


def estimates(model: Model, request: Request, density: bool | None) -> Iterator[Integral]:
    """At least one answer, each with narrower intervals than the one before."""
    try:
        sampler = Sampler(model, request.options.seed)
    except LimitError:
        if not (clauses := conflicting(model)):
            raise
        yield zero(model, request, clauses)
        return
    for found in sampler.rounds(request.samples):
        density = False if found.is_signed else density
        if request.marginals and density is False:
            raise InputError(NEGATIVE)
        pairs = zip(subjects(model)[1:], (*found.probabilities, *found.means), strict=True)
        integral = answer(model, [_z(found), *(_quantity(*subject, interval) for subject, interval in pairs)], density)
        yield replace(integral, particles=found.drawn, marginals={} if density is False else sampler.marginals())


def _quantity(kind: Kind, subject: str, interval: Interval, unit: Decimal = Decimal(1)) -> Quantity:
    value, low, high, error = (WIDE.multiply(Decimal(each), unit) for each in interval)
    return Quantity(kind, subject, "sampling", value, (low, high), error)


def _z(found: Sampled) -> Quantity:
    z = _quantity("z", "", found.z, exponential(found.log_unit))
    return replace(z, ends=(exponential(found.ln_z.low), exponential(found.ln_z.high))) if found.ln_z else z
