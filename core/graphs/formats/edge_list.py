"""Edge lists, with spaces or as CSV: `source target [weight]` on each line, under an optional header."""

import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np

from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.adjacency import read_adjacency
from liftlab.core.graphs.formats.builder import Builder, is_count, is_number
from liftlab.core.graphs.formats.rows import SAMPLE, Row, rows, separator_of
from liftlab.core.graphs.graph import Graph, each_edge_once, numerals

_TAIL = re.compile(r"(source|src|from|origin|start|tail|sender|parent|von|quelle)(node|vertex)?(id|name)?")
_HEAD = re.compile(r"(target|tgt|dst|dest|destination|to|end|head|receiver|child|nach|ziel)(node|vertex)?(id|name)?")
_EITHER = re.compile(
    r"(node|vertex|id|name|person|friend|user|actor|ego|alter|member|follower|followee|author|gene|protein|city|knoten"
    r"|character|item|first|second|left|right|neighbou?r)(id|name)?[12ab]?"
)
_WEIGHT = re.compile(r"(edge)?(weight|wt|w|value|theta|θ|cost|length|distance|strength|count|capacity|gewicht|poids)s?")
_ATTRIBUTES = re.compile(r"""["']weight["']:\s*(?:np\.\w+\()?([^,})]+)""")
_KONECT = re.compile(r"\s*%\s*(sym|asym|bip)\s+\w+[ \t]*\n")
_SNAP_DIRECTED = re.compile(r"\s*#\s*Directed graph\b")


@dataclass(frozen=True)
class _Columns:
    """Where things stand in the rows below the line `header`, which is 0 if there is none."""

    header: int = 0
    tail: int = 0
    head: int = 1
    weight: int | None = 2
    kind: int | None = None
    width: int = 3
    padding: str = ""
    """What the second node's name ends in, and is no part of it."""


def read_table(source: Source, directed: bool) -> list[Graph]:
    """An edge list, or an adjacency matrix if the text has that shape."""
    separator = separator_of(source)
    sample = list(islice(rows(source, separator), SAMPLE))
    konect = match[1] if (match := _KONECT.match(source.text)) else ""
    directed = directed or konect == "asym" or bool(_SNAP_DIRECTED.match(source.text))
    columns = _Columns(width=4) if konect else _find_columns(sample)  # KONECT's fourth column is a time
    if not konect and (graph := read_adjacency(source, separator, sample, directed)) is not None:
        return [graph]
    graph = _read_numbered(source, separator, sample, columns, directed) if len(sample) == SAMPLE else None
    graph = graph or _read_named(source, separator, columns, directed)
    return [_two_sided(graph) if konect == "bip" else each_edge_once(graph)]


def _two_sided(graph: Graph) -> Graph:
    """KONECT numbers each side of a bipartite graph from 1."""
    used, edges = np.unique(graph.edges + np.array([0, graph.n]), return_inverse=True)
    names = [f"{'LR'[node // graph.n]}{graph.names[node % graph.n]}" for node in used.tolist()]
    return Graph.of(names, edges, graph.weights, directed=graph.directed)


def _find_columns(sample: list[Row]) -> _Columns:
    uses = Counter(cell for row in sample for cell in row.cells)
    for index, (line, cells) in enumerate(sample[:20]):
        titles = [re.sub(r"\(.*\)|[\W_]", "", cell.lower()) for cell in cells]
        tails, heads, weights, others = (
            [place for place, title in enumerate(titles) if pattern.fullmatch(title)]
            for pattern in (_TAIL, _HEAD, _WEIGHT, _EITHER)
        )
        ends = [tails[0], heads[0]] if tails and heads else sorted(tails + heads + others)[:2]
        below = [row.cells for row in sample[index + 1 :]]
        # An edge between nodes called "start" and "end" is no header: titles stand alone, with no row of data above.
        if any(len(row.cells) > 1 and uses[row.cells[0]] > 1 and row.cells[0] for row in sample[:index]):
            break
        if len(ends) < 2 and index == 0 and _is_indexed(cells, below):
            return _Columns(line, 1, 2, 3 if len(cells) == 4 else None, None, len(cells), _padding(below, 1, 2))
        if len(ends) < 2 and index < 5 and _heads_numbers(cells, below):
            ends = [0, 1]
        if len(ends) == 2 and all(uses[cells[end]] == 1 for end in ends) and not any(map(is_number, cells)):
            if not weights and len(cells) == 3 and ends == [0, 1] and _numeric_column(below, 2):
                weights = [2]
            weights.sort(key=lambda place: "weight" not in titles[place])
            kind = titles.index("type") if "type" in titles else None
            weight = weights[0] if weights else None
            return _Columns(line, ends[0], ends[1], weight, kind, len(cells), _padding(below, *ends))
    return _Columns()


def _is_indexed(cells: list[str], below: list[list[str]]) -> bool:
    """Whether the first column has no title and numbers the rows, as pandas and R write it."""
    numbers = [row[0] for row in below]
    counted = bool(numbers) and all(map(is_count, numbers)) and len(set(numbers)) == len(numbers)
    square = len(below) == len(cells) - 1 and all(is_number(cell) for row in below for cell in row)
    return counted and not square and not cells[0] and len(cells) in (3, 4)


def _padding(table: list[list[str]], tail: int, head: int) -> str:
    """pandas writes a column of whole numbers as 2.0, 3.0, … once a cell of it is empty."""
    ends = [(cells[tail], cells[head]) for cells in table if len(cells) > max(tail, head) and cells[head]]
    return ".0" if all(is_count(u) and re.fullmatch(r"\d+\.0", v) for u, v in ends) and ends else ""


def _numeric_column(table: list[list[str]], place: int) -> bool:
    values = [cells[place] for cells in table if len(cells) > place and cells[place]]
    return bool(values) and all(map(is_number, values))


def _heads_numbers(cells: list[str], below: list[list[str]]) -> bool:
    """Whether this row of words stands above numbers, either for the nodes or for the weights."""
    if not 2 <= len(cells) <= 3 or not cells[0] or len(below) < 2 or len(below[0]) != len(cells):
        return False
    if len(cells) == 3:
        return _numeric_column(below, 2) and not re.search(r"\d", cells[2])
    return _numeric_column(below, 0) and _numeric_column(below, 1)


def _read_named(source: Source, separator: str | None, columns: _Columns, directed: bool) -> Graph:
    builder = Builder(source, decimal_comma=separator == ";")
    node, blanks = builder.node, [""] * columns.width
    for line, cells in rows(source, separator):
        if line <= columns.header:
            continue
        if len(cells) > 2:
            cells = _without_remarks(cells, separator, columns)
        elif separator is None and cells[-1] == "#":
            cells = cells[:1]
        if len(cells) > columns.width:
            cause = f"this line has {len(cells)} columns, where there is room for {columns.width}."
            advice = "Put names with spaces or commas in double quotes; for more columns, add a header that names"
            matrix = ". An adjacency matrix has its names in the first row and column" if len(cells) > 5 else ""
            raise source.error(f"{cause} {advice} source, target and weight{matrix}", line)
        cells += blanks
        tail, head = cells[columns.tail], cells[columns.head].removesuffix(columns.padding)
        weight = "" if columns.weight is None else cells[columns.weight]
        if tail and head:
            arc = columns.kind is not None and cells[columns.kind].lower() == "directed"
            builder.edge(node(tail), node(head), weight, arc, line)
        elif tail and not weight:
            node(tail)
        else:
            raise source.error(f"an edge needs two nodes, and this has only {shown(tail or head or weight)}", line)
    graph = builder.graph(directed)
    _refuse_names_taken_for_comments(source, graph, columns.header if separator else 0)
    if all(map(is_count, graph.names)):
        return graph.subgraph(sorted(range(graph.n), key=lambda number: int(graph.names[number])))
    return graph


def _refuse_names_taken_for_comments(source: Source, graph: Graph, header: int) -> None:
    """Among names such as hashtags, or as a row below a CSV file's header, `#a,b` may well be an edge."""
    marks = {name[0] for name in graph.names}
    for found in re.finditer(r"(?m)^([#%])\w(.*[,;\t|])?", source.text):
        if found[1] in marks or (header and found[2]):
            line = source.text.count("\n", 0, found.start()) + 1
            if found[1] in marks or line > header:
                advice = f'put the name in double quotes, or a space after the "{found[1]}"'
                raise source.error(f"this line could be an edge or a comment: {advice}", line)


def _without_remarks(cells: list[str], separator: str | None, columns: _Columns) -> list[str]:
    """Drop a comment at the end of the line, and reduce NetworkX's `{'weight': 2}` to the weight."""
    if cells[2].startswith("{") and not columns.header and (rest := (separator or " ").join(cells[2:])).endswith("}"):
        return cells[:2] + _ATTRIBUTES.findall(rest)[:1]
    if separator is None:
        for place, cell in enumerate(cells):
            if cell == "#" or (place > 1 and cell.startswith("#")):
                return cells[:place]
    return cells


def _read_numbered(
    source: Source, separator: str | None, sample: list[Row], columns: _Columns, directed: bool
) -> Graph | None:
    """The usual large file, all whole numbers but for the weights, at the speed of NumPy's parser. Else None."""
    line, cells = next(row for row in sample if row.line > columns.header)
    if (columns.tail, columns.head) != (0, 1) or not (len(cells) == 2 or (len(cells), columns.weight) == (3, 2)):
        return None
    body = source.text.split("\n", line - 1)[-1].encode()
    if body.translate(None, b"0123456789 \t\n.-+eE" + (separator or "").encode()):
        return None
    kinds = np.dtype([("ends", np.int64, 2), ("weight", np.float64, len(cells) - 2)])
    try:
        table = np.loadtxt(io.BytesIO(body), dtype=kinds, delimiter=separator, comments=None, ndmin=1)
    except ValueError:
        return None
    ends, weights = table["ends"], table["weight"][:, 0] if len(cells) == 3 else None
    if ends.min() < 0 or _has_padded_number(body) or (weights is not None and not np.isfinite(weights).all()):
        return None
    if ends.max() < 4 * ends.size:
        present = np.zeros(ends.max() + 1, dtype=np.bool_)
        present[ends] = True
        names, edges = np.flatnonzero(present), (np.cumsum(present) - 1)[ends]
    else:
        names, edges = np.unique(ends, return_inverse=True)
    return Graph.of(numerals(names.tolist()), edges, weights, directed=directed)


def _has_padded_number(body: bytes) -> bool:
    """Whether a cell is like 007, +7 or -0: a name that differs from the number which it spells."""
    text = np.frombuffer(b"\n" + body + b"\n\n", dtype=np.uint8)
    digit = text - np.uint8(ord("0")) < 10
    starts = ~digit[:-2] & (text[:-2] != ord(".")) & (text[:-2] | 32 != ord("e"))
    first, zero = text[1:-1], text[1:-1] == ord("0")
    padded = (zero & digit[2:] & (text[:-2] != ord("-")) & (text[:-2] != ord("+"))) | (first == ord("+"))
    return bool((starts & padded).any()) or (b"-" in body and re.search(rb"-0+[^.\d]", body) is not None)
