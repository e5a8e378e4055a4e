import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError, lift, marginals
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.lifting.messages import passing
from liftlab.core.models.builders import smokers
from tests.lifting.reference import BINARY, GENERAL, Plain, enumerated, propagated, relaxed

POSSIBLE = st.one_of(BINARY, GENERAL).filter(lambda plain: enumerated(plain) is not None)


@given(POSSIBLE, st.booleans())
def test_bp_takes_the_textbook_steps(plain, ground):
    found = marginals(plain.model(), ground=ground, iterations=3, damping=0, tolerance=0).marginals
    for got, wanted in zip(found.values(), propagated(plain, 3), strict=True):
        assert got == pytest.approx(wanted, abs=1e-9)


@given(POSSIBLE)
def test_lifted_mplp_follows_the_ground_run_and_bounds_the_lp(plain):
    options = {"algorithm": "mplp", "iterations": 15, "tolerance": 0}
    lifted, ground = marginals(plain.model(), **options), marginals(plain.model(), ground=True, **options)
    shared = min(len(lifted.bounds), len(ground.bounds))
    assert lifted.bounds[:shared] == pytest.approx(ground.bounds[:shared], abs=1e-8)
    assert lifted.beliefs == pytest.approx(ground.beliefs, abs=1e-8)
    assert lifted.bound >= relaxed(plain, 0) - 1e-7
    assert (np.diff(lifted.bounds) <= 1e-8).all()


def test_mplp_reaches_level_zero_on_smokers():
    model = smokers(named_graph("mckay"))
    run = marginals(model, algorithm="mplp", iterations=20_000)
    assert run.converged and run.messages < run.ground_messages / 5
    assert run.bound == pytest.approx(lift(model).objective, abs=1e-4)


def test_the_compiled_kernel_equals_the_plain_one(monkeypatch):
    model, runs = smokers(named_graph("mckay"), three_atom=True), []
    for form in (passing._iterate.plain, passing._iterate.compiled):
        monkeypatch.setattr(passing._iterate, "for_size", lambda _, form=form: form)
        runs.append(marginals(model, iterations=10).beliefs)
    assert runs[0] == pytest.approx(runs[1], abs=1e-12)


def test_strong_factors_do_not_underflow():
    same = np.eye(2) * 2000
    chain = Plain(
        [2, 2, 2], [((0,), np.array([0, 900.0])), ((0, 1), same), ((1, 2), same), ((2,), np.array([901.0, 0]))]
    )
    run = marginals(chain.model())
    assert run.converged and run.marginals["v1"][1] == pytest.approx(1 / (1 + np.e), abs=1e-6)


def test_impossible_evidence_is_said_plainly():
    never = -np.inf
    parts = [((0,), np.array([0, never])), ((1,), np.array([never, 0])), ((0, 1), np.array([[0, never], [never, 0]]))]
    with pytest.raises(InputError, match="infeasible"):
        marginals(Plain([2, 2], parts).model())


@pytest.mark.parametrize(("arcs", "classes"), [([(0, 1), (1, 2), (2, 0)], 1), ([(0, 1), (1, 2), (0, 2)], 3)])
def test_equal_degrees_merge_variables_only_if_their_roles_agree(arcs, classes):
    plain = Plain([2] * 3, [(arc, np.array([[0.0, 1.0], [-0.5, 0.2]])) for arc in arcs])
    found = marginals(plain.model(), iterations=5, tolerance=0, damping=0)
    assert len(found.class_beliefs) == classes
    assert found.beliefs == pytest.approx(np.array(propagated(plain, 5)))
