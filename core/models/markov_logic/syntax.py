"""The syntax of Alchemy's `.mln` and `.db` files."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from liftlab.core.base.wording import counted
from liftlab.core.files import Source
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.model import LARGEST_WEIGHT

Formula = Tree[Token]

_CONSTANT = r""""[^"\n]*"|\w[\w'.-]*"""
_COMMENT = re.compile(r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_DOMAIN = re.compile(r"(\w+)\s*=\s*\{(.*)\}\s*", re.DOTALL)
_RANGE = re.compile(r"\s*(\d{1,15})\s*,\s*\.\.\.\s*,\s*(\d{1,15})\s*")
_WEIGHT = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?=[\s(!])")
_DECLARATION = re.compile(r"(\w[\w'-]*)\s*\(((?:\s*\w+\s*!?\s*,)*\s*\w+\s*!?\s*)\)\s*")
_FACT = re.compile(r"([!?]?)\s*(\w[\w'-]*)\s*\((.*)\)\s*\.?\s*")
_CONSTANTS = re.compile(rf"\s*(?:{_CONSTANT})\s*(?:,\s*(?:{_CONSTANT})\s*)*")
_CONTINUED = re.compile(r"(\^|=>|\sv)\s*$")
_CONTINUING = re.compile(r"\s*(\^|<?=>|v\s+[^\s=])")


@dataclass(frozen=True)
class Rule:
    weight: float
    """Infinite for a hard formula."""
    formula: Formula
    line: int


@dataclass
class Network:
    """What the two files say. A domain maps each constant to its number."""

    domains: dict[str, dict[str, int]] = field(default_factory=dict)
    predicates: dict[str, tuple[str, ...]] = field(default_factory=dict)
    exclusive: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The arguments marked `!`, of which exactly one choice is true."""
    rules: list[Rule] = field(default_factory=list)
    facts: dict[str, dict[tuple[int, ...], str]] = field(default_factory=dict)
    """For each predicate and its arguments: "" (true), "!" (false) or "?" (unknown)."""

    def constant(self, kind: str, name: str) -> int:
        domain = self.domains.setdefault(kind, {})
        return domain.setdefault(name, len(domain))

    def argument_types(self, predicate: str, count: int, source: Source, line: int) -> tuple[str, ...]:
        if predicate not in self.predicates:
            raise source.error(f"the predicate {predicate} is not declared", line)
        if count != len(kinds := self.predicates[predicate]):
            raise source.error(f"{predicate}({', '.join(kinds)}) cannot take {counted(count, 'argument')}", line)
        return kinds


def is_variable(term: str) -> bool:
    return term[0].islower()


def parse_network(source: Source) -> Network:
    network = Network()
    for line, indent, text in _statements(source):
        if _declare_domain(network, text, source, line):
            continue
        if weight := _WEIGHT.match(text):
            if text.endswith("."):
                raise source.error("a formula has a weight or a final full stop (hard), not both", line)
            if abs(float(weight[0])) > LARGEST_WEIGHT:
                raise source.error("this weight is too large; end the formula with a full stop to make it hard", line)
            formula = _parse(text[weight.end() :], source, line, indent + weight.end())
            network.rules.append(Rule(float(weight[0]), formula, line))
        elif text.endswith("."):
            network.rules.append(Rule(math.inf, _parse(text[:-1], source, line, indent), line))
        elif (declared := _DECLARATION.fullmatch(text)) and declared[1] not in network.predicates:
            arguments = [argument.strip() for argument in declared[2].split(",")]
            network.predicates[declared[1]] = tuple(argument.rstrip("! \t") for argument in arguments)
            if marked := tuple(at for at, argument in enumerate(arguments) if argument.endswith("!")):
                network.exclusive[declared[1]] = marked
        else:
            _parse(text, source, line, indent)
            raise source.error("a formula needs a weight before it, or a full stop after it to make it hard", line)
    if not network.predicates:
        raise source.error("no predicate is declared; declare one as in Smokes(person)")
    return network


def add_facts(network: Network, source: Source) -> None:
    for line, _, text in _statements(source):
        if fact := _FACT.fullmatch(text):
            sign, predicate, names = fact[1], fact[2], _constants(fact[3], source, line)
            kinds = network.argument_types(predicate, len(names), source, line)
            arguments = tuple(map(network.constant, kinds, names))
            if network.facts.setdefault(predicate, {}).setdefault(arguments, sign) != sign:
                raise source.error(f"{predicate}({fact[3]}) was given another value before", line)
        elif not _declare_domain(network, text, source, line):
            raise source.error("expected one ground atom, such as Friends(Ann, Ben) or !Smokes(Ann)", line)


def _statements(source: Source) -> Iterator[tuple[int, int, str]]:
    """Each statement with its first line and indent. One runs on inside braces and around a connective."""
    text = _COMMENT.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), source.text)
    held: list[str] = []
    start, in_braces = 0, False
    for number, (line, following) in enumerate(pairwise([*text.split("\n"), ""]), 1):
        if not held and not line.strip():
            continue
        start = start if held else number
        held.append(line)
        bare = re.sub(r'"[^"]*"', '""', line) if '"' in line else line
        in_braces = (in_braces or "{" in bare) and "}" not in bare
        if not in_braces and not _CONTINUED.search(bare) and not _CONTINUING.match(following):
            yield start, len(held[0]) - len(held[0].lstrip()), "\n".join(held).strip()
            held = []
    if held:
        raise source.error("this statement is not finished", start)


def _declare_domain(network: Network, text: str, source: Source, line: int) -> bool:
    if not (domain := _DOMAIN.fullmatch(text)):
        return False
    if span := _RANGE.fullmatch(domain[2]):
        GROUNDINGS.check(int(span[2]) - int(span[1]) + 1, f"The domain {domain[1]}")
        names = [str(value) for value in range(int(span[1]), int(span[2]) + 1)]
    else:
        names = _constants(domain[2], source, line)
    for name in names:
        network.constant(domain[1], name)
    return True


def _constants(text: str, source: Source, line: int) -> list[str]:
    if not _CONSTANTS.fullmatch(text):
        raise source.error("expected constants with commas between them", line)
    return re.findall(_CONSTANT, text)


@cache
def _parser() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr")


def _parse(text: str, source: Source, line: int, offset: int) -> Formula:
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise source.error("the formula ends too early", line + text.count("\n"), None) from None
        found = error.char if isinstance(error, UnexpectedCharacters) else getattr(error, "token", "")
        column = error.column + (offset if error.line == 1 else 0)
        raise source.error(f"unexpected {found} in a formula", line + error.line - 1, column) from None
