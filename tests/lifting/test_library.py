"""Lifting from a notebook: users' own objects in, and objects that their libraries take out."""

import json
import pickle
import subprocess

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import linprog

from liftlab.core import (
    InputError,
    LinearProgram,
    Source,
    check_partition,
    factor_graph,
    ising,
    lift,
    linear_program,
    named_graph,
    refine,
    smokers,
)
from liftlab.core.lifting.relaxations import table
from tests.processes import COMMAND

A = np.array([[1, 2, 0], [0, 1, 3], [4, 0, 1]])
FORMS = [sparse.csc_array, sparse.csc_matrix, sparse.csr_matrix, sparse.coo_array, sparse.lil_array, sparse.dia_array]


@pytest.mark.parametrize("form", [*FORMS, np.array, np.float32, np.ndarray.tolist])
def test_a_matrix_in_any_form_is_the_same_program(form):
    wanted = linprog([-1, -2, -3], A, [4, 5, 6]).fun
    direct = LinearProgram(form(A), [1, 2, 3], np.zeros(3), np.full(3, np.inf), np.full(3, -np.inf), [4, 5, 6])
    assert -lift(direct).objective == pytest.approx(wanted)
    assert lift(linear_program([-1, -2, -3], form(A), [4, 5, 6])).objective == pytest.approx(wanted)


def test_repeated_entries_are_added_and_the_callers_matrix_is_left_alone():
    matrix = sparse.csr_array(([1.0, 1.0, 0.0], [0, 0, 1], [0, 3]), shape=(1, 2))
    assert lift(linear_program([-1, 0], matrix, [4])).objective == -2 and matrix.nnz == 3


@pytest.mark.parametrize("bounds", [None, (None, 2), [(-1, 1)], [(0, 1), (None, None), (-2, 5)]])
def test_bounds_and_equations_are_read_as_scipy_reads_them(bounds):
    given = {"A_ub": A[:2], "b_ub": [4, 5], "A_eq": A[2:], "b_eq": [2], "bounds": bounds}
    assert lift(linear_program([-1, -2, -1], **given)).objective == pytest.approx(linprog([-1, -2, -1], **given).fun)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: linear_program([1, 2], A, [1, 2, 3]), "a column for each"),
        (lambda: linear_program([1, 2, 3], A), "together"),
        (lambda: linear_program([1, 2, 3], A, [1, 2]), "b_ub has 2"),
        (lambda: linear_program([1, None]), "missing"),
        (lambda: linear_program([1, 2], [[1, 2], [3]], [1, 2]), "table"),
        (lambda: linear_program([1, 2], [1, 2], [1]), "rows and columns"),
        (lambda: linear_program([1, 2], bounds=[(0, 1)] * 3), "one pair"),
        (lambda: linear_program([]), "no variables"),
        (lambda: factor_graph([((0, 1), [1, 2])]), "axes"),
        (lambda: factor_graph([((0,), [-1, 2])]), "not logarithms"),
        (lambda: factor_graph([((0,), [1, 2]), ((0,), [1, 2, 3])]), "2 states"),
        (lambda: factor_graph([1, 2]), "pair"),
        (lambda: check_partition(nx.path_graph(3), [[0, 1], [1, 2]]), "two blocks"),
        (lambda: check_partition(nx.path_graph(3), [0, 1]), "list of blocks"),
        (lambda: check_partition(nx.path_graph(3), [[0, 7]]), "7 is no variable"),
        (lambda: lift(nx.path_graph(3), level="exact").B, "folds nothing"),
    ],
)
def test_what_does_not_fit_is_refused_with_its_cause(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


def test_a_factor_graph_holds_potentials_with_an_axis_for_each_variable():
    model = factor_graph([((2, 0), [[1, 2, 0], [7, 1, 1]]), ((0,), [1, 5, 9]), ((), 2)])
    assert lift(model, level="exact").objective == pytest.approx(np.log(20))
    found = lift(model, evidence={2: 1})
    assert found.objective == pytest.approx(np.log(18)) and found.to_dict()["assignment"] == {"0": 2, "2": 1}


def test_a_partition_in_any_form():
    grid = nx.grid_2d_graph(3, 3)
    found = refine(grid)
    blocks = [{node for node in grid if grid.degree[node] == degree} for degree in (2, 3, 4)]
    labels = [grid.degree[node] for node in grid]
    for partition in (found.partition, blocks, labels, np.array(labels), dict(grid.degree), np.int64(1)):
        verdict = check_partition(grid, partition)
        assert verdict.equitable and verdict.size.variables == 5
    assert not check_partition(grid, [blocks[0] | blocks[1], blocks[2]]).equitable
    assert check_partition(linear_program([1, 1, 2], [[1, 1, 1]], [1]), [[0, 1], [2]]).size.variables == 2


@pytest.mark.parametrize(
    ("problem", "options"),
    [
        (linear_program([-1, -1, -3], [[2, 1, 1], [1, 2, 1]], [3, 3]), {}),
        (smokers(named_graph("mckay")), {}),
        (smokers(named_graph("mckay")), {"level": "cycle"}),
        (smokers(named_graph("mckay"), three_atom=True), {"partition": "lp"}),
        (ising(named_graph("mckay"), -1), {"level": 1, "whole": True}),
    ],
    ids=range(5),
)
def test_b_unfolds_the_lifted_solution_to_a_ground_optimum(problem, options):
    found = pickle.loads(pickle.dumps(lift(problem, **options)))
    ground, point = found.ground_program, found.B @ found.solution.values
    assert found.B.shape == (found.ground.variables, found.lifted.variables)
    assert ground.cost @ found.B == pytest.approx(found.program.cost)
    assert ground.cost @ point + ground.offset == pytest.approx(found.objective)
    levels = ground.matrix @ point
    assert (levels <= ground.row_upper + 1e-9).all() and (levels >= ground.row_lower - 1e-9).all()
    assert len(repr(found)) < 100 and pd.DataFrame(found.to_columns())["class"].tolist() == found.classes.tolist()


def test_a_new_relaxation_takes_one_line_of_the_table(monkeypatch):
    monkeypatch.setitem(table.RELAXATIONS, "again", table.Listing("Again", "cycles:CYCLES", 0.6))
    found = lift(ising(nx.cycle_graph(3), -1), level="again")
    assert (found.level, found.objective) == ("again", 1)


def run(*arguments, cwd):
    return subprocess.run([*COMMAND, *arguments], cwd=cwd, capture_output=True, text=True, check=False)


def test_the_command_gives_the_solution_and_writes_the_lifted_lp(tmp_path):
    (tmp_path / "a.lp").write_text("Maximize\n x + y\nSubject To\n a: 2 x + y <= 3\n b: x + 2 y <= 3\nEnd\n")
    answer = json.loads(run("lift", "a.lp", "--json", "--write-lp", "small.mps", cwd=tmp_path).stdout)
    assert (answer["solution"], answer["classes"]) == ({"x": 1, "y": 1}, [["x", "y"]])
    assert "maximised" in answer["read_as"]
    written = (tmp_path / "small.mps").read_text()
    again = lift(Source("small.mps", written))
    assert (again.objective, again.ground.variables) == (2, 1)
    refused = run("lift", "a.lp", "--ground", "--write-lp", "small.mps", cwd=tmp_path)
    assert refused.returncode == 2 and (tmp_path / "small.mps").read_text() == written
