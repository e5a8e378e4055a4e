"""What refinement sees of a graph, a factor graph or a linear program: a sparse square matrix with coloured entries."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Ints
from liftlab.core.base.compiled import kernel
from liftlab.core.base.partition import class_numbers
from liftlab.core.graphs.graph import Graph, edge_labels

Unsigned: TypeAlias = NDArray[np.uint32]
"""Numba checks a signed index for being negative, which costs a third of an inner loop."""
Rows: TypeAlias = tuple[Unsigned, Unsigned, Unsigned]


@dataclass(frozen=True, eq=False)
class Structure:
    """Coloured nodes and labelled links, with colours and labels numbered from 0. Make one with `of` or `of_graphs`."""

    colours: Ints
    tails: Ints
    heads: Ints
    labels: Ints
    directed: bool

    @classmethod
    def of(
        cls, colours: NDArray[Any], tails: Ints, heads: Ints, labels: NDArray[Any] | None = None, directed: bool = False
    ) -> "Structure":
        """Colours and labels are any values that sort. No link may be a loop, and an undirected link stands once."""
        numbered = np.zeros(len(tails), dtype=np.int64) if labels is None else class_numbers(labels)
        return cls(class_numbers(colours), tails.astype(np.int64), heads.astype(np.int64), numbered, directed)

    @classmethod
    def of_graphs(cls, *graphs: Graph) -> "Structure":
        """The graphs side by side, under one palette.

        The edges between two nodes become one link, labelled by them all. Loops become part of a node's colour.
        """
        directed = any(graph.directed for graph in graphs)
        graphs = tuple(graph.as_directed() if directed else graph for graph in graphs)
        *offsets, n = accumulate((graph.n for graph in graphs), initial=0)
        placed = list(zip(graphs, offsets, strict=True))
        edges = graphs[0].edges if len(graphs) == 1 else np.concatenate([each.edges + at for each, at in placed])
        tails, heads = edges.T
        if not directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        tails, heads, labels = _merge_parallel(n, tails, heads, edge_labels(*graphs))

        colours = np.zeros(n, dtype=np.int64)
        if given := {node + offset: colour for graph, offset in placed for node, colour in graph.colours.items()}:
            palette = {colour: number for number, colour in enumerate(sorted(set(given.values())), start=1)}
            colours[list(given)] = [palette[colour] for colour in given.values()]
            colours = class_numbers(colours)
        if (is_loop := tails == heads).any():
            loops = np.zeros(n, dtype=np.int64)
            loops[tails[is_loop]] = labels[is_loop] + 1
            colours = class_numbers(colours, loops)
            tails, heads, labels = tails[~is_loop], heads[~is_loop], class_numbers(labels[~is_loop])
        return cls(colours, tails, heads, labels, directed)

    @property
    def n(self) -> int:
        return len(self.colours)

    @cached_property
    def rows(self) -> Rows:
        """Each node's links from both ends, as CSR: where each row starts, the other ends, and the labels.

        A directed link has the label 2·label at its tail and 2·label + 1 at its head. If all are 0, none is stored.
        """
        labelled = self.directed or bool(self.labels.any())
        build = _rows.for_size(self.n + len(self.tails))
        tails, heads = np.ascontiguousarray(self.tails), np.ascontiguousarray(self.heads)
        return build(self.n, tails, heads, self.labels, labelled, int(self.directed))

    def pair_colours(self) -> Ints:
        """The dense matrix: 0 for no link, 1 + the label for a link, and the nodes' colours on the diagonal."""
        matrix = np.zeros((self.n, self.n), dtype=np.int64)
        matrix[self.tails, self.heads] = self.labels + 1
        if not self.directed:
            matrix[self.heads, self.tails] = self.labels + 1
        np.fill_diagonal(matrix, self.colours)
        return matrix

    def restricted(self, nodes: Ints) -> "Structure":
        """The part on `nodes`, which are numbered in the order given. Colours and labels keep their numbers."""
        number = np.full(self.n, -1)
        number[nodes] = np.arange(len(nodes))
        tails, heads = number[self.tails], number[self.heads]
        inside = (tails >= 0) & (heads >= 0)
        return Structure(self.colours[nodes], tails[inside], heads[inside], self.labels[inside], self.directed)


def has_repeats(values: Ints) -> bool:
    """A matrix and most files give their edges in order, which saves the sort."""
    if (values[:-1] < values[1:]).all():
        return False
    ordered = np.sort(values)
    return bool((ordered[:-1] == ordered[1:]).any())


def _merge_parallel(n: int, tails: Ints, heads: Ints, labels: Ints) -> tuple[Ints, Ints, Ints]:
    pairs = tails * n + heads
    if not has_repeats(pairs):
        return tails, heads, labels
    order = np.lexsort((labels, pairs))
    labels = labels[order]
    pairs, starts, counts = np.unique(pairs[order], return_index=True, return_counts=True)
    merged, first_free = labels[starts], int(labels.max()) + 1
    bundles: dict[bytes, int] = {}
    for link in np.flatnonzero(counts > 1).tolist():
        bundle = labels[starts[link] : starts[link] + counts[link]].tobytes()
        merged[link] = first_free + bundles.setdefault(bundle, len(bundles))
    return pairs // n, pairs % n, class_numbers(merged)


@kernel()
def _rows(n: int, tails: Ints, heads: Ints, labels: Ints, labelled: bool, directed: int) -> Rows:
    starts = np.zeros(n + 2, dtype=np.uint32)
    for link in range(len(tails)):
        starts[tails[link] + 2] += 1
        starts[heads[link] + 2] += 1
    for node in range(n):
        starts[node + 2] += starts[node + 1]
    others = np.empty(2 * len(tails), dtype=np.uint32)
    marks = np.empty(2 * len(tails) if labelled else 0, dtype=np.uint32)
    for link in range(len(tails)):
        tail, head = tails[link], heads[link]
        others[starts[tail + 1]], others[starts[head + 1]] = head, tail
        if labelled:
            marks[starts[tail + 1]] = labels[link] << directed
            marks[starts[head + 1]] = (labels[link] << directed) + directed
        starts[tail + 1] += 1
        starts[head + 1] += 1
    return starts[: n + 1], others, marks
