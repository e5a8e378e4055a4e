"""A lesson as data: its file format, the scene of each step, and the marking of predictions."""

import math
import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from string import Template
from typing import Annotated, Literal

import msgspec

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.limits import LESSON_BYTES
from liftlab.explorer.catalogue import LABS
from liftlab.explorer.state import document, saved
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.upgrade import upgraded
from liftlab.explorer.views.text import number


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    set: dict[str, object] = {}
    reset: list[str] = []
    question: str = ""
    answer: str = ""
    tolerance: float = 1e-6
    choices: list[str] = []
    then: dict[str, object] = {}
    explanation: str = ""


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    lab: str
    steps: Annotated[list[Step], msgspec.Meta(min_length=1)]
    summary: str = ""
    format: Literal[1, 2] = 1

    def scene(self, position: int, answered: bool) -> Values:
        """The lab's settings at a step: all that the steps up to it have set."""
        stored: dict[str, object] = {}
        for index, step in enumerate(self.steps[: position + 1]):
            stored = {name: value for name, value in stored.items() if name not in step.reset} | _by_name(step.set)
            if answered or index < position:
                stored |= _by_name(step.then)
        return saved.parse_values(upgraded(stored, [LABS[self.lab]]) if self.format == 1 else stored)

    def fact(self, name: str, scene: Values) -> object:
        with document.viewing(scene):
            return LABS[self.lab].facts[name]()

    def fill(self, text: str, scene: Values) -> str:
        """The text as one paragraph, with each $fact computed."""
        template = Template(" ".join(text.split()))
        return template.safe_substitute({name: number(self.fact(name, scene)) for name in template.get_identifiers()})


def _by_name(table: Mapping[str, object]) -> dict[str, object]:
    """TOML reads `graph.name = …` as a table `graph` that holds `name`."""
    named: dict[str, object] = {}
    for key, value in table.items():
        if "." not in key and isinstance(value, dict):
            named |= {f"{key}.{name}": inner for name, inner in value.items()}
        else:
            named[key] = value
    return named


def _parse(source: Source) -> Lesson:
    LESSON_BYTES.check(len(source.text), source.name)
    try:
        lesson = msgspec.convert(tomllib.loads(source.text), Lesson)
    except (ValueError, RecursionError) as error:
        raise source.error(f"this is not a lesson: {error}") from None
    if lesson.lab not in LABS:
        raise source.error(f"there is no lab named {lesson.lab}; the labs are {', '.join(LABS)}")
    return lesson


def check(lesson: Lesson) -> None:
    """Refuse a lesson that names an unknown setting or fact, or gives a setting a value that does not fit."""
    lab = LABS[lesson.lab]
    for position, step in enumerate(lesson.steps, 1):
        try:
            if bool(step.question) != bool(step.answer):
                raise InputError("a question and an answer go together")
            quoted = Template(f"{step.text} {step.question} {step.explanation}").get_identifiers()
            if unknown := {*quoted, step.answer} - {"", *lab.facts}:
                raise InputError(f"there is no fact named {min(unknown)}; the facts are {', '.join(lab.facts)}")
            for name in step.reset:
                saved.field_named(name)
            for answered, settings in ((False, _by_name(step.set)), (True, _by_name(step.then))):
                lesson.scene(position - 1, answered)
                if foreign := [name for name in settings if not lab.owns(name)]:
                    raise InputError(f"{foreign[0]} is not a setting of the {lab.title} lab")
        except InputError as error:
            raise InputError(f"step {position}: {error}") from None


@cache
def built_in() -> dict[str, Lesson]:
    """The lessons of assets/lessons in order, by name. The number that orders the files is no part of the name."""
    paths = sorted((files("liftlab.assets") / "lessons").iterdir(), key=lambda path: path.name)
    sources = (Source(path.name, path.read_text("utf-8")) for path in paths if path.name.endswith(".toml"))
    return {source.name.removesuffix(".toml").partition("-")[2]: _parse(source) for source in sources}


@lru_cache(maxsize=16)
def load(which: str | Source) -> Lesson:
    if isinstance(which, str):
        if which not in built_in():
            raise InputError(f"there is no lesson named {which}")
        return built_in()[which]
    lesson = _parse(which)
    try:
        check(lesson)
    except InputError as error:
        raise which.error(error.cause) from None
    return lesson


def is_right(prediction: str, truth: object, tolerance: float) -> bool:
    """Numbers may be typed as 0.5, 1/2 or 50%; anything else must match in all but letter case."""
    if isinstance(truth, bool) or not isinstance(truth, int | float):
        return prediction.strip().casefold() == number(truth).casefold()
    typed = prediction.replace("−", "-").replace(" ", "")
    typed = typed.replace(",", "" if isinstance(truth, int) or "." in typed else ".")
    above, _, below = typed.removesuffix("%").partition("/")
    try:
        value = float(above) / float(below or 1) / (100 if typed.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        return False
    return math.isclose(value, truth, rel_tol=0, abs_tol=tolerance)
