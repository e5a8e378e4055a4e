"""The view of the ladder from 1-WL to the orbits."""

from liftlab.core.base.wording import counted
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas
from liftlab.explorer.labs.refinement.fields import LEVEL, NODE
from liftlab.explorer.labs.refinement.work import classes
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.heatmap import Axis, heatmap
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.player import player
from liftlab.explorer.views.text import Tile, note, tiles


def result(spec: GraphSpec, k: int) -> classes.Ladder:
    return compute(classes.ladder, spec, k, canvas.centre(spec))


def show(spec: GraphSpec, k: int) -> None:
    found = result(spec, k)
    highest, orbits = len(found.counts) - 1, found.counts[-1]
    levels = [*(f"{level}-WL" for level in range(1, highest + 1)), "Orbits"]

    def choose(level: int, column: int) -> None:
        LEVEL.set(level)
        NODE.set(found.band_names[column])

    left, right = stage(1, 1)
    with left:
        frames = canvas.class_frames(found.picture, found.frames)
        canvas.canvas("hierarchy-graph", found.picture, frames, follows=LEVEL, edits=GRAPH)
    with right:
        reached = f"k = {found.reached}" if found.reached else f"above k = {highest}"
        tiles([Tile("Orbits", orbits), Tile("Group order", found.order), Tile("WL reaches them at", reached)])
        rows = Axis(names=levels)
        columns = Axis("nodes", found.band_names)
        title = "How the classes split"
        heatmap(
            "hierarchy",
            [found.bands],
            classes=True,
            rows=rows,
            columns=columns,
            title=title,
            stretch=True,
            height=0.7,
            on_cell=choose,
        )
        if not found.reached or highest < 3:
            more = (
                "is slow on this graph: choose it above to run it" if found.next_fits else "is past the limit on tuples"
            )
            note(f"{highest + 1}-WL {more}.", "quiet")
    captions = [
        f"{counted(count, 'class')}: "
        + ("just the orbits." if count == orbits else f"coarser than the {orbits:,} orbits.")
        for count in found.counts[:-1]
    ]
    player(LEVEL, levels, [*captions, f"{counted(orbits, 'orbit')}: the classes that the true symmetries make."])
    canvas.surroundings_control(found.picture, k)


def script(_spec: GraphSpec, k: int) -> list[str]:
    return [
        "from liftlab.core import wl_hierarchy",
        f"ladder = wl_hierarchy(graph, up_to={k})",
        "print(ladder)",
        'print("group order:", ladder.group_order, "reached at k =", ladder.reached)',
    ]
