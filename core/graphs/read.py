"""From a file, a text, a NetworkX graph or a matrix to a `Graph`."""

import os
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.files import PathLike, Source, read_source
from liftlab.core.graphs.formats.adjacency import of_sparse, read_matrix_market
from liftlab.core.graphs.formats.builder import shown
from liftlab.core.graphs.formats.edge_list import read_table
from liftlab.core.graphs.formats.nauty import looks_like_nauty, read_nauty
from liftlab.core.graphs.formats.nested import read_gml, read_graphml, read_node_link
from liftlab.core.graphs.formats.numbered import read_dimacs, read_pajek
from liftlab.core.graphs.formats.rows import lines, rows, separator_of
from liftlab.core.graphs.graph import Graph

GraphLike: TypeAlias = Any
"""A `Graph`, a path, a `Source`, a NetworkX graph, or a SciPy or NumPy adjacency matrix."""
ColoursLike: TypeAlias = PathLike | Source | Mapping[Any, object]
Reader: TypeAlias = Callable[[Source, bool], list[Graph]]

_SIGNATURES: dict[Reader, str] = {
    read_matrix_market: r"%+\s*MatrixMarket",
    read_graphml: r"(?s:<.*<graphml)|<graphml",
    read_node_link: r'(\[\s*)?\{\s*"',
    read_pajek: r"(%.*\n\s*)*+\*(vertices|network)\b",
    read_dimacs: r"((c\b.*)\n\s*)*+p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+",
    read_gml: r"((#|creator\b|version\b).*\n\s*)*+graph\s*\[",
}
_SUFFIXES: dict[Reader, str] = {
    read_nauty: ".g6 .s6 .d6 .graph6 .sparse6",
    read_matrix_market: ".mtx",
    read_graphml: ".graphml .xml",
    read_node_link: ".json",
    read_pajek: ".net .paj",
    read_dimacs: ".col .clq .dimacs",
    read_gml: ".gml",
}
_FOREIGN = {"GEXF": r"(?s:<.*<gexf)|<gexf", "DOT": r'(strict\s+)?(di)?graph\s*(\w+|"[^"]*")?\s*\{'}
_FOREIGN_SUFFIXES = {".lgl": "LGL", ".adjlist": "An adjacency list", ".metis": "METIS"}
"""These would pass for edge lists, of other graphs."""


def read_graphs(file: PathLike | Source, directed: bool = False) -> list[Graph]:
    """All graphs of a file, at least one. The format is told by how the text starts, or else by the file's name."""
    source = _composed(file)
    graphs = _reader(source)(source, directed) if source.text.strip() else []
    if not any(graph.n for graph in graphs):
        raise source.error("there is no graph here: the file has no nodes")
    return graphs


def _composed(file: PathLike | Source) -> Source:
    """An accent may be stored with its letter or after it. Both look alike, and must name one node."""
    source = read_source(file)
    return replace(source, text=unicodedata.normalize("NFC", source.text))


def _reader(source: Source) -> Reader:
    start = source.text[:100_000].lstrip()
    for reader, signature in _SIGNATURES.items():
        if re.match(signature, start, re.IGNORECASE):
            return reader
    if foreign := _foreign_format(source, start):
        raise source.error(f"{foreign} is not read: save the graph as GraphML, GML or an edge list")
    for reader, suffixes in _SUFFIXES.items():
        if source.suffix in suffixes.split():
            return reader
    return read_nauty if source.suffix not in (".edges", ".csv") and looks_like_nauty(source.text) else read_table


def _foreign_format(source: Source, start: str) -> str | None:
    if source.suffix == ".graph":
        # METIS gives the numbers of nodes and edges, and then lists each edge at both its ends.
        widths = [len(line.split()) for _, line in lines(source)]
        header = next((line.split() for _, line in lines(source)), [])
        if len(header) > 1 and header[1] == str(sum(widths[1:]) // 2) and set(widths[1:]) != {2}:
            return "METIS"
    signed = (name for name, signature in _FOREIGN.items() if re.match(signature, start))
    return next(signed, _FOREIGN_SUFFIXES.get(source.suffix))


def read_graph(file: PathLike | Source, directed: bool = False, pick: int | None = None) -> Graph:
    """The one graph of a file, or of several the one numbered `pick`, from 1."""
    source = read_source(file)
    graphs = read_graphs(source, directed)
    if pick is None and len(graphs) > 1:
        raise source.error(f"there are {len(graphs):,} graphs here: pick one by its number, from 1 (--pick)")
    if pick is not None and not 1 <= pick <= len(graphs):
        raise source.error(f"there is no graph number {pick}: the last one is number {len(graphs):,}")
    return graphs[(pick or 1) - 1]


def as_graph(
    given: GraphLike, directed: bool = False, colours: ColoursLike | None = None, pick: int | None = None
) -> Graph:
    """Any of the things that stand for a graph, as a `Graph`. `colours` replace the colours of the nodes they name."""
    if isinstance(given, str | os.PathLike | Source):
        graph = read_graph(given, directed, pick)
    elif isinstance(given, Graph):
        graph = given
    elif hasattr(given, "is_multigraph"):
        graph = _of_networkx(given)
    elif hasattr(given, "tocoo") or isinstance(given, np.ndarray):
        import scipy.sparse

        graph = of_sparse(scipy.sparse.coo_array(given) if isinstance(given, np.ndarray) else given, directed)
    else:
        raise InputError(f"a graph is a path, a NetworkX graph or an adjacency matrix, not a {type(given).__name__}")
    if colours is not None:
        graph = replace(graph, colours={**graph.colours, **_colours(colours, graph)})
    return graph.as_directed() if directed else graph


def _of_networkx(graph: Any) -> Graph:
    numbers = {node: number for number, node in enumerate(graph)}
    names = [str(node) for node in graph]
    if len(set(names)) < len(names):
        names = [repr(node) for node in graph]
    listed = list(graph.edges(data="weight", default=1))
    try:
        weights = np.array([weight for _, _, weight in listed], dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("an edge's weight is not a number") from None
    colours = {
        numbers[node]: str(colour)
        for node, attributes in graph.nodes(data=True)
        if (colour := attributes.get("color", attributes.get("colour"))) is not None
    }
    edges = np.fromiter((numbers[end] for edge in listed for end in edge[:2]), np.int64, 2 * len(listed))
    return Graph.of(names, edges, weights, directed=graph.is_directed(), colours=colours)


def _colours(given: ColoursLike, graph: Graph) -> dict[int, str]:
    if isinstance(given, Mapping):
        if strangers := [str(node) for node in given if str(node) not in graph.numbers]:
            raise InputError(f"the node {shown(strangers[0])} has a colour but is not in the graph")
        return {graph.numbers[str(node)]: str(colour) for node, colour in given.items()}
    source = _composed(given)
    colours: dict[int, str] = {}
    for line, (name, *colour) in rows(source, separator_of(source)):
        if name not in graph.numbers:
            if not colours and re.fullmatch(r"(node|vertex|id|name|label)[ _]?(id|name)?", name, re.IGNORECASE):
                continue
            raise source.error(f"the node {shown(name)} is not in the graph", line)
        if not colour:
            raise source.error(f"the node {shown(name)} has no colour after it", line)
        if colours.setdefault(graph.numbers[name], " ".join(colour)) != " ".join(colour):
            raise source.error(f"the node {shown(name)} has been given another colour before", line)
    return colours
