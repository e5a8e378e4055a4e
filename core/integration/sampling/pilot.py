"""The pilot run, which adapts the stages and the moves to its own particles, and is then thrown away.

Its own estimate of Z is biased upwards by that adaptation. Only its plan is kept.
"""

import math
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import LimitError
from liftlab.core.integration.sampling.annealing import HARD, AnnealingStage, Plan, Population
from liftlab.core.integration.sampling.kernels import LOG_OF_ZERO, MIRROR, SHIFT, STEP, SWAP, Sweep
from liftlab.core.integration.sampling.target import Target
from liftlab.core.limits import SAMPLING_WORK
from liftlab.core.progress import report

PARTICLES, ANCHORS = 512, 64
KEPT = 0.75
"""The effective share of the particles that a stage keeps."""
MEMORY, MOST_SWEEPS = 0.3, 12
"""A stage sweeps until the energies' correlation with those that it began with is this low."""
STEP_RATE, SHIFT_RATE, USEFUL_RATE = 0.45, 0.3, 0.02
SHIFT_DISCOUNT = 20
"""Shifts get as much time as steps where they cover this many times the squared distance in it."""
TUNING_WORK = 100_000
LARGEST_PENALTY = 1e12
"""Beyond this, the rounding of the coordinates would show."""


@dataclass(frozen=True)
class PilotRun:
    plan: Plan
    ln_z: float
    unweighted: Floats
    weighted: Floats
    """Its points when they had reached the support, and at the end."""


def fly(target: Target, random: np.random.Generator) -> tuple[PilotRun | None, float]:
    """The pilot, or None if no particle reached the support, and the work that it took."""
    population, tuner = Population(target, PARTICLES, random), _Tuner(target)
    stages, work, unweighted = list[AnnealingStage](), 0.0, population.points
    while population.exponent < 1:
        if population.penalty < HARD:
            population.advance(_next_penalty(population), 0.0)
        else:
            population.advance(HARD, min(1.0, population.exponent + _rise(population.energies(), 1.0)))
        if population.ln_z == -math.inf:
            return None, work
        stages.append(tuner.stage(population))
        work += PARTICLES * stages[-1].work(target) + TUNING_WORK * (stages[-1].repeats + target.dimension / 20)
        afford(work)
        report("Planning the estimate", f"stage {len(stages)}")
        if not population.exponent:
            unweighted = population.points.copy()
    return PilotRun(Plan(target, tuple(stages)), population.ln_z, unweighted, population.points), work


def afford(work: float) -> None:
    if work > SAMPLING_WORK.value:
        raise LimitError(f"Sampling this takes more work than the limit {SAMPLING_WORK.name} allows.")


def _next_penalty(population: Population) -> float:
    violations = population.energies()
    # Near a solution the penalty times the violation is about the dimension. Far more means a dead end.
    is_stuck = population.penalty * violations.min() > 50 + 4 * population.target.dimension
    if is_stuck or np.mean(violations == 0) > KEPT - 0.15:
        return HARD
    # Where the violations are all alike, a bounded rise gives rarer and smaller ones time to appear.
    penalty = population.penalty + _rise(violations, 2 * population.penalty + 2 / violations.mean())
    return penalty if penalty < LARGEST_PENALTY else HARD


def _rise(energies: Floats, most: float) -> float:
    """The largest d up to `most` for which the weights exp(-d · energy) keep enough particles, by bisection."""
    energies = energies[energies < -LOG_OF_ZERO * 1e-10]
    if not energies.size:
        return most
    gaps = energies - energies.min()

    def keeps_enough(rise: float) -> bool:
        weights = np.exp(-rise * gaps)
        return bool(weights.sum() ** 2 >= KEPT * len(gaps) * (weights @ weights))

    if keeps_enough(most):
        return most
    low, high = 0.1 / gaps.max(), most
    while high > 1.05 * low:
        middle = math.sqrt(low * high)
        low, high = (middle, high) if keeps_enough(middle) else (low, middle)
    return float(low)


class _Tuner:
    """The length of each block's steps or shifts, and how often its other moves were accepted."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.scales = np.ones(len(target.members))
        self.rates = np.ones((SWAP + 1, len(target.members)))
        self.stages = 0

    def stage(self, population: Population) -> AnnealingStage:
        self.stages += 1
        anchors = population.points.take(population.random.choice(PARTICLES, ANCHORS, replace=False), axis=1)
        listed = self._moves(population)
        moves, fixed = np.array([each[:2] for each in listed], np.int64), np.array([each[2] for each in listed])
        (kinds, blocks), is_tuned = moves.T, np.isnan(fixed)
        before, sweeps = population.energies(), 0
        while True:
            scales = np.where(is_tuned, self.scales[blocks], fixed)
            sweep = Sweep(population.penalty, population.exponent, moves, scales, anchors)
            rates, sweeps = population.move(sweep), sweeps + 1
            excess = (rates - np.where(kinds == STEP, STEP_RATE, SHIFT_RATE))[is_tuned]
            tries, total = (np.bincount(blocks[is_tuned], each, len(self.scales)) for each in (None, excess))
            self.scales = np.minimum(self.scales * np.exp(2 * total / np.maximum(tries, 1)), 1.0)
            self.rates[kinds, blocks] = np.where(kinds == MIRROR, 2 * rates - 1, rates)
            if sweeps == MOST_SWEEPS or _correlation(before, population.energies()) < MEMORY:
                return AnnealingStage(sweep, sweeps)

    def _moves(self, population: Population) -> list[tuple[int, int, float]]:
        """A sweep: the kind, block and scale of each move. The scale is NaN where it is the block's tuned one."""
        target, moves = self.target, list[tuple[int, int, float]]()
        for variable in range(target.dimension):
            if target.is_boolean[variable]:
                moves.append((MIRROR, variable, 0.8))
            else:
                # Now and then a step across the whole range, which can reach another island of the support.
                is_wide = (variable + self.stages) % 4 == 0 or population.exponent == 1
                moves += [(STEP, variable, math.nan), (STEP, variable, 1.0 if is_wide else math.nan)]
        work = target.work(np.arange(len(target.members)), population.exponent > 0)
        spreads = population.points.std(1) + 1e-300
        for block, members in enumerate(target.members[target.dimension :], target.dimension):
            affordable = 2 * work[members].sum() / work[block]
            reals = [variable for variable in members if not target.is_boolean[variable]]
            if len(reals) > 1:
                # Shifts get more of the time where they go further than steps do, as along a thin band.
                step = min(1.0, float(np.median(self.scales[reals] / spreads[reals])))
                share = np.clip(affordable * (self.scales[block] / step) ** 2 / SHIFT_DISCOUNT, 0.1, 2)
                moves += [(SHIFT, block, math.nan)] * math.ceil(share * affordable)
            is_tried = self.stages % 8 == 0 or population.exponent == 1
            if is_tried or self.rates[MIRROR, block] > USEFUL_RATE:
                moves.append((MIRROR, block, 0.5))
            if is_tried or self.rates[SWAP, block] > 1 / len(members) + USEFUL_RATE:
                moves += [(SWAP, block, 1.0)] * math.ceil(0.1 * affordable)
        return moves


def _correlation(before: Floats, after: Floats) -> float:
    spread = before.std() * after.std()
    return float(np.mean((before - before.mean()) * (after - after.mean())) / spread) if spread else 0.0
