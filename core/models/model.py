"""The factor graph. All tables hold natural logarithms, with -inf for a forbidden state."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from liftlab.core.base.arrays import Floats, Ints, tidy_sum
from liftlab.core.base.partition import class_numbers, members, representatives
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.limits import TABLE_ENTRIES
from liftlab.core.models.factors import Factors, normalise

UNOBSERVED = -1
LARGEST_WEIGHT = 1e12


@dataclass(frozen=True)
class Census:
    """How many variables a model has with each number of states, and how many factors of each shape."""

    variables: Mapping[int, int]
    factors: Mapping[tuple[int, ...], int]

    @property
    def variable_count(self) -> int:
        return sum(self.variables.values())

    @property
    def factor_count(self) -> int:
        return sum(self.factors.values())

    @property
    def messages(self) -> int:
        """One from each factor to each of its variables that has more than one state."""
        return sum((len(shape) - shape.count(1)) * count for shape, count in self.factors.items())

    @property
    def is_binary_pairwise(self) -> bool:
        return set(self.variables) == {2} and set(self.factors) <= {(2, 2)}


@dataclass(frozen=True, eq=False)
class Renamings:
    """Symmetries that are known without a search: the variables are atoms, and some constants can be swapped."""

    orbits: Ints
    """A number that two variables share if a renaming turns one into the other."""
    mentions: Ints
    """For each variable and argument, a number for its constant, or −1 for one that no renaming moves."""


@dataclass(frozen=True, eq=False)
class FactorGraph:
    """A model whose score is `constant`, plus a `unary` entry for each variable, plus an entry of each factor.

    `read_model`, `factor_graph`, `ising` and `smokers` make one. Its tables hold natural logarithms. No two factors
    share a scope, and each has two or more variables.

    Examples
    --------
    >>> import networkx as nx
    >>> import numpy as np
    >>> from liftlab.core import ising
    >>> model = ising(nx.path_graph(3))
    >>> model.names, model.score(np.array([1, 1, 0]))
    (('0', '1', '2'), 0.0)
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
    state_names: tuple[tuple[str, ...], ...] = ()
    """What each variable's states are called, where the file says."""
    defaults: Ints | None = None
    """For a model of atoms, what `evidence` would be if no fact had been given: false for a closed predicate."""
    renamings: Renamings | None = None

    def __repr__(self) -> str:
        observed = int((self.evidence != UNOBSERVED).sum())
        variables = counted(len(self), "variable") + (f" ({observed:,} observed)" if observed else "")
        return f"<FactorGraph: {variables}, {counted(self.factor_count, 'factor')}>"

    def __len__(self) -> int:
        return len(self.names)

    @property
    def factor_count(self) -> int:
        return sum(map(len, self.factors))

    @property
    def census(self) -> Census:
        variables = {states: count for states, count in enumerate(np.bincount(self.states).tolist()) if count}
        return Census(variables, {group.shape: len(group) for group in self.factors})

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
        return tidy_sum(np.append(self.constant, self.terms(assignment)))

    def terms(self, assignment: Ints) -> Floats:
        """What each variable, and then each factor, adds to the score."""
        entries = (group.tables[(group.table_of, *assignment[group.scopes].T)] for group in self.factors)
        return np.concatenate([self.fields[np.arange(len(self)), assignment], *entries])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: variable for variable, name in enumerate(self.names)}

    def variable(self, name: object) -> int:
        """The number of a variable, from its name or the caller's node. An atom may have spaces, as in `R(A, B)`."""
        for spelling in (str(name), repr(name), compact_atom(str(name))):
            if spelling in self._numbers:
                return self._numbers[spelling]
        raise InputError(f"the model has no variable {str(name)[:80]}; its names are like {self.names[0]}")

    def observe(self, observations: Mapping[Any, object]) -> "FactorGraph":
        """The same model with more evidence.

        Parameters
        ----------
        observations : dict
            For each variable (its name, or the graph's own node) its state: a number from 0, a bool, or the state's
            name where the file gave one.

        Examples
        --------
        >>> import networkx as nx
        >>> from liftlab.core import ising
        >>> ising(nx.path_graph(3)).observe({0: True, "2": 0})
        <FactorGraph: 3 variables (2 observed), 2 factors>
        """
        if not isinstance(observations, Mapping):
            raise InputError(f"evidence is a dict from variables to states, not a {type(observations).__name__}")
        evidence = self.evidence.copy()
        for name, state in observations.items():
            variable = self.variable(name)
            evidence[variable] = self.state(variable, state)
        return replace(self, evidence=evidence)

    def state(self, variable: int, given: object) -> int:
        """The number of a state, from a number, a bool or its name."""
        count = int(self.states[variable])
        words = self.state_names[variable] if self.state_names else ()
        if isinstance(given, str) and given in words:
            return words.index(given)
        if isinstance(given, bool | np.bool_) and words:
            # A file may list "yes" before "no", so a bool goes by the state's name.
            meant = ("true", "yes", "t", "1") if given else ("false", "no", "f", "0")
            if matching := [state for state, word in enumerate(words) if word.lower() in meant]:
                return matching[0]
        elif isinstance(given, int | float | np.number | np.bool_) and given in range(count):
            return int(given)
        choices = ", ".join(words) if words else f"numbered from 0 to {count - 1}"
        raise InputError(f"{self.names[variable]} has no state {str(given)[:40]}: its states are {choices}")

    def unary_factors(self) -> Iterator[Factors]:
        """The `fields`, by number of states."""
        for rows in members(class_numbers(self.states)):
            yield Factors(rows[:, None], self.fields[rows, : self.states[rows[0]]], np.arange(len(rows)))

    def tied(self, classes: Ints) -> "FactorGraph":
        """The model with one variable for each class, whose members must all take its state."""
        leaders = representatives(classes)
        parts = [replace(group, scopes=classes[group.scopes]) for group in (*self.unary_factors(), *self.factors)]
        return assemble([self.names[leader] for leader in leaders], self.states[leaders], parts, constant=self.constant)

    def without_facts(self) -> "FactorGraph":
        """The model as it would be if no fact had been given. A closed predicate stays closed."""
        return self.without_evidence() if self.defaults is None else replace(self, evidence=self.defaults)

    @property
    def facts(self) -> Ints:
        """The variables about which something was given."""
        return np.flatnonzero(self.evidence != self.without_facts().evidence)

    def fact(self, variable: int) -> str:
        """A variable's evidence, as an evidence file has it. Only a model of atoms has `defaults`."""
        name, state = self.names[variable], int(self.evidence[variable])
        if self.defaults is not None:
            return {1: "", 0: "!", UNOBSERVED: "?"}[state] + name
        return f"{name} = {self.state_names[variable][state] if self.state_names else state}"

    def without_evidence(self) -> "FactorGraph":
        return replace(self, evidence=np.full(len(self), UNOBSERVED))


def compact_atom(name: str) -> str:
    """An atom as its variable is named: with no spaces, except inside quotes."""
    return re.sub(r'("[^"]*")|\s+', lambda match: match[1] or "", name)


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
