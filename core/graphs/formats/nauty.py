"""graph6, sparse6 and digraph6, the formats of nauty: one graph on each line."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.wording import shown
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph, check_size
from liftlab.core.graphs.wording import with_reading

_HEADER = re.compile(r">>(graph6|sparse6|digraph6)<<")


class Graph6Lines(Sequence[Graph]):
    """The graphs of a file, each of which is parsed only when it is asked for."""

    def __init__(self, source: Source, directed: bool) -> None:
        self._source, self._directed = source, directed
        numbered = enumerate(_HEADER.sub("", source.text).split("\n"), start=1)
        self._words = [(number, word) for number, line in numbered if (word := line.strip()) and word[0] not in "#%"]

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        number, word = self._words[index]
        try:
            graph = parse_graph6(word)
        except InputError as error:
            raise self._source.error(error.cause, number) from None
        title = {":": "sparse6", "&": "digraph6"}.get(word[0], "graph6")
        return with_reading(graph.as_directed() if self._directed else graph, title)


def looks_like_nauty(text: str) -> bool:
    """Whether a text that has no telling file name starts with a graph in one of these formats."""
    word = text.lstrip().partition("\n")[0].strip()
    if _HEADER.match(word):
        return True
    if not re.fullmatch(r"[:&]?[?-~]{2,}", word) or re.search(r"\S[ \t,;]+\S", text[:10_000]):
        return False
    n, body = _order(word.lstrip(":&").encode())
    if word.isalpha() and word.istitle() and not all(len(other) == len(word) for other in text[:10_000].split()[:-1]):
        return False  # a list of names
    return word[0] == ":" or len(body) == _length(n, word[0] == "&")


def parse_graph6(word: str) -> Graph:
    """One graph in graph6, sparse6 (which starts with ":") or digraph6 (with "&")."""
    kind, data = (word[0], word[1:]) if word.startswith((":", "&")) else ("", word)
    if wrong := re.search(r"[^?-~]", data):
        raise InputError(f"the character {shown(wrong[0])} cannot stand in graph6 or sparse6")
    if len(data) < (8 if data.startswith("~~") else 4 if data.startswith("~") else 1):
        raise InputError("the graph is cut short")
    n, body = _order(data.encode())
    check_size(n)
    sextets = np.frombuffer(body, dtype=np.uint8) - np.uint8(63)
    if kind == ":":
        return _sparse6(n, sextets)
    if len(body) != _length(n, bool(kind)):
        raise InputError(f"a graph on {n:,} nodes takes {_length(n, bool(kind)):,} more characters, not {len(body):,}")
    check_size(n, int(np.bitwise_count(sextets).sum()))
    used = np.flatnonzero(sextets)
    rows, bits = np.nonzero(np.unpackbits(sextets[used, None], axis=1)[:, 2:])
    places = 6 * used[rows] + bits
    if kind:
        return Graph.of(n, np.column_stack(np.divmod(places[places < n * n], max(n, 1))), directed=True)
    places = places[places < n * (n - 1) // 2]
    heads = ((1 + np.sqrt(8 * places + 1)) // 2).astype(np.int64)
    return Graph.of(n, np.column_stack([places - heads * (heads - 1) // 2, heads]))


def _sparse6(n: int, sextets: NDArray[np.uint8]) -> Graph:
    """Each item is a bit that advances the current node, and a node: a later one to jump to, or else a neighbour."""
    width = 1 + max(1, (n - 1).bit_length())
    count = 6 * len(sextets) // width
    check_size(n, count - n - 3)  # there are fewer than n jumps, and up to three items of padding
    bits = np.unpackbits(sextets[:, None], axis=1)[:, 2:].ravel()[: count * width].reshape(count, width)
    steps, nodes = np.cumsum(bits[:, 0], dtype=np.int64), np.zeros(count, dtype=np.int64)
    for column in bits.T[1:]:
        nodes = 2 * nodes + column
    current = steps + np.maximum.accumulate(np.concatenate([[0], nodes - steps]))[:-1]
    return Graph.of(n, np.column_stack([nodes, current])[(nodes <= current) & (current < n)])


def _order(data: bytes) -> tuple[int, bytes]:
    start, end = (2, 8) if data.startswith(b"~~") else (1, 4) if data.startswith(b"~") else (0, 1)
    return sum((byte - 63) << 6 * place for place, byte in enumerate(reversed(data[start:end]))), data[end:]


def _length(n: int, directed: bool) -> int:
    return -(-(n * n if directed else n * (n - 1) // 2) // 6)
