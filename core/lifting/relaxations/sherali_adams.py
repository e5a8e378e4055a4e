"""The levels of Sherali–Adams. Level 0 is the local polytope, and level k covers all sets of k + 2 variables."""

from dataclasses import replace

from liftlab.core.errors import LimitError
from liftlab.core.lifting.classes.tuple_keys import GROUND, Colouring
from liftlab.core.lifting.relaxations import answers
from liftlab.core.lifting.relaxations.builder import Relaxation
from liftlab.core.lifting.relaxations.names import named
from liftlab.core.lifting.relaxations.regions import ground_size, regions_of
from liftlab.core.lifting.relaxations.rung import QUICK_ENTRIES, Rung, Task
from liftlab.core.lifting.relaxations.separation import separates_quickly, tighten
from liftlab.core.lifting.relaxations.valid_classes import colouring_for, level_methods, relaxation_for
from liftlab.core.lifting.result import Lifting
from liftlab.core.limits import LEVEL
from liftlab.core.lp.program import LinearProgram, Size
from liftlab.core.lp.solving import solve
from liftlab.core.models.model import FactorGraph

_SMALL_LP = 3_000
_INTERIOR_POINT = 30_000
"""Above level 0, the interior point method is the quicker one from this many entries."""


def _solve(task: Task) -> Lifting:
    """Before a large LP is built, a cheaper one gets the chance to decide the answer."""
    model, level = task.model, task.level
    LEVEL.check(level, "This relaxation")
    ground, shortcuts = ground_size(model, level), level > 0 and not task.whole
    if shortcuts and not model.is_binary_pairwise and ground.entries > answers.CHECKED_IN_FULL:
        local = _solve(Task(model, "wl" if task.method == "paper" else task.method))
        if _decides_higher_levels(local):
            return _carried_up(model, replace(local, lifted=ground if task.method == "ground" else None), 0, ground)
    colouring, name = _colouring(task)
    if shortcuts and model.is_binary_pairwise:
        lifted = _lifted_size(model, level, colouring)
        if lifted is None or lifted.entries > _SMALL_LP:
            first = answers.generated_answer(tighten(model, colouring, triples=True), 1, name, lifted)
            if level == 1:
                return first
            if _decides_higher_levels(first):
                return _carried_up(model, first, 1, ground)
    relaxation = relaxation_for(model, level, colouring)
    solution = solve(relaxation.program, interior=prefers_interior(relaxation.program, level))
    return answers.whole_answer(relaxation, level, solution, name)


def prefers_interior(program: LinearProgram, level: int) -> bool:
    return level > 0 and program.size.entries > _INTERIOR_POINT


def _decides_higher_levels(found: Lifting) -> bool:
    """Higher levels have no more points, and every assignment is among them. So a met bound is their optimum too."""
    return found.certified and (found.status == "infeasible" or found.gap == 0)


def _carried_up(model: FactorGraph, found: Lifting, lower: int, ground: Size) -> Lifting:
    """The answer of a lower level as that of a higher one, whose beliefs are the assignment's class averages."""
    found = replace(found, settled_at=lower, ground=ground)
    if not (found.beliefs and found.certificate):
        return found
    basis = f"an assignment that meets the dual bound from the rows of level {lower}"
    beliefs = answers.class_averages(model, found.beliefs.assignment, found.classes)
    return replace(found, beliefs=beliefs, certificate=replace(found.certificate, basis=basis))


def _lifted_size(model: FactorGraph, level: int, colouring: Colouring) -> Size | None:
    """None if the classes are too many to count."""
    if colouring is GROUND:
        return ground_size(model, level)
    try:
        return Relaxation(model, regions_of(model, level, colouring), colouring).size
    except LimitError:
        return None


def _colouring(task: Task) -> tuple[Colouring, str]:
    LEVEL.check(task.level, "This relaxation")
    return colouring_for(task.model, task.level, task.method)


def _program(task: Task) -> LinearProgram:
    return named(relaxation_for(task.model, task.level, _colouring(task)[0]))


def _is_quick(model: FactorGraph, level: int) -> bool:
    return ground_size(model, level).entries <= QUICK_ENTRIES or (level == 1 and separates_quickly(model))


SHERALI_ADAMS = Rung(level_methods, _colouring, _solve, _program, _is_quick)
