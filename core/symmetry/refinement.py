"""k-WL on one graph, with all its rounds, and on two graphs under one palette."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import History, balanced
from liftlab.core.base.wording import counted
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.node_classes import NodeClasses
from liftlab.core.symmetry.structure import Structure
from liftlab.core.symmetry.weisfeiler_leman import check_tuples, tuple_rounds, weisfeiler_leman


@dataclass(frozen=True, eq=False, repr=False)
class Refinement(NodeClasses):
    """The answer of `refine`."""

    graph: Graph
    k: int
    tuples: History
    """The classes of all n^k tuples, in lexicographic order, round by round."""

    def __repr__(self) -> str:
        return f"<Refinement of {self.graph.summary}: {self.summary}>"

    @property
    def summary(self) -> str:
        found = f"{counted(self.node_classes, 'class')} of nodes"
        if self.k > 1:
            found += f" and {self.tuple_classes:,} of {'pairs' if self.k == 2 else f'{self.k}-tuples'}"
        return f"{self.k}-WL is stable after {counted(self.rounds, 'round')}, with {found}"

    @cached_property
    def nodes(self) -> History:
        """The classes of the nodes: v is in the class of the tuple (v, …, v)."""
        return node_history(self.tuples, [self.graph.n], self.k)

    @property
    def rounds(self) -> int:
        return self.tuples.rounds

    @property
    def _colours(self) -> Ints:
        return self.nodes.colours

    @property
    def tuple_classes(self) -> int:
        return self.tuples.classes

    def tuple_colours(self, round_: int | None = None) -> Ints:
        """The class of each tuple, with an axis for each position: at the end, or after a round."""
        colours = self.tuples.at(self.rounds if round_ is None else round_)
        return self.nodes_first(colours).reshape((self.graph.n,) * self.k)

    def indices(self, nodes: Sequence[int | Ints]) -> Ints:
        """Where tuples stand in `tuples`. Each of the k positions holds a node or an array of them."""
        return np.asarray(np.ravel_multi_index(tuple(nodes), (self.graph.n,) * self.k))

    def index(self, nodes: Sequence[int]) -> int:
        return int(self.indices(nodes))

    def nodes_first(self, classes: Ints | int) -> Ints:
        return nodes_first(self.tuples, [self.graph.n], self.k, classes)

    def to_dict(self) -> dict[str, object]:
        return {
            "read_as": self.read_as,
            "nodes": self.graph.n,
            "edges": self.graph.m,
            "directed": self.graph.directed,
            "k": self.k,
            "rounds": self.rounds,
            "node_classes": self.node_classes,
            "tuple_classes": self.tuple_classes,
            "partition": self.partition,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The answer of `compare`."""

    graphs: tuple[Graph, Graph]
    k: int
    round: int | None
    """The first round after which the two graphs have different histograms of colours, if there is one."""
    isomorphic: bool | None = None
    """None if that was neither asked nor settled by telling the graphs apart."""

    def __repr__(self) -> str:
        return f"<Comparison: {self.summary.removesuffix('.')}>"

    @property
    def summary(self) -> str:
        if self.distinguished:
            return f"{self.k}-WL tells the graphs apart in round {self.round}, so they are not isomorphic."
        truth = {None: "They may still differ.", True: "They are isomorphic.", False: "Yet they are not isomorphic."}
        return f"{self.k}-WL cannot tell the graphs apart. {truth[self.isomorphic]}"

    @property
    def read_as(self) -> str:
        return "\n".join(graph.reading for graph in self.graphs if graph.reading)

    @property
    def distinguished(self) -> bool:
        return self.round is not None

    def to_dict(self) -> dict[str, object]:
        return {
            "read_as": self.read_as,
            "k": self.k,
            "distinguished": self.distinguished,
            "round": self.round,
            "isomorphic": self.isomorphic,
        }


def refine_together(graphs: Sequence[Graph], k: int) -> History:
    """The rounds of k-WL under one palette. The items are the tuples of each graph in turn."""
    check_tuples(max(graph.n for graph in graphs), k)
    if k == 1:
        return colour_refinement(Structure.of_graphs(*graphs))
    return weisfeiler_leman(_pair_colours(graphs), k)


def node_history(tuples: History, sizes: Sequence[int], k: int) -> History:
    """The part of `refine_together`'s answer that is about the nodes, for graphs of these sizes."""
    return tuples if k == 1 else tuples.restricted(_diagonals(sizes, k))


def nodes_first(tuples: History, sizes: Sequence[int], k: int, classes: Ints | int) -> Ints:
    """Other numbers for classes of tuples: (v, …, v) gets that of v in `node_history`, and all others come after."""
    if k == 1:
        return np.asarray(classes)
    own = np.unique(tuples.colours[_diagonals(sizes, k)])
    below = np.searchsorted(own, classes)
    return np.where(own.take(below, mode="clip") == classes, below, classes + len(own) - below)


def _diagonals(sizes: Sequence[int], k: int) -> Ints:
    starts = np.cumsum([0] + [n**k for n in sizes[:-1]])
    steps = [sum(n**place for place in range(k)) for n in sizes]
    return np.concatenate([start + step * np.arange(n) for start, step, n in zip(starts, steps, sizes, strict=True)])


def first_imbalance(history: History, cut: int) -> int | None:
    """The first round after which the items before and after `cut` have different histograms."""
    if balanced(history.colours, cut):
        return None
    return bisect_left(range(history.rounds), True, key=lambda round_: not balanced(history.at(round_), cut))


def separating_round(first: Graph, second: Graph, k: int) -> int | None:
    """The round of k-WL that tells two graphs apart. Later rounds are not computed."""
    check_tuples(max(first.n, second.n), k)
    if k == 1:
        return first_imbalance(refine_together([first, second], 1), first.n)
    rounds = tuple_rounds(_pair_colours([first, second]), k)
    return next((so_far.rounds for so_far in rounds if not balanced(so_far.colours, first.n**k)), None)


def _pair_colours(graphs: Sequence[Graph]) -> list[Ints]:
    matrix = Structure.of_graphs(*graphs).pair_colours()
    ends = np.cumsum([graph.n for graph in graphs]).tolist()
    return [matrix[end - graph.n : end, end - graph.n : end] for graph, end in zip(graphs, ends, strict=True)]
