"""Partitions as users bring them: a name and a class on each line."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.cells import unguarded
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.folding.equitable import with_row_classes
from liftlab.core.lifting.folding.fold import Partition
from liftlab.core.lp.notation import find_name

_SEPARATORS = ",;\t "
_LINE = re.compile(r'(.+?)[,;\s]+("[^"]*"|[^,;\s"]+)')
_HEADER = re.compile(r"class|colou?r|block|part|group|cell|cluster|orbit|label", re.IGNORECASE)
_NAME = re.compile(r"variable|name|node|column|atom", re.IGNORECASE)
_MISSING = re.compile(r"|nan|n/a|#[A-Z/0]+[!?]?", re.IGNORECASE)
_TITLE_ROWS = 20

_Entry = tuple[str, object, int | None]
"""A name, its class, and its line."""


def read_partition(given: Source | Mapping[str, object], ground: Annotated) -> Partition:
    """The names are columns of the LP, with its rows if wanted, or else the variables of the model.

    Whatever is not named stays alone, except that rows are merged by themselves if none is named.
    """
    file = given.name if isinstance(given, Source) else None
    columns, nodes = ground.column_numbers, _numbers(ground.tuples.names if ground.tuples else ())
    entries: list[_Entry]
    if isinstance(given, Source):
        entries = [(unguarded(name), label, line) for name, label, line in _by_header(given) or _entries(given)]
    else:
        entries = [(str(name), label, None) for name, label in given.items()]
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
    return (
        Partition.of(classes, _classes(by_row, size.constraints))
        if by_row
        else with_row_classes(ground.program, classes)
    )


def partition_rows(ground: Annotated, partition: Partition) -> list[tuple[str, object]]:
    """A header, and each column with its class from 1: a table that `read_partition` reads back."""
    return [("variable", "class"), *zip(ground.program.column_names, (partition.columns + 1).tolist(), strict=True)]


def _by_header(source: Source) -> list[_Entry]:
    """The entries of a table whose header calls one column "variable" and one "class", or the like, in any order."""
    lines = source.text.split("\n")
    for start, separator in product(range(min(len(lines), _TITLE_ROWS)), ",;\t"):
        header = [_unquoted(cell.strip()) for cell in lines[start].split(separator)]
        names, labels = ([at for at, cell in enumerate(header) if word.fullmatch(cell)] for word in (_NAME, _HEADER))
        if names and labels:
            width, entries = len(header), list[_Entry]()
            for number, line in enumerate(lines[start + 1 :], start + 2):
                cells = [cell.strip() for cell in next(csv.reader([line[:10_000]], delimiter=separator), [])]
                if any(cells[width:]):  # a name with commas, typed without quotes
                    span = slice(names[0], names[0] + 1 + len(cells) - width)
                    cells[span] = [separator.join(cells[span])]
                if any(cells) and not (line.startswith("#") and len(cells) < width):
                    cells += [""] * width
                    entries.append((cells[names[0]], _label(cells[labels[0]]), number))
            return entries
    return []


def _entries(source: Source) -> Iterator[_Entry]:
    """Names may hold commas, so a line is cut at its last separator."""
    for number, line in enumerate(source.text.split("\n"), 1):
        text = line.strip().strip(_SEPARATORS)
        if text and not text.startswith("#"):
            match = _LINE.fullmatch(text[:1000])
            yield (_unquoted(match[1]), _label(match[2]), number) if match else (_unquoted(text), None, number)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _label(cell: str) -> str | None:
    """None for a missing value. A spreadsheet may write the class 3 as 3.0."""
    label = re.sub(r"^(\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", _unquoted(cell)))
    return None if _MISSING.fullmatch(label) else label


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
