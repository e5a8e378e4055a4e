"""The ladder from colour refinement to the orbits, for one graph and for two."""

from dataclasses import dataclass

from liftlab.core.base.partition import History
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.automorphisms import Group, automorphism_group, isomorphic
from liftlab.core.symmetry.refinement import node_history, refine_together, separating_round
from liftlab.core.symmetry.splitter import history_of
from liftlab.core.symmetry.structure import Structure
from liftlab.core.symmetry.weisfeiler_leman import largest_k

QUICK_STEPS = 10**8
"""Unasked, the ladder climbs to a k only if a round of it, about n^(k+1) steps, takes no more than this."""


@dataclass(frozen=True, eq=False)
class Hierarchy:
    levels: History
    """The classes of the nodes at k = 1, 2, …, `highest` and then their orbits, in place of rounds 0, 1, …."""
    group: Group

    @property
    def highest(self) -> int:
        return self.levels.rounds

    @property
    def reached(self) -> int | None:
        """The smallest k whose classes are the orbits, if it is at most `highest`."""
        return next((k for k in range(1, self.highest + 1) if self.levels.counts[k - 1] == self.levels.classes), None)


@dataclass(frozen=True)
class Separation:
    isomorphic: bool
    rounds: tuple[int | None, ...]
    """For k = 1, 2, … as far as was tried: the round that tells the graphs apart, or None."""

    @property
    def smallest_k(self) -> int | None:
        return len(self.rounds) if self.rounds[-1] is not None else None


def hierarchy(graph: Graph, up_to: int = 1) -> Hierarchy:
    """Climb to k = `up_to`, and while it is quick to k = 3 and on to the orbits."""
    group = automorphism_group(Structure.of_graphs(graph))
    levels = []
    for k in range(1, _top(graph.n, up_to) + 1):
        nodes = node_history(refine_together([graph], k), [graph.n], k)
        levels.append(nodes.colours)
        if k >= max(3, up_to) and nodes.classes == group.orbits.max() + 1:
            break
    return Hierarchy(history_of([*levels, group.orbits]), group)


def separation(first: Graph, second: Graph, up_to: int = 1) -> Separation:
    """Whether two graphs are isomorphic, and if not, climb as `hierarchy` does until some k tells them apart."""
    same = isomorphic(first, second)
    rounds: list[int | None] = []
    for k in range(1, 2 if same else _top(max(first.n, second.n), up_to) + 1):
        rounds.append(separating_round(first, second, k))
        if rounds[-1] is not None:
            break
    return Separation(same, tuple(rounds))


def _top(n: int, up_to: int) -> int:
    # A matrix product does 2-WL's steps some ten times as fast as the others are done.
    fitting = range(1, largest_k(n) + 1)
    return max(k for k in fitting if k <= max(up_to, 1) or n ** (k + 1) <= QUICK_STEPS * (10 if k == 2 else 1))
