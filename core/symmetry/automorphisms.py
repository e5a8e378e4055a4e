"""The true symmetries, by the individualisation and refinement search of BLISS, through igraph."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from liftlab.core.graphs.graph import Ints
from liftlab.core.progress import report
from liftlab.core.symmetry.partition import classify
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class Group:
    orbits: Ints
    """The orbit of each node, numbered from 0."""
    order: int


def generators(structure: Structure) -> Ints:
    """Permutations, one in each row, that generate the automorphism group. Meant for up to a few thousand nodes."""
    graph, colours = _for_bliss(structure)
    found = graph.automorphism_group(color=colours)
    return np.array([permutation[: structure.n] for permutation in found], dtype=np.int64).reshape(-1, structure.n)


def automorphism_group(structure: Structure) -> Group:
    report("Searching for automorphisms")
    graph, colours = _for_bliss(structure)
    return Group(orbits_of(generators(structure)), graph.count_automorphisms(color=colours))


def orbits_of(permutations: Ints) -> Ints:
    """The orbit of each item under the group that the rows generate, numbered from 0."""
    import igraph

    rows, items = np.nonzero(permutations != np.arange(permutations.shape[1]))
    moves = np.column_stack([items, permutations[rows, items]])
    return classify(np.array(igraph.Graph(permutations.shape[1], moves).connected_components().membership))


def _for_bliss(structure: Structure) -> tuple[Any, list[int]]:
    """BLISS knows no labels, so each link with a label above 0 gets a node of that colour in its middle."""
    import igraph

    labelled = structure.labels > 0
    middles = structure.n + np.arange(labelled.sum())
    tails = np.concatenate([structure.tails[~labelled], structure.tails[labelled], middles])
    heads = np.concatenate([structure.heads[~labelled], middles, structure.heads[labelled]])
    colours = np.concatenate([2 * structure.colours, 2 * structure.labels[labelled] + 1])
    return igraph.Graph(len(colours), np.column_stack([tails, heads]), directed=structure.directed), colours.tolist()
