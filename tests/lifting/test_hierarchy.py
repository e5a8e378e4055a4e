import math
from itertools import combinations, pairwise, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from liftlab.core import InputError, LimitError, annotate, check_partition, lift
from liftlab.core.base.hashing import combine, mix
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.read import as_graph
from liftlab.core.lifting.classes.of_models import symmetry_generators
from liftlab.core.lifting.classes.tuple_keys import GROUND
from liftlab.core.lifting.relaxations import answers, exact, search
from liftlab.core.lifting.relaxations.hierarchy import methods_for
from liftlab.core.lifting.relaxations.regions import ground_size
from liftlab.core.lifting.relaxations.separation import tighten
from liftlab.core.lifting.relaxations.valid_classes import colouring_for, ground_relaxation
from liftlab.core.models.builders import ising, smokers
from tests.lifting.reference import (
    BINARY,
    COPIES,
    GENERAL,
    MANY_STATES,
    WIDE_STATES,
    Plain,
    enumerated,
    relaxed,
    symmetric_models,
)


def agrees(result, value):
    """A remark would mean that the first attempt was wrong, and that the fall-back hid it."""
    if value is None:
        return result.status == "infeasible" and (result.certified or result.exact) and not result.remarks
    return result.certified and not result.remarks and result.objective == pytest.approx(value, abs=1e-6)


@given(st.one_of(BINARY, MANY_STATES, GENERAL))
@settings(max_examples=60)
def test_lifted_equals_ground_at_every_level_and_levels_descend(plain):
    model, values = plain.model(), []
    for level in (0, 1, 2):
        values.append(relaxed(plain, level))
        assert agrees(lift(model, level=level, ground=True), values[-1])
        for method in methods_for(model, level):
            assert agrees(lift(model, level=level, partition=method, whole=True), values[-1]), (level, method)
    values.append(enumerated(plain))
    assert agrees(lift(model, level="exact"), values[-1])
    for looser, tighter in pairwise(values):
        assert tighter is None or looser >= tighter - 1e-7


@given(st.one_of(WIDE_STATES, COPIES))
def test_many_states_large_weights_and_equal_copies(plain):
    model = plain.model()
    for level in (0, 1):
        value = relaxed(plain, level)
        for method in methods_for(model, level):
            assert agrees(lift(model, level=level, partition=method), value), (level, method)
    assert agrees(lift(model, level="exact"), enumerated(plain))


@given(st.one_of(WIDE_STATES, COPIES), st.sampled_from(["wl", "paper", "orbits"]))
def test_the_classes_of_level_one_are_equitable(plain, method):
    ground = annotate(plain.model(), 1)
    assert check_partition(ground, ground.partition(method)).equitable


def test_states_in_a_cyclic_order_are_told_apart():
    """The states (1, 2, 0) and (2, 0, 1) are each other's inverse, as permutations."""
    tables = np.full((3, 3, 3), -np.inf)
    tables[0, 1, 2] = tables[1, 2, 0] = tables[2, 1, 0] = 1
    plain = Plain(
        [3] * 6, [((at + u, at + v), tables[k]) for at in (0, 3) for k, (u, v) in enumerate([(0, 1), (1, 2), (0, 2)])]
    )
    assert agrees(lift(plain.model(), level=1), 6)


def test_fingerprints_of_sequences_depend_on_their_order():
    small = np.arange(40)
    for values in (small, mix(small), combine(small, small), small * 0.5):
        assert len(np.unique(combine(values[:, None], values))) == 40**2
    orders = np.array(list(permutations(range(6))))
    assert len(np.unique(combine(np.arange(6), orders).sum(axis=1))) == 720


@given(symmetric_models(arities=(2,), sizes=(5, 7)))
def test_generated_cycles_and_triples_reach_level_one(plain):
    model, value = plain.model(), relaxed(plain, 1)
    for method in methods_for(model, "cycle"):
        assert agrees(lift(model, level="cycle", partition=method), value)
    for colouring in (GROUND, colouring_for(model, 1, "wl")[0], colouring_for(model, 1, "lp")[0]):
        assert tighten(model, colouring, triples=True).solution.objective == pytest.approx(value, abs=1e-6)


@given(st.one_of(BINARY, GENERAL, WIDE_STATES))
def test_search_pruned_by_orbits_equals_enumeration(plain):
    model = plain.model()
    best, searches = enumerated(plain), [search.by_highs(model, symmetry_generators(model))]
    for found in [*searches, search.by_toulbar2(model)] if search.HAS_TOULBAR2 else searches:
        assert (found and plain.score(found.assignment)) == pytest.approx(best)
        assert (found and found.bound) == pytest.approx(best, abs=1e-9)


@given(st.one_of(BINARY, MANY_STATES), st.integers(0, 2))
def test_counts_and_class_certificates_match_the_ground_lp(plain, level):
    model = plain.model()
    assert ground_size(model, level) == ground_relaxation(model, level).program.size
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(answers, "CHECKED_IN_FULL", -1)
        assert agrees(lift(model, level=level, whole=True), relaxed(plain, level))


@given(st.one_of(BINARY, GENERAL))
def test_a_decoded_assignment_has_its_score_and_gap(plain):
    result = lift(plain.model())
    if result.gap is not None:
        assert plain.score(result.beliefs.assignment) == pytest.approx(result.objective - result.gap, abs=1e-6)
        assert result.beliefs.probabilities.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("graph", "variables", "values"), [("frucht", 456, (0, -4.4, -5.4)), ("mckay", 208, (-3.1, -4.7, -4.7))]
)
@pytest.mark.parametrize("ground", [False, True])
def test_smokers_as_in_the_paper(graph, variables, values, ground):
    model = smokers(named_graph(graph))
    results = [lift(model, level=level, ground=ground) for level in (0, 1, "exact")]
    assert all(map(agrees, results, values))
    assert results[0].ground.variables == variables
    assert results[1].ground.variables == sum(math.comb(len(model), size) for size in (1, 2, 3))
    assert results[1].used.variables < 2_000


def test_an_assignment_at_the_bound_of_level_one_settles_level_two():
    model = ising(named_graph("frucht"), -1)
    short, whole = lift(model, level=2), lift(model, level=2, whole=True)
    assert agrees(short, whole.objective) and short.used.constraints < whole.used.constraints
    assert short.ground == whole.ground


def test_a_level_with_a_billion_ground_rows_is_counted_and_solved():
    result = lift(ising(as_graph(nx.complete_graph(1000)), -1), level=1)
    assert result.ground.constraints == 7 * math.comb(1000, 3) + 3 * math.comb(1000, 2) > 10**9
    assert result.lifted.variables == 3
    assert agrees(result, math.comb(1000, 2) / 3)


def test_larger_factors_need_more_than_the_classes_of_faces():
    lines = [tuple((start + step) % 7 for step in (0, 1, 3)) for start in range(7)]
    odd = np.indices((2, 2, 2)).sum(axis=0) % 2.0
    plain = Plain([2] * 7, [(line, odd) for line in lines] + [(tuple(-v % 7 for v in line), 1 - odd) for line in lines])
    assert agrees(lift(plain.model(), level=1), relaxed(plain, 1))


def test_large_factors_agree_on_a_wide_overlap():
    odd = np.indices((2,) * 5)[:4].sum(axis=0) % 2.0
    plain = Plain([2] * 6, [((0, 1, 2, 3, 4), odd), ((0, 1, 2, 3, 5), 1 - odd)])
    assert agrees(lift(plain.model()), 2) and agrees(lift(plain.model(), level=1), 1)


def test_exact_map_on_a_wide_symmetric_model():
    result = lift(ising(as_graph(nx.complete_graph(40)), -1), level="exact")
    assert agrees(result, 20) and "pruned by orbits" in result.certificate.basis


@pytest.mark.parametrize("toulbar2", {False, search.HAS_TOULBAR2})
def test_exact_map_on_a_wide_model_with_and_without_toulbar2(toulbar2, monkeypatch):
    random = np.random.default_rng(0)
    plain = Plain([2] * 9, [(pair, random.normal(size=(2, 2))) for pair in combinations(range(9), 2)])
    monkeypatch.setattr(exact, "affordable_order", lambda _model: None)
    monkeypatch.setattr(search, "HAS_TOULBAR2", toulbar2)
    result = lift(plain.model(), level="exact")
    assert agrees(result, enumerated(plain)) and ("toulbar2" in result.certificate.basis) == toulbar2


def test_exact_map_stops_where_a_folded_level_zero_is_tight():
    result = lift(ising(nx.complete_graph(100)), level="exact")
    assert agrees(result, 4950) and result.exact and "level 0" in result.certificate.basis


def test_ties_are_told_from_a_gap():
    tied, frustrated = lift(nx.cycle_graph(6)), lift(ising(as_graph(nx.cycle_graph(3)), -1))
    assert tied.gap == 0 and not any("tie" in note for note in frustrated.notes)
    assert frustrated.gap == pytest.approx(2)
    assert "tie" in lift(ising(as_graph(nx.cycle_graph(6)), -1)).notes[0]


def test_tiny_weights_are_not_lost_in_the_solver_tolerance():
    assert lift(ising(named_graph("frucht"), -1e-10), level=1).objective == pytest.approx(12e-10, rel=1e-6, abs=0)


def test_refusals_name_their_cause():
    with pytest.raises(InputError, match="binary pairwise"):
        lift(smokers(named_graph("mckay"), three_atom=True), level="cycle")
    with pytest.raises(InputError, match="not valid"):
        lift(nx.path_graph(3), level="cycle", partition="lp")
    with pytest.raises(InputError, match="cycle or exact"):
        lift(nx.path_graph(3), level=-1)
    with pytest.raises(LimitError, match="lp-entries"):
        lift(smokers(named_graph("frucht")), level=2)


def test_a_model_without_factors():
    for level in (0, 1, "cycle", "exact"):
        assert agrees(lift(ising(as_graph(nx.empty_graph(3)), field=0.5), level=level), 1.5)


def test_k5_needs_level_three():
    graph = as_graph(nx.Graph(combinations(range(5), 2)))
    assert [lift(ising(graph, -1), level=level).objective for level in range(4)] == pytest.approx(
        [10, 10 / 3, 10 / 3, 2]
    )


def test_a_tight_level_zero_settles_a_large_level_with_larger_factors():
    model = smokers(named_graph("frucht"), three_atom=True)
    found = lift(model, level=2)
    assert found.certified and found.settled_at == 0 and found.ground.variables > 10**8
    assert found.objective == pytest.approx(lift(model, level="exact").objective)
