"""From a file, a text or another library's object to a `Graph`."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.base.tables.values import read_values
from liftlab.core.base.wording import counted, shown
from liftlab.core.errors import InputError
from liftlab.core.files import PathLike, Source, decode, read_source, read_sources
from liftlab.core.graphs.attributed import Attributes, has_attributes, of_attributed
from liftlab.core.graphs.colours import colour_text, colours_in_order, rows_of
from liftlab.core.graphs.formats.builder import within_limits
from liftlab.core.graphs.formats.known import format_of
from liftlab.core.graphs.formats.nauty import Graph6Lines, looks_like_nauty
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.plain import of_collection
from liftlab.core.graphs.wording import with_reading

GraphLike: TypeAlias = Any
"""Anything that `as_graph` takes."""
ColoursLike: TypeAlias = Any
"""A path, a `Source`, a mapping from nodes, a sequence, or a matrix of features."""


def read_graph(file: PathLike | Source, directed: bool = False, pick: int | None = None) -> Graph:
    """Read a graph from a file, whose format is told from its text and its name.

    Parameters
    ----------
    file : path or Source
        A `Source` also says how a table is meant: see `read_source`.
    directed : bool
        Read each edge as an arc. A file that says it is directed always is.
    pick : int, optional
        Which graph of a file that holds several, from 1.

    Returns
    -------
    Graph
        Its `reading` says what the file was taken for.

    Raises
    ------
    InputError
        If the file is no graph, with the line and the cause. An `AmbiguityError` if it can be read in several ways.

    Examples
    --------
    >>> from liftlab.core import Source, read_graph
    >>> read_graph(Source("roads.csv", "from,to,weight\\nBonn,Köln,28")).reading
    'CSV with a header; edges from "from" to "to"; undirected; weights from "weight"'
    """
    graphs, name = graphs_in(file, directed), _name(file)
    if pick is None and len(graphs) > 1:
        raise InputError(f"there are {len(graphs):,} graphs here: pick one by its number, from 1 (--pick)", name)
    if pick is not None and not 1 <= pick <= len(graphs):
        raise InputError(f"there is no graph number {pick}: the last one is number {len(graphs):,}", name)
    graph = graphs[(pick or 1) - 1]
    if not graph.n:
        raise InputError("this graph has no nodes", name)
    return replace(graph, reading=f"{graph.reading}; graph {pick:,} of {len(graphs):,}") if len(graphs) > 1 else graph


def read_graphs(file: PathLike | Source, directed: bool = False) -> list[Graph]:
    """Read all graphs of a file, or of the files in a zip file.

    Parameters
    ----------
    file, directed
        As for `read_graph`. The limits on nodes and edges hold for all the graphs together.

    Returns
    -------
    list of Graph
        At least one.

    Examples
    --------
    >>> from liftlab.core import Source, read_graphs
    >>> read_graphs(Source("small.g6", "A_\\nBw"))
    [<Graph of 2 nodes and 1 edge>, <Graph of 3 nodes and 3 edges>]
    """
    return within_limits(graphs_in(file, directed), _name(file))


def graphs_in(file: PathLike | Source, directed: bool = False) -> Sequence[Graph]:
    """As `read_graphs`, but a file of graph6 lines is parsed only where it is indexed."""
    sources = read_sources(file)
    if len(sources) > 1:
        return within_limits(chain.from_iterable(graphs_in(source, directed) for source in sources), _name(file))
    source = _composed(sources[0])
    graphs: Sequence[Graph] = []
    if source.text and not source.text.isspace():
        known = format_of(source)
        found = known.read(source, directed)
        described = (graph if graph.reading else with_reading(graph, known.title) for graph in found)
        graphs = found if isinstance(found, Graph6Lines) else within_limits(described, source.name)
    if not any(graph.n for graph in graphs):
        raise source.error("there is no graph here: the file has no nodes")
    return graphs


def _name(file: PathLike | Source) -> str:
    return file.name if isinstance(file, Source) else os.fspath(file)


def _composed(file: PathLike | Source) -> Source:
    """An accent may be stored with its letter or after it. Both look alike, and must name one node."""
    source = read_source(file)
    return replace(source, text=unicodedata.normalize("NFC", source.text))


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
        found = _read_colours(colours, graph) if from_file else _given_colours(colours, graph)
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


def _given_colours(given: Any, graph: Graph) -> dict[int, str]:
    """From a mapping whose keys are nodes or their names, or from one value for each node in order."""
    if hasattr(given, "iloc"):  # pandas has the nodes in its index
        given = dict(zip(given.index, rows_of(given, len(given), "node"), strict=True))
    if not hasattr(given, "items"):
        return colours_in_order(rows_of(given, graph.n, "node"))
    numbers = {node: number for number, node in enumerate(graph.nodes)}
    colours = {}
    for node, value in given.items():
        number = numbers[node] if node in numbers else graph.numbers.get(str(node))
        if number is None:
            raise InputError(f"the node {shown(str(node))} has a colour but is not in the graph")
        if value is not None:
            colours[number] = colour_text(value)
    return colours


def _read_colours(given: PathLike | Source, graph: Graph) -> dict[int, str]:
    source = _composed(given)
    colours: dict[int, str] = {}
    for name, colour, line in read_values(source, graph.numbers.__contains__, graph.n, ("Node", "Colour")):
        if name not in graph.numbers:
            raise source.error(f"the node {shown(name)} is not in the graph", line)
        if not colour:
            raise source.error(f"the node {shown(name)} has no colour after it", line)
        if colours.setdefault(graph.numbers[name], colour) != colour:
            raise source.error(f"the node {shown(name)} has been given another colour before", line)
    if not colours:
        raise source.error('no node is given a colour here: write lines such as "a red"')
    return colours
