"""The view of the ladder from 1-WL to the orbits."""

from itertools import pairwise

from liftlab.core.base.wording import counted
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas
from liftlab.explorer.labs.refinement.fields import LEVEL, NODE
from liftlab.explorer.labs.refinement.work import classes
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.formula import formula, tex_number, tex_text
from liftlab.explorer.views.heatmap import Axis, heatmap
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark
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

    formula("rule", [_rule(levels, found.counts, at) for at in range(len(levels))], follows=LEVEL)
    left, right = stage(1, 1)
    with left:
        frames = canvas.class_frames(found.picture, found.frames)
        canvas.canvas("hierarchy-graph", found.picture, frames, follows=LEVEL, edits=GRAPH)
        canvas.key("hierarchy", found.picture, [Mark("classes", "one letter for each class"), Mark("ring", "clicked")])
    with right:
        reached = f"k = {found.reached}" if found.reached else f"above k = {highest}"
        tiles([Tile("Orbits", orbits), Tile("Symmetries", found.order), Tile("WL finds the orbits at", reached)])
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
            height=0.8,
            on_cell=choose,
        )
        if found.reached == 1:
            note("In this graph, alike nodes are symmetric. In McKay's and Frucht's, some are not.", "quiet")
        if not found.reached or highest < 3:
            more = (
                "is slow on this graph: choose it above to run it" if found.next_fits else "is past the limit on tuples"
            )
            note(f"{highest + 1}-WL {more}.", "quiet")
    captions = [
        f"{counted(count, 'class')}: "
        + (
            "just the orbits."
            if count == orbits
            else f"fewer than the {orbits:,} orbits, so some nodes only look alike."
        )
        for count in found.counts[:-1]
    ]
    player(
        LEVEL,
        levels,
        [*captions, f"{counted(orbits, 'orbit')}: the sets of nodes that symmetries move onto each other."],
    )
    canvas.surroundings_control(found.picture, k)


def script(_spec: GraphSpec, k: int) -> list[str]:
    return [
        "from liftlab.core import wl_hierarchy",
        f"ladder = wl_hierarchy(graph, up_to={k})",
        "print(ladder)",
        'print("group order:", ladder.group_order, "reached at k =", ladder.reached)',
    ]


def _rule(levels: list[str], counts: list[int], shown: int) -> str:
    """The number of classes at each level, with the one that is shown in a box."""
    numbers = [rf"\boxed{{{tex_number(n)}}}" if at == shown else tex_number(n) for at, n in enumerate(counts)]
    named = [rf"\underset{{{tex_text(level)}}}{{{number}}}" for level, number in zip(levels, numbers, strict=True)]
    signs = ["", *("=" if fewer == more else "<" for fewer, more in pairwise(counts))]
    chain = r"\ \ ".join(rf"{sign}\ \ {each}" for sign, each in zip(signs, named, strict=True))
    return rf"\text{{symmetric}} \Rightarrow \text{{alike}} \qquad \text{{classes:}} {chain}"
