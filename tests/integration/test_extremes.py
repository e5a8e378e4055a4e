"""The estimates at the ends of floating point, and where there is nothing to estimate."""

import numpy as np
import pytest

from liftlab.core import wmi
from liftlab.core.files import Source
from liftlab.core.integration.analysis.region import region
from tests.integration.reference import model_of


def triangle(lines, low="0", width="1"):
    near = [f"abs({a} - {b}) < {width} / 2" for a, b in ("xy", "yz", "xz")]
    ranges = f"real x, y, z in [{low}, {low} + {width}]"
    return "\n".join([ranges, *near, lines, f"query x < {low} + {width} / 2", f"query x < y - {width} / 5"])


@pytest.mark.parametrize("method", ["recoin", "sampling"])
@pytest.mark.parametrize(
    "text",
    [
        triangle("weight 1e-300 * x\nweight 1e-300 * (1 + x)"),
        triangle("weight 1e300 * x\nweight 1e300 * (1 + x)"),
        triangle("weight 1e-160 * x\nweight 1e-163 * (1 + x)"),
        triangle("weight 1e-400 * x + 3e-401 * y"),
        triangle("weight 1e500 if x < y else 3e500 * x"),
        triangle("weight 1e-500 if x < 0.7 else 0"),
        triangle("weight 1e9 if x < 0.1"),
        triangle("weight x^2 + x * y", width="1e200"),
        triangle("weight x^2 + x * y", width="1e-200"),
        triangle("weight max(x, 1e9) - 1e9", "1e9", "1e-9"),
        triangle("weight max(x, y) - min(x, y)", "1e9", "3e-7"),
    ],
)
def test_the_scale_of_the_numbers_changes_nothing(text, method):
    exact, found = (wmi(Source("test", text), method=each, samples=30_000) for each in ("exact", method))
    assert not found.exact
    assert found.ln_z == pytest.approx(exact.ln_z, abs=0.05)
    assert found.probabilities == pytest.approx(exact.probabilities, abs=0.02)


def test_z_keeps_its_digits_below_the_normal_floats():
    assert wmi(Source("test", "0 <= x <= 1\nweight 1.23456e-322")).z_text == "1.23456e-322"


def test_a_region_is_shaded_in_the_weights_own_units():
    shaded = region(model_of("real x, y in [0, 1]\nx < y\nweight 1e20 * (x + y)"), "x", "y")
    assert np.nanmax(shaded.weights) == pytest.approx(2e20, rel=0.01)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (triangle("query x < y + 0.6\nquery x > y + 0.6"), (1, 0)),
        ("bool a, b, c\na xor b\nb xor c\na or c\nquery a or b\nquery a and b and c", (1, 0)),
    ],
)
def test_a_certain_query_is_no_failure_to_converge(text, expected):
    found = wmi(Source("test", text), method="recoin")
    assert (found.status, found.probabilities[:2]) == ("converged", expected)


@pytest.mark.parametrize("method", ["exact", "recoin", "sampling"])
def test_a_problem_with_no_variables(method):
    found = wmi(Source("test", "weight 2\nquery true\nquery 1 > 2"), method=method)
    assert (found.z, found.probabilities) == (pytest.approx(2), (1, 0))
