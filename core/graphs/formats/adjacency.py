"""Adjacency matrices: as a table with or without names, in Matrix Market's format, or as an array."""

import io
import re

import numpy as np

from liftlab.core.base.wording import shown
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.formats.builder import Builder, is_number, number
from liftlab.core.graphs.formats.rows import Row, rows
from liftlab.core.graphs.graph import Graph, check_size, numerals, undirected_if_symmetric
from liftlab.core.graphs.matrices import of_sparse


def read_matrix_market(source: Source, directed: bool) -> list[Graph]:
    import scipy.io
    import scipy.sparse

    text = re.sub(r"\A\s*%+\s*MatrixMarket", "%%MatrixMarket", source.text, flags=re.IGNORECASE).encode() + b"\n"
    try:
        height, width, entries, *_ = scipy.io.mminfo(io.BytesIO(text))
        check_size(max(height, width), entries, source.name)
        if height != width or not height:
            raise InputError(f"an adjacency matrix must be square and not empty, and this one is {height} × {width}")
        if entries > len(text):
            raise InputError(f"the file is too short for the {entries:,} entries that it announces")
        return [of_sparse(scipy.sparse.coo_array(scipy.io.mmread(io.BytesIO(text), spmatrix=False)), directed, first=1)]
    except InputError as error:
        raise source.error(error.cause) from None
    except (ValueError, OverflowError) as error:
        if type(error) not in (ValueError, OverflowError):
            raise
        placed = re.match(r"Line (\d+): (.*)", str(error))
        raise (source.error(placed[2], int(placed[1])) if placed else source.error(str(error))) from None


def read_adjacency(source: Source, separator: str | None, sample: list[Row], directed: bool) -> Graph | None:
    """The table as a matrix, or None if it has not the shape of one."""
    while len(sample) > 1 and len(sample[0].cells) == 1 and not is_number(sample[0].cells[0]):
        sample = sample[1:]  # a title
    if len(sample) < 2:
        return None
    (top, first), second = sample[0], sample[1].cells
    if len(sample) > len(first) + 1 or not all(is_number(cell) or not cell for cell in second[1:]):
        return _roughly_named(source, separator, sample, directed)
    table = [row for row in rows(source, separator) if row.line >= top]
    side = [row.cells[0] for row in table[1:]]
    titles, body = first[-len(side) :], {row.cells[0]: Row(row.line, row.cells[1:]) for row in table[1:]}
    # The corner above the rows' names is a word or an empty cell, or is left out, as R writes it.
    cornered = not is_number(first[0]) if len(first) > len(side) else len(second) > len(first)
    if cornered and len(first) - len(side) in (0, 1) and sorted(titles) == sorted(body) and len(side) == len(body) > 1:
        return _filled(source, separator, titles, [body[title] for title in titles], directed)
    if len(first) == len(side) and all(first) and _is_square(table[1:]) and len(set(first)) == len(first):
        return _filled(source, separator, first, table[1:], directed)
    if len(first) == len(table) and _is_square(table):
        return _filled(source, separator, list(numerals(range(len(table)))), table, directed)
    if len(first) > 4 and all(map(is_number, first)):
        cause = f"an adjacency matrix must be square, and this has {len(table)} rows of {len(first)} numbers"
        raise source.error(cause, top)
    return _roughly_named(source, separator, sample, directed)


def _roughly_named(source: Source, separator: str | None, sample: list[Row], directed: bool) -> Graph | None:
    """A wide table whose rows are mostly named after its columns is a matrix: read it, or say what is amiss."""
    top, (corner, *titles) = sample[0]
    folded = [title.casefold() for title in titles]
    matched = {row.cells[0].casefold() for row in sample[1:]}.intersection(folded)
    if len(titles) < 4 or is_number(corner) or len(matched) < max(3, len(sample) / 2):
        return None
    body: dict[str, Row] = {}
    for row in rows(source, separator):
        if row.line > top and (body.setdefault(name := row.cells[0].casefold(), row) != row or name not in folded):
            raise source.error(f"the matrix has no column of its own for the row {shown(row.cells[0])}", row.line)
    for title, name in zip(titles, folded, strict=True):
        if name not in body or folded.count(name) > 1:
            raise source.error(f"the matrix has no row of its own for the column {shown(title)}", top)
    table = [body[name] for name in folded]
    names = [row.cells[0] for row in table]
    return _filled(source, separator, names, [Row(line, cells[1:]) for line, cells in table], directed)


def _is_square(table: list[Row]) -> bool:
    """Whether rows, as many as the first has cells, are a matrix. Up to three rows may be an edge list as well."""
    if len(table) > 3:
        return len(table[0].cells) == len(table) and all(map(is_number, table[0].cells))
    cells = [row.cells for row in table]
    if len(table) < 3 or any(len(row) != 3 or not all(map(is_number, row)) for row in cells):
        return False
    values = np.array([[number(cell, decimal_comma=True) for cell in row] for row in cells])
    return bool(((values == values.T).all() and not values.diagonal().any()) or np.isin(values, (0, 1)).all())


def _filled(source: Source, separator: str | None, names: list[str], table: list[Row], directed: bool) -> Graph:
    builder = Builder(source, decimal_comma=separator == ";")
    for tail, (line, cells) in enumerate(table):
        if len(cells) > len(names) or (separator is None and len(cells) < len(names)):
            raise source.error(f"the row of {shown(names[tail])} has {len(cells)} entries, not {len(names)}", line)
        for head, cell in enumerate(cells):
            if cell not in ("", "0"):
                builder.edge(tail, head, cell, line=line)
    listed = builder.graph(True, names)
    arcs = listed.with_edges(listed.weights != 0)
    return arcs if directed else undirected_if_symmetric(arcs)
