"""The ground atoms on a sample's constants: their numbers, and what the evidence says of them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.errors import LimitError
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.markov_logic.blocks import NOBODY, Sample
from liftlab.core.models.markov_logic.facts import UNKNOWN, number_named
from liftlab.core.models.markov_logic.formulas import Atom, Term, TermComparison, Variable
from liftlab.core.models.model import UNOBSERVED


@dataclass(frozen=True, eq=False)
class Bindings:
    """Rows of values for some variables. A value is a constant's place in the sample."""

    columns: Mapping[Variable, Ints]
    origins: Ints
    """The row, of the bindings at the start, that each row extends."""

    @classmethod
    def empty(cls) -> "Bindings":
        return cls({}, np.zeros(1, np.int64))

    def __len__(self) -> int:
        return len(self.origins)

    def take(self, rows: Ints) -> "Bindings":
        return Bindings({variable: column[rows] for variable, column in self.columns.items()}, self.origins[rows])


class Atoms:
    """Atoms are numbered by predicate, and then by their arguments. The open ones are the model's first variables.

    Unless they are `conditioned` on the evidence, all of them count as open.
    """

    def __init__(self, sample: Sample, *, conditioned: bool) -> None:
        self.sample, self.network, self.conditioned = sample, sample.network, conditioned
        predicates = self.network.predicates
        self._shapes = {name: tuple(len(sample.constants(kind)) for kind in predicates[name]) for name in predicates}
        self._ranges: dict[str, range] = {}
        self.count = 0
        for predicate, shape in self._shapes.items():
            self._ranges[predicate] = range(self.count, self.count + math.prod(shape))
            self.count += math.prod(shape)
        if self.count >= 2**62:
            raise LimitError("This network has over 10^18 atoms on constants that are not interchangeable.")
        self._facts = {predicate: self._kept_facts(predicate) for predicate in predicates}

    def _kept_facts(self, predicate: str) -> tuple[Ints, Floats]:
        """The numbers of the atoms that differ from their default, in increasing order, and their priors."""
        arguments, priors = self.network.exceptions[predicate]
        places = np.array(list(map(self.sample.places, self.network.predicates[predicate], arguments.T)), np.int64)
        places = places.reshape(arguments.shape[::-1])
        kept = (places != NOBODY).all(axis=0)
        numbers = self.numbers(predicate, places.T[kept])
        order = np.argsort(numbers)
        return numbers[order], priors[kept][order]

    def numbers(self, predicate: str, places: Ints) -> Ints:
        numbers = np.zeros(len(places), np.int64)
        for length, column in zip(self._shapes[predicate], places.T, strict=True):
            numbers = numbers * length + column
        return numbers + self._ranges[predicate].start

    def places(self, predicate: str, numbers: Ints) -> Ints:
        """The arguments of each atom: the inverse of `numbers`."""
        shape, rest = self._shapes[predicate], numbers - self._ranges[predicate].start
        places = np.empty((len(numbers), len(shape)), np.int64)
        for at in reversed(range(len(shape))):
            rest, places[:, at] = np.divmod(rest, max(shape[at], 1))
        return places

    def arguments(self, predicate: str, numbers: Ints) -> Ints:
        """The same, as the constants' numbers in their domains."""
        arguments = self.places(predicate, numbers)
        for at, kind in enumerate(self.network.predicates[predicate]):
            arguments[:, at] = self.sample.constants(kind)[arguments[:, at]]
        return arguments

    def priors(self, predicate: str, numbers: Ints) -> Floats:
        known, priors = self._facts[predicate]
        at = np.searchsorted(known, numbers)
        return np.append(priors, self.network.default(predicate))[np.where(np.append(known, -1)[at] == numbers, at, -1)]

    def states(self, predicate: str, numbers: Ints) -> Ints:
        """0, 1, or `UNOBSERVED` for an open atom."""
        if not self.conditioned:
            return np.full(len(numbers), UNOBSERVED)
        return observed_states(self.priors(predicate, numbers))

    def is_sparse(self, predicate: str) -> bool:
        """Whether its atoms are known to be false unless they are among its `facts`."""
        return self.conditioned and predicate in self.network.closed

    def facts(self, predicate: str) -> Ints:
        return self.places(predicate, self._facts[predicate][0])

    @cached_property
    def open(self) -> dict[str, Ints]:
        """The numbers of each predicate's open atoms."""
        dense = sum(len(span) for predicate, span in self._ranges.items() if not self.is_sparse(predicate))
        GROUNDINGS.check(dense, "This network", "Use smaller domains, or fewer open predicates.")
        found = {}
        for predicate, span in self._ranges.items():
            numbers = self._facts[predicate][0] if self.is_sparse(predicate) else np.arange(span.start, span.stop)
            found[predicate] = numbers[self.states(predicate, numbers) == UNOBSERVED]
        return found

    @cached_property
    def _all_open(self) -> Ints:
        return np.concatenate(list(self.open.values()))

    def __len__(self) -> int:
        return len(self._all_open)

    def variables(self, numbers: Ints) -> Ints:
        """The variable of each open atom."""
        return numbers if len(self) == self.count else np.searchsorted(self._all_open, numbers)

    def open_arguments(self) -> Iterator[tuple[str, Ints]]:
        """Each predicate with the arguments of its open atoms, in the order of the variables."""
        return ((predicate, self.arguments(predicate, numbers)) for predicate, numbers in self.open.items())

    def open_priors(self) -> Floats:
        return np.concatenate([self.priors(predicate, numbers) for predicate, numbers in self.open.items()])

    def open_mentions(self) -> Iterator[Ints]:
        for predicate, numbers in self.open.items():
            types = self.network.predicates[predicate]
            yield self.sample.mentions(types, list(self.places(predicate, numbers).T), len(numbers))

    def place_of(self, kind: str, constant: str) -> int:
        number = self.network.domains[kind].find(constant)
        return NOBODY if number is None else int(self.sample.places(kind, np.array([number]))[0])

    def instances(self, atom: Atom, bindings: Bindings) -> Ints:
        """The number of the atom in each row."""
        places = np.empty((len(bindings), len(atom.terms)), np.int64, order="F")
        for at, (term, kind) in enumerate(zip(atom.terms, self.network.predicates[atom.predicate], strict=True)):
            places[:, at] = bindings.columns[term] if isinstance(term, Variable) else self.place_of(kind, term)
        return self.numbers(atom.predicate, places)

    def mentions(self, bindings: Bindings) -> Ints:
        types = [variable.type for variable in bindings.columns]
        return self.sample.mentions(types, list(bindings.columns.values()), len(bindings))

    def compare(self, comparison: TermComparison, bindings: Bindings) -> Ints:
        """1 in the rows where it holds. Constants of different types are the same if their names are."""
        spelt = [self._spellings(term) for term in comparison.terms]
        if comparison.ordered:
            values: Sequence[Ints | Floats] = [np.array(list(map(number_named, names))) for names in spelt]
        else:
            shared = {name: number for number, name in enumerate([*spelt[0], *spelt[1]])}
            values = [np.array([shared[name] for name in names], np.int64) for names in spelt]
        left, right = (
            own[bindings.columns[term] if isinstance(term, Variable) else np.zeros(len(bindings), np.int64)]
            for term, own in zip(comparison.terms, values, strict=True)
        )
        return np.asarray(left < right if comparison.ordered else left == right, np.int64)

    def _spellings(self, term: Term) -> list[str]:
        if isinstance(term, str):
            return [term]
        return self.network.domains[term.type].names(self.sample.constants(term.type))


def observed_states(priors: Floats) -> Ints:
    return np.select([priors == 0, priors == 1], [0, 1], UNOBSERVED)


def log_odds(priors: Floats) -> Floats:
    """The weight that soft evidence puts on an atom, as in Tuffy: ln(p / (1 − p)). Other atoms get 0."""
    soft = np.where((priors > 0) & (priors < 1), priors, UNKNOWN)
    weights: Floats = np.log(soft / (1 - soft))
    return weights
