"""Format 1 stored a file alone, and guessed how it was meant. Its guess becomes a stated choice, so that saved work
keeps its graph where the reader would now ask, or decide otherwise."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from liftlab.core.base.tables.numbers import is_count, is_number
from liftlab.core.base.tables.table import Table
from liftlab.core.errors import AmbiguityError, InputError, LiftlabError
from liftlab.core.files import Source
from liftlab.core.graphs.formats.adjacency import as_matrix
from liftlab.core.graphs.formats.known import FORMATS, format_of

_TAIL = re.compile(r"(source|src|from|origin|start|tail|sender|parent|von|quelle)(node|vertex)?(id|name)?")
_HEAD = re.compile(r"(target|tgt|dst|dest|destination|to|end|head|receiver|child|nach|ziel)(node|vertex)?(id|name)?")
_EITHER = re.compile(
    r"(node|vertex|id|name|person|friend|user|actor|ego|alter|member|follower|followee|author|gene|protein|city|knoten"
    r"|character|item|first|second|left|right|neighbou?r)(id|name)?[12ab]?"
)
_WEIGHT = re.compile(r"(edge)?(weight|wt|w|value|theta|θ|cost|length|distance|strength|count|capacity|gewicht|poids)s?")
_NODE = re.compile(r"(node|vertex|id|name|label)[ _]?(id|name)?", re.IGNORECASE)
_NO_TABLES = [FORMATS[name] for name in ("mtx", "json", "pajek", "dimacs", "gml", "graph6")]


def settled(file: Source) -> Source:
    """A graph's file, with the choices under which it gives the graph that it gave."""
    with suppress(InputError):
        known = format_of(file)
        if known is FORMATS["graphml"]:
            return replace(file, columns=("id",))
        if known in _NO_TABLES:
            return file
    try:
        table = Table.of(file)
        with suppress(AmbiguityError):
            if as_matrix(table, False):
                return replace(file, format="matrix")
    except LiftlabError:
        return file
    columns = _guessed_columns(table)
    return replace(file, format="edges", header=columns is not None, columns=columns)


def settled_colours(file: Source) -> Source:
    """All the cells after a node's name made its colour."""
    with suppress(InputError):
        table = Table.of(file)
        if table.width > 2 and _NODE.fullmatch(table.sample[0].cells[0]):
            return replace(file, header=True, columns=tuple(str(place + 1) for place in range(table.width)))
    return file


def _guessed_columns(table: Table) -> tuple[str, ...] | None:
    """The ends and the weight, if a row was taken for a header."""
    uses = Counter(cell for row in table.sample for cell in row.cells)
    for index, row in enumerate(table.sample[:20]):
        cells, below = row.cells, replace(table, header=row)
        titles = [re.sub(r"\(.*\)|[\W_]", "", cell[:100].lower()) for cell in cells]
        tails, heads, weights, others = (
            [place for place, title in enumerate(titles) if pattern.fullmatch(title)]
            for pattern in (_TAIL, _HEAD, _WEIGHT, _EITHER)
        )
        ends = [tails[0], heads[0]] if tails and heads else sorted(tails + heads + others)[:2]
        if len(ends) < 2 and index == 0 and _is_indexed(below):
            return ("2", "3", "4")[: len(cells) - 1]
        if len(ends) < 2 and index < 5 and _heads_numbers(below):
            ends = [0, 1]
        if len(ends) == 2 and all(uses[cells[end]] == 1 for end in ends) and not any(map(is_number, cells)):
            if not weights and len(cells) == 3 and ends == [0, 1] and below.is_numeric(2):
                weights = [2]
            weights.sort(key=lambda place: "weight" not in titles[place])
            return tuple(cells[place] or str(place + 1) for place in ends + weights[:1])
        if len(cells) > 1 and cells[0] and uses[cells[0]] > 1:
            break
    return None


def _is_indexed(table: Table) -> bool:
    numbers = [row.cells[0] for row in table.body]
    counted = bool(numbers) and all(map(is_count, numbers)) and len(set(numbers)) == len(numbers)
    square = len(numbers) == len(table.titles) - 1 and all(is_number(cell) for row in table.body for cell in row.cells)
    return counted and not square and not table.titles[0] and len(table.titles) in (3, 4)


def _heads_numbers(table: Table) -> bool:
    titles = table.titles
    if len(titles) not in (2, 3) or not titles[0] or len(table.body) < 2 or len(table.body[0].cells) != len(titles):
        return False
    if len(titles) == 3:
        return table.is_numeric(2) and not re.search(r"\d", titles[2])
    return table.is_numeric(0) and table.is_numeric(1)
