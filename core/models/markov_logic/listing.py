"""Which atoms an answer reports, and where a grounding has each of them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from liftlab.core.base.arrays import Ints, all_states
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.errors import InputError
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.markov_logic.facts import argument_types, split_atom
from liftlab.core.models.markov_logic.grounding import Grounding
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import UNOBSERVED, FactorGraph

LISTED_IN_FULL = 1_000_000

Asked = Sequence[tuple[str, Ints]]
"""Predicates, each with the numbers of some of its atoms' arguments."""


@dataclass(frozen=True, eq=False)
class AtomListing:
    """The reported names, each with a variable of the model that was worked on."""

    names: tuple[str, ...]
    variables: Ints
    """An observed atom that the model leaves out has −2 if it is false and −1 if it is true."""
    stands_for: Mapping[str, int] | None = None
    """Where only one open atom of each class is listed, the size of its class."""
    is_selection: bool = True

    @classmethod
    def of(cls, model: FactorGraph, names: Iterable[object]) -> "AtomListing":
        variables = list(dict.fromkeys(map(model.variable, names)))
        return cls(tuple(model.names[variable] for variable in variables), np.array(variables, np.int64))

    def pick(self, values: NDArray[Any], observed: ArrayLike) -> NDArray[Any]:
        """For each name its variable's value, or one of the two `observed` values, for false and for true."""
        return np.concatenate([values, observed])[self.variables]

    def pick_classes(self, classes: Ints) -> Ints:
        """Observed atoms that were left out make up two more classes."""
        return self.pick(classes, classes.max() + np.array([1, 2]))


def as_names(atoms: object) -> list[object]:
    """One name or node, or several."""
    return list(atoms) if isinstance(atoms, Iterable) and not isinstance(atoms, str) else [atoms]


def asked_atoms(network: MarkovNetwork, names: Iterable[object]) -> Asked:
    """A name is an atom, or a predicate that stands for all its atoms."""
    asked = []
    for predicate, constants in (split_atom(name) for name in dict.fromkeys(map(str, names))):
        if constants is None and predicate in network.predicates:
            GROUNDINGS.check(math.prod(network.shape(predicate)), f"Listing every atom of {predicate}")
            asked.append((predicate, all_states(network.shape(predicate))))
            continue
        types = argument_types(network.predicates, predicate, len(constants or ()), InputError)
        numbers = []
        for kind, constant in zip(types, constants or (), strict=True):
            if (number := network.domains[kind].find(constant)) is None:
                raise InputError(f"the network has no {kind} named {constant[:80]}")
            numbers.append(number)
        asked.append((predicate, np.array([numbers], np.int64)))
    return asked


def list_atoms(grounding: Grounding, asked: Asked, classes: Ints) -> AtomListing:
    """The atoms that were asked for. With none, all of them, or in a huge network an open one of each class."""
    network = grounding.atoms.network
    if not asked and network.atom_count > LISTED_IN_FULL:
        return _one_of_each(grounding, classes)
    listed = asked or asked_atoms(network, network.predicates)
    names = tuple(name for each in listed for name in network.atom_names(*each))
    return AtomListing(names, variables_in(grounding, listed), is_selection=bool(asked))


def variables_in(grounding: Grounding, asked: Iterable[tuple[str, Ints]]) -> Ints:
    """The variable that stands for each atom, or for an observed one −2 if it is false and −1 if it is true."""
    atoms, variables = grounding.atoms, [np.empty(0, np.int64)]
    for predicate, arguments in asked:
        numbers = atoms.numbers(predicate, atoms.sample.renamed(atoms.network.predicates[predicate], arguments))
        states = atoms.states(predicate, numbers)
        variables.append(np.where(states == UNOBSERVED, atoms.variables(numbers), states - 2))
    return np.concatenate(variables)


def orbit_leaders(grounding: Grounding) -> Ints:
    """For each variable, the first one that renaming within blocks turns it into. One that is no atom stays alone."""
    others = np.arange(len(grounding.atoms), len(grounding.model))
    return np.append(variables_in(grounding, grounding.atoms.open_arguments()), others)


def _one_of_each(grounding: Grounding, classes: Ints) -> AtomListing:
    atoms = grounding.atoms
    predicates = np.arange(len(atoms.open)).repeat([len(numbers) for numbers in atoms.open.values()])
    classes = class_numbers(predicates, classes[: len(atoms)])
    leaders = representatives(classes)
    kinds, copies = atoms.sample.exact_copies(grounding.mentions[: len(atoms)])
    pairs, sizes = class_numbers(classes, kinds), [Fraction()] * len(leaders)
    for first, times in zip(representatives(pairs).tolist(), np.bincount(pairs).tolist(), strict=True):
        sizes[classes[first]] += times * copies[kinds[first]]
    stands_for = {grounding.model.names[leaders[at]]: int(sizes[at]) for at in np.argsort(leaders).tolist()}
    return AtomListing(tuple(stands_for), np.sort(leaders), stands_for)
