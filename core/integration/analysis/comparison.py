"""The estimates beside the exact answer."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import LimitError
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.curves import exact_marginal
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.rationals import logarithm, to_float
from liftlab.core.integration.marginals import Marginal, mean_error
from liftlab.core.integration.recoin.options import Options
from liftlab.core.integration.recoin.run import Recoin
from liftlab.core.integration.sampling.rejection import sample

Levels = Mapping[str, Floats]
"""Some variables' exact probabilities below each of the levels."""


@dataclass(frozen=True)
class Truth:
    """As much of the exact answer as the budget bought."""

    ln_z: float | None
    probability: float | None
    """Of the first query."""
    marginals: dict[str, Marginal]

    @property
    def levels(self) -> Levels:
        return {name: marginal.below for name, marginal in self.marginals.items()}


@dataclass(frozen=True)
class Estimate:
    ln_z: float
    probability: float | None
    marginals: dict[str, Marginal]
    error: float | None
    """The `mean_error` of the marginals, if any exact ones are known."""
    errors_by_iteration: tuple[float, ...] = ()
    """Before the default rule recovers the edges."""
    status: str = ""
    z_error: float | None = None
    probability_error: float | None = None


def truth(model: Model, names: Iterable[str], work: float = math.inf) -> Truth:
    """For a density with a positive Z."""
    found = Truth(None, None, {})
    try:
        exact = Exact(model, Budget(work))
        if exact.z > 0:
            found = replace(found, ln_z=logarithm(exact.z))
            for name in names:
                found.marginals[name] = exact_marginal(*exact.marginal(name), name in model.booleans)
            for query in model.queries[:1]:
                found = replace(found, probability=to_float(exact.probability(query)))
    except LimitError:
        if work == math.inf:
            raise
    return found


def _error(run: Recoin, beliefs: Mapping[str, Floats], levels: Levels) -> float:
    return mean_error({name: run.tables.below(name, beliefs[name]) for name in levels}, levels)


def of_recoin(run: Recoin, levels: Levels) -> Estimate:
    fit = run.fit
    return Estimate(
        fit.ln_z,
        next((run.probability(query)[0] for query in run.model.queries), None),
        {name: run.tables.marginal(name, belief) for name, belief in fit.beliefs.items()},
        _error(run, fit.beliefs, levels) if levels else None,
        tuple(_error(run, iteration.beliefs, levels) for iteration in fit.iterations if levels),
        fit.status,
    )


def of_sampling(model: Model, count: int, seed: int, levels: Levels, proved_density: bool = True) -> Estimate:
    found = sample(model, count, seed, proved_density)
    error = mean_error({name: found.marginals[name].below for name in levels}, levels) if levels else None
    probability, spread = next(zip(found.probabilities, found.errors, strict=True), (None, None))
    return Estimate(found.ln_z, probability, found.marginals, error, z_error=found.z_error, probability_error=spread)


def against_k(
    model: Model, options: Options, sizes: Iterable[int], levels: Levels, proved_density: bool = True
) -> list[tuple[float, float | None]]:
    """The estimate of ln Z and the error of the marginals for each K, with the rule's own thresholds."""
    runs = (Recoin(model, replace(options, literals=size, thresholds={}), proved_density) for size in sizes)
    return [(run.fit.ln_z, _error(run, run.fit.beliefs, levels) if levels else None) for run in runs]
