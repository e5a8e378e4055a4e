"""Which method answers what, and how the answer is told."""

import json
from dataclasses import replace
from decimal import Decimal

import pandas as pd
import pytest

from liftlab.core import InputError, compare_methods, listening, recoin, wmi, wmi_example
from liftlab.core.integration.quantity import Quantity
from liftlab.explorer.commands.integration import describe
from tests.estimates import families

FEW = 8_192


@pytest.fixture
def little_exact_work(monkeypatch):
    monkeypatch.setenv("LIFTLAB_LIMIT_EXACT_WORK", "30000")


def test_auto_samples_what_is_too_costly(little_exact_work):
    known = families.rods(9, 0.05)
    found = wmi(known.text, samples=FEW)
    assert (found.method, found.exact, found.z_fraction) == ("sampling", False, None)
    assert "costly" in found.reason
    assert found.ln_z == pytest.approx(known.ln_z, abs=0.1)


def test_each_value_has_its_own_basis():
    found = wmi("real x in [0, 1]", query="x < 0.25", mean=["exp(x)", "x"], samples=FEW)
    assert [each.basis for each in found.quantities] == ["exact", "exact", "sampling", "exact"]
    assert (found.ln_z_interval, found.probability_intervals) == ((0, 0), ((0.25, 0.25),))
    assert found.means == pytest.approx((1.71828, 0.5), abs=0.02)
    assert (found.exact, found.mean_fractions, found.quantities[3].fraction) == (False, None, "1/2")
    assert "Pr(x < 0.25) = 1/4 ≈ 0.25, exactly" in describe(found)


def test_a_query_on_an_easy_part_is_exact_beside_a_hard_part():
    found = wmi("real x, y in [0, 1]; weight exp(x); weight y", query=["y < 0.5", "x < 0.5"], samples=FEW)
    assert [each.fraction for each in found.quantities] == [None, "1/4", None]
    assert found.z == pytest.approx(1.71828 / 2, rel=0.02)


def test_only_the_parts_that_need_it_are_sampled():
    found = wmi(families.simplex(30).text + "\nreal y in [0, 1]\nweight exp(y)", samples=FEW)
    assert found.ln_z == pytest.approx(families.simplex(30).ln_z + 0.541325, abs=0.01)
    assert found.z_error < 0.005


def test_each_round_reports_an_answer_that_can_stand_in():
    reports = []
    with listening(reports.append):
        final = wmi(wmi_example("sensors"), samples=4 * FEW)
    so_far = [report.so_far for report in reports if report.so_far]
    assert [each.particles for each in so_far] == [FEW, 2 * FEW, 3 * FEW, 4 * FEW]
    assert replace(so_far[-1], is_final=True, marginals={}) == final
    assert "stopped early" in " ".join(so_far[0].remarks())
    assert so_far[0].z_error > 1.3 * final.z_error


@pytest.mark.parametrize(
    ("number", "low", "high", "text"),
    [
        ("694.123", "663.2", "726.9", "≈ 690 (660 to 730)"),
        ("0.096469", "0.09512", "0.09783", "≈ 0.0965 (0.0951 to 0.0979)"),
        ("1.42456e-9", "1.36e-9", "1.49e-9", "≈ 1.42e-9 (1.36e-9 to 1.49e-9)"),
        ("3.14159e+900", "3.07e+900", "3.21e+900", "≈ 3.14e+900 (3.07e+900 to 3.21e+900)"),
        ("0", "0", "0.00036", "≈ 0 (0 to 0.0004)"),
        ("-0.0012", "-0.031", "0.028", "≈ 0 (-0.04 to 0.03)"),
    ],
)
def test_only_the_digits_that_the_interval_supports(number, low, high, text):
    assert Quantity("mean", "x", "sampling", Decimal(number), (Decimal(low), Decimal(high))).text() == text


def test_recoin_is_contradicted_where_it_fails():
    thin, modes = (wmi(wmi_example(name), method="recoin") for name in ("clocks", "friends"))
    assert thin.status == modes.status == "converged"
    assert thin.check.z == pytest.approx(5 * 10**4 * 1440 - 4 * 10**5, rel=0.05)
    assert thin.disagreements[0].startswith("Z is ")
    assert thin.disagreements[0].endswith(" times too low")
    assert any(each.startswith("Pr(e) is 0.") for each in modes.disagreements)
    assert all("DISAGREES" in text for text in (repr(thin), describe(modes)))
    assert (thin.ln_z_interval, thin.probability_intervals) == (None, (None,))


def test_recoin_is_confirmed_where_it_works():
    found = wmi(wmi_example("ring"), method="recoin", mean="a")
    assert (found.disagreements, found.check.exact, found.means) == ((), True, found.check.means)
    assert "agrees with the exact answer" in found.remarks()[1]


def test_a_cut_that_splits_the_graph_still_pays_for_its_loop():
    ring = wmi_example("ring")
    one, two = (recoin(ring, K=4, remove=cuts) for cuts in ([("b", "c")], [("e", "a"), ("b", "c")]))
    assert two.integral.ln_z == pytest.approx(one.integral.ln_z, abs=0.01)
    assert [cost.ln_z for cost in two.costs.values()] == pytest.approx([one.costs["b", "c"].ln_z] * 2, abs=0.02)
    assert recoin(ring, strategy="every").integral.disagreements == ()


def test_results_are_plain_data():
    found = wmi(wmi_example("sensors"), marginals=True, draws=3, samples=FEW)
    stored = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert next(iter(stored)) == "read_as"
    assert stored["ln_z_interval"][0] < stored["ln_z"] < stored["ln_z_interval"][1]
    assert pd.DataFrame(found.table())["quantity"].tolist() == ["Z", "Pr(broken)", "E[level]"]
    assert pd.DataFrame(found.draws).shape == (3, 2)
    assert pd.DataFrame(found.marginals["level"].table()).shape == (40, 3)
    assert describe(found).splitlines()[-4] == "level,broken"
    assert len(repr(found)) < 160
    assert pd.DataFrame(compare_methods(wmi_example("ring")).table()).shape == (5, 5)


def test_a_ratio_of_nothing_is_still_json():
    found = wmi("real x, y in [-1, 1]; weight x * exp(y); query y > 0; mean y", samples=FEW)
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["density"] is False
    assert (found.probability_intervals, found.mean_intervals) == ((None,), (None,))
    assert "E[y] is unknown, since Z may be 0" in describe(found)


def test_long_queries_get_distinct_labels():
    queries = [f"x + y + x + y + x + y + {middle} * x + y + x + y + x + y < 3" for middle in (2, 3)]
    assert len(set(wmi("real x, y in [0, 1]", query=queries).short_labels(24))) == 3


@pytest.mark.parametrize(
    ("options", "word"),
    [({"method": "guess"}, "sampling"), ({"marginals": "z"}, "z is not"), ({"draws": -1}, "negative")],
)
def test_bad_options_are_named(options, word):
    with pytest.raises(InputError, match=word):
        wmi("real x in [0, 1]", **options)
