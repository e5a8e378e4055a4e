"""Colour refinement (1-WL) in the textbook's synchronous rounds, in time O((n + m) log n).

A round looks only at the links of the classes born in the round before. As the largest part of a split class keeps
its number, a node is in a newborn class at most log n times. A node's multiset of neighbours is summed up as a 64-bit
hash. A collision could only leave two nodes together, so the result is checked with fresh hashes, and a wrong one
needs two independent collisions.
"""

from itertools import count

import numpy as np

from liftlab.core.base.partition import History
from liftlab.core.progress import report
from liftlab.core.symmetry.rounds import Classes, Round, is_equitable, run_rounds
from liftlab.core.symmetry.structure import Structure


def colour_refinement(structure: Structure) -> History:
    """The rounds that lead to the coarsest equitable partition below the structure's colours."""
    report("Colour refinement", f"{structure.n:,} nodes")
    n, rows = structure.n, structure.rows
    steps = 3 * (n + len(rows[1]))
    for attempt in count():
        seed, check = np.random.SeedSequence(attempt).generate_state(2, np.uint64)
        classes, scratch, counts = Classes.of(structure.colours), Round.of(n, len(rows[1])), np.empty(n + 1, np.int32)
        counts[0] = structure.colours.max(initial=-1) + 1
        rounds = run_rounds.for_size(steps)(rows, classes, scratch, counts, seed)
        if is_equitable.for_size(steps)(rows, classes, int(counts[rounds]), scratch, check):
            break
    parents = classes.parent[: counts[rounds]].astype(np.int32)
    return History(classes.colour.view(np.int32), parents, counts[: rounds + 1].copy())
