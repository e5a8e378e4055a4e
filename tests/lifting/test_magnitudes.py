"""Answers must not depend on the units of the input, nor on terms that cancel."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse import csr_array

from liftlab.core import InputError, lift, marginals
from liftlab.core.files import Source
from liftlab.core.graphs.read import as_graph
from liftlab.core.lifting.api import check_partition
from liftlab.core.lifting.relaxations.valid_classes import ground_relaxation
from liftlab.core.lp.certificate import certify
from liftlab.core.lp.program import LinearProgram
from liftlab.core.lp.solving import solve
from liftlab.core.models.builders import ising
from tests.lifting.reference import Plain

INF = np.inf
RANGES = np.array([(-INF, INF), (0, INF), (1, 1), (-1, 2), (-INF, 3), (0, 0), (0.5, INF), (0, 1)])
UNITS = [(1, 1, 1), (1e-7, 1, 1), (1e7, 1, 1), (1, 1e-7, 1), (1, 1e7, 1), (1, 1, 1e-7), (1, 1, 1e-10), (1, 1, 1e7)]


@given(st.integers(0, 10**6))
def test_a_program_has_one_answer_in_any_units(seed):
    random = np.random.default_rng(seed)
    shape = height, width = random.integers(1, 4, 2)
    matrix = sum(np.kron(random.choice([0, 0, 0, 1, -1, 2, 0.1], shape), np.roll(np.eye(3), by, 0)) for by in (0, 1))
    bounds, (low, high) = (RANGES[random.integers(8, size=size)].repeat(3, 0).T for size in (width, height))
    cost = random.integers(-2, 3, width).repeat(3) * 1.0
    rows = np.vstack([matrix[high < INF], -matrix[low > -INF]]), np.append(high[high < INF], -low[low > -INF])
    feasible, best = (linprog(c, *rows, bounds=bounds.T, options={"presolve": False}) for c in (0 * cost, cost))
    status = "infeasible" if feasible.status else "unbounded" if best.status else "optimal"
    for price, value, row in UNITS:
        limits = *(bounds * value), low * value * row, high * value * row
        found = lift(LinearProgram(csr_array(matrix * row), cost * price, *limits, maximise=False))
        assert (found.status, found.certified) == (status, True)
        assert status != "optimal" or found.objective / price / value == pytest.approx(best.fun, abs=1e-6)


def test_tiny_entries_in_a_file_are_kept():
    found = lift(Source("a.lp", "Maximize\n x\nSubject To\n c: 1e-10 x <= 3e-10\nEnd"))
    assert found.certified and found.objective == pytest.approx(3)


def test_entries_that_cancel_in_a_class_leave_no_row():
    matrix = csr_array([np.roll([0.1, 0.2, -0.3], by) for by in range(3)])
    found = lift(LinearProgram(matrix, np.ones(3), np.zeros(3), np.ones(3), np.zeros(3), np.zeros(3)))
    assert (found.objective, found.certified, found.lifted.entries) == (3, True, 0)


@pytest.mark.parametrize("weight", [1e-12, 1e-7, 1, 1e7])
def test_gaps_and_losses_scale_with_the_weights(weight):
    model = ising(as_graph(nx.complete_graph(7)), -weight)
    found = [lift(model, level=level) for level in (0, 1, 2, 3, 5)]
    assert [each.objective / weight for each in found] == pytest.approx([21, 7, 7, 4.2, 3])
    assert all(each.certified for each in found) and found[0].gap / weight == pytest.approx(18)
    path = ising(as_graph(nx.path_graph("abc")), -weight, weight / 2)
    assert check_partition(path, {"a": 1, "b": 1, "c": 1}).lost / weight == pytest.approx(0.5)


def test_a_huge_weight_hides_no_gap_and_no_digits():
    apart, implies = -0.123456 * np.eye(2), np.array([[1e7, 1e7], [0, 1e7]]) - 1e7
    triangle = [((v, (v + 1) % 3), apart) for v in range(3)]
    model = Plain([2] * 5, [*triangle, ((3, 4), implies), ((3,), np.array([0, 1.0]))]).model()
    assert lift(model).gap == pytest.approx(0.123456, abs=1e-7)
    assert lift(model, level=1).objective == pytest.approx(1 - 0.123456, abs=1e-7)
    program = ground_relaxation(model, 0).program
    poor = solve(replace(program, upper=np.where(np.isin(np.arange(len(program.cost)), [0, 1]), 0, program.upper)))
    assert not certify(program, replace(poor, duals=solve(program).duals)).holds


def test_a_poor_point_is_not_certified_when_all_weights_are_tiny():
    program = ground_relaxation(ising(as_graph(nx.cycle_graph(4)), -1e-9), 0).program
    assert not certify(program, replace(solve(program), values=0 * program.cost)).holds


@pytest.mark.parametrize(
    "source", [Source("a.uai", "MARKOV 1 2 2 0 1 0 1 0 2 1 2"), Source("a.mln", "p = {A, B}\nS(p)\n1 S(x)\nA = B.")]
)
def test_a_constant_factor_of_zero_is_infeasible(source):
    assert {lift(source, level=level).status for level in (0, 1, "cycle", "exact")} == {"infeasible"}
    with pytest.raises(InputError, match="infeasible"):
        marginals(source)
