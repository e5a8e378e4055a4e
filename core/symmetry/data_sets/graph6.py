"""Files with a graph on each line, in the formats of nauty, straight into batches."""

from collections.abc import Iterator, Sequence

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.formats.nauty import parse_graph6
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.data_sets.batch import BATCH_SIZE, NO_COLOUR, Batch

_CHARACTERS = BATCH_SIZE // 4
"""A character of graph6 holds six pairs of nodes, of which about half are edges."""
_LOWEST, _LARGEST_ORDER = ord("?"), 62


def read_lines(source: Source) -> Iterator[Batch | Graph]:
    """Runs of small graphs in graph6 are decoded all at once, and any other line by itself."""
    text, start, first_line = source.text, 0, 1
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS) + 1 or len(text)
        words = [line.rpartition("<<")[2].strip() for line in text[start:end].split("\n")]
        if batch := _all_at_once([word for word in words if word]):
            yield batch
        else:
            yield from _one_by_one(source, words, first_line)
        start, first_line = end, first_line + len(words) - 1


def _one_by_one(source: Source, words: Sequence[str], first_line: int) -> Iterator[Graph]:
    for line, word in enumerate(words, first_line):
        try:
            if word:
                yield parse_graph6(word)
        except InputError as error:
            raise source.error(error.cause, line) from None


def _all_at_once(words: Sequence[str]) -> Batch | None:
    """The first character is n, and the others hold the upper triangle of the matrix, column by column."""
    sextets = np.frombuffer("".join(words).encode(), dtype=np.uint8) - np.uint8(_LOWEST)
    if not words or sextets.max() > 63:
        return None
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    places = np.cumsum(lengths) - lengths
    sizes = sextets[places].astype(np.int64)
    if sizes.max() > _LARGEST_ORDER or (lengths != 1 + (sizes * (sizes - 1) // 2 + 5) // 6).any():
        return None
    starts = np.cumsum(sizes) - sizes
    ends: list[Ints] = []
    for n in np.unique(sizes).tolist():
        graphs = np.flatnonzero(sizes == n)
        heads, tails = np.tril_indices(n, -1)
        bodies = sextets[places[graphs, None] + np.arange(1, lengths[graphs[0]])]
        bits = np.unpackbits(bodies[:, :, None], axis=2)[:, :, 2:].reshape(len(graphs), 6 * bodies.shape[1])
        rows, pairs = np.nonzero(bits[:, : len(tails)])
        ends.append(np.stack([tails[pairs], heads[pairs]]) + starts[graphs][rows])
    tails, heads = np.concatenate(ends, axis=1).astype(np.int32)
    return Batch(np.arange(len(words)), sizes, np.full(sizes.sum(), NO_COLOUR), tails, heads)
