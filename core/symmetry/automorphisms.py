"""The true symmetries: orbits, the group's order, and isomorphism.

Colour refinement and a split into components settle most of a large graph. What is left goes to the
individualisation and refinement search of BLISS, through igraph.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import fmpz

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import balanced, class_numbers, members, representatives
from liftlab.core.graphs.graph import Graph
from liftlab.core.progress import report
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class Group:
    orbits: Ints
    """The orbit of each node, numbered from 0."""
    order: int

    @property
    def order_digits(self) -> str:
        """The order in decimal, however long."""
        return str(fmpz(self.order))


def automorphism_group(structure: Structure) -> Group:
    stable = colour_refinement(structure).colours
    report("Searching for automorphisms", f"at least {stable.max(initial=-1) + 1:,} orbits")
    orbits, order = _search(replace(structure, colours=stable.astype(np.int64)))
    return Group(orbits, int(order))


def isomorphic(first: Graph, second: Graph) -> bool:
    """Two graphs are isomorphic just when each orbit of their union has as many nodes in one as in the other."""
    union = Structure.of_graphs(first, second)
    stable = colour_refinement(union).colours.astype(np.int64)
    if not balanced(stable, first.n):
        return False
    # Links that are uniform within one graph are so within the other, though not in the union.
    union = _without_uniform_links(replace(union, colours=2 * stable + (np.arange(union.n) >= first.n)))
    report("Searching for an isomorphism", f"{first.n:,} nodes")
    return balanced(_search(replace(union, colours=stable))[0], first.n)


def generators(structure: Structure) -> Ints:
    """Permutations, one in each row, that generate the automorphism group. Meant for up to a few thousand nodes."""
    graph, colours = _for_bliss(structure)
    found = graph.automorphism_group(color=colours)
    return np.array([permutation[: structure.n] for permutation in found], dtype=np.int64).reshape(-1, structure.n)


def orbits_of(permutations: Ints) -> Ints:
    """The orbit of each item under the group that the rows generate, numbered from 0."""
    rows, items = np.nonzero(permutations != np.arange(permutations.shape[1]))
    return _components(permutations.shape[1], items, permutations[rows, items])


def _components(n: int, tails: Ints, heads: Ints) -> Ints:
    import igraph

    linked = igraph.Graph(n, zip(tails.tolist(), heads.tolist(), strict=True))
    return np.array(linked.connected_components().membership, dtype=np.int64)


def _search(structure: Structure) -> tuple[Ints, Any]:
    """The orbits and the order, for a structure whose colours are equitable."""
    structure = _without_uniform_links(structure)
    component = _components(structure.n, structure.tails, structure.heads)
    sizes = np.bincount(component)
    if len(sizes) == 1 and structure.n > 1:
        graph, colours = _for_bliss(structure)
        return orbits_of(generators(structure)), fmpz(graph.count_automorphisms(color=colours))

    # Two components have the same colours, and are of one family, or have none in common.
    family = np.full(len(sizes), structure.n)
    np.minimum.at(family, component, structure.colours)
    palette = np.bincount(family[component[representatives(structure.colours)]])
    # Those of a family that have each colour once are rigid, and all alike.
    rigid = sizes == palette[family]
    order = fmpz(1)
    for copies, families in Counter(np.bincount(family[rigid]).tolist()).items():
        order *= fmpz.fac_ui(copies) ** families

    orbits, numbered = structure.colours.copy(), structure.n
    for alike in _isomorphic_components(structure, component, family, ~rigid):
        first, part = alike[0]
        inner, inner_order = _search(part)
        for nodes, _ in alike:
            orbits[nodes] = numbered + inner
        numbered += len(first)
        order *= inner_order ** len(alike) * fmpz.fac_ui(len(alike))
    return class_numbers(orbits), order


def _without_uniform_links(structure: Structure) -> Structure:
    """Links of one label that join all of a class to all of another say nothing that the colours don't."""
    sizes = np.bincount(structure.colours)
    tails, heads = structure.colours[structure.tails], structure.colours[structure.heads]
    kept = np.flatnonzero((sizes[tails] > 1) & (sizes[heads] > 1))
    tails, heads = tails[kept], heads[kept]
    if not structure.directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    kinds = class_numbers(tails, heads, structure.labels[kept])
    within = sizes[tails] * (sizes[tails] - 1) // (1 if structure.directed else 2)
    kept = kept[np.bincount(kinds)[kinds] != np.where(tails == heads, within, sizes[tails] * sizes[heads])]
    return replace(structure, tails=structure.tails[kept], heads=structure.heads[kept], labels=structure.labels[kept])


def _isomorphic_components(
    structure: Structure, component: Ints, family: Ints, wanted: Any
) -> list[list[tuple[Ints, Structure]]]:
    """The wanted components in groups of isomorphic ones, each with its nodes in an order that matches their orbits."""
    chosen = np.flatnonzero(wanted[component])
    part, inside = class_numbers(component[chosen]), structure.restricted(chosen)
    links = members(part[inside.tails])
    place = np.empty(len(chosen), dtype=np.int64)
    relatives = np.bincount(family[wanted])
    groups = defaultdict(list)
    for nodes, own, kin in zip(members(part), links, family[wanted].tolist(), strict=True):
        nodes = nodes[np.argsort(inside.colours[nodes])]
        form = b""
        place[nodes] = np.arange(len(nodes))
        tails, heads = place[inside.tails[own]], place[inside.heads[own]]
        piece = Structure.of(inside.colours[nodes], tails, heads, inside.labels[own], inside.directed)
        # The trees of a family are alike, and their orbits are colours.
        if relatives[kin] > 1 and len(own) >= len(nodes):
            ranking, form = _canonical(piece)
            nodes, piece = nodes[ranking], piece.restricted(ranking)
        groups[kin, form].append((chosen[nodes], piece))
    return list(groups.values())


def _canonical(structure: Structure) -> tuple[Ints, bytes]:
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
    links = zip(tails.tolist(), heads.tolist(), strict=True)
    return igraph.Graph(len(colours), links, directed=structure.directed), colours.tolist()
