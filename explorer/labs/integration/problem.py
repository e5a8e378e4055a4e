"""The view of what is integrated: two variables' region, the query's share of it, and the clauses behind it."""

from streamlit.delta_generator import DeltaGenerator

from liftlab.core.integration.analysis.region_pictures import Plane, weight_where
from liftlab.core.integration.answer import Integral
from liftlab.explorer.labs.integration import answers, fields, marginals, options
from liftlab.explorer.labs.integration.fields import ACROSS, FOCUS, UP
from liftlab.explorer.labs.integration.pictures import COPY, REAL, Shown, kinds, primal
from liftlab.explorer.labs.integration.work import planes, problems
from liftlab.explorer.labs.integration.work.problems import Clauses
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.controls import select, toggle
from liftlab.explorer.views.formula import formula, term, tex_text
from liftlab.explorer.views.graph import Frame, graph_view
from liftlab.explorer.views.layout import columns, stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.listing import Page, Row, listing
from liftlab.explorer.views.text import note

TILES = 2
FIGURE, GRAPH, CLAUSES = 1.08, 0.54, 0.3
"""Shares of the stage."""


def show(shown: Shown, controls: DeltaGenerator) -> None:
    """The picture comes before the answer, which may take a while."""
    with controls:
        names = _choose_pair(shown)
        options.method()
    (top,), (side, figure) = columns(1), stage(3, 5)
    conflict, plane = compute(problems.conflict, shown.source), None
    with side, refusals():
        _graph(shown, names)
    with figure, refusals():
        if conflict:
            listing("conflict", [_page("These conflict, and leave no volume", conflict)])
        elif len(names) == 2:
            plane = _region(shown, *names)
    with side:
        if behind := shown.focus or names:
            title = f"Constraints and weights {'on' if len(behind) == 1 else 'joining'} {' and '.join(behind)}"
            listing("behind", [_page(title, compute(problems.clauses, shown.source, behind))], height=CLAUSES)
    found = marginals.answer(shown)
    integral = found.integral
    with top:
        formula("ratio", _ratio(integral, plane.query or 0 if plane else 0))
    with side:
        answers.first(integral, TILES)
    with figure, refusals():
        if len(names) == 1 and integral.density and not conflict:
            marginals.plot_chosen(shown, integral, 1)
    legend("marks", [*kinds(shown.outline), *(_marks(plane, integral) if plane else ())])
    if found.refusal:
        note(found.refusal, "error")
    elif not conflict:
        if not (integral.exact and integral.density):
            marginals.say(integral)
        answers.in_full(integral, TILES)
        if plane and len(shown.focus) == 1 and integral.density:
            marginals.plot_chosen(shown, integral, 0.6)


def pair(shown: Shown) -> tuple[str, ...]:
    """The variables on the axes. There are fewer than two only if the problem has no more."""
    across, up = (field.value if field.value in shown.outline.numbers else "" for field in (ACROSS, UP))
    names = compute(planes.pair, shown.source, (across,) if across else shown.focus)
    return (names[0], up) if up and up != names[0] else names


def _choose_pair(shown: Shown) -> tuple[str, ...]:
    names = pair(shown)
    if len(names) == 2:
        everyone = [*names, *shown.outline.names]  # a list shows its first option until another is chosen
        select("_Across", ACROSS, {name: f"Across: {name}" for name in everyone}, width=140)
        select("_Up", UP, {name: f"Up: {name}" for name in everyone if name != names[0]}, width=140)
        toggle("Samples", fields.SAMPLES)
    return names


def _number(digits: str) -> str:
    mantissa, _, exponent = digits.partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else digits


def _ratio(integral: Integral, index: int) -> str:
    """A query's probability as the ratio of two integrals, or Z if there is no query."""
    z, *others = integral.quantities
    whole = term("support", r"\textstyle\int_{\text{allowed}} \text{weight}", REAL)
    equals = "=" if integral.exact else rf"\underset{{{tex_text(marginals.NAMES[integral.method])}}}{{\approx}}"
    queries = [each for each in others if each.kind == "query"]
    if not queries or queries[index].is_unknown:
        return f"Z = {whole} {equals} {_number(z.digits)}"
    query = queries[index]
    label = integral.short_labels(answers.LONGEST_SUBJECT)[integral.quantities.index(query)]
    part = term("query", r"\textstyle\int_{\text{allowed and query}} \text{weight}", COPY)
    numbers = rf"\frac{{{_number(weight_where(query, z))}}}{{{_number(z.digits)}}}"
    result = ("= " if integral.exact else r"\approx ") + _number(query.digits)
    return rf"{tex_text(label)} = \frac{{{part}}}{{{whole}}} {equals} {numbers} {result}"


def _graph(shown: Shown, on_axes: tuple[str, ...]) -> None:
    outline = shown.outline

    def choose(names: tuple[str, ...]) -> None:
        FOCUS.set(() if names == shown.focus else names)
        ACROSS.reset()
        UP.reset()

    graph_view(
        "primal-graph",
        primal(outline, [Frame(ringed=[outline.numbers[name] for name in on_axes])]),
        height=GRAPH,
        on_node=lambda node: choose((outline.names[node],)),
        on_edge=lambda edge: choose(outline.edges[edge]),
        on_background=FOCUS.reset,
    )


def _page(title: str, clauses: Clauses) -> Page:
    rows = [
        Row(f"line {c.line}:" if c.line else "", c.text if role == "support" else f"{role} {c.text}")
        for role, c in clauses
    ]
    return Page(title, rows or [Row("", "None. Click a node or an edge.", "quiet")])


def _title(plane: Plane, shown: Shown) -> str:
    if plane.is_whole:
        return "The weight" + (", with the other variables integrated out" if len(shown.outline.names) > 2 else "")
    booleans = shown.outline.booleans
    held = [f"{'' if at > 0 else 'not '}{n}" if n in booleans else f"{n} = {at:.3g}" for n, at in plane.others.items()]
    return "Only the factors on these two" + (f", where {', '.join(held)}" if held else "")


def _region(shown: Shown, x: str, y: str) -> Plane:
    plane, samples = compute(planes.integrand, shown.source, x, y), None
    place = columns(1)[0]
    with refusals():
        if fields.SAMPLES.value:
            samples = compute(planes.samples, shown.source, x, y, fields.SEED.value)
    data = {
        "plane": plane,
        "booleans": [name in shown.outline.booleans for name in (x, y)],
        "title": _title(plane, shown),
        "samples": [] if samples is None else samples,
    }
    with place:
        mount("integration/region", "region", data, height=FIGURE)
    return plane


def _marks(plane: Plane, integral: Integral) -> list[Mark]:
    marks = [Mark("ring", "on the axes"), Mark("area", "allowed", REAL, topic="support")]
    if plane.query is not None and integral.queries:
        marks.append(Mark("hatched", "the query holds", COPY, topic="query"))
    return marks
