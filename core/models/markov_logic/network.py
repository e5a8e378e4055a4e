"""A Markov logic network with its evidence, before any grounding."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.markov_logic.domains import Domain
from liftlab.core.models.markov_logic.facts import UNKNOWN, Facts, facts_of
from liftlab.core.models.markov_logic.formulas import Atom, Formula, Variable, free_variables, leaves, short_form

QueryPredicates: TypeAlias = str | Sequence[str] | os.PathLike[str] | Source
"""The open predicates, or a file that lists them."""

_LISTED = 12


@dataclass(frozen=True)
class Rule:
    weight: float
    """Infinite for a hard formula."""
    formula: Formula
    line: int

    @cached_property
    def variables(self) -> list[Variable]:
        return free_variables(self.formula)

    @property
    def scores(self) -> Floats:
        """What a false and a true grounding add to the score."""
        return np.array([-math.inf, 0.0] if math.isinf(self.weight) else [0.0, self.weight])


@dataclass(frozen=True, eq=False)
class MarkovNetwork:
    """A Markov logic network with its evidence, not ground. Make one with `read_mln`.

    `lift` and `marginals` take it as it is, and ground no more of it than they must. `read_model` grounds it in full.

    Attributes
    ----------
    sizes : dict
        The number of constants of each type.
    atom_count, grounding_count : int
        The numbers of ground atoms and of ground formulas, found without grounding.
    closed : frozenset of str
        The predicates whose atoms are false unless the evidence says otherwise.
    reading : str
        One line on how the files were read.
    """

    domains: Mapping[str, Domain]
    predicates: Mapping[str, tuple[str, ...]]
    rules: tuple[Rule, ...]
    facts: Facts
    closed: frozenset[str]

    def __repr__(self) -> str:
        return f"<MarkovNetwork: {counted(len(self.rules), 'formula')} on {counted(self.atom_count, 'atom')}>"

    @property
    def sizes(self) -> dict[str, int]:
        used = {kind for types in self.predicates.values() for kind in types}
        return {kind: len(domain) for kind, domain in self.domains.items() if kind in used}

    @property
    def atom_count(self) -> int:
        return sum(math.prod(self.shape(predicate)) for predicate in self.predicates)

    @property
    def grounding_count(self) -> int:
        return sum(map(self.groundings_of, self.rules))

    @property
    def first_atom(self) -> str:
        predicate = next(name for name in self.predicates if all(self.shape(name)))
        return self.atom_names(predicate, np.zeros((1, len(self.shape(predicate))), np.int64))[0]

    def shape(self, predicate: str) -> tuple[int, ...]:
        return tuple(len(self.domains[kind]) for kind in self.predicates[predicate])

    def groundings_of(self, rule: Rule) -> int:
        return math.prod(len(self.domains[variable.type]) for variable in rule.variables)

    @property
    def reading(self) -> str:
        opened = [predicate for predicate in self.predicates if predicate not in self.closed]
        closed = [predicate for predicate in self.predicates if predicate in self.closed]
        empty = [kind for kind, size in self.sizes.items() if not size]
        parts = [
            "a Markov logic network",
            f"open: {_listed(opened)}" if opened else "no predicate is open (see --query)",
        ]
        if closed:
            parts.append(f"closed, so false unless given: {_listed(closed)}")
        if empty:
            parts.append(f"no constants of type {_listed(empty)}")
        return "; ".join(parts)

    @cached_property
    def short_forms(self) -> list[Formula | None]:
        """Each rule's formula without quantifiers, or None if it is too long for one table."""
        return [short_form(rule.formula, self.domains) for rule in self.rules]

    def default(self, predicate: str) -> float:
        """The prior of an atom that the evidence does not mention."""
        return 0.0 if predicate in self.closed else UNKNOWN

    @cached_property
    def exceptions(self) -> dict[str, tuple[Ints, Floats]]:
        """For each predicate, the arguments and the priors of the facts that differ from its default."""
        exceptions = {}
        for predicate, types in self.predicates.items():
            facts = self.facts.get(predicate, {})
            arguments = np.array(list(facts), np.int64).reshape(len(facts), len(types))
            priors = np.array(list(facts.values()), float)
            differs = priors != self.default(predicate)
            exceptions[predicate] = arguments[differs], priors[differs]
        return exceptions

    def atom_names(self, predicate: str, arguments: Ints) -> list[str]:
        if not self.predicates[predicate]:
            return [predicate] * len(arguments)
        columns = map(Domain.names, (self.domains[kind] for kind in self.predicates[predicate]), arguments.T)
        return [f"{predicate}({','.join(names)})" for names in zip(*columns, strict=True)]

    def observe(self, observations: Mapping[Any, object]) -> "MarkovNetwork":
        """The same network with more evidence. Open predicates stay open.

        Parameters
        ----------
        observations : dict
            For atoms such as "Smokes(Ann)": True, False, None for unknown, or a prior probability.
        """
        domains = {kind: domain.copy() for kind, domain in self.domains.items()}
        return replace(self._with_facts(facts_of(observations, self.predicates, domains)), domains=domains)

    def _with_facts(self, more: Facts) -> "MarkovNetwork":
        return replace(self, facts={name: self.facts.get(name, {}) | more.get(name, {}) for name in self.predicates})

    def resized(self, size: int, type: str | None = None) -> "MarkovNetwork":
        """The same network on more or fewer constants.

        Parameters
        ----------
        size : int
            New constants are numbers. Dropped ones take their evidence with them, and one that a formula names stays.
        type : str, optional
            By default the type that most arguments have.

        Examples
        --------
        >>> from liftlab.core import Source, read_mln
        >>> network = read_mln(Source("a.mln", "person = {Ann}\\nKnows(person, person)\\n1 Knows(x, y)"))
        >>> network.resized(1_000_000).atom_count
        1000000000000
        """
        kind = self._chosen(type)
        if size < 1:
            raise InputError(f"a domain has at least one constant, not {size}")
        domain = self.domains[kind].resized(size)
        for atom in (leaf for rule in self.rules for leaf in leaves(rule.formula) if isinstance(leaf, Atom)):
            for term, own in zip(atom.terms, self.predicates[atom.predicate], strict=True):
                if own == kind and isinstance(term, str):
                    domain.add(term)
        facts: Facts = {}
        for predicate, known in self.facts.items():
            places = [at for at, own in enumerate(self.predicates[predicate]) if own == kind]
            facts[predicate] = {key: prior for key, prior in known.items() if all(key[at] < size for at in places)}
        return replace(self, domains={**self.domains, kind: domain}, facts=facts)

    def with_random_evidence(self, count: int, type: str | None = None, seed: int = 0) -> "MarkovNetwork":
        """The same network with facts about its first `count` constants, to show how evidence breaks symmetry.

        For each predicate whose two or more arguments are all of this type, each of those constants gets one true atom
        with earlier ones, drawn at random. Every third gets a coin's toss for the first predicate of one argument.

        Parameters
        ----------
        count : int
            At most the size of the domain is used.
        type : str, optional
            By default the type that most arguments have.
        seed : int
            The facts about the first constants do not depend on `count`.
        """
        kind = self._chosen(type)
        count = max(0, min(count, len(self.domains[kind])))
        GROUNDINGS.check(count, "This evidence")
        own = [name for name, types in self.predicates.items() if set(types) == {kind}]
        single = [name for name in own if len(self.predicates[name]) == 1]
        more: Facts = {}
        for number, predicate in enumerate(own):
            draws = np.random.default_rng([seed, number]).random((count, len(self.predicates[predicate])))
            if predicate not in single:
                arguments = (draws * np.arange(count)[:, None]).astype(np.int64)
                arguments[:, 0] = np.arange(count)
                more[predicate] = dict.fromkeys(map(tuple, arguments[1:].tolist()), 1.0)
            elif predicate == single[0]:
                more[predicate] = {(constant,): float(draws[constant, 0] < 0.5) for constant in range(0, count, 3)}
        return self._with_facts(more)

    def _chosen(self, kind: str | None) -> str:
        arguments = [own for types in self.predicates.values() for own in types]
        if not arguments:
            raise InputError("this network has no domain: none of its predicates takes an argument")
        if kind is not None and kind not in arguments:
            raise InputError(f"the network has no type {kind}; choose from {_listed(list(self.sizes))}")
        return kind or max(arguments, key=arguments.count)


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_LISTED]) + (f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else "")
