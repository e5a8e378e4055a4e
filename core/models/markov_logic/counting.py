"""The size of a network ground in full, without grounding it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from liftlab.core.errors import LimitError
from liftlab.core.models.markov_logic.blocks import Sample
from liftlab.core.models.markov_logic.grounding import Grounding, ground_for_level, ground_unconditioned
from liftlab.core.models.markov_logic.harvest import scope_mentions
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import Census


def count_network(network: MarkovNetwork, reduced: Grounding | None = None) -> Census:
    """Evidence changes no factor's atoms, so the constants that no formula names can be counted as one block.

    A long formula's size does depend on the evidence. Such a network, and one whose formulas name too many constants,
    is counted as the evidence leaves it: that is the grounding `reduced`.
    """
    if all(network.short_forms):
        try:
            return _census(ground_unconditioned(Sample(replace(network, facts={}), 0)))
        except LimitError:
            pass
    return _census(reduced or ground_for_level(network, 0))


def _census(grounding: Grounding) -> Census:
    model, sample = grounding.model, grounding.atoms.sample
    variables: Counter[int] = Counter()
    for states in np.unique(model.states).tolist():
        variables[states] = int(sample.count(grounding.mentions[model.states == states]))
    factors = {
        group.shape: int(sample.count(scope_mentions(grounding.mentions, group.scopes))) for group in model.factors
    }
    return Census(variables, factors)
