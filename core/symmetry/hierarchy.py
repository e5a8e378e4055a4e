"""The ladder from colour refinement to the orbits, for one graph and for two."""

from dataclasses import dataclass

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.read import GraphLike, as_graph
from liftlab.core.symmetry.automorphisms import automorphism_group, isomorphic
from liftlab.core.symmetry.refinement import node_history, refine_together, separating_round
from liftlab.core.symmetry.splitter import split_further
from liftlab.core.symmetry.structure import Structure
from liftlab.core.symmetry.weisfeiler_leman import largest_k

QUICK_STEPS = 10**8
"""Unasked, the ladder climbs to a k only if a round of it, about n^(k+1) steps, takes no more than this."""


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """The answer of `wl_hierarchy`."""

    graph: Graph
    levels: tuple[Ints, ...]
    """The class of each node at k = 1, 2, …, `highest`, numbered as `refine` does, and then its orbit."""
    group_order: int

    def __repr__(self) -> str:
        by_k = ", ".join(f"{count:,} at k = {k}" for k, count in enumerate(self.counts[:-1], 1))
        return f"<Hierarchy of classes: {by_k}, and {counted(self.counts[-1], 'orbit')}>"

    @property
    def counts(self) -> list[int]:
        return [int(level.max(initial=-1)) + 1 for level in self.levels]

    @property
    def highest(self) -> int:
        return len(self.levels) - 1

    @property
    def reached(self) -> int | None:
        """The smallest k whose classes are the orbits, if it is at most `highest`."""
        *by_k, orbits = self.counts
        return by_k.index(orbits) + 1 if orbits in by_k else None


@dataclass(frozen=True)
class Separation:
    """The answer of `wl_separation`."""

    isomorphic: bool
    rounds: tuple[int | None, ...]
    """For k = 1, 2, … as far as was tried: the round that tells the graphs apart, or None."""

    @property
    def smallest_k(self) -> int | None:
        return len(self.rounds) if self.rounds[-1] is not None else None


def wl_hierarchy(graph: GraphLike, up_to: int = 1) -> Hierarchy:
    """The classes of the nodes for k = 1, 2, …, which grow finer until they are the orbits.

    See Theorems 2 and 3 of Mladenov and Kersting, "Lifted Inference via k-Locality".

    Parameters
    ----------
    graph : graph
        Anything that `as_graph` takes.
    up_to : int
        Climb at least to this k. While it is quick, the climb goes on to k = 3 and to the orbits.

    Returns
    -------
    Hierarchy
        `counts` has the number of classes for each k and then of orbits, and `reached` the first k that finds these.

    Examples
    --------
    >>> from liftlab.core import named_graph, wl_hierarchy
    >>> wl_hierarchy(named_graph("mckay"))
    <Hierarchy of classes: 2 at k = 1, 3 at k = 2, 3 at k = 3, and 3 orbits>
    """
    given = as_graph(graph)
    group = automorphism_group(Structure.of_graphs(given))
    levels = []
    for k in range(1, _top(given.n, up_to) + 1):
        nodes = node_history(refine_together([given], k), [given.n], k)
        levels.append(nodes.colours)
        if k >= max(3, up_to) and nodes.classes == group.orbits.max(initial=-1) + 1:
            break
    return Hierarchy(given, (*levels, split_further(levels[-1], group.orbits)), group.order)


def wl_separation(first: GraphLike, second: GraphLike, up_to: int = 1) -> Separation:
    """Whether two graphs are isomorphic, and if not, the smallest k that tells them apart.

    No k does for all pairs (Cai, Fürer and Immerman, "An Optimal Lower Bound on the Number of Variables for Graph
    Identification").

    Parameters
    ----------
    first, second : graph
        Anything that `as_graph` takes.
    up_to : int
        Try at least up to this k, and further while it is quick.

    Returns
    -------
    Separation
        Its `smallest_k` is None if the graphs are `isomorphic`, or if no k that was tried is enough.

    Examples
    --------
    >>> from liftlab.core import named_graph, wl_separation
    >>> wl_separation(named_graph("shrikhande"), named_graph("rook")).smallest_k
    3
    """
    first, second = as_graph(first), as_graph(second)
    same = isomorphic(first, second)
    rounds: list[int | None] = []
    for k in range(1, 2 if same else _top(max(first.n, second.n), up_to) + 1):
        rounds.append(separating_round(first, second, k))
        if rounds[-1] is not None:
            break
    return Separation(same, tuple(rounds))


def _top(n: int, up_to: int) -> int:
    return max(k for k in range(1, largest_k(n) + 1) if k <= max(up_to, 1) or _steps(n, k) <= QUICK_STEPS)


def _steps(n: int, k: int) -> int:
    """A matrix product does 2-WL's steps some ten times as fast as the others are done."""
    return n**3 // 10 if k == 2 else int(n ** (k + 1))
