"""The view of Fig. 2: an entry of the matrix, and the anonymous subgraph that decides it."""

import cmath
import math

from liftlab.core.base.wording import counted
from liftlab.core.lifting.classes.tuple_keys import SUMMED
from liftlab.core.lifting.explain.locality import Entry
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.canvas import canvas
from liftlab.explorer.labs.lifting.fields import ENTRY, FIRST_ROW
from liftlab.explorer.labs.lifting.work import matrices
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import number_input
from liftlab.explorer.views.formula import formula, term, tex_number, tex_text
from liftlab.explorer.views.graph import Frame, Part, Scene, graph_view
from liftlab.explorer.views.heatmap import Axis, heatmap
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import Tile, note, number, tiles

POSITIVE, NEGATIVE = 0, 5
"""The colours that a heat map gives the two signs."""


def result(spec: ModelSpec, shape: Outline) -> matrices.Window:
    return compute(matrices.window, spec, fields.lp_level(shape), FIRST_ROW.value - 1, ENTRY.value)


def show(spec: ModelSpec, shape: Outline) -> None:
    found = result(spec, shape)
    formula("entry", _entry(found))
    left, right = columns(9, 11)
    with left:
        heatmap(
            "entries",
            [found.cells],
            rows=Axis(names=found.row_names),
            columns=Axis(names=found.column_names),
            title="Click an entry",
            marked=[found.cell],
            height=1.05,
            on_cell=lambda row, column: ENTRY.set((found.rows[row], found.columns[column])),
        )
        legend("signs", [Mark("area", "a positive entry", POSITIVE), Mark("area", "a negative entry", NEGATIVE)])
        if len(found.rows) < found.height:
            number_input(f"Start at this row of {found.height:,}", FIRST_ROW, step=matrices.WINDOW_ROWS)
    with right:
        forms = "each has one value" if found.decided else "some hold several values"
        tiles(
            [
                Tile("This LP is k-local for", f"k = {found.k}" if found.decided else "no k shown"),
                Tile("Kinds of entry", found.forms, forms),
                Tile("This entry", found.entry.value, f"one of {found.entry.alike:,} alike" * bool(found.entry.alike)),
            ]
        )
        induced, anonymous = columns(2, 1)
        with induced:
            canvas("induced", found.sketch, [found.look], height=0.52, topics={"nodes": Part(found.look["lit"])})
        with anonymous:
            graph_view("anonymous", _anonymous(found.entry), height=0.52)
        legend("legend", [Mark("node", "the entry's nodes, numbered in order: all that it depends on", 0, "1")])
        table("locality", ["Step", "Result"], _steps(found), height=0.6)
        note(f"The whole row is {found.constraint}.", "quiet")


def _entry(found: matrices.Window) -> str:
    row, column = (
        tex_text(names[at]) for names, at in zip((found.row_names, found.column_names), found.cell, strict=True)
    )
    subgraph = term("nodes", rf"G[{tex_text(', '.join(found.names))}]")
    return rf"A_{{\,{row},\ {column}}} = f({subgraph}\text{{ without its names}}) = {tex_number(found.entry.value)}"


def _anonymous(entry: Entry) -> Scene:
    count = len(entry.nodes)
    places = [cmath.rect(1, math.pi * (0.75 - 2 * at / count)) for at in range(count)]
    names = [str(at + 1) for at in range(count)]
    frame = Frame(entry.colours, badges=names)
    return Scene(
        names, entry.links, [(z.real, z.imag) for z in places], f"anonymous-{count}", [frame], labels=[""] * count
    )


def _steps(found: matrices.Window) -> list[tuple[str, str]]:
    entry, cut = found.entry, len(found.entry.row)
    joined = [found.names[place - 1] for place in entry.order]
    states = ", ".join("*" if mark == SUMMED else str(mark) for mark in entry.marks)
    return [
        ("1. Tuples", f"row ({', '.join(joined[:cut])}), column ({', '.join(joined[cut:])})"),
        ("2. Joined", f"({', '.join(joined)})"),
        ("3. Subgraph", f"{counted(len(entry.nodes), 'node')} and {counted(len(entry.links), 'edge')}, lit above"),
        ("4. No names", f"({', '.join(map(str, entry.order))}) in the states ({states}), on the small graph"),
        (
            "5. Entry",
            number(entry.value) + (", like every entry of this kind" if entry.alike and found.decided else ""),
        ),
    ]
