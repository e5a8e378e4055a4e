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
from liftlab.core.integration.formula.expressions import Expr, apply, constant
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.integration.formula.rationals import from_float
from liftlab.core.integration.marginals import LEVELS, Marginal
from liftlab.core.integration.sampling import intervals
from liftlab.core.integration.sampling.annealing import resampled
from liftlab.core.integration.sampling.intervals import GROUPS, Interval
from liftlab.core.integration.sampling.pilot import afford
from liftlab.core.integration.sampling.strata import Planner
from liftlab.core.integration.sampling.tally import BINS, TOO_LARGE, Tally, windows_around
from liftlab.core.limits import SAMPLES, SAMPLING_WORK
from liftlab.core.progress import report

RARE = 0.02
"""A query that is rarer than this in the pilot is integrated by itself, as one more constraint."""
HEAVY = 0.05
"""If a smaller share of the particles carries a mean, as (E|t|)² / E[t²] says, it is integrated by itself too."""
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
        windows = windows_around(np.hstack([pilot.weighted for pilot in self._pilots]))
        self._whole = Tally([pilot.plan for pilot in self._pilots], self._random, windows)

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

    @cached_property
    def _heavy(self) -> dict[int, Tally]:
        """After a round, by the mean's number: the integral of the weight times the term, less its offset."""
        whole, found = self._whole, {}
        for number, mean in enumerate(self.model.means):
            at = len(self.model.queries) + number
            if whole.sizes[:, at].sum() ** 2 < HEAVY * whole.squares[:, at].sum() * whole.masses.sum():
                offset, _ = whole.plans[0].target.probe_units[at]
                term = apply("-", mean.written, constant(from_float(offset))) if offset else mean.written
                planner = Planner(self.model.times([replace(mean, role="weight", written=term)]), self._random)
                if pilots := planner.strata():
                    found[number] = Tally([pilot.plan for pilot in pilots], self._random)
                self._planner.work += planner.work
        return found

    def rounds(self, samples: int | None = None) -> Iterator[Sampled]:
        """The estimates after each round: until there are `samples` particles, or else until they are close enough."""
        work = _add_round([self._whole, *self._rare.values()])
        work += _add_round([*self._heavy.values()]) + self._planner.work
        while True:
            yield (found := self._estimates())
            if samples is None:
                wanting = self._wanting(found)
                if work + sum(tally.round_work for tally in wanting) / 2 > SAMPLING_WORK.value:
                    return
            else:
                tallies = [self._whole, *self._rare.values(), *self._heavy.values()]
                wanting = [tally for tally in tallies if tally.drawn < samples]
            if not wanting:
                return
            work += _add_round(wanting)

    def _estimates(self) -> Sampled:
        whole, queries = self._whole, len(self.model.queries)
        if not whole.masses.any():
            raise LimitError(NO_MASS)
        z, ln_z = intervals.of_mean(whole.masses), _ln_z(whole)
        unseen = min(1.0, 3 * math.sqrt(1 + len(whole.plans[0].stages)) / whole.drawn)
        probabilities = []
        for number, parts in enumerate(whole.probes.T[:queries]):
            if ln_z and number in self._rare and (ln_part := _ln_z(self._rare[number])) and not whole.is_signed:
                probabilities.append(intervals.of_quotient(ln_part, ln_z))
            elif whole.is_signed and parts.any():
                probabilities.append(self._ratio(parts))
            else:
                probabilities.append(intervals.of_share(parts, whole.masses, unseen))
        means = [self._mean(number, ln_z, unseen) for number in range(len(self.model.means))]
        if not np.isfinite([mean.value for mean in means]).all():
            raise LimitError(TOO_LARGE)
        return Sampled(whole.drawn, whole.log_unit, z, ln_z, tuple(probabilities), tuple(means), whole.is_signed)

    def _mean(self, number: int, ln_z: Interval | None, unseen: float) -> Interval:
        at = len(self.model.queries) + number
        offset, scale = self._whole.plans[0].target.probe_units[at]
        if ln_z and (tally := self._heavy.get(number)) and tally.masses.any():
            part = intervals.of_mean(tally.masses)
            return intervals.of_signed_quotient(part, ln_z.times(1, -tally.log_unit)).times(1, offset)
        mean = self._ratio(self._whole.probes[:, at])
        if mean.error <= _rounding(self.model.means[number].written, mean.value):
            # The term never varied, but it may where no particle went.
            mean = Interval(mean.value, mean.low - 2 * unseen, mean.high + 2 * unseen, unseen)
        return mean.times(scale, offset)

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
        for number, term in enumerate(self.model.means):
            if found.ln_z and (tally := self._heavy.get(number)):
                part = intervals.of_mean(tally.masses)
                if part.reach > Z_REACH * abs(part.value):
                    wanting.append(tally)
                continue
            parts, squares = whole.probes[:, queries + number], whole.squares[:, queries + number]
            mean = intervals.of_ratio(parts, whole.masses)
            variance = abs(squares.sum() / whole.masses.sum()) - mean.value**2
            wanted = MEAN_REACH * math.sqrt(max(variance, 0))
            is_wide |= mean.reach > max(wanted, 100 * _rounding(term.written, mean.value))
        return [whole, *wanting] if is_wide else wanting

    def marginals(self) -> dict[str, Marginal]:
        """After a round. Each is a histogram with standard errors, over the range where the variable's mass is."""
        whole, numeric, found = self._whole, Numeric(self.model.box), {}
        total = whole.masses.sum()
        for name, window, sums in zip(self.model.box, whole.windows, whole.histograms.swapaxes(0, 1), strict=True):
            shares = sums.sum(0) / total
            errors = (sums - shares * whole.masses[:, None]).std(0, ddof=1) * math.sqrt(GROUPS) / total
            if name in self.model.booleans:
                found[name] = Marginal.of_boolean(float(shares[1]), float(errors[1]))
                continue
            edges = np.linspace(window[0], window[1], BINS + 1)
            below = np.interp(LEVELS, [0, *edges, 1], [0, *shares.cumsum()])
            per_width = np.exp(-numeric.log_widths[name]) / (edges[1] - edges[0])
            middles = numeric.position(name, (edges[1:] + edges[:-1]) / 2)
            found[name] = Marginal(middles, shares[1:-1] * per_width, below, errors[1:-1] * per_width)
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


def _add_round(tallies: list[Tally]) -> float:
    """Returns the work that it took."""
    afford(max((tally.round_work for tally in tallies), default=0) / OVERTIME)
    for tally in tallies:
        tally.add_round()
    return sum(tally.round_work for tally in tallies)


def _rounding(term: Expr, value: float) -> float:
    """The noise in a term, in units of its size over the box. A product of small coordinates is small, yet accurate."""
    smallest = 0.0 if term.has_exp else intervals.ROUNDING ** max(term.degree, 1)
    return max(smallest, intervals.ROUNDING * abs(value))


def _ln_z(tally: Tally) -> Interval | None:
    masses = tally.masses
    if masses.sum() <= 0 or (tally.is_signed and intervals.of_mean(masses).low <= 0):
        return None
    if not tally.is_signed:
        return intervals.of_log_mean(masses).times(1, tally.log_unit)
    z = intervals.of_mean(masses)
    return Interval(math.log(z.value), math.log(z.low), math.log(z.high), z.error / z.value).times(1, tally.log_unit)
