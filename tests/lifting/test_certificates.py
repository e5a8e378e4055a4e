"""Each check can fail, and a failed check never ends in a number."""

import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from liftlab.core import LiftlabError, Source, annotate, ising, lift, linear_program, named_graph, smokers
from liftlab.core.lifting.classes import of_models
from liftlab.core.lifting.folding import solving as folding
from liftlab.core.lifting.folding.fold import Partition
from liftlab.core.lifting.relaxations import answers, cycles, exact, search, separation, sherali_adams
from liftlab.core.lp.certificate import certify
from liftlab.core.lp.highs import Solver, SolverError
from liftlab.core.lp.solving import solve
from tests.lifting.exact_programs import exact_answer, mixed_program

MCKAY = ising(named_graph("mckay"), -1, 0.3)
BOUNDED = linear_program([-1, -1], [[2, 1], [1, 2]], [3, 3])
INFEASIBLE = linear_program([1, 1], [[2, 1], [1, 2], [-1, -1]], [3, 3, -3])
UNBOUNDED = linear_program([-1, -1], [[1, -2], [-2, 1]], [-1, -1])


@given(st.integers(0, 10**9))
@settings(max_examples=150)
def test_programs_of_mixed_scale_get_the_exact_answer_or_none(seed):
    program = mixed_program(seed)
    status, value = exact_answer(program)
    try:
        found = lift(program)
    except SolverError:
        return
    assert (found.status, found.certified) == (status, True)
    assert value is None or found.objective == pytest.approx(value, rel=1e-6, abs=1e-13 * found.certificate.terms)


def test_programs_of_moderate_scale_always_get_an_answer():
    for seed in range(100):
        program = mixed_program(seed, powers=(-2, 0, 0, 2))
        assert lift(program).status == exact_answer(program)[0]


@pytest.mark.parametrize("ground", [False, True])
@pytest.mark.parametrize("size", [1e3, 1e9, 1e11])
def test_large_numbers_hide_neither_a_broken_row_nor_a_small_gain(size, ground):
    broken = lift(linear_program([1, 1], [[1, size], [size, 1]], [size, size], bounds=(1, 1)), ground=ground)
    endless = lift(linear_program([-1e-7, -size], [[-1, -1]], [0], bounds=[(0, None), (0, 2)]), ground=ground)
    assert [(each.status, each.certified) for each in (broken, endless)] == [("infeasible", True), ("unbounded", True)]


def test_wrong_evidence_is_rejected_for_each_claim():
    best, none, endless = solve(BOUNDED), solve(INFEASIBLE), solve(UNBOUNDED)
    assert (best.status, none.status, endless.status) == ("optimal", "infeasible", "unbounded")
    wrong = [
        (BOUNDED, replace(best, values=0 * best.values)),
        (BOUNDED, replace(best, values=best.values * (1 + 1e-10), duals=best.duals * (1 + 1e-10))),
        (BOUNDED, replace(best, values=best.values * np.nan)),
        (BOUNDED, replace(best, duals=0 * best.duals)),
        (BOUNDED, replace(none, duals=np.ones(2))),
        (BOUNDED, replace(endless, values=best.values)),
        (INFEASIBLE, replace(none, duals=-none.duals)),
        (INFEASIBLE, replace(none, duals=0 * none.duals)),
        (UNBOUNDED, replace(endless, values=np.zeros(2))),
        (UNBOUNDED, replace(endless, ray=np.array([1.0, 0]))),
        (UNBOUNDED, replace(endless, ray=np.zeros(2))),
    ]
    assert [at for at, (program, claim) in enumerate(wrong) if certify(program, claim).holds] == []


def zeroed(solution):
    return solution and replace(solution, values=0 * solution.values, duals=0 * solution.duals)


@pytest.mark.parametrize("problem", [BOUNDED, INFEASIBLE, UNBOUNDED, MCKAY], ids=range(4))
def test_a_solver_that_returns_zeros_gives_an_error(problem, monkeypatch):
    honest = Solver.optimum
    monkeypatch.setattr(Solver, "optimum", lambda self: zeroed(honest(self)))
    with pytest.raises(SolverError, match="check"):
        lift(problem)


@pytest.mark.parametrize("checked_in_full", [10**6, -1])
def test_a_corrupted_lifted_solution_fails_against_the_model(checked_in_full, monkeypatch):
    monkeypatch.setattr(answers, "CHECKED_IN_FULL", checked_in_full)
    monkeypatch.setattr(sherali_adams, "solve", lambda program, interior: zeroed(solve(program, interior)))
    with pytest.raises(SolverError, match="check"):
        lift(MCKAY, level=1, whole=True)


@pytest.mark.parametrize("level", [1, "cycle"])
def test_a_corrupted_solution_of_generated_rows_fails(level, monkeypatch):
    honest = separation.resume
    monkeypatch.setattr(separation, "resume", lambda solver: zeroed(honest(solver)))
    monkeypatch.setattr(sherali_adams, "_SMALL_LP", 0)
    with pytest.raises(SolverError, match="check"):
        lift(MCKAY, level=level)


@pytest.mark.parametrize("solver", ["by_elimination", "by_toulbar2", "by_highs"])
def test_an_exact_assignment_must_reach_its_bound(solver, monkeypatch):
    if solver == "by_toulbar2" and not search.HAS_TOULBAR2:
        pytest.skip("toulbar2 has no build for this platform")
    arguments = {"by_elimination": [list(range(8))], "by_toulbar2": [], "by_highs": [np.empty((0, 8), int)]}
    best = getattr(search, solver)(MCKAY, *arguments[solver])
    monkeypatch.setattr(exact, "_attempts", lambda *_: [(best, solver)])
    assert lift(MCKAY, level="exact").exact
    monkeypatch.setattr(exact, "_attempts", lambda *_: [(best._replace(assignment=0 * best.assignment), solver)])
    with pytest.raises(SolverError, match="bound"):
        lift(MCKAY, level="exact")


def one_class(model):
    return replace(of_models.ground_classes(model), variables=np.zeros(len(model), int), factors=(np.zeros(2, int),))


@pytest.mark.parametrize("checked_in_full", [10**6, -1])
def test_wrong_classes_are_refined_on_the_lp(checked_in_full, monkeypatch):
    model = ising(nx.path_graph(3), -1, 0.5)
    monkeypatch.setattr(answers, "CHECKED_IN_FULL", checked_in_full)
    monkeypatch.setattr(of_models, "colour_passing", one_class)
    found = lift(model)
    assert (found.objective, found.certified, found.method) == (2.5, True, "lp") and "failed" in found.notes[0]


def test_wrong_classes_of_cycles_give_way_to_the_ground_problem(monkeypatch):
    monkeypatch.setattr(cycles, "tuple_colouring", lambda model, *_: (one_class(model), "wrong"))
    found = lift(ising(nx.path_graph(3), -1, 0.5), level="cycle")
    assert (found.objective, found.method) == (2.5, "ground")


@pytest.mark.parametrize(
    ("program", "status"),
    [
        (linear_program([-1, -2], [[1, 1]], [1]), "optimal"),
        (linear_program([1, 1], A_eq=[[1, -1]], b_eq=[1]), "optimal"),  # infeasible once x and y are tied
        (linear_program([-1, 2], [[-1, 1]], [0]), "unbounded"),  # optimal once they are tied
    ],
)
def test_a_wrongly_folded_program_is_solved_ground(program, status, monkeypatch):
    monkeypatch.setattr(folding, "refined_partition", lambda _: Partition(np.zeros(2, int), np.zeros(1, int)))
    found = lift(program)
    assert (found.status, found.certified, found.partition) == (status, True, "ground")
    assert found.objective == solve(program).objective


def test_a_failed_check_with_no_room_for_the_ground_problem_is_an_error(monkeypatch):
    monkeypatch.setattr(answers, "_counts_are_equitable", lambda *_: False)
    with pytest.raises(LiftlabError, match="failed its check"):
        lift(ising(nx.complete_graph(400), -1), level=1)


def test_an_assignment_above_the_bound_is_a_negative_gap_and_not_certified():
    found = lift(smokers(named_graph("mckay")), level=1)
    low = replace(found, objective=found.objective - 1e-4)
    assert found.gap == 0 and low.gap == pytest.approx(-1e-4) and not low.certified


@pytest.mark.parametrize("level", [0, 1, "cycle"])
def test_an_infeasible_model_has_a_ray_on_the_ground_lp(level):
    found = lift(Source("a.mln", "p = {A, B}\nS(p)\nT(p)\nS(x) => T(x).\nS(x).\n!T(x)."), level=level)
    assert (found.status, found.certified, found.objective) == ("infeasible", True, None)
    assert not certify(annotate(MCKAY).program, replace(found.solution, duals=np.ones(27))).holds


FORK = """
import os, signal, highspy, networkx as nx, numpy as np
from liftlab.core import ising, lift
from liftlab.core.lifting.relaxations.search import by_highs
threaded = highspy.Highs()
threaded.silent()
threaded.setOptionValue("threads", 4)  # as on a machine with many cores
threaded.addVar(0, 1)
threaded.run()
lift(nx.petersen_graph())
if not (child := os.fork()):
    signal.alarm(60)
    os._exit(round(by_highs(ising(nx.complete_graph(7), -1), np.empty((0, 7), int)).bound) != 3)
raise SystemExit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no fork")
def test_a_process_forked_after_a_lift_can_search():
    assert subprocess.run([sys.executable, "-c", FORK], check=False).returncode == 0
