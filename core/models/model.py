"""The factor graph. All tables hold natural logarithms, with -inf for a forbidden state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from liftlab.core.base.arrays import Floats, Ints, tidy_sum
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.errors import InputError
from liftlab.core.limits import TABLE_ENTRIES
from liftlab.core.models.factors import Factors, normalise

UNOBSERVED = -1
LARGEST_WEIGHT = 1e12


@dataclass(frozen=True, eq=False)
class FactorGraph:
    """A model whose score is `constant`, plus a `unary` entry for each variable, plus an entry of each factor.

    Make one with `assemble`. No two factors then share a scope, and each has two or more variables.
    """

    names: tuple[str, ...]
    states: Ints
    """How many states each variable has."""
    unary: Floats
    """One row for each variable, padded with -inf."""
    factors: tuple[Factors, ...]
    evidence: Ints
    """Each variable's observed state, or `UNOBSERVED`."""
    constant: float = 0.0
    reading: str = ""
    """One line on what the input was taken for."""

    def __len__(self) -> int:
        return len(self.names)

    @property
    def factor_count(self) -> int:
        return sum(map(len, self.factors))

    @property
    def is_pairwise(self) -> bool:
        return all(group.arity == 2 for group in self.factors)

    @property
    def is_binary_pairwise(self) -> bool:
        return self.is_pairwise and bool((self.states == 2).all())

    @cached_property
    def fields(self) -> Floats:
        """The unary tables, with the states that the evidence rules out forbidden."""
        observed = self.evidence[:, None]
        return np.where((observed == UNOBSERVED) | (observed == np.arange(self.unary.shape[1])), self.unary, -np.inf)

    @cached_property
    def edges(self) -> Ints:
        """The pairs of variables that share a factor. In a pairwise model these are the factors' scopes, in order."""
        pairs = [group.scopes[:, pair] for group in self.factors for pair in combinations(range(group.arity), 2)]
        edges = np.concatenate([np.empty((0, 2), np.int64), *pairs])
        return edges if self.is_pairwise else edges[representatives(class_numbers(*np.sort(edges).T))]

    def score(self, assignment: Ints) -> float:
        """The sum of the logs of all factors, which is -inf for an assignment that the model rules out."""
        entries = (group.tables[(group.table_of, *assignment[group.scopes].T)] for group in self.factors)
        return tidy_sum(np.concatenate([[self.constant], self.fields[np.arange(len(self)), assignment], *entries]))

    def observe(self, observations: Mapping[str, int]) -> "FactorGraph":
        """The same model with more evidence, given by variable name."""
        evidence = self.evidence.copy()
        index = {name: variable for variable, name in enumerate(self.names)} if observations else {}
        for name, state in observations.items():
            if name not in index or not 0 <= state < self.states[index[name]]:
                raise InputError(f"the model has no variable {name} with a state {state}")
            evidence[index[name]] = state
        return replace(self, evidence=evidence)

    def without_evidence(self) -> "FactorGraph":
        return replace(self, evidence=np.full(len(self), UNOBSERVED))


def assemble(
    names: Sequence[str], states: Ints, parts: Sequence[Factors], evidence: Ints | None = None, constant: float = 0.0
) -> FactorGraph:
    """Make a model from factors in any form: scopes may be empty, repeat a variable, or occur many times."""
    if not len(names):
        raise InputError("the model has no variables")
    widest = int(states.max(initial=1))
    TABLE_ENTRIES.check(len(names) * widest, f"A model of {len(names):,} variables with up to {widest:,} states")
    unary = np.where(np.arange(widest) < states[:, None], 0.0, -np.inf)
    groups = normalise([part for part in parts if part.arity and len(part)])
    for group in groups:
        if group.arity == 1:
            unary[group.scopes[:, 0], : group.shape[0]] = group.tables[group.table_of]
    constant += sum(float(part.tables[part.table_of].sum()) for part in parts if not part.arity)
    if constant == -np.inf:  # a factor on no variables that rules out everything
        unary[0], constant = -np.inf, 0.0
    if evidence is None:
        evidence = np.full(len(names), UNOBSERVED)
    return FactorGraph(tuple(names), states, unary, tuple(g for g in groups if g.arity > 1), evidence, constant)
