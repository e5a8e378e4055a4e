"""Marking a round that was painted by hand. Only which nodes share a paint counts, not which paint that is."""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers
from liftlab.core.errors import InputError
from liftlab.core.symmetry.unfolding import Collection, Unfolding, pairs_joined_only_by
from liftlab.explorer.labs.graph_input.work import GraphSpec, load
from liftlab.explorer.labs.refinement.work.mechanism import SMALL_GRAPH, signed
from liftlab.explorer.labs.refinement.work.shared import Picture, picture, refined
from liftlab.explorer.views.palette import GREY

ROUNDS_OFFERED = 5
SPARE_PAINTS = 6


@dataclass(frozen=True)
class Marked:
    picture: Picture
    offered: int
    """How many rounds there are to paint."""
    before: int
    """The round whose colours are given."""
    colours: Ints
    paints: Ints
    paints_offered: int
    unpainted: int
    wrongly_together: int
    wrongly_apart: int
    """Pairs of painted nodes."""
    mistake: dict[int, Collection]
    """The two nodes of one wrong pair, if there is one, with what they collect."""


def marked(spec: GraphSpec, round_: int, painted: tuple[tuple[str, int], ...]) -> Marked:
    if load(spec).n > SMALL_GRAPH or not picture(spec).whole:
        raise InputError(f"this graph is too large to paint by hand: choose one of up to {SMALL_GRAPH} nodes")
    result, given = refined(spec, 1), dict(painted)
    offered = min(max(result.rounds, 1), ROUNDS_OFFERED)
    before = round_ if round_ < offered else 0
    paints = np.array([given.get(name, GREY) for name in result.graph.names])
    done = np.flatnonzero(paints != GREY)
    ours, right = class_numbers(paints)[done], result.nodes.at(before + 1, done)
    (together, joined), (apart, parted) = pairs_joined_only_by(ours, right), pairs_joined_only_by(right, ours)
    pair = done[[*(joined or parted or ())]].tolist()
    mistake = dict(zip(pair, map(signed, Unfolding(result).collections(pair, before)), strict=True))
    enough = max(SPARE_PAINTS, int(result.nodes.counts[min(offered, result.rounds)]))
    colours, unpainted = result.nodes.at(before), len(paints) - len(done)
    return Marked(picture(spec), offered, before, colours, paints, enough, unpainted, together, apart, mistake)
