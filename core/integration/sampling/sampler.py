"""Estimates of Z, probabilities, means and marginals, in rounds that narrow their intervals."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError, LimitError
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.integration.formula.rationals import to_float
from liftlab.core.integration.marginals import LEVELS, Marginal
from liftlab.core.integration.sampling import intervals
from liftlab.core.integration.sampling.annealing import resampled
from liftlab.core.integration.sampling.intervals import GROUPS, Interval
from liftlab.core.integration.sampling.pilot import afford
from liftlab.core.integration.sampling.strata import Planner
from liftlab.core.integration.sampling.tally import BINS, Tally
from liftlab.core.limits import SAMPLES, SAMPLING_WORK
from liftlab.core.progress import report

RARE = 0.02
"""A query that is rarer than this in the pilot is integrated by itself, as one more constraint."""
Z_REACH, PROBABILITY_REACH, RARE_REACH, MEAN_REACH = 0.02, 0.005, 0.05, 0.01
"""How far an interval may reach to each side: relative, absolute, relative, and in the term's standard deviations."""
OVERTIME = 12
"""How many times the limit sampling-work may be spent where nothing less gives an answer."""
NO_MASS = (
    "Sampling finds no mass: the weight is zero on the support, or the support is too thin or too hard to find. "
    "The method exact may still answer."
)


@dataclass(frozen=True)
class Sampled:
    drawn: int
    """The number of particles behind Z."""
    log_unit: float
    z: Interval
    """In units of e to the `log_unit`."""
    ln_z: Interval | None
    """None unless Z is surely positive."""
    probabilities: tuple[Interval, ...]
    means: tuple[Interval, ...]
    is_signed: bool
    """Whether a negative weight was met."""


class Sampler:
    def __init__(self, model: Model, seed: int = 0) -> None:
        self.model, self._random = model, np.random.default_rng(seed)
        self._planner = Planner(model, self._random)
        probes = [*(query.whole.written for query in model.queries), *(mean.written for mean in model.means)]
        self._pilots = self._planner.strata(probes=probes)
        if not self._pilots:
            raise LimitError(NO_MASS)
        self._whole = Tally([pilot.plan for pilot in self._pilots], self._random, with_marginals=True)

    @cached_property
    def _rare(self) -> dict[int, Tally]:
        """By the query's number. One that no particle reaches is left to plain counting."""
        ln_z = np.array([pilot.ln_z for pilot in self._pilots])
        means = [pilot.plan.target.means(pilot.weighted) for pilot in self._pilots]
        shares = np.average(means, axis=0, weights=np.exp(ln_z - ln_z.max()))
        found = {}
        for number, query in enumerate(self.model.queries):
            if shares[number] < RARE and (pilots := self._planner.strata([query.whole.written])):
                found[number] = Tally([pilot.plan for pilot in pilots], self._random)
        return found

    def rounds(self, samples: int | None = None) -> Iterator[Sampled]:
        """The estimates after each round: until there are `samples` particles, or else until they are close enough."""
        wanting, work = [self._whole, *self._rare.values()], self._planner.work
        afford(max(tally.round_work for tally in wanting) / OVERTIME)
        while wanting:
            for tally in wanting:
                tally.add_round()
                work += tally.round_work
            yield (found := self._estimates())
            if samples is not None:
                wanting = [tally for tally in wanting if tally.drawn < samples]
                continue
            wanting = self._wanting(found)
            if work + sum(tally.round_work for tally in wanting) / 2 > SAMPLING_WORK.value:
                return

    def _estimates(self) -> Sampled:
        whole, queries = self._whole, len(self.model.queries)
        if not whole.masses.any():
            raise LimitError(NO_MASS)
        z, ln_z = intervals.of_mean(whole.masses), _ln_z(whole)
        unseen = min(1.0, 3 * math.sqrt(1 + len(whole.plans[0].stages)) / whole.drawn)
        probabilities, means = [], []
        for number, parts in enumerate(whole.probes.T[:queries]):
            if ln_z and number in self._rare and (ln_part := _ln_z(self._rare[number])) and not whole.is_signed:
                probabilities.append(intervals.of_quotient(ln_part, ln_z))
            elif whole.is_signed and parts.any():
                probabilities.append(self._ratio(parts))
            else:
                probabilities.append(intervals.of_share(parts, whole.masses, unseen))
        units = whole.plans[0].target.probe_units[queries:]
        for parts, (offset, scale) in zip(whole.probes.T[queries:], units, strict=True):
            mean = self._ratio(parts)
            if mean.error < intervals.ROUNDING:  # the term never varied, but it may where no particle went
                mean = Interval(mean.value, mean.low - 2 * unseen, mean.high + 2 * unseen, unseen)
            means.append(mean.times(scale, offset))
        if not np.isfinite([mean.value for mean in means]).all():
            raise LimitError("A mean is too large for floating point, so sampling cannot give it.")
        return Sampled(whole.drawn, whole.log_unit, z, ln_z, tuple(probabilities), tuple(means), whole.is_signed)

    def _ratio(self, parts: Floats) -> Interval:
        """Nothing is known of a ratio to a signed Z that may be 0."""
        ratio, z = intervals.of_ratio(parts, self._whole.masses), intervals.of_mean(self._whole.masses)
        if self._whole.is_signed and z.low <= 0 <= z.high:
            return Interval(ratio.value, -math.inf, math.inf, math.inf)
        return ratio

    def _wanting(self, found: Sampled) -> list[Tally]:
        """Those behind an interval that is still too wide."""
        whole, queries = self._whole, len(self.model.queries)
        wanting, is_wide = [], found.z.reach > Z_REACH * abs(found.z.value)
        for number, share in enumerate(found.probabilities):
            if number not in self._rare or whole.is_signed:
                is_wide |= share.reach > PROBABILITY_REACH
            elif share.reach > RARE_REACH * share.value:
                wanting.append(self._rare[number])
        for parts, squares in zip(whole.probes.T[queries:], whole.squares.T[queries:], strict=True):
            mean = intervals.of_ratio(parts, whole.masses)
            variance = abs(squares.sum() / whole.masses.sum()) - mean.value**2
            is_wide |= mean.reach > MEAN_REACH * math.sqrt(max(variance, intervals.ROUNDING))
        return [whole, *wanting] if is_wide else wanting

    def marginals(self) -> dict[str, Marginal]:
        """After a round. Each is a histogram over the variable's range, with standard errors."""
        numeric, masses, found = Numeric(self.model.box), self._whole.masses, {}
        for name, histograms in zip(self.model.box, self._whole.histograms.swapaxes(0, 1), strict=True):
            share = histograms.sum(0) / masses.sum()
            error = (histograms - share * masses[:, None]).std(0, ddof=1) * math.sqrt(GROUPS) / masses.sum()
            if name in self.model.booleans:
                found[name] = Marginal.of_boolean(float(share[0]), float(error[0]))
            else:
                middles = numeric.position(name, (LEVELS[1:] + LEVELS[:-1]) / 2)
                per_width = BINS * np.exp(-numeric.log_widths[name])
                low, high = map(to_float, self.model.box[name])
                below = np.append(0, share.cumsum())
                found[name] = Marginal(middles, share * per_width, below, error * per_width, span=(low, high))
        return {name: replace(marginal, basis="sampling") for name, marginal in found.items()}

    def draw(self, count: int) -> dict[str, NDArray[Any]]:
        """A column for each variable: points resampled from several times as many particles of fresh replicas."""
        SAMPLES.check(4 * count * len(self.model.box), "Drawing points")
        plans, particles = self._whole.plans, self._whole.particles
        replicas = max(GROUPS, math.ceil(2 * count / particles))
        afford(self._whole.round_work * replicas / GROUPS / OVERTIME)
        points, ln_z = [], []
        for done in range(replicas):
            report("Drawing points", fraction=done / replicas)
            for population in (plan.replica(particles, self._random) for plan in plans):
                if population.target.signs(population.rows).min() < 0 and population.ln_z > -math.inf:
                    raise InputError("the weight is negative in places, so it is no density to draw points from")
                kept = self._random.choice(particles, math.ceil(2 * count / replicas), replace=False)
                points.append(population.points[:, kept])
                ln_z.append(np.full(len(kept), population.ln_z))
        logs = np.concatenate(ln_z)
        if logs.max() == -math.inf:
            raise LimitError(NO_MASS)
        chosen = self._random.permutation(resampled(np.exp(logs - logs.max()), count, self._random))
        numeric, columns = Numeric(self.model.box), zip(self.model.box, np.hstack(points)[:, chosen], strict=True)
        return {name: at > 0.5 if name in self.model.booleans else numeric.position(name, at) for name, at in columns}


def _ln_z(tally: Tally) -> Interval | None:
    masses = tally.masses
    if masses.sum() <= 0 or (tally.is_signed and intervals.of_mean(masses).low <= 0):
        return None
    if not tally.is_signed:
        return intervals.of_log_mean(masses).times(1, tally.log_unit)
    z = intervals.of_mean(masses)
    return Interval(math.log(z.value), math.log(z.low), math.log(z.high), z.error / z.value).times(1, tally.log_unit)
