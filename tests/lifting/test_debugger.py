from contextlib import suppress
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from liftlab.core import InputError, lift
from liftlab.core.files import Source
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.read import as_graph
from liftlab.core.lifting.annotated import annotate
from liftlab.core.lifting.api import check_partition
from liftlab.core.lifting.debugger import diagnose, why_apart
from liftlab.core.lifting.explain.locality import locality
from liftlab.core.lifting.folding.equitable import coarsest_equitable, find_witness, with_row_classes
from liftlab.core.lifting.relaxations.hierarchy import methods_for
from liftlab.core.lp.program import LinearProgram, indicator
from liftlab.core.models.builders import ising, smokers
from liftlab.core.progress import listening
from liftlab.explorer.tables import csv_text
from tests.lifting.reference import BINARY, GENERAL

PATH = ising(as_graph(nx.path_graph("abc")), -1, 0.5)


def commutes(program, partition):
    """The definition by fractional automorphisms: X·A = A·Y, for the matrices that average over classes."""
    left, right = (indicator(classes).toarray() for classes in (partition.rows, partition.columns))
    left, right = (block / block.sum(axis=0) @ block.T for block in (left, right))
    matrix, vectors = program.matrix.toarray(), (program.cost, program.lower, program.upper)
    return np.allclose(left @ matrix, matrix @ right) and all(np.allclose(right @ v, v) for v in vectors)


@given(st.one_of(BINARY, GENERAL), st.integers(0, 1), st.integers(0, 10**6))
def test_the_verdict_follows_the_definition_and_the_repair_is_coarsest(plain, level, seed):
    ground = annotate(plain.model(), level)
    valid, random = ground.partition("lp").columns, np.random.default_rng(seed)
    merged = np.where(valid == random.choice(valid), random.choice(valid), valid)
    found = diagnose(ground, with_row_classes(ground.program, merged))
    assert found.equitable == commutes(ground.program, found.partition)
    assert commutes(ground.program, found.repair)
    assert found.repair.columns.max() <= valid.max()
    assert len(set(zip(found.repair.columns, merged, strict=True))) == found.repair.columns.max() + 1
    if found.equitable:
        assert found.objective == pytest.approx(found.true_objective)


@given(st.one_of(BINARY, GENERAL), st.integers(0, 2))
def test_every_offered_partition_is_equitable(plain, level):
    ground = annotate(plain.model(), level)
    for method in methods_for(ground.model, level):
        assert find_witness(ground.program, ground.partition(method)) is None


def test_one_level_too_low_on_smokers():
    found = check_partition(smokers(named_graph("mckay")), 1, level=1)
    assert not found.equitable and found.size.variables == 861
    assert (found.objective, found.true_objective, found.lost) == pytest.approx((-7.35, -4.7, 2.65))


@pytest.mark.parametrize(
    "text",
    [
        "a 1\nb 2\nc 1",
        "Class,Belief,Variable\n1,0.5,a\n2,0.5,b\n１,0.5,c\n",
        "My classes\n\nvariable;class;\na;x;\nc;x;\n",
        'column,class\nμ[a],1\nμ[c],1.0\n"μ[a,b]",2\nmu[b, c],2\n',
    ],
)
def test_a_partition_file_as_people_write_it(text):
    found = check_partition(PATH, Source("p.csv", text))
    assert found.equitable and found.size.variables == 3 and found.lost == 0


def test_a_witness_names_two_merged_variables_or_rows():
    found = check_partition(PATH, {"a": 1, "b": 1})
    assert (found.witness.side, found.witness.first, found.witness.second) == ("columns", 0, 1)
    assert found.objective < found.true_objective == lift(PATH).objective
    found = check_partition(PATH, {"P[a=0,b=1]": 1, "P[a=1,b=0]": 1})
    assert found.witness.side == "rows" and "add up to" in found.witness.reason


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("z,1\na,1", "line 1: z is no variable"),
        ("a,1\na,2", "line 2: a was put"),
        ("a,1\nb", "no class"),
        ("name,class\na,n/a\nb,n/a", "line 2: a has no class"),
        ("", "no var"),
    ],
)
def test_a_bad_partition_file_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        check_partition(PATH, Source("p.csv", text))


@given(st.text('abcμ[],;"\n 12', max_size=30))
def test_any_partition_text_gives_a_verdict_or_a_refusal(text):
    with suppress(InputError):
        assert 1 <= check_partition(PATH, Source("p.csv", text)).size.variables <= 5


def test_the_evidence_that_breaks_a_symmetry_is_found():
    model = ising(as_graph(nx.disjoint_union(nx.cycle_graph(6), nx.cycle_graph(6)))).observe({"0": 1})
    ground = annotate(model)
    assert why_apart(ground, 2, 4).merged
    found = why_apart(ground, 2, 8)
    assert found.evidence == (0,) and "bounds differ" in found.reasons[-1].text and len(found.reasons) == 5


@given(st.one_of(BINARY, GENERAL), st.data())
def test_two_columns_get_reasons_exactly_when_refinement_parts_them(plain, data):
    ground = annotate(plain.model().observe({"v0": 0}))
    classes = ground.partition("lp").columns
    first, second = (data.draw(st.integers(0, len(classes) - 1)) for _ in range(2))
    assert why_apart(ground, first, second).merged == (classes[first] == classes[second])


def test_the_debugger_needs_no_table_of_all_pairs():
    model = ising(named_graph("path", n=5000), -1)
    assert not check_partition(model, 0).equitable and check_partition(model, 1).equitable
    assert locality(annotate(model)).k == 2


def test_guarded_names_read_back_as_they_were():
    names = ["=a", "'=a", "''=a", "b", "'b", "-1", "'-1", "-c", "'@d"]
    ground = annotate(ising(as_graph(nx.empty_graph(names))))
    for chosen in combinations(range(len(names)), 2):
        text = csv_text([("variable", "class"), *((names[at], 1) for at in chosen)])
        classes = check_partition(ground, Source("p.csv", text)).partition.columns
        assert np.flatnonzero(classes == classes[chosen[0]]).tolist() == list(chosen)


def test_a_long_repair_takes_few_passes_and_is_the_coarsest():
    ground, stages = annotate(ising(named_graph("path", n=400), -1)), []
    with listening(lambda progress: stages.append(progress.stage)):
        repair = diagnose(ground, with_row_classes(ground.program, np.zeros(799, np.int64))).repair
    assert stages.count("Refining the partition") <= 4
    assert repair.columns.max() + 1 == 400 and commutes(ground.program, repair)


def test_the_repair_adds_entries_up():
    matrix = csr_array([[0.1, 0.2, 0, 0], [0.2, 0.1, 0, 0], [0, 0, 0.3, 0], [0, 0, 0, 0.3]])
    program = LinearProgram(matrix, np.ones(4), np.zeros(4), np.ones(4), np.zeros(4), np.ones(4))
    assert coarsest_equitable(program, np.zeros(4, np.int64)).columns.tolist() == [0, 0, 0, 0]
