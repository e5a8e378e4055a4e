"""Two nodes' unfolding trees, depth by depth."""

from dataclasses import dataclass, replace

from liftlab.core.base.arrays import Ints
from liftlab.core.symmetry.api import refine
from liftlab.core.symmetry.reasons import telling_pair
from liftlab.core.symmetry.unfolding import Tree, Unfolding, pairs_joined_only_by
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement.work.mechanism import SMALL_GRAPH, sign
from liftlab.explorer.labs.refinement.work.shared import Picture, picture, refined

DEPTHS = range(5)
LEAVES = 64


@dataclass(frozen=True)
class Trees:
    picture: Picture
    roots: tuple[int, int]
    """As the drawing numbers them."""
    depths: list[int]
    frames: list[Ints]
    trees: list[list[Tree]]
    """For each depth, the two nodes' trees."""
    names: dict[int, str]
    """Those of the nodes in the trees."""


def trees(spec: GraphSpec, centre: str, asked: tuple[str, str] | None) -> Trees:
    """The first depths, and that at which the two get different colours."""
    result, shown = refined(spec, 1), picture(spec, centre)
    numbers, unfolding = shown.drawing.graph.numbers, Unfolding(result)
    roots = (numbers[asked[0]], numbers[asked[1]]) if asked and {*asked} <= numbers.keys() else _suggested(spec, shown)
    nodes = shown.nodes[[*roots]].tolist()
    depths = sorted({*DEPTHS, result.nodes.parting(*nodes) or 0})
    grown = [[_signed(unfolding.tree(node, depth, LEAVES)) for node in nodes] for depth in depths]
    met = {branch.node for pair in grown for tree in pair for level in tree for branch in level}
    frames = [result.nodes.at(depth, shown.nodes) for depth in depths]
    return Trees(shown, roots, depths, frames, grown, {node: result.graph.names[node] for node in met})


def _signed(tree: Tree) -> Tree:
    return [tree[0], *([replace(branch, link=sign(branch.link)) for branch in level] for level in tree[1:])]


def _suggested(spec: GraphSpec, shown: Picture) -> tuple[int, int]:
    """Best are two nodes that differ and yet grow the same tree."""
    result = refined(spec, 1)
    if not shown.whole:
        return 0, len(shown.nodes) - 1
    if result.graph.n > SMALL_GRAPH:
        return telling_pair(result)
    _, confused = pairs_joined_only_by(result.nodes.colours, refine(result.graph, 2).nodes.colours)
    return confused or telling_pair(result)
