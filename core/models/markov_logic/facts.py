"""Domains and ground atoms as files spell them, and the evidence that they make up."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.models.markov_logic.domains import Domain
from liftlab.core.models.markov_logic.statements import MlnStatement, statements
from liftlab.core.models.markov_logic.weights import NUMBER

Facts: TypeAlias = dict[str, dict[tuple[int, ...], float]]
"""For each predicate and the numbers of its arguments, a prior probability: 1 is true, 0 false and ½ unknown."""
Predicates: TypeAlias = Mapping[str, tuple[str, ...]]
Refusal: TypeAlias = Callable[[str], InputError]

UNKNOWN = 0.5

_CONSTANT = re.compile(r'"[^"\n]*"|[^\s,(){}"]+')
_CONSTANTS = re.compile(rf"\s*(?:(?:{_CONSTANT.pattern})\s*(?:,\s*(?:{_CONSTANT.pattern})\s*)*)?")
_DOMAIN = re.compile(r"(\w+)\s*=\s*\{(.*)\}\s*", re.DOTALL)
_DOTS = re.compile(r"(?<![^\s,])(-?\d{1,15})\s*,?\s*(?:\.\.\.?|…)\s*,?\s*(-?\d{1,15})(?![^\s,])")
_ATOM = r"(\w[\w'-]*)\s*(?:\((.*)\))?"
_FACT = re.compile(rf"(?:({NUMBER})\s+)?([!?]?)\s*{_ATOM}\s*\.?")


def number_named(constant: str) -> float:
    return float(constant) if re.fullmatch(NUMBER, constant) else math.nan


def argument_types(predicates: Predicates, predicate: str, count: int, refusal: Refusal) -> tuple[str, ...]:
    if predicate not in predicates:
        raise refusal(f"the predicate {predicate} is not declared")
    if count != len(types := predicates[predicate]):
        raise refusal(f"{predicate}({', '.join(types)}) cannot take {counted(count, 'argument')}")
    return types


def split_atom(text: str, refusal: Refusal = InputError) -> tuple[str, list[str] | None]:
    """The predicate, and the constants if there are brackets."""
    if not (atom := re.fullmatch(_ATOM, text.strip())):
        raise refusal(f"{text[:80]} is not an atom, such as Friends(Ann, Ben)")
    return atom[1], None if atom[2] is None else _constants(atom[2], refusal)


def _constants(text: str, refusal: Refusal) -> list[str]:
    if not _CONSTANTS.fullmatch(text):
        raise refusal("expected constants with commas between them")
    return _CONSTANT.findall(text)


def declare_domain(domains: dict[str, Domain], statement: MlnStatement) -> bool:
    """Whether this is a statement such as `day = {Sunday, 1, ..., 6}`, whose constants are then added."""
    if not (declared := _DOMAIN.fullmatch(statement.text)):
        return False
    domain, previous = domains.setdefault(declared[1], Domain()), math.nan
    for item in _constants(_DOTS.sub(r"\1..\2", declared[2]), statement.error):
        if span := _DOTS.fullmatch(item):
            if int(span[1]) - previous > 1:
                raise statement.error("a range goes up in steps of one, as in {1, ..., 7}")
            domain.add_range(range(int(span[1]), int(span[2]) + 1))
        elif not item.startswith('"') and (".." in item or "…" in item):
            raise statement.error("a range is of whole numbers, as in {1, ..., 7}")
        else:
            domain.add(item)
        previous = number_named(item)
    return True


def read_facts(source: Source, predicates: Predicates, domains: dict[str, Domain]) -> Facts:
    """The atoms of a `.db` file. Their constants are added to the domains."""
    facts: Facts = {}
    for statement in statements(source):
        if fact := _FACT.fullmatch(statement.text):
            prior, sign, predicate = float(fact[1] or 1), fact[2], fact[3]
            if not 0 <= prior <= 1 or (fact[1] and sign == "?"):
                raise statement.error("the number before an atom is its probability, from 0 to 1")
            value = {"": prior, "!": 1 - prior, "?": UNKNOWN}[sign]
            names = _constants(fact[4] or "", statement.error)
            arguments = _numbered(predicate, names, predicates, domains, statement.error)
            if facts.setdefault(predicate, {}).setdefault(arguments, value) != value:
                raise statement.error(f"{predicate}({fact[4] or ''}) was given another value before")
        elif statement.text.startswith("---"):
            raise statement.error("this file holds several databases, for learning; give one of them")
        elif not declare_domain(domains, statement):
            raise statement.error("expected one ground atom, such as Friends(Ann, Ben) or !Smokes(Ann)")
    return facts


def facts_of(observations: Mapping[Any, object], predicates: Predicates, domains: dict[str, Domain]) -> Facts:
    """The same from a dict. A value is a bool, a probability, or None for unknown."""
    facts: Facts = {}
    for atom, value in observations.items():
        predicate, names = split_atom(str(atom))
        prior = UNKNOWN if value is None else value
        if not (isinstance(prior, int | float | np.integer | np.floating | np.bool_) and 0 <= float(prior) <= 1):
            raise InputError(f"{atom} can be True, False, None (unknown) or a probability, not {str(value)[:40]}")
        arguments = _numbered(predicate, names or [], predicates, domains, InputError)
        facts.setdefault(predicate, {})[arguments] = float(prior)
    return facts


def _numbered(
    predicate: str, names: list[str], predicates: Predicates, domains: dict[str, Domain], refusal: Refusal
) -> tuple[int, ...]:
    types = argument_types(predicates, predicate, len(names), refusal)
    return tuple(domains[kind].add(name) for kind, name in zip(types, names, strict=True))
