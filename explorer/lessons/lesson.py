"""A lesson as data: its file format, the scene of each step, and its texts with their facts filled in."""

import re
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
from liftlab.explorer.catalogue import LABS, Lab
from liftlab.explorer.state import document, saved
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.fields import FIELDS
from liftlab.explorer.state.upgrade import Stored, upgraded
from liftlab.explorer.views.text import explained, number

Target = bool | int | float | str
"""What a goal compares its fact with: a value, or "$name" for another fact."""

MATHEMATICS = re.compile(r"(\\\(.*?\\\)|\\\[.*?\\\])")


class Goal(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    fact: str
    equals: Target | None = None
    at_least: Target | None = None
    at_most: Target | None = None

    @property
    def facts(self) -> list[str]:
        targets = (self.equals, self.at_least, self.at_most)
        return [self.fact, *(name for target in targets if (name := fact_named_by(target)))]


def fact_named_by(target: Target | None) -> str | None:
    return target[1:] if isinstance(target, str) and target.startswith("$") else None


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    set: dict[str, object] = {}
    reset: list[str] = []
    question: str = ""
    answer: str = ""
    tolerance: float = 1e-6
    choices: list[str] = []
    task: str = ""
    goals: list[Goal] = []
    may_change: list[str] = []
    then: dict[str, object] = {}
    explanation: str = ""


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    lab: str
    steps: Annotated[list[Step], msgspec.Meta(min_length=1)]
    summary: str = ""
    format: Literal[1, 2] = 1

    @property
    def home(self) -> Lab:
        return LABS[self.lab]

    def by_name(self, table: Mapping[str, object], prefix: str = "") -> Stored:
        """TOML reads `refinement.other.name = …` as nested tables. This gives each setting its whole name again."""
        self.home.module("fields")
        named: Stored = {}
        for key, value in table.items():
            name = prefix + key
            if isinstance(value, dict) and ("." not in name or any(each.startswith(f"{name}.") for each in FIELDS)):
                named |= self.by_name(value, f"{name}.")
            else:
                named[name] = value
        return named

    def scene(self, position: int, answered: bool) -> Values:
        """The lab's settings at a step: all that the steps up to it have set."""
        stored: Stored = {}
        for index, step in enumerate(self.steps[: position + 1]):
            stored = {name: value for name, value in stored.items() if name not in step.reset} | self.by_name(step.set)
            if answered or index < position:
                stored |= self.by_name(step.then)
        return saved.parse_values(upgraded(stored, [self.home]) if self.format == 1 else stored)

    def fact(self, name: str, scene: Values) -> object:
        facts = self.home.facts
        if name not in facts:
            raise InputError(f"there is no fact named {name}; the facts are {', '.join(facts)}")
        with document.viewing(scene):
            return facts[name]()

    def fill(self, text: str, scene: Values, *, as_tex: bool = False) -> str:
        """The text on one line, with each $fact computed."""
        template = Template(re.sub(r"\s+", " ", text))
        facts = {name: number(self.fact(name, scene)) for name in template.get_identifiers()}
        if as_tex:
            facts = {name: value.replace(",", "{,}").replace("−", "-") for name, value in facts.items()}
        return template.safe_substitute(facts)

    def typeset(self, text: str, scene: Values) -> list[dict[str, object]]:
        """The text for the browser: escaped words with their glossary terms, and TeX. Format 1 has only words."""
        text = " ".join(text.split())
        parts: list[dict[str, object]] = []
        for place, part in enumerate(MATHEMATICS.split(text) if self.format > 1 else [text]):
            if place % 2:
                parts.append({"tex": self.fill(part[2:-2], scene, as_tex=True), "display": part.startswith("\\[")})
            elif part:
                parts.append({"html": explained(self.fill(part, scene))})
        return parts


def _parse(source: Source) -> Lesson:
    LESSON_BYTES.check(len(source.text), source.name)
    try:
        lesson = msgspec.convert(tomllib.loads(source.text), Lesson)
    except (ValueError, RecursionError) as error:
        raise source.error(f"this is not a lesson: {error}") from None
    if lesson.lab not in LABS:
        raise source.error(f"there is no lab named {lesson.lab}; the labs are {', '.join(LABS)}")
    return lesson


@cache
def built_in() -> dict[str, Lesson]:
    """The lessons of assets/lessons in order, by name. The number that orders the files is no part of the name."""
    paths = sorted((files("liftlab.assets") / "lessons").iterdir(), key=lambda path: path.name)
    sources = (Source(path.name, path.read_text("utf-8")) for path in paths if path.name.endswith(".toml"))
    return {source.name.removesuffix(".toml").partition("-")[2]: _parse(source) for source in sources}


@lru_cache(maxsize=16)
def load(which: str | Source) -> Lesson:
    if isinstance(which, Source):
        return _parse(which)
    if which not in built_in():
        raise InputError(f"there is no lesson named {which}")
    return built_in()[which]
