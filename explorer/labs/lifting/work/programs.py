"""A linear program in writing, before and after the fold."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.partition import representatives
from liftlab.core.base.wording import counted
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lp.notation import between, figure, row_text
from liftlab.core.lp.program import LinearProgram, Size
from liftlab.explorer.labs.lifting.work.matrices import LISTED, folded, lifted_name
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, grounded
from liftlab.explorer.labs.lifting.work.solving import CLASS_HEADER
from liftlab.explorer.views.palette import letter

TERMS_SHOWN = 3
HEADERS = {
    "ground": ("Subject to",),
    "lifted": ("Subject to", "Stands for"),
    "variables": (*CLASS_HEADER, "Bounds"),
}


@dataclass(frozen=True)
class Side:
    size: Size
    objective: str
    rows: list[tuple[str, ...]]
    classes: list[int]
    """The first rows, and the class of each."""


@dataclass(frozen=True)
class WrittenOut:
    ground: Side
    lifted: Side
    variables: list[tuple[int, str, str]]
    """The first lifted variables: the size of the class, its first member, and its bounds."""
    has_moments: bool


def written_out(spec: ModelSpec, level: int, method: PartitionMethod, most: int | None = LISTED) -> WrittenOut:
    annotated, (partition, lifted) = grounded(spec, level), folded(spec, level, method)
    ground, names = annotated.program, annotated.program.column_names
    order = np.argsort(partition.rows, kind="stable")[:most]
    row_sizes, sizes = (np.bincount(classes)[:most].tolist() for classes in (partition.rows, partition.columns))
    ground_rows: list[tuple[str, ...]] = [(row_text(ground, row),) for row in order]
    lifted_rows: list[tuple[str, ...]] = [
        (row_text(lifted, row, lifted_name), counted(size, "row")) for row, size in enumerate(row_sizes)
    ]
    return WrittenOut(
        Side(ground.size, _objective(ground, names.__getitem__), ground_rows, partition.rows[order].tolist()),
        Side(lifted.size, _objective(lifted, lifted_name, 8), lifted_rows, list(range(len(lifted_rows)))),
        [
            (size, names[first], between(lifted.lower[index], lifted_name(index), lifted.upper[index]))
            for index, (size, first) in enumerate(zip(sizes, representatives(partition.columns), strict=False))
        ],
        bool(annotated.model and annotated.model.is_binary_pairwise),
    )


def whole_table(spec: ModelSpec, level: int, method: PartitionMethod, part: str) -> list[tuple[object, ...]]:
    """The header and every row of one of the tables in `HEADERS`."""
    found = written_out(spec, level, method, None)
    if part == "variables":
        return [HEADERS[part], *((letter(index), *row) for index, row in enumerate(found.variables))]
    return [HEADERS[part], *(found.ground if part == "ground" else found.lifted).rows]


def _objective(program: LinearProgram, name: Callable[[int], str], most: int = TERMS_SHOWN) -> str:
    columns = np.flatnonzero(program.cost).tolist()
    terms = [f"{figure(program.cost[column])} {name(column)}" for column in columns[:most]]
    if len(columns) > most:
        terms.append(f"… ({len(columns) - most:,} more)")
    if program.offset or not terms:
        terms.append(figure(program.offset))
    return f"{'Maximise' if program.maximise else 'Minimise'} {' + '.join(terms).replace('+ −', '− ')}"
