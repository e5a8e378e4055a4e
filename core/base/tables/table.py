"""A table's first rows, what their structure says about a header, and the question to ask where it says nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from liftlab.core.base.tables.numbers import is_count, is_number
from liftlab.core.base.tables.rows import SAMPLE, Row, rows, separator_of
from liftlab.core.base.wording import counted, shown
from liftlab.core.errors import AmbiguityError, Question
from liftlab.core.files import Source

TITLE_ROWS = 20
"""A header is looked for in this many rows. Whatever stands above it is skipped."""
ROWS_ASKED_ABOUT = 6
COLUMNS_ASKED_ABOUT = 40


@dataclass(frozen=True)
class Table:
    source: Source
    separator: str | None
    sample: list[Row]
    header: Row | None = None

    @classmethod
    def of(cls, source: Source) -> "Table":
        separator = separator_of(source)
        return cls(source, separator, list(islice(rows(source, separator), SAMPLE)))

    def under(self, header: Row) -> "Table":
        """The table with this header. R and pandas leave out the title above their rows' numbers, which is put back."""
        table = replace(self, header=header)
        if table.body and all(len(row.cells) == len(header.cells) + 1 for row in table.body):
            names, lines = table.column(0), self.source.text.split("\n", table.body[0].line)
            counting = names == [str(number + 1) for number in range(len(names))]
            quoted = lines[table.body[0].line - 1].startswith('"')
            indented = lines[header.line - 1].startswith("  ") and not lines[table.body[0].line - 1].startswith(" ")
            if len(set(names)) == len(names) and (
                ((quoted or indented) and all(map(is_count, names)))
                or (counting and not table.is_numeric(len(header.cells)))
            ):
                return replace(self, header=Row(header.line, ["", *header.cells]))
        return table

    @property
    def titles(self) -> list[str]:
        return self.header.cells if self.header else []

    @cached_property
    def body(self) -> list[Row]:
        """The rows of the sample below the header."""
        return [row for row in self.sample if not self.header or row.line > self.header.line]

    @cached_property
    def width(self) -> int:
        return max((len(row.cells) for row in [*self.body, Row(0, self.titles)]), default=0)

    @property
    def usual_width(self) -> int:
        """That of most rows with more than one cell, the later ones deciding a tie."""
        widths = Counter(len(row.cells) for row in reversed(self.body) if len(row.cells) > 1)
        return max(widths, key=widths.__getitem__, default=1)

    def rows(self) -> Iterator[Row]:
        """All rows below the header, but for its repetitions where files were joined."""
        listed = rows(self.source, self.separator)
        if self.header is None:
            return listed
        line, titles = self.header
        repeats = not any(map(is_number, titles))
        return (row for row in listed if row.line > line and not (repeats and row.cells == titles))

    def column(self, place: int) -> list[str]:
        """The cells of the sample that are filled."""
        return [row.cells[place] for row in self.body if place < len(row.cells) and row.cells[place]]

    def is_numeric(self, place: int) -> bool:
        cells = self.column(place)
        return bool(cells) and all(map(is_number, cells))

    def title(self, place: int) -> str:
        """What a message calls the column."""
        return shown(self.titles[place]) if self.titles[place : place + 1] not in ([], [""]) else f"column {place + 1}"

    def has_header_by_numbers(self, first: Row) -> bool | None:
        """A row is data if it has a number above numbers, and else a header if it has a word above numbers."""
        table = self.under(first)
        above_numbers = [title for place, title in enumerate(table.titles) if title and table.is_numeric(place)]
        if not table.titles[0] and len(table.titles) > 2:  # the corner above the rows' numbers
            return True
        if any(map(is_number, above_numbers)):
            return False
        return True if any(title[0].isalpha() for title in above_numbers) else None

    def header_with_chosen_titles(self) -> Row | None:
        """The row that has the titles by which the source's columns are given, if they are."""
        wanted = {title.casefold() for title in self.source.columns or () if not is_count(title)}
        if not wanted:
            return None
        for row in self.sample[:TITLE_ROWS] if self.source.header is not False else ():
            if wanted <= {cell.casefold() for cell in row.cells}:
                return row
        first = next((row.cells for row in self.sample if len(row.cells) > 1), [])
        missing = sorted(wanted - {cell.casefold() for cell in first}) or sorted(wanted)
        have = ", ".join(map(shown, first[:8]))
        raise self.source.error(f"there is no header with the column {shown(missing[0])}: the first row has {have}")

    def chosen_columns(self) -> list[int]:
        """The source's columns, from 0. Numbers count the columns, unless they can only be titles."""
        chosen = self.source.columns or ()
        folded = [title.casefold() for title in self.titles]
        beyond = [title for title in chosen if is_count(title) and not 1 <= int(title) <= self.width]
        counting = not beyond or any(title not in folded for title in beyond)
        places = []
        for title in chosen:
            if counting and is_count(title) and title not in beyond:
                places.append(int(title) - 1)
            elif title.casefold() in folded:
                places.append(self.titles.index(title) if title in self.titles else folded.index(title.casefold()))
            else:
                cause = f"there is no column {shown(title)}: the table has {counted(self.width, 'column')}, from 1"
                raise self.source.error(cause)
        if places[1:2] == places[:1]:
            raise self.source.error("a column is chosen twice")
        return places

    def question(
        self,
        ask: str,
        advice: str,
        roles: Sequence[str] = (),
        columns: Sequence[int] = (),
        formats: Sequence[tuple[str, str]] = (),
    ) -> AmbiguityError:
        """The refusal that asks how the table is meant. It suggests this table's header, and these columns."""
        first = [*([self.header] if self.header else []), *self.body][:ROWS_ASKED_ABOUT]
        width = min(self.width, max([COLUMNS_ASKED_ABOUT, *(place + 1 for place in columns)]))
        cells = tuple(tuple(cell[:60] for cell in [*row.cells, *[""] * width][:width]) for row in first)
        question = Question(ask, cells, tuple(roles), self.header is not None, tuple(columns), tuple(formats))
        return AmbiguityError(f"{ask} {advice}", self.source.name, first[0].line if first else None, question)
