import math
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import InputError, LiftlabError, LimitError, lift
from liftlab.core.files import Source
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.lifting.reading import read_model
from liftlab.core.models.builders import SmokersWeights, smokers
from tests.lifting.reference import GENERAL

FILES = Path(__file__).parent / "files"
DECLARED = "t = {A, B}\nP(t)\nQ(t)\nR(t, t)\n"


@given(GENERAL)
def test_a_uai_file_scores_as_its_tables_say(plain):
    lines = ["MARKOV", len(plain.states), *plain.states, len(plain.factors)]
    lines += [" ".join(map(str, [len(scope), *scope])) for scope, _ in plain.factors]
    lines += [" ".join(map(str, [table.size, *np.exp(table).ravel()])) for _, table in plain.factors]
    model = read_model(Source("m.uai", "\n".join(map(str, lines))))
    for assignment in plain.cells(range(len(plain.states))):
        assert model.score(np.array(assignment)) == pytest.approx(plain.score(assignment), abs=1e-9)


def test_both_forms_of_uai_evidence():
    assert lift(FILES / "lawn.uai", FILES / "lawn.evid", level="exact").objective == pytest.approx(-2.227477621)
    assert lift(FILES / "lawn.uai", FILES / "lawn-older.evid").objective == pytest.approx(-3.419615967)
    assert lift(FILES / "lawn.uai", FILES / "impossible.evid").status == "infeasible"


def test_the_built_in_smokers_equal_the_files():
    graph = named_graph("mckay")
    from_file = read_model(FILES / "smokers-mckay.uai", FILES / "smokers-mckay.uai.evid")
    for world in np.maximum(np.random.default_rng(0).integers(0, 2, (20, 80)), from_file.evidence):
        assert math.isfinite(from_file.score(world))
        assert smokers(graph).score(world) == pytest.approx(from_file.score(world))
    three = smokers(graph, SmokersWeights(smokes=-0.9, friends=0), three_atom=True)
    usual = lift(FILES / "smokers.mln", FILES / "mckay.db", "Smokes,Cancer", level="exact")
    three = three.observe({"Smokes(1)": 1, "Smokes(2)": 1, "Smokes(8)": 0})
    assert lift(three, level="exact").objective == pytest.approx(usual.objective) == 76


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.uai", "MARKOV\n1\n2\n1\n1 0\n2\n0.5", "line 7: the file ends"),
        ("m.uai", "MARKOV\n1\n2\n1\n1 0\n2\n0.5 -1", "line 7: .* negative"),
        ("m.uai", "MARKOV\n1\n2\n1\n1 4\n2\n1 1", "line 5: .* from 0 to 0"),
        ("m.uai", "MARKOV\n1\n2\n1\n1 0\n3\n1 1 1", "line 6: .* 2 joint states"),
        ("m.mln", DECLARED + "1 S(x)", "line 5: the predicate S"),
        ("m.mln", DECLARED + "1 P(x) ^^ Q(x)", "line 5, column 9"),
        ("m.mln", DECLARED + "P(x) => Q(x)", "needs a weight"),
        ("m.mln", "P(t)\n1 P(x)", "no constants"),
    ],
)
def test_bad_files_name_the_cause_and_the_line(name, text, cause):
    with pytest.raises(InputError, match=cause):
        read_model(Source(name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.uai", "MARKOV 1000000000"),
        ("m.uai", "MARKOV 1 1000000000 0"),
        ("m.mln", "t = {1, ..., 1000}\nR(t, t)\n1 R(x, y) ^ R(y, z)"),
        ("m.mln", "t = {1, ..., 1000}\nP(t)\n1 EXIST x, y, z P(x) ^ P(y) ^ P(z)"),
    ],
)
def test_huge_models_are_refused_before_they_are_built(name, text):
    with pytest.raises(LimitError):
        read_model(Source(name, text))


@given(
    st.sampled_from(["lawn.uai", "rivals.mln", "hard.mln"]),
    st.lists(st.tuples(st.integers(0, 999), st.text("xA019 .,-(){}!^v=\n", max_size=3)), max_size=3),
)
def test_damaged_files_give_a_model_or_a_refusal(name, edits):
    text = (FILES / name).read_text()
    for place, noise in edits:
        text = text[: place % len(text)] + noise + text[place % len(text) + 1 :]
    with suppress(LiftlabError):
        model = read_model(Source(name, text))
        assert not math.isnan(model.score(np.zeros(len(model), int)))
