"""The individualisation and refinement search of BLISS, through igraph, for what no shortcut settles."""

from typing import Any

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.symmetry.components import component_numbers
from liftlab.core.symmetry.structure import Structure


def search(structure: Structure) -> tuple[Ints, int]:
    """The orbits and the group's order, from one search.

    Let H(i) be the group of the first i generators. If H(j) fixes a node, then |H(i)| ≥ |H(j)| · |its orbit in H(i)|.
    The search climbs a chain of stabilisers from the smallest, so for each i one of these bounds is an equality.
    """
    graph, colours = _for_bliss(structure)
    nodes = np.arange(len(colours))
    orbits, orders = nodes, [1]
    fixed_by = np.zeros(len(nodes), dtype=np.int64)  # how many of the first generators fix each node
    for done, generator in enumerate(graph.automorphism_group(color=colours)):
        image = np.fromiter(generator, np.int64, len(nodes))
        moved = image != nodes
        fixed_by[(fixed_by == done) & ~moved] += 1
        orbits = component_numbers(len(nodes), orbits[moved], orbits[image[moved]])[orbits]
        longest = np.zeros(done + 2, dtype=np.int64)
        np.maximum.at(longest, fixed_by, np.bincount(orbits)[orbits])
        orders.append(max(order * length for order, length in zip(orders, longest.tolist(), strict=False)))
    return orbits[: structure.n], orders[-1]


def generators(structure: Structure) -> Ints:
    """Permutations, one in each row, that generate the automorphism group. Meant for up to a few thousand nodes."""
    graph, colours = _for_bliss(structure)
    found = graph.automorphism_group(color=colours)
    return np.array([permutation[: structure.n] for permutation in found], dtype=np.int64).reshape(-1, structure.n)


def canonical_form(structure: Structure) -> tuple[Ints, bytes]:
    """An order of the nodes in which isomorphic structures are equal, and the structure so ordered, as bytes."""
    graph, colours = _for_bliss(structure)
    graph.vs["node"] = range(graph.vcount())
    ranking = np.array(graph.permute_vertices(graph.canonical_permutation(color=colours)).vs["node"])
    ranking = ranking[ranking < structure.n]
    ordered = structure.restricted(ranking)
    ends = np.column_stack([ordered.tails, ordered.heads])
    links = np.column_stack([ends if ordered.directed else np.sort(ends), ordered.labels])
    return ranking, ordered.colours.tobytes() + links[np.lexsort(links.T)].tobytes()


def _for_bliss(structure: Structure) -> tuple[Any, list[int]]:
    """BLISS knows no labels, so each link with a label above 0 gets a node of that colour in its middle."""
    import igraph

    labelled = structure.labels > 0
    middles = structure.n + np.arange(labelled.sum())
    tails = np.concatenate([structure.tails[~labelled], structure.tails[labelled], middles])
    heads = np.concatenate([structure.heads[~labelled], middles, structure.heads[labelled]])
    colours = np.concatenate([2 * structure.colours, 2 * structure.labels[labelled] + 1])
    return igraph.Graph(len(colours), np.column_stack([tails, heads]), directed=structure.directed), colours.tolist()
