"""The sampler against closed forms and the exact solver. Every run is seeded, and has a small fixed effort."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings

from liftlab.core import InputError, LimitError, wmi
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.core.integration.sampling import intervals
from tests.estimates import families
from tests.integration.reference import cases

FEW = 8_192


def sampled(text, **options):
    return wmi(text, method="sampling", **{"samples": FEW, **options})


def is_near(quantity, truth):
    """Within twice the interval, which an honest estimate misses once in ten thousand times."""
    low, high = quantity.ends
    slack = (high - low) / 2
    return float(low - slack) <= truth <= float(high + slack)


def assert_agrees_with_exact(text, **options):
    exact, found = wmi(text, method="exact"), sampled(text, **options)
    for own, truth in zip(found.quantities, exact.quantities, strict=True):
        assert is_near(own, float(truth.number)), (own, truth)
    return found


@pytest.mark.parametrize(
    "known",
    [
        families.clique(7, 1, 100),
        families.rods(6, 0.15),
        families.ordered(10),
        families.magnet(20, 1.4, 1.05),
        families.signs(14, 1.8),
        families.young(4),
        families.simplex(14),
        families.cross(15),
        families.birkhoff(4),
        families.bell(6),
        families.rare(16, 2),
    ],
    ids=["clique", "rods", "ordered", "magnet", "signs", "young", "simplex", "cross", "birkhoff", "bell", "rare"],
)
def test_the_hard_families(known):
    found = sampled(known.text)
    assert is_near(found.quantities[0], math.exp(known.ln_z))
    assert is_near(found.quantities[1], known.probability)
    assert np.ptp(found.ln_z_interval) < 0.4
    assert np.ptp(found.probability_intervals[0]) < min(0.05, known.probability / 2)


@settings(max_examples=15)
@given(cases("any"))
def test_any_problem_agrees_with_the_exact_solver(case):
    assume(wmi(case.text.split("query")[0], method="exact").z)
    assert_agrees_with_exact(case.text)


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "sensors"])
def test_the_examples_agree_with_the_exact_solver(name):
    assert_agrees_with_exact(EXAMPLES[name].text)


def test_intervals_hold_as_often_as_they_say():
    known = families.simplex(3)
    runs = [sampled(known.text, seed=seed) for seed in range(60)]
    assert sum(run.ln_z_interval[0] < known.ln_z < run.ln_z_interval[1] for run in runs) >= 53
    assert sum(low < known.probability < high for run in runs for low, high in run.probability_intervals) >= 53
    errors = [(run.ln_z - known.ln_z) / run.z_error for run in runs]
    assert 0.7 < np.std(errors) < 1.3


def test_an_interval_allows_for_masses_that_spread_over_orders_of_magnitude():
    masses = np.random.default_rng(0).lognormal(-2, 2, (300, intervals.GROUPS))
    assert sum(found.low < 0 < found.high for found in map(intervals.of_log_mean, masses)) > 270


@pytest.mark.parametrize(
    "text",
    [
        "real x, y in [0, 1]; weight 1e9 if x < 1e-9; weight 1 + y; query x < 0.5",
        "real x, y in [0, 1]; bool b; b -> abs(x - y) < 1e-7; weight 1e7 if b; query b",
        "real x in [0, 1]; x < 0.5 or 0.9 < x < 0.9 + 1e-9; query x > 0.8",
        "real x, y, z in [0, 1]; weight 1 if x + y + z < 0.001 else 0; query x < y",
        "real x, y in [0, 1]; weight max(x + y - 1.999, 0); mean x",
        "real x, y in [0, 1]; query x < 1e-7; query x > 1e-7; query x = y; query x < y and y < x",
        "bool a, b, c; ite(a, 0.1, 0) + ite(b, 0.2, 0) + ite(c, 0.3, 0) <= 0.3; query a; "
        "query ite(a, 1, 0) + ite(b, 1, 0) < 2; query ite(a, 1, 0) = ite(b, 1, 0)",
        "real x in [-1, 1]; query max(x, 0) <= 0; query max(x, 0) < 0; query max(x, 0) = 0",
        "bool a, b, c; a xor b; b xor c; weight 3 if a; query c; query a <-> c",
        "real x, y in [1e9, 1e9 + 1]; x < y; weight x^2 - 2e9 * x + 1e18; mean y - x",
        "real x, y in [0, 1]; given x + y = 0.5; weight x; query x < 0.25",
        "real x in [0, 1]; weight x - 2; weight x - 3; mean x^2",
    ],
)
def test_needles_ties_and_far_ranges(text):
    found = assert_agrees_with_exact(text)
    assert np.ptp(found.ln_z_interval) < 0.5


def test_a_signed_weight_has_an_integral_and_ratios():
    found = assert_agrees_with_exact("real x, y in [0, 1]; x < y; weight x - 0.6; query x > 0.6; mean y")
    assert (found.density, found.ln_z, found.ln_z_interval) == (False, None, None)
    assert found.z_interval[1] < 0
    assert found.labels[1] == "Z(x > 0.6) / Z"


def test_a_signed_weight_that_cancels_has_an_interval_around_zero():
    found = sampled("real x, y in [-1, 1]; x < y; weight x + y")
    assert is_near(found.quantities[0], 0)
    assert np.ptp(found.z_interval) < 0.2


def test_exp_works_in_sums_and_beyond_the_range_of_floats():
    found = sampled("real x in [0, 9]; weight exp(2000 - 8 * (x - 2)^2) + 3 * exp(2000 - 8 * (x - 7)^2); mean x")
    assert found.z is None
    assert found.ln_z == pytest.approx(2000 + math.log(4 * math.sqrt(math.pi / 8)), abs=0.06)
    assert is_near(found.quantities[1], 5.75)


def test_marginals_match_the_exact_ones():
    exact, found = (
        wmi(EXAMPLES["meetings"].text, method=m, marginals=True, samples=FEW) for m in ("exact", "sampling")
    )
    for name, marginal in found.marginals.items():
        assert marginal.below == pytest.approx(exact.marginals[name].below, abs=0.03)
        assert (marginal.basis, exact.marginals[name].basis) == ("sampling", "exact")


def test_draws_follow_the_distribution():
    draws = wmi("real x, y in [2, 3]; bool b; x < y; weight 3 if b", draws=5_000).draws
    assert (draws["x"] < draws["y"]).all()
    assert len(set(draws["x"])) > 4_900
    assert (draws["x"].mean(), draws["b"].mean()) == pytest.approx((7 / 3, 3 / 4), abs=0.02)
    with pytest.raises(InputError, match="negative"):
        wmi("real x in [0, 1]; weight x - 0.5 + x^2", draws=5)


def test_the_seed_decides_everything():
    text = EXAMPLES["budget"].text
    assert sampled(text, seed=3) == sampled(text, seed=3) != sampled(text, seed=4)


def test_no_volume_is_an_exact_zero_and_too_little_is_refused():
    assert sampled("real x, y, z in [0, 1]; x < y; y < z; z < x").z_fraction == "0"
    with pytest.raises(LimitError, match="too thin"):
        sampled("real x, y in [0, 1]; abs(x - y) < 1e-20")
