"""The factors that grounding gathers, before those on the same variables are added up."""

from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from liftlab.core.base.arrays import Floats, Ints, Mask
from liftlab.core.base.hashing import Hashes, mix
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.markov_logic.atoms import Atoms
from liftlab.core.models.markov_logic.blocks import NOBODY, without_repeats
from liftlab.core.models.markov_logic.network import Rule


@dataclass(frozen=True, eq=False)
class FactorBatch:
    """Factors with one table. `mentions` are those of the groundings that they come from."""

    scopes: Ints
    table: Floats
    mentions: Ints
    origins: Hashes | None = None
    """Where observed atoms were left out of a scope of two or more, a fingerprint of the scope with them."""


@dataclass
class Harvest:
    """The factors of the rules so far, the score of the decided groundings, and the variables beyond the atoms."""

    atoms: Atoms
    batches: list[FactorBatch] = field(default_factory=list)
    constants: list[float] = field(default_factory=list)
    extra_states: list[Ints] = field(default_factory=list)
    extra_mentions: list[Ints] = field(default_factory=list)
    extra_count: int = 0
    factor_count: int = 0

    def add(self, batch: FactorBatch) -> None:
        self.factor_count += len(batch.scopes)
        GROUNDINGS.check(self.factor_count, "Grounding this network", "Use smaller domains, or fewer formulas.")
        self.batches.append(batch)

    def new_variables(self, states: list[int], mentions: Ints) -> Ints:
        """For each row of mentions, a variable with each of these numbers of states."""
        first = len(self.atoms) + self.extra_count
        self.extra_count += len(states) * len(mentions)
        GROUNDINGS.check(self.extra_count, "Splitting the long formulas", "Use smaller domains.")
        self.extra_states.append(np.tile(states, len(mentions)))
        self.extra_mentions.append(mentions.repeat(len(states), axis=0))
        return first + np.arange(len(states) * len(mentions)).reshape(len(mentions), len(states))

    def decided(self, rule: Rule, holds: bool, count: Fraction) -> None:
        if count:
            self.constants.append(float(rule.scores[int(holds)]) * float(count))

    def variable_mentions(self) -> Ints:
        return _stacked([*self.atoms.open_mentions(), *self.extra_mentions])


def scope_mentions(mentions: Ints, scopes: Ints) -> Ints:
    return mentions[scopes].reshape(len(scopes), scopes.shape[1] * mentions.shape[1])


def _stacked(parts: list[Ints]) -> Ints:
    width = max(part.shape[1] for part in parts)
    return np.vstack([np.hstack([part, np.full((len(part), width - part.shape[1]), NOBODY)]) for part in parts])


def set_prints(rows: Ints) -> Hashes:
    """A fingerprint of each row as a set."""
    distinct = without_repeats(rows)
    prints: Hashes = np.where(distinct == NOBODY, np.uint64(0), mix(distinct)).sum(axis=1)
    return prints


def keep_apart(harvest: Harvest, *, unless_agreeing: bool) -> None:
    """Give each factor a variable of its own, with one state, if only observed atoms part it from another.

    Without that the two would be added up, which makes level 0 tighter and changes BP. With `unless_agreeing`, for
    level 0 alone, factors on two atoms are left to be added up if they all attract or all repel: each then wants the
    same joint distribution, and the model can stay pairwise.
    """
    joint = [batch for batch in harvest.batches if batch.scopes.shape[1] > 1]
    if all(batch.origins is None for batch in joint):
        return
    lengths = [len(batch.scopes) for batch in joint]
    scope_of = class_numbers(np.concatenate([set_prints(batch.scopes) for batch in joint]))
    origins = np.concatenate([np.zeros(len(b.scopes), np.uint64) if b.origins is None else b.origins for b in joint])
    factor_of, mentions = class_numbers(scope_of, origins), _stacked([batch.mentions for batch in joint])

    shared = (np.bincount(scope_of[representatives(factor_of)]) > 1)[scope_of]
    of_variables, sample = harvest.variable_mentions(), harvest.atoms.sample
    visible = np.concatenate([sample.copies(scope_mentions(of_variables, batch.scopes)) for batch in joint])
    shared |= sample.copies(mentions) != visible  # with factors on constants that the sample lacks
    if unless_agreeing:
        pulls = np.repeat([_pulls(batch.table) for batch in joint], lengths, axis=0)
        shared &= np.logical_and(*(np.bincount(scope_of, pull) > 0 for pull in pulls.T))[scope_of]

    marked = np.flatnonzero(shared & (origins != 0))
    marker_of, markers = class_numbers(factor_of[marked]), np.full(len(origins), NOBODY)
    markers[marked] = harvest.new_variables([1], mentions[marked[representatives(marker_of)]])[marker_of, 0]
    harvest.batches = [batch for batch in harvest.batches if batch.scopes.shape[1] == 1]
    for batch, own in zip(joint, np.split(markers, np.cumsum(lengths)[:-1]), strict=True):
        alone: Mask = own == NOBODY
        longer = np.column_stack([batch.scopes, own])[~alone]
        harvest.batches.append(FactorBatch(batch.scopes[alone], batch.table, batch.mentions[alone]))
        harvest.batches.append(FactorBatch(longer, batch.table[..., None], batch.mentions[~alone]))


def _pulls(table: Floats) -> tuple[bool, bool]:
    """Whether a formula's table, which holds two values, may draw its atoms together, and whether apart."""
    if table.shape != (2, 2):
        return True, True
    best = np.where(table == table.max(), 1, 0)
    coupling = best[0, 0] + best[1, 1] - best[0, 1] - best[1, 0]
    return coupling > 0, coupling < 0
