"""Which of the given facts keep two columns of a model's LP apart."""

from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import block_array
from scipy.sparse.csgraph import dijkstra

from liftlab.core.base.arrays import Floats
from liftlab.core.base.partition import History
from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.classes.labels import ABSENT
from liftlab.core.lifting.folding.fold import Partition, program_structure
from liftlab.core.models.model import FactorGraph
from liftlab.core.symmetry.colour_refinement import colour_refinement

_ENTRIES_REFINED = 3_000_000
_FEWEST_TRIALS = 30

_Facts = frozenset[int]
"""Variables whose state was given, and is not the default."""


@dataclass(frozen=True, eq=False)
class Blame:
    facts: tuple[int, ...]
    """Without these the two columns would merge."""
    smallest: bool
    """Whether every smaller set was ruled out."""
    partition: Partition
    """The LP's classes without those facts."""


def blame(ground: Annotated, model: FactorGraph, pair: tuple[int, int]) -> Blame | None:
    """For two columns that are apart. None if they would be so without any of the facts."""
    if not len(model.facts):
        return None
    trials = _Trials(ground, model, pair)
    if trials.parting(frozenset(trials.facts)) is not None:
        return None
    enough = _shrunk(trials)
    smaller, finished = _smaller(trials, len(enough))
    facts = smaller or enough
    colours = trials.refined(facts).colours
    return Blame(tuple(sorted(facts)), finished, Partition.of(*np.split(colours, [len(ground.program.cost)])))


class _Trials:
    """Colour refinement of the LP without some facts. A fact changes only its own variable's columns."""

    def __init__(self, ground: Annotated, model: FactorGraph, pair: tuple[int, int]) -> None:
        self._program, self._pair, self.facts = ground.program, pair, model.facts.tolist()
        self._blank = annotate(model.without_facts(), ground.level).program
        scopes = ground.with_tuples("Blaming a fact").columns.arrays[0]
        self._variable_of = np.where((scopes != ABSENT).sum(axis=1) == 1, scopes[:, 0], -1)
        self.budget = max(_ENTRIES_REFINED // (ground.program.size.entries + 1000), _FEWEST_TRIALS)

    def refined(self, removed: _Facts) -> History:
        reset, program, blank = np.isin(self._variable_of, list(removed)), self._program, self._blank
        cost = np.where(reset, blank.cost, program.cost)
        lower, upper = np.where(reset, blank.lower, program.lower), np.where(reset, blank.upper, program.upper)
        return colour_refinement(program_structure(replace(program, cost=cost, lower=lower, upper=upper)))

    def parting(self, removed: _Facts) -> int | None:
        return self.refined(removed).parting(*self._pair)

    @cached_property
    def distances(self) -> dict[int, float]:
        """For each fact, how many rounds it takes to reach either column. The nearest come first."""
        links = abs(self._program.matrix)
        graph = block_array([[None, links.T], [links, None]], format="csr")
        steps: Floats = dijkstra(graph, indices=list(self._pair), unweighted=True, min_only=True)
        nearest = dict.fromkeys(self.facts, np.inf)
        for column in np.flatnonzero(np.isin(self._variable_of, self.facts)).tolist():
            fact = int(self._variable_of[column])
            nearest[fact] = min(nearest[fact], steps[column])
        return dict(sorted(nearest.items(), key=lambda item: item[1]))


def _shrunk(trials: _Trials) -> _Facts:
    """Start without all the facts, and put back as many as keep the two merged: the farthest first, by halves."""
    removed, waiting = frozenset(trials.facts), [list(trials.distances)]
    for _ in range(trials.budget):
        if not waiting:
            break
        some = waiting.pop()
        if trials.parting(removed.difference(some)) is None:
            removed = removed.difference(some)
        elif len(some) > 1:
            waiting += [some[: len(some) // 2], some[len(some) // 2 :]]
    return removed


def _smaller(trials: _Trials, size: int) -> tuple[_Facts | None, bool]:
    """A smallest set of fewer than `size` facts that does it, and whether the search finished.

    If two columns part in round r, only a fact within r steps of them can change that.
    """
    queue, seen = deque([_Facts()]), set[_Facts]()
    for _ in range(trials.budget):
        if not queue:
            break
        removed = queue.popleft()
        if (round_ := trials.parting(removed)) is None:
            return removed, True
        for fact, distance in trials.distances.items():
            if distance > round_ or len(removed) + 1 >= size or len(seen) > trials.budget:
                break
            if fact not in removed and (more := removed | {fact}) not in seen:
                seen.add(more)
                queue.append(more)
    return None, not queue
