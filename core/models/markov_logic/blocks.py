"""Blocks of interchangeable constants, and the few of each that are ground.

Constants that no formula names, and that have the same evidence, form a block, and renaming within a block is a
symmetry (Bui, Huynh and Riedel, "Automorphism Groups of Graphical Models and Lifted Variational Inference"). So m
constants can stand for a block of n. Whatever mentions d of them then stands for C(n, d) / C(m, d) copies.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import class_numbers, members, representatives
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.markov_logic.formulas import Atom, Quantified, TermComparison, Variable, leaves, subformulas
from liftlab.core.models.markov_logic.network import MarkovNetwork

NOBODY = -1


@dataclass(frozen=True, eq=False)
class _Kept:
    """The ground constants of one type. Blocks are numbered across all types, and only if they lose constants."""

    numbers: Ints
    """Their numbers in the domain, in increasing order."""
    mentioned: Ints
    """The constants that formulas or facts mention, in increasing order."""
    blocks: Ints
    """The block of each of those, and last that of all the others, or `NOBODY`."""

    def block_of(self, numbers: Ints) -> Ints:
        at = np.searchsorted(self.mentioned, numbers)
        return self.blocks[np.where(np.append(self.mentioned, NOBODY)[at] == numbers, at, -1)]


class Sample:
    """The constants that are ground: enough of each block for the relaxation of a `level`, or with None all of them.

    A *mention* is a number for a kept constant of a block that has lost others, and `NOBODY` for any other constant.
    """

    def __init__(self, network: MarkovNetwork, level: int | None, at_least: int = 0) -> None:
        self.network = network
        self.block_sizes: list[int] = []
        self._block_members: list[Ints] = []
        enough = {} if level is None else _enough(network, level)
        enough = {kind: max(count, at_least) for kind, count in enough.items()}
        self._kept = {kind: self._keep(kind, enough.get(kind)) for kind in network.sizes}
        self._longest = max(map(len, self._block_members), default=1)
        self._mentions = {kind: np.full(len(kept.numbers), NOBODY) for kind, kept in self._kept.items()}
        for kind, kept in self._kept.items():
            for block in np.unique(kept.blocks[kept.blocks != NOBODY]).tolist():
                places = self.places(kind, self._block_members[block])
                self._mentions[kind][places] = block * self._longest + np.arange(len(places))

    def _keep(self, kind: str, enough: int | None) -> _Kept:
        size = len(self.network.domains[kind])
        if enough is None:
            GROUNDINGS.check(size, f"Grounding every constant of type {kind}", "Use a smaller domain.")
            return _Kept(np.arange(size), np.empty(0, np.int64), np.array([NOBODY]))
        mentioned, signatures = _signatures(self.network, kind)
        blocks, kept = np.full(len(mentioned) + 1, NOBODY), np.ones(len(mentioned), np.bool_)
        crowded = np.flatnonzero(np.bincount(signatures)[signatures] > enough)
        for places in (crowded[alike] for alike in members(class_numbers(signatures[crowded]))):
            blocks[places] = self._new_block(len(places), mentioned[places[:enough]])
            kept[places[enough:]] = False
        others = np.setdiff1d(np.arange(min(size, len(mentioned) + enough)), mentioned)[:enough]
        if size - len(mentioned) > enough:
            blocks[-1] = self._new_block(size - len(mentioned), others)
        return _Kept(np.union1d(mentioned[kept], others), mentioned, blocks)

    def _new_block(self, size: int, kept: Ints) -> int:
        self.block_sizes.append(size)
        self._block_members.append(kept)
        return len(self.block_sizes) - 1

    def constants(self, kind: str) -> Ints:
        """The domain's numbers of the kept constants. Elsewhere a kept constant goes by its place among these."""
        return self._kept[kind].numbers

    def places(self, kind: str, numbers: Ints) -> Ints:
        """The place of each constant among the kept ones, or `NOBODY`."""
        at = np.searchsorted(self.constants(kind), numbers)
        return np.where(np.append(self.constants(kind), NOBODY)[at] == numbers, at, NOBODY)

    def renamed(self, types: Sequence[str], arguments: Ints) -> Ints:
        """Each row of constants, renamed within its blocks to their first kept constants, as places."""
        renamed = arguments.copy()
        blocks = [self._kept[kind].block_of(column) for kind, column in zip(types, arguments.T, strict=True)]
        ranks = np.zeros(arguments.shape, np.int64)
        kept = np.array([np.resize(each, self._longest) for each in self._block_members], np.int64)
        for at, kind in enumerate(types):
            for earlier in range(at):
                later = np.maximum(ranks[:, at], ranks[:, earlier] + 1)
                ranks[:, at] = np.where(blocks[earlier] == blocks[at], later, ranks[:, at])
            for earlier in range(at):
                same = (blocks[earlier] == blocks[at]) & (arguments[:, earlier] == arguments[:, at])
                ranks[same, at] = ranks[same, earlier]
            if (moved := blocks[at] != NOBODY).any():
                renamed[moved, at] = kept[blocks[at][moved], ranks[moved, at]]
            renamed[:, at] = self.places(kind, renamed[:, at])
        return renamed

    def mentions(self, types: Sequence[str], places: Sequence[Ints], rows: int) -> Ints:
        """The mentions of `rows` tuples of kept constants, which are given as a column for each type."""
        columns = [self._mentions[kind][column] for kind, column in zip(types, places, strict=True) if self.block_sizes]
        return np.array(columns, np.int64).reshape(len(columns), rows).T

    def block_of(self, mentions: Ints) -> Ints:
        return np.where(mentions == NOBODY, NOBODY, mentions // self._longest)

    def exact_copies(self, mentions: Ints) -> tuple[Ints, list[Fraction]]:
        """The kind of each row of mentions, and how many copies each kind stands for."""
        blocks = np.sort(self.block_of(without_repeats(mentions)), axis=1)
        kinds = class_numbers(np.zeros(len(blocks), np.int64), *(blocks.T + 1))
        copies = []
        for row in blocks[representatives(kinds)].tolist():
            times = Counter(block for block in row if block != NOBODY).items()
            ways = (
                Fraction(math.comb(self.block_sizes[b], d), math.comb(len(self._block_members[b]), d)) for b, d in times
            )
            copies.append(math.prod(ways, start=Fraction(1)))
        return kinds, copies

    def copies(self, mentions: Ints) -> Floats:
        kinds, copies = self.exact_copies(mentions)
        return np.array(copies, float)[kinds]

    def count(self, mentions: Ints) -> Fraction:
        """The copies of all the rows together. It is a whole number if renaming maps the rows to each other."""
        kinds, copies = self.exact_copies(mentions)
        return sum((times * each for times, each in zip(np.bincount(kinds).tolist(), copies, strict=True)), Fraction())


def without_repeats(rows: Ints) -> Ints:
    """Each row in increasing order, with `NOBODY` in place of a repeated entry."""
    rows = np.sort(rows, axis=1)
    rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = NOBODY
    return rows


def _enough(network: MarkovNetwork, level: int) -> dict[str, int]:
    """For each type whose constants can be renamed, the most that one region of the level's LP mentions.

    Above level 0 a region is a set of level + 2 atoms, a larger factor, or what two larger factors share.
    """
    enough: Counter[str] = Counter()
    for types in network.predicates.values():
        enough |= Counter(types * (level + 2 if level else 1))
    for rule in network.rules:
        atoms = sum(isinstance(leaf, Atom) for leaf in leaves(rule.formula))
        quantifies = any(isinstance(part, Quantified) for part in subformulas(rule.formula))
        own = [variable.type for variable in rule.variables]
        enough |= Counter(own * (level + 2 if level and quantifies else 2 if level and atoms > level + 2 else 1))
    fixed = _fixed_types(network)
    return {kind: count for kind, count in enough.items() if kind not in fixed}


def _fixed_types(network: MarkovNetwork) -> set[str]:
    """The types that a quantifier runs over, and those whose constants are compared as numbers or with another's."""
    fixed: set[str] = set()
    for part in (part for rule in network.rules for part in subformulas(rule.formula)):
        if isinstance(part, Quantified):
            fixed.update(variable.type for variable in part.variables)
        elif isinstance(part, TermComparison):
            types = {term.type for term in part.terms if isinstance(term, Variable)}
            fixed.update(types if part.ordered or len(types) > 1 else ())
    return fixed


def _named(network: MarkovNetwork) -> dict[str, set[str]]:
    named = defaultdict(set)
    for leaf in (leaf for rule in network.rules for leaf in leaves(rule.formula)):
        if isinstance(leaf, Atom):
            types: Sequence[str] = network.predicates[leaf.predicate]
        else:
            types = [term.type for term in leaf.terms if isinstance(term, Variable)] * 2
        for term, kind in zip(leaf.terms, types, strict=False):
            if isinstance(term, str):
                named[kind].add(term)
    return named


def _signatures(network: MarkovNetwork, kind: str) -> tuple[Ints, Ints]:
    """The constants that formulas or facts mention, and a number that two share if they are interchangeable.

    A constant is alone if a formula names it, or a fact links it to another.
    """
    found = map(network.domains[kind].find, _named(network)[kind])
    alone = [np.array([number for number in found if number is not None], np.int64)]
    unary = []
    for predicate, types in network.predicates.items():
        arguments, priors = network.exceptions[predicate]
        if types == (kind,):
            unary.append((arguments[:, 0], priors))
        else:
            alone += [arguments[:, at] for at, own in enumerate(types) if own == kind]
    mentioned = np.unique(np.concatenate([*alone, *(numbers for numbers, _ in unary)]))
    signatures = class_numbers(np.where(np.isin(mentioned, np.concatenate(alone)), mentioned + 1, 0))
    for numbers, priors in unary:
        own = np.full(len(mentioned), -1.0)
        own[np.searchsorted(mentioned, numbers)] = priors
        signatures = class_numbers(signatures, own)
    return mentioned, signatures
