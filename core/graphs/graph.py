"""The one graph type."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.errors import InputError
from liftlab.core.limits import EDGES, NODES


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes 0 to n − 1 with distinct names, and edges that may be weighted, parallel or loops. Make one with `of`."""

    names: tuple[str, ...]
    edges: Ints
    """Shape (m, 2). An undirected edge stands once, either way round."""
    weights: Floats
    """Shape (m,), and 1 where none was given."""
    directed: bool
    colours: Mapping[int, str]
    """The colour of each node that has one."""
    positions: Floats | None = None
    """Shape (n, 2): a drawing that comes with the graph. It is no part of its structure."""
    reading: str = ""
    """One line on what the input was taken for."""

    @classmethod
    def of(
        cls,
        names: int | Iterable[str],
        edges: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        directed: bool = False,
        colours: Mapping[int, str] | None = None,
        positions: ArrayLike | None = None,
    ) -> "Graph":
        """A graph on the given names, or on that many nodes named from "0". `edges` holds pairs of node numbers."""
        pairs = np.asarray(edges, dtype=np.int64).reshape(-1, 2)
        if not isinstance(names, int):
            names = tuple(names)
        check_size(names if isinstance(names, int) else len(names), len(pairs))
        values = np.ones(len(pairs)) if weights is None else np.asarray(weights, dtype=np.float64) + 0.0  # -0.0 is 0.0
        if not np.isfinite(values).all():
            raise InputError("an edge's weight is not a finite number")
        return cls(
            numerals(range(names)) if isinstance(names, int) else names,
            pairs,
            values,
            directed,
            dict(colours or {}),
            None if positions is None else np.asarray(positions, dtype=np.float64).reshape(-1, 2),
        )

    @property
    def n(self) -> int:
        return len(self.names)

    @property
    def m(self) -> int:
        return len(self.edges)

    @property
    def weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """From a node's name to its number."""
        return dict(zip(self.names, range(self.n), strict=True))

    def number(self, name: str) -> int:
        if name not in self.numbers:
            raise InputError(f'the graph has no node named "{name[:40]}"')
        return self.numbers[name]

    def surroundings(self, centre: int, most: int) -> Ints:
        """Up to `most` nodes that are nearest to `centre`, which comes first."""
        found = np.array([centre])
        inside = np.zeros(self.n, dtype=np.bool_)
        while len(found) < most:
            inside[found] = True
            ends = inside[self.edges]
            crossing = ends[:, 0] != ends[:, 1]
            if not crossing.any():
                break
            found = np.concatenate([found, np.unique(self.edges[crossing][~ends[crossing]])])
        return found[:most]

    def around(self, nodes: Sequence[int] | Ints) -> "Graph":
        """The same nodes, with only the edges that have an end among those given."""
        kept = np.isin(self.edges, nodes).any(axis=1)
        return replace(self, edges=self.edges[kept], weights=self.weights[kept])

    def subgraph(self, nodes: Sequence[int] | Ints) -> "Graph":
        """The graph induced on `nodes`, which are numbered in the order given."""
        kept = np.asarray(nodes, dtype=np.int64)
        number = np.full(self.n, -1)
        number[kept] = np.arange(len(kept))
        edges = number[self.edges]
        inside = (edges >= 0).all(axis=1)
        return replace(
            self,
            names=tuple(self.names[node] for node in kept.tolist()),
            edges=edges[inside],
            weights=self.weights[inside],
            colours={int(number[node]): colour for node, colour in self.colours.items() if number[node] >= 0},
            positions=None if self.positions is None else self.positions[kept],
        )

    def as_directed(self) -> "Graph":
        """The same graph with each undirected edge as two opposite arcs."""
        if self.directed:
            return self
        proper = self.edges[:, 0] != self.edges[:, 1]
        edges = np.concatenate([self.edges, self.edges[proper, ::-1]])
        return replace(self, edges=edges, weights=np.concatenate([self.weights, self.weights[proper]]), directed=True)


def numerals(numbers: Iterable[int]) -> tuple[str, ...]:
    return tuple(map(str, numbers))


def check_size(nodes: int, edges: int = 0, subject: str = "This graph") -> None:
    NODES.check(nodes, subject)
    EDGES.check(edges, subject)
