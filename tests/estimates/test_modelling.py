"""Means, marginals and evidence as modellers ask for them, against closed forms."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import norm

from liftlab.core import InputError, LimitError, wmi
from tests.estimates.test_sampler import is_near

BELL = "real x in [-9, 9]; weight exp(-x^2 / 2)"
SQUARE = "real x, y in [0, 1]; bool a; weight x; weight 3 if a"


@pytest.mark.parametrize(
    ("text", "term", "truth", "share"),
    [
        ("real x in [0, 1]; weight exp(-30 * x)", "exp(30 * x)", 30, 0.05),
        (BELL, "1000 - exp(3 * x)", 1000 - math.exp(4.5), 0.01),
        (BELL, "max(0, x - 4)", norm.pdf(4) - 4 * norm.sf(4), 0.05),
        (BELL, "x^2 + (if x > 6 then 1e10 else 0)", 1 + 1e10 * norm.sf(6), 0.1),
        ("real x in [-1e6, 1e6]; weight exp(-x^2)", "x^4", 0.75, 0.05),
    ],
)
def test_a_mean_is_right_and_narrow_whatever_its_tail_or_its_scale(text, term, truth, share):
    _, mean = wmi(text, mean=term).quantities
    low, high = mean.interval
    assert is_near(mean, truth) and (high - low) / 2 < share * truth


def test_a_mean_whose_square_is_no_float_is_refused():
    with pytest.raises(LimitError, match="too large for floating point"):
        wmi(BELL, mean="exp(100 * x)")


def test_a_mean_far_from_zero_keeps_the_digits_that_are_known():
    _, mean = wmi("real x in [1e9, 1000000001]; weight exp(1e9 - x); mean x").quantities
    assert mean.digits.startswith("1000000000.4") and len(mean.digits) < 16


def test_a_sampled_marginal_resolves_a_peak_in_a_wide_range():
    marginal = wmi("real x in [-1000, 1000]; weight exp(-(x - 7)^2 / 2)", marginals="x").marginals["x"]
    assert marginal.density == pytest.approx(norm.pdf(marginal.x, 7), abs=0.03)
    assert marginal.below[[0, 20, 21, 40]] == pytest.approx([0, 0, 1, 1], abs=0.002)
    for share, digits in marginal.quantiles().items():
        assert float(digits) == pytest.approx(norm.ppf(share, 7), abs=0.1)


@pytest.mark.parametrize(
    ("given", "z"),
    [({"x": 0.5, "a": True}, "3/2"), ({"x": np.float64(0.25), "a": np.False_}, "1/4"), ({"x": Fraction(1, 3)}, "4/3")],
)
def test_evidence_may_be_a_dict(given, z):
    assert wmi(SQUARE, given=given).z_fraction == z


def test_an_equation_that_cannot_be_observed_says_why():
    with pytest.raises(InputError, match="This one has cases"):
        wmi(SQUARE, given="(if a then x else 2 * x) = 0.5", query="a")


@pytest.mark.parametrize(
    "options",
    [{"seed": None}, {"K": 2.5}, {"damping": "a"}, {"draws": 2.5}, {"samples": "many"}, {"given": {"x": "y"}}],
)
def test_an_option_of_the_wrong_kind_is_refused(options):
    with pytest.raises(InputError, match="must be"):
        wmi(SQUARE, **options)
