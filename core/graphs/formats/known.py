"""The one table of graph formats, and how a file is recognised as one of them or refused."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from liftlab.core.base.tables.rows import lines
from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats import adjacency, dimacs, edge_list, gml, literals, nauty, pajek, typed, xml_graphs
from liftlab.core.graphs.formats.matrix_market import read_matrix_market
from liftlab.core.graphs.formats.node_link import read_node_link
from liftlab.core.graphs.graph import Graph

START = 100_000
"""A format is told from the lines that start within this many characters."""


@dataclass(frozen=True)
class Format:
    title: str
    read: Callable[[Source, bool], Iterable[Graph]]
    suffixes: str = ""
    signature: Callable[[Source], object] = lambda _: False
    """Whether a text that starts like this is in the format."""


def _starts(pattern: str) -> Callable[[Source], object]:
    return lambda start: re.match(pattern, start.text, re.IGNORECASE)


def _read_dot(source: Source, directed: bool) -> Iterable[Graph]:
    from liftlab.core.graphs.formats.dot import read_dot  # lark is slow to import

    return read_dot(source, directed)


def _looks_like_nauty(start: Source) -> bool:
    return start.suffix not in (".edges", ".csv") and nauty.looks_like_nauty(start.text)


_REMARKS = r"(?:#.*\n\s*)*+"
_DOT = r'(?:(?:#.*|//.*|/\*[\s\S]*?\*/)\s*)*+(strict\s+)?(di)?graph(\s+[\w.]+|\s*"[^"]*")?\s*\{'
_NODE_LINK = r'\[\s*\{\s*"|\{\s*"(?=[\s\S]*?(?:(?:nodes|links|edges|elements)"\s*:|(?:directed|multigraph)"\s*:))'
_LITERAL = (
    r"(?!\([^()\n]*\)\t\S)"  # a table of nodes such as (0, 1)
    r"(\w+\s*=\s*)?((\w+View|(np\.)?array|(torch\.)?tensor)\()?"
    r"""(\[\s*[\[(]|[\[({]\s*([({]|([-\w'". ]+|"[^"\n]*"|'[^'\n]*')[,:]))"""
)

FORMATS = {
    "mtx": Format("Matrix Market", read_matrix_market, ".mtx", _starts(r"%+\s*MatrixMarket")),
    "graphml": Format("GraphML", xml_graphs.read_graphml, ".graphml .xml", _starts(r"(?=<)(?s:.*?)<graphml")),
    "gexf": Format("GEXF", xml_graphs.read_gexf, ".gexf", _starts(r"(?=<)(?s:.*?)<gexf")),
    "json": Format("node-link JSON", read_node_link, ".json .cyjs", _starts(_NODE_LINK)),
    "pajek": Format("Pajek", pajek.read_pajek, ".net .paj", _starts(r"(%.*\n\s*)*+\*(vertices|network|description)\b")),
    "dimacs": Format(
        "DIMACS", dimacs.read_dimacs, ".col .clq .dimacs", _starts(r"(c\b.*\n\s*)*+p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+")
    ),
    "gml": Format("GML", gml.read_gml, ".gml", _starts(r"((#|creator\b|version\b).*\n\s*)*+graph\s*\[")),
    "dot": Format("DOT", _read_dot, ".dot .gv", _starts(_DOT)),
    "graph6": Format("graph6", nauty.Graph6Lines, ".g6 .s6 .d6 .graph6 .sparse6", _looks_like_nauty),
    "python": Format("Python or JSON", literals.read_literal, "", _starts(_REMARKS + _LITERAL)),
    "packed": Format(
        "a matrix of digits", adjacency.read_packed, "", _starts(_REMARKS + r"([01]{2,}\s*(\n\s*|\Z)){2,}+\Z")
    ),
    "tgf": Format("TGF", typed.read_tgf, ".tgf", _starts(r"1 +[^\W\d].*\n(\d+ .*\n)*+#\n\d+ \d")),
    "arrows": Format("edges drawn as lines or arrows", typed.read_arrows, "", typed.looks_like_arrows),
    "adjlist": Format("lists of neighbours", typed.read_neighbours, ".adjlist", typed.looks_like_neighbours),
    "matrix": Format("an adjacency matrix", adjacency.read_matrix),
    "edges": Format("an edge list", edge_list.read_table),
}
"""By the name that `--format` takes, in the order in which the signatures are tried."""

_SAVE_AS = "which is not read: save the graph as GraphML or as an edge list"
_NO_GRAPH = "and not like a graph"
_FOREIGN = [
    (f"a UCINET DL file, {_SAVE_AS}", ".dl", r"dl\b[\s,]+(n|nr|nm|format)\s*=?\s*\w+[\s\S]*\bdata\s*:"),
    (f"a LEDA graph, {_SAVE_AS}", ".gw .lgr", _REMARKS + r"LEDA\.GRAPH"),
    (f"an LGL file, {_SAVE_AS}", ".lgl", None),
    (f"a METIS file, {_SAVE_AS}", ".metis", None),
    (f"a Cytoscape SIF file, {_SAVE_AS}", ".sif", None),
    ("a factor graph of libDAI, which is not read: save it in the UAI format", ".fg", None),
    (f"a UAI model, {_NO_GRAPH}", ".uai", r"(?-i:MARKOV|BAYES)\s+\d+\s"),
    (f"a Bayesian network, {_NO_GRAPH}", ".bif .xmlbif", r"(//.*\n\s*)*+network\s.*\s*\{"),
    (f"a Markov logic network or its evidence, {_NO_GRAPH}", ".mln .db", None),
    (f"a linear program, {_NO_GRAPH}", ".lp .mps", r"(\\.*\n\s*)*+(max|min)imi[sz]e\s*\n|[\s\S]*^(?-i:ROWS)\n"),
    (f"SMT-LIB, {_NO_GRAPH}", ".smt2", r"(;.*\n\s*)*+\((set-|declare-|assert\b)"),
    (f"a web page, {_NO_GRAPH}: download the raw file", ".html .htm", r"<(!doctype html|html)"),
    ("a pointer of Git LFS: fetch the file that it stands for", "", r"version https://git-lfs"),
]
"""What would otherwise pass for an edge list of some other graph, or get a puzzling message."""


def format_of(source: Source) -> Format:
    """The format that was chosen, or that the text starts like, or that the file's name gives; else a table's."""
    if source.format is not None:
        if source.format not in FORMATS:
            raise source.error(f"there is no graph format {shown(source.format)}: there are {', '.join(FORMATS)}")
        return FORMATS[source.format]
    start = Source(source.name, source.text[: source.text.find("\n", START) + 1 or None].lstrip())
    for known in FORMATS.values():
        if known.signature(start):
            return known
    for what, suffixes, signature in _FOREIGN:
        if source.suffix in suffixes.split() or (signature and re.match(f"(?im){signature}", start.text)):
            raise source.error(f"this looks like {what}")
    if _is_metis(source):
        raise source.error(f"this looks like a METIS file, {_SAVE_AS}")
    return next((known for known in FORMATS.values() if source.suffix in known.suffixes.split()), FORMATS["edges"])


def _is_metis(source: Source) -> bool:
    """METIS gives the numbers of nodes and edges, and then lists each edge at both its ends."""
    if source.suffix != ".graph":
        return False
    header, *rows = [text.split() for _, text in lines(source)] or [[]]
    widths = list(map(len, rows))
    return header[1:2] == [str(sum(widths) // 2)] and set(widths) != {2}
