"""Tables that give each of some known names a value: the colours of nodes, the classes of variables, or labels.

Since the names are known, they show the separator, the column that holds them, and the row where the data starts.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from liftlab.core.base.cells import unguarded
from liftlab.core.base.tables.rows import SAMPLE, Row, rows, separator_of
from liftlab.core.base.tables.table import TITLE_ROWS, Table
from liftlab.core.base.wording import shown
from liftlab.core.errors import InputError
from liftlab.core.files import Source

_NAME_TITLE = re.compile(r"(node|vertex|id|name|label|variable|column|atom|graph)[ _]?(id|name)?|V1", re.IGNORECASE)
_VALUE_TITLES = ("colou?r", "class", "block|part|partition|group|cell|cluster|orbit", "label")
"""In order of preference."""


class NamedValue(NamedTuple):
    name: str
    value: str
    """Empty if the row has none."""
    line: int


def read_values(
    source: Source, known: Callable[[str], bool], count: int, roles: tuple[str, str]
) -> Iterator[NamedValue]:
    """The rows of a table about `count` names, of which `known` tells. `roles` are such as ("Node", "Colour").

    Without a header, the name comes first and the rest of the row is its value. Unknown names are handed on.
    """
    names = _Names(source, known)
    table = max(map(names.table, dict.fromkeys([separator_of(source), None, *",;\t"])), key=names.rows_named)
    if header := _header(table, names, count, roles):
        table = table.under(header)
    name_at, *value_at = _columns(table, names, roles)
    for line, cells in names.rows(table.separator):
        if table.header and line <= table.header.line:
            continue
        if value_at:
            cells += [""] * table.width
            value = [cells[place] for place in value_at]
            if value_at == [len(table.titles) - 1]:
                value = cells[value_at[0] :]
            yield NamedValue(cells[name_at], " ".join(value).strip(), line)
        elif not known(cells[0]) and known(spread := (table.separator or " ").join(cells[:-1])):
            yield NamedValue(spread, cells[-1], line)
        else:
            yield NamedValue(cells[0], " ".join(cells[1:]), line)


@dataclass(frozen=True)
class _Names:
    """Cuts a file into rows so that known names stay whole."""

    source: Source
    known: Callable[[str], bool]

    def rows(self, separator: str | None) -> Iterator[Row]:
        for line, written in rows(self.source, separator, comments="", trim=False):
            if separator is None and "#" in written[2:]:
                del written[written.index("#", 2) :]
            cells: list[str] = []
            for cell in written:
                if (
                    cells
                    and _is_open(cells[-1])
                    and not self.known(cells[-1])
                    and re.search(r"[\])]", "".join(written))
                ):
                    cells[-1] += (separator or " ") + cell.strip()  # as in μ[a,b], typed without quotes
                else:
                    cells.append(unguarded(cell if self.known(unguarded(cell)) else cell.strip()))
            is_comment = cells[0].startswith(("#", "%")) and not self.known(cells[0])
            if any(cells) and not is_comment:
                yield Row(line, cells)

    def table(self, separator: str | None) -> Table:
        with suppress(InputError):  # quotation marks that fit only another separator
            return Table(self.source, separator, list(islice(self.rows(separator), SAMPLE)))
        return Table(self.source, separator, [])

    def rows_named(self, table: Table) -> int:
        return sum(len(row.cells) > 1 and any(map(self.known, row.cells)) for row in table.sample)

    def in_column(self, table: Table, place: int) -> int:
        return sum(map(self.known, set(table.column(place))))


def _is_open(cell: str) -> bool:
    return cell.count("[") + cell.count("(") > cell.count("]") + cell.count(")")


def _value_titles(titles: list[str]) -> Iterator[int]:
    for pattern in _VALUE_TITLES:
        yield from (at for at, title in enumerate(titles) if re.search(rf"(^|[ _])({pattern})s?$", title.lower()))


def _header(table: Table, names: _Names, count: int, roles: tuple[str, str]) -> Row | None:
    """The row above the first known name, unless it could as well be data with a misspelt name."""
    if chosen := table.header_with_chosen_titles():
        return chosen
    if table.source.header is False or not table.sample:
        return None
    name_at = max(range(table.width), key=lambda place: names.in_column(table, place))
    if names.in_column(table, 0) and table.width == 2:
        name_at = 0
    above: list[Row] = []
    for row in table.sample[:TITLE_ROWS]:
        if len(row.cells) > 1 and _NAME_TITLE.fullmatch(row.cells[0]) and any(_value_titles(row.cells)):
            return row
        if any(map(names.known, row.cells[name_at : name_at + 1])):
            break
        above.append(row)
    else:
        above = above[:1] if table.source.header else []
    if not above:
        return table.sample[0] if table.source.header else None
    first, below = above[-1], table.under(above[-1])
    titled = not first.cells[0] or any(map(_NAME_TITLE.fullmatch, first.cells)) or list(_value_titles(first.cells))
    if table.source.header or titled or (len(first.cells) == 1 and len(above[0].cells[0].split()) > 1):
        return first
    if (decided := table.has_header_by_numbers(first)) is not None:
        return first if decided else None
    if len(first.cells) == 1 or first.cells[-1] in below.column(len(first.cells) - 1):
        return None
    if sum(1 for row in names.rows(table.separator) if row.line > first.line) >= count:
        return first  # every name has a row of its own
    ask = f"There is no {roles[0].lower()} {shown(first.cells[0])}. Is this row a header?"
    advice = f'If so, title the columns "{roles[0].lower()}" and "{roles[1].lower()}".'
    raise below.question(ask, advice, roles, [name_at, 1 if name_at == 0 else 0])


def _columns(table: Table, names: _Names, roles: tuple[str, str]) -> list[int]:
    """The column of the names, and those of the value. With none of these, the value is the rest of the row."""
    if table.source.columns is not None:
        if len(chosen := table.chosen_columns()) < 2:
            raise table.source.error(f"choose two columns: the {roles[0].lower()} and the {roles[1].lower()}")
        return chosen
    places = [place for place, title in enumerate(table.titles) if title]
    if len(places) < 2:  # pandas gives no title to its index
        return [0]
    titled = [at for at in places if _NAME_TITLE.fullmatch(table.titles[at]) and names.in_column(table, at)]
    name_at = max(titled or places, key=lambda place: names.in_column(table, place))
    others = [place for place in places if place != name_at]
    if len(others) == 1:
        return [name_at, *others]
    for place in _value_titles(table.titles):
        if place != name_at:
            return [name_at, place]
    ask = f"Which column holds the {roles[1].lower()}: {' or '.join(map(table.title, others[:6]))}?"
    raise table.question(ask, f'Title it "{roles[1].lower()}".', roles, [name_at, others[-1]])
