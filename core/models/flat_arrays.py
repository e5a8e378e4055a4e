"""A factor graph as flat arrays, for the compiled loops that pass messages and decode assignments."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.models.factors import Factors


class Flat(NamedTuple):
    """Factor f has the slots `starts[f]` to `starts[f + 1]`, one for each variable, and its table at `cells[f]`."""

    starts: Ints
    variables: Ints
    cells: Ints
    tables: Floats


def flatten(groups: Sequence[Factors]) -> Flat:
    firsts = np.cumsum([0, *(group.tables.size for group in groups)])
    cells = [first + group.table_of * math.prod(group.shape) for first, group in zip(firsts, groups, strict=False)]
    none = np.empty(0, np.int64)
    return Flat(
        np.cumsum(np.concatenate([[0], *(np.full(len(group), group.arity) for group in groups)])),
        np.concatenate([none, *(group.scopes.ravel() for group in groups)]),
        np.concatenate([none, *cells]),
        np.concatenate([np.empty(0), *(group.tables.ravel() for group in groups)]),
    )


def steps_of(groups: Sequence[Factors]) -> int:
    """How many steps it takes to visit each entry of each factor, once for each of its variables."""
    return sum(len(group) * math.prod(group.shape) * group.arity for group in groups)
