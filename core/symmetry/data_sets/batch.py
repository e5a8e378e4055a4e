"""Many graphs side by side in flat arrays, so that a million of them need no million objects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from liftlab.core.base.arrays import Ints, Mask
from liftlab.core.base.hashing import Hashes, mix
from liftlab.core.base.partition import class_numbers
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.structure import has_repeats

BATCH_SIZE = 200_000
"""About how many nodes and edges are worked on at once: few enough to stay in the processor's cache."""


def text_hashes(texts: Iterable[str]) -> Hashes:
    listed = list(texts)
    digests = {text: blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest() for text in set(listed)}
    return np.frombuffer(b"".join(map(digests.__getitem__, listed)), "<u8").astype(np.uint64)


NO_COLOUR = mix(np.zeros(1, dtype=np.uint64))[0]
PLAIN = np.uint64(1)
"""The mark of a single edge of weight 1. All marks are odd, so that multiplying by one loses no bits."""


@dataclass(frozen=True, eq=False)
class Batch:
    """The nodes are numbered through, graph after graph. An edge's mark is a hash of its weight and kind."""

    numbers: Ints
    """Each graph's place in its data set, from 0."""
    sizes: Ints
    colours: Hashes
    tails: Ints
    heads: Ints
    marks: Hashes | None = None
    """None if all edges are plain."""
    directed: bool = False

    @classmethod
    def of(cls, graphs: Sequence[Graph]) -> "Batch":
        directed = any(graph.directed for graph in graphs)
        graphs = [graph.as_directed() for graph in graphs] if directed else graphs
        sizes = np.array([graph.n for graph in graphs])
        starts = sizes.cumsum() - sizes
        edges = np.concatenate([graph.edges for graph in graphs])
        tails, heads = (edges.T + starts.repeat([graph.m for graph in graphs])).astype(np.int32, order="C")
        colours = np.full(sizes.sum(), NO_COLOUR)
        coloured = [
            start + node for graph, start in zip(graphs, starts.tolist(), strict=True) for node in graph.colours
        ]
        if coloured:
            colours[coloured] = text_hashes(colour for graph in graphs for colour in graph.colours.values())
        return cls(np.arange(len(graphs)), sizes, colours, tails, heads, _marks(graphs), directed)

    @property
    def owners(self) -> Ints:
        """The graph of each node, by its place in the batch."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    @property
    def edge_counts(self) -> Ints:
        return np.bincount(self.owners[self.tails], minlength=len(self.sizes))

    @property
    def coloured(self) -> bool:
        return bool((self.colours != NO_COLOUR).any())

    @property
    def all_marks(self) -> Hashes:
        return np.full(len(self.tails), PLAIN) if self.marks is None else self.marks

    def with_edges(self, kept: Ints | Mask) -> "Batch":
        marks = None if self.marks is None else self.marks[kept]
        return replace(self, tails=self.tails[kept], heads=self.heads[kept], marks=marks)

    def only(self, wanted: Mask) -> "Batch":
        """The batch of the wanted graphs."""
        if wanted.all():
            return self
        nodes = np.repeat(wanted, self.sizes)
        place = np.cumsum(nodes, dtype=np.int32) - 1
        part = self.with_edges(np.flatnonzero(nodes.take(self.tails)))
        tails, heads = place.take(part.tails), place.take(part.heads)
        return Batch(
            self.numbers[wanted], self.sizes[wanted], self.colours[nodes], tails, heads, part.marks, self.directed
        )

    def pieces(self, cuts: Ints) -> Iterator["Batch"]:
        """The batches of the graphs from each cut up to the next. The cuts run from 0 to the number of graphs."""
        whole = self.with_edges(np.argsort(self.owners[self.tails], kind="stable"))
        node_cuts, edge_cuts = (np.append(0, np.cumsum(counts))[cuts] for counts in (self.sizes, self.edge_counts))
        for at in range(len(cuts) - 1):
            graphs, nodes, edges = (slice(*ends[at : at + 2].tolist()) for ends in (cuts, node_cuts, edge_cuts))
            tails, heads = whole.tails[edges] - nodes.start, whole.heads[edges] - nodes.start
            marks = None if whole.marks is None else whole.marks[edges]
            yield Batch(
                self.numbers[graphs], self.sizes[graphs], self.colours[nodes], tails, heads, marks, self.directed
            )

    def singles(self) -> Iterator["Batch"]:
        return self.pieces(np.arange(len(self.sizes) + 1))

    def as_directed(self) -> "Batch":
        """Each undirected edge as two opposite arcs."""
        if self.directed:
            return self
        proper = np.flatnonzero(self.tails != self.heads)
        both = self.with_edges(np.append(np.arange(len(self.tails)), proper))
        tails, heads = np.append(self.tails, self.heads[proper]), np.append(self.heads, self.tails[proper])
        return replace(both, tails=tails, heads=heads, directed=True)

    def pair_codes(self) -> Ints:
        """A number for each edge, which parallel edges share."""
        tails, heads = self.tails, self.heads
        if not self.directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        return tails.astype(np.int64) * len(self.colours) + heads

    def simplified(self) -> "Batch":
        """The edges between two nodes become one, marked by them all. Loops become part of a node's colour."""
        batch, pairs = self, self.pair_codes()
        if has_repeats(pairs):
            _, first, bundles, counts = np.unique(pairs, return_index=True, return_inverse=True, return_counts=True)
            totals = np.zeros(len(first), dtype=np.uint64)
            np.add.at(totals, bundles, mix(self.all_marks))
            marks = np.where(counts == 1, self.all_marks[first], mix(totals) | PLAIN)
            batch = replace(self.with_edges(first), marks=marks)
        if (loops := batch.tails == batch.heads).any():
            colours, looped = batch.colours.copy(), batch.tails[loops]
            colours[looped] = mix(mix(colours[looped]) + batch.all_marks[loops])
            batch = replace(batch.with_edges(~loops), colours=colours)
        return batch


def graphs_of(singles: Sequence[Batch]) -> list[Graph]:
    """Batches of one graph each as graphs, whose colours and kinds of edge are numbered through from 1."""
    colours = _numbered([single.colours for single in singles])
    kinds = _numbered([single.all_marks for single in singles])
    return [
        Graph.of(
            len(single.colours),
            np.column_stack([single.tails, single.heads]),
            directed=single.directed,
            colours=dict(enumerate(own_colours)),
            kinds=own_kinds,
        )
        for single, own_colours, own_kinds in zip(singles, colours, kinds, strict=True)
    ]


def _numbered(arrays: Sequence[Hashes]) -> list[list[str]]:
    """Values that are all alike need no numbers."""
    numbers = class_numbers(np.concatenate(arrays)) + 1
    if numbers.max(initial=1) == 1:
        return [[] for _ in arrays]
    parts = np.split(numbers, np.cumsum([len(array) for array in arrays])[:-1])
    return [[str(number) for number in part.tolist()] for part in parts]


def _marks(graphs: Sequence[Graph]) -> Hashes | None:
    if not any(graph.weighted or graph.kinds is not None for graph in graphs):
        return None
    weights = np.concatenate([graph.weights for graph in graphs])
    marks, plain = mix(weights), weights == 1
    if any(graph.kinds is not None for graph in graphs):
        kinds = np.concatenate(
            [np.full(graph.m, "", object) if graph.kinds is None else graph.kinds for graph in graphs]
        )
        named = kinds != ""
        marks[named] = mix(marks[named] + text_hashes(kinds[named]))
        plain &= ~named
    return None if plain.all() else np.where(plain, PLAIN, marks | PLAIN)
