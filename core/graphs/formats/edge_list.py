"""Edge lists, with spaces or as CSV: `source target [weight]` on each line, under an optional header."""

import io
import re
from dataclasses import replace
from itertools import islice

import numpy as np

from liftlab.core.base.tables.numbers import is_count
from liftlab.core.base.tables.rows import SAMPLE
from liftlab.core.base.tables.table import Table
from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.adjacency import as_matrix
from liftlab.core.graphs.formats.builder import Builder, in_numerical_order
from liftlab.core.graphs.formats.edge_columns import ROLES, Columns, find_columns, titled_header, without_remarks
from liftlab.core.graphs.formats.nauty import looks_like_nauty
from liftlab.core.graphs.graph import Graph, check_size, each_edge_once, numerals
from liftlab.core.graphs.wording import with_reading

_KONECT = re.compile(r"\s*%\s*(sym|asym|bip)\s+\w+[ \t]*\n")
_SNAP_DIRECTED = re.compile(r"\s*#\s*Directed graph\b")
_NO_NAME = re.compile(r"^(?:[-=<>~:|]{2,}|[=:{}]|[(\[{<][^)\]}>\n]*|[^(\[{\n]*[)\]}]|.*[:;])$", re.MULTILINE)
"""What is left of another notation when it is cut into cells: a link, half a bracket, or a name with a colon."""


def read_table(source: Source, directed: bool) -> list[Graph]:
    """An edge list, or an adjacency matrix if the text has that shape and nothing says otherwise."""
    table = Table.of(source)
    konect = match[1] if (match := _KONECT.match(source.text)) else ""
    directed = directed or konect == "asym" or bool(_SNAP_DIRECTED.match(source.text))
    titled = (header := titled_header(table)) and {"V1", "X1"}.isdisjoint(header.cells)  # R titles any table so
    may_be_matrix = not (konect or source.format or source.columns or titled)
    if may_be_matrix and (matrix := as_matrix(table, directed)) is not None:
        return [matrix]
    columns = Columns(table, 0, 1, 2, width=4) if konect else find_columns(table)  # KONECT's fourth is a time
    graph = _with_counted_nodes(_read_numbered(columns, directed) or _read_named(columns, directed), columns.table)
    if not graph.m and graph.n and not (source.format or columns.table.header or _lists_nodes(source, graph)):
        ask = 'No line here is an edge, such as "a b". Is each a node on its own?'
        raise table.question(ask, "If so, say --format edges.", formats=[("edges", "Nodes with no edges")])
    graph = _two_sided(graph) if konect == "bip" else each_edge_once(graph)
    return [with_reading(graph, *columns.reading)]


def _lists_nodes(source: Source, graph: Graph) -> bool:
    """Whether a file with no edge is plainly meant so. Names like a-b are rather edges in some other notation."""
    return source.suffix == ".edges" and all(map(str.isalnum, graph.names)) and not looks_like_nauty(source.text)


def _with_counted_nodes(graph: Graph, table: Table) -> Graph:
    """A first line such as "4 3" may be an edge, or count the nodes and the edges. Then it adds the unnamed nodes."""
    first = table.header or next(iter(table.sample), None)
    if first is None or not all(map(is_count, first.cells)) or table.source.header is False:
        return graph
    n, *rest = map(int, first.cells)
    below = graph.edges[1:] if rest and not table.header else graph.edges
    if not len(below) or rest not in ([], [len(below)], [n, len(below)]) or not all(map(is_count, graph.names)):
        return graph
    used = [int(graph.names[node]) for node in np.unique(below).tolist()]
    start = min(*used, 1)
    if table.header and max(used) < start + n:
        check_size(n, subject=table.source.name)
        unnamed = [name for name in numerals(range(start, start + n)) if name not in graph.numbers]
        return in_numerical_order(replace(graph, nodes=(*graph.names, *unnamed)))
    counts_nodes = max(used) < start + n <= 2 * max(used) + 2
    if table.header or not (counts_nodes if rest else n not in used and n in (max(used) + 1, len(below))):
        return graph
    ask = f"Does the first line, {shown(' '.join(first.cells))}, give the size of the graph?"
    raise table.under(first).question(
        ask, "If so, say --header, and else --no-header.", ROLES, range(table.usual_width)[:3]
    )


def _two_sided(graph: Graph) -> Graph:
    """KONECT numbers each side of a bipartite graph from 1."""
    used, edges = np.unique(graph.edges + np.array([0, graph.n]), return_inverse=True)
    names = [f"{'LR'[node // graph.n]}{graph.names[node % graph.n]}" for node in used.tolist()]
    return Graph.of(names, edges, graph.weights, directed=graph.directed)


def _read_named(columns: Columns, directed: bool) -> Graph:
    table, source = columns.table, columns.table.source
    builder = Builder(source, decimal_comma=table.separator == ";")
    node, blanks = builder.node, [""] * max(table.width, 3)
    padding = _padding([row.cells for row in table.body], columns.tail, columns.head) if table.header else ""
    plain, way = bool(table.header and table.separator), columns.way
    for line, written in table.rows():
        cells = written if plain or (len(written) == 2 and written[1] != "#") else without_remarks(written, table)
        if columns.width and len(cells) > columns.width:
            cause = f"this line has {len(cells)} columns, where there is room for {columns.width}."
            advice = "Put names with spaces or commas in double quotes, or say which columns to use (--columns)"
            matrix = ". An adjacency matrix has its names in the first row and column" if len(cells) > 5 else ""
            raise source.error(f"{cause} {advice}{matrix}", line)
        cells += blanks
        tail, head = cells[columns.tail], cells[columns.head].removesuffix(padding)
        weight = "" if columns.weight is None else cells[columns.weight]
        if "\n" in tail or "\n" in head:
            raise source.error("a quotation mark opens a name and none closes it on this line", line)
        if tail and head:
            arc = way is not None and cells[way].lower() == "directed"
            builder.edge(node(tail), node(head), weight, arc, line)
        elif tail and not weight:
            node(tail)
        else:
            raise source.error(f"an edge needs two nodes, and this has only {shown(tail or head or weight)}", line)
    graph = builder.graph(directed)
    _refuse_names_taken_for_comments(source, graph, table.header.line if table.header and plain else 0)
    if not source.format and not plain:
        _refuse_other_notations(source, graph)
    return in_numerical_order(graph)


def _refuse_other_notations(source: Source, graph: Graph) -> None:
    found = _NO_NAME.finditer("\n".join(graph.names))
    if name := next((each[0] for each in islice(found, SAMPLE) if f'"{each[0]}"' not in source.text), None):
        line = source.text.count("\n", 0, max(source.text.find(name), 0)) + 1
        cause = f'this is no edge list, whose lines are like "a b": {shown(name)} is hardly the name of a node'
        raise source.error(f"{cause}. If it is, put it in double quotes, or say --format edges", line)


def _padding(table: list[list[str]], tail: int, head: int) -> str:
    """pandas writes a column of whole numbers as 2.0, 3.0, … once a cell of it is empty."""
    ends = [(cells[tail], cells[head]) for cells in table if len(cells) > max(tail, head) and cells[head]]
    return ".0" if all(is_count(u) and re.fullmatch(r"\d+\.0", v) for u, v in ends) and ends else ""


def _refuse_names_taken_for_comments(source: Source, graph: Graph, header: int) -> None:
    """Among names such as hashtags, or as a row below a CSV file's header, `#a,b` may well be an edge."""
    marks = {name[0] for name in graph.names}
    for found in re.finditer(r"(?m)^([#%])\w(.*[,;\t|])?", source.text):
        if found[1] in marks or (header and found[2]):
            line = source.text.count("\n", 0, found.start()) + 1
            if found[1] in marks or line > header:
                advice = f'put the name in double quotes, or a space after the "{found[1]}"'
                raise source.error(f"this line could be an edge or a comment: {advice}", line)


def _read_numbered(columns: Columns, directed: bool) -> Graph | None:
    """The usual large file, all whole numbers but for the weights, at the speed of NumPy's parser. Else None."""
    source, separator = columns.table.source, columns.table.separator
    if len(columns.table.sample) < SAMPLE or (columns.tail, columns.head) != (0, 1):
        return None
    line, cells = columns.table.body[0]
    if len(cells) != 2 and (len(cells), columns.weight) != (3, 2):
        return None
    body = source.text.split("\n", line - 1)[-1].encode(errors="replace")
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
