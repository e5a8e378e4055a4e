"""A round of k-WL for one pair (u, v): the paths u–g–v, grouped by the colours of their two steps and counted."""

from collections.abc import Callable
from dataclasses import replace

from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas, notation
from liftlab.explorer.labs.refinement.fields import CELL, NODE, ROUND
from liftlab.explorer.labs.refinement.work import classes, mechanism
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.formula import formula, term, tex_class
from liftlab.explorer.views.graph import Frame, Part
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark


def show(spec: GraphSpec, k: int, found: classes.Rounds, play: Callable[[float], None]) -> None:
    picture = found.picture
    names = picture.drawing.graph.names
    (u, v), rounds = compute(mechanism.paths, spec, k, canvas.centre(spec), CELL.value)
    asked = [names[u], *[names[v]] * (k - 1)]

    def click(name: str) -> None:
        CELL.set((names[v], name))
        NODE.set(name)

    formula("rule", [_rule(k, asked, each) for each in rounds], follows=ROUND)
    left, right = stage(5, 4)
    with left:
        plain = canvas.class_frames(picture, found.frames)
        if CELL.value and CELL.value[1] == NODE.value:  # lighting that node's class would fade the paths
            plain = [Frame(frame) for frame in found.frames]
        frames = [
            replace(frame, ringed=[u, v], topics=_topics(each, u, v)) for frame, each in zip(plain, rounds, strict=True)
        ]
        marks = {"paths": {"pair": (u, v), "rounds": rounds}} if k == 2 else None
        canvas.canvas("refinement", picture, frames, follows=ROUND, on_name=click, edits=GRAPH, marks=marks)
        steps = [Mark("arrow", "a step, in its pair's colour", 3, topic="collected")] if k == 2 else []
        canvas.key("rounds", picture, [Mark("ring", "u and v: click two nodes", topic="own"), *steps])
        play(0.9)
    with right:
        mount("refinement/paths", "paths", {"follows": channel(ROUND), "rounds": rounds, "tuple": asked}, height=1.3)


def rule(k: int, round_: int) -> str:
    """How k-WL makes this round's colours, for k from 2."""
    before, after = f"c_{{{round_ - 1}}}", f"c_{{{round_}}}"
    if k == 2:
        nodes, steps = "u, v", f"{before}(u, g), {before}(g, v)"
    elif k == 3:
        nodes, steps = "u, v, w", f"{before}(g, v, w), {before}(u, g, w), {before}(u, v, g)"
    else:
        nodes, steps = "t", rf"{before}(t_{{1 \gets g}}), \ldots, {before}(t_{{{k} \gets g}})"
    collected = term("collected", notation.multiset(rf"({steps}) : \text{{all }} g"))
    return f"{after}({nodes}) = {notation.recolour(term('own', f'{before}({nodes})'), collected)}"


def _rule(k: int, names: list[str], counted: mechanism.Paths) -> str:
    asked = term("own", f"c_{{{counted.round}}}({', '.join(map(notation.name, names))})")
    return rf"{rule(k, counted.round)} \qquad {asked} = {tex_class(counted.new)}"


def _topics(counted: mechanism.Paths, u: int, v: int) -> dict[str, Part]:
    return {"own": Part([u, v]), **{f"group:{at}": Part(group.nodes) for at, group in enumerate(counted.groups)}}
