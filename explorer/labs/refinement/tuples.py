"""The view of the tuples' classes: a heat map that is linked to the graph."""

from functools import partial

import numpy as np
import streamlit as st

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted
from liftlab.explorer.labs.graph_input.work import GraphSpec, outline
from liftlab.explorer.labs.refinement import canvas, paths
from liftlab.explorer.labs.refinement.fields import CELL, NODE, PINS, ROUND
from liftlab.explorer.labs.refinement.script import refined
from liftlab.explorer.labs.refinement.work import tuples
from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.formula import formula
from liftlab.explorer.views.graph import Frame
from liftlab.explorer.views.heatmap import Axis, heatmap
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import letter
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import note

ARCS_DRAWN = 400


def result(spec: GraphSpec, k: int) -> tuples.Slice:
    whole = compute(outline, spec).n <= tuples.SLICE_NODES
    return compute(tuples.tuple_slice, spec, k, PINS.value[: k - 2], "" if whole else NODE.value)


def chosen_cell(found: tuples.Slice) -> tuple[int, int] | None:
    numbers, names = found.picture.drawing.graph.numbers, CELL.value
    return (numbers[names[0]], numbers[names[1]]) if names and set(names) <= numbers.keys() else None


def show(spec: GraphSpec, k: int) -> None:
    found = result(spec, k)
    names, cell = found.picture.drawing.graph.names, chosen_cell(found)
    pins = [names[pin] for pin in found.pins]

    def choose(row: int, column: int) -> None:
        CELL.set(None if (row, column) == cell else (names[row], names[column]))

    def click(name: str) -> None:
        if pins:
            PINS.set((*pins[1:], name))
        elif found.picture.whole:
            CELL.set((name, name))
        else:
            NODE.set(name)

    def go_to(row: int) -> None:
        *leading, first, second = found.classes[row].example
        PINS.set(tuple(leading))
        CELL.set((first, second))
        ROUND.set(Step.LAST)
        if not found.picture.whole:
            NODE.set(first)

    start = r"c_0 = \text{how the nodes are linked, and which are the same}"
    formula("rule", [start, *(paths.rule(k, round_) for round_ in found.played[1:])], follows=ROUND)
    left, right = stage(1, 1)
    with left:
        title = f"The class of ({', '.join([*pins, 'row', 'column'])})"
        axis = Axis(names=names)
        heatmap(
            "tuples",
            found.matrices,
            classes=True,
            rows=axis,
            columns=axis,
            title=title,
            lit=cell,
            follows=ROUND,
            on_cell=choose,
        )
    with right:
        frames = [
            _frame(found, matrix, nodes, cell) for matrix, nodes in zip(found.matrices, found.frames, strict=True)
        ]
        canvas.canvas("tuples-graph", found.picture, frames, follows=ROUND, on_name=click)
    arcs = Mark("arrow", "a pair of the clicked cell's class", 3)
    canvas.key("tuples", found.picture, [arcs, Mark("ring", "the clicked pair" if k == 2 else "pinned")])
    player(ROUND, canvas.round_labels(found.played), _captions(found, k, cell))
    note(f"The stable classes of {canvas.tuples_noun(k)}s, by size", "heading")
    rows = [(Swatch(row.number), row.size, row.label) for row in found.classes]
    lit = [place for place, row in enumerate(found.classes) if cell and row.number == found.matrices[-1][cell]]
    table(
        "tuple-classes",
        ["Class", "Size", "For example"],
        rows,
        selected=lit,
        on_row=go_to,
        total=found.counts[-1],
        whole=partial(tuples.class_rows, spec, k),
    )
    with st.sidebar:
        for place in range(k - 2):
            _pin(place, pins, names)
    if k == 2:
        canvas.surroundings_control(found.picture, k)


def script(_spec: GraphSpec, k: int) -> list[str]:
    return [*refined(k), 'print("classes by round:", result.tuples.counts.tolist())', "print(result.tuple_colours())"]


def _pin(place: int, pins: list[str], names: tuple[str, ...]) -> None:
    key = f"pin {place}"
    st.session_state[key] = pins[place]

    def store() -> None:
        PINS.set((*pins[:place], st.session_state[key], *pins[place + 1 :]))

    st.selectbox(f"Pinned node {place + 1}", names, names.index(pins[place]), key=key, on_change=store)


def _frame(found: tuples.Slice, matrix: Ints, nodes: Ints, cell: tuple[int, int] | None) -> Frame:
    if cell is None:
        return Frame(nodes, ringed=found.pins)
    pairs = np.argwhere(matrix == matrix[cell])
    arcs = [(u, v, int(matrix[cell])) for u, v in pairs[:ARCS_DRAWN].tolist() if u != v]
    return Frame(nodes, lit=np.union1d(pairs, found.pins).astype(int), ringed=found.pins or cell, links=arcs)


def _captions(found: tuples.Slice, k: int, cell: tuple[int, int] | None) -> list[str]:
    captions = []
    for matrix, count in zip(found.matrices, found.counts, strict=True):
        if cell is None:
            detail = "Click a cell to light its class" + (", or a node to pin it." if k > 2 else ".")
        else:
            size = int((matrix == matrix[cell]).sum())
            where = " in this slice" if k > 2 or not found.picture.whole else ""
            detail = f"Class {letter(matrix[cell])} has {counted(size, canvas.tuples_noun(k))}{where}."
            detail += " The first of them are drawn." if size > ARCS_DRAWN else ""
        captions.append(f"{counted(count, 'class')} of {canvas.tuples_noun(k)}s. {detail}")
    return captions
