"""Partitions as users bring them: a name and a class on each line."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.tables.values import read_values
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.folding.equitable import with_row_classes
from liftlab.core.lifting.folding.fold import Partition
from liftlab.core.lp.notation import find_name

_MISSING = re.compile(r"|nan|n/a|#[A-Z/0]+[!?]?", re.IGNORECASE)

_Entry = tuple[str, object, int | None]
"""A name, its class, and its line."""


def read_partition(given: Source | Mapping[str, object], ground: Annotated) -> Partition:
    """The names are columns of the LP, with its rows if wanted, or else the variables of the model.

    Whatever is not named stays alone, except that rows are merged by themselves if none is named.
    """
    file = given.name if isinstance(given, Source) else None
    columns, nodes = ground.column_numbers, _numbers(ground.tuples.names if ground.tuples else ())
    entries, rows = _entries(given, columns, nodes), dict[str, int]()
    if not entries or not all(_find(name, columns, nodes) for name, _, _ in entries):
        rows = _numbers(ground.program.row_names)  # which takes long, and is seldom needed
        entries = _entries(given, columns, nodes, rows)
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


def _entries(given: Source | Mapping[str, object], *tables: Mapping[str, int]) -> list[_Entry]:
    if not isinstance(given, Source):
        return [(str(name), label, None) for name, label in given.items()]
    count = min((len(table) for table in tables if table), default=0)
    listed = read_values(given, lambda name: _find(name, *tables) is not None, count, ("Variable", "Class"))
    return [(name, _label(value), line) for name, value, line in listed]


def _label(cell: str) -> str | None:
    """None for a missing value. A spreadsheet may write the class 3 as 3.0."""
    label = re.sub(r"^(\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", cell))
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
