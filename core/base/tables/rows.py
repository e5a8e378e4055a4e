"""From text to rows of cells, whether commas, semicolons, tabs, bars or spaces separate them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from liftlab.core.files import Source

SAMPLE = 200
"""The first rows of a file, this many, decide how it is laid out."""
LINES_IN_A_CELL = 50

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_QUOTED = re.compile(r'"[^"]*"')
_FENCE = re.compile(r"```\w*\s*$")
_RULE = re.compile(r"[\s|]*:?-{3,}:?\s*\|[-\s:|]*$")
"""The line under the header of a table in Markdown."""
_DECLARATION = re.compile(r'"?sep=(.)"?\s*$', re.IGNORECASE)
_SPACED_WITH_COMMAS = re.compile(r"[^\s,]+\s+[^\s,]+\s+([-+]?\d+,\d+|\{.*\})\s*$|[^,]*\s#\s")


class Row(NamedTuple):
    line: int
    cells: list[str]


def words(line: str) -> list[str]:
    """Split at white space, except within double quotes."""
    if '"' not in line:
        return line.split()
    return [plain or quoted.replace('""', '"') for quoted, plain in _WORD.findall(line)]


def lines(source: Source, comments: str = "#%") -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    for number, line in enumerate(chain.from_iterable(map(io.StringIO, _pieces(source.text))), start=1):
        if (start := line.lstrip()[:1]) and start not in comments:
            yield number, line


def _pieces(text: str, size: int = 1 << 16) -> Iterator[str]:
    """Whole lines, some at a time, so that a look at the start of a large file costs nothing."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def separator_of(source: Source) -> str | None:
    """The character between the cells, or None for white space."""
    sample = [_QUOTED.sub("q", line) for _, line in islice(lines(source), SAMPLE)]
    if sample and (declared := _DECLARATION.match(sample[0])):
        return declared[1]
    spreadsheet = source.suffix in (".csv", ".tsv")
    # A line with one name says nothing about the separator.
    telling = [line for line in sample if re.search(r"[\t;,|]" if spreadsheet else r"[;,|]|\S\s+\S", line)]
    for separator in "\t;,|":
        holding = [line for line in telling if separator in line]
        if separator == "\t":
            if not spreadsheet and any(len(line.split()) > 1 and "\t" not in line for line in telling[-SAMPLE // 2 :]):
                continue
            holding = [line for line in holding if not re.search(r"[;,]\t", line)]
        if separator == "," and not spreadsheet:
            holding = [line for line in holding if not _SPACED_WITH_COMMAS.match(line.strip())]
        if 2 * len(holding) > len(telling):
            return separator
    return None


def rows(source: Source, separator: str | None, comments: str = "#%", trim: bool = True) -> Iterator[Row]:
    """The rows that hold anything, without empty cells at the end."""
    numbered = lines(source, comments)
    for number, line in numbered:
        if separator is None:
            cells = words(line)
        elif separator == "|" and _RULE.match(line):
            continue
        else:
            if '"' in line and line[0] not in "#%":
                cells = _quoted_cells(number, line, numbered, separator, source, trim)
            else:
                cells = line.removesuffix("\n").split(separator)
            if trim:
                cells = [cell.strip() for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
        if cells and not (number == 1 and _DECLARATION.match(line)) and not (line[0] == "`" and _FENCE.match(line)):
            yield Row(number, cells)


def _quoted_cells(
    number: int, text: str, following: Iterator[tuple[int, str]], separator: str, source: Source, trim: bool
) -> list[str]:
    """A quoted cell may go on over some lines, if it then ends properly."""
    line = text.removesuffix("\n") + "\n"
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=trim or f'{separator} "' in line))
    except (csv.Error, ValueError) as error:
        raise source.error(str(error), number) from None
    if not cells[-1].endswith("\n"):
        return cells
    try:
        further = (more for _, more in islice(following, LINES_IN_A_CELL))
        return next(csv.reader(chain([line], further), delimiter=separator, skipinitialspace=trim, strict=True))
    except csv.Error:
        raise source.error("a quotation mark opens a name and none closes it", number) from None
