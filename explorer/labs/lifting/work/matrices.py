"""The constraint matrix as pictures, its lifted variables, and the locality of its entries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import representatives
from liftlab.core.errors import InputError
from liftlab.core.lifting.explain.locality import Entry, Locality, entry_at, locality
from liftlab.core.lifting.folding.fold import Partition, fold
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lp.notation import between, row_text
from liftlab.core.lp.program import LinearProgram, indicator
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, grounded
from liftlab.explorer.labs.lifting.work.sketch import Look, Sketch, sketch_with, tuples_of
from liftlab.explorer.views.palette import letter

SIDE = 160
LISTED = 200
CONSTRAINT_HEADER = ("Lifted constraint", "Rows", "One of those ground rows")
WINDOW_ROWS, WINDOW_COLUMNS = 27, 40


@dataclass(frozen=True)
class Picture:
    """A matrix, in which one cell may cover a block of entries. It then shows the largest."""

    cells: Floats
    shape: tuple[int, int]
    row_classes: Ints
    column_classes: Ints
    """The class of the first row and column of each block."""
    row_names: list[str]
    column_names: list[str]


@dataclass(frozen=True)
class Folding:
    ground: Picture
    by_class: Picture
    block: Picture
    lifted: Picture
    variables: list[tuple[int, int, str]]
    """The first lifted variables: the class, its size, and its first member."""


@dataclass(frozen=True)
class Variable:
    index: int
    size: int
    first: str
    cost: float
    bounds: str
    constraints: list[tuple[str, int, str]]
    """The first lifted rows that hold it, each with how many ground rows it stands for, and one of those."""
    constraint_count: int
    sketch: Sketch
    look: Look
    node_classes: Ints
    edge_classes: Ints


def lifted_name(column: int) -> str:
    return f"r[{letter(column)}]"


@lru_cache(maxsize=1)
def folded(spec: ModelSpec, level: int, method: PartitionMethod) -> tuple[Partition, LinearProgram]:
    ground = grounded(spec, level)
    partition = ground.partition(method)
    return partition, fold(ground.program, partition)


def folding(spec: ModelSpec, level: int, method: PartitionMethod) -> Folding:
    program, (partition, lifted) = grounded(spec, level).program, folded(spec, level, method)
    height, width = lifted.matrix.shape
    rows, columns = (np.argsort(classes, kind="stable") for classes in (partition.rows, partition.columns))
    ground_rows = _Side(np.arange(len(rows)), partition.rows, program.row_names)
    ground_columns = _Side(np.arange(len(columns)), partition.columns, program.column_names)
    sorted_columns = _Side(columns, partition.columns, program.column_names)
    lifted_columns = _Side(np.arange(width), np.arange(width), [lifted_name(at) for at in range(width)])
    first, sizes = representatives(partition.columns)[:LISTED].tolist(), np.bincount(partition.columns).tolist()
    return Folding(
        _picture(program.matrix, ground_rows, ground_columns),
        _picture(program.matrix, _Side(rows, partition.rows, program.row_names), sorted_columns),
        _picture(indicator(partition.columns), sorted_columns, lifted_columns),
        _picture(lifted.matrix, _Side(np.arange(height), np.arange(height), ()), lifted_columns),
        [(index, sizes[index], program.column_names[column]) for index, column in enumerate(first)],
    )


@dataclass(frozen=True)
class _Side:
    order: Ints
    classes: Ints
    names: Sequence[str]

    @property
    def step(self) -> int:
        return max(1, -(-len(self.order) // SIDE))

    @property
    def shown(self) -> Ints:
        return self.order[:: self.step]

    def cell_of(self, items: Ints) -> Ints:
        return np.argsort(self.order)[items] // self.step

    def shown_names(self) -> list[str]:
        return [self.names[at] + ", …" * (self.step > 1) for at in self.shown.tolist()] if len(self.names) else []


def _picture(matrix: csr_array, rows: _Side, columns: _Side) -> Picture:
    entries = matrix.tocoo()
    order = np.argsort(abs(entries.data), kind="stable")
    cells = np.zeros((len(rows.shown), len(columns.shown)))
    cells[rows.cell_of(entries.row[order]), columns.cell_of(entries.col[order])] = entries.data[order]
    classes = rows.classes[rows.shown], columns.classes[columns.shown]
    return Picture(cells, matrix.shape, *classes, rows.shown_names(), columns.shown_names())


def constraint_table(spec: ModelSpec, level: int, method: PartitionMethod, index: int) -> list[tuple[object, ...]]:
    return [CONSTRAINT_HEADER, *variable(spec, level, method, index, None).constraints]


def variable(spec: ModelSpec, level: int, method: PartitionMethod, index: int, most: int | None = LISTED) -> Variable:
    ground, (partition, lifted) = grounded(spec, level), folded(spec, level, method)
    index = index if index < lifted.size.variables else 0
    members = np.flatnonzero(partition.columns == index)
    rows = lifted.matrix[:, [index]].nonzero()[0]
    examples, sizes = representatives(partition.rows), np.bincount(partition.rows)
    tuples = tuples_of(ground, members)
    drawn = sketch_with(spec, tuples)
    look, (nodes, edges, pairs) = drawn.coloured(ground, partition.columns), drawn.find(tuples)
    node_classes, edge_classes = look["classes"], look["edge_classes"]
    look |= Look(lit=nodes, lit_edges=edges, links=[(*pair, index) for pair in pairs])
    look["edge_classes"] = np.where(np.isin(np.arange(drawn.graph.m), edges), index, -1)
    return Variable(
        index,
        len(members),
        ground.program.column_names[members[0]],
        float(lifted.cost[index]),
        between(lifted.lower[index], lifted_name(index), lifted.upper[index]),
        [
            (row_text(lifted, row, lifted_name), int(sizes[row]), row_text(ground.program, examples[row]))
            for row in rows[:most]
        ],
        len(rows),
        drawn,
        look,
        node_classes,
        edge_classes,
    )


@dataclass(frozen=True)
class Window:
    """Some consecutive rows of the matrix with the columns that they use, and one entry taken apart."""

    k: int
    forms: int
    decided: bool
    height: int
    rows: list[int]
    columns: list[int]
    cells: Floats
    row_names: list[str]
    column_names: list[str]
    cell: tuple[int, int]
    entry: Entry
    names: list[str]
    """Those of the entry's nodes."""
    constraint: str
    sketch: Sketch
    look: Look


@lru_cache(maxsize=1)
def _locality(spec: ModelSpec, level: int) -> Locality:
    return locality(grounded(spec, level))


def _short(spec: ModelSpec, name: str) -> str:
    """The built-in predicates by their initials, to fit an axis."""
    if not spec.kind.startswith(("smokers", "meeting")):
        return name
    return re.sub(r"(?<=[\[,])(Smokes|Cancer|Friends|Talks|Happy)\(", lambda found: found[0][0] + "(", name)


def window(spec: ModelSpec, level: int, start: int, chosen: tuple[int, int] | None) -> Window:
    ground, found = grounded(spec, level), _locality(spec, level)
    program, tuples = ground.program, ground.with_tuples("locality")
    if not program.size.entries:
        raise InputError("this LP has no constraints, so its matrix has no entries to take apart")
    start = max(0, min(start, program.size.constraints - WINDOW_ROWS))
    part = program.matrix[start : start + WINDOW_ROWS]
    rows, columns = list(range(start, start + part.shape[0])), np.unique(part.indices)[:WINDOW_COLUMNS].tolist() or [0]
    cells = part[:, columns].toarray()
    if chosen and chosen[0] in rows and chosen[1] in columns:
        cell = rows.index(chosen[0]), columns.index(chosen[1])
    else:
        cell = divmod(int((cells != 0).argmax()), len(columns))
    entry = entry_at(ground, found, rows[cell[0]], columns[cell[1]])
    drawn = sketch_with(spec, [entry.nodes])
    nodes, edges, _ = drawn.find([entry.nodes, entry.nodes[::-1]])
    badges = [str(entry.nodes.index(node) + 1) if node in entry.nodes else "" for node in drawn.nodes.tolist()]
    colours = dict(zip(entry.nodes, entry.colours, strict=True))
    classes = np.array([colours.get(node, -1) for node in drawn.nodes.tolist()])
    return Window(
        found.k,
        found.form_count,
        found.decided,
        program.size.constraints,
        rows,
        columns,
        cells,
        [_short(spec, program.row_names[row]) for row in rows],
        [_short(spec, program.column_names[column]) for column in columns],
        cell,
        entry,
        [tuples.names[node] for node in entry.nodes],
        row_text(program, rows[cell[0]]),
        drawn,
        Look(classes=classes, lit=nodes, lit_edges=edges, badges=badges),
    )
