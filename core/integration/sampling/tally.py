"""Sums over independent replicas of some plans, in memory that does not grow with their number."""

import math
from collections.abc import Sequence

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import LimitError
from liftlab.core.integration.marginals import LEVELS
from liftlab.core.integration.sampling.annealing import Plan, Population
from liftlab.core.integration.sampling.intervals import GROUPS
from liftlab.core.limits import SAMPLING_WORK
from liftlab.core.progress import report

BINS = len(LEVELS) - 1
FEWEST_PARTICLES, MOST_PARTICLES = 256, 2048
MOST_LOOKS = 6
LARGEST_PROBE = 1e140
"""Sums of its square must be floats."""
TOO_LARGE = "A mean is too large for floating point, so sampling cannot give it."
CALL_WORK = 12_000
"""What Python adds to each stage of a replica."""


class Tally:
    """The plans cover disjoint parts of one support, and have the same probes.

    There is a histogram for each row of `windows`. It has BINS bins, and one more on each side for what lies beyond.
    """

    def __init__(self, plans: Sequence[Plan], random: np.random.Generator, windows: Floats | None = None) -> None:
        self.plans, self._random, target = plans, random, plans[0].target
        # A replica's error grows with its stages, and more particles keep it small enough to be nearly normal.
        affordable = SAMPLING_WORK.value / (4 * GROUPS * sum(plan.work for plan in plans))
        wanted = min(24 * max(len(plan.stages) for plan in plans), affordable, MOST_PARTICLES)
        self.particles = FEWEST_PARTICLES * max(1, int(wanted / FEWEST_PARTICLES))
        self.rounds, self.is_signed = 0, False
        self._log_unit = -math.inf
        self.masses = np.zeros(GROUPS)
        self.probes, self.sizes, self.squares = np.zeros((3, GROUPS, len(target.probes)))
        """Of each probe's value, its absolute value and its square."""
        self.windows = np.empty((0, 2)) if windows is None else windows
        self.histograms = np.zeros((GROUPS, len(self.windows), BINS + 2))

    @property
    def log_unit(self) -> float:
        """A group's sums, times e to this, estimate integrals."""
        return self._log_unit - math.log(self.rounds)

    @property
    def drawn(self) -> int:
        return self.rounds * GROUPS * self.particles

    @property
    def round_work(self) -> float:
        def of(plan: Plan) -> float:
            looks = self._looks(plan) - 1
            per_particle = plan.work + looks * plan.stages[-1].work(plan.target)
            return self.particles * per_particle + CALL_WORK * (len(plan.stages) + 2 * looks + 4)

        return GROUPS * sum(map(of, self.plans))

    def _looks(self, plan: Plan) -> int:
        """How often to measure a replica. Moving its last particles on is far cheaper than making new ones."""
        return min(1 + len(plan.stages) // 3, MOST_LOOKS) if plan.target.probes or self.histograms.size else 1

    def add_round(self) -> None:
        """One more replica of each plan for each group."""
        for group in range(GROUPS):
            if not self.rounds:
                report("Sampling", fraction=group / GROUPS)
            for plan in self.plans:
                population, looks = plan.replica(self.particles, self._random), self._looks(plan)
                for look in range(looks if population.ln_z > -math.inf else 0):
                    if look:
                        population.move(plan.stages[-1].sweep)
                    self._add(group, population, 1 / looks)
        self.rounds += 1

    def _add(self, group: int, population: Population, share: float) -> None:
        if population.ln_z > self._log_unit:
            for sums in (self.masses, self.probes, self.sizes, self.squares, self.histograms):
                sums *= math.exp(self._log_unit - population.ln_z)
            self._log_unit = population.ln_z
        signs, values = population.target.signs(population.rows), population.target.measure(population.rows)
        if np.abs(values).max(initial=0) > LARGEST_PROBE:
            raise LimitError(TOO_LARGE)
        self.is_signed |= bool(signs.min() < 0)
        weights = signs * (share * math.exp(population.ln_z - self._log_unit) / self.particles)
        self.masses[group] += weights.sum()
        self.probes[group] += values @ weights
        self.sizes[group] += np.abs(values) @ np.abs(weights)
        self.squares[group] += values**2 @ np.abs(weights)
        if self.histograms.size:
            self.histograms[group] += _histograms(population.points, weights, self.windows)


def windows_around(points: Floats) -> Floats:
    """The ends of each variable's histogram: all its range, unless the points lie in a small part of that."""
    least, most = points.min(1), points.max(1)
    margin = (most - least) / 4
    low, high = np.maximum(least - margin, 0), np.minimum(most + margin, 1)
    is_narrow = (margin > 0) & (high - low < 0.5)
    return np.column_stack([np.where(is_narrow, low, 0), np.where(is_narrow, high, 1)])


def _histograms(points: Floats, weights: Floats, windows: Floats) -> Floats:
    low, high = windows.T[:, :, None]
    bins = np.clip((points - low) * (BINS / (high - low)) + 1, 0, BINS + 1).astype(int)
    bins[points == high] = BINS
    cells = bins + (BINS + 2) * np.arange(len(points))[:, None]
    sums = np.bincount(cells.ravel(), np.tile(weights, len(points)), (BINS + 2) * len(points))
    return sums.astype(float).reshape(-1, BINS + 2)
