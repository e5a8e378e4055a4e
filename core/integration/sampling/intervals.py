"""95 % intervals from independent sums of replicas."""

import math
from typing import NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats

GROUPS = 32
"""Replicas are dealt into this many groups, whose sums are independent and alike."""
ROUNDING = 1e-12


class Interval(NamedTuple):
    value: float
    low: float
    high: float
    error: float
    """The standard error."""

    @property
    def reach(self) -> float:
        return (self.high - self.low) / 2

    def times(self, scale: float, offset: float = 0.0) -> "Interval":
        """For a positive scale."""
        value, low, high = (offset + scale * end for end in self[:3])
        return Interval(value, low, high, scale * self.error)


def _quantile(masses: Floats) -> float:
    """Student's, with as many degrees of freedom as there are groups that count."""
    from scipy.special import stdtrit

    effective = np.abs(masses).sum() ** 2 / (masses @ masses)
    return float(stdtrit(max(effective - 1, 1), 0.975))


def _jackknife(left_out: Floats) -> float:
    """The standard error of a statistic, from its values with each group left out in turn."""
    return math.sqrt((len(left_out) - 1) * left_out.var()) if np.isfinite(left_out).all() else math.inf


def of_mean(masses: Floats) -> Interval:
    mean, error = float(masses.mean()), float(masses.std(ddof=1)) / math.sqrt(len(masses))
    reach = _quantile(masses) * error + ROUNDING * abs(mean)
    return Interval(mean, mean - reach, mean + reach, error)


def of_log_mean(masses: Floats) -> Interval:
    """For a positive mean.

    Masses that spread over orders of magnitude mostly fall short of their expectation. So the upper end is at least
    that of Cox's interval for the mean of a log-normal distribution.
    """
    mean, count = of_mean(masses), len(masses)
    value, error = math.log(mean.value), mean.error / mean.value
    reach = mean.reach / mean.value
    high = value + reach
    if masses.min() > 0:
        logs = np.log(masses)
        variance = float(logs.var(ddof=1))
        high = max(high, logs.mean() + variance / 2 + 2 * math.sqrt(variance / count + variance**2 / (2 * count - 2)))
    return Interval(value, value - reach, float(high), error)


def of_ratio(parts: Floats, masses: Floats) -> Interval:
    with np.errstate(all="ignore"):
        value = float(parts.sum() / masses.sum())
        error = _jackknife((parts.sum() - parts) / (masses.sum() - masses))
    reach = _quantile(masses) * error + ROUNDING * abs(value)
    return Interval(value, value - reach, value + reach, error)


def of_share(parts: Floats, masses: Floats, unseen: float) -> Interval:
    """A probability, with an interval that is symmetric in the log odds. An event as rare as `unseen` may be missed."""
    ratio = of_ratio(parts, masses)
    share = min(max(ratio.value, 0.0), 1.0)
    if not ROUNDING < share < 1 - ROUNDING:
        return Interval(round(share), max(round(share) - unseen, 0.0), min(round(share) + unseen, 1.0), unseen / 3)
    factor = math.exp(min(ratio.reach / (share * (1 - share)), 100))
    low, high = (odds / (1 + odds) for odds in (share / (1 - share) / factor, share / (1 - share) * factor))
    return Interval(share, low, high, ratio.error)


def of_signed_quotient(part: Interval, ln_whole: Interval) -> Interval:
    """A number of either sign over a positive one, from independent estimates."""
    with np.errstate(over="ignore"):
        scale = float(np.exp(-ln_whole.value))
    reach = math.hypot(part.reach, part.value * ln_whole.reach)
    error = math.hypot(part.error, part.value * ln_whole.error)
    return Interval(part.value, part.value - reach, part.value + reach, error).times(scale)


def of_quotient(ln_part: Interval, ln_whole: Interval) -> Interval:
    """A probability from independent estimates of two logarithms."""
    value = ln_part.value - ln_whole.value
    down = math.hypot(ln_part.value - ln_part.low, ln_whole.high - ln_whole.value)
    up = math.hypot(ln_part.high - ln_part.value, ln_whole.value - ln_whole.low)
    share, low, high = (math.exp(min(end, 0.0)) for end in (value, value - down, value + up))
    return Interval(share, low, max(high, math.ulp(0)), share * math.hypot(ln_part.error, ln_whole.error))
