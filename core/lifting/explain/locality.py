"""k-locality: each entry of the matrix is decided by the anonymous subgraph on its row's and its column's tuples."""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.hashing import Hashes, combine
from liftlab.core.base.partition import class_numbers
from liftlab.core.errors import InputError
from liftlab.core.lifting.annotated import Annotated, Tuples
from liftlab.core.lifting.classes.labels import ABSENT
from liftlab.core.progress import report


@dataclass(frozen=True, eq=False)
class Locality:
    k: int
    """The most nodes that the row and the column of a non-zero entry have between them."""
    forms: Hashes
    """The anonymous form of each non-zero entry."""
    values: Floats

    def __repr__(self) -> str:
        return f"<Locality: k = {self.k}, {self.form_count:,} anonymous forms>"

    @property
    def form_count(self) -> int:
        return len(np.unique(self.forms))

    @property
    def decided(self) -> bool:
        """Whether non-zero entries of the same form all have the same value."""
        return int(class_numbers(self.forms, self.values).max(initial=-1)) + 1 == self.form_count


@dataclass(frozen=True)
class Entry:
    """One entry, taken apart as in Fig. 2 of Mladenov and Kersting."""

    value: float
    row: tuple[int, ...]
    column: tuple[int, ...]
    marks: tuple[int, ...]
    """The states that go with the row's nodes and then the column's."""
    nodes: tuple[int, ...]
    """The distinct nodes of the joined tuple, as they first come."""
    order: tuple[int, ...]
    """The joined tuple, with each node replaced by its place in `nodes`, from 1."""
    links: tuple[tuple[int, int], ...]
    """The edges of the induced subgraph, between places in `nodes`."""
    colours: tuple[int, ...]
    alike: int
    """How many non-zero entries have this anonymous form."""


def locality(ground: Annotated) -> Locality:
    """Find the k for which an LP is k-local, in the sense of Mladenov and Kersting.

    An entry's row and column stand for tuples of nodes. The LP is k-local if the entry depends only on the subgraph on
    those nodes, with their names left out, and there are never more than k of them.

    Parameters
    ----------
    ground : Annotated
        From `annotate`, `matching`, `maximum_flow` or `maximum_cut`.

    Returns
    -------
    Locality
        With `k`, the `form_count`, and whether each form has `decided` its entries.

    Examples
    --------
    >>> from liftlab.core import annotate, ising, locality, named_graph
    >>> found = locality(annotate(ising(named_graph("mckay")), level=1))
    >>> found.k, found.decided
    (3, True)
    """
    report("Anonymising the entries")
    entries = ground.program.matrix.tocoo()
    forms, orders = _forms(ground.with_tuples("locality"), entries.row, entries.col)
    return Locality(int(orders.max(initial=0)), forms, entries.data)


def entry_at(ground: Annotated, found: Locality, row: int, column: int) -> Entry:
    """Take one entry of the matrix apart, as Fig. 2 of Mladenov and Kersting does.

    Parameters
    ----------
    ground : Annotated
    found : Locality
        From `locality(ground)`.
    row, column : int

    Returns
    -------
    Entry
        Its `value`, its joined tuple, and the anonymous subgraph on that tuple.

    Examples
    --------
    >>> from liftlab.core import annotate, entry_at, ising, locality, named_graph
    >>> ground = annotate(ising(named_graph("cycle", n=5)))
    >>> entry = entry_at(ground, locality(ground), row=0, column=0)
    >>> entry.value, entry.links
    (1.0, ((0, 1),))
    """
    height, width = ground.program.matrix.shape
    if not (0 <= row < height and 0 <= column < width):
        raise InputError(f"the matrix has {height:,} rows and {width:,} columns, numbered from 0")
    tuples = ground.with_tuples("locality")
    form, order = _forms(tuples, np.array([row]), np.array([column]))
    joined, marks = zip(*tuples.rows[row], *tuples.columns[column], strict=True)
    nodes, cut = list(dict.fromkeys(joined)), len(tuples.rows[row])
    induced = tuples.pairs()[np.ix_(nodes, nodes)]
    return Entry(
        float(ground.program.matrix[row, column]),
        joined[:cut],
        joined[cut:],
        marks,
        tuple(nodes),
        tuple(order[order > 0].tolist()),
        tuple((int(one), int(other)) for one, other in np.argwhere(np.triu(induced + induced.T, 1))),
        tuple(induced.diagonal().tolist()),
        int((found.forms == form[0]).sum()),
    )


def _forms(tuples: Tuples, rows: Ints, columns: Ints) -> tuple[Hashes, Ints]:
    """A fingerprint of each joined tuple's order, marks and induced coloured subgraph; and the order, padded with 0."""
    sides = zip(tuples.rows.arrays, tuples.columns.arrays, strict=True)
    joined, marks = (np.vstack([of_rows[rows].T, of_columns[columns].T]) for of_rows, of_columns in sides)
    pairs, forms = tuples.pairs(), np.zeros(len(rows), np.uint64)
    orders, seen = np.zeros(joined.shape, np.int64), np.zeros(len(rows), np.int64)
    for at, nodes in enumerate(joined):
        present = nodes != ABSENT
        for before in range(at):
            orders[at] = np.where(joined[before] == nodes, orders[before], orders[at])
        fresh = present & (orders[at] == 0)
        seen += fresh
        orders[at, fresh] = seen[fresh]
        forms = combine(forms, orders[at], marks[at])
        for before in range(at + 1):
            new = np.flatnonzero(fresh & (joined[before] != ABSENT))
            ends = joined[before, new], nodes[new]
            forms[new] = combine(forms[new], pairs[ends], pairs[ends[::-1]])
    return forms, orders.T
