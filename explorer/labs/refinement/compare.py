"""The view of two graphs side by side, under shared colours."""

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.symmetry.hierarchy import Separation
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.picker import pick_graph
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas
from liftlab.explorer.labs.refinement.fields import OTHER, ROUND
from liftlab.explorer.labs.refinement.script import second_graph
from liftlab.explorer.labs.refinement.work import two_graphs
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.graph import Frame
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.palette import letter
from liftlab.explorer.views.player import player
from liftlab.explorer.views.text import Tile, tiles


def pick_second() -> GraphSpec:
    with st.sidebar:
        return pick_graph(OTHER, "Second graph", then=ROUND.reset)


def show(spec: GraphSpec, k: int) -> None:
    other = pick_second()
    found = compute(two_graphs.side_by_side, spec, other, k)
    sides = zip(columns(1, 1), ("first", "second"), found.pictures, found.frames, (GRAPH, OTHER), strict=True)
    for column, name, picture, rounds, fields in sides:
        with column:
            frames = [Frame(classes) for classes in rounds]
            canvas.canvas(f"compare-{name}", picture, frames, follows=ROUND, height=0.62, on_name=None, edits=fields)
    noun = canvas.tuples_noun(k)
    left, right = columns(4, 3)
    with left:
        bars = [_bars(histogram) for histogram in found.histograms]
        layout = {"yaxis": {"autorange": True, "range": None}}
        chart("histograms", frames=bars, follows=ROUND, x_title="class", y_title=f"{noun}s", height=0.36, layout=layout)
    captions = [_caption(histogram, noun) for histogram in found.histograms]
    player(ROUND, canvas.round_labels(found.played), captions)
    with right:
        here = Tile(f"Apart under {k}-WL", "no" if found.round is None else f"in round {found.round:,}")
        tiles([here, *_verdict(compute(two_graphs.verdict, spec, other, k))])


def script(_spec: GraphSpec, k: int) -> list[str]:
    return [
        "from liftlab.core import compare, wl_separation",
        *second_graph(),
        f"print(compare(graph, other, k={k}, isomorphism=True))",
        f'print("smallest k:", wl_separation(graph, other, up_to={k}).smallest_k)',
    ]


def _bars(histogram: two_graphs.Histogram) -> list[Series]:
    """Each class in its own colour, solid for the left graph and striped for the right."""
    names, stripes = [letter(c) for c in histogram.classes], {"marker": {"pattern": {"shape": "/", "size": 5}}}
    return [
        Series("left graph", names, histogram.first, "bars", classes=histogram.classes),
        Series("right graph", names, histogram.second, "bars", classes=histogram.classes, plotly=stripes),
    ]


def _caption(histogram: two_graphs.Histogram, noun: str) -> str:
    classes = f"{counted(histogram.count, 'class')} of {noun}s"
    shown = f" {len(histogram.classes)} are charted." if len(histogram.classes) < histogram.count else ""
    if histogram.differing:
        return f"The histograms differ in {histogram.differing:,} of {classes}.{shown}"
    return f"The histograms agree, on {classes}.{shown}"


def _verdict(found: Separation) -> list[Tile]:
    unreached = "none" if found.isomorphic else f"above {len(found.rounds)}"
    return [Tile("Smallest such k", found.smallest_k or unreached), Tile("Isomorphic", found.isomorphic)]
