"""The entry point `wmi`, which chooses a method and says what kind of answer it found."""

import math
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, get_args

from flint import fmpq

from liftlab.core.errors import InputError, LiftlabError, LimitError
from liftlab.core.files import Source
from liftlab.core.integration.answer import Clause, Integral, Method
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.formats.reading import Readable, read_problem
from liftlab.core.integration.formats.writing import to_text
from liftlab.core.integration.formula.checks import NEGATIVE, conflicting, is_density
from liftlab.core.integration.formula.model import Factor, Model, compile_problem
from liftlab.core.integration.formula.primal_graph import find_loop
from liftlab.core.integration.formula.rationals import ZERO, logarithm, to_float
from liftlab.core.integration.recoin.options import Options, Strategy
from liftlab.core.limits import EXACT_WORK, SAMPLES

if TYPE_CHECKING:
    from liftlab.core.integration.recoin.run import Recoin

METHODS: tuple[Method, ...] = get_args(Method)


def wmi(
    problem: Readable,
    *,
    weight: Readable | None = None,
    query: Readable | Iterable[Readable] = (),
    given: Readable | None = None,
    method: Method = "auto",
    K: int = 8,
    seed: int = 0,
    damping: float = 0.5,
    strategy: Strategy = "balanced",
    remove: Sequence[tuple[str, str]] | None = None,
    thresholds: Mapping[str, Sequence[float]] | None = None,
    samples: int = 1_000_000,
) -> Integral:
    """Integrate a weight over a formula, and answer queries.

    The problem, weight, evidence and each query is a path, a `Source` or a PySMT formula. The options from `K` to
    `thresholds` are ReCoIn's. Raises `InputError` for what cannot be integrated, and `LimitError` past a limit.
    """
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}")
    if samples < 1:
        raise InputError("the number of samples must be at least 1")
    SAMPLES.check(samples, "Sampling")
    rule: Literal["recoin", "recoin-poster"] = "recoin-poster" if method == "recoin-poster" else "recoin"
    options = Options(rule, K, damping, seed, strategy, remove, thresholds or {})
    several = isinstance(query, Iterable) and not isinstance(query, str | os.PathLike | Source)
    queries = query if several else [query]
    return integrate(compile_problem(read_problem(problem, weight, queries, given)), method, options, samples)


def integrate(model: Model, method: Method, options: Options, samples: int = 1_000_000, work: int = 0) -> Integral:
    """`work` is how much the exact solvers may do when they have an alternative: by default, the limit exact-work."""
    if model.is_empty:
        return _zero(model, conflicting(model))
    density, reason = is_density(model), None
    has_loop = any(find_loop(each.neighbours) for each in (model, *(model.times(q.holds) for q in model.queries)))
    is_easy = not model.box or (method != "sampling" and not has_loop and not _relaxes_anyway(options))
    if method in ("auto", "exact") or is_easy:
        insist = method == "exact" or density is False
        try:
            return _exact(model, Budget(math.inf if insist else work or EXACT_WORK.value), density)
        except LimitError as error:
            if insist:
                raise
            reason = str(error)
    if clauses := conflicting(model):
        return _zero(model, clauses)
    if density is False:
        raise InputError(NEGATIVE)
    if method == "sampling":
        return _sampled(model, samples, options.seed, density)
    try:
        return replace(_relaxed(model, options, density), reason=reason)
    except LiftlabError as refusal:
        if method != "auto":
            raise
        reason = f"{reason}; {refusal}"
    try:
        return replace(_sampled(model, samples, options.seed, density), reason=reason)
    except LimitError as refusal:
        raise LimitError(f"No method answers: {reason}. {refusal} The method exact goes on for longer.") from None


def relax(model: Model, options: Options) -> "Recoin":
    """A run of ReCoIn to look into, even on a tree."""
    from liftlab.core.integration.recoin.run import Recoin

    return Recoin(model, options, require_density(model))


def require_support(model: Model) -> None:
    if clauses := conflicting(model):
        raise InputError(f"Z is zero, since these leave no volume together: {_listed(clauses)}")


def require_density(model: Model) -> bool:
    """Refuse a model that has no distribution. Returns whether its weight was proved non-negative."""
    require_support(model)
    if (density := is_density(model)) is False:
        raise InputError(NEGATIVE)
    return bool(density)


def _listed(clauses: Sequence[Factor]) -> str:
    return "; ".join(Clause.of(clause).text for clause in clauses[:8]) + "; …" * (len(clauses) > 8)


def _relaxes_anyway(options: Options) -> bool:
    return bool(options.removed) or (options.removed is None and options.strategy == "every")


def _texts(model: Model) -> tuple[str, ...]:
    return tuple(to_text(query.whole.written, 400) for query in model.queries)


def _zero(model: Model, clauses: Sequence[Factor], density: bool | None = True) -> Integral:
    conflict = tuple(map(Clause.of, clauses))
    if model.queries:
        listed = _listed(clauses)
        if any(clause.role == "given" for clause in clauses):
            cause = f"the evidence has measure zero, since these leave no volume together: {listed}"
        else:
            cause = f"these leave no volume together: {listed}" if conflict else "the weight integrates to nothing"
        raise InputError(f"Z is zero, so a query has no probability: {cause}")
    return Integral("exact", 0.0, None, (), (), str(ZERO), (), density, conflict)


def _exact(model: Model, budget: Budget, density: bool | None) -> Integral:
    exact = Exact(model, budget)
    if not exact.z:
        return _zero(model, conflicting(model), density)
    ratios: list[fmpq] = [exact.probability(query) for query in model.queries]
    if any(not 0 <= ratio <= 1 for ratio in ratios) or exact.z < 0:
        density = False
    z, ln_z = to_float(exact.z), logarithm(exact.z) if exact.z > 0 else None
    fractions = tuple(map(str, ratios))
    return Integral(
        "exact", _held(z), ln_z, _texts(model), tuple(map(to_float, ratios)), str(exact.z), fractions, density
    )


def _held(z: float) -> float | None:
    return z if sys.float_info.min <= abs(z) < math.inf else None


def _estimate(method: Method, model: Model, ln_z: float, probabilities: Iterable[float]) -> Integral:
    return Integral(method, _held(math.exp(ln_z) if ln_z < 709 else 0), ln_z, _texts(model), tuple(probabilities))


def _relaxed(model: Model, options: Options, density: bool | None) -> Integral:
    from liftlab.core.integration.recoin.run import Recoin, worst

    run = Recoin(model, options, proved_density=bool(density))
    answers = [run.probability(query) for query in model.queries]
    estimate = _estimate(options.rule, model, run.fit.ln_z, (probability for probability, _ in answers))
    status = worst([run.fit.status, *(status for _, status in answers)])
    return replace(estimate, density=density, status=status, removed_edges=tuple((a, b) for a, b in run.cuts))


def _sampled(model: Model, samples: int, seed: int, density: bool | None) -> Integral:
    from liftlab.core.integration.sampling.rejection import sample

    sampled = sample(model, samples, seed, bool(density))
    estimate = _estimate("sampling", model, sampled.ln_z, sampled.probabilities)
    return replace(estimate, density=density, z_error=sampled.z_error, probability_errors=sampled.errors)
