"""What all readers share: names to numbers, weights, direction, and errors that carry their line."""

import math
import re
from array import array

import numpy as np

from liftlab.core.base.wording import shown
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph, check_size

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GROUPED_WITH_POINTS = re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+,\d+")
_GROUPED_WITH_SPACES = re.compile(r"[+-]?[1-9]\d{0,2}(\s\d{3})+([.,]\d+)?")


def number(text: str, decimal_comma: bool = False) -> float:
    """The finite number that a person means by `text`. Raises `ValueError` with the reason why there is none."""
    plain = text.replace("−", "-")
    if _GROUPED_WITH_SPACES.fullmatch(plain):
        plain, decimal_comma = "".join(plain.split()), True
    if "," in plain:
        if _GROUPED_WITH_POINTS.fullmatch(plain):
            plain = plain.replace(".", "")
        elif _GROUPED.fullmatch(plain) and ("." in plain or plain.count(",") > 1):
            plain = plain.replace(",", "")
        elif _GROUPED.fullmatch(plain) and not decimal_comma:
            raise ValueError("could have a decimal comma or a thousands separator: write it without the comma")
        plain = plain.replace(",", ".")
    try:
        value = float(plain)
    except ValueError:
        raise ValueError("is not a number") from None
    if not math.isfinite(value) or "_" in plain:
        raise ValueError("is not a finite number")
    return value


def is_number(text: str) -> bool:
    try:
        number(text, decimal_comma=True)
    except ValueError:
        return False
    return True


def is_count(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) < 30


class Builder:
    """Collects the nodes and edges of one graph as a reader meets them."""

    def __init__(self, source: Source, decimal_comma: bool = False) -> None:
        self.source, self.decimal_comma = source, decimal_comma
        self.numbers: dict[str, int] = {}
        self.labels: dict[int, str] = {}
        self.colours: dict[int, str] = {}
        self._ends, self._weights, self._arcs = array("q"), array("d"), array("b")

    def node(self, key: str) -> int:
        return self.numbers.setdefault(key, len(self.numbers))

    def edge(self, tail: int, head: int, weight: str = "", arc: bool = False, line: int | None = None) -> None:
        try:
            self._weights.append(number(weight, self.decimal_comma) if weight else 1.0)
        except ValueError as reason:
            raise self.source.error(f"the weight {shown(weight)} {reason}", line) from None
        self._ends.append(tail)
        self._ends.append(head)
        self._arcs.append(arc)

    def graph(self, directed: bool, names: int | list[str] | None = None) -> Graph:
        """The graph. If any edge is an arc, the others become two opposite arcs, and `directed` adds nothing."""
        if names is None:
            labels = [self.labels.get(node, key) for key, node in self.numbers.items()] if self.labels else []
            names = labels if len(set(labels)) == len(self.numbers) else list(self.numbers)
        edges, weights = np.array(self._ends, dtype=np.int64).reshape(-1, 2), np.array(self._weights)
        if (arcs := np.array(self._arcs, dtype=np.bool_)).any():
            both = ~arcs & (edges[:, 0] != edges[:, 1])
            edges, weights = np.concatenate([edges, edges[both, ::-1]]), np.concatenate([weights, weights[both]])
        return Graph.of(names, edges, weights, directed=directed or bool(arcs.any()), colours=self.colours)


def claimed_nodes(text: str, source: Source, line: int) -> int:
    """The number of nodes that a header claims, checked before anything is allocated."""
    if not is_count(text):
        raise source.error(f"the number of nodes must be a whole number, not {shown(text)}", line)
    check_size(int(text), subject=source.name)
    return int(text)


def numbered_node(text: str, n: int, source: Source, line: int) -> int:
    """A node of a format that numbers them from 1 to n."""
    if not is_count(text) or not 1 <= int(text) <= n:
        raise InputError(f"the node {shown(text)} is not one of the numbers 1 to {n}", source.name, line)
    return int(text) - 1
