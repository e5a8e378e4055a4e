"""The view of a whole data set: what each depth and each k can tell apart, and the graphs that collide."""

from functools import partial

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.symmetry.data_sets.classification import Score
from liftlab.explorer.labs.refinement import canvas
from liftlab.explorer.labs.refinement.data_set_input import chosen_set, set_lines
from liftlab.explorer.labs.refinement.fields import DEPTH, GROUPS_PAGE, PAIR, PAIR_ROUND, K, forget_group
from liftlab.explorer.labs.refinement.work import data_sets
from liftlab.explorer.labs.refinement.work.data_sets import GROUPS_SHOWN, Group, Overview, SetSpec
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.component import mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import segments
from liftlab.explorer.views.formula import formula, term, tex_number
from liftlab.explorer.views.graph import Frame
from liftlab.explorer.views.layout import columns, stage
from liftlab.explorer.views.palette import GREY
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note

DEPTHS_CHARTED = 6
Test = tuple[int, int | None]
"""A k, and a number of rounds or None for the stable colours."""


def _test() -> Test:
    return K.value, DEPTH.value if K.value == 1 and DEPTH.value != DEPTH.default else None


def result() -> Overview:
    return compute(data_sets.overview, chosen_set(), *_test(), GROUPS_PAGE.value)


def show(spec: SetSpec, k: int) -> None:
    found = result()
    with st.sidebar:
        note(f"Read as {found.reading}.", "quiet")
    formula("bound", _formula(found))
    figure, side = stage(5, 4)
    pair = PAIR.value if PAIR.value and max(PAIR.value) <= found.graphs and min(PAIR.value) >= 1 else None
    with figure:
        if pair:
            _pair(spec, pair, k)
        else:
            _scores(found)
    with side:
        _gallery(found, pair)
    header, *rows = found.table
    titles = [str(title).replace("_", " ").capitalize() for title in header]
    table("data-set", titles, rows, total=found.graphs, whole=partial(data_sets.rows, spec, *_test()))


def script(spec: SetSpec, _k: int) -> list[str]:
    (lines, keywords), (k, rounds) = set_lines(spec), _test()
    return [
        "from liftlab.core import classify",
        *lines,
        f"result = classify(graphs, k={k}, rounds={rounds}, {keywords})",
        'print(result, result.by_round, result.by_k, *result.collisions[:12], sep="\\n")',
    ]


def _formula(found: Overview) -> str:
    score = found.score
    classes = rf"{tex_number(found.graphs)} \text{{ graphs in }} {term('classes', tex_number(score.classes))}"
    classes += rf" \text{{ {'class' if score.classes == 1 else 'classes'}}}"
    if score.accuracy_bound is None:
        return rf"{classes} \qquad \text{{pairs that collide: }} {term('groups', tex_number(score.colliding_pairs))}"
    right = tex_number(round(score.accuracy_bound * found.graphs))
    rule = r"\tfrac{\text{graphs with their class's commonest label}}{\text{all graphs}}"
    bound = term("accuracy", _percent(score.accuracy_bound).replace("%", r"\%"))
    return rf"{classes} \qquad \text{{accuracy}} \le {rule} = \tfrac{{{right}}}{{{tex_number(found.graphs)}}} = {bound}"


def _percent(share: float) -> str:
    """Only all is 100 %."""
    return "100%" if share == 1 else f"{min(share, 0.999):.1%}"


def _tests(found: Overview) -> dict[Test, tuple[str, Score]]:
    depths = range(min(max(found.by_round) + 1, DEPTHS_CHARTED))
    tests: dict[Test, tuple[str, Score]] = {
        (1, depth): (counted(depth, "layer"), found.by_round[max(at for at in found.by_round if at <= depth)])
        for depth in depths
    }
    return tests | {(k, None): (f"{k}-WL", score) for k, score in found.by_k.items()}


def _scores(found: Overview) -> None:
    tests = _tests(found)
    names, scores = zip(*tests.values(), ("exact test", found.best), strict=True)

    def choose(_series: int, place: int) -> None:
        if place < len(tests):
            k, depth = list(tests)[place]
            forget_group()
            K.set(k)
            DEPTH.set(DEPTH.default if depth is None else depth)

    k, depth = _test()
    same = (k, depth) if (k, depth) in tests else (min(k, max(found.by_k)), None)
    chosen = list(tests).index(same) if depth is None or depth < DEPTHS_CHARTED else None
    look = {"marker": {"opacity": [1 if place == chosen else 0.45 for place in range(len(names))]}}
    shares, counts = (
        [100 * score.classes / found.graphs for score in scores],
        [f"{score.classes:,}" for score in scores],
    )
    series = [Series("classes", names, shares, "bars", GREY, text=counts, plotly=look, topic="classes")]
    if found.score.accuracy_bound is not None:
        bounds = [score.accuracy_bound or 0 for score in scores]
        heights, texts = [100 * bound for bound in bounds], [_percent(bound) for bound in bounds]
        series.append(Series("best accuracy", names, heights, "bars", 0, text=texts, plotly=look, topic="accuracy"))
    chart("scores", series, y_title="% of the graphs", height=1, on_point=choose)
    if K.value == 1:
        depths = sorted({depth for _, depth in [*tests, _test()] if depth is not None})
        with st.container(horizontal=True, vertical_alignment="center"):
            note("Layers of the network", "quiet")
            segments(
                "_Layers",
                DEPTH,
                {depth: str(depth) for depth in depths} | {DEPTH.default: "Any number"},
                then=GROUPS_PAGE.reset,
            )


def _verdict(group: Group) -> str:
    if group.duplicates:
        return "duplicates"
    if group.parted_at is None:
        return "need a higher k"
    return "need more layers" if group.parted_at == 1 else f"need {group.parted_at}-WL"


def _gallery(found: Overview, pair: tuple[int, int] | None) -> None:
    if not found.groups:
        note("No two graphs collide: each has a class of its own.", "good")
        return

    def open_pair(first: int, second: int) -> None:
        PAIR.set(None if (first, second) == pair else (first, second))
        PAIR_ROUND.reset()

    start = found.page * GROUPS_SHOWN
    title = f"{counted(found.group_count, 'group')} of graphs that collide"
    if found.group_count > GROUPS_SHOWN:
        title += f": {start + 1:,} to {start + len(found.groups):,}"
    data = {
        "title": title,
        "groups": found.groups,
        "verdicts": [_verdict(group) for group in found.groups],
        "open": pair,
        "page": found.page,
        "more": start + GROUPS_SHOWN < found.group_count,
    }
    mount("refinement/gallery", "groups", data, {"open": open_pair, "page": GROUPS_PAGE.set}, height=1.13)


def _pair(spec: SetSpec, pair: tuple[int, int], k: int) -> None:
    found = compute(data_sets.opened, spec, pair, k)
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        note(f"Graphs {pair[0]:,} and {pair[1]:,}, under {k}-WL", "heading")
        st.button("Back to the chart", on_click=PAIR.reset, type="tertiary", icon=":material/close:")
    for column, key, picture, rounds in zip(
        columns(1, 1), ("first", "second"), found.pictures, found.frames, strict=True
    ):
        with column:
            frames = [Frame(classes) for classes in rounds]
            canvas.canvas(f"pair-{key}", picture, frames, follows=PAIR_ROUND, height=0.85, on_name=None)
    captions = [
        f"The graphs differ in {counted(histogram.differing, 'class')}."
        if histogram.differing
        else f"Each class has as many {canvas.tuples_noun(k)}s in both graphs."
        for histogram in found.histograms
    ]
    player(PAIR_ROUND, canvas.round_labels(found.played), captions)
