"""The view that places the problem on the map of Zeng et al."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from liftlab.core.integration.analysis.hardness import Hardness
from liftlab.core.integration.generate import Reduction
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.labs.integration.pictures import Shown, along, kinds, primal
from liftlab.explorer.labs.integration.work import problems
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.formula import formula, term, tex_number
from liftlab.explorer.views.graph import Part, graph_view
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import legend
from liftlab.explorer.views.text import note

NAMES_LISTED = 9
ZONES = {"tractable": "tractable: easy", "long tree": "long tree: hard", "loopy": "loopy: hard"}


def result(shown: Shown) -> Hardness:
    return compute(problems.hardness_of, shown.source)


def show(shown: Shown, controls: DeltaGenerator) -> None:
    with controls:
        st.button("Why long trees are hard", on_click=_demonstrate, args=("chain",))
        st.button("Why loops are hard", on_click=_demonstrate, args=("tree",))
    found, outline = result(shown), shown.outline
    formula("measures", _measures(found))
    side, figure = stage(4, 5)
    with side:
        loop, path = along(outline, found.loop, closed=True), along(outline, found.path)
        topics = {"loop": Part(loop.lit, loop.lit_edges), "path": Part(path.lit, path.lit_edges)}
        graph_view("structure", primal(outline, [replace(loop if found.loop else path, topics=topics)]))
    with figure:
        _map(found)
    legend("marks", kinds(outline))
    note(_reason(found, len(outline.names)))
    note("The map is about families of problems. A small member of a hard family is still quick to solve.", "quiet")


def _measures(found: Hardness) -> str:
    """The test that decides the problem's place on the map."""
    low, high = found.treewidth
    width = f"= {low}" if low == high else rf"\in [{low}, {high}]"
    tangled = term("loop", rf"\text{{treewidth}} {width}")
    long = term("path", rf"\text{{diameter}} = {tex_number(found.diameter)}")
    zone = rf"\;\Rightarrow\; \text{{{ZONES[found.region]}}}"
    if found.loop:
        return rf"{tangled} > 1 {zone} \qquad ({long})"
    relation = ">" if found.diameter > found.short else r"\le"
    return rf"{tangled} \qquad {long} {relation} \lfloor 2 \log_2 \text{{variables}} \rfloor = {found.short} {zone}"


def _demonstrate(reduction: Reduction) -> None:
    fields.REDUCTION.set(reduction)
    fields.MESSAGE.reset()
    fields.VIEW.set("subset-sum")


def _walk(names: list[str]) -> str:
    return " – ".join(names if len(names) <= NAMES_LISTED else [*names[: NAMES_LISTED - 2], "…", names[-1]])


def _reason(found: Hardness, variables: int) -> str:
    if found.region == "loopy":
        return (
            f"The primal graph has the loop {_walk([*found.loop, found.loop[0]])}, so its treewidth is at least 2. "
            "Problems with loops are #P-hard, however short their paths."
        )
    size = f"{found.short}, which is 2·log₂ n for these n = {variables:,} variables"
    if found.region == "long tree":
        return (
            f"There is no loop, but the path {_walk(found.path)} is longer than {size}. Each message is still one "
            "curve, but its pieces can multiply at each step along the path, and such trees are #P-hard."
        )
    return (
        f"There is no loop, and the diameter is at most {size}. On such shallow trees the messages never have "
        "too many pieces."
    )


def _map(found: Hardness) -> None:
    edge, width = found.short + 0.5, found.treewidth[1]
    right, top = max(2.2 * edge, 1.15 * found.diameter), max(3.5, 1.2 * width + 0.5)
    areas = [
        (ZONES["tractable"], 2, (-0.5, edge), (-0.5, 1.5)),
        (ZONES["long tree"], 1, (edge, right), (-0.5, 1.5)),
        (ZONES["loopy"], 5, (-0.5, right), (1.5, top)),
    ]
    series = []
    for name, colour, (x0, x1), (y0, y1) in areas:
        shape = {"fill": "toself", "line": {"width": 0}, "hoverinfo": "skip"}
        series.append(Series(name, [x0, x1, x1, x0], [y0, y0, y1, y1], "area", colour, legend=False, plotly=shape))
        label = {"mode": "text", "textposition": "top right", "hoverinfo": "skip"}
        series.append(Series(name, [x0], [y0], "points", text=[f" {name}"], legend=False, plotly=label))
    marker = {"marker": {"size": 15}, "textposition": "top center" if found.diameter else "top right"}
    series.append(Series("this problem", [found.diameter], [width], "points", 0, text=["this problem"], plotly=marker))
    axes = {
        "xaxis": {"range": [-0.5, right], "zeroline": False} | ({"dtick": 1} if right < 12 else {}),
        "yaxis": {"range": [-0.5, top], "zeroline": False, "showgrid": False} | ({"dtick": 1} if top < 12 else {}),
    }
    chart("map", series, x_title="diameter (how long)", y_title="treewidth (how loopy)", height=1, layout=axes)
