"""The lab's scripts, facts and files, without a browser."""

import pytest

from liftlab.core import wmi
from liftlab.core.files import Source
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.labs.integration.compare import contest
from liftlab.explorer.labs.integration.facts import FACTS
from liftlab.explorer.labs.integration.pictures import Shown
from liftlab.explorer.labs.integration.script import script
from liftlab.explorer.labs.integration.work import estimates, problems, warm_up
from liftlab.explorer.state.document import viewing


def scene(**values):
    return viewing({f"integration.{name}": value for name, value in values.items()})


def run_script():
    names = {}
    exec(script(), names)
    return names


@pytest.mark.parametrize("view", fields.VIEW.options)
@pytest.mark.parametrize("example", ["squads", "meetings"])
def test_every_view_has_a_script_that_runs(view, example, capsys):
    with scene(view=view, example=example):
        run_script()
        assert script().count("import") == script().count("from liftlab.core import") == 1
    assert capsys.readouterr().out


@pytest.mark.parametrize("method", fields.METHOD.options)
def test_the_script_gives_what_the_page_shows(method, capsys):
    choices = {"method": method, "k": 3, "removed": (("b", "c"),), "thresholds": {"b": (19.0, 21.0)}}
    with scene(view="problem", **choices):
        result = run_script()["result"]
        assert (result.z, result.probabilities[0]) == (FACTS["z"](), FACTS["probability"]())
    with scene(view="marginals", **choices):
        run_script()
    assert capsys.readouterr().out.count("\na ")


QUERIED = """real a, b, c in [0, 1]
abs(a - b) < 0.5; abs(b - c) < 0.5; abs(a - c) < 0.5
query a < 0.123
query a + b + c < 1
"""


@pytest.mark.parametrize("view", ["cut", "relax", "compensate"])
def test_a_script_relaxes_the_model_that_its_view_does(view):
    with scene(view=view, text=QUERIED):
        shown = Shown.of()
        assert run_script()["run"].integral.ln_z == pytest.approx(
            estimates.relaxation(shown.source, shown.options()).ln_z
        )


def test_the_script_of_the_comparison_gives_every_row():
    with scene(view="compare", text=QUERIED):
        names, page = run_script(), contest(Shown.of())
    assert names["contest"].truth.probability == page.truth.probability
    for label, row in page.estimates.items():
        found = names["contest"].estimates[label]
        assert (found.ln_z, found.probability, found.error) == (row.ln_z, row.probability, row.error)


def test_a_script_shows_the_conflict_that_the_page_does(capsys):
    with scene(text="0 <= x <= 1\nx > 2\nquery x < 1"):
        run_script()
    assert "0 <= x <= 1; x > 2" in capsys.readouterr().out


def test_text_in_a_script_stays_text():
    text = 'real "a\\"b" in [0, 2] # """ \\\n'
    with scene(text=text):
        assert run_script()["problem"] == text


def test_every_fact_is_computed():
    with scene(example="meetings"):
        assert all(fact() is not None for fact in FACTS.values())


def test_choices_that_an_edit_overtook_are_dropped():
    with scene(example="ring", removed=(("a", "b"), ("a", "gone")), thresholds={"gone": (1.0,)}):
        assert FACTS["removed_edges"]() == 1


def test_a_weight_file_is_added_below_the_users_text():
    problem = Source("", "0 <= x <= 1 # mine")
    weight = Source("w.smt2", "(declare-const x Real) (declare-const b Bool) (assert (ite b x 2))")
    text = problems.extended(problem, weight, "weight")
    assert text.startswith(problem.text)
    assert wmi(Source("", text)).z_fraction == "5/2"


def test_a_file_too_long_to_write_out_is_kept_as_it_is():
    lets = "".join(f"(let ((x{n + 1} (+ x{n} x{n}))) " for n in range(40))
    file = Source("deep.smt2", f"(declare-const x0 Real) (assert {lets}(< 0 x40 1){')' * 40})")
    assert problems.editable(file) == file.text


def test_warm_up_leaves_a_model_ready():
    problems.model_of.cache_clear()
    warm_up()
    assert problems.model_of.cache_info().currsize == 1
