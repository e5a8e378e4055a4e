import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from liftlab.core import InputError, LimitError, ising, lift, marginals
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.lifting.messages import kernel
from liftlab.core.models.builders import smokers
from liftlab.core.models.elimination import affordable_order, maximise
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
    for form in ("plain", "compiled"):
        for part in (kernel._send, kernel._hear):
            monkeypatch.setattr(part, "for_size", lambda _, function=getattr(part, form): function)  # noqa: B008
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


@st.composite
def trees(draw):
    """Two to five states, zeros, factors on three variables, and weights up to 1e3 that nearly cancel."""
    random = np.random.default_rng(draw(st.integers(0, 10**9)))
    scale = random.choice([1, 30, 90, 1000])

    def table(scope):
        shape = [states[v] for v in scope]
        logs = scale * random.integers(-1, 2, shape) + random.normal(size=shape)
        return scope, np.where(random.random(shape) < 0.1, -np.inf, logs)

    states = random.integers(2, 6, random.integers(2, 6)).tolist()
    factors, joined = [table((v,)) for v in range(len(states))], 1
    while joined < len(states):
        fresh = range(joined, min(joined + random.integers(1, 3), len(states)))
        factors.append(table((int(random.integers(joined)), *fresh)))
        joined += len(fresh)
    return Plain(states, factors)


def summed(plain):
    """ln Z and the marginals, from every assignment."""
    scores = np.reshape([plain.score(cell) for cell in plain.cells(range(len(plain.states)))], plain.states)
    joint = np.exp(scores - logsumexp(scores))
    return logsumexp(scores), [np.moveaxis(joint, v, 0).reshape(n, -1).sum(axis=1) for v, n in enumerate(plain.states)]


POSSIBLE_TREES = trees().filter(lambda plain: enumerated(plain) is not None)


@given(POSSIBLE_TREES, st.sampled_from([0, 0.5, 0.9]))
def test_bp_converges_to_the_marginals_of_a_tree(plain, damping):
    run = marginals(plain.model(), damping=damping)
    assert run.converged
    for got, wanted in zip(run.marginals.values(), summed(plain)[1], strict=True):
        assert got == pytest.approx(wanted, abs=1e-6)


@given(POSSIBLE_TREES)
def test_mplp_converges_to_the_map_value_of_a_tree(plain):
    run = marginals(plain.model(), algorithm="mplp", iterations=20_000)
    assert run.converged and run.bound == pytest.approx(enumerated(plain), abs=1e-5)


@pytest.mark.parametrize("algorithm", ["bp", "mplp"])
@pytest.mark.parametrize("damping", [0.5, 0.9])
def test_messages_that_only_together_outweigh_a_field_do_not_stop_early(algorithm, damping):
    surely, implies = np.array([-np.inf, 0]), np.array([[95.0, 95], [0, 95]])
    star = [((0,), np.array([0, -185.0])), ((1,), surely), ((2,), surely), ((1, 0), implies), ((2, 0), implies)]
    run = marginals(Plain([2, 2, 2], star).model(), algorithm=algorithm, damping=damping)
    assert run.converged and run.marginals["v0"][1] > 0.7


@given(st.one_of(POSSIBLE, POSSIBLE_TREES))
def test_elimination_equals_enumeration(plain):
    model, (ln_z, truth) = plain.model(), summed(plain)
    found = marginals(model, algorithm="exact")
    assert found.ln_z == pytest.approx(ln_z, abs=1e-9)
    for got, wanted in zip(found.marginals.values(), truth, strict=True):
        assert got == pytest.approx(wanted, abs=1e-9)
    value, assignment = maximise(model, affordable_order(model))
    assert value == pytest.approx(enumerated(plain)) == plain.score(assignment)


def test_exact_marginals_refuse_what_is_too_wide_or_impossible():
    with pytest.raises(LimitError, match="too wide"):
        marginals(nx.complete_graph(40), algorithm="exact")
    differ = np.array([[-np.inf, 0], [0, -np.inf]])
    with pytest.raises(InputError, match="infeasible"):
        marginals(Plain([2] * 3, [(pair, differ) for pair in [(0, 1), (1, 2), (0, 2)]]).model(), algorithm="exact")


def test_the_result_in_a_notebook():
    run = marginals(ising(nx.path_graph(3)).observe({0: True}), algorithm="exact")
    assert repr(run).startswith("<Marginals of 3 variables: exact, with ln Z = 2.2538")
    assert run.to_columns()["belief_1"][:2] == pytest.approx([1, 1 / (1 + np.exp(-2))])
    assert run.to_dict()["read_as"].startswith("Ising model")


def test_the_default_damping_rises_until_bp_stops_swinging():
    repelling = ising(nx.complete_graph(30), coupling=-0.3, field=0.1)
    assert not marginals(repelling, damping=0.5).converged
    lifted, ground = marginals(repelling), marginals(repelling, ground=True, iterations=120)
    assert lifted.converged and lifted.damping == ground.damping > 0.5
    assert lifted.changes[:10] == pytest.approx(ground.changes[:10])
