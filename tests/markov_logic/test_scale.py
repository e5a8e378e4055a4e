"""Large domains, against closed forms."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit

from liftlab.core import (
    InputError,
    LimitError,
    Source,
    count_ground,
    lift,
    marginals,
    read_mln,
    read_model,
    smokers,
    smokers_mln,
)

MILLION = 1_000_000


def network(text, people, facts=None, query=()):
    return read_mln(Source("a.mln", f"t = {{1, ..., {people}}}\nP(t)\nQ(t)\nR(t, t)\n{text}"), facts, query)


def test_a_million_people_with_evidence_by_class():
    found = lift(network("2 P(x) ^ R(x, y)\n-1 R(x, y)\n-1 Q(x)", MILLION, {f"P({at})": True for at in range(5, 55)}))
    answer = found.to_dict()
    assert found.certified and found.objective == 50 * MILLION and found.gap == 0
    assert found.ground.variables == 2 * MILLION + 2 * MILLION**2
    assert sum(answer["stands_for"].values()) == MILLION + MILLION**2
    assert sum(size for atom, size in answer["stands_for"].items() if answer["assignment"][atom]) == 50 * MILLION
    chosen = lift(found.network, atoms=["R(54, 999999)", "R(999999,54)", "P(7)", "P(70)"]).to_dict()["assignment"]
    assert chosen == {"R(54,999999)": 1, "R(999999,54)": 0, "P(7)": 1, "P(70)": 0}


def test_bp_on_a_million_weak_ties_is_mean_field():
    found = marginals(network(f"-0.3 P(x)\n{0.5 / MILLION} P(x) ^ P(y) ^ x != y", MILLION), atoms="P(123456)")
    assert found.converged and found.ground_messages == MILLION * (MILLION - 1)
    assert found.marginals["P(123456)"][1] == pytest.approx(brentq(lambda p: expit(p - 0.3) - p, 0, 1), abs=1e-5)


@pytest.mark.parametrize(("level", "cut"), [(0, 1), ("cycle", 2 / 3), (1, 2 / 3), (2, 2 / 3), (3, 3 / 5)])
def test_the_levels_of_a_huge_clique_cost_the_same_at_any_size(level, cut):
    text = "t = {1, ..., 40}\nP(t)\n1 !(P(x) <=> P(y))"
    clique = read_mln(Source("a.mln", text))
    few, many = (lift(clique.resized(size), level=level, atoms="P(1)") for size in (60, MILLION))
    assert many.certified and many.objective == pytest.approx(cut * MILLION * (MILLION - 1))
    assert many.used == few.used


def test_exact_map_stops_at_a_met_bound_and_otherwise_grounds():
    found = lift(network("1 P(x) ^ R(x, y) => P(y)\n0.5 P(x)", MILLION), level="exact")
    assert found.exact and found.objective == MILLION**2 + MILLION / 2
    with pytest.raises(LimitError):
        lift(network("1 !(P(x) <=> P(y))", MILLION), level="exact")


def test_only_the_friendships_that_hold_are_ground():
    people = 20_000
    facts = {f"R({at}, {at + 1})": True for at in range(1, 300)} | {"P(1)": True}
    found = lift(network("-0.001 P(x)\n1 P(x) ^ R(x, y) => P(y)\n2 EXIST y R(x, y) ^ P(y)", people, facts, "P"))
    assert found.certified and found.objective == pytest.approx(people**2 - 0.3 + 2 * 299, abs=1e-6)


def test_long_formulas_have_linear_size():
    found = lift(read_mln(Source("a.mln", "w = {1, ..., 1000000}\nc = {1, ..., 500}\nTag(w, c!)\n1 Tag(x, 7)")))
    assert found.objective == MILLION and found.used.variables < 30 * 500
    clause = read_mln(Source("a.mln", "t = {1, ..., 300}\nP(t)\n-5 P(x)\nEXIST x P(x)."))
    p = expit(-5)
    for algorithm in ("bp", "exact"):
        assert marginals(clause, algorithm=algorithm).marginals["P(9)"][1] == pytest.approx(p / (1 - (1 - p) ** 300))


@pytest.mark.parametrize("three_atom", [False, True])
def test_the_text_of_smokers_is_the_built_in_model(three_atom):
    text, built = smokers_mln(4, three_atom=three_atom), smokers(np.eye(4), evidence=False, three_atom=three_atom)
    for world in np.random.default_rng(0).integers(0, 2, (20, 24)):
        assert read_model(text).score(world) == pytest.approx(built.score(world))
    assert count_ground(read_mln(text), 1) == lift(built, level=1).ground


def test_resizing_and_evidence():
    small = network("1 P(3) ^ R(x, y)", 5, {"P(1)": True, "R(2,5)": True}, "P,R")
    assert read_model(small.resized(2)).names[:3] == ("P(1)", "P(2)", "P(3)")
    assert len(read_model(small.resized(2)).facts) == 1
    large = small.resized(10_000)
    assert (large.sizes, large.grounding_count, small.sizes) == ({"t": 10_000}, 10**8, {"t": 5})
    sizes = [marginals(read_mln(smokers_mln(MILLION)).with_random_evidence(k)).variables for k in (0, 4, 12)]
    assert sizes[0] < sizes[1] < sizes[2]
    assert math.isfinite(lift(large.observe({"P(9999)": False})).objective)
    with pytest.raises(InputError, match="no t named 10001"):
        lift(large, atoms=["P(10001)"])


def test_four_variables_give_costs_beyond_what_the_solver_takes_for_finite():
    found = lift(network("1 R(x, y) ^ R(z, w) => P(x)\n-1 P(x)\n0.5 R(x, y)", MILLION))
    assert found.certified and found.objective == pytest.approx(MILLION**4 + MILLION**2 / 2, rel=1e-13)


RIVALS = "1 P(x) <=> !P(y)"


def test_rivals_are_decoded_into_two_halves():
    found = lift(network(RIVALS, 60, {"P(9)": True}, "P"), atoms="P")
    states = found.to_dict()["assignment"]
    assert states["P(9)"] == 1 and sum(states.values()) == 30
    assert found.objective - found.gap == 2 * 30 * 30


def test_a_huge_score_does_not_hide_a_small_gap():
    triangle = network("1 R(x, y)\n0.4 P(1) <=> !P(2)\n0.4 P(2) <=> !P(3)\n0.4 P(1) <=> !P(3)", MILLION)
    assert lift(triangle).gap == pytest.approx(0.4)
    with pytest.raises(LimitError):
        lift(triangle, level="exact")


def test_a_wide_network_is_refused_without_being_ground():
    with pytest.raises(LimitError, match="too wide"):
        marginals(network(RIVALS, MILLION), algorithm="exact")
