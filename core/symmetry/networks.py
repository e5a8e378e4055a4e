"""A small message-passing network with random weights, to run beside colour refinement.

It computes in fixed point, so the order in which a node hears its neighbours changes no digit. Two embeddings are
therefore equal or different, with no tolerance to choose.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import History, class_numbers, representatives, table_numbers
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.graphs.read import GraphLike, as_graph
from liftlab.core.limits import SET_SIZE
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure
from liftlab.core.symmetry.weisfeiler_leman import check_count

Aggregate = Literal["sum", "mean", "max"]
Extra = Literal["none", "triangles", "random"]

WIDTH = 16
_UNIT, _WEIGHT_UNIT = 2**26, 2**8
"""What stands for 1 in an embedding, and in a weight."""


@dataclass(frozen=True, eq=False, repr=False)
class Embeddings:
    """The answer of `random_network`. The nodes of the second graph, if there is one, follow those of the first."""

    layers: Floats
    """Shape (layers + 1, nodes, width). Layer 0 is the input."""
    sizes: tuple[int, ...]
    colours: History
    """Colour refinement of the same graphs, without the extra input."""

    def __repr__(self) -> str:
        found = f"{self.distinct[-1]:,} distinct, where 1-WL has {counted(self.wl_classes[-1], 'class')}"
        nodes, layers = counted(sum(self.sizes), "node"), counted(len(self.layers) - 1, "layer")
        return f"<Embeddings of {nodes} after {layers}: {found}>"

    @cached_property
    def classes(self) -> list[Ints]:
        """For each layer, a number for each node, which those with equal embeddings share."""
        return [table_numbers(layer) for layer in self.layers]

    @property
    def distinct(self) -> list[int]:
        return [int(classes.max()) + 1 for classes in self.classes]

    @property
    def wl_classes(self) -> list[int]:
        return [int(self.colours.counts[min(layer, self.colours.rounds)]) for layer in range(len(self.layers))]

    @property
    def distinguished(self) -> list[bool]:
        """For each layer, whether the sums of the two graphs' embeddings differ."""
        if len(self.sizes) == 1:
            return [False] * len(self.layers)
        first, second = (part.sum(axis=1) for part in np.split(_fixed(self.layers), self.sizes[:1], axis=1))
        differs: list[bool] = (first != second).any(axis=1).tolist()
        return differs

    def in_the_plane(self, layer: int) -> Floats:
        """A layer's embeddings along their two principal axes, each stretched to run from −1 to 1."""
        distinct = self.layers[layer][representatives(self.classes[layer])]
        centred = distinct - distinct.mean(axis=0)
        points = centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
        spans = np.ptp(points, axis=0)
        spans[spans < 1 / _UNIT] = np.inf  # an axis along which there is only rounding error
        stretched: Floats = (2 * points - points.min(axis=0) - points.max(axis=0)) / spans
        return stretched[self.classes[layer]].round(9) + 0.0


def random_network(
    graph: GraphLike,
    other: GraphLike | None = None,
    *,
    layers: int = 3,
    aggregate: Aggregate = "sum",
    extra: Extra = "none",
    seed: int = 0,
) -> Embeddings:
    """Run an untrained message-passing network on one graph, or on two.

    A layer is h′(v) = σ(A h(v) + B aggregate{σ(C h(u) + the edge's label) : u next to v} + b), with σ = arsinh and
    random weights. Nodes that share a class after r rounds of colour refinement have equal embeddings after r layers,
    and with a sum almost no others do (Morris et al., "Weisfeiler and Leman Go Neural", Theorems 1 and 2).

    Parameters
    ----------
    graph, other : graph
        Anything that `as_graph` takes. Both go through the same network.
    layers : int
    aggregate : "sum", "mean" or "max"
        A mean forgets how many neighbours there are, and a maximum how many of each kind.
    extra : "none", "triangles" or "random"
        An input beside each node's colour: the number of triangles that it lies on, or a random identifier.
    seed : int

    Returns
    -------
    Embeddings
        `layers` holds the vectors. For each layer, `distinct` counts them, `wl_classes` counts the classes of colour
        refinement, and `distinguished` says whether the two graphs get different outputs.

    Examples
    --------
    >>> from liftlab.core import named_graph, random_network
    >>> random_network(named_graph("path", n=7)).distinct
    [1, 2, 3, 4]
    >>> random_network(named_graph("path", n=7), aggregate="mean").distinct
    [1, 1, 1, 1]
    >>> pair = named_graph("hexagon"), named_graph("two-triangles")
    >>> random_network(*pair).distinguished[-1], random_network(*pair, extra="triangles").distinguished[-1]
    (False, True)
    """
    for name, value, allowed in [("aggregate", aggregate, get_args(Aggregate)), ("extra", extra, get_args(Extra))]:
        if value not in allowed:
            raise InputError(f"{name} can be {', '.join(allowed)}, not {value!r}")
    check_count("the number of layers", layers)
    check_count("the seed", seed)
    graphs = [as_graph(each) for each in (graph, other) if each is not None]
    structure, random = Structure.of_graphs(*graphs), np.random.default_rng(seed)
    if not structure.n:
        raise InputError("a network needs at least one node")
    SET_SIZE.check((structure.n + len(structure.tails)) * (layers + 1) * 4, f"A network of {counted(layers, 'layer')}")
    inputs = class_numbers(structure.colours, _extra_input(structure, extra))
    found = [_fixed(random.normal(size=(structure.n, WIDTH)))[inputs]]
    for _ in range(layers):
        found.append(_layer(structure, found[-1], aggregate, random))
    return Embeddings(np.array(found) / _UNIT, tuple(each.n for each in graphs), colour_refinement(structure))


def _extra_input(structure: Structure, extra: Extra) -> Ints:
    """Each value gets a random vector."""
    if extra == "none":
        return np.zeros(structure.n, dtype=np.int64)
    if extra == "random":
        return np.arange(structure.n)
    import networkx as nx

    plain = nx.empty_graph(structure.n)
    plain.add_edges_from(zip(structure.tails.tolist(), structure.heads.tolist(), strict=True))
    return np.array(list(nx.triangles(plain).values()))


def _layer(structure: Structure, embeddings: Ints, aggregate: Aggregate, random: np.random.Generator) -> Ints:
    starts, others, marks = structure.rows
    own, heard, sent = np.rint(random.normal(size=(3, WIDTH, WIDTH)) * _WEIGHT_UNIT / WIDTH**0.5).astype(np.int64)
    bias, *of_marks = _fixed(random.normal(0, 0.5, (2 + int(marks.max(initial=0)), WIDTH))) * _WEIGHT_UNIT
    messages = _activated((embeddings @ sent)[others] + np.array(of_marks)[marks if len(marks) else 0])

    degrees = np.diff(starts).astype(np.int64)
    linked, gathered = degrees > 0, np.zeros_like(embeddings)
    combine = np.maximum if aggregate == "max" else np.add
    gathered[linked] = combine.reduceat(messages, starts[:-1][linked].astype(np.intp))
    if aggregate == "mean":
        gathered[linked] //= degrees[linked, None]
    return _activated(embeddings @ own + gathered @ heard + bias)


def _activated(products: Ints) -> Ints:
    return _fixed(np.arcsinh(products / (_UNIT * _WEIGHT_UNIT)))


def _fixed(values: Floats) -> Ints:
    return np.rint(values * _UNIT).astype(np.int64)
