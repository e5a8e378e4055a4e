"""The true symmetries: orbits, the group's order, and isomorphism.

Colour refinement, the reductions and a split into components settle most of a large graph. BLISS searches the rest.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import fmpz

from liftlab.core.base.arrays import Ints, Mask
from liftlab.core.base.partition import balanced, class_numbers, members, representatives
from liftlab.core.graphs.graph import Graph
from liftlab.core.progress import report
from liftlab.core.symmetry import bliss
from liftlab.core.symmetry.bliss import generators as generators
from liftlab.core.symmetry.components import component_numbers
from liftlab.core.symmetry.reductions import (
    factorials,
    with_stable_colours,
    without_loose_nodes,
    without_trees,
    without_twins,
    without_uniform_links,
)
from liftlab.core.symmetry.structure import Structure


class Order(int):
    """A whole number that prints at any length, where Python's own stops at 4,300 digits."""

    def __repr__(self) -> str:
        return str(fmpz(int(self)))


@dataclass(frozen=True, eq=False)
class Group:
    orbits: Ints
    """The orbit of each node, numbered from 0."""
    order: Order


def automorphism_group(structure: Structure) -> Group:
    structure = with_stable_colours(structure)
    report("Searching for automorphisms", f"at least {structure.colours.max(initial=-1) + 1:,} orbits")
    orbits, order = _search(structure)
    return Group(orbits, Order(order))


def isomorphic(first: Graph, second: Graph) -> bool:
    """Two graphs are isomorphic just when each orbit of their union has as many nodes in one as in the other."""
    union = with_stable_colours(Structure.of_graphs(first, second))
    stable = union.colours
    if not balanced(stable, first.n):
        return False
    # Links that are uniform within one graph are so within the other, though not in the union.
    side = np.repeat([0, 1], [first.n, second.n])
    union = without_uniform_links(replace(union, colours=class_numbers(stable, side)))
    report("Searching for an isomorphism", f"{first.n:,} nodes")
    return balanced(_search(replace(union, colours=stable))[0], first.n)


def orbits_of(permutations: Ints) -> Ints:
    """The orbit of each item under the group that the rows generate, numbered from 0."""
    rows, items = np.nonzero(permutations != np.arange(permutations.shape[1]))
    return component_numbers(permutations.shape[1], items, permutations[rows, items])


def _search(structure: Structure) -> tuple[Ints, Any]:
    """The orbits and the order, for a structure whose colours are equitable."""
    colours = structure.colours
    if colours.max(initial=-1) + 1 == structure.n:
        return colours, fmpz(1)
    structure = without_uniform_links(structure)
    if not len(structure.tails):
        return colours, factorials(np.bincount(colours))
    if reduction := without_loose_nodes(structure) or without_trees(structure) or without_twins(structure):
        orbits, order = _search(reduction.rest)
        return class_numbers(colours, orbits[reduction.anchors]), order * reduction.order
    component = component_numbers(structure.n, structure.tails, structure.heads)
    if component.any():
        return _search_components(structure, component)
    orbits, order = bliss.search(structure)
    return orbits, fmpz(order)


def _search_components(structure: Structure, component: Ints) -> tuple[Ints, Any]:
    # Two components have the same colours, and are of one family, or have none in common.
    sizes = np.bincount(component)
    family = np.full(len(sizes), structure.n)
    np.minimum.at(family, component, structure.colours)
    palette = np.bincount(family[component[representatives(structure.colours)]])
    # Those of a family that have each colour once are rigid, and all alike.
    rigid = sizes == palette[family]
    order = factorials(np.bincount(family[rigid]))

    orbits, numbered = structure.colours.copy(), structure.n
    for alike in _isomorphic_components(structure, component, family, ~rigid):
        first, part = alike[0]
        inner, inner_order = _search(part)
        for nodes, _ in alike:
            orbits[nodes] = numbered + inner
        numbered += len(first)
        order *= inner_order ** len(alike) * fmpz.fac_ui(len(alike))
    return class_numbers(orbits), order


def _isomorphic_components(
    structure: Structure, component: Ints, family: Ints, wanted: Mask
) -> list[list[tuple[Ints, Structure]]]:
    """The wanted components in groups of isomorphic ones, each with its nodes in an order that matches their orbits."""
    chosen = np.flatnonzero(wanted[component])
    part, inside = class_numbers(component[chosen]), structure.restricted(chosen)
    links = members(part[inside.tails])
    place = np.empty(len(chosen), dtype=np.int64)
    relatives = np.bincount(family[wanted])
    groups = defaultdict(list)
    for nodes, own, kin in zip(members(part), links, family[wanted].tolist(), strict=True):
        form = b""
        place[nodes] = np.arange(len(nodes))
        tails, heads = place[inside.tails[own]], place[inside.heads[own]]
        piece = Structure.of(inside.colours[nodes], tails, heads, inside.labels[own], inside.directed)
        if relatives[kin] > 1:
            ranking, form = bliss.canonical_form(piece)
            nodes, piece = nodes[ranking], piece.restricted(ranking)
        groups[kin, form].append((chosen[nodes], piece))
    return list(groups.values())
