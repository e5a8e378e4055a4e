"""Lines 1 to 4 of Algorithm 1: which edges to remove, which end to copy, and where to put the literals."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.primal_graph import Parents, centred_forest, find_loop, from_edges
from liftlab.core.integration.recoin.mesh import Boundaries, Edge, distinct
from liftlab.core.integration.recoin.options import Strategy
from liftlab.core.integration.recoin.sweeps import Pilot
from liftlab.core.integration.recoin.tables import Tables

DEPTH_DISCOUNT = 0.95
"""What the strategy "balanced" takes off an edge's strength for each level that it lies below the root."""
NEGLIGIBLE = 1e-12
BREAKPOINT_PRIORITY = 100.0
SPREAD = 0.02
"""The worth of an even spread of thresholds, against the information that a bin loses."""


class Cut(NamedTuple):
    """A removed edge. Its clauses and weights move to a copy of `copied`, which hangs from `host`."""

    copied: str
    host: str


def choose_edges(model: Model, strengths: Mapping[Edge, float], strategy: Strategy, seed: int) -> list[Edge]:
    """Grow a spanning forest from the middle of the graph, best edge first, and remove the others."""
    if strategy == "every":
        return model.edges
    if strategy == "random":
        strengths = dict(zip(model.edges, np.random.default_rng(seed).random(len(model.edges)), strict=True))
    depths: dict[str, int] = {}
    kept = set()
    for root in centred_forest(model.neighbours):
        frontier = [((0.0, 0.0), root, root)]
        while frontier:
            _, name, parent = heapq.heappop(frontier)
            if name in depths:
                continue
            depth = depths[name] = depths.get(parent, -1) + 1
            kept |= {(name, parent), (parent, name)}
            for other in model.neighbours[name]:
                strength = round(strengths.get((name, other), strengths.get((other, name), 0)), 6)
                discount = DEPTH_DISCOUNT**depth if strategy == "balanced" else 1
                heapq.heappush(frontier, ((depth * (strategy == "shallowest"), -strength * discount), other, name))
    return [edge for edge in model.edges if edge not in kept]


def kept_graph(model: Model, removed: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    gone = {frozenset(edge) for edge in removed}
    return from_edges(model.box, (edge for edge in model.edges if frozenset(edge) not in gone))


def forest_without(model: Model, removed: Iterable[tuple[str, str]]) -> Parents:
    removed = list(removed)
    for a, b in removed:
        if b not in model.neighbours.get(a, ()):
            raise InputError(f"there is no edge {a} – {b} to remove")
    kept = kept_graph(model, removed)
    if loop := find_loop(kept):
        raise InputError(loop_message(loop))
    return centred_forest(kept)


def loop_message(loop: Sequence[str]) -> str:
    return f"the loop {' – '.join([*loop, loop[0]])} is left: remove one of its edges"


def orient(model: Model, removed: Iterable[Edge]) -> list[Cut]:
    """Copy a Boolean, which two bins describe fully, or else the end with fewer copies so far."""
    copies = Counter[str]()
    cuts = []
    for edge in removed:
        cuts.append(Cut(*sorted(edge, key=lambda name: (name not in model.booleans, copies[name]))))
        copies[cuts[-1].copied] += 1
    return cuts


def random_thresholds(model: Model, count: int, seed: int) -> dict[str, Floats]:
    """The poster's literals, for every variable that might be copied."""
    draws = np.random.default_rng(seed).random((count, len(model.box)))
    return {name: distinct(draws[:, index]) for index, name in enumerate(model.box) if name not in model.booleans}


def place_thresholds(tables: Tables, look: Pilot, name: str, hosts: Sequence[str], count: int) -> Floats:
    """On the breakpoints of the removed edges' clauses, and then where a step function would lose most.

    Each threshold in turn is the mesh's break that best splits a bin. A bin loses information about the two messages
    that its weights stand for, to the variable and to its copy, and hides more dependence the more mass and length it
    has.
    """
    mesh, mass = tables.meshes[name], look.masses[name]
    below = mesh.below(mass)
    incoming = [look.messages[host, name] for host in hosts]
    partial = np.array([mesh.below(part) for message in incoming for part in (mass / message, mesh.weights * message)])

    def loss(a: NDArray[np.intp], b: NDArray[np.intp]) -> Floats:
        """The Kullback-Leibler divergence, up to a sum that no threshold changes, and the measure of dependence."""
        inside = below[b] - below[a] + NEGLIGIBLE
        divergence = inside * np.log((partial[:, b] - partial[:, a]) / partial[:, -1:] / inside + NEGLIGIBLE).sum(0)
        return np.asarray(divergence + SPREAD * inside * (mesh.breaks[b] - mesh.breaks[a]))

    edges = [scope for host in hosts for scope in ((name, host), (host, name)) if scope in tables.kernels]
    cuts = [Boundaries.of(tables.model.by_scope[edge], edge, tables.numeric).cuts[name] for edge in edges]
    places, priority = np.arange(len(below)), np.ones(len(below))
    priority[np.abs(mesh.breaks[:, None] - distinct(*cuts)).argmin(0)] = BREAKPOINT_PRIORITY
    chosen = places[[0, -1]]
    for _ in range(min(count, len(below) - 2)):
        after = np.clip(np.searchsorted(chosen, places), 1, None)
        start, end = chosen[after - 1], chosen[after]
        gain = (loss(start, end) - loss(start, places) - loss(places, end)) * priority
        gain[chosen] = -np.inf
        chosen = np.sort(np.append(chosen, gain.argmax()))
    return mesh.breaks[chosen[1:-1]]
