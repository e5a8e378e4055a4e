"""Take out of a structure the nodes whose symmetries are plain to see: loose nodes, hanging trees and twins.

These make most of the symmetry of real networks, and a search would find one generator for each. Every function here
takes a structure whose colours are equitable, and leaves one.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import fmpz

from liftlab.core.base.arrays import Ints, Mask
from liftlab.core.base.compiled import kernel
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.components import component_numbers
from liftlab.core.symmetry.structure import Rows, Structure


@dataclass(frozen=True, eq=False)
class Reduction:
    """Two nodes share an orbit just when they have one colour, and their anchors share an orbit of `rest`."""

    rest: Structure
    anchors: Ints
    """For each node, the node of `rest` that it hangs from or is a twin of."""
    order: Any
    """How many automorphisms move no node of `rest`."""


def with_stable_colours(structure: Structure) -> Structure:
    return replace(structure, colours=colour_refinement(structure).colours.astype(np.int64))


def factorials(sizes: Ints) -> Any:
    """The product of the factorials of these numbers."""
    product = fmpz(1)
    for size, times in zip(*np.unique(sizes[sizes > 1], return_counts=True), strict=True):
        product *= fmpz.fac_ui(int(size)) ** int(times)
    return product


def without_uniform_links(structure: Structure) -> Structure:
    """Links of one label that join all of a class to all of another say nothing that the colours don't."""
    kept = _uneven_links(structure, structure.colours)
    return replace(structure, tails=structure.tails[kept], heads=structure.heads[kept], labels=structure.labels[kept])


def _uneven_links(structure: Structure, classes: Ints) -> Ints:
    sizes = np.bincount(classes)
    tails, heads = classes[structure.tails], classes[structure.heads]
    links = np.flatnonzero((sizes[tails] > 1) | (sizes[heads] > 1))
    tails, heads = tails[links], heads[links]
    within = sizes[tails] * (sizes[tails] - 1)
    if not structure.directed:
        tails, heads, within = np.minimum(tails, heads), np.maximum(tails, heads), within // 2
    kinds = class_numbers(tails, heads, structure.labels[links])
    uneven: Ints = links[np.bincount(kinds)[kinds] != np.where(tails == heads, within, sizes[tails] * sizes[heads])]
    return uneven


def without_loose_nodes(structure: Structure) -> Reduction | None:
    """The nodes of a class with no links can be permuted freely."""
    linked = _degrees(structure) > 0
    if linked.all():
        return None
    anchors = np.where(linked, np.cumsum(linked) - 1, 0)
    return Reduction(_part(structure, linked), anchors, factorials(np.bincount(structure.colours[~linked])))


def without_trees(structure: Structure) -> Reduction | None:
    """A node's colour says which trees hang from it, and its children of one colour can be permuted freely."""
    colours, degrees = structure.colours, _degrees(structure)
    if not (degrees == 1).any():
        return None
    sizes, first = np.bincount(colours), representatives(colours)
    parents = _peel.for_size(structure.n + len(structure.tails))(structure.rows, colours, sizes, first, degrees[first])
    peeled = np.flatnonzero(parents >= 0)
    if not len(peeled):
        return None
    kept = parents[colours] < 0
    in_tree = ~(kept[structure.tails] & kept[structure.heads])
    tree = component_numbers(structure.n, structure.tails[in_tree], structure.heads[in_tree])
    root = np.empty(structure.n, dtype=np.int64)
    root[tree[kept]] = np.arange(kept.sum())
    parent_nodes = sizes[parents[peeled]]
    return Reduction(
        _part(structure, kept), root[tree], factorials(np.repeat(sizes[peeled] // parent_nodes, parent_nodes))
    )


@kernel()
def _peel(rows: Rows, colours: Ints, sizes: Ints, first: Ints, degrees: Ints) -> Ints:
    """Strip classes of leaves while there are any. Returns the class that each hung from, or -1 if it stays."""
    starts, others, _ = rows
    parents = np.full(len(sizes), -1)
    for start in range(len(sizes)):
        leaves = start
        while degrees[leaves] == 1:
            link = np.int64(starts[first[leaves]])
            while parents[colours[others[link]]] >= 0:
                link += 1
            parent = colours[others[link]]
            if parent == leaves:
                break
            parents[leaves], degrees[leaves] = parent, 0
            degrees[parent] -= sizes[leaves] // sizes[parent]
            leaves = parent
    return parents


def without_twins(structure: Structure) -> Reduction | None:
    """Twins are nodes that can be swapped while all others stay. One stands for its set, coloured by the set's kind."""
    twins = _likely_twins(structure)
    sizes = np.bincount(twins)
    if len(sizes) == structure.n or len(_uneven_links(structure, twins)):
        return None
    inner = twins[structure.tails] == twins[structure.heads]
    inner_label = np.zeros(len(sizes), dtype=np.int64)
    inner_label[twins[structure.tails[inner]]] = structure.labels[inner] + 1
    rest = structure.restricted(representatives(twins))
    rest = replace(rest, colours=class_numbers(rest.colours, sizes, inner_label))
    return Reduction(with_stable_colours(rest), twins, factorials(sizes))


def _likely_twins(structure: Structure) -> Ints:
    """Group the nodes by a fingerprint of their neighbours. Twins that are linked count themselves among them."""
    tails, heads, colours = structure.tails, structure.heads, structure.colours
    random = np.random.default_rng(0).bit_generator
    values = random.random_raw(structure.n)
    out, into = random.random_raw((2, structure.labels.max(initial=0) + 1))[:, structure.labels]
    if not structure.directed:
        into = out
    seen = random.random_raw(structure.n)[colours]
    np.add.at(seen, tails, values[heads] * out)
    np.add.at(seen, heads, values[tails] * into)
    mutual = out + into if structure.directed else out
    linked = seen[tails] + values[tails] * mutual == seen[heads] + values[heads] * mutual
    apart = class_numbers(colours, seen)
    if not linked.any():
        return apart
    return class_numbers(colours, component_numbers(apart.max() + 1, apart[tails[linked]], apart[heads[linked]])[apart])


def _degrees(structure: Structure) -> Ints:
    return np.bincount(structure.tails, minlength=structure.n) + np.bincount(structure.heads, minlength=structure.n)


def _part(structure: Structure, kept: Mask) -> Structure:
    part = structure.restricted(np.flatnonzero(kept))
    return replace(part, colours=class_numbers(part.colours))
