import gzip
from contextlib import suppress
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse import csr_array

from liftlab.core import InputError, LiftlabError, lift
from liftlab.core.files import Source
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.read import as_graph
from liftlab.core.lifting.annotated import annotate
from liftlab.core.lifting.explain.graph_programs import matching, maximum_cut, maximum_flow
from liftlab.core.lifting.explain.locality import entry_at, locality
from liftlab.core.lp.files import write_mps
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.builders import ising, smokers

FILES = Path(__file__).parents[1] / "models" / "files"
STEINER = (FILES / "steiner27.mps").read_text()


@pytest.mark.parametrize(
    ("name", "objective", "variables"),
    [
        ("ranges.mps", -12, 4),
        ("constant.mps", 12.5, 1),
        ("extra-n.mps", 2.5, 1),
        ("objsense.mps", 5, 1),
        ("steiner27.mps", 9, 1),
        ("max-flow.lp", 9, 3),
        ("bounds.lp", 6, 2),
    ],
)
def test_files_fold_to_their_known_optimum(name, objective, variables):
    result = lift(FILES / name)
    assert (result.objective, result.lifted.variables, result.certified) == (pytest.approx(objective), variables, True)
    assert lift(FILES / name, partition="orbits").objective == pytest.approx(objective)


def test_infeasible_unbounded_and_integer_programs_are_said_plainly():
    assert "Infeasible" in lift(FILES / "infeasible.lp").notes[0]
    assert "Unbounded" in lift(FILES / "unbounded.mps").notes[0]
    result = lift(Source("a.lp", "Maximize\n x + y\nSubject To\n c: 2 x + 2 y <= 3\nGeneral\n x y\nEnd"))
    assert result.objective == 1.5 and "2 integer column" in result.notes[0]


def test_a_gzipped_file(tmp_path):
    (tmp_path / "A.MPS.gz").write_bytes(gzip.compress(STEINER.replace("\n", "\r\n").encode()))
    assert lift(tmp_path / "A.MPS.gz").objective == pytest.approx(9)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.mps", STEINER[: STEINER.index("RHS")], "cut short"),
        ("a.mps", "NAME\nROWS\n N c\nCOLUMNS\n x c 1 nowhere 2\nENDATA", "nowhere"),
        ("a.lp", "hello", "Minimize or Maximize"),
        ("a.lp", "Minimize\n [ x^2 ] / 2\nEnd", "not linear"),
        ("a.lp", "Minimize\n x\nSubject To\n c: x >= >= 1\nEnd", "line 4"),
    ],
)
def test_bad_files_are_refused(name, text, cause):
    with pytest.raises(InputError, match=cause):
        lift(Source(name, text))


@given(st.sampled_from(["ranges.mps", "max-flow.lp"]), st.integers(0, 2000), st.text("x0 -+.:<=\nE", max_size=4))
def test_damaged_files_give_an_answer_or_a_refusal(name, place, noise):
    text = (FILES / name).read_text()
    place %= len(text)
    with suppress(LiftlabError):
        result = lift(Source(name, text[:place] + noise + text[place + 2 :]))
        assert result.certified


@given(st.integers(0, 10**9), st.booleans())
def test_random_block_circulant_programs_equal_scipy(seed, maximise):
    random, ring = np.random.default_rng(seed), np.eye(4)
    matrix = sum(np.kron(random.integers(-1, 3, (2, 3)), np.roll(ring, shift, 0)) for shift in range(2))
    cost, sides = random.integers(-2, 3, 3).repeat(4) * 1.0, random.integers(-1, 5, 2).repeat(4) * 1.0
    bounds = np.full(12, -1.0), np.full(12, 2.0), np.full(8, -np.inf), sides
    result = lift(LinearProgram(csr_array(matrix), cost, *bounds, maximise=maximise))
    sign = -1 if maximise else 1
    wanted = linprog(sign * cost, matrix, sides, bounds=(-1, 2))
    assert result.lifted.variables <= 3
    assert result.status == "infeasible" if wanted.status else result.objective == pytest.approx(sign * wanted.fun)
    assert result.certified


def test_a_written_lp_reads_back():
    graph = as_graph(nx.relabel_nodes(nx.cycle_graph(3), {0: "a b", 1: "a_b", 2: "é"}))
    text = write_mps(annotate(ising(graph, -1, 0.25), 1).program)
    assert lift(Source("back.mps", text)).objective == pytest.approx(1.25)


@given(st.integers(0, 10**6))
def test_flow_and_matching_equal_networkx(seed):
    graph = nx.bipartite.gnmk_random_graph(4, 4, 9, seed=seed)
    for number, edge in enumerate(graph.edges):
        graph.edges[edge]["weight"] = 1 + (seed >> number) % 3
    flow = nx.maximum_flow_value(graph, 0, 7, capacity="weight")
    heaviest = sum(graph.edges[edge]["weight"] for edge in nx.max_weight_matching(graph))
    assert lift(maximum_flow(as_graph(graph), "0", "7")).objective == pytest.approx(flow)
    assert lift(matching(as_graph(graph))).objective == pytest.approx(heaviest)


def test_the_metric_polytope_is_exact_on_a_planar_graph_and_not_on_k5():
    assert lift(maximum_cut(named_graph("frucht"))).objective == pytest.approx(15)
    assert lift(maximum_cut(as_graph(nx.complete_graph(5)))).objective == pytest.approx(20 / 3)


def test_locality_is_as_the_paper_says():
    graph = named_graph("mckay")
    programs = [annotate(ising(graph), level) for level in (0, 1, 2)]
    programs += [annotate(smokers(graph)), matching(graph), maximum_flow(graph, "1", "8"), maximum_cut(graph)]
    found = [locality(program) for program in programs]
    assert [each.k for each in found] == [2, 3, 4, 2, 2, 2, 3]
    assert all(each.decided for each in found)


def test_an_entry_is_anonymised():
    ground = annotate(ising(as_graph(nx.cycle_graph(5))))
    row, column = list(ground.program.row_names).index("P[0=0,1=0]"), ground.column_numbers["μ[1]"]
    entry = entry_at(ground, locality(ground), row, column)
    assert (entry.value, entry.order, entry.links, entry.alike) == (1, (1, 2, 2), ((0, 1),), 5)
