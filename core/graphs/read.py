"""From a file, a text, a NetworkX graph or a matrix to a `Graph`."""

import os
import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.base.wording import counted, shown
from liftlab.core.errors import InputError
from liftlab.core.files import PathLike, Source, decode, read_source
from liftlab.core.graphs.attributed import Attributes, has_attributes, of_attributed
from liftlab.core.graphs.colours import colours_by_number
from liftlab.core.graphs.formats.adjacency import read_matrix_market
from liftlab.core.graphs.formats.edge_list import read_table
from liftlab.core.graphs.formats.nauty import looks_like_nauty, read_nauty
from liftlab.core.graphs.formats.nested import read_gml, read_graphml, read_node_link
from liftlab.core.graphs.formats.numbered import read_dimacs, read_pajek
from liftlab.core.graphs.formats.rows import lines, rows, separator_of
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.plain import of_collection

GraphLike: TypeAlias = Any
"""Anything that `as_graph` takes."""
ColoursLike: TypeAlias = Any
"""A path, a `Source`, a mapping from nodes, a sequence, or a matrix of features."""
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
    given: GraphLike,
    directed: bool = False,
    colours: ColoursLike | None = None,
    pick: int | None = None,
    *,
    node_attr: Attributes = None,
    edge_attr: Attributes = None,
) -> Graph:
    """Turn anything that stands for a graph into a `Graph`. Every function that takes a graph starts with this.

    Parameters
    ----------
    given : graph
        A graph of NetworkX, igraph or PyTorch Geometric; a square matrix of SciPy or NumPy; an `edge_index` of shape
        (2, m); a list of pairs, or of triples with weights; a dict of each node's neighbours; a pandas table of edges;
        a graph6 string; a path; or a `Source`. A matrix or an `edge_index` is directed unless it is symmetric.
    directed : bool
        Read each pair of a list as an arc. In a graph that says it is undirected, each edge becomes two arcs.
    colours : mapping, sequence, matrix, path or Source, optional
        Node colours: by node, or one for each node in order, such as the rows of a matrix of features. They replace
        the graph's own. Colours are compared by value, so 1 and 1.0 are one colour and "1" is another.
    pick : int, optional
        Which graph of a file that holds several, from 1.
    node_attr, edge_attr : str or list of str, optional
        The attributes that count as structure. The defaults are `color` and `weight`, and for PyTorch Geometric `x`
        with `edge_weight` and `edge_attr`. An empty list leaves them out.

    Returns
    -------
    Graph
        Its `nodes` are the caller's own, and its `reading` says what the input was taken for.

    Raises
    ------
    InputError
        If the input is no graph. The message says what would fit.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import as_graph
    >>> as_graph(nx.karate_club_graph(), node_attr="club").reading
    'a NetworkX graph; undirected; weighted; 2 node colours'
    >>> as_graph("IheA@GUAo")
    <Graph of 10 nodes and 15 edges>
    >>> list(as_graph([(1, 2), (2, 3)]).to_networkx().edges)
    [(1, 2), (2, 3)]
    """
    if has_attributes(given):
        graph = of_attributed(given, node_attr, edge_attr)
    elif node_attr or edge_attr:
        kinds = "a graph of NetworkX, igraph or PyTorch Geometric"
        raise InputError(f"node_attr and edge_attr name attributes of {kinds}; for other graphs, give the colours")
    else:
        graph = _without_attributes(given, directed, pick)
        if node_attr is not None:
            graph = replace(graph, colours={})
        if edge_attr is not None:
            graph = replace(graph, weights=np.ones(graph.m), kinds=None)
    if colours is not None:
        from_file = isinstance(colours, str | os.PathLike | Source)
        found = _colours(colours, graph) if from_file else colours_by_number(colours, graph)
        reading = f"{graph.reading or 'a graph'}; {counted(len(set(found.values())), 'node colour')} given"
        graph = replace(graph, colours={**graph.colours, **found}, reading=reading)
    if directed and not graph.directed:
        graph = replace(graph.as_directed(), reading=f"{graph.reading or 'a graph'}; each edge as two arcs")
    return graph


def _without_attributes(given: GraphLike, directed: bool, pick: int | None) -> Graph:
    if isinstance(given, Graph):
        return given
    if isinstance(given, bytes):
        given = decode("the graph's text", given)
    elif isinstance(given, str) and ("\n" in given or looks_like_nauty(given)) and not os.path.exists(given):
        given = Source("the graph's text", given)
    if isinstance(given, str | os.PathLike | Source):
        return read_graph(given, directed, pick)
    return of_collection(given, directed)


def _colours(given: PathLike | Source, graph: Graph) -> dict[int, str]:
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
