"""The view of two graphs side by side, under shared colours."""

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.symmetry.hierarchy import Separation
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.picker import pick_graph
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas, notation
from liftlab.explorer.labs.refinement.fields import OTHER, ROUND
from liftlab.explorer.labs.refinement.script import second_graph
from liftlab.explorer.labs.refinement.work import two_graphs
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.formula import formula, term, tex_class, tex_number, tex_text
from liftlab.explorer.views.graph import Frame, Part
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import letter
from liftlab.explorer.views.player import player
from liftlab.explorer.views.text import Tile, tiles

TERMS = 4


def pick_second() -> GraphSpec:
    with st.sidebar:
        return pick_graph(OTHER, "Second graph", then=ROUND.reset)


def show(spec: GraphSpec, k: int) -> None:
    other = pick_second()
    found = compute(two_graphs.side_by_side, spec, other, k)
    noun = canvas.tuples_noun(k)
    formula("rule", [_rule(histogram, found.round is not None) for histogram in found.histograms], follows=ROUND)
    *places, side = columns(3, 3, 1.3)
    sides = zip(places, ("first", "second"), found.pictures, found.frames, (GRAPH, OTHER), strict=True)
    for column, name, picture, rounds, fields in sides:
        with column:
            frames = [Frame(classes, topics={name: Part(range(len(classes)))}) for classes in rounds]
            canvas.canvas(f"compare-{name}", picture, frames, follows=ROUND, on_name=None, edits=fields)
    canvas.key("compare", found.pictures[0], [Mark("classes", "a colour means the same in both graphs")])
    captions = [_caption(histogram, noun) for histogram in found.histograms]
    player(ROUND, canvas.round_labels(found.played), captions)
    bars = [_bars(histogram) for histogram in found.histograms]
    layout = {"yaxis": {"autorange": True, "range": None}}
    chart("histograms", frames=bars, follows=ROUND, x_title="class", y_title=f"{noun}s", height=0.5, layout=layout)
    with side:
        told = "no" if found.round is None else f"in round {found.round:,}"
        for tile in (
            Tile(f"Does {k}-WL tell them apart?", told),
            *_verdict(compute(two_graphs.verdict, spec, other, k)),
        ):
            tiles([tile])


def script(_spec: GraphSpec, k: int) -> list[str]:
    return [
        "from liftlab.core import compare, wl_separation",
        *second_graph(),
        f"print(compare(graph, other, k={k}, isomorphism=True))",
        f'print("smallest k:", wl_separation(graph, other, up_to={k}).smallest_k)',
    ]


def _rule(histogram: two_graphs.Histogram, ever_apart: bool) -> str:
    """Each graph as a sum of its colours. Of many, those that differ most are written."""
    counts = list(zip(histogram.classes, histogram.first, histogram.second, strict=True))
    written = sorted(sorted(counts, key=lambda each: -abs(each[1] - each[2]))[:TERMS])
    sums = []
    for place, topic in enumerate(("first", "second"), start=1):
        terms = [rf"{tex_number(each[place])} {{\times}} {tex_class(each[0])}" for each in written]
        terms += [r"\cdots"] if histogram.count > TERMS else []
        sums.append(rf"{{{term(topic, tex_text(f'{topic} graph'))}\colon\ {' + '.join(terms)}}}")
    alike = "not yet told apart" if ever_apart else "never told apart"
    verdict = rf"{{\Rightarrow \textbf{{{'told apart' if histogram.differing else alike}}}}}"
    return rf"{sums[0]} \quad {notation.relation(not histogram.differing)} \quad {sums[1]} \qquad {verdict}"


def _bars(histogram: two_graphs.Histogram) -> list[Series]:
    """Each class in its own colour, solid for the left graph and striped for the right."""
    names, stripes = [letter(c) for c in histogram.classes], {"marker": {"pattern": {"shape": "/", "size": 5}}}
    return [
        Series("first graph", names, histogram.first, "bars", classes=histogram.classes),
        Series("second graph", names, histogram.second, "bars", classes=histogram.classes, plotly=stripes),
    ]


def _caption(histogram: two_graphs.Histogram, noun: str) -> str:
    classes = f"{counted(histogram.count, 'class')} of {noun}s"
    shown = f" {len(histogram.classes)} are charted." if len(histogram.classes) < histogram.count else ""
    if histogram.differing:
        return f"The counts differ in {histogram.differing:,} of {classes}.{shown}"
    return f"The counts agree for every colour. There {'is' if histogram.count == 1 else 'are'} {classes}.{shown}"


def _verdict(found: Separation) -> list[Tile]:
    unreached = "none" if found.isomorphic else f"above {len(found.rounds)}"
    return [Tile("Smallest k that does", found.smallest_k or unreached), Tile("Isomorphic", found.isomorphic)]
