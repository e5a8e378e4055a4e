from string import Template

import pytest

from liftlab.core import InputError
from liftlab.core.files import Source
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.lessons.lesson import built_in, check, is_right, load
from liftlab.explorer.views.text import explained, number

HEAD = 'title = "T"\nlab = "refinement"\n[[steps]]\ntext = "Look."\n'


def test_each_lab_has_lessons():
    assert {lesson.lab for lesson in built_in().values()} == set(LABS)


@pytest.mark.parametrize("name", built_in())
def test_a_built_in_lesson_computes_all_that_it_says(name):
    lesson = built_in()[name]
    check(lesson)
    assert any(step.question for step in lesson.steps)
    for position, step in enumerate(lesson.steps):
        before, after = lesson.scene(position, False), lesson.scene(position, True)
        for text, scene in ((step.text, before), (step.question, before), (step.explanation, after)):
            assert None not in [lesson.fact(fact, scene) for fact in Template(text).get_identifiers()]
        if step.question:
            truth = lesson.fact(step.answer, after)
            assert truth is not None
            assert sum(is_right(each, truth, step.tolerance) for each in step.choices or [number(truth)]) == 1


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
        ("texts = 1", "unknown field `texts`"),
        ("= 1", "line 5"),
    ],
)
def test_a_faulty_lesson_is_refused_with_the_cause(tail, cause):
    with pytest.raises(InputError, match=f"^own.toml: .*{cause}"):
        load(Source("own.toml", HEAD + tail))


@pytest.mark.parametrize(
    ("typed", "truth", "right"),
    [
        *[(typed, 0.5, True) for typed in ("0.5", ".5", "0,5", "1/2", " 50 %")],
        *[(typed, 0.5, False) for typed in ("5", "half", "1/0", "nan", "")],
        ("85,400", 85400, True),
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
