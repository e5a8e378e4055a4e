"""Colour refinement of an LP followed backwards, from the round that parts two columns to a plain difference."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import History
from liftlab.core.base.wording import counted
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.folding.fold import Partition, program_structure
from liftlab.core.lp.notation import between, figure, row_text
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True)
class ChainLink:
    """One link in a chain of reasons: two columns or two rows that differ."""

    rows: bool
    first: int
    second: int
    text: str


def reason_chain(ground: Annotated, pair: tuple[int, int], start: Partition | None = None) -> tuple[ChainLink, ...]:
    """Empty if nothing parts the two. With a `start`, each link is between two members of one of its classes."""
    base = np.append(start.columns, start.rows) if start else np.zeros(sum(ground.program.matrix.shape), np.int64)
    structure = program_structure(ground.program, start)
    history, links = colour_refinement(structure), []
    if (round_ := history.parting(*pair)) is None:
        return ()
    while round_ and (parted := _parted_neighbours(structure, history, base, pair, round_)):
        links.append(_reason(ground, pair, _passed_on(ground, pair, parted)))
        pair, round_ = parted, round_ - 1
    return (*links, _reason(ground, pair, _unequal_counts(ground, pair) if round_ else _plain(ground, pair)))


def _parted_neighbours(
    structure: Structure, history: History, base: Ints, pair: tuple[int, int], round_: int
) -> tuple[int, int] | None:
    """A neighbour of each, by the same entry, parted one round earlier and with no match on the other side."""
    starts, others, labels = structure.rows
    sides = []
    for item in pair:
        span = slice(starts[item], starts[item + 1])
        near = others[span].astype(np.int64)
        earlier = history.at(round_ - 2, near) if round_ > 1 else base[near]
        entries = labels[span] if len(labels) else np.zeros(len(near), np.int64)
        keys = zip(entries.tolist(), earlier.tolist(), history.at(round_ - 1, near).tolist(), strict=True)
        sides.append(list(zip(keys, near.tolist(), strict=True)))
    surplus = Counter(key for key, _ in sides[0])
    surplus.subtract(key for key, _ in sides[1])
    unmatched = {key[:2]: near for key, near in reversed(sides[1]) if surplus[key] < 0}
    return next(
        ((near, unmatched[key[:2]]) for key, near in sides[0] if surplus[key] > 0 and key[:2] in unmatched), None
    )


def _reason(ground: Annotated, pair: tuple[int, int], text: str) -> ChainLink:
    width = ground.program.size.variables
    if pair[0] >= width:
        return ChainLink(True, pair[0] - width, pair[1] - width, text)
    return ChainLink(False, *pair, text)


def _name(ground: Annotated, item: int) -> str:
    program, width = ground.program, ground.program.size.variables
    return program.column_names[item] if item < width else f"the row {row_text(program, item - width)}"


def _passed_on(ground: Annotated, pair: tuple[int, int], parted: tuple[int, int]) -> str:
    one, other = (_name(ground, item) for item in parted)
    if pair[0] < ground.program.size.variables:
        return f"{_name(ground, pair[0])} is in {one}, where {_name(ground, pair[1])} is in {other}."
    return f"Those rows differ, as one has {one} where the other has {other}."


def _unequal_counts(ground: Annotated, pair: tuple[int, int]) -> str:
    matrix, width = ground.program.matrix, ground.program.size.variables
    lines = [matrix[:, [item]] if item < width else matrix[[item - width]] for item in pair]
    counts = [Counter(line.data.tolist()) for line in lines]
    value = next(iter((counts[0] - counts[1]) or (counts[1] - counts[0])))
    one, other = (
        f"{counted(count[value], 'time')} for {_name(ground, at)}" for count, at in zip(counts, pair, strict=True)
    )
    return f"The coefficient {figure(value)} occurs {one}, but {other}."


def _plain(ground: Annotated, pair: tuple[int, int]) -> str:
    program = ground.program
    if pair[0] >= program.size.variables:
        return "Those rows have different sides."
    if len({(program.lower[at], program.upper[at]) for at in pair}) == 2:
        one, other = (between(program.lower[at], _name(ground, at), program.upper[at]) for at in pair)
        return f"The bounds differ: {one}, but {other}."
    one, other = (f"{_name(ground, at)} has {figure(program.cost[at])}" for at in pair)
    return f"In the objective, {one}, but {other}."
