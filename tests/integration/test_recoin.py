import json
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given

from liftlab.core import InputError, LimitError, wmi
from liftlab.core.files import Source
from liftlab.core.integration.analysis.comparison import against_k, of_recoin, truth
from liftlab.core.integration.api import relax
from liftlab.core.integration.exact.solver import Exact
from liftlab.core.integration.formats.reading import read_problem
from liftlab.core.integration.formula.checks import conflicting
from liftlab.core.integration.formula.model import compile_problem
from liftlab.core.integration.formula.primal_graph import find_loop
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.core.integration.generate import random_problem
from liftlab.core.integration.recoin.options import STRATEGIES, Options
from liftlab.core.integration.recoin.relax import kept_graph
from liftlab.core.integration.recoin.story import models
from tests.integration.reference import cases, model_of

LOOPY = Path(__file__).with_name("files") / "loopy"
KNOWN = {case["name"]: case for case in json.loads((LOOPY / "cases.json").read_text())}
RING, MEETINGS, TWINS = (Source(name, EXAMPLES[name].text) for name in ("ring", "meetings", "twins"))


@pytest.mark.parametrize("name", KNOWN)
def test_known_answers(name):
    case = KNOWN[name]
    found = wmi(LOOPY / case["args"][1], method="recoin", K=8)
    assert found.probabilities == pytest.approx(case["expect"]["probabilities"], abs=case["tol"])
    assert found.ln_z == pytest.approx(math.log(case["reference"]["z"]), abs=0.1)


@pytest.mark.parametrize("family", ["files", "random"])
def test_the_default_has_at_most_half_the_error_of_the_posters_rule(family):
    shapes = [(shape, size) for shape in ("cycle", "ladder", "small world") for size in (4, 5, 7)]
    fresh = [Source("random", random_problem(shape, size, seed=100 + size)) for shape, size in shapes]
    errors = []
    for problem in fresh if family == "random" else sorted({LOOPY / case["args"][1] for case in KNOWN.values()}):
        model = replace(compile_problem(read_problem(problem)), queries=())
        exact = truth(model, model.box)
        runs = [against_k(model, Options(rule), (4, 8), exact.levels) for rule in ("recoin", "recoin-poster")]
        errors.append([[error for _, error in each] for each in runs])
        assert runs[0][1][0] == pytest.approx(exact.ln_z, abs=0.1)
    default, poster = np.mean(errors, axis=0)
    assert (default <= poster / 2).all()


@given(cases("pairs"))
def test_any_problem_of_pairs_is_estimated_well(case):
    model = model_of(case.text)
    assume(not conflicting(model))
    exact, run = Exact(model), relax(model, Options(literals=16))
    assert run.fit.ln_z == pytest.approx(math.log(float(exact.z)), abs=0.1)
    assert run.probability(model.queries[0])[0] == pytest.approx(float(exact.probability(model.queries[0])), abs=0.05)


@pytest.mark.parametrize("rule", ["recoin", "recoin-poster"])
@pytest.mark.parametrize("source", [RING, MEETINGS], ids=["ring", "meetings"])
def test_the_models_that_are_shown_are_those_that_the_float_loop_solved(rule, source):
    model = model_of(source.text)
    run = relax(model, Options(rule, literals=3))
    shown = models(run)
    declared = [f"bool {name}" for name in model.booleans]
    for stage, iteration in ((shown.with_literals, run.fit.iterations[0]), (shown.compensated, run.fit.iterations[-1])):
        relaxed = model_of("\n".join([*declared, *(line.text for line in stage.model)]))
        remainder = Exact(model_of("\n".join(line.text for line in stage.remainder)))
        assert not find_loop(relaxed.neighbours)
        exact = Exact(relaxed)
        assert math.log(exact.z / remainder.z if rule == "recoin" else exact.z) == pytest.approx(
            iteration.ln_z, abs=0.01
        )
        name = run.cuts[0].copied
        assert run.tables.below(name, iteration.beliefs[name]) == pytest.approx(
            truth(relaxed, [name]).levels[name], abs=0.003
        )
    assert Exact(model_of("\n".join([*declared, *(line.text for line in shown.original.model)]))).z == Exact(model).z


def test_at_the_fixed_point_variable_copy_and_remainder_agree():
    fit = relax(model_of(MEETINGS.text), Options()).fit
    assert fit.status == "converged"
    assert fit.iterations[-1].mismatch < 1e-4 < 0.1 < fit.iterations[0].mismatch


def test_twin_clauses_defeat_the_posters_rule_but_not_the_default():
    options = {"remove": [("a", "b"), ("a", "c")], "thresholds": {"a": [0.5]}}
    assert wmi(TWINS, method="recoin", **options).probabilities[0] == pytest.approx(16 / 17, abs=1e-3)
    assert wmi(TWINS, method="recoin-poster", **options).probabilities[0] == pytest.approx(0.80, abs=0.01)


def test_the_error_falls_with_k():
    model = model_of(RING.text)
    levels = truth(model, model.box).levels
    none = of_recoin(relax(model, Options(iterations=0)), levels).error
    errors = [error for _, error in against_k(model, Options(), (1, 4, 16), levels)]
    assert none > errors[0] > 4 * errors[1] > 16 * errors[2]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_leaves_a_forest(strategy):
    model = model_of(MEETINGS.text)
    run = relax(model, Options(strategy=strategy))
    assert len(run.cuts) == (8 if strategy == "every" else 3)
    assert not find_loop(kept_graph(model, run.cuts))


def test_a_choice_that_leaves_a_loop_names_it():
    with pytest.raises(InputError, match=r"the loop (\w – ){5}\w is left"):
        wmi(RING, method="recoin", remove=[])
    with pytest.raises(InputError, match="no edge a – c"):
        wmi(RING, method="recoin", remove=[("a", "c")])


def test_a_loose_edge_costs_less_than_a_tight_one():
    loops = (
        "abs(x - a) < 0.3\nabs(a - b) < 0.3\nabs(b - x) < 0.95\nabs(x - c) < 0.3\nabs(c - d) < 0.3\nabs(d - x) < 0.1"
    )
    run = relax(model_of(f"real x, a, b, c, d in [0, 1]\n{loops}"), Options(removed=[("b", "x"), ("d", "x")]))
    costs = {frozenset(cut): abs(ln_z) for cut, (ln_z, _) in zip(run.cuts, run.fit.costs, strict=True)}
    assert costs[frozenset("bx")] < 0.01 < 0.1 < costs[frozenset("dx")]


def test_a_range_far_from_zero_changes_nothing():
    def ring(start):
        lines = [f"real a, b, c in [{start}, {start} + 4]", "abs(a - b) < 1", "abs(b - c) < 1", "c > a"]
        return Source("", "\n".join([*lines, f"weight (a - {start})^2", f"query b < {start} + 3", "query a < b"]))

    near, far, exact = wmi(ring(0), method="recoin"), wmi(ring(10**12), method="recoin"), wmi(ring(0))
    assert (far.z, *far.probabilities) == pytest.approx((near.z, *near.probabilities), rel=1e-3)
    assert far.probabilities == pytest.approx(exact.probabilities, abs=0.03)


def test_a_query_that_joins_two_trees_is_not_cut():
    model = model_of(EXAMPLES["squads"].text)
    assert relax(model, Options()).probability(model.queries[0])[0] == pytest.approx(974481 / 1673800, abs=1e-4)


def test_evidence_counts():
    text = Source("", MEETINGS.text + "given demo < 16 and build > 11.2")
    assert wmi(text, method="recoin").probabilities == pytest.approx(wmi(text).probabilities, abs=0.02)


def test_a_run_that_does_not_settle_says_so():
    pairs = [f"weight 30 if {a} xor {b}" for at, a in enumerate("pqrs") for b in "pqrs"[at + 1 :]]
    frustrated = Source("", "\n".join(["bool p, q, r, s", "weight 2 if p", *pairs]))
    found = wmi(frustrated, method="recoin", damping=0, strategy="every")
    assert found.status == "oscillating"
    assert "OSCILLATES" in found.remarks()[0]
    assert wmi(RING, method="recoin", damping=0.99).status == "not converged"


def test_limits_and_bad_options():
    with pytest.raises(LimitError, match="literals"):
        wmi(RING, method="recoin", K=10**6)
    with pytest.raises(InputError, match="damping"):
        wmi(RING, damping=1)
    with pytest.raises(InputError, match="joins 3"):
        wmi(Source("", EXAMPLES["budget"].text), method="recoin")
