"""Blocks and joins give what plain grounding gives."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings

from liftlab.core import InputError, lift, marginals, read_model
from liftlab.core.lifting.messages import api
from liftlab.core.lifting.relaxations import networks
from liftlab.core.lifting.relaxations.regions import ground_size
from liftlab.core.models.markov_logic.counting import count_network
from tests.markov_logic.reference import Case, cases


@pytest.fixture(autouse=True)
def nothing_is_small(monkeypatch):
    for module in (networks, api):
        monkeypatch.setattr(module, "is_small", lambda _: False)


def assert_same_optimum(case, level, **options):
    model, found = case.model(), lift(case.network(), level=level, **options)
    wanted = lift(model, level=level, ground=level == 0)
    assert found.status == wanted.status
    if found.status == "optimal":
        assert found.certified and found.objective == pytest.approx(wanted.objective, abs=1e-6)
        assert found.names == model.names
        assert model.score(found.beliefs.assignment) == pytest.approx(found.beliefs.score, abs=1e-8)
    return found


@given(cases())
def test_grounding_in_full_is_the_plain_one(case):
    network, wanted = case.network(), case.model()
    model = read_model(network)
    assert (model.names, model.evidence.tolist()) == (wanted.names, wanted.evidence.tolist())
    assert model.census == wanted.census == count_network(network)
    for world in np.random.default_rng(0).integers(0, 2, (5, len(model))):
        assert model.without_evidence().score(world) == pytest.approx(wanted.without_evidence().score(world))


@settings(max_examples=80)
@given(cases())
def test_level_zero(case):
    assert assert_same_optimum(case, 0).ground == ground_size(case.model(), 0)


@settings(max_examples=20)
@given(cases(sizes=(3, 7), choices="PQW", longest=4, quantified=0))
def test_level_one_on_blocks(case):
    assert_same_optimum(case, 1, whole=True)


@settings(max_examples=15)
@given(cases(sizes=(2, 3), choices="PRSW"))
def test_level_one_with_relations(case):
    assert_same_optimum(case, 1)


@settings(max_examples=10)
@given(cases(sizes=(5, 6), choices="PW", longest=5, quantified=0))
def test_level_two(case):
    assert_same_optimum(case, 2, whole=True)


@settings(max_examples=15)
@given(cases(sizes=(4, 8), choices="PQR", longest=2, quantified=0))
def test_cycles(case):
    assume(case.model().is_binary_pairwise)
    assert_same_optimum(case, "cycle")


@given(cases(sizes=(2, 4)))
def test_exact_map_and_marginals(case):
    if assert_same_optimum(case, "exact").status == "infeasible":
        with pytest.raises(InputError, match="infeasible"):
            marginals(case.network(), algorithm="exact")
        return
    found, wanted = (marginals(each, algorithm="exact") for each in (case.network(), case.model()))
    assert found.ln_z == pytest.approx(wanted.ln_z, abs=1e-9)
    assert found.beliefs[:, :2] == pytest.approx(wanted.beliefs, abs=1e-9)


@given(cases(scale=0.1, hard=0))
def test_bp_has_the_same_fixed_point(case):
    found, wanted = marginals(case.network()), marginals(case.model(), ground=True)
    assert found.converged and found.ground_messages == wanted.ground_messages
    assert found.beliefs == pytest.approx(wanted.beliefs, abs=1e-6)


@given(cases(hard=0))
def test_without_evidence_mplp_takes_the_same_steps(case):
    """A factor that is constant, and so left out, would pass beliefs between its atoms."""
    case.facts, case.closed = {}, set()
    model = case.model()
    assume(sum(map(len, model.factors)) and all(np.ptp(table) > 0 for g in model.factors for table in g.tables))
    found, wanted = (marginals(each, algorithm="mplp", iterations=5, damping=0.9) for each in (case.network(), model))
    assert found.bounds[:5] == pytest.approx(wanted.bounds[: len(found.bounds)], abs=1e-7)


def test_factors_that_only_observed_atoms_part_are_not_added_up():
    agree, differ = ("<=>", ("P", "x"), ("P", "y")), ("!", ("<=>", ("P", "x"), ("P", "y")))
    rules = [(1.0, ("^", ("R", "x", "y"), agree)), (1.0, ("^", ("R", "y", "x"), differ))]
    case = Case({"t": 2, "u": 1}, ["P", "R"], rules, {"R(1,2)": True}, {"R"})
    assert assert_same_optimum(case, 0).objective == pytest.approx(1)
    case.predicates, rules[1] = ["P", "Q", "R"], (1.0, ("^", ("Q", "x"), differ))
    case.facts, case.closed = {"R(1,2)": True, "Q(1)": True}, {"Q", "R"}
    assert assert_same_optimum(case, 0).objective == pytest.approx(2)
    assert assert_same_optimum(case, 1).objective == pytest.approx(1)


@pytest.mark.parametrize(("level", "people"), [(1, 7), ("cycle", 9), ("exact", 6)])
def test_a_frustrated_relation_needs_the_higher_levels(level, people):
    rival = ("^", ("R", "x", "y"), ("P", "x"))
    rules = [(-1.0, ("<=>", ("P", "x"), ("P", "y"))), (0.3, rival), (-0.2, ("R", "x", "y"))]
    case = Case({"t": people, "u": 1}, ["P", "R"], rules, {}, set())
    assert assert_same_optimum(case, level).objective < lift(case.network()).objective - 1


SOME_FRIEND = ("EXIST", "y", ("^", ("R", "x", "y"), ("P", "y")))
LONG = [
    (6, SOME_FRIEND),
    (6, ("<=>", ("P", "x"), SOME_FRIEND)),
    (6, ("FORALL", "y", ("=>", ("^", ("Q", "x"), ("R", "x", "y")), ("P", "y")))),
    (4, ("EXIST", "y", ("v", ("^", ("R", "x", "y"), ("P", "y")), ("^", ("R", "y", "x"), ("!", ("P", "y")))))),
    (3, ("FORALL", "x", ("EXIST", "y", ("^", ("R", "x", "y"), ("P", "y"))))),
]


@pytest.mark.parametrize(("people", "formula"), LONG)
@pytest.mark.parametrize(("weight", "closed"), [(0.8, set()), (-0.6, {"R"}), (math.inf, set())])
def test_a_long_formula_behaves_as_its_table(people, formula, weight, closed):
    rules = [(weight, formula), (-0.3, ("P", "x")), (-0.2, ("R", "x", "y")), (-0.2, ("<=>", ("P", "x"), ("P", "y")))]
    facts = {"R(1,2)": True, "R(1,3)": None, "R(2,2)": True, "R(2,3)": True, "Q(2)": True}
    case = Case({"t": people, "u": 1}, ["P", "Q", "R"], rules, facts, closed)
    network, model = case.network(), case.model()
    assert network.short_forms[0] is None
    assert lift(network).objective == pytest.approx(lift(model).objective, abs=1e-7)
    for algorithm in ("bp", "exact"):
        found, wanted = (marginals(each, algorithm=algorithm) for each in (network, model))
        assert found.beliefs[:, :2] == pytest.approx(wanted.beliefs, abs=1e-6)
        assert found.ln_z == pytest.approx(wanted.ln_z)
