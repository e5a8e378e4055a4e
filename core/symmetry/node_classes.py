"""What every result with classes of nodes offers, in the caller's own terms."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import in_order_of_appearance, named_partition, representatives
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.quotient import quotient

if TYPE_CHECKING:
    import networkx as nx
    from scipy.sparse import csr_array


class NodeClasses(ABC):
    """An equitable partition of a graph's nodes. Its classes are numbered from 0, as their first members come."""

    graph: Graph

    @property
    @abstractmethod
    def _colours(self) -> Ints: ...

    @property
    def read_as(self) -> str:
        return self.graph.reading

    @property
    def node_classes(self) -> int:
        return int(self._colours.max(initial=-1)) + 1

    @cached_property
    def class_of(self) -> Ints:
        """The class of each node, in the order of `graph.nodes`."""
        return in_order_of_appearance(self._colours)

    @cached_property
    def blocks(self) -> list[set[Hashable]]:
        """The classes as sets of the caller's own nodes."""
        return [set(block) for block in named_partition(self._colours, self.graph.nodes)]

    @cached_property
    def partition(self) -> list[list[str]]:
        """The classes as lists of names."""
        return named_partition(self._colours, self.graph.names)

    def to_columns(self) -> dict[str, Sequence[Any]]:
        """A table with a row for each node, as `pandas.DataFrame` takes it."""
        return {"node": list(self.graph.nodes), "class": self.class_of.tolist()}

    def quotient(self) -> "nx.MultiDiGraph[int]":
        """A node for each class, with its `members` and `size`.

        An arc's `count` says how many neighbours, with this kind of `link`, each node of its tail has in its head.
        """
        import networkx as nx

        folded: nx.MultiDiGraph[int] = nx.MultiDiGraph()
        folded.add_nodes_from((at, {"members": block, "size": len(block)}) for at, block in enumerate(self.blocks))
        for arc in quotient(self.graph, self.class_of).arcs:
            if not arc.link.startswith("arc in"):
                folded.add_edge(arc.tail, arc.head, count=arc.count, link=arc.link)
        return folded

    def indicator_matrix(self) -> "csr_array":
        """P, with a row for each node and a 1 in the column of its class."""
        from scipy import sparse

        n = self.graph.n
        return sparse.csr_array((np.ones(n), self.class_of, np.arange(n + 1)), (n, self.node_classes))

    def adjacency_matrix(self) -> "csr_array":
        """A, with the total weight of the edges from each node to each other."""
        from scipy import sparse

        arcs = self.graph.as_directed()
        return sparse.csr_array((arcs.weights, tuple(arcs.edges.T)), (arcs.n, arcs.n))

    def quotient_matrix(self) -> "csr_array":
        """Q, with A P = P Q. Its eigenvalues are some of A's."""
        return self.adjacency_matrix()[representatives(self.class_of)] @ self.indicator_matrix()

    def averaging_matrix(self) -> "csr_array":
        """X, which spreads each node evenly over its class. It is doubly stochastic, and X A = A X."""
        indicator = self.indicator_matrix()
        return (indicator / indicator.sum(axis=0)).tocsr() @ indicator.T
