"""Partitions as users bring them: a name and a class on each line."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Ints
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.equitable import complete
from liftlab.core.lifting.folding import Partition
from liftlab.core.lifting.notation import find_name

_SEPARATORS = ",;\t "
_LINE = re.compile(r'(.+?)[,;\s]+("[^"]*"|[^,;\s"]+)')
_HEADER = re.compile(r"class|colou?r|block|part|group|cell|cluster|orbit|label", re.IGNORECASE)

Entry = tuple[str, object, int | None]
"""A name, its class, and its line."""


def read_partition(given: Source | Mapping[str, object], ground: Annotated) -> Partition:
    """The names are columns of the LP, with its rows if wanted, or else the variables of the model.

    Whatever is not named stays alone, except that rows are merged by themselves if none is named.
    """
    file = given.name if isinstance(given, Source) else None
    columns, nodes = ground.column_numbers, _numbers(ground.tuples.names if ground.tuples else ())
    entries: list[Entry]
    if isinstance(given, Source):
        entries = list(_entries(given, lambda name: _find(name, columns, nodes) is not None))
    else:
        entries = [(str(name), label, None) for name, label in given.items()]
    if file and entries and _HEADER.fullmatch(str(entries[0][1])) and [e[1] for e in entries].count(entries[0][1]) == 1:
        entries = entries[1:]  # a header, even if a variable has its name
    rows = {} if all(_find(e[0], columns, nodes) for e in entries[1:]) else _numbers(ground.program.row_names)
    first = next((at for at, entry in enumerate(entries) if _find(entry[0], columns, nodes, rows)), len(entries))
    if file and first and _HEADER.search(str(entries[first - 1][1])):
        entries = entries[first:]
    if not entries:
        raise InputError(f"no variable is named; write lines such as {ground.program.column_names[0]},1", file)

    named: tuple[dict[int, object], ...] = {}, {}, {}
    for name, label, line in entries:
        if not (found := _find(name, columns, nodes, rows)):
            example = ground.program.column_names[0]
            raise InputError(
                f"{name[:80]} is no variable or row of this LP, whose names are like {example}", file, line
            )
        if label is None:
            raise InputError(f"{name} has no class after it", file, line)
        if named[found[0]].setdefault(found[1], label) != label:
            raise InputError(f"{name} was put in another class before", file, line)
    by_column, by_node, by_row = named
    if by_column and len(columns) < ground.program.size.variables:
        raise InputError("two variables of this LP have the same name; use node names without commas", file)
    if by_node and (by_column or by_row):
        raise InputError("name either the model's variables or the LP's, not both", file)
    size = ground.program.size
    if ground.tuples and by_node:
        classes = ground.tuples.by_node_classes(_classes(by_node, len(ground.tuples.names))).columns
    else:
        classes = _classes(by_column, size.variables)
    return Partition.of(classes, _classes(by_row, size.constraints)) if by_row else complete(ground.program, classes)


def partition_rows(ground: Annotated, partition: Partition) -> list[tuple[str, object]]:
    """A header, and each column with its class from 1: a table that `read_partition` reads back."""
    return [("variable", "class"), *zip(ground.program.column_names, (partition.columns + 1).tolist(), strict=True)]


def _entries(source: Source, known: Callable[[str], bool]) -> Iterator[Entry]:
    """Names may hold commas, so a line is cut at its last separator. A known name may start as a comment does."""
    for number, line in enumerate(source.text.split("\n"), 1):
        name, _, label = line.rpartition(",")
        text = line.strip().strip(_SEPARATORS)
        if label.isdecimal() and known(_unquoted(name)):
            yield _unquoted(name), label, number
        elif text and not text.startswith("#"):
            match = _LINE.fullmatch(text[:1000])
            yield (_unquoted(match[1]), _label(match[2]), number) if match else (_unquoted(text), None, number)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _label(cell: str) -> str:
    """A spreadsheet may write the class 3 as 3.0."""
    return re.sub(r"^(\d+)\.0+$", r"\1", _unquoted(cell))


def _numbers(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _find(name: str, *tables: Mapping[str, int]) -> tuple[int, int] | None:
    """Which table has the name, and its number there."""
    found = ((at, find_name(name, table)) for at, table in enumerate(tables))
    return next(((at, number) for at, number in found if number is not None), None)


def _classes(labels: Mapping[int, object], count: int) -> Ints:
    classes, numbers = np.arange(count), dict[object, int]()
    for item, label in labels.items():
        classes[item] = numbers.setdefault(label, item)
    return classes
