"""Rejection sampling: draw points in the box, keep those in the support, and weigh them."""

import math
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.formula.checks import NEGATIVE
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.numeric import ROUNDING, Numeric
from liftlab.core.integration.formula.trial_points import accepted
from liftlab.core.integration.marginals import LEVELS, Marginal
from liftlab.core.limits import SAMPLES

FEWEST_EFFECTIVE = 30
"""With fewer samples that count, the error bars themselves mean little."""


@dataclass(frozen=True)
class Sampled:
    """Estimates, each with its standard error."""

    drawn: int
    kept: int
    ln_z: float
    z_error: float
    """Relative to Z."""
    probabilities: tuple[float, ...]
    errors: tuple[float, ...]
    marginals: dict[str, Marginal]


def _log_weights(model: Model, numeric: Numeric, points: dict[str, Floats], proved_density: bool) -> Floats:
    logs = np.full(len(next(iter(points.values()), [0])), numeric.log_scale(model.weights))
    negative = np.zeros(len(logs), bool)
    for factor in model.weights:
        values = numeric.product([factor], points)
        negative ^= values < 0
        with np.errstate(divide="ignore"):
            logs += np.log(np.abs(values))
    if not proved_density and (logs[negative] > logs.max() + math.log(ROUNDING)).any():
        raise InputError(NEGATIVE)
    return logs


def sample(model: Model, count: int = 200_000, seed: int = 0, proved_density: bool = True) -> Sampled:
    """For a weight that is not negative. Unless that was proved, a point at which it is negative is refused."""
    SAMPLES.check(count, "Sampling")
    numeric, bins = Numeric(model.box), len(LEVELS) - 1
    # Sums of the weights and of their squares: over all points, over each query, and in each variable's bins.
    totals, hits, histograms = np.zeros(2), np.zeros((2, len(model.queries))), np.zeros((2, len(model.box), bins))
    kept, scale = 0, -math.inf
    for points in accepted(model, count, seed):
        logs = _log_weights(model, numeric, points, proved_density)
        kept += len(logs)
        if (top := max(scale, logs.max())) == -math.inf:
            continue
        shrink, scale = math.exp(scale - top), top
        for power in (0, 1):
            weights = np.exp((power + 1) * (logs - scale))
            for sums in (totals, hits, histograms):
                sums[power] *= shrink ** (power + 1)
            totals[power] += weights.sum()
            hits[power] += [(weights * numeric.product([query.whole], points)).sum() for query in model.queries]
            for index, values in enumerate(points.values()):
                histograms[power, index] += np.bincount((values * bins).astype(int), weights, bins)
    if not totals[0] or totals[0] ** 2 / totals[1] < FEWEST_EFFECTIVE:
        effective = totals[0] and totals[0] ** 2 / totals[1]
        raise LimitError(
            f"Sampling cannot answer: of {count:,} points in the box, {kept:,} satisfy the constraints, and their "
            f"weights count for {effective:.0f}, where an estimate needs {FEWEST_EFFECTIVE}."
        )

    def shares(sums: Floats) -> tuple[Floats, Floats]:
        share = np.clip(sums[0] / totals[0], 0, 1)
        variance = sums[1] * (1 - 2 * share) + totals[1] * share**2
        return share, np.sqrt(np.maximum(variance, 0)) / totals[0]

    marginals = {}
    for index, name in enumerate(model.box):
        if name in model.booleans:
            marginals[name] = Marginal.of_boolean(*map(float, shares(histograms[:, index, : bins // 2].sum(1))))
        else:
            (share, error), per_width = shares(histograms[:, index]), bins * np.exp(-numeric.log_widths[name])
            middles = numeric.position(name, (LEVELS[1:] + LEVELS[:-1]) / 2)
            marginals[name] = Marginal(middles, share * per_width, np.append(0, share.cumsum()), error * per_width)
    ln_z = scale + math.log(totals[0] / count) + sum(numeric.log_widths.values())
    z_error = math.sqrt(max(totals[1] / totals[0] ** 2 - 1 / count, 0))
    probabilities, errors = (tuple(values.tolist()) for values in shares(hits))
    return Sampled(count, kept, ln_z, z_error, probabilities, errors, marginals)
