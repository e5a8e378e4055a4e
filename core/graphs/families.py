"""Named graphs and families, each with a drawing that shows its symmetry."""

import math
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph, check_size, numerals


def ring(n: int, radius: float = 1.0, turn: float = 0.0) -> Floats:
    """n points round a circle, clockwise from the top, after `turn` of the step between two."""
    angles = 2 * np.pi * (np.arange(n) + turn) / max(n, 1)
    return np.column_stack([radius * np.sin(angles), radius * np.cos(angles)])


def _from_one(pairs: str, positions: object) -> Graph:
    edges = np.array([pair.split("-") for pair in pairs.split()], dtype=np.int64) - 1
    return Graph.of(numerals(range(1, edges.max() + 2)), edges, positions=np.array(positions))


def frucht() -> Graph:
    edges = "1-2 2-3 3-4 4-5 5-6 6-7 7-1 1-8 2-8 3-9 4-10 5-10 6-11 7-11 8-12 9-10 9-12 11-12"
    inner = [(0.26, 0.54), (0.48, -0.11), (0.0, -0.54), (-0.54, 0.12), (0.0, 0.1)]
    return _from_one(edges, [*ring(7).tolist(), *inner])


def mckay() -> Graph:
    places = [(-2.4, 0.7), (-2.4, -0.7), (-1.4, 0), (-0.47, 0), (0.47, 0), (1.4, 0), (2.4, 0.7), (2.4, -0.7)]
    return _from_one("1-2 1-3 2-3 3-4 4-5 5-6 6-7 6-8 7-8", places)


def fish() -> Graph:
    places = [(-2.3, 0), (-1.4, 0.95), (-1.4, -0.95), (-0.5, 0), (0.5, 0), (1.5, 0), (2.3, 0.95), (2.3, -0.95)]
    return _from_one("1-2 1-3 2-4 3-4 4-5 5-6 6-7 6-8 7-8", places)


def theta() -> Graph:
    places = [(-1.5, 0), (1.5, 0), *((x, y) for y in (1, 0, -1) for x in (-0.5, 0.5))]
    return _from_one("1-3 3-4 4-2 1-5 5-6 6-2 1-7 7-8 8-2", places)


def truncated_tetrahedron() -> Graph:
    rim = np.stack([ring(3, 1, -0.11), ring(3, 1, 0.11)], axis=1).reshape(-1, 2)
    edges = "1-2 2-3 3-1 1-4 2-5 3-6 4-7 4-8 5-9 5-10 6-11 6-12 7-8 8-9 9-10 10-11 11-12 12-7"
    return _from_one(edges, np.concatenate([ring(3, 0.24), ring(3, 0.6), rim]))


def decalin() -> Graph:
    """The carbon atoms of two hexagons that share a bond."""
    right = ring(6, turn=-1) + np.array((math.sqrt(3) / 2, 0))
    places = np.concatenate([right, right[4:0:-1] * (-1, 1)])
    return _from_one("1-2 2-3 3-4 4-5 5-6 6-1 6-7 7-8 8-9 9-10 10-1", places)


def bicyclopentyl() -> Graph:
    """The carbon atoms of two pentagons that a bond joins."""
    right = ring(5, 0.85, -1.25) + np.array((1.35, 0))
    return _from_one("1-2 2-3 3-4 4-5 5-1 1-6 6-7 7-8 8-9 9-10 10-6", np.concatenate([right, right * (-1, 1)]))


def skip_links(n: int, skip: int) -> Graph:
    """A cycle in which each node is also joined to those `skip` steps away."""
    if 2 * skip >= n:
        raise InputError(f"a ring of {n:,} nodes has skips of up to {(n - 1) // 2:,}, not {skip:,}")
    nodes = np.arange(n)
    edges = np.concatenate([np.column_stack([nodes, (nodes + step) % n]) for step in (1, skip)])
    return Graph.of(n, edges, positions=ring(n))


def _double_ring(n: int, step: int) -> Graph:
    edges = [edge for i in range(n) for edge in [(i, (i + 1) % n), (i, n + i), (n + i, n + (i + step) % n)]]
    turn = 0.5 if n == 4 else 0
    return Graph.of(2 * n, edges, positions=np.concatenate([ring(n, 1, turn), ring(n, 0.5, turn)]))


def petersen() -> Graph:
    return _double_ring(5, 2)


def prism(sides: int = 3) -> Graph:
    return _double_ring(sides, 1)


def cycle(n: int) -> Graph:
    return Graph.of(n, np.column_stack([np.arange(n), (np.arange(n) + 1) % n]), positions=ring(n))


def path(n: int) -> Graph:
    """A long path is drawn as an arch, which keeps its mirror symmetry and leaves room for the nodes."""
    line = np.column_stack([np.arange(n), np.zeros(n)])
    arch = ring(n + 1, turn=(n + 1) / 2)[1:]
    return Graph.of(n, np.column_stack([np.arange(n - 1), np.arange(1, n)]), positions=line if n <= 13 else arch)


def two_triangles() -> Graph:
    corners = ring(3, 0.75)
    positions = np.concatenate([corners - (1.0, 0), corners + np.array((1.0, 0))])
    return Graph.of(6, [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)], positions=positions)


def complete(n: int) -> Graph:
    check_size(n, n * (n - 1) // 2)
    return Graph.of(n, np.column_stack(np.triu_indices(n, 1)), positions=ring(n))


def complete_bipartite(left: int, right: int) -> Graph:
    check_size(left + right, left * right)
    gap = max(left, right) / 2
    positions = [(i - (n - 1) / 2, y) for n, y in [(left, 0), (right, -gap)] for i in range(n)]
    return Graph.of(left + right, list(product(range(left), range(left, left + right))), positions=positions)


def star(leaves: int) -> Graph:
    edges = np.column_stack([np.zeros(leaves), np.arange(1, leaves + 1)])
    return Graph.of(leaves + 1, edges, positions=np.concatenate([[(0, 0)], ring(leaves)]))


def grid(rows: int, columns: int) -> Graph:
    check_size(rows * columns)
    nodes = np.arange(rows * columns).reshape(rows, columns)
    pairs = [(nodes[:, :-1], nodes[:, 1:]), (nodes[:-1], nodes[1:])]
    edges = np.concatenate([np.column_stack([a.ravel(), b.ravel()]) for a, b in pairs])
    return Graph.of(rows * columns, edges, positions=np.column_stack(np.divmod(nodes.ravel(), columns)[::-1]) * (1, -1))


def tree(branching: int, depth: int) -> Graph:
    sizes = [branching**level for level in range(depth + 1)]
    check_size(n := sum(sizes))
    children = np.arange(1, n)
    positions = np.concatenate([ring(size, level, 0.5) for level, size in enumerate(sizes)])
    return Graph.of(n, np.column_stack([(children - 1) // branching, children]), positions=positions)


def _on_the_torus(steps: list[tuple[int, int]]) -> Graph:
    """A Cayley graph of Z4 × Z4, drawn round a circle so that a quarter turn is a symmetry."""
    cells = list(product(range(4), repeat=2))
    pairs = {frozenset([4 * x + y, 4 * ((x + dx) % 4) + (y + dy) % 4]) for x, y in cells for dx, dy in steps}
    return Graph.of(16, sorted(sorted(pair) for pair in pairs), positions=ring(16, turn=0.5))


def shrikhande() -> Graph:
    return _on_the_torus([(0, 1), (1, 0), (1, 1)])


def rook() -> Graph:
    return _on_the_torus([(0, 1), (0, 2), (1, 0), (2, 0)])


def side_by_side(first: Graph, second: Graph) -> Graph:
    """The disjoint union of two plain graphs with drawings."""
    assert first.positions is not None and second.positions is not None
    shift = first.positions[:, 0].max() - second.positions[:, 0].min() + 0.4
    edges = np.concatenate([first.edges, second.edges + first.n])
    positions = np.concatenate([first.positions, second.positions + np.array((shift, 0))])
    return Graph.of(first.n + second.n, edges, positions=positions)


def paley(q: int) -> Graph:
    """Numbers modulo the prime q, joined where they differ by a square."""
    check_size(q, q * (q - 1) // 4)
    if not _suits_paley(q):
        above = next(other for other in range(q, 2 * q + 14) if _suits_paley(other))
        raise InputError(f"a Paley graph needs a prime that is 1 more than a multiple of 4: the next one is {above}")
    tails, heads = np.triu_indices(q, 1)
    joined = np.isin(heads - tails, np.arange(1, q) ** 2 % q)
    return Graph.of(q, np.column_stack([tails[joined], heads[joined]]), positions=ring(q))


def _suits_paley(q: int) -> bool:
    return q > 1 and q % 4 == 1 and all(q % factor for factor in range(2, math.isqrt(q) + 1))


def random_regular(n: int, degree: int, seed: int) -> Graph:
    import networkx as nx

    if degree >= n or n * degree % 2:
        raise InputError(f"no graph on {n} nodes has degree {degree}: it must be below n, and n times it even")
    check_size(n, n * degree // 2)
    return Graph.of(n, sorted(nx.random_regular_graph(degree, n, seed).edges))


def random_sparse(n: int, degree: int, seed: int) -> Graph:
    """About n · degree / 2 edges, drawn uniformly."""
    check_size(n, n * degree // 2)
    ends = np.sort(np.random.default_rng(seed).integers(n, size=(n * degree // 2, 2)))
    pairs = np.sort((ends[:, 0] * n + ends[:, 1])[ends[:, 0] != ends[:, 1]])
    return Graph.of(n, np.column_stack(np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], n)))


def cai_furer_immerman(base: Graph, twisted: bool = False) -> Graph:
    """Two nodes for each edge of the base, its bits 0 and 1, and for each node one for each even choice of its bits.

    The twisted graph takes the odd choices at the first node, and is not isomorphic to the plain one.
    """
    names = [f"e{edge}{bit}" for edge in range(base.m) for bit in "ab"]
    edges, owners = [], []
    for node in range(base.n):
        incident = np.flatnonzero((base.edges == node).any(axis=1)).tolist()
        check_size(len(names) + 2 ** len(incident) // 2)
        parity = 1 if twisted and node == 0 else 0
        choices = [bits for bits in product((0, 1), repeat=len(incident)) if sum(bits) % 2 == parity]
        for bits in choices:
            edges += [(len(names), 2 * edge + bit) for edge, bit in zip(incident, bits, strict=True)]
            names.append(f"{base.names[node]}:{''.join(map(str, bits))}")
        owners.append(len(choices))
    graph = Graph.of(names, edges)
    return graph if base.positions is None else replace(graph, positions=_gadget_drawing(base, base.positions, owners))


@dataclass(frozen=True)
class Gadget:
    """The nodes that stand for one node of a Cai–Fürer–Immerman graph's base."""

    nodes: tuple[int, ...]
    twisted: bool


def cfi_gadgets(graph: Graph) -> tuple[Gadget, ...]:
    """The gadgets of what `cai_furer_immerman` made. They are read from the nodes' names, and so outlive edits."""
    found: dict[tuple[str, bool], list[int]] = {}
    for node, name in enumerate(graph.names):
        owner, _, bits = name.partition(":")
        if bits:
            found.setdefault((owner, bits.count("1") % 2 == 1), []).append(node)
    return tuple(Gadget(tuple(nodes), twisted) for (_, twisted), nodes in found.items())


def _gadget_drawing(base: Graph, places: Floats, sizes: list[int]) -> Floats:
    tails, heads = places[base.edges.T]
    lengths = np.linalg.norm(heads - tails, axis=1, keepdims=True)
    across = (heads - tails)[:, ::-1] * (1, -1) / lengths * lengths.min() * 0.12
    bits = np.stack([(tails + heads) / 2 + across, (tails + heads) / 2 - across], axis=1).reshape(-1, 2)
    gadgets = [place + ring(size, 0.19 * lengths.min(), 0.5) for place, size in zip(places, sizes, strict=True)]
    return np.concatenate([bits, *gadgets])


def tetrahedron() -> Graph:
    """K4, drawn without a crossing."""
    return Graph.of(4, list(combinations(range(4), 2)), positions=np.concatenate([[(0, 0)], ring(3)]))
