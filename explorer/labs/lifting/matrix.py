"""The view of Algorithm 1: the matrix before and after sorting by class, B, and the lifted matrix."""

from collections.abc import Callable

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.canvas import canvas
from liftlab.explorer.labs.lifting.fields import VARIABLE
from liftlab.explorer.labs.lifting.work import matrices
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.compute import compute, deferred
from liftlab.explorer.views.controls import select
from liftlab.explorer.views.formula import formula, term, tex_number
from liftlab.explorer.views.heatmap import Axis, heatmap
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import GROUND, LIFTED
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note, number

RULED_CLASSES = 16
_BLUE, _RED = 0, 5


def variable(spec: ModelSpec, shape: Outline) -> matrices.Variable:
    level = fields.lp_level(shape)
    return compute(matrices.variable, spec, level, fields.method(shape, level), VARIABLE.value)


def show(spec: ModelSpec, shape: Outline) -> None:
    level = fields.lp_level(shape)
    found, chosen = compute(matrices.folding, spec, level, fields.method(shape, level)), variable(spec, shape)
    pictures = {
        "matrix-ground": ("Ground A", found.ground),
        "matrix-sorted": ("A, sorted", found.by_class),
        "matrix-b": ("B", found.block),
        "matrix-lifted": ("Lifted A·B", found.lifted),
    }
    formula("product", _product(found))
    for column, (key, (title, picture)) in zip(columns(1, 1, 1, 1), pictures.items(), strict=True):
        with column:
            _picture(key, title, picture, ruled=key == "matrix-sorted")
    signs = Mark("area", "positive entry", _BLUE), Mark("area", "negative entry", _RED)
    legend("legend", [*signs, Mark("classes", "the strips give each column's class")])
    left, right = columns(9, 11)
    with left:
        on_node, on_edge = _chooser(chosen.node_classes), _chooser(chosen.edge_classes)
        canvas("members", chosen.sketch, [chosen.look], height=0.7, on_node=on_node, on_edge=on_edge)
    with right:
        listed = [*found.variables, (chosen.index, chosen.size, chosen.first)]
        names = {
            index: f"{matrices.lifted_name(index)}: {counted(size, 'variable')} like {name}"
            for index, size, name in listed
        }
        select("_Lifted variable", VARIABLE, names)
        weight = f"Its weight in the objective is {number(chosen.cost)}, and {chosen.bounds}."
        note(f"{weight} It is in {counted(chosen.constraint_count, 'lifted constraint')}.", "quiet")
        table(
            "constraints",
            matrices.CONSTRAINT_HEADER,
            chosen.constraints,
            height=0.5,
            total=chosen.constraint_count,
            whole=deferred(matrices.constraint_table, spec, level, fields.method(shape, level), chosen.index),
        )
    pooled = any(picture.cells.shape != picture.shape for _, picture in pictures.values())
    note(
        "Click a column, a node or an edge to choose its lifted variable. "
        "B has a 1 where a ground variable is in a class, and A·B keeps one of each set of rows that become equal."
        + (" In a large matrix, each cell shows the largest entry of a block." if pooled else ""),
        "quiet",
    )


def _product(found: matrices.Folding) -> str:
    def sized(name: str, picture: matrices.Picture) -> str:
        return rf"\underset{{{tex_number(picture.shape[0])} \times {tex_number(picture.shape[1])}}}{{{name}}}"

    ground, lifted = term("ground", sized("A", found.ground), GROUND), term("lifted", sized("AB", found.lifted), LIFTED)
    return rf"{ground} \cdot {sized('B', found.block)} \quad \xrightarrow{{\text{{ equal rows once }}}} \quad {lifted}"


def _chooser(classes: Ints) -> Callable[[int], None]:
    return lambda at: VARIABLE.set(int(classes[at])) if 0 <= at < len(classes) and classes[at] >= 0 else None


def _picture(key: str, title: str, picture: matrices.Picture, ruled: bool) -> None:
    title = f"{title}: {picture.shape[0]:,} × {picture.shape[1]:,}"
    if not picture.cells.size:
        note(f"{title}. The LP has no constraints.", "quiet")
        return

    def breaks(classes: Ints) -> list[int]:
        starts: list[int] = (np.flatnonzero(np.diff(classes)) + 1).tolist()
        return starts if ruled and len(starts) < RULED_CLASSES else []

    choose = _chooser(picture.column_classes)
    heatmap(
        key,
        [picture.cells],
        rows=Axis(names=picture.row_names, breaks=breaks(picture.row_classes)),
        columns=Axis(names=picture.column_names, classes=picture.column_classes, breaks=breaks(picture.column_classes)),
        title=title,
        height=0.8,
        on_cell=lambda _row, column: choose(column),
    )
