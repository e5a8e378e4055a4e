"""The first view: the editor, the primal graph, the answer, and what lies behind a node or an edge."""

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from liftlab.core.base.wording import counted
from liftlab.core.integration.answer import Integral
from liftlab.explorer.labs.integration import answers, fields, marginals, options
from liftlab.explorer.labs.integration.pictures import Shown, along, primal
from liftlab.explorer.labs.integration.work import problems
from liftlab.explorer.labs.integration.work.problems import Clauses
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.graph import Frame, graph_view
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.listing import Page, Row, listing
from liftlab.explorer.views.text import note

TILES = 4
GRAPH, DETAIL = 0.45, 0.45
"""Shares of the stage."""


def show(shown: Shown, controls: DeltaGenerator) -> None:
    with controls:
        options.method()
    top = columns(1)[0]
    with refusals():
        _graph(shown)
    conflict, found = compute(problems.conflict, shown.source), None
    with top, refusals():
        found = marginals.answer(shown)
        answers.first(found.integral, TILES)
        if found.refusal:
            note(found.refusal, "error")
        elif not conflict and not (found.integral.exact and found.integral.density):
            marginals.say(found.integral)
    if conflict:
        listing("conflict", [_page("These conflict, and leave no volume", conflict)], height=0.3)
    else:
        _detail(shown, found.integral if found else None)
        if found:
            answers.in_full(found.integral, TILES)


def _graph(shown: Shown) -> None:
    outline, focus = shown.outline, shown.focus

    def choose(names: tuple[str, ...]) -> None:
        fields.FOCUS.set(() if names == focus else names)

    frame = along(outline, focus) if len(focus) == 2 else Frame(ringed=[outline.numbers[name] for name in focus])
    graph_view(
        "primal-graph",
        primal(outline, [frame]),
        height=GRAPH,
        on_node=lambda node: choose((outline.names[node],)),
        on_edge=lambda edge: choose(outline.edges[edge]),
        on_background=fields.FOCUS.reset,
    )


def _page(title: str, clauses: Clauses) -> Page:
    rows = [Row(str(c.line or ""), c.text if role == "support" else f"{role} {c.text}") for role, c in clauses]
    return Page(title, rows)


def _detail(shown: Shown, integral: Integral | None) -> None:
    names = shown.focus or shown.variables()
    if not names:
        return
    left, right = columns(1, 1)
    with left:
        clauses = compute(problems.clauses, shown.source, names)
        page = _page(f"Behind {' – '.join(names)}: {counted(len(clauses), 'factor')}", clauses)
        hint = [] if shown.focus else [Row("", "Click any node or edge.", "quiet")]
        listing("behind", [Page(page.title, [*page.rows, *hint])], height=DETAIL)
    with right, refusals():
        if len(names) == 2:
            _region(shown, *names)
        elif integral:
            found = marginals.of(shown, integral, names)
            marginals.plot("marginal", names[0], found[names[0]], marginals.of(shown, integral.check, names), DETAIL)


def _region(shown: Shown, x: str, y: str) -> None:
    region, booleans = compute(problems.plane, shown.source, x, y), shown.outline.booleans
    top = float(np.nanmax(np.abs(region.weights), initial=0)) or 1
    signed = bool((region.weights < 0).any())
    scale = [[0, "#d55e00"], [0.5, "#d9dde3"], [1, "#0072b2"]] if signed else [[0, "#c5e2f5"], [1, "#0072b2"]]
    shading = {
        "type": "heatmap",
        "z": (region.weights / top).round(3) * top,
        "zmin": -top if signed else 0,
        "zmax": top,
        "colorscale": scale,
        "colorbar": {"thickness": 8, "outlinewidth": 0, "xpad": 3, "nticks": 4},
        "hoverongaps": False,
        "hovertemplate": "weight %{z:.3g}<extra></extra>",
    }
    axes = {
        axis: {"showgrid": False, "zeroline": False}
        | ({"tickvals": [-0.5, 0.5], "ticktext": ["false", "true"]} if name in booleans else {})
        for axis, name in (("xaxis", x), ("yaxis", y))
    }
    held = [f"{'not ' * (at < 0)}{n}" if n in booleans else f"{n} = {at:.3g}" for n, at in region.others.items()]
    chart(
        "region",
        [Series("weight", region.x, region.y, plotly=shading)],
        title=f"Allowed where {', '.join(held)}" if held else "Allowed, shaded by weight",
        x_title=x,
        y_title=y,
        height=DETAIL,
        layout=axes,
    )
