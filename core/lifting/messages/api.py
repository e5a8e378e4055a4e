"""The entry point for marginals."""

from collections.abc import Sequence
from typing import Any, Literal

from liftlab.core.errors import InputError
from liftlab.core.lifting.messages.exact import exact_marginals
from liftlab.core.lifting.messages.passing import Algorithm, pass_messages
from liftlab.core.lifting.messages.result import Marginals
from liftlab.core.lifting.reading import read_model
from liftlab.core.lifting.result import PartitionMethod
from liftlab.core.models.model import FactorGraph


def marginals(
    model: Any,
    evidence: Any = None,
    query: str | Sequence[str] = (),
    ground: bool = False,
    algorithm: Algorithm | Literal["exact"] = "bp",
    iterations: int = 1000,
    tolerance: float = 1e-8,
    damping: float | None = None,
    partition: PartitionMethod = "wl",
) -> Marginals:
    """Lifted belief propagation, or with `algorithm="mplp"` lifted MPLP, which also bounds the MAP value."""
    problem = read_model(model, evidence, query)
    if not isinstance(problem, FactorGraph):
        raise InputError("marginals belong to graphical models, and this is a linear program")
    if algorithm == "exact":
        return exact_marginals(problem)
    if algorithm not in ("bp", "mplp"):
        raise InputError(f"the algorithm is bp, mplp or exact, not {algorithm}")
    method = None if ground else partition
    return pass_messages(problem, algorithm, method=method, iterations=iterations, tolerance=tolerance, damping=damping)
