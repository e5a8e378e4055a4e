"""From a network to a factor graph: in full, or only as far as the evidence and the symmetry make it necessary.

Each ground formula is one factor with the formula's full weight. Factors on the same atoms are added up.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.copies import Copies, weighed
from liftlab.core.models.factors import Factors
from liftlab.core.models.markov_logic.atoms import Atoms, log_odds, observed_states
from liftlab.core.models.markov_logic.blocks import Sample
from liftlab.core.models.markov_logic.harvest import FactorBatch, Harvest, keep_apart, scope_mentions
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.markov_logic.rules import ground_rule
from liftlab.core.models.model import FactorGraph, assemble
from liftlab.core.progress import report

_SMALL = 3_000


@dataclass(frozen=True, eq=False)
class Grounding:
    """A factor graph whose first variables are the open `atoms`. With its `copies` it stands for the whole network."""

    atoms: Atoms
    model: FactorGraph
    mentions: Ints
    """For each variable, the interchangeable constants that it is about."""

    @property
    def copies(self) -> Copies | None:
        sample = self.atoms.sample
        if not sample.block_sizes:
            return None
        factors = tuple(sample.copies(scope_mentions(self.mentions, group.scopes)) for group in self.model.factors)
        return Copies(sample.copies(self.mentions), factors)


def is_small(network: MarkovNetwork) -> bool:
    """Whether grounding in full costs next to nothing."""
    return network.atom_count + network.grounding_count <= _SMALL and all(network.short_forms)


def fits_in_full(network: MarkovNetwork) -> bool:
    return max(network.atom_count, network.grounding_count) <= GROUNDINGS.value and all(network.short_forms)


def ground_in_full(network: MarkovNetwork) -> Grounding:
    """Every atom is a variable, observed or not, and every grounding a factor."""
    GROUNDINGS.check(network.atom_count, "Grounding this network in full", "Use smaller domains.")
    advice = "Use smaller domains, or fewer variables in a formula."
    GROUNDINGS.check(network.grounding_count, "Grounding this network in full", advice)
    grounding = ground_unconditioned(Sample(network, None))
    atoms, model = grounding.atoms, grounding.model
    evidence, defaults = model.evidence.copy(), model.evidence.copy()
    evidence[: len(atoms)] = observed_states(atoms.open_priors())
    for predicate in network.closed:
        defaults[atoms.open[predicate]] = 0
    return replace(grounding, model=replace(model, evidence=evidence, defaults=defaults))


def ground_unconditioned(sample: Sample) -> Grounding:
    """The same on a sample's constants, with no atom observed."""
    return _assembled(_harvest(Atoms(sample, conditioned=False), widest_dropped=-1))


def ground_for_level(network: MarkovNetwork, level: int, *, blocks: bool = True) -> Grounding:
    """A model without the observed atoms, whose relaxation at this level is that of the network ground in full.

    Above level 0, even a factor with a constant table tightens the relaxation if it has more atoms than the level's
    sets, so those are kept.
    """
    atoms = Atoms(Sample(network, level if blocks else None), conditioned=True)
    harvest = _harvest(atoms, widest_dropped=level + 2 if level else math.inf)
    if level == 0:
        keep_apart(harvest, unless_agreeing=True)
    return _assembled(harvest)


def ground_for_messages(network: MarkovNetwork, *, blocks: bool = True) -> Grounding:
    """A model without the observed atoms, on which BP has the fixed points of the network ground in full."""
    harvest = _harvest(Atoms(Sample(network, 0 if blocks else None), conditioned=True), widest_dropped=math.inf)
    keep_apart(harvest, unless_agreeing=False)
    return _assembled(harvest)


def ground_for_exact(network: MarkovNetwork) -> Grounding:
    """A model that gives each state of the open atoms the network's score."""
    return ground_sample(Sample(network, None))


def ground_sample(sample: Sample) -> Grounding:
    """The same on a sample's constants."""
    return _assembled(_harvest(Atoms(sample, conditioned=True), widest_dropped=math.inf))


def _harvest(atoms: Atoms, widest_dropped: float) -> Harvest:
    harvest, network = Harvest(atoms), atoms.network
    for done, (rule, short_form) in enumerate(zip(network.rules, network.short_forms, strict=True)):
        report("Grounding", f"line {rule.line}", done / len(network.rules))
        ground_rule(harvest, rule, short_form, widest_dropped)
    return harvest


def _assembled(harvest: Harvest) -> Grounding:
    """A grounding that mentions more constants than its scope does is counted for those that the sample lacks."""
    atoms, sample = harvest.atoms, harvest.atoms.sample
    if not len(atoms):
        harvest.new_variables([2], np.empty((1, 0), np.int64))  # a model needs a variable, so it gets a false one
        harvest.add(FactorBatch(np.array([[0]]), np.array([0, -np.inf]), np.empty((1, 0), np.int64)))
    mentions, parts = harvest.variable_mentions(), [_soft_evidence(log_odds(atoms.open_priors()))]
    for batch in harvest.batches:
        parts.append(Factors.sharing(batch.scopes, batch.table))
        if sample.block_sizes:
            times = sample.copies(batch.mentions) / sample.copies(scope_mentions(mentions, batch.scopes))
            parts[-1] = weighed(parts[-1], times)
    names = [name for listed in atoms.open_arguments() for name in atoms.network.atom_names(*listed)]
    names += [f"#{number}" for number in range(1, harvest.extra_count + 1)]
    states = np.concatenate([np.full(len(atoms), 2), *harvest.extra_states])
    model = assemble(names, states, parts, constant=math.fsum(harvest.constants))
    return Grounding(atoms, replace(model, reading=atoms.network.reading), mentions)


def _soft_evidence(weights: Floats) -> Factors:
    soft = np.flatnonzero(weights)
    return weighed(Factors.sharing(soft[:, None], np.array([0.0, 1.0])), weights[soft])
