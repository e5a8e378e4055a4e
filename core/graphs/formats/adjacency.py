"""Adjacency matrices as tables, with or without names, and as rows of digits."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from liftlab.core.base.tables.numbers import is_number, number
from liftlab.core.base.tables.rows import Row, lines
from liftlab.core.base.tables.table import Table
from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder
from liftlab.core.graphs.graph import Graph, undirected_if_symmetric
from liftlab.core.graphs.matrices import of_dense
from liftlab.core.graphs.plain import is_plainly_a_matrix
from liftlab.core.graphs.wording import with_reading


def read_matrix(source: Source, directed: bool) -> list[Graph]:
    if (graph := as_matrix(Table.of(source), directed)) is None:
        raise source.error("this is no square table of numbers, with perhaps the nodes' names above and beside it")
    return [graph]


def as_matrix(table: Table, directed: bool) -> Graph | None:
    """The table as a matrix, or None if it has not the shape of one."""
    sample = table.sample
    while len(sample) > 1 and len(sample[0].cells) == 1 and not is_number(sample[0].cells[0]):
        sample = sample[1:]  # a title
    if len(sample) < 2:
        return None
    (top, first), second = sample[0], sample[1].cells
    if len(sample) > len(first) + 1 or not all(is_number(cell) or not cell for cell in second[1:]):
        return _roughly_named(table, sample, directed)
    below = [row for row in table.rows() if row.line > top]
    side, beside = [row.cells[0] for row in below], [Row(line, cells[1:]) for line, cells in below]
    titles = first[-len(side) :]
    # The corner above the rows' names is a word or an empty cell, or is left out, as R writes it.
    cornered = not is_number(first[0]) if len(first) > len(side) else len(second) > len(first)
    if cornered and len(first) - len(side) in (0, 1) and len(set(side)) == len(side) > 1:
        if sorted(titles) == sorted(side):
            by_name = dict(zip(side, beside, strict=True))
            return _filled(table, titles, [by_name[title] for title in titles], directed)
        if all(re.fullmatch(rf"[VX]{at}", title) for at, title in enumerate(titles, 1)) and _is_square(table, beside):
            return _filled(table, side, beside, directed)
    if len(first) == len(side) and all(first) and len(set(first)) == len(first) and _is_square(table, below):
        return _filled(table, first, below, directed)
    if len(first) == len(below) + 1 and _is_square(table, [sample[0], *below]):
        return _filled(table, range(len(first)), [sample[0], *below], directed)
    if len(first) > 4 and all(map(is_number, first)):
        cause = f"an adjacency matrix must be square, and this has {len(below) + 1} rows of {len(first)} numbers"
        raise table.source.error(f"{cause}. If each row is an edge, say which columns to use (--columns)", top)
    return _roughly_named(table, sample, directed)


def _roughly_named(table: Table, sample: list[Row], directed: bool) -> Graph | None:
    """A wide table whose rows are mostly named after its columns is a matrix: read it, or say what is amiss."""
    top, (corner, *titles) = sample[0]
    folded = [title.casefold() for title in titles]
    matched = {row.cells[0].casefold() for row in sample[1:]}.intersection(folded)
    if len(titles) < 4 or is_number(corner) or len(matched) < max(3, len(sample) / 2):
        return None
    body: dict[str, Row] = {}
    for row in table.rows():
        if row.line > top and (body.setdefault(name := row.cells[0].casefold(), row) != row or name not in folded):
            cause = f"the matrix has no column of its own for the row {shown(row.cells[0])}"
            raise table.source.error(cause, row.line)
    for title, name in zip(titles, folded, strict=True):
        if name not in body or folded.count(name) > 1:
            raise table.source.error(f"the matrix has no row of its own for the column {shown(title)}", top)
    ordered = [body[name] for name in folded]
    names = [row.cells[0] for row in ordered]
    return _filled(table, names, [Row(line, cells[1:]) for line, cells in ordered], directed)


def _is_square(table: Table, rows: list[Row]) -> bool:
    """Whether these rows are a matrix. Two or three of them may be edges as well."""
    n, cells = len(rows), [row.cells for row in rows]
    if n > 3 or table.source.format == "matrix":
        return len(cells[0]) == n and all(map(is_number, cells[0]))
    if n < 3 or any(len(row) != 3 or not all(map(is_number, row)) for row in cells):
        return False
    values = np.array([[number(cell, decimal_comma=True) for cell in row] for row in cells])
    if is_plainly_a_matrix(values):
        return True
    if values.diagonal().any() and (values[:, :2] % 1 == 0).all() and (values[:, 2].all() or (values == 0).sum() < 4):
        return False
    formats = [("matrix", "An adjacency matrix"), ("edges", "Three weighted edges")]
    advice = "Say --format matrix or --format edges."
    raise table.question("Is this an adjacency matrix, or three weighted edges?", advice, formats=formats)


def _filled(table: Table, names: Sequence[str] | range, rows: list[Row], directed: bool) -> Graph:
    builder = Builder(table.source, decimal_comma=table.separator == ";")
    for tail, (line, cells) in enumerate(rows):
        if len(cells) > len(names) or (table.separator is None and len(cells) < len(names)):
            cause = f"the row of {shown(str(names[tail]))} has {len(cells)} entries, not {len(names)}"
            raise table.source.error(cause, line)
        for head, cell in enumerate(cells):
            if cell not in ("", "0"):
                builder.edge(tail, head, cell, line=line)
    listed = builder.graph(True, names)
    arcs = listed.with_edges(listed.weights != 0)
    title = "an adjacency matrix" if isinstance(names, range) else "an adjacency matrix with names"
    return with_reading(arcs if directed else undirected_if_symmetric(arcs), title)


def read_packed(source: Source, directed: bool) -> Iterator[Graph]:
    """Square matrices, one below the other, whose rows are like 0110."""
    block: list[str] = []
    for line, text in lines(source):
        block.append(text.strip())
        if block[-1].strip("01") or len(block[-1]) != len(block[0]):
            raise source.error(f"expected a row of {len(block[0])} digits, each 0 or 1", line)
        if len(block) == len(block[0]):
            matrix = np.frombuffer("".join(block).encode(), dtype=np.uint8).reshape(len(block), -1) == ord("1")
            yield of_dense(matrix, directed)
            block = []
    if block:
        raise source.error(f"an adjacency matrix must be square, and this has {len(block)} rows of {len(block[0])}")
