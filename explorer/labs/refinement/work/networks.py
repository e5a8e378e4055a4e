"""A random network's embeddings, beside the colours of the same graphs."""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import members
from liftlab.core.errors import LimitError
from liftlab.core.symmetry.networks import Aggregate, Embeddings, Extra, random_network
from liftlab.core.symmetry.refinement import refine_together
from liftlab.explorer.labs.graph_input.work import DRAWN_EDGES, DRAWN_NODES, GraphSpec, load, outline
from liftlab.explorer.labs.refinement.work.shared import Picture, picture

FEWEST_LAYERS, MOST_LAYERS = 3, 8


@dataclass(frozen=True)
class Spot:
    """The nodes that have one embedding."""

    at: list[float]
    origin: list[float]
    """Where they were a layer before."""
    classes: list[tuple[int, int]]
    """Each class of colour refinement among them, with its number of nodes."""
    names: list[list[str]]
    """For each graph."""


@dataclass(frozen=True)
class Network:
    pictures: list[Picture]
    frames: list[list[Ints]]
    """For each graph and layer, the classes after as many rounds of colour refinement."""
    spots: list[list[Spot]]
    wl_classes: list[int]
    distinguished: list[bool]


def run(specs: tuple[GraphSpec, ...], aggregate: Aggregate, extra: Extra, seed: int) -> Network:
    if not all(outline(spec).drawable for spec in specs):
        raise LimitError(f"A network is drawn for graphs of up to {DRAWN_NODES:,} nodes and {DRAWN_EDGES:,} edges.")
    graphs = [load(spec) for spec in specs]
    layers = min(max(refine_together(graphs, 1).rounds, FEWEST_LAYERS), MOST_LAYERS)
    found = random_network(*graphs, layers=layers, aggregate=aggregate, extra=extra, seed=seed)
    names = [(side, name) for side, graph in enumerate(graphs) for name in graph.names]
    rounds = np.array([found.colours.at(layer) for layer in range(layers + 1)])
    return Network(
        [picture(spec) for spec in specs],
        [list(part) for part in np.split(rounds, np.cumsum(found.sizes)[:-1], axis=1)],
        [_spots(found, layer, names) for layer in range(layers + 1)],
        found.wl_classes,
        found.distinguished,
    )


def _spots(found: Embeddings, layer: int, names: list[tuple[int, str]]) -> list[Spot]:
    now, before = (found.in_the_plane(at).round(4).tolist() for at in (layer, max(layer - 1, 0)))
    colours, spots = found.colours.at(layer), []
    for nodes in members(found.classes[layer]):
        classes, counts = np.unique(colours[nodes], return_counts=True)
        own = [[names[node][1] for node in nodes if names[node][0] == side] for side in range(len(found.sizes))]
        spots.append(
            Spot(now[nodes[0]], before[nodes[0]], list(zip(classes.tolist(), counts.tolist(), strict=True)), own)
        )
    return spots
