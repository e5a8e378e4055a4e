"""The lab without a browser: its scripts, its files, and its jobs on awkward models."""

import contextlib
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError, LiftlabError, lift, row_text, smokers_mln
from liftlab.core.files import Source
from liftlab.core.lifting.annotated import annotate
from liftlab.core.lifting.debugger import Regrouping, regroup
from liftlab.core.lifting.folding.equitable import with_row_classes
from liftlab.core.lifting.partition_files import partition_rows, read_partition
from liftlab.core.lifting.reading import read_model
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.lifting import examples, fields
from liftlab.explorer.labs.lifting.facts import FACTS
from liftlab.explorer.labs.lifting.script import script
from liftlab.explorer.labs.lifting.work import debugging, files, folding, matrices, passing, programs, solving
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, grounded, outline
from liftlab.explorer.state import document, saved
from liftlab.explorer.tables import csv_text

ISING = ModelSpec("ising", GraphSpec(), (-1.0, 0.0))


def scene(**values):
    settings = {f"lifting.{name}": value for name, value in values.items()}
    return document.viewing(saved.parse_values({"graph.name": "mckay"} | settings))


def run_script():
    names, out = {}, io.StringIO()
    with contextlib.redirect_stdout(out):
        exec(text := script(), names)
    assert re.findall(r"^(?:from|import) (\S+)", text, re.MULTILINE) == ["liftlab.core"]
    return names, out.getvalue()


@pytest.mark.parametrize("model", fields.MODEL.options)
def test_the_script_gives_the_objective_on_the_page(model):
    with scene(model=model, smokes=-2.0, field=0.5, sink="5", partition="orbits"):
        names, printed = run_script()
        assert (
            names["result"].objective == pytest.approx(FACTS["objective"]()) and names["result"].partition == "orbits"
        )
        assert float(printed.split()[-1]) == pytest.approx(FACTS["ground_objective"]())


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"view": "fold", "clicked": {"3": 1, "gone": 0}}, "classes: [0 0 1 2 3 4 5 5]"),
        ({"view": "program"}, "4 variables, 5 constraints>\n2 μ[1] − μ[1,2] ≤ 1"),
        ({"view": "solve"}, "ground objective: 9.0"),
        ({"view": "hierarchy"}, "Level 0 9.0\nCycles 5.0\nLevel 1 5.0\nLevel 2 5.0\nExact 5.0"),
        ({"view": "messages", "algorithm": "mplp"}, "'bound': 9.0"),
        ({"view": "matrix", "variable": 2}, "2 μ[1] − μ[1,2] ≤ 1"),
        ({"view": "locality", "level": 1}, "k = 3 Entry("),
        ({"view": "debug", "start": 1, "level": 1}, "'lost': 2.0"),
        ({"view": "debug", "steps": [{"action": "split", "names": ["μ[3]", "μ[gone]"]}]}, "'classes': 3"),
        ({"view": "debug", "start": "file", "classes": {"name": "p.csv", "text": "1,a\n2,a"}}, "'classes': 15"),
        ({"view": "why", "first": "1", "second": "3"}, "μ[1] has 4, but μ[3] has 6"),
        ({"view": "figures"}, "'Orbits': array([0, 0, 1, 2, 2, 1, 0, 0])"),
        ({"view": "figures", "figure": "4b"}, "-4.7 -4.7\n-2.0 0.0 0.0"),
    ],
)
def test_the_script_of_each_view_runs(values, expected):
    with scene(model="ising", **values):
        assert expected in run_script()[1]


@pytest.mark.parametrize("view", [name for name in fields.VIEW.options if name not in fields.WITHOUT_MODEL])
@pytest.mark.parametrize(("kind", "comment"), [("lp", "\\ note"), ("mln", "// note"), ("uai", "")])
def test_the_script_of_a_long_pasted_model_needs_no_file(kind, comment, view, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = fields.FILES[kind][0].default
    pasted = {"name": example.name, "text": example.text + f"{comment:80}\n" * 700}
    with scene(model=kind, view=view, **{kind: pasted}):
        names, printed = run_script()
        assert printed and lift(names["model"]).objective == pytest.approx(FACTS["objective"]())


def test_a_network_too_large_to_ground_has_its_answer_its_classes_and_a_script():
    with scene(people=1_000_000, clicked={"Talks(Ann)": 1, "Talks(Nobody)": 1}):
        spec, names = fields.spec(), run_script()[0]
        assert outline(spec).huge and outline(spec).observations == (("Talks(Ann)", 1),)
        # Ann scores 2, and each of the others talks with probability ½, for 2 − 1.2.
        assert names["result"].objective == pytest.approx(FACTS["objective"]()) == 2 + 0.4 * 999_999
        assert "999,999 × Talks" in folding.folded(spec, 0, "wl").pair.lifted.labels


def test_a_large_network_opens_without_being_ground_and_keeps_every_view():
    spec = ModelSpec("mln", file=smokers_mln(1_000))
    shape, found = outline(spec), folding.folded(spec, 0, "wl")
    assert not shape.huge and shape.methods == outline(ModelSpec("mln", file=smokers_mln(3))).methods
    assert found.pair.ground is None and found.answer.variables == (3 * 1_000**2 + 2 * 1_000, 8)


@pytest.mark.parametrize("model", ["meeting", "ising", "matching", "lp"])
def test_the_written_objective_is_that_of_the_lifted_lp(model):
    with scene(model=model, field=0.5):
        spec, method = fields.spec(), outline(fields.spec()).methods_at(0)[0]
    lifted = matrices.folded(spec, 0, method)[1]
    weights = {index: weight for index, weight in [*enumerate(lifted.cost), (-1, lifted.offset)] if weight}
    assert {index: weight for weight, index in folding.folded(spec, 0, method).terms} == pytest.approx(weights)


@pytest.mark.parametrize(("name", "states"), [("0", [2, 1, 0, None]), ("1", [2, 1, None])])
def test_clicks_go_through_the_states_and_back_to_the_files_evidence(name, states):
    spec = ModelSpec("uai", file=examples.UAI, evidence=examples.EVID)
    for state in states:
        found = folding.folded(spec, 0, "wl")
        assert found.ground_clicks[found.pair.ground.graph.names.index(name)] == (name, state)
        spec = replace(spec, observations=((name, state),))


def test_debugs_files_are_those_of_the_wrong_partition():
    proposal = debugging.Proposal(replace(ISING, weights=(-1.0, 2.0)), 0, 0)
    again = lift(Source("x.mps", debugging.lifted_mps(proposal)), ground=True)
    assert (again.ground.variables, again.objective) == (2, pytest.approx(9))
    assert {tuple(line.split(",")[-2:]) for line in debugging.solution_csv(proposal).split()[1:]} == {
        ("A", "0.5"),
        ("B", "0.0"),
    }


def test_rows_are_printed_with_the_signs_of_their_entries():
    found = matrices.window(ISING, 0, 0, None)
    assert found.constraint == "μ[1] + μ[2] − μ[1,2] ≤ 1" and found.entry.value == 1
    program = read_model(Source("a.lp", "Minimize\n x\nSubject To\n c: x - 2 y >= -1\nEnd"))
    assert row_text(program, 0) == "x − 2 y ≥ −1"


def test_exact_map_shows_no_sizes_and_generated_rows_show_what_was_solved():
    exact = solving.solved(ISING, "exact", "orbits", False).answer
    assert (exact.exact, exact.variables, exact.solved_for) == (True, (None, None), None)
    first = solving.solved(ModelSpec("smokers", GraphSpec()), 1, "wl", False).answer
    assert first.variables == (85_400, 15_880) and first.solved_for < 500


@pytest.mark.parametrize("level", [0, 1, "cycle"])
@pytest.mark.parametrize("method", ["wl", "orbits"])
def test_downloaded_lps_and_partitions_belong_together(level, method):
    ground, lifted = (lift(Source("x.mps", files.mps(ISING, level, how)), ground=True) for how in ("ground", method))
    assert ground.objective == pytest.approx(lifted.objective) == (9 if level == 0 else 5)
    text = files.partition_csv(ISING, level, method)
    found = debugging.verdict(debugging.Proposal(ISING, int(level == 1), Source("partition.csv", text)))
    assert not found.witness and found.size.variables == lifted.ground.variables


NAMES = st.text(st.sampled_from("=+-@'#\",; a1μ[]"), min_size=1, max_size=4).map(str.strip).filter(bool)


@given(
    st.lists(NAMES | st.just("variable"), min_size=6, max_size=6, unique_by=lambda name: name.lstrip("'")), st.data()
)
def test_a_downloaded_partition_reads_back_whatever_the_names(names, data):
    ground = annotate(replace(read_model(examples.LP), column_names=names))
    partition = with_row_classes(
        ground.program, np.array(data.draw(st.lists(st.integers(0, 3), min_size=6, max_size=6)))
    )
    text = csv_text(partition_rows(ground, partition)).replace("\r\n", "\n")
    assert read_partition(Source("partition.csv", text), ground).columns.tolist() == partition.columns.tolist()


def test_classes_are_merged_split_and_repaired():
    ground = grounded(ISING, 0)

    def nodes(*steps):
        return regroup(ground, ground.by_wl(1), steps).columns[:8].tolist()

    assert nodes(Regrouping("merge", ("1", "μ[3]"))) == [0] * 8
    assert nodes(Regrouping("split", ("4", "5", "6"))) == [0, 0, 1, 2, 2, 3, 0, 0]
    assert nodes(Regrouping("split", ("4",)), Regrouping("repair")) == [0, 0, 1, 2, 3, 4, 5, 5]
    with pytest.raises(InputError, match="no variable 9"):
        nodes(Regrouping("split", ("9",)))


def test_a_large_matrix_is_pooled_without_losing_its_entries():
    spec = ModelSpec("smokers", GraphSpec("frucht"))
    found, matrix = matrices.folding(spec, 0, "wl"), abs(grounded(spec, 0).program.matrix).toarray()
    assert found.ground.shape == matrix.shape == (864, 456)
    assert (abs(found.ground.cells) == matrix.reshape(144, 6, 152, 3).max(axis=(1, 3))).all()


def own(text):
    return GraphSpec("own", file=Source("graph.edges", text))


GRAPHS = [own("a"), own("a\nb"), own("a a\na b\na b"), replace(own("a b 2\nb c -1"), directed=True)]
AWKWARD = [
    *(
        ModelSpec(kind, graph)
        for kind in ("smokers", "smokers3", "ising", "matching", "flow", "cut")
        for graph in GRAPHS
    ),
    ModelSpec("ising", GraphSpec("path", (("n", 2500),))),
    ModelSpec("uai", file=Source("one.uai", "MARKOV 2 1 1 1 2 0 1 1 5")),
    ModelSpec("uai", file=Source("none.uai", "MARKOV 2 2 3 1 2 0 1 6 0 0 0 0 0 0")),
    ModelSpec("lp", file=Source("free.lp", "Maximize\n x\nSubject To\nEnd")),
    ModelSpec("lp", file=examples.LP),
    ModelSpec("mln", file=examples.MLN, evidence=examples.DB),
]


@pytest.mark.parametrize("spec", AWKWARD, ids=range(len(AWKWARD)))
def test_every_job_answers_or_refuses(spec):
    try:
        shape = outline(spec)
    except InputError as refusal:
        assert "needs a" in str(refusal)
        return
    method, proposal = shape.methods_at(0)[0], debugging.Proposal(spec, 0, 0, (Regrouping("repair"),))
    found = solving.solved(spec, 0, method, False)
    assert found.answer.value == pytest.approx(solving.answer(spec, 0, "ground", False).value)
    assert debugging.objectives(proposal).given == pytest.approx(found.answer.value)
    assert len(debugging.marked(proposal, ()).node_columns) == found.sketch.graph.n
    assert np.isfinite(found.sketch.positions).all()
    fold = folding.folded(spec, 0, method)
    assert np.isfinite(fold.moving.positions).all() and len(fold.ground_clicks) == fold.pair.ground.graph.n
    assert programs.written_out(spec, 0, method).lifted.size == found.answer.lifted
    assert matrices.folding(spec, 0, method).lifted.shape[1] == found.answer.lifted.variables
    assert matrices.variable(spec, 0, method, 0).look["lit"] and debugging.why(spec, 0, "", "").looks
    assert len(files.solution_csv(spec, 0, method, False).splitlines()) == found.variables + 1
    with contextlib.suppress(LiftlabError):
        assert matrices.window(spec, 0, 10**9, None).entry.value
    with contextlib.suppress(LiftlabError):
        assert passing.passed(spec, "mplp", "wl", 5, None, True).difference < 1e-9
