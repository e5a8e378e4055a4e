"""The true marginals, against which BP's error can be seen."""

import time

import numpy as np

from liftlab.core.errors import LimitError
from liftlab.core.lifting.messages.passing import ImpossibleError
from liftlab.core.lifting.messages.result import Marginals
from liftlab.core.limits import ELIMINATION
from liftlab.core.models.elimination import affordable_order, marginalise
from liftlab.core.models.markov_logic.blocks import Sample
from liftlab.core.models.markov_logic.grounding import Grounding, ground_for_exact, ground_sample
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import FactorGraph

_PROBED = 30
"""So many constants that are all linked are too many to eliminate."""


def exact_marginals(model: FactorGraph, budget: int | None = None) -> Marginals:
    """By variable elimination on the ground model, if its tables have at most `budget` entries."""
    began, started = time.perf_counter(), time.process_time()
    ln_z, probabilities = marginalise(model, _order(model, budget))
    if ln_z == -np.inf:
        raise ImpossibleError
    return Marginals(
        algorithm="exact",
        problem=model,
        names=model.names,
        states=model.states,
        classes=np.arange(len(model)),
        class_beliefs=probabilities,
        ground_variables=len(model),
        variables=len(model),
        ln_z=ln_z,
        read_as=model.reading,
        solver_seconds=time.process_time() - started,
        seconds=time.perf_counter() - began,
    )


def ground_if_narrow(network: MarkovNetwork) -> Grounding:
    """Leaving constants out never widens a network. So one that is too wide on a few is refused before it is ground."""
    sample = Sample(network, 0, at_least=_PROBED)
    if sample.block_sizes:
        _order(ground_sample(sample).model)
    return ground_for_exact(network)


def _order(model: FactorGraph, budget: int | None = None) -> list[int]:
    budget = min(budget or ELIMINATION.value, ELIMINATION.value)
    if (order := affordable_order(model, budget)) is None:
        raise LimitError(
            f"This model is too wide for exact marginals: they need more than the {budget:,} {ELIMINATION.unit} "
            f"that the limit {ELIMINATION.name} allows. Belief propagation (--algorithm bp) approximates them."
        )
    return order
