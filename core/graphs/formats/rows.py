"""From text to rows of cells, whether commas, semicolons, tabs, bars or spaces separate them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from liftlab.core.files import Source

SAMPLE = 200
"""The first rows of a file, this many, decide how it is laid out."""

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_QUOTED = re.compile(r'"[^"]*"')
_FENCE = re.compile(r"```\w*\s*$")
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
    for number, line in enumerate(io.StringIO(source.text), start=1):
        if (start := line.lstrip()[:1]) and start not in comments:
            yield number, line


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


def rows(source: Source, separator: str | None) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed and without empty cells at the end."""
    for number, line in lines(source):
        if separator is None:
            cells = words(line)
        else:
            cells = [cell.strip() for cell in _cells(line, separator, source, number)]
            while cells and not cells[-1]:
                cells.pop()
        if cells and not (number == 1 and _DECLARATION.match(line)) and not (line[0] == "`" and _FENCE.match(line)):
            yield Row(number, cells)


def _cells(line: str, separator: str, source: Source, number: int) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    try:
        cells = next(csv.reader([line.rstrip("\n") + "\n"], delimiter=separator, skipinitialspace=True))
    except (csv.Error, ValueError) as error:
        raise source.error(str(error), number) from None
    if cells[-1].endswith("\n"):
        raise source.error("a quotation mark opens a name and none closes it on this line", number)
    return cells
