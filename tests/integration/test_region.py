"""The pictures of a plane, against exact integrals."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from liftlab.core import wmi, wmi_messages
from liftlab.core.errors import LimitError
from liftlab.core.files import Source
from liftlab.core.integration.analysis.region_joint import joint_surface
from liftlab.core.integration.analysis.region_pictures import integrand, telling_axes
from liftlab.core.integration.analysis.region_shapes import trapezoids
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.explorer.labs.integration.work import planes
from liftlab.explorer.labs.integration.work.problems import model_of

NODES = (np.arange(120) + 0.5) / 120


def integral(polygons, function=lambda u, v: 1):
    """By the midpoint rule on each trapezoid."""
    total = 0
    for (start, a), (end, b), (_, c), (_, d) in polygons:
        u, bottom, top = (low + (high - low) * NODES[:, None] for low, high in ((start, end), (a, b), (d, c)))
        values = function(u, bottom + (top - bottom) * NODES) * (top - bottom)
        total += (end - start) * values.mean()
    return total


small = st.integers(-3, 3)
atoms = st.builds("{} * x + {} * y < {} / 2".format, small, small, small)
formulas = st.recursive(
    atoms,
    lambda parts: st.builds("({} {} {})".format, parts, st.sampled_from(["or", "and", "xor"]), parts),
    max_leaves=5,
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(formulas, formulas)
def test_the_polygons_have_the_area_of_the_support_and_of_the_query(support, query):
    text = f"real x, y in [-1, 2]\n{support} or x + y > 3"
    plane = integrand(model_of(Source("", f"{text}\nquery {query}")), "x", "y")
    exact, box = wmi(text, query=query), np.diff(plane.spans).prod()
    assert integral(plane.support) * box == pytest.approx(exact.z)
    assert integral(plane.hatched) * box == pytest.approx(exact.z * exact.probabilities[0], abs=1e-9)


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name not in ("triangle", "sensors")])
def test_the_hatched_share_of_the_weight_is_the_probability(name):
    model, exact = model_of(Source("", EXAMPLES[name].text)), wmi(EXAMPLES[name].text)
    x, y = telling_axes(model, ())
    plane, surface = integrand(model, x, y), joint_surface(model, x, y, Budget())
    whole = integral(trapezoids(surface), surface.values)
    assert plane.is_whole
    assert whole * surface.scale * np.diff(plane.spans).prod() == pytest.approx(exact.z, rel=1e-3)
    assert integral(plane.hatched, surface.values) / whole == pytest.approx(exact.probabilities[plane.query], rel=1e-3)


@pytest.mark.parametrize("more", ["", "real z in [0, 1]; z < x - 1000000"])
def test_a_band_far_thinner_than_a_pixel_is_kept_and_shaded(more):
    text = f"real x, y in [1000000, 1000001]\n0.3 < x - y < 0.300001\n{more}"
    plane = integrand(model_of(Source("", text)), "x", "y")
    assert integral(plane.support) * np.diff(plane.spans).prod() == pytest.approx(0.7e-6, rel=1e-3)
    assert plane.shades.min() > 0


@pytest.mark.parametrize("name", ["squads", "relay", "ring", "meetings"])
def test_each_slice_adds_up_to_its_message(name):
    source = Source("", EXAMPLES[name].text)
    found, told = planes.slices(source, False), wmi_messages(planes.tree_text(source))
    assert [each.message.formula for each in found.first] == [message.formula for message in told.messages]
    for each in found.first:
        plane, (places, values) = each.plane, each.message.curve

        def shade(u, v, shades=plane.shades):
            return shades[(v * len(shades)).astype(int), (u * len(shades)).astype(int)]

        under_curve = np.trapezoid(values, places) * each.message.peak
        assert integral(plane.support, shade) * plane.peak * np.diff(plane.spans).prod() == pytest.approx(
            under_curve, rel=0.03
        )


@pytest.mark.parametrize("span", ["[0, 1e400]", "[1e30, 1e30 + 1]"])
def test_a_range_that_floats_cannot_hold_is_not_drawn(span):
    with pytest.raises(LimitError, match="cannot be drawn"):
        integrand(model_of(Source("", f"real x, y in {span}; x < y")), "x", "y")
