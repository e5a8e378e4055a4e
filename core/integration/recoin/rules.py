"""Lines 5 to 10 of Algorithm 1: two rules that fit the weights of the compensating literals."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.formula.primal_graph import Parents
from liftlab.core.integration.recoin.relax import Cut
from liftlab.core.integration.recoin.sweeps import TINY, normalised, send, sweep, without
from liftlab.core.integration.recoin.tables import Tables


@dataclass(frozen=True)
class Iteration:
    """The relaxed model under one setting of the weights. The lists have an entry for each removed edge."""

    ln_z: float
    beliefs: Mapping[str, Floats]
    weights: list[Floats]
    """The weight of each bin: one row for the variable and one for its copy."""
    chances: list[Floats]
    """Each literal's probability: one row each for the variable, its copy and the remainder."""

    @property
    def mismatch(self) -> float:
        return max((float(np.ptp(rows, axis=0).max(initial=0)) for rows in self.chances), default=0.0)


class CompensationRule(ABC):
    """A relaxed model: a forest, with each copy folded into its host as a message."""

    tolerance: float

    def __init__(self, tables: Tables, parents: Parents, cuts: Sequence[Cut], thresholds: Mapping[str, Floats]) -> None:
        self.tables, self.parents, self.cuts = tables, parents, cuts
        self.bins = {name: tables.meshes[name].bins(points) for name, points in thresholds.items()}
        self.lengths = {name: np.diff(points, prepend=0, append=1) for name, points in thresholds.items()}

    def binned(self, name: str, mass: Floats) -> Floats:
        return np.bincount(self.bins[name], mass, len(self.lengths[name])).astype(float)

    @abstractmethod
    def iterate(self, damping: float) -> Iterator[Iteration]:
        """Start from no compensation, and update for ever. The rule keeps the weights of the last one yielded."""

    def _copy_mass(self, cut: Cut, own: Floats, message: Floats, beliefs: Mapping[str, Floats]) -> Floats:
        """In each bin of the copy, its own mass times what the rest of the model says."""
        incoming = send(without(beliefs[cut.host], message), self.tables.kernel(cut.host, cut.copied))
        return self.binned(cut.copied, own * incoming)


def _literals(*masses: Floats) -> Floats:
    return normalised(np.array(masses)).cumsum(1)[:, :-1]


class EdgeRule(CompensationRule):
    """The default: each removed edge has its own step functions, after Choi and Darwiche's edge deletion."""

    tolerance = 1e-4

    def iterate(self, damping: float) -> Iterator[Iteration]:
        self.weights = [np.ones((2, len(self.lengths[cut.copied]))) for cut in self.cuts]
        while True:
            extra = self._factors()
            ln_z, beliefs = sweep(self.tables, self.parents, extra)
            chances, updated = [], []
            for cut, weights, (_, message) in zip(self.cuts, self.weights, extra[1::2], strict=True):
                lengths, here = self.lengths[cut.copied], self.binned(cut.copied, beliefs[cut.copied])
                pull = self._copy_mass(cut, self.tables.meshes[cut.copied].weights, message, beliefs)
                chances.append(_literals(here, pull * weights[1], weights[0] * weights[1] * lengths))
                target = normalised(np.array([pull, without(here, weights[0])])) / lengths
                updated.append(damping * weights + (1 - damping) * target)
            yield Iteration(float(ln_z) - sum(self._log_remainders()), beliefs, self.weights, chances)
            self.weights = updated

    def _factors(self) -> list[tuple[str, Floats]]:
        """For each removed edge, the weights on the variable and then the message from its copy."""
        factors = []
        for (copied, host), weights in zip(self.cuts, self.weights, strict=True):
            own, twin = weights[:, self.bins[copied]]
            message = send(twin * self.tables.meshes[copied].weights, self.tables.kernel(copied, host))
            factors += [(copied, own), (host, message)]
        return factors

    def _log_remainders(self) -> list[float]:
        pairs = zip(self.cuts, self.weights, strict=True)
        return [math.log(weights[0] * weights[1] @ self.lengths[cut.copied] + TINY) for cut, weights in pairs]

    def on(self, parents: Parents, removed: Sequence[int]) -> "EdgeRule":
        """The same weights with only these edges removed, on a forest that holds the others."""
        rule = copy(self)
        rule.parents, rule.cuts = parents, [self.cuts[index] for index in removed]
        rule.weights = [self.weights[index] for index in removed]
        return rule

    def solved(self) -> tuple[float, Mapping[str, Floats]]:
        """The estimate of ln Z, and the beliefs, under the present weights."""
        ln_z, beliefs = sweep(self.tables, self.parents, self._factors())
        return float(ln_z) - sum(self._log_remainders()), beliefs

    def recovered(self, marginals: bool) -> Iterator[tuple[float, Mapping[str, Floats]]]:
        """The estimate of ln Z, and the beliefs, with each edge in turn put back: X and its copy share a bin."""
        factors, remainders = self._factors(), self._log_remainders()
        for index, (copied, host) in enumerate(self.cuts):
            lengths = self.lengths[copied]
            inside = (self.bins[copied] == np.arange(len(lengths))[:, None]).astype(float)
            twin = inside * self.tables.meshes[copied].weights / lengths[:, None]
            joined = [(copied, inside), (host, send(twin, self.tables.kernel(copied, host)))]
            extra = [*factors[: 2 * index], *factors[2 * index + 2 :], *joined]
            logs, beliefs = sweep(self.tables, self.parents, extra, down=marginals)
            total = float(np.logaddexp.reduce(logs))
            shares = np.exp(logs - total) if total > -math.inf else np.zeros(len(logs))
            mixed = {name: shares @ b if b.ndim > 1 else b for name, b in beliefs.items()} if marginals else {}
            yield total - sum(remainders) + remainders[index], mixed


class PosterRule(CompensationRule):
    """Line 10 as printed, but for two errata: it sums θ of the other copies, and r leaves the literal's own weight out.

    Row 0 of a variable's θ is its own, and row c that of its copy c. Each copy repeats the variable's unary factors.
    """

    tolerance = 1e-3
    LARGEST_THETA = 30.0
    LARGEST_STEP = math.log(50)

    def iterate(self, damping: float) -> Iterator[Iteration]:
        self.rows = [
            1 + [other.copied for other in self.cuts[:at]].count(cut.copied) for at, cut in enumerate(self.cuts)
        ]
        copies = {cut.copied: row for cut, row in zip(self.cuts, self.rows, strict=True)}
        self.thetas = {name: np.zeros((count + 1, len(self.lengths[name]) - 1)) for name, count in copies.items()}
        unary = {name: self.binned(name, self.tables.masses[name]) for name in copies}
        while True:
            steps = {name: _step_functions(thetas) for name, thetas in self.thetas.items()}
            extra = self.factors(self.tables)
            ln_z, beliefs = sweep(self.tables, self.parents, extra)
            masses = {name: [self.binned(name, beliefs[name])] for name in copies}
            for cut, row, (_, message) in zip(self.cuts, self.rows, extra, strict=False):
                pull = self._copy_mass(cut, self.tables.masses[cut.copied], message, beliefs)
                masses[cut.copied].append(pull * steps[cut.copied][row])
            for name, thetas in self.thetas.items():
                masses[name].append(unary[name] * _step_functions(thetas.sum(0)[None])[0])
            alphas = {name: _literals(*masses[name]) for name in copies}
            pairs = [(cut.copied, row) for cut, row in zip(self.cuts, self.rows, strict=True)]
            yield Iteration(
                float(ln_z) + self._log_scale(),
                beliefs,
                [steps[name][[0, row]] for name, row in pairs],
                [alphas[name][[0, row, -1]] for name, row in pairs],
            )
            self.thetas = {
                name: self._updated(old, np.array(masses[name]), damping) for name, old in self.thetas.items()
            }

    def _updated(self, thetas: Floats, masses: Floats, damping: float) -> Floats:
        """Lines 7 to 10 for one variable, from the mass in each bin of each copy and, last, of the remainder.

        Each literal sees what the earlier ones did to these masses: if all move at once, they overshoot together.
        """
        thetas, masses = thetas.copy(), masses.copy()
        for k, theta in enumerate(thetas.T):
            odds = np.log(masses[:, : k + 1].sum(1) + TINY) - np.log(masses[:, k + 1 :].sum(1) + TINY)
            if abs(odds[-1]) < 500:  # otherwise the literal is certain or impossible, whatever its weight
                log_r = theta.sum() - odds[-1]
                target = log_r + np.roll(odds[:-1], -1) - (theta.sum() - theta)
                step = (1 - damping) * np.clip(target - theta, -self.LARGEST_STEP, self.LARGEST_STEP)
                step = np.clip(theta + step, -self.LARGEST_THETA, self.LARGEST_THETA) - theta
                theta += step
                masses[:, : k + 1] *= np.exp(np.append(step, step.sum()))[:, None]
                masses = normalised(masses)
        return thetas

    def factors(self, tables: Tables) -> list[tuple[str, Floats]]:
        """The message from each copy, and then the weights on each copied variable."""
        steps = {name: _step_functions(thetas)[:, self.bins[name]] for name, thetas in self.thetas.items()}
        messages = [
            (host, send(steps[copied][row] * self.tables.masses[copied], tables.kernel(copied, host)))
            for (copied, host), row in zip(self.cuts, self.rows, strict=True)
        ]
        return messages + [(name, rows[0]) for name, rows in steps.items()]

    def _log_scale(self) -> float:
        """What the step functions and the copies' masses were divided by."""
        numeric, scales = self.tables.numeric, self.tables.log_scales
        steps = sum(float(_exponents(thetas).max(1).sum()) for thetas in self.thetas.values())
        return steps + sum(numeric.log_widths[cut.copied] + scales[(cut.copied,)] for cut in self.cuts)


def _exponents(thetas: Floats) -> Floats:
    """Literal k, X <= b_k, holds in the bins up to k."""
    return np.hstack([thetas[:, ::-1].cumsum(1)[:, ::-1], np.zeros((len(thetas), 1))])


def _step_functions(thetas: Floats) -> Floats:
    exponents = _exponents(thetas)
    return np.asarray(np.exp(exponents - exponents.max(1, keepdims=True)))
