"""The classes of the k-tuples, one slice at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import largest_classes, representatives
from liftlab.core.graphs.wording import tuple_name
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement.work.shared import Picture, picture, refined, rounds_to_play
from liftlab.explorer.views.palette import letter

SLICE_NODES = 220
CLASSES_LISTED = 500


@dataclass(frozen=True)
class TupleClass:
    number: int
    size: int
    example: tuple[str, ...]
    label: str


@dataclass(frozen=True)
class Slice:
    picture: Picture
    pins: list[int]
    """The leading nodes, as the drawing numbers them."""
    played: list[int]
    matrices: list[Ints]
    """For each round played, the classes of the tuples that go on from the pins with two drawn nodes."""
    frames: list[Ints]
    """For each round played, the classes of the drawn nodes."""
    counts: list[int]
    classes: list[TupleClass]
    """The largest stable classes."""


def tuple_slice(spec: GraphSpec, k: int, pins: tuple[str, ...], centre: str) -> Slice:
    """Pins that are missing, or are not drawn, are the first node."""
    result = refined(spec, k)
    shown = picture(spec, pins[0] if pins and k > 2 else centre, SLICE_NODES)
    graph, nodes = result.graph, shown.nodes
    pinned = [shown.drawing.graph.numbers.get(name, 0) for name in (*pins, *[""] * k)[: k - 2]]
    items = result.indices([*nodes[pinned], nodes[:, None], nodes])
    played = rounds_to_play(result.rounds, items.size)
    classes = []
    for number, members in largest_classes(result.tuples.colours, CLASSES_LISTED).items():
        example = np.array(np.unravel_index(members[0], (graph.n,) * k))
        names = tuple(graph.names[node] for node in example)
        classes.append(TupleClass(int(result.nodes_first(number)), len(members), names, tuple_name(graph, example)))
    return Slice(
        shown,
        pinned,
        played,
        [result.nodes_first(result.tuples.at(round_, items)) for round_ in played],
        [result.nodes.at(round_, nodes) for round_ in played],
        result.tuples.counts[played].tolist(),
        classes,
    )


def class_rows(spec: GraphSpec, k: int) -> Iterator[tuple[object, ...]]:
    """A header, and every stable class with its size and its first tuple."""
    result = refined(spec, k)
    colours, names = result.tuple_colours().ravel(), result.graph.names
    examples = np.column_stack(np.unravel_index(representatives(colours), (result.graph.n,) * k))
    yield ("class", "size", *(f"node {place + 1}" for place in range(k)))
    for number, size in enumerate(np.bincount(colours).tolist()):
        yield (letter(number), size, *(names[node] for node in examples[number]))
