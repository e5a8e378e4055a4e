"""What the Lifting lab computes in worker processes: for each view, just the data that it draws."""

from liftlab.core.graphs.gallery import named_graph
from liftlab.core.lifting.api import lift
from liftlab.core.lifting.messages.api import marginals
from liftlab.core.models.builders import ising
from liftlab.explorer.labs.lifting.work import (
    debugging,
    experiments,
    files,
    folding,
    matrices,
    passing,
    polytopes,
    programs,
    scaling,
    solving,
)

__all__ = [
    "debugging",
    "experiments",
    "files",
    "folding",
    "matrices",
    "passing",
    "polytopes",
    "programs",
    "scaling",
    "solving",
    "warm_up",
]


def warm_up() -> None:
    """Compile every kernel, by jobs that are too large for plain Python."""
    model = ising(named_graph("cycle", n=30_001), coupling=-1)
    lift(model)
    marginals(model, ground=True, iterations=1)
