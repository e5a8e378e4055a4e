"""Sequential Monte Carlo on a frozen plan, after Del Moral, Doucet and Jasra, "Sequential Monte Carlo Samplers".

Particles start uniform in the box, and pass through the densities exp(-penalty · violation) · |weight|^exponent. First
the penalty rises until the formula holds, and then the exponent rises from 0 to 1. At each stage the particles are
reweighted, resampled and moved. The product of the stages' mean weights is an unbiased estimate of the integral,
provided that the plan does not depend on the particles that it acts on.
"""

import math
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.integration.sampling import kernels
from liftlab.core.integration.sampling.kernels import DRAWS, Noise, Sweep
from liftlab.core.integration.sampling.target import Target

HARD = 1e200
"""The penalty that allows no violation."""


def resampled(weights: Floats, count: int, random: np.random.Generator) -> Ints:
    """Systematic resampling: each index comes as often as its weight says, rounded up or down."""
    running = weights.cumsum()
    return np.asarray(running[:-1].searchsorted((np.arange(count) + random.random()) * (running[-1] / count)))


@dataclass(frozen=True)
class AnnealingStage:
    sweep: Sweep
    repeats: int

    def work(self, target: Target) -> float:
        """For one particle."""
        moves = target.work(self.sweep.moves[:, 1], self.sweep.exponent > 0)
        return self.repeats * float(moves.sum()) + target.survey_work


class Population:
    """Equally weighted particles, and the logarithm of the integral of the density that they follow."""

    def __init__(self, target: Target, count: int, random: np.random.Generator) -> None:
        self.target, self.random = target, random
        self.rows, self._saved = target.uniform(count, random), np.empty((target.dimension + DRAWS + 2, count))
        self.penalty, self.exponent, self.ln_z = 0.0, 0.0, target.log_scale

    @property
    def points(self) -> Floats:
        return self.rows[: self.target.dimension]

    def energies(self) -> Floats:
        """What the next stage pushes down: the violation until there is none, and then minus the log of the weight."""
        return self.target.violations(self.rows) if self.penalty < HARD else -self.target.log_weights(self.rows)

    def advance(self, penalty: float, exponent: float) -> None:
        """Reweight to the next density, and resample. If no particle is left, `ln_z` is -inf."""
        energies = self.energies()
        if self.penalty < penalty == HARD:
            logs = np.where(energies > 0, -math.inf, 0.0)
        else:
            logs = -energies * (penalty - self.penalty + exponent - self.exponent)
        self.penalty, self.exponent = penalty, exponent
        if (top := logs.max()) < kernels.LOG_OF_ZERO * 1e-15:
            self.ln_z = -math.inf
            return
        weights = np.exp(logs - top)
        self.ln_z += top + math.log(weights.sum() / len(weights))
        self.points[:] = self.points[:, resampled(weights, len(weights), self.random)]

    def move(self, sweep: Sweep) -> Floats:
        """Returns how often each move was accepted."""
        rates, count = np.empty(len(sweep.moves)), self.rows.shape[1]
        noise = Noise(self.random.random(count + DRAWS * len(sweep.moves)), self.random.random((DRAWS, count)))
        kernels.move.compiled(self.target.code, self.target.blocks, sweep, self.rows, self._saved, noise, rates)
        return rates


@dataclass(frozen=True)
class Plan:
    target: Target
    stages: tuple[AnnealingStage, ...]
    """The last has the penalty HARD and the exponent 1."""

    @property
    def work(self) -> float:
        return sum(stage.work(self.target) for stage in self.stages)

    def replica(self, count: int, random: np.random.Generator) -> Population:
        population = Population(self.target, count, random)
        for stage in self.stages:
            population.advance(stage.sweep.penalty, stage.sweep.exponent)
            if population.ln_z == -math.inf:
                break
            for _ in range(stage.repeats):
                population.move(stage.sweep)
        return population
