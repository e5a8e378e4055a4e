"""The view in which two nodes grow their unfolding trees."""

from liftlab.core.base.wording import counted
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas, notation
from liftlab.explorer.labs.refinement.fields import NODE, ROOTS, TREE_DEPTH
from liftlab.explorer.labs.refinement.script import explained
from liftlab.explorer.labs.refinement.work import trees
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.formula import formula, term, tex_class
from liftlab.explorer.views.graph import Frame
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import node_topic
from liftlab.explorer.views.player import player


def result(spec: GraphSpec) -> trees.Trees:
    return compute(trees.trees, spec, canvas.centre(spec), ROOTS.value)


def show(spec: GraphSpec, k: int) -> None:
    found = result(spec)
    names = _names(found)

    def click(name: str) -> None:
        ROOTS.set((names[1], name))
        if not found.picture.whole:
            NODE.set(name)

    depths = list(zip(found.depths, (frame[[*found.roots]].tolist() for frame in found.frames), strict=True))
    formula("rule", [_rule(names, *each) for each in depths], follows=TREE_DEPTH)
    left, right = stage(2, 3)
    with left:
        frames = [Frame(frame, ringed=found.roots) for frame in found.frames]
        canvas.canvas("trees-graph", found.picture, frames, follows=TREE_DEPTH, on_name=click, edits=GRAPH)
    with right:
        data = {"follows": channel(TREE_DEPTH), "trees": found.trees, "depths": found.depths, "names": found.names}
        mount("refinement/trees", "trees", data, height=1)
    marks = [Mark("ring", "the two roots: click any two nodes"), Mark("line", "from a node down to each neighbour")]
    canvas.key("trees", found.picture, [*marks, Mark("classes", "in a tree, coloured by what hangs below")])
    player(TREE_DEPTH, [f"Depth {depth:,}" for depth in found.depths], [_caption(names, *each) for each in depths])
    canvas.surroundings_control(found.picture, k)


def script(spec: GraphSpec, k: int) -> list[str]:
    first, second = _names(result(spec))
    return explained(k, [first], [second])


def _names(found: trees.Trees) -> list[str]:
    return [found.picture.drawing.graph.names[root] for root in found.roots]


def _rule(names: list[str], depth: int, classes: list[int]) -> str:
    first, second = (
        f"{term(node_topic(name), f'c_{{{depth}}}({notation.name(name)})')} = {tex_class(number)}"
        for name, number in zip(names, classes, strict=True)
    )
    tree = rf"\operatorname{{tree}}_{{{depth}}}"
    same_colour, same_tree = f"c_{{{depth}}}(u) = c_{{{depth}}}(v)", f"{tree}(u) = {tree}(v)"
    return rf"{{{same_colour}}} \iff {{{same_tree}}} \qquad {{{first}, \quad {second}}}"


def _caption(names: list[str], depth: int, classes: list[int]) -> str:
    both, after = f"Nodes {names[0]} and {names[1]}", f"after {counted(depth, 'round')}"
    if classes[0] == classes[1]:
        return f"{both} grow the same tree, so they have the same colour {after}."
    return f"{both} grow different trees, so they have different colours {after}."
