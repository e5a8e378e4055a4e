"""The view that places the problem on the poster's map."""

import streamlit as st

from liftlab.core.integration.analysis.hardness import Hardness
from liftlab.core.integration.generate import Reduction
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.labs.integration.pictures import Shown, along, primal
from liftlab.explorer.labs.integration.work import problems
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.graph import graph_view
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.text import Tile, note, tiles

NAMES_LISTED = 9


def result(shown: Shown) -> Hardness:
    return compute(problems.hardness_of, shown.source)


def show(shown: Shown) -> None:
    found, outline = result(shown), shown.outline
    low, high = found.treewidth
    left, right = columns(5, 4)
    with left:
        lit = along(outline, found.loop or found.path, closed=bool(found.loop))
        graph_view("structure", primal(outline, [lit]), height=0.86)
        note(_reason(found, len(outline.names)))
    with right:
        width = Tile("Treewidth", low) if low == high else Tile("Treewidth", f"{low} to {high}", "bounds")
        tiles([width, Tile("Diameter", found.diameter), Tile("On the map", found.region)])
        _map(found)
        note("The map is about families of problems. A small member of a hard family is still quick to solve.", "quiet")
        with st.container(horizontal=True):
            st.button("Why long trees are hard", on_click=_demonstrate, args=("chain",))
            st.button("Why loops are hard", on_click=_demonstrate, args=("tree",))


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
            "That is #P-hard already, even with a logarithmic diameter."
        )
    size = f"{found.short}, which is 2·log₂ n for these {variables:,} variables"
    if found.region == "long tree":
        return (
            f"There is no loop, but the path {_walk(found.path)} is longer than {size}. The pieces of a message can "
            "multiply at each step along it, and such trees are #P-hard."
        )
    return (
        f"There is no loop, and the diameter is at most {size}. On such shallow trees the pieces of the messages stay "
        "polynomially many."
    )


def _map(found: Hardness) -> None:
    edge, width = found.short + 0.5, found.treewidth[1]
    right, top = max(2.2 * edge, 1.15 * found.diameter), max(3.5, 1.2 * width + 0.5)
    areas = [
        ("tractable", 2, (-0.5, edge), (-0.5, 1.5)),
        ("long trees: #P-hard", 1, (edge, right), (-0.5, 1.5)),
        ("loopy: #P-hard", 5, (-0.5, right), (1.5, top)),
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
    chart("map", series, x_title="diameter", y_title="treewidth", height=0.7, layout=axes)
