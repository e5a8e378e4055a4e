"""The entry points for data sets."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

import numpy as np

from liftlab.core.base.hashing import mix
from liftlab.core.base.partition import class_numbers
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.read import ColoursLike, GraphLike, as_graph
from liftlab.core.limits import SET_SIZE
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.data_sets.batch import Batch
from liftlab.core.symmetry.data_sets.classification import Classification
from liftlab.core.symmetry.data_sets.colouring import (
    colour_counts,
    next_round,
    refined,
    refined_and_going,
    refined_tuples,
)
from liftlab.core.symmetry.data_sets.data_set import GraphsLike, StructureOptions, as_data_set
from liftlab.core.symmetry.structure import Structure
from liftlab.core.symmetry.weisfeiler_leman import check_count, check_tuples

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PLAIN_ROUNDS = 24
"""A graph that still splits after so many rounds is hashed by a shortcut. This number is part of the hash."""


def classify(
    graphs: GraphsLike,
    k: int = 1,
    *,
    rounds: int | None = None,
    labels: Any = None,
    directed: bool = False,
    node_attr: str | Sequence[str] | None = None,
    edge_attr: str | Sequence[str] | None = None,
    colors: Sequence[Any] | None = None,
    node_labels: bool = True,
    edge_labels: bool = True,
    features: bool = True,
) -> Classification:
    """Sort a data set into the classes of graphs that k-WL cannot tell apart.

    A message-passing network of r layers gives one output to all graphs that r rounds of colour refinement leave in
    one class (Xu et al., "How Powerful are Graph Neural Networks?", Lemma 2). So it can do no better than to give each
    class its commonest label.

    Parameters
    ----------
    graphs : path or collection
        A TU data set, by its folder, its zip file or its `_A.txt`; files or folders of graphs; or a list of anything
        that `as_graph` takes, such as a data set of PyTorch Geometric.
    k : int
        1 is colour refinement. A higher k runs only on the graphs that still collide.
    rounds : int, optional
        The depth of the network. 0 sees the nodes' colours alone. By default, refinement runs until it is stable.
    labels : sequence or path, optional
        A label for each graph, in place of the data set's own or of `y`.
    directed, node_attr, edge_attr : optional
        As for `refine`.
    colors : sequence, optional
        For each graph of a list, its node colours as `refine` takes them.
    node_labels, edge_labels, features : bool
        Whether node colours, edge labels and weights, and rows of features count as structure.

    Returns
    -------
    Classification
        With `classes`, `colliding_pairs`, `accuracy_bound`, and `groups`, whose graphs count from 1. `collisions`
        splits each group into duplicates, with the first k that parts the others. `by_round` and `by_k` have the scores
        of other depths and dimensions, and `to_columns()` is a table with a row for each graph.

    Raises
    ------
    InputError
        With the file and the line, or the number of the graph, that cannot be read.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import classify
    >>> triangles = nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))
    >>> graphs = [nx.cycle_graph(6), triangles, nx.path_graph(6), nx.cycle_graph(6)]
    >>> result = classify(graphs, labels=["ring", "pair", "chain", "ring"])
    >>> result
    <Classification of 4 graphs by 1-WL: 2 classes, 3 colliding pairs, accuracy at most 75.00%>
    >>> result.collisions
    [Collision(duplicates=[[1, 4], [2]], parted_at=2)]
    """
    _check(k, rounds)
    options = StructureOptions(directed, node_attr, edge_attr, colors, node_labels, edge_labels, features)
    result = Classification(as_data_set(graphs, options, labels), k, rounds)
    result.class_of  # noqa: B018 - the work, and any refusal, belong to this call
    return result


def wl_hash(
    graph: GraphLike,
    k: int = 1,
    *,
    rounds: int | None = None,
    directed: bool = False,
    colors: ColoursLike | None = None,
    node_attr: str | Sequence[str] | None = None,
    edge_attr: str | Sequence[str] | None = None,
) -> str:
    """A fingerprint that two graphs share just when k-WL cannot tell them apart.

    It is made from the content of the colours, so it is the same in every call, on every machine and in every release.
    Direction, loops, parallel edges, weights and node colours all count. It guards against chance, not against forgery.

    Parameters
    ----------
    graph : graph
        Anything that `as_graph` takes.
    k : int
        1 is colour refinement, and 2 colours the ordered pairs.
    rounds : int, optional
        Stop after so many. By default, refinement runs until it is stable. Compare hashes of the same k and rounds.
    directed, colors, node_attr, edge_attr : optional
        As for `refine`.

    Returns
    -------
    str
        32 hexadecimal digits.

    Examples
    --------
    >>> from liftlab.core import named_graph, wl_hash
    >>> hexagon, triangles = named_graph("hexagon"), named_graph("two-triangles")
    >>> wl_hash(hexagon) == wl_hash(triangles), wl_hash(hexagon, k=2) == wl_hash(triangles, k=2)
    (True, False)
    """
    _check(k, rounds)
    given = as_graph(graph, directed, colors, node_attr=node_attr, edge_attr=edge_attr)
    check_tuples(given.n, k)
    batch = Batch.of([given]).simplified()
    if k > 1:
        ((_, colours),) = refined_tuples(batch, k, rounds)
    else:
        colours = (_stable(batch, given) if rounds is None else refined(batch, rounds)).colours
    return blake2b(np.sort(colours, axis=None).astype("<u8").tobytes(), digest_size=16, person=b"%d-WL" % k).hexdigest()


def _stable(batch: Batch, graph: Graph) -> Batch:
    """A long path takes n / 2 rounds. Told when each node's class last split, the colours settle in a few."""
    batch, going = refined_and_going(batch, _PLAIN_ROUNDS)
    following = next_round(batch)
    if not going.any() or colour_counts(following) == colour_counts(batch):
        return following
    last_splits = colour_refinement(Structure.of_graphs(graph)).last_splits()
    return refined(replace(batch, colours=mix(batch.colours + mix(last_splits))))


def wl_features(
    graphs: GraphsLike,
    rounds: int = 3,
    *,
    directed: bool = False,
    node_attr: str | Sequence[str] | None = None,
    edge_attr: str | Sequence[str] | None = None,
    colors: Sequence[Any] | None = None,
    node_labels: bool = True,
    edge_labels: bool = True,
    features: bool = True,
) -> "csr_array":
    """Count each graph's colours in the rounds of colour refinement.

    These are the features X of the subtree kernel X Xᵀ of Shervashidze et al., "Weisfeiler-Lehman Graph Kernels".
    The columns are the colours that occur in this call, so give the training and the test graphs together.

    Parameters
    ----------
    graphs : path or collection
        As for `classify`.
    rounds : int
        The colours of rounds 0 to this one are counted.
    directed, node_attr, edge_attr, colors, node_labels, edge_labels, features : optional
        As for `classify`.

    Returns
    -------
    scipy.sparse.csr_array
        With a row for each graph and a column for each colour, round after round.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import wl_features
    >>> x = wl_features([nx.path_graph(3), nx.cycle_graph(3)], rounds=1)
    >>> (x @ x.T).toarray().tolist()
    [[14, 12], [12, 18]]
    """
    from scipy import sparse

    check_count("the number of rounds", rounds)
    data = as_data_set(
        graphs, StructureOptions(directed, node_attr, edge_attr, colors, node_labels, edge_labels, features)
    )
    SET_SIZE.check(max(int(data.sizes.sum()), 1_000) * (rounds + 1), f"Counting the colours of {rounds:,} rounds")
    batches, blocks = data.simplified, []
    row_starts = np.append(0, np.cumsum(data.sizes)).astype(np.int32)
    for round_ in range(rounds + 1):
        if round_:
            batches = [next_round(batch) for batch in batches]
        columns = class_numbers(np.concatenate([batch.colours for batch in batches])).astype(np.int32)
        shape = len(data), int(columns.max(initial=-1)) + 1
        counts = sparse.csr_array((np.ones(len(columns), dtype=np.int64), columns, row_starts.copy()), shape)
        counts.sum_duplicates()
        blocks.append(counts)
    return sparse.hstack(blocks, format="csr")


def _check(k: int, rounds: int | None) -> None:
    check_tuples(1, k)
    if rounds is not None:
        check_count("the number of rounds", rounds)
