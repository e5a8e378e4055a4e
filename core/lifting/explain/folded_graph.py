"""Colour passing on a factor graph, round by round, and the lifted graph that its classes make.

A linear program counts as a factor graph too: its columns are the variables, and its rows the factors.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import History, class_numbers, in_order_of_appearance, representatives
from liftlab.core.lifting.classes.of_models import model_structure
from liftlab.core.lifting.folding.fold import program_structure
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.markov_logic.grounding import Grounding
from liftlab.core.models.markov_logic.harvest import scope_mentions
from liftlab.core.models.model import FactorGraph
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class FoldedGraph:
    """The nodes are the variables and then the factors. Classes are numbered as their first members come."""

    structure: Structure
    variable_count: int
    history: History
    classes: Ints
    """The last classes. They are finer than those of the last round if the LP needs that."""
    sizes: Sequence[int]
    """How many ground nodes each class stands for."""

    @cached_property
    def links(self) -> Ints:
        """A row (variable, factor) for each variable of each factor."""
        return np.sort(np.column_stack([self.structure.tails, self.structure.heads]))

    @cached_property
    def leaders(self) -> Ints:
        return representatives(self.classes)

    @property
    def variable_classes(self) -> int:
        return int(self.classes[: self.variable_count].max(initial=-1)) + 1

    def after(self, round_: int) -> Ints:
        """The classes after a round. Each has the number that its first member ends with."""
        colours = self.history.at(round_)
        return self.classes[representatives(colours)[colours]]

    def heard(self, node: int, colours: Ints) -> list[tuple[int, int, int]]:
        """What a node collects from its neighbours: a colour, the role in which it comes, and how often."""
        own_side = int(node >= self.variable_count)
        own = np.flatnonzero(self.links[:, own_side] == node)
        pairs = zip(colours[self.links[own, 1 - own_side]].tolist(), self.structure.labels[own].tolist(), strict=True)
        return [(colour, role, times) for (colour, role), times in sorted(Counter(pairs).items())]

    @cached_property
    def _lifted_places(self) -> tuple[Ints, Ints]:
        return np.unique(self.classes[self.links[np.isin(self.links[:, 1], self.leaders)]], axis=0, return_counts=True)

    @property
    def lifted_links(self) -> Ints:
        """A row (class of variables, class of factors) for each link of the lifted graph."""
        return self._lifted_places[0]

    def multiplicity(self, link: int) -> int:
        """In how many factors of a lifted link's class each of its variables takes part."""
        (variables, factors), places = (each[link].tolist() for each in self._lifted_places)
        return int(self.sizes[factors] * places // self.sizes[variables])


def folded_graph(problem: FactorGraph | LinearProgram, apart: Ints | None = None) -> FoldedGraph:
    """Variables that differ in `apart`, such as the classes of a higher level, end in different classes."""
    if isinstance(problem, FactorGraph):
        structure, count = model_structure(problem, pairs_as_nodes=True), len(problem)
    else:
        structure, count = program_structure(problem), len(problem.cost)
    history = colour_refinement(structure)
    colours = history.colours
    if apart is not None:
        start = class_numbers(colours, np.pad(apart, (0, len(colours) - count)))
        if start.max(initial=-1) >= history.classes:
            colours = colour_refinement(replace(structure, colours=start)).colours
    classes = in_order_of_appearance(colours)
    return FoldedGraph(structure, count, history, classes, np.bincount(classes).tolist())


def folded_sample(grounding: Grounding) -> FoldedGraph:
    """The lifted graph of a whole network, from the few constants of each block that were ground."""
    model, copies = grounding.model, grounding.copies
    if copies is None:
        return folded_graph(model)
    found = folded_graph(copies.mark(model))
    parts = [grounding.mentions, *(scope_mentions(grounding.mentions, group.scopes) for group in model.factors)]
    sizes = [Fraction()] * len(found.sizes)
    for mentions, classes in zip(parts, np.split(found.classes, np.cumsum([*map(len, parts)])), strict=False):
        kinds, stands_for = grounding.atoms.sample.exact_copies(mentions)
        for (index, kind), times in Counter(zip(classes.tolist(), kinds.tolist(), strict=True)).items():
            sizes[index] += times * stands_for[kind]
    return replace(found, sizes=[int(size) for size in sizes])
