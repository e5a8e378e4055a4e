"""What a lecturer's lesson is checked for when its file is opened, so that no fault waits for the lecture."""

from collections.abc import Iterator
from difflib import get_close_matches
from string import Template

import msgspec

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.gallery import GALLERY
from liftlab.explorer.lessons.lesson import Lesson, Step, load
from liftlab.explorer.lessons.marking import is_met, is_right
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.fields import FIELDS
from liftlab.explorer.state.upgrade import Stored, changes
from liftlab.explorer.views.text import number


def check_file(source: Source) -> None:
    lesson = load(source)
    try:
        check(lesson)
    except InputError as error:
        raise source.error(error.cause) from None


def check(lesson: Lesson) -> None:
    """Refuse what would fail or be ignored, and a question or a task that cannot come out right."""
    for position, step in enumerate(lesson.steps):
        try:
            _check_keys(step)
            _check_facts(lesson, step)
            for name in [*step.reset, *step.may_change]:
                _check_name(lesson, name)
            for answered, table in ((False, step.set), (True, step.then)):
                _check_settings(lesson, lesson.by_name(table), position, answered)
            _check_outcome(lesson, step, lesson.scene(position, True))
        except InputError as error:
            raise InputError(f"step {position + 1}: {error}") from None


def _check_keys(step: Step) -> None:
    if bool(step.question) != bool(step.answer):
        raise InputError("a question and an answer go together")
    if bool(step.task) != bool(step.goals):
        raise InputError("a task and its goals go together")
    if step.question and step.task:
        raise InputError("a step has a question or a task, not both")
    if step.choices and not step.question:
        raise InputError("choices need a question")
    for goal in step.goals:
        if goal.equals is None and goal.at_least is None and goal.at_most is None:
            raise InputError(f"the goal on {goal.fact} needs equals, at_least or at_most")


def _check_facts(lesson: Lesson, step: Step) -> None:
    texts = [step.text, step.question, step.task, step.explanation, *(goal.text for goal in step.goals)]
    named = {*Template(" ".join(texts)).get_identifiers(), step.answer}
    named.update(name for goal in step.goals for name in goal.facts)
    if unknown := named - {"", *lesson.home.facts}:
        raise InputError(f"there is no fact named {min(unknown)}; the facts are {', '.join(lesson.home.facts)}")


def _check_name(lesson: Lesson, name: str) -> None:
    lab = lesson.home
    lab.module("fields")
    known = [each for each in FIELDS if lab.owns(each)]
    if name in known or (lesson.format == 1 and name in {change.name for change in changes([lab])}):
        return
    if not lab.owns(name):
        raise InputError(f"{name} is not a setting of the {lab.title} lab")
    hint = "".join(f"; did you mean {near}?" for near in get_close_matches(name, known, 1))
    raise InputError(f"there is no setting named {name}{hint}")


def _check_settings(lesson: Lesson, settings: Stored, position: int, answered: bool) -> None:
    for name in settings:
        _check_name(lesson, name)
    scene = lesson.scene(position, answered)
    for name, given in settings.items():
        for key in _ignored_keys(given, msgspec.to_builtins(scene.get(name))):
            raise InputError(f"{name} has no key named {key}")
        if name.endswith(".parameters"):
            _check_parameters(name.removesuffix(".parameters"), scene)


def _ignored_keys(given: object, kept: object) -> Iterator[str]:
    if isinstance(given, dict) and isinstance(kept, dict):
        yield from (key for key in given if key not in kept)
    elif isinstance(given, list) and isinstance(kept, list | tuple):
        for pair in zip(given, kept, strict=False):
            yield from _ignored_keys(*pair)


def _check_parameters(picker: str, scene: Values) -> None:
    graph = scene.get(f"{picker}.name", FIELDS[f"{picker}.name"].default)
    parameters = GALLERY[graph].parameters if isinstance(graph, str) and graph in GALLERY else {}
    for name, value in msgspec.convert(scene.get(f"{picker}.parameters", {}), dict[str, int | str]).items():
        if name not in parameters:
            offered = ", ".join(parameters) or "none"
            raise InputError(f"the graph {graph} has no parameter named {name}; it has {offered}")
        values = parameters[name].values
        if type(value) is not type(parameters[name].default) or value not in values:
            allowed = f"{values[0]} to {values[-1]:,}" if isinstance(values, range) else ", ".join(map(str, values))
            raise InputError(f"the parameter {name} of the graph {graph} cannot be {value!r}; it takes {allowed}")


def _check_outcome(lesson: Lesson, step: Step, after: Values) -> None:
    if step.choices:
        truth = lesson.fact(step.answer, after)
        if not any(is_right(choice, truth, step.tolerance) for choice in step.choices):
            raise InputError(f"none of the choices is right: {step.answer} is {number(truth)}")
    for goal in step.goals:
        if step.then and not is_met(lesson, goal, after, step.tolerance):
            raise InputError(f"the solution under `then` misses the goal on {goal.fact}")
