"""Bayesian networks in BIF and XMLBIF, the interchange formats of Cozman's JavaBayes."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.base.wording import counted
from liftlab.core.files import Source
from liftlab.core.limits import TABLE_ENTRIES
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import FactorGraph, assemble
from liftlab.core.models.uai import LARGEST_ARITY

_ROUNDED = 0.02
"""Published tables are rounded, but a row that misses 1 by more than this is wrong or in the wrong order."""
_IGNORED = re.compile(
    r'("[^"\n]*")|(?<![^\s;{}])//.*|/\*(?s:.*?)\*/|(?:(?<=[;{}\n])|^)[ \t]*property\s(?:"[^"]*"|[^;"])*+;'
)
_BLOCK = re.compile(r"\s*+(network|variable|probability)\b([^{}]*+)\{((?:[^{}]++|\{[^{}]*+\})*+)\}")
_STATES = re.compile(r"\s*type\s+discrete\s*\[\s*(\d{1,9})\s*\]\s*\{([^{}]*)\}\s*;?\s*")
_ENTRY = re.compile(r"\s*(?:(table|default)\b|\((.*)\))([^()]*)", re.DOTALL)
_WORD = re.compile(r'"([^"]*)"|([^\s,|"]+)')
_PHRASE = re.compile(r"[(\[][^,()\[\]]*+,[^,()\[\]]*+[)\]]|[^\s,|][^,|]*+")
"""pgmpy quotes no names, and writes `very low` or the interval `(0, 1]` between commas."""

States = dict[str, list[str]]


@dataclass(frozen=True)
class _Conditional:
    """The table has an axis for each parent, and then one for the child."""

    scope: list[str]
    table: Floats
    line: int | None = None


def read_bif(source: Source) -> FactorGraph:
    blocks = list(_blocks(source))
    states: States = {}
    for kind, head, body, line in blocks:
        if kind == "variable":
            name = head.strip().strip('"')
            if (own := _declared_states(body)) is None:
                raise source.error(f"{name[:40]} needs its states, such as: type discrete [ 2 ] {{ yes, no }};", line)
            _declare(states, name, own, source, line)
    tables = [_bif_table(source, states, *block[1:]) for block in blocks if block[0] == "probability"]
    return _network(source, "BIF", states, tables)


def _blocks(source: Source) -> Iterator[tuple[str, str, str, int]]:
    """The kind, head, body and line of each block, without comments and properties."""
    text = _IGNORED.sub(lambda found: found[1] or "\n" * found[0].count("\n"), source.text).rstrip()
    at, line = 0, 1
    while block := _BLOCK.match(text, at):
        yield block[1], block[2], block[3], line + text.count("\n", at, block.start(1))
        at, line = block.end(), line + block[0].count("\n")
    if rest := text[at:].lstrip():
        line += text.count("\n", at, len(text) - len(rest))
        raise source.error("a whole block is needed here: network, variable or probability, and then { … }", line)


def _names(text: str, fit: Callable[[list[str]], bool]) -> list[str]:
    """The words of a list, unless only what stands between its commas fits."""
    words = [quoted or plain for quoted, plain in _WORD.findall(text)]
    if fit(words):
        return words
    phrases = [phrase.strip() for phrase in _PHRASE.findall(text)]
    return phrases if fit(phrases) else words


def _declared_states(body: str) -> list[str] | None:
    if not (declared := _STATES.fullmatch(body)):
        return None
    count = int(declared[1])
    own = _names(declared[2], lambda names: len(names) == count)
    return own if len(own) == count else None


def _bif_table(source: Source, states: States, head: str, body: str, line: int) -> _Conditional:
    """A row is given for some states of the parents, or by default. A whole table has the child changing slowest."""
    listed = head.strip().removeprefix("(").removesuffix(")")
    child, *parents = _names(listed, lambda names: all(name in states for name in names)) or [""]

    def are_states(given: list[str]) -> bool:
        return len(given) == len(parents) and all(s in states[p] for s, p in zip(given, parents, strict=True))

    shape = _shape(source, states, [*parents, child], line)
    table, default = np.full(shape, np.nan), None
    for text in filter(str.strip, body.split(";")):
        if not (entry := _ENTRY.fullmatch(text)):
            raise source.error(f"the table of {child} has an entry that cannot be read: {text.strip()[:40]}", line)
        if entry[1] == "table":
            numbers = _probabilities(source, entry[3], table.size, child, line)
            table = np.moveaxis(numbers.reshape(shape[-1], *shape[:-1]), 0, -1)
        elif entry[1] == "default":
            default = _probabilities(source, entry[3], shape[-1], child, line)
        else:
            if not are_states(given := _names(entry[2], are_states)):
                raise source.error(f"({entry[2][:60]}) is not a state for each parent of {child}", line)
            row = tuple(states[parent].index(state) for state, parent in zip(given, parents, strict=True))
            table[row] = _probabilities(source, entry[3], shape[-1], child, line)
    if default is not None:
        table = np.where(np.isnan(table), default, table)
    if np.isnan(table).any():
        raise source.error(f"the table of {child} leaves out some states of its parents", line)
    return _Conditional([*parents, child], table, line)


def read_xmlbif(source: Source) -> FactorGraph:
    """A table has the child changing fastest, and then the last parent."""
    try:
        root = ElementTree.fromstring(re.sub(r"^\s*<\?xml[^>]*>", "", source.text))
    except ElementTree.ParseError as error:
        raise source.error(f"this is not valid XML: {str(error).partition(':')[0]}", error.position[0]) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].upper()

    def texts(parent: ElementTree.Element, *tags: str) -> list[str]:
        return [(child.text or "").strip() for child in parent if child.tag in tags]

    states: States = {}
    for variable in root.iter("VARIABLE"):
        name = "".join(texts(variable, "NAME"))
        if variable.get("TYPE", "nature").lower() in ("decision", "utility"):
            raise source.error(f"{name[:40]} is a decision or a utility, and influence diagrams are not read")
        _declare(states, name, texts(variable, "OUTCOME", "VALUE"), source)
    tables = []
    for definition in (*root.iter("DEFINITION"), *root.iter("PROBABILITY")):
        scope = [*texts(definition, "GIVEN"), "".join(texts(definition, "FOR"))]
        shape = _shape(source, states, scope)
        numbers = _probabilities(source, " ".join(texts(definition, "TABLE")), math.prod(shape), scope[-1])
        tables.append(_Conditional(scope, numbers.reshape(shape)))
    return _network(source, "XMLBIF", states, tables)


def _declare(states: States, name: str, own: list[str], source: Source, line: int | None = None) -> None:
    if name in states:
        raise source.error(f"the variable {name[:40]} is declared twice", line)
    if not own or len(set(own)) < len(own):
        raise source.error(f"the variable {name[:40]} needs states with distinct names", line)
    states[name] = own


def _shape(source: Source, states: States, scope: Sequence[str], line: int | None = None) -> tuple[int, ...]:
    for name in scope:
        if name not in states:
            raise source.error(f'a table is about "{name[:40]}", which is not a declared variable', line)
    if len(set(scope)) < len(scope) or len(scope) > LARGEST_ARITY:
        raise source.error(f"the table of {scope[-1]} needs distinct variables, and at most {LARGEST_ARITY}", line)
    shape = tuple(len(states[name]) for name in scope)
    TABLE_ENTRIES.check(math.prod(shape), f"The table of {scope[-1]}")
    return shape


def _probabilities(source: Source, text: str, count: int, child: str, line: int | None = None) -> Floats:
    words = text.replace(",", " ").split()
    if len(words) != count:
        raise source.error(f"the table of {child} needs {counted(count, 'number')} where it has {len(words):,}", line)
    try:
        numbers = np.array(words, np.float64)
    except ValueError:
        raise source.error(f"the table of {child} holds something that is not a number", line) from None
    if not ((numbers >= 0) & (numbers <= 1 + _ROUNDED)).all():
        raise source.error(f"the table of {child} holds a number that is not a probability", line)
    return numbers


def _network(source: Source, dialect: str, states: States, conditionals: Sequence[_Conditional]) -> FactorGraph:
    numbers, defined, parts = {name: number for number, name in enumerate(states)}, set[str](), []
    TABLE_ENTRIES.check(sum(each.table.size for each in conditionals), source.name)
    for each in conditionals:
        child, totals = each.scope[-1], each.table.sum(axis=-1).ravel()
        if child in defined:
            raise source.error(f"{child} has a second table", each.line)
        if (wrong := totals[abs(totals - 1) > _ROUNDED]).size:
            raise source.error(f"the probabilities of {child} add up to {wrong[0]:.4g}, not to 1", each.line)
        defined.add(child)
        with np.errstate(divide="ignore"):
            parts.append(Factors.sharing(np.array([[numbers[name] for name in each.scope]]), np.log(each.table)))
    if missing := [name for name in states if name not in defined]:
        raise source.error(f"{missing[0][:40]} has no table of probabilities; the file may be cut short")
    if not states:
        raise source.error("the network has no variables")
    model = assemble(list(states), np.array([len(own) for own in states.values()]), parts)
    reading = f"a Bayesian network in {dialect}, of {counted(len(states), 'variable')}"
    return replace(model, state_names=tuple(map(tuple, states.values())), reading=reading)
