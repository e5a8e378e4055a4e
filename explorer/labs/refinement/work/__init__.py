"""What the Refinement lab computes in worker processes: for each view, just the data that it draws."""

from liftlab.core.graphs.gallery import named_graph
from liftlab.core.symmetry.api import orbits, refine
from liftlab.explorer.labs.refinement.work import (
    classes,
    data_sets,
    matrices,
    mechanism,
    networks,
    painting,
    reasons,
    trees,
    tuples,
    two_graphs,
)

__all__ = [
    "classes",
    "data_sets",
    "matrices",
    "mechanism",
    "networks",
    "painting",
    "reasons",
    "trees",
    "tuples",
    "two_graphs",
    "warm_up",
]


def warm_up() -> None:
    """Compile every kernel, by jobs that are too large for plain Python."""
    refine(named_graph("path", n=30_000))
    refine(named_graph("path", n=110), 2)
    orbits(named_graph("tree", depth=16))
