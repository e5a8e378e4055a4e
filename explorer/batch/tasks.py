"""From files and swept options to tasks. A task carries its whole input, so a worker needs none of the files."""

import hashlib
import math
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from typing import Literal

from liftlab.core.errors import InputError
from liftlab.core.files import Source, read_source, read_sources
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.read import read_graphs
from liftlab.core.limits import TASKS
from liftlab.core.symmetry.data_sets.tu import stem_and_part
from liftlab.explorer.batch.kinds import KINDS, cells

Pairing = Literal["consecutive", "all", "lines"]
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Case:
    label: str
    inputs: tuple[Graph | Source, ...]
    identity: str
    """Changes whenever the inputs do."""


@dataclass(frozen=True)
class Task:
    kind: str
    case: Case
    options: Mapping[str, object]

    @property
    def key(self) -> str:
        """Names the task in the table. It starts with a letter, so that a spreadsheet keeps it as text."""
        return "t" + _digest(repr((self.kind, self.case.label, self.case.identity, sorted(self.options.items()))))

    def __call__(self) -> list[object]:
        started = time.perf_counter()
        return [*cells(self.kind, self.case.inputs, self.options), round(time.perf_counter() - started, 4)]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _identity(source: Source) -> str:
    """The text, and how it is to be read."""
    return f"{source.choices} {source.text}" if source.choices else source.text


def plan(kind: str, sources: Sequence[Source], settings: Sequence[str], pairing: Pairing, directed: bool) -> list[Task]:
    """One task for each case in the files and each combination of the settings' values."""
    swept: dict[str, list[object]] = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        if name not in KINDS[kind].options:
            raise InputError(f"{kind} has no option {name}; it has {', '.join(KINDS[kind].options)}")
        swept[name] = list(dict.fromkeys([*swept.get(name, ()), *_values(kind, name, text)]))
    repeats = math.prod(map(len, swept.values()))
    cases = _cases(kind, list(dict.fromkeys(sources)), pairing, directed, repeats)
    TASKS.check(len(cases) * repeats, "This batch", "Split it.")
    return [
        Task(kind, case, dict(zip(swept, values, strict=True))) for case in cases for values in product(*swept.values())
    ]


def sources_in(path: str) -> list[Source]:
    """The file, or those in a zip file."""
    sources = [_renamed(source, path) for source in read_sources(path)]
    for source in sources:
        if (found := stem_and_part(source.name)) and found[1] == "graph_indicator":
            raise source.error("this is part of a TU data set, which is read by liftlab classify")
    return sources


def _renamed(source: Source, path: str) -> Source:
    """A file under one name however its path is spelt, so that a batch knows its own rows."""
    whole = Path(os.path.abspath(path))
    name = whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole
    return replace(source, name=str(name) + source.name.removeprefix(path))


def _values(kind: str, name: str, text: str) -> list[object]:
    """A list such as 1,2,4, or numbers from first to last such as 0:1:0.25. Paths and predicates are taken whole."""
    wanted = KINDS[kind].options[name]
    if wanted is Source:
        return [_renamed(read_source(text), text)]
    if name == "query":
        return [text]
    try:
        if wanted is bool:
            return [_TRUTH[word.strip().lower()] for word in text.split(",")]
        if ":" not in text:
            return [wanted(word.strip()) for word in text.split(",")]
        first, last, step = (Fraction(repr(float(word))) for word in (*text.split(":"), "1")[:3])
        count = (last - first) // step + 1
        if count < 1 or text.count(":") > 2:
            raise ValueError
    except (ValueError, KeyError, ZeroDivisionError):
        example = "true,false" if wanted is bool else "1,2,4 or first:last:step"
        raise InputError(f"{name}={text} cannot be read: give values such as {example}") from None
    TASKS.check(count, f"{name}={text}", "Take larger steps.")
    if wanted is not float and (first.denominator, step.denominator) != (1, 1):
        raise InputError(f"{name} takes whole numbers, not {text}")
    return [wanted(first + step * index) for index in range(count)]


def _cases(kind: str, sources: Sequence[Source], pairing: Pairing, directed: bool, repeats: int) -> list[Case]:
    takes = KINDS[kind].takes
    if takes == "file":
        return [Case(source.name, (source,), _digest(_identity(source))) for source in sources]
    if takes == "pair" and pairing == "lines":
        return [case for source in sources for case in _listed_pairs(source)]
    graphs = [case for source in sources for case in _graphs(source, directed)]
    if takes == "graph":
        return graphs
    if len(graphs) < 2 or (pairing == "consecutive" and len(graphs) % 2):
        raise InputError(f"there are {len(graphs):,} graph(s), which do not make pairs; see --pairs")
    if pairing == "all":
        TASKS.check(math.comb(len(graphs), 2) * repeats, "Comparing all pairs", "Split the files.")
    pairs = combinations(graphs, 2) if pairing == "all" else zip(graphs[::2], graphs[1::2], strict=True)
    return [Case(f"{a.label} / {b.label}", a.inputs + b.inputs, a.identity + b.identity) for a, b in pairs]


def _graphs(source: Source, directed: bool) -> Iterator[Case]:
    graphs, identity = read_graphs(source, directed), _digest(f"{directed} {_identity(source)}")
    for number, graph in enumerate(graphs, 1):
        label = f"{source.name} #{number}" if len(graphs) > 1 else source.name
        yield Case(label, (graph.as_directed() if directed else graph,), identity)


def _listed_pairs(source: Source) -> Iterator[Case]:
    """Each line ends in two graphs in graph6 or sparse6, after an optional label."""
    for number, line in enumerate(source.text.split("\n"), 1):
        if not (words := line.split()) or line.lstrip().startswith("#"):
            continue
        if len(words) < 2:
            raise source.error("a line must end in two graphs in graph6", number)
        label = " ".join([f"{source.name} line {number}", *words[:-2]])
        yield Case(label, tuple(Source("pair.g6", word) for word in words[-2:]), _digest(line))
