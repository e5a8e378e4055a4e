"""The paper's Fig. 3 and Fig. 4, computed afresh."""

from collections.abc import Callable, Sequence

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.lifting.explain.figures import GRAPHS
from liftlab.explorer.labs.graph_input.scene import scene_of
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.model_input import weight_sliders
from liftlab.explorer.labs.lifting.rules import CLAUSES
from liftlab.explorer.labs.lifting.work import experiments
from liftlab.explorer.labs.lifting.work.experiments import Both
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import select
from liftlab.explorer.views.graph import Frame, graph_view
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import GROUND, LIFTED
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note, number

_SIDES = ("Ground", GROUND), ("Lifted", LIFTED)


def show() -> None:
    with st.sidebar:
        note("The figures of “Lifted Inference via k-Locality”, computed afresh on the paper's two graphs.", "quiet")
        if fields.FIGURE.value != "3":
            note("Weights of Smokers", "heading")
            weight_sliders("smokers")
    {"3": _partitions, "4a": _sizes, "4b": _objectives}[fields.FIGURE.value]()


def _partitions() -> None:
    legend(
        "legend",
        [Mark("classes", "Nodes of one letter are merged. A finer test finds more classes, up to the orbits.")],
    )
    for name, title in GRAPHS.items():
        drawing, found = compute(experiments.partitions, name)
        for column, (method, classes) in zip(columns(*[1] * len(found)), found.items(), strict=True):
            with column:
                note(f"{title}, {method}: {counted(int(classes.max()) + 1, 'class')}", "heading")
                graph_view(f"{name}-{method}", scene_of(drawing, [Frame(classes)]), height=0.5)


def _brief(value: float | None) -> str:
    """Short enough to stand over a bar."""
    if value is None or value < 100_000:
        return number(value)
    return f"{value / 1e3:.0f}k" if value < 999_500 else f"{value / 1e6:.1f}M"


def _bars(rows: dict[str, Both], measure: Callable[[Both], Sequence[float | None]]) -> list[Series]:
    names = list(rows)
    return [
        Series(name, names, values, "bars", colour, text=[_brief(value) for value in values])
        for (name, colour), values in zip(_SIDES, zip(*map(measure, rows.values()), strict=True), strict=True)
    ]


def _sizes() -> None:
    rows = compute(experiments.table, fields.smokers_weights())
    left, right = columns(1, 1)
    with left:
        chart("fig4-variables", _bars(rows, lambda both: both.variables), title="Variables", log_y=True, height=0.85)
    with right:
        chart("fig4-rows", _bars(rows, lambda both: both.constraints), title="Constraints", log_y=True, height=0.85)
    measures = "variables", "constraints", "sent to the solver", "bound"
    header = ["Smokers", "Classes by", *(f"{side} {measure}" for measure in measures for side, _ in _SIDES)]
    lines = [
        (name, both.partition, *both.variables, *both.constraints, *both.solved_for, *both.objectives)
        for name, both in rows.items()
    ]
    table("fig4", header, lines)
    note(
        "The bars count the whole LPs. At level 1 the solver got only the variables that turned out to be needed. "
        "The paper also counts bounds and evidence as constraints. Here only the rows of the matrix count.",
        "quiet",
    )


def _objectives() -> None:
    weights = fields.smokers_weights()
    left, right = columns(1, 1)
    with left:
        bars = _bars(compute(experiments.table, weights), lambda both: both.objectives)
        chart("fig4-objectives", bars, title="Upper bounds, with evidence", height=0.86)
    with right:
        swept = compute(experiments.sweep, fields.CLAUSE.value, weights)
        ground, lifted = zip(*(both.objectives for both in swept.values()), strict=True)
        series = [
            Series("Ground", list(swept), ground, "points", GROUND),
            Series("Lifted", list(swept), lifted, "line+points", LIFTED),
        ]
        title = "Level 1 among McKay's people, with no evidence"
        chart("fig4-sweep", series, title=title, x_title="weight of the clause", y_title="upper bound", height=0.86)
        select("Clause to sweep", fields.CLAUSE, {name: formula for name, (formula, _) in CLAUSES.items()})
    with left:
        apart = experiments.largest_difference(swept)
        most = [max(both.solved_for[side] or 0 for both in swept.values()) for side in (0, 1)]
        whole = [max(both.variables[side] or 0 for both in swept.values()) for side in (0, 1)]
        note(
            "Each point of the sweep is solved twice, each time with only the rows that turn out to be needed: "
            f"at most {number(most[0])} ground variables of {number(whole[0])}, and {number(most[1])} lifted ones of "
            f"{number(whole[1])}. The largest difference between the two is {number(apart)}. "
            "The paper gives no weights: the others are those of the sliders.",
            "quiet",
        )
