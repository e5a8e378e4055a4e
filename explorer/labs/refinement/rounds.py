"""The view that plays the rounds."""

from functools import partial
from itertools import pairwise

from liftlab.core.base.wording import counted
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas, dictionary, paths
from liftlab.explorer.labs.refinement.fields import NODE, ROUND
from liftlab.explorer.labs.refinement.script import refined
from liftlab.explorer.labs.refinement.work import classes
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute, deferred
from liftlab.explorer.views.controls import download
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import Tile, note, tiles


def result(spec: GraphSpec, k: int) -> classes.Rounds:
    return compute(classes.rounds, spec, k, canvas.centre(spec))


def show(spec: GraphSpec, k: int) -> None:
    found = result(spec, k)
    (dictionary.show if k == 1 else paths.show)(spec, k, found, partial(_player, found, k))
    _stable_classes(spec, k, found)
    canvas.surroundings_control(found.picture, k)


def _player(found: classes.Rounds, k: int, seconds: float) -> None:
    player(ROUND, canvas.round_labels(found.played), _captions(found, k), seconds=seconds)


def _stable_classes(spec: GraphSpec, k: int, found: classes.Rounds) -> None:
    note("The final classes", "heading")
    left, right = columns(5, 4)
    with left:
        of_tuples = [Tile(f"Classes of {canvas.tuples_noun(k)}s", found.tuple_counts[-1])] if k > 1 else []
        tiles([Tile("Rounds", found.played[-1]), Tile("Classes of nodes", found.node_counts[-1]), *of_tuples])
        table(
            "classes",
            ["Stable class", "Size", "Nodes"],
            [(Swatch(row.number), row.size, row.members) for row in found.classes],
            selected=[place for place, row in enumerate(found.classes) if row.number == _chosen_class(found)],
            on_row=lambda row: canvas.toggle_node(found.classes[row].first),
            height=0.5,
            total=found.node_counts[-1],
            whole=deferred(classes.node_rows, spec, k),
        )
        if not found.picture.whole:
            download("GraphML", "classes.graphml", deferred(classes.graphml, spec, k), quiet=True)
    with right:
        _charts(found, k)


def script(_spec: GraphSpec, k: int) -> list[str]:
    return [*refined(k), 'print("classes by round:", result.tuples.counts.tolist())', "print(result.to_dict())"]


def _chosen_class(found: classes.Rounds) -> int | None:
    node = found.picture.drawing.graph.numbers.get(NODE.value) if found.picture.whole else 0
    return None if node is None else int(found.frames[-1][node])


def _captions(found: classes.Rounds, k: int) -> list[str]:
    noun, counts = canvas.tuples_noun(k), found.tuple_counts
    start = "by their given colours and loops" if k == 1 else "by how their nodes are linked"
    captions = [
        f"At the start all {noun}s are alike. Press → to play a round."
        if counts[0] == 1
        else f"{noun.capitalize()}s start in {counts[0]:,} classes, {start}."
    ]
    for (earlier, before), (round_, after) in pairwise(zip(found.played, counts, strict=True)):
        skipped = f" in rounds {earlier + 1:,} to {round_:,}" if round_ > earlier + 1 else ""
        verb = "splits" if before == 1 else "split"
        captions.append(f"{counted(before, 'class')} of {noun}s {verb} into {after:,}{skipped}.")
    captions[-1] += " Nothing splits after this."
    return captions


def _charts(found: classes.Rounds, k: int) -> None:
    series = [Series("nodes", found.played, found.node_counts, "line+points", legend=k > 1)]
    if k > 1:
        series.append(Series(f"{canvas.tuples_noun(k)}s", found.played, found.tuple_counts, "line+points"))
    chart(
        "classes-by-round",
        series,
        follows=ROUND,
        cursor=found.played,
        x_title="round",
        y_title="classes",
        log_y=k > 1,
        height=0.55,
        layout={"xaxis": {"dtick": 1}} if found.played[-1] < 10 else {},
    )
    if not found.picture.whole:
        sizes = Series("classes", [f"{size:,}" for size, _ in found.sizes], [times for _, times in found.sizes], "bars")
        chart("class-sizes", [sizes], x_title="size of a stable class", y_title="classes", log_y=True, height=0.4)
