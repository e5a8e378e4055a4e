"""Small labelled data sets that are made on the spot."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.graphs import families
from liftlab.core.graphs.gallery import GALLERY, named_graph
from liftlab.core.graphs.graph import Graph

Labelled = tuple[list[Graph], list[str]]


@dataclass(frozen=True)
class ExampleSet:
    title: str
    why: str
    build: Callable[[], Labelled]


def _small_graphs() -> Labelled:
    import networkx as nx

    atlas = [graph for graph in nx.graph_atlas_g()[1:] if nx.is_connected(graph)]
    triangles = [sum(nx.triangles(graph).values()) // 3 for graph in atlas]
    return [Graph.of(len(graph), list(graph.edges)) for graph in atlas], [str(count) for count in triangles]


def _skip_links() -> Labelled:
    """As in Murphy et al., "Relational Pooling for Graph Representations"."""
    random, skips = np.random.default_rng(0), np.repeat([2, 3, 4, 5, 6, 9, 11, 12, 13, 16], 15).tolist()
    graphs = [Graph.of(41, random.permutation(41)[families.skip_links(41, skip).edges]) for skip in skips]
    return graphs, [f"skip {skip}" for skip in skips]


def _rivals() -> Labelled:
    firsts = ["hexagon", "decalin", "mckay", "petersen", "frucht", "skip-links", "shrikhande", "cfi"]
    names = [name for first in firsts for name in (first, GALLERY[first].rival) if name]
    return [named_graph(name) for name in names], [GALLERY[name].title for name in names]


EXAMPLE_SETS = {
    "small-graphs": ExampleSet(
        "All small graphs",
        "Every connected graph of up to 7 nodes. The label is its number of triangles.",
        _small_graphs,
    ),
    "skip-links": ExampleSet(
        "Circular skip links", "Rings of 41 nodes with chords. The label is the length of the chords.", _skip_links
    ),
    "rivals": ExampleSet("The gallery's rivals", "Pairs that fool 1-WL. The label is the graph's name.", _rivals),
}


def named_data_set(name: str) -> Labelled:
    """A small labelled data set, to try `classify` on.

    Parameters
    ----------
    name : "small-graphs", "skip-links" or "rivals"
        All connected graphs of up to 7 nodes, labelled by their number of triangles; the 150 circular skip-link graphs
        of Murphy et al., "Relational Pooling for Graph Representations"; or the gallery's pairs that fool 1-WL.

    Returns
    -------
    graphs : list of Graph
    labels : list of str

    Examples
    --------
    >>> from liftlab.core import classify, named_data_set
    >>> graphs, labels = named_data_set("skip-links")
    >>> classify(graphs, labels=labels).accuracy_bound
    0.1
    """
    if name not in EXAMPLE_SETS:
        raise InputError(f"there is no data set {name!r}; there are {', '.join(EXAMPLE_SETS)}")
    return EXAMPLE_SETS[name].build()
