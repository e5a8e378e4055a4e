"""The format of Morris et al., "TUDataset: A collection of benchmark datasets for learning with graphs".

`NAME_A.txt` lists the arcs of all graphs, whose nodes are numbered through from 1, and `NAME_graph_indicator.txt` has
each node's graph. Optional files have a line for each node, arc or graph.
"""

import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Ints
from liftlab.core.base.hashing import Hashes, mix
from liftlab.core.base.wording import counted, shown
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.limits import SET_SIZE
from liftlab.core.symmetry.data_sets.batch import BATCH_SIZE, NO_COLOUR, PLAIN, Batch, text_hashes

ARCS = "_A.txt"
NODE_PARTS = ("node_labels", "node_attributes")
EDGE_PARTS = ("edge_labels", "edge_attributes")
PARTS = ("A", "graph_indicator", "graph_labels", *NODE_PARTS, *EDGE_PARTS)
_FILE_NAME = re.compile(rf"(.*)_({'|'.join(PARTS)})\.txt(?:\.gz)?", re.DOTALL)


@dataclass(frozen=True)
class TUFiles:
    stem: str
    """What comes before "_A.txt"."""
    parts: Mapping[str, Source]


def stem_and_part(name: str) -> tuple[str, str] | None:
    match = _FILE_NAME.fullmatch(name)
    return (match[1], match[2]) if match else None


def find_tu(sources: Sequence[Source]) -> TUFiles | None:
    """The data set among these files, if there is one."""
    named = {found: source for source in sources if (found := stem_and_part(source.name))}
    if not named.keys() - {(stem, "A") for stem, _ in named}:
        return None  # a lone NAME_A.txt is some graph
    stem, *others = sorted({stem for stem, _ in named})
    if others:
        raise InputError(f"these are the files of several TU data sets, {stem} and {others[0]}: give one at a time")
    for part in ("A", "graph_indicator"):
        if (stem, part) not in named:
            raise InputError("this file of the TU data set is missing", f"{stem}_{part}.txt")
    return TUFiles(stem, {part: source for (_, part), source in named.items()})


def read_tu(files: TUFiles, used: Sequence[str]) -> list[Batch]:
    """The graphs, with the `used` files of labels and attributes as their colours and marks."""
    owners = _owners(files.parts["graph_indicator"])
    tails, heads = _arcs(files.parts["A"], owners)
    SET_SIZE.check(len(owners) + len(tails) // 2, files.stem)
    colours = _row_hashes([files.parts[part] for part in used if part in NODE_PARTS], len(owners), "node")
    marks = _row_hashes([files.parts[part] for part in used if part in EDGE_PARTS], len(tails), "arc")
    order = np.argsort(owners, kind="stable")
    place = np.empty(len(order), dtype=np.int32)
    place[order] = np.arange(len(order))
    sizes = np.bincount(owners)
    whole = Batch(
        np.arange(len(sizes)),
        sizes,
        np.full(len(order), NO_COLOUR) if colours is None else colours[order],
        place[tails],
        place[heads],
        None if marks is None else marks | PLAIN,
        directed=True,
    )
    if _is_symmetric(whole):
        whole = replace(whole.with_edges(whole.tails <= whole.heads), directed=False)
    filled = np.cumsum(sizes + whole.edge_counts) // BATCH_SIZE
    return list(whole.pieces(np.append(np.flatnonzero(np.diff(filled, prepend=-1)), len(sizes))))


def _is_symmetric(arcs: Batch) -> bool:
    """Whether the arcs and their reverses have one fingerprint."""
    forth, back = mix(arcs.pair_codes()), mix(replace(arcs, tails=arcs.heads, heads=arcs.tails).pair_codes())
    return not ((forth - back) * arcs.all_marks).sum()


def _owners(source: Source) -> Ints:
    graphs = _whole_numbers(source, 1)[:, 0]
    if not len(graphs):
        raise source.error("there is no graph here: the file has no nodes")
    present = np.unique(graphs)
    if len(wrong := np.flatnonzero(present != np.arange(1, len(present) + 1))):
        row = int(np.argmax(graphs == present[wrong[0]]))
        cause = f"the graphs must be numbered from 1 with no gap, and {graphs[row]} stands where {wrong[0] + 1} is due"
        raise source.error(cause, _line(source, row))
    return graphs - 1


def _arcs(source: Source, owners: Ints) -> tuple[Ints, Ints]:
    ends = _whole_numbers(source, 2) - 1
    if (unknown := (ends < 0) | (ends >= len(owners))).any():
        row, column = np.argwhere(unknown)[0]
        cause = f"the node {ends[row, column] + 1} is not one of the numbers 1 to {len(owners)}"
        raise source.error(cause, _line(source, row))
    tails, heads = ends.T
    if (crossing := owners[tails] != owners[heads]).any():
        row = int(np.argmax(crossing))
        cause = f"this edge joins two graphs, numbers {owners[tails[row]] + 1} and {owners[heads[row]] + 1}"
        raise source.error(cause, _line(source, row))
    return tails, heads


def _row_hashes(sources: Sequence[Source], count: int, noun: str) -> Hashes | None:
    """One hash for each node or arc, of its rows in all these files."""
    if not sources:
        return None
    hashes = text_hashes([noun]).repeat(count)  # or a node and an edge with one label could trade places
    for source in sources:
        rows = _values(source)
        if len(rows) != count:
            cause = f"the data set has {counted(count, noun)}, and this file has lines for {len(rows):,}"
            raise source.error(cause, _line(source, min(count, len(rows) - 1)) if len(rows) else None)
        for column in rows.T:
            hashes = mix(hashes + mix(column))
    return hashes


def _values(source: Source) -> NDArray[Any]:
    """Whole numbers keep all their digits, as a label may be a hash. NaN has no sign."""
    try:
        return _table(source, np.int64, None)
    except ValueError:
        rows = _numbers(source)
        return np.where(np.isnan(rows), np.nan, rows)


def _whole_numbers(source: Source, width: int) -> Ints:
    try:
        return _table(source, np.int32, width)
    except ValueError:
        exact = _numbers(source, width)  # NumPy saves 1 as 1.0e+00
        if (wrong := ~((exact == exact.round()) & (abs(exact) < 2**31))).any():
            row, column = np.argwhere(wrong)[0]
            raise source.error(f"{exact[row, column]:g} numbers no node or graph", _line(source, row)) from None
        return exact.astype(np.int32)


def _numbers(source: Source, width: int | None = None) -> NDArray[np.float64]:
    try:
        return _table(source, np.float64, width)
    except ValueError:
        raise _first_fault(source, width) from None


def _table(source: Source, kind: type, width: int | None) -> NDArray[Any]:
    if not source.text.replace(",", " ").strip():
        return np.empty((0, width or 1), dtype=kind)
    rows: NDArray[Any] = np.loadtxt(
        io.BytesIO(source.text.encode().replace(b",", b" ")), dtype=kind, comments=None, ndmin=2
    )
    if width not in (None, rows.shape[1]):
        raise ValueError
    return rows


def _cells(source: Source) -> Any:
    """The lines that are not blank, by number, with their cells."""
    split = (line.replace(",", " ").split() for line in source.text.split("\n"))
    return ((number, cells) for number, cells in enumerate(split, 1) if cells)


def _line(source: Source, row: int) -> int:
    return int(next(islice(_cells(source), row, None))[0])


def _first_fault(source: Source, width: int | None) -> InputError:
    for line, cells in _cells(source):
        for cell in cells:
            if not re.fullmatch(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|nan|inf)", cell, re.IGNORECASE | re.ASCII):
                return source.error(f"{shown(cell)} is not a number", line)
        width = width or len(cells)
        if len(cells) != width:
            return source.error(f"a line of this file has {counted(width, 'number')}, and here are {len(cells)}", line)
    return source.error("this is not a table of numbers with commas between them")
