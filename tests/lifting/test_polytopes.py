"""The polygons, against the hull of all assignments, the ground LPs under SciPy, and closed forms."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import Bounds, LinearConstraint, milp

from liftlab.core import Source, annotate, ising, lift, linear_program, matching, named_graph, read_model, smokers
from liftlab.core.errors import InputError
from liftlab.core.lifting.api import check_partition
from liftlab.core.lifting.explain.polytope_averaging import averaging, missed_optimum
from liftlab.core.lifting.explain.polytope_shadows import shadow_corners
from liftlab.core.lifting.explain.polytopes import LiftedVariables, polytopes, polytopes_along
from liftlab.explorer.labs.lifting import examples, script
from tests.lifting.test_lab import scene

DIRECTIONS = np.array([[np.cos(angle), np.sin(angle)] for angle in np.arange(24) * np.pi / 12 + 0.01])


def hull(points):
    """Andrew's monotone chain on whole numbers: anticlockwise from the leftmost."""
    ordered = sorted(set(points))

    def half(chain):
        kept = []
        for x, y in chain:
            while len(kept) > 1:
                (ax, ay), (bx, by) = kept[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                kept.pop()
            kept.append((x, y))
        return kept[:-1]

    return half(ordered) + half(ordered[::-1]) or ordered


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(-4, 4), st.integers(-4, 4)), min_size=1, max_size=14), st.integers(-9, 9))
def test_a_shadow_is_the_hull_whichever_tied_point_comes_back(points, power):
    units = np.array([10.0**power, 1])
    cloud = np.array(points) * units
    corners = shadow_corners(lambda direction: cloud[np.argmax(cloud @ direction)])
    assert (corners / units).round(6).tolist() == [list(corner) for corner in hull(points)]


def test_on_the_triangle_level_1_cuts_off_the_fractional_corner():
    found = polytopes(ising(named_graph("cycle", n=3), coupling=-1))
    assert found.is_whole and found.corners[0].tolist() == [[0, 0], [0.5, 0], [1, 1]]
    for name in (1, "marginal"):
        assert 3 * found.corners[name] == pytest.approx(np.array([[0, 0], [1, 0], [2, 1], [3, 3]]))


@pytest.mark.parametrize(("name", "n"), [("cycle", 7), ("complete", 5), ("complete", 6)])
def test_a_whole_picture_has_the_bounds_of_lift(name, n):
    model = ising(named_graph(name, n=n), coupling=-1, field=0.3)
    for level, bound in polytopes(model).optima().items():
        assert bound == pytest.approx(lift(model, level="exact" if level == "marginal" else level).objective)


def test_a_large_clique_has_a_corner_for_each_number_of_ones():
    found = polytopes(ising(named_graph("complete", n=150)))
    assert found.left_out == (1,)
    assert found.corners["marginal"][[0, 75, -1]] == pytest.approx(np.array([[0, 0], [0.5, 37 / 149], [1, 1]]))
    assert len(found.corners["marginal"]) == 151


MODELS = {
    "K5": lambda: ising(named_graph("complete", n=5), -1),
    "McKay": lambda: ising(named_graph("mckay"), -1, 0.5),
    "observed": lambda: ising(named_graph("prism", sides=3), -1).observe({"1": 1}),
    "meeting": lambda: read_model(examples.meeting(3, 2.0, -0.6)),
    "hard clause": lambda: read_model(Source("a.mln", "p = {A, B, C}\nS(p)\n-1 S(x) ^ S(y)\nS(A) v S(B).\n")),
    "three states": lambda: read_model(examples.UAI, examples.EVID),
    "three atoms": lambda: smokers(named_graph("path", n=2), evidence=False, three_atom=True),
    "a clause on triples": lambda: read_model(
        Source("a.mln", "p = {A, B, C, D}\nS(p)\n1 S(x) ^ S(y) ^ !S(z) ^ x != y ^ y != z ^ x != z\n")
    ),
}


@pytest.mark.parametrize("name", MODELS)
def test_each_polygon_is_the_shadow_of_the_ground_polytope(name):
    model = MODELS[name]()
    variables = LiftedVariables(annotate(model))
    drawn = tuple(np.random.default_rng(0).choice(len(variables.sizes), 2, replace=False).tolist())
    for pair in {(variables.telling_pair()[0], len(variables.sizes) - 1), drawn}:
        found = polytopes_along(variables, pair, levels=1)
        axes = [[variables.ground.tuples.columns[column] for column in variables.members(at)] for at in pair]
        counts = [
            tuple(sum(all(states[at] == state for at, state in label) for label in axis) for axis in axes)
            for states in product(*(np.flatnonzero(np.isfinite(row)) for row in model.fields))
            if model.score(np.array(states)) > -np.inf
        ]
        assert found.corners["marginal"] * [len(axis) for axis in axes] == pytest.approx(np.array(hull(counts)))
        for level in found.corners.keys() - {"marginal"}:
            ground = annotate(model, level)
            labels = [sorted(ground.tuples.columns[column]) for column in range(len(ground.program.cost))]
            plane = np.array([[(label in map(sorted, axis)) / len(axis) for label in labels] for axis in axes])
            lp = ground.program
            rows, bounds = LinearConstraint(lp.matrix, lp.row_lower, lp.row_upper), Bounds(lp.lower, lp.upper)
            reach = [-milp(-direction @ plane, constraints=rows, bounds=bounds).fun for direction in DIRECTIONS[::2]]
            assert (found.corners[level] @ DIRECTIONS[::2].T).max(axis=0) == pytest.approx(reach, abs=1e-6)


@pytest.mark.parametrize("name", MODELS)
def test_with_the_objective_as_an_axis_the_top_of_each_polygon_is_its_bound(name):
    model = MODELS[name]()
    found = polytopes(model, [model.names[-1], "the objective"], levels=1)
    for level, bound in found.optima().items():
        assert bound == pytest.approx(lift(model, level="exact" if level == "marginal" else level).objective)
    allowed = product(*(np.flatnonzero(np.isfinite(row)) for row in model.fields))
    scores = np.array([model.score(np.array(states)) for states in allowed])
    assert found.corners["marginal"][:, 1].min() == pytest.approx(scores[np.isfinite(scores)].min())


def test_a_linear_program_has_one_polygon():
    found = polytopes(linear_program([-1, -2], A_ub=[[1, 1]], b_ub=[3], bounds=(0, 2)), ["x0", "x1"])
    assert found.corners[0].tolist() == [[0, 0], [2, 0], [2, 1], [1, 2], [0, 2]] and found.optima() == {0: -5}


@pytest.mark.parametrize(
    ("model", "axes", "cause"),
    [
        (lambda: linear_program([1, 2]), None, "no end"),
        (lambda: linear_program([1, 2], A_ub=[[1, 1]], b_ub=[-1]), None, "no point"),
        (lambda: matching(named_graph("cycle", n=5)), None, "fewer than two"),
        (MODELS["K5"], ["1", "2"], "one class"),
        (MODELS["K5"], ["1", "nobody"], "no variable nobody"),
        (MODELS["K5"], "12", "two variables"),
    ],
)
def test_what_has_no_picture_is_refused(model, axes, cause):
    with pytest.raises(InputError, match=cause):
        polytopes(model(), axes)


def test_the_arrow_starts_at_the_objective_or_where_the_bound_is_loose():
    whole, shadow = (
        polytopes(MODELS["K5"]()),
        polytopes(MODELS["meeting"](), ["Talks(Ann)", "μ[Talks(Ann),Talks(Bob)]"]),
    )
    assert whole.turned(4) == [(40, -40), (40, 40), (-40, 40), (-40, -40)] and whole.tight_level == 3
    bounds = shadow.optima(shadow.turned(72)[0])
    assert bounds[0] > bounds["marginal"]


@pytest.mark.parametrize(("weight", "values"), [(1, [3, 3, 3, 3]), (2, [4, 3, 3.5, 3.5]), (0, [3, 2, 2.5, 2.5])])
def test_the_average_of_two_optima_is_optimal_only_under_symmetry(weight, values):
    found = averaging(weight)
    assert found.values == values and found.points[2].tolist() == [0.5, 0.5, 1]
    assert found.section.tolist() == [[0, 0, 0], [1, 1, 0], [0.5, 0.5, 1], [0, 0, 1]]
    assert sorted(map(len, found.faces)) == [3, 3, 3, 3, 4, 4, 4]


def test_a_wrong_partition_misses_the_optimum():
    program = linear_program([-1, -2], A_ub=[[1, 1]], b_ub=[1], bounds=(0, 1))
    found = missed_optimum(check_partition(program, [[0, 1]]))
    assert found.corners.tolist() == [[-1, -1], [1, -2], [0, 0]]  # across is x₁ − x₀
    assert (found.tied, found.optimum) == ((0, -1.5), -2)
    assert missed_optimum(check_partition(program, [[0], [1]])) is None
    mckay = missed_optimum(check_partition(ising(named_graph("mckay"), -1), 1, level=1))
    assert (mckay.tied[1], mckay.optimum, mckay.corners[:, 1].max()) == pytest.approx((3, 5, 5))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"view": "polytope", "across": "gone", "up": "Talks(Bob)"}, "2: 3.0, 3: 2.8, 'marginal': 2.8}"),
        ({"view": "polytope", "model": "lp", "turn": 500}, "optima: {0:"),
        ({"view": "averaging"}, "[0.5 0.5 1. ] 3.0\nbest with x1 = x2: 3.0 valid: True"),
        ({"view": "averaging", "second_weight": 2.0}, "3.5 valid: False"),
    ],
)
def test_the_scripts_run(values, expected, capsys):
    with scene(**values):
        exec(script.script(), {})
    assert expected in capsys.readouterr().out
