"""Links, files and lessons of format 1 open on the same input and answer, whatever has changed since."""

import json

import pytest

from liftlab.core.files import Source
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.labs.refinement import upgrades
from liftlab.explorer.lessons.checks import check
from liftlab.explorer.lessons.lesson import load
from liftlab.explorer.state import document, saved
from liftlab.explorer.state.upgrade import OldDefault, Replaced, Rewritten, changes
from tests.explorer.meanings import SAMPLES, meanings, plain, recorded
from tests.explorer.states import all_fields

ANSWERS = json.loads((SAMPLES / "1-answers.json").read_text("utf-8"))


def opened(lab, state):
    return saved.from_json(json.dumps({"liftlab": 1, "lab": lab, "state": state})).values


def lab_of(name):
    return next((lab.name for lab in LABS.values() if lab.owns(name)), "refinement")


def of_kind(kind):
    return {key.partition(" ")[2]: value for key, value in recorded(1).items() if key.startswith(f"{kind} ")}


def is_kept(name, value, values):
    """Either the setting has this value still, or a line of its lab's table says what has become of it."""
    for change in changes(LABS.values()):
        if change.name == name and isinstance(change, Rewritten):
            return True
        if change.name == name and isinstance(change, Replaced) and change.old == value:
            return True
    return plain(values.get(name, saved.field_named(name).default)) == plain(value)


def test_examples_lessons_and_facts_keep_their_names_and_content():
    named = {key: value for key, value in recorded(1).items() if not key.startswith(("default ", "choice "))}
    now = meanings()
    assert {key: now.get(key, "gone") for key in named} == named


def test_a_default_that_has_changed_is_written_out():
    all_fields()
    assert not [name for name, was in of_kind("default").items() if not is_kept(name, was, opened(lab_of(name), {}))]


def test_an_old_default_in_a_table_is_the_one_that_format_1_had():
    old = {change.name: change.value for change in changes(LABS.values()) if isinstance(change, OldDefault)}
    had = of_kind("default")
    assert not [name for name, value in old.items() if name in had and plain(value) != had[name]]


def test_every_view_and_choice_still_opens():
    for choice in of_kind("choice"):
        name, _, text = choice.partition(" ")
        value = int(text) if text.isdigit() and name != "lifting.figure" else text
        assert is_kept(name, value, opened(lab_of(name), {name: value})), choice


def test_the_sample_with_every_setting_opens_whole():
    state = json.loads((SAMPLES / "1-work.json").read_text("utf-8"))["state"]
    values, aside = opened("lifting", state), state.pop("aside.work")
    assert not [name for name, value in state.items() if not is_kept(name, value, values)]
    assert aside.items() <= values["aside.work"].items()


def test_the_sample_link_opens():
    link = (SAMPLES / "1-link.txt").read_text().strip()
    state = {"graph.name": "frucht", "refinement.k": 2}
    assert saved.from_link(link) == saved.Saved("refinement", opened("refinement", state))


@pytest.mark.parametrize("sample", ANSWERS, ids=lambda sample: f"{sample['work']['lab']} {sample['work']['state']}")
def test_a_sample_gives_the_answer_that_it_gave(sample):
    work = saved.from_json(json.dumps(sample["work"]))
    with document.viewing(work.values):
        now = {name: LABS[work.lab].facts[name]() for name in sample["facts"]}
    assert now == pytest.approx(sample["facts"])


@pytest.fixture
def changed_lab(monkeypatch):
    table = [
        Replaced("refinement.tab", "pairs", {"refinement.k": 2}),
        OldDefault("refinement.tab", "pairs"),
        OldDefault("refinement.node", "3"),
        Rewritten("refinement.from_one", lambda value, _: {"refinement.count": value - 1}),
    ]
    monkeypatch.setattr(upgrades, "CHANGES", table)
    return {"refinement.k": 2, "refinement.node": "3", "refinement.count": 4}


def own(values):
    return document.within(values, ["refinement"])


def test_a_table_upgrades_work_and_work_set_aside(changed_lab):
    state = {"refinement.from_one": 5}
    values = opened("refinement", state | {"aside.work": state})
    assert own(values) == own(values["aside.work"]) == changed_lab
    assert opened("refinement", {"refinement.node": "7"})["refinement.node"] == "7"


def test_a_table_upgrades_a_lesson_that_names_no_format(changed_lab):
    text = 'title = "T"\nlab = "refinement"\n[[steps]]\ntext = ""\nset.refinement.from_one = 5\n'
    lesson = load(Source("old.toml", text))
    check(lesson)
    assert own(lesson.scene(0, False)) == changed_lab


def test_a_table_leaves_alone_new_work_and_labs_that_were_not_used(changed_lab):
    assert saved.from_json('{"liftlab": 2, "lab": "refinement", "state": {}}').values == {}
    assert own(opened("integration", {})) == {}
