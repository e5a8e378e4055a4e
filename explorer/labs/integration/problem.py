"""The first view: the editor, the primal graph, the answer, and what lies behind a node or an edge."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from liftlab.core.base.wording import counted
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.formats.writing import KEYWORDS, OPENERS
from liftlab.core.integration.quantity import Quantity
from liftlab.explorer.labs.integration import fields, marginals
from liftlab.explorer.labs.integration.inputs import text_error
from liftlab.explorer.labs.integration.pictures import Shown, along, primal
from liftlab.explorer.labs.integration.work import problems
from liftlab.explorer.labs.integration.work.problems import Clauses
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.editor import Language, editor
from liftlab.explorer.views.graph import Frame, graph_view
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.listing import Page, Row, listing
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import Tile, note, tiles

LANGUAGE = Language(keywords=(*KEYWORDS, *OPENERS, "abs", "min", "max", "ite", "exp"))
HINT = "One constraint a line. A line may also start with real, bool, let, weight, given, query or mean."
TILES = 4
LONGEST_FRACTION, LONGEST_SUBJECT = 26, 24
GRAPH, DETAIL = 0.5, 0.45
"""Shares of the stage."""


def show() -> None:
    """The editor is drawn whatever becomes of the rest, and before the answer, which may take a while."""
    top = st.container()
    left, right = st.columns([4, 5])
    middle, bottom = right.container(), right.container()
    error, shown, conflict, lit = None, None, Clauses(), Clauses()
    with middle, refusals():
        error = text_error()
        if not error or fields.LAST_GOOD.value is not None:
            shown = Shown.of()
            with top:
                note(f"Read as {shown.outline.read_as}.", "quiet")
            with refusals():
                _graph(shown)
            if shown.focus:
                lit = compute(problems.clauses, shown.source, shown.focus)
            conflict = compute(problems.conflict, shown.source)
    with left:
        editor(
            "problem",
            fields.text(),
            fields.TEXT.set,
            label="Problem",
            language=LANGUAGE,
            error=error,
            lit_lines=[clause.line for _, clause in conflict or lit if clause.line and not error],
            hint=HINT,
            height=GRAPH + DETAIL + 0.018,
        )
        for remark in shown.outline.remarks if shown and not error else ():
            note(remark, "warning")
    if shown:
        _answer(shown, conflict, top, bottom)


def _answer(shown: Shown, conflict: Clauses, top: DeltaGenerator, bottom: DeltaGenerator) -> None:
    found = None
    with bottom, refusals():
        found = marginals.answer(shown)
    with top:
        tiles(_tiles(found.integral) if found else [Tile("Z", None, "no answer")])
        if found and not conflict and not (found.integral.exact and found.integral.density):
            marginals.say(found.integral)
    with bottom, refusals():
        if found and found.refusal:
            note(found.refusal, "error")
        if conflict:
            listing("conflict", [_page("These conflict, and leave no volume", conflict)], height=0.3)
        else:
            _detail(shown, found.integral if found else None)
    if found and not conflict:
        _in_full(found.integral)


def _tile(label: str, quantity: Quantity, check: Quantity | None) -> Tile:
    decimal = quantity.digits.replace("-", "−", 1) if quantity.number < 0 else quantity.digits
    if quantity.basis == "sampling":
        return Tile(label, f"≈ {decimal}", f"95 % interval: {quantity.range_text}")
    if quantity.fraction is None:
        beside = (
            "unchecked" if not check else f"exactly, {check.digits}" if check.fraction else f"sampled, {check.digits}"
        )
        return Tile(label, f"≈ {decimal}", f"by {marginals.NAMES[quantity.basis]}; {beside}")
    if len(quantity.fraction) > LONGEST_FRACTION:
        return Tile(label, f"≈ {decimal}", "exact: the fraction is below")
    return Tile(
        label, quantity.fraction.replace("-", "−"), f"exact, ≈ {decimal}" if "/" in quantity.fraction else "exact"
    )


def _tiles(integral: Integral) -> list[Tile]:
    checks = integral.check.quantities if integral.check else [None] * TILES
    return list(map(_tile, integral.short_labels(LONGEST_SUBJECT)[:TILES], integral.quantities, checks))


def _in_full(integral: Integral) -> None:
    """What the tiles have no room for."""
    quantities = integral.quantities
    is_cut = any(len(q.fraction or "") > LONGEST_FRACTION or len(q.subject) > LONGEST_SUBJECT for q in quantities)
    if len(quantities) > TILES or is_cut:
        cells_by_title = {
            "Quantity": integral.labels,
            "Value" if integral.exact else "Estimate": [quantity.digits for quantity in quantities],
            "95 % interval": [quantity.range_text for quantity in quantities],
            "Exactly": [quantity.fraction or "" for quantity in quantities],
            "Check": [quantity.text(0) for quantity in integral.check.quantities] if integral.check else [],
        }
        used = {title: cells for title, cells in cells_by_title.items() if any(cells)}
        table("answers", list(used), list(zip(*used.values(), strict=True)))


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
