"""A label for each graph of a data set, from a sequence or a file."""

import os
import re
from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from pathlib import PurePath
from typing import Any

import numpy as np

from liftlab.core.base.tables.numbers import is_number
from liftlab.core.base.tables.rows import SAMPLE
from liftlab.core.base.tables.values import read_values
from liftlab.core.base.wording import counted, shown
from liftlab.core.errors import InputError
from liftlab.core.files import Source, read_source
from liftlab.core.graphs.colours import as_array, colour_text

_DECIMAL = re.compile(r"[+-]?(0|[1-9]\d*)(\.\d*)?([eE][+-]\d{1,3})?", re.ASCII)
"""Codes such as 007 and 1e2 stay text."""


def labels_of(given: Any, count: int, files: Sequence[tuple[str, int]] = ()) -> list[Any]:
    """`files` has the name of each file and its number of graphs, if there are several."""
    if isinstance(given, str | os.PathLike | Source):
        return _of_file(read_source(given), count, files)
    if isinstance(given, Mapping | Set) or not hasattr(given, "__len__") or getattr(given, "ndim", 1) == 0:
        raise InputError(f"give the labels as a list or a file, not a {type(given).__name__}")
    if len(given) != count:
        raise InputError(_mismatch(count, len(given)))
    labels = list(map(_plain, as_array(given).tolist() if hasattr(given, "shape") else given))
    if None in labels:
        raise InputError(f"graph number {labels.index(None) + 1} has no label: give it one, or leave the graph out")
    return labels


def own_labels(items: Sequence[Any]) -> list[Any] | None:
    """The `y` of PyTorch Geometric, if each graph has one value or one row of them, and none is missing."""
    if any(getattr(item, "y", None) is None for item in items):
        return None
    targets = [as_array(item.y) for item in items]
    if not all(target.size == 1 or (target.ndim == 2 and len(target) == 1) for target in targets):
        return None
    labels = list(map(_plain, targets))
    return None if None in labels else labels


def _plain(value: Any) -> Any:
    """A value of Python's own, so that equal labels are equal whatever held them. None if it is missing or NaN."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float):
        return None if np.isnan(value) else float(value)
    if hasattr(value, "shape") and as_array(value).dtype.kind in "biufU":
        return _plain(as_array(value).ravel().tolist())
    if isinstance(value, list | tuple):
        row = tuple(map(_plain, value))
        if None in row:
            return None
        return row[0] if len(row) == 1 else row
    return colour_text(value)


def _spelt_alike(labels: Sequence[str]) -> list[str]:
    """In a file, 1, +1 and 1.0 are one label. It keeps the spelling that comes first."""
    firsts: dict[Decimal | str, str] = {}
    spellings = {
        label: firsts.setdefault(Decimal(label) if _DECIMAL.fullmatch(label) else label, label)
        for label in dict.fromkeys(labels)
    }
    return [spellings[label] for label in labels]


def _mismatch(graphs: int, labels: int) -> str:
    return f"the data set has {counted(graphs, 'graph')} and {counted(labels, 'label')}"


def _of_file(source: Source, count: int, files: Sequence[tuple[str, int]]) -> list[str]:
    """A file of several columns is a table of graphs and labels. Spaces part columns only beside numbers or names."""
    lines = [line.strip(" \t,;") for line in source.text.split("\n", SAMPLE)[:SAMPLE]]
    if rows := [cells for line in lines if len(cells := re.split(r"[,;\s]+", line)) > 1]:
        names = _graph_names(count, files)
        keys = {cell for cells in rows for cell in (cells[0], cells[-1]) if cell in names or is_number(cell)}
        if len(keys) >= len(rows) - 1 > 0 or any(re.search("[,;\t]", line) for line in lines):
            return _of_table(source, names, count)
    return labels_by_line(source, count)


def labels_by_line(source: Source, count: int) -> list[str]:
    """One label on each line, perhaps under a title."""
    stripped = (line.strip(' \t,;"') for line in source.text.split("\n"))
    lines = [(number, label) for number, label in enumerate(stripped, 1) if label]
    if len(lines) == count + 1 and not is_number(title := lines[0][1]) and all(title != each for _, each in lines[1:]):
        del lines[0]
    if len(lines) != count:
        raise source.error(_mismatch(count, len(lines)), lines[min(count, len(lines) - 1)][0] if lines else None)
    return _spelt_alike([label for _, label in lines])


def _graph_names(count: int, files: Sequence[tuple[str, int]]) -> dict[str, int]:
    """A graph is known by its number, and if each has a file of its own, by that file's name."""
    if len(files) == count:
        paths = [PurePath(name) for name, _ in files]
        names = {name: place for place, path in enumerate(paths) for name in (path.stem, path.name, str(path))}
        if any(path.stem.isdecimal() for path in paths):
            return names
    else:
        names = {}
    return names | {str(place + 1): place for place in range(count)}


def _of_table(source: Source, names: Mapping[str, int], count: int) -> list[str]:
    labels: dict[int, str] = {}
    for name, label, line in read_values(source, names.__contains__, count, ("Graph", "Label")):
        if name not in names:
            raise source.error(f"there is no graph {shown(name)}: they are numbered from 1 to {count}", line)
        if not label or labels.setdefault(names[name], label) != label:
            raise source.error(f"the graph {shown(name)} needs exactly one label", line)
    if len(labels) < count:
        raise source.error(f"graph number {min(set(range(count)) - labels.keys()) + 1} has no label")
    return _spelt_alike([labels[place] for place in range(count)])
