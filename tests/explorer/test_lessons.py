from pathlib import Path
from string import Template

import pytest
from msgspec.structs import replace

from liftlab.core import InputError
from liftlab.core.files import Source
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.lessons.checks import check, check_file
from liftlab.explorer.lessons.lesson import built_in, load
from liftlab.explorer.lessons.marking import is_met, is_right
from liftlab.explorer.views.text import explained, number

HEAD = 'format = 2\ntitle = "T"\nlab = "refinement"\n[[steps]]\ntext = "Look."\n'


def test_each_lab_has_lessons():
    assert {lesson.lab for lesson in built_in().values()} == set(LABS)


@pytest.mark.parametrize("name", built_in())
def test_a_built_in_lesson_computes_all_that_it_says(name):
    lesson = built_in()[name]
    check(lesson)
    assert any(step.question or step.task for step in lesson.steps)
    for position, step in enumerate(lesson.steps):
        before, after = lesson.scene(position, False), lesson.scene(position, True)
        for text, scene in ((step.text, before), (step.question, before), (step.explanation, after)):
            assert None not in [lesson.fact(fact, scene) for fact in Template(text).get_identifiers()]
        if step.question:
            truth = lesson.fact(step.answer, after)
            assert truth is not None
            assert sum(is_right(each, truth, step.tolerance) for each in step.choices or [number(truth)]) == 1
        if step.task:
            done = [
                all(is_met(lesson, goal, scene, step.tolerance) for goal in step.goals) for scene in (before, after)
            ]
            assert done == [False, True]


@pytest.mark.parametrize(
    "settings",
    [
        'set.refinement.other.name = "path"\nset.refinement.other.parameters.n = 4',
        'set."refinement.other.name" = "path"\nset."refinement.other.parameters" = { n = 4 }',
        'set = { "refinement.other" = { name = "path", parameters = { n = 4 } } }',
        '[steps.set.refinement.other]\nname = "path"\nparameters.n = 4',
    ],
)
def test_a_setting_may_be_written_in_any_way_that_toml_allows(settings):
    lesson = load(Source("own.toml", HEAD + settings))
    check(lesson)
    assert lesson.scene(0, False) == {"refinement.other.name": "path", "refinement.other.parameters": {"n": 4}}


def test_mathematics_takes_facts_and_all_else_stays_text():
    text = r"<b>So \(n = $nodes\) costs $$5"
    lesson = load(Source("own.toml", HEAD + 'set.graph.name = "path"\nset.graph.parameters.n = 1200'))
    scene = lesson.scene(0, False)
    parts = [{"html": "&lt;b&gt;So "}, {"tex": "n = 1{,}200", "display": False}, {"html": " costs $5"}]
    assert lesson.typeset(text, scene) == parts
    assert replace(lesson, format=1).typeset(text, scene) == [{"html": r"&lt;b&gt;So \(n = 1,200\) costs $5"}]


def test_the_manuals_lesson_passes_every_check():
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    source = Source("mckay.toml", manual.split("```toml")[1].split("```")[0])
    check_file(source)
    assert load(source).fact("node_classes", load(source).scene(1, True)) == 3


def test_settings_add_up_and_reset():
    text = HEAD + 'set.refinement.k = 2\nthen.graph.name = "path"\n[[steps]]\ntext = ""\nreset = ["refinement.k"]\n'
    lesson = load(Source("own.toml", text))
    assert lesson.scene(0, False) == {"refinement.k": 2}
    assert lesson.scene(0, True) == {"refinement.k": 2, "graph.name": "path"}
    assert lesson.scene(1, False) == {"graph.name": "path"}


@pytest.mark.parametrize(
    ("tail", "cause"),
    [
        ("set.refinement.kk = 2", "step 1: there is no setting named refinement.kk"),
        ("set.refinement.k = 0", "step 1: refinement.k has a value that does not fit"),
        ("set.app.presenting = true", "not a setting of the Refinement lab"),
        ('reset = ["graph.nam"]', "step 1: there is no setting named graph.nam"),
        ('explanation = "$magic"', "there is no fact named magic; the facts are"),
        ('question = "Why?"', "a question and an answer go together"),
        ("set.refinement.other.nam = 1", "no setting named refinement.other.nam; did you mean refinement.other.name"),
        ('set.graph.name = "path"\nset.graph.parameters.m = 4', "the graph path has no parameter named m; it has n"),
        ('set.graph.name = "path"\nset.graph.parameters.n = "4"', "the parameter n of the graph path cannot be '4'"),
        ("set.refinement.other.parameters.n = 4", "has no parameter named n; it has none"),
        ('set.graph.edits = [{ action = "colour", node = "1" }]', "graph.edits has no key named node"),
        ('question = "?"\nanswer = "nodes"\nchoices = ["few", "many"]', "none of the choices is right"),
        ('task = "Do."', "a task and its goals go together"),
        ('task = "Do."\ngoals = [{ text = "", fact = "nodes" }]', "needs equals, at_least or at_most"),
        ('task = "Do."\ngoals = [{ text = "", fact = "nodes", at_most = "$n" }]', "no fact named n;"),
        ('task = "!"\ngoals = [{ text = "", fact = "nodes", equals = 0 }]\nthen.refinement.k = 2', "misses the goal"),
        ("texts = 1", "unknown field `texts`"),
        ("= 1", "line 6"),
    ],
)
def test_a_faulty_lesson_is_refused_with_the_cause(tail, cause):
    with pytest.raises(InputError, match=f"^own.toml: .*{cause}"):
        check_file(Source("own.toml", HEAD + tail))


@pytest.mark.parametrize(
    ("typed", "truth", "right"),
    [
        *[(typed, 0.5, True) for typed in ("0.5", ".5", "0,5", "1/2", " 50 %", "a half", "≈ 0.5", "p = 1 / 2")],
        *[(typed, 0.5, False) for typed in ("5", "two", "1/0", "nan", "")],
        ("85,400", 85400, True),
        *[(typed, 6, True) for typed in ("6 rounds", "Six", "six rounds.", "in round 6", "k = 6", "6-WL", "6.0")],
        *[(typed, 6, False) for typed in ("sixteen", "6 or 7", "not 6", "> 6", "5, 6", "-6", "six 7", "three three")],
        *[(typed, 1234.56789, True) for typed in ("1,234.57", "1234.6", "1 234.568", "1.23e3", "1234,57")],
        *[(typed, 1234.56789, False) for typed in ("1234.5", "1.2e3", "1,234")],
        *[(typed, "7/8", True) for typed in ("7/8", "0.875", "87.5%", "14/16")],
        ("one hundred and twenty", 120, True),
        ("twenty-one", 21, True),
        ("two thirds", 2 / 3, True),
        ("minus three", -3, True),
        ("1,250", 1250.0, True),
        ("1e999/1e999", 1, False),
        ("true", True, True),
        ("no", True, False),
        ("Long  tree.", "long tree", True),
        ("−4.7", -4.7, True),
        ("Yes", True, True),
        ("1", True, False),
    ],
)
def test_predictions_as_people_type_them(typed, truth, right):
    assert is_right(typed, truth, 1e-6) == right


def test_a_term_explains_itself_once_and_markup_stays_text():
    html = explained("<b>An equitable partition is an equitable partition.")
    assert (html.count("<dfn"), html.startswith("&lt;b&gt;")) == (1, True)
