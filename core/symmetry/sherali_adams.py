"""The paper's Eq. 4: the point of k-AUT-LP that k-WL gives, checked against the constraints.

A partial map u ↦ v gets the value 1 / |W(u)| if the tuples u and v share a class W, and else 0. The constraints of a
map q say that the values of its extensions by one pair make a fractional automorphism, scaled by the value of q.
They hold for maps of up to k − 1 pairs, and not of k, as the paper prints.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from math import comb

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import members
from liftlab.core.graphs.graph import Graph
from liftlab.core.limits import EQ4_ENTRIES
from liftlab.core.progress import report
from liftlab.core.symmetry.fractional import violation
from liftlab.core.symmetry.refinement import Refinement, separating_round
from liftlab.core.symmetry.structure import Structure

TOLERANCE = 1e-9
OBSTACLES_TRIED = 300


@dataclass(frozen=True)
class MapConstraints:
    """The constraints of all maps q of `size` pairs."""

    size: int
    constraints: int
    violation: float

    @property
    def holds(self) -> bool:
        return self.violation < TOLERANCE


@dataclass(frozen=True)
class Transfer:
    """The answer of `check_k_aut_lp`."""

    levels: tuple[MapConstraints, ...]
    """For the sizes 0 to k − 1."""
    obstacle: tuple[tuple[int, ...], tuple[int, ...]] | None
    """A map of k pairs with a positive value, whose constraints no values on the larger maps can meet."""


def check_k_aut_lp(refinement: Refinement) -> Transfer:
    """Check the point that k-WL's classes give against the constraints of k-AUT-LP.

    This is Eq. 4 of Mladenov and Kersting, "Lifted Inference via k-Locality". Its constraints hold for the maps of up
    to k − 1 pairs. The paper prints k, and the check looks for a map of k pairs that shows this to fail.

    Parameters
    ----------
    refinement : Refinement
        What `refine` returned.

    Returns
    -------
    Transfer
        Each of its `levels` `holds` or not, and `obstacle` is such a map, by places in `graph.nodes`, or None.

    Examples
    --------
    >>> from liftlab.core import check_k_aut_lp, named_graph, refine
    >>> found = check_k_aut_lp(refine(named_graph("frucht")))
    >>> [level.holds for level in found.levels], found.obstacle
    ([True], ((0,), (1,)))
    """
    n, k = refinement.graph.n, refinement.k
    structure = Structure.of_graphs(refinement.graph)
    labels = len(np.unique(structure.labels))
    entries = max(comb(n, size) * n ** (size + 2) for size in range(k)) * max(labels, 1)
    EQ4_ENTRIES.check(entries, f"Checking Eq. 4 at k = {k} on {n:,} nodes", "Try a smaller k or graph.")
    levels = []
    for size in range(min(k, n + 1)):
        report("Checking Eq. 4", f"maps of {size} pairs")
        own, extended = _classes(refinement, size), _classes(refinement, size + 1)
        worst = 0.0
        for nodes in combinations(range(n), size):
            index = sum(node * n**place for place, node in enumerate(reversed(nodes)))
            matrices = _values(extended, extended[index * n : (index + 1) * n, None], extended.reshape(-1, 1, n))
            worst = max(worst, violation(structure, matrices, _values(own, own[index], own)))
        levels.append(MapConstraints(size, comb(n, size) * n**size * (2 * n + labels * n * n), worst))
    return Transfer(tuple(levels), _obstacle(refinement))


def _classes(refinement: Refinement, size: int) -> Ints:
    """The class of each tuple of this size, which is that of the k-tuple that repeats its last node."""
    if size == 0:
        return np.zeros(1, dtype=np.int64)
    grids = list(np.indices((refinement.graph.n,) * size, sparse=True))
    return refinement.tuples.colours[refinement.indices(grids + grids[-1:] * (refinement.k - size))].ravel()


def _values(classes: Ints, sources: Ints, targets: Ints) -> Floats:
    values: Floats = (sources == targets) / np.bincount(classes)[sources]
    return values


def _obstacle(refinement: Refinement) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """The constraints of u ↦ v ask for a fractional automorphism that sends all of each node of u to that of v.

    There is none if colour refinement tells the graph with u marked from the graph with v marked.
    """
    graph, shape = refinement.graph, (refinement.graph.n,) * refinement.k
    crowded = [items for items in members(refinement.tuples.colours) if len(items) > 1]
    pairs = sorted(
        (place, items[0], other) for items in crowded for place, other in enumerate(items[1:OBSTACLES_TRIED])
    )
    for _, *items in pairs[:OBSTACLES_TRIED]:
        ours, theirs = (tuple(map(int, np.unravel_index(item, shape))) for item in items)
        if separating_round(_marked(graph, ours), _marked(graph, theirs), 1) is not None:
            return ours, theirs
    return None


def _marked(graph: Graph, nodes: tuple[int, ...]) -> Graph:
    colours = {node: f"given {colour}" for node, colour in graph.colours.items()}
    return replace(graph, colours=colours | {node: f"marked {place}" for place, node in enumerate(nodes)})
