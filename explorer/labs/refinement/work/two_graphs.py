"""Two graphs under one palette."""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.hierarchy import Separation, wl_separation
from liftlab.core.symmetry.refinement import first_imbalance, node_history, nodes_first, refine_together
from liftlab.explorer.labs.graph_input.work import GraphSpec, load
from liftlab.explorer.labs.refinement.work.shared import Picture, picture, rounds_to_play

BARS = 16


@dataclass(frozen=True)
class Histogram:
    """Of the classes that differ most between the two graphs, and then of the largest."""

    classes: list[int]
    first: list[int]
    second: list[int]
    count: int
    differing: int


@dataclass(frozen=True)
class SideBySide:
    pictures: tuple[Picture, Picture]
    played: list[int]
    frames: tuple[list[Ints], list[Ints]]
    histograms: list[Histogram]
    round: int | None


def side_by_side(first: GraphSpec, second: GraphSpec, k: int) -> SideBySide:
    return refined_together((load(first), load(second)), (picture(first), picture(second)), k)


def refined_together(graphs: tuple[Graph, Graph], pictures: tuple[Picture, Picture], k: int) -> SideBySide:
    tuples, cut = refine_together(graphs, k), graphs[0].n ** k
    sizes = [graph.n for graph in graphs]
    nodes, round_ = node_history(tuples, sizes, k), first_imbalance(tuples, cut)
    played = sorted({*rounds_to_play(tuples.rounds, max(len(tuples.colours) // 500, *sizes)), round_ or 0})
    drawn = pictures[0].nodes, pictures[1].nodes + graphs[0].n
    histograms = []
    for step in played:
        colours = tuples.at(step)
        ours, theirs = (np.bincount(part, minlength=tuples.counts[step]) for part in (colours[:cut], colours[cut:]))
        chosen = np.lexsort((-ours - theirs, -abs(ours - theirs)))[:BARS]
        numbers = nodes_first(tuples, sizes, k, chosen)
        chosen, differing = chosen[np.argsort(numbers)], int((ours != theirs).sum())
        histograms.append(
            Histogram(sorted(numbers.tolist()), ours[chosen].tolist(), theirs[chosen].tolist(), len(ours), differing)
        )
    frames = [nodes.at(step, drawn[0]) for step in played], [nodes.at(step, drawn[1]) for step in played]
    return SideBySide(pictures, played, frames, histograms, round_)


def verdict(first: GraphSpec, second: GraphSpec, k: int) -> Separation:
    return wl_separation(load(first), load(second), k)
