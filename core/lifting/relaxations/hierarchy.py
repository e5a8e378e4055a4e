"""Solving any rung of the hierarchy, by way of the table of relaxations."""

from dataclasses import replace

from liftlab.core.errors import InputError
from liftlab.core.lifting.fallback import first_sound
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.rung import Task
from liftlab.core.lifting.relaxations.table import Level, rung_of
from liftlab.core.lifting.result import Lifting
from liftlab.core.models.model import FactorGraph


def methods_for(model: FactorGraph, level: Level) -> tuple[PartitionMethod, ...]:
    """The partitions that are valid at a level, the default first."""
    return rung_of(level).methods(model, _number(level))


def is_quick(model: FactorGraph, level: Level) -> bool:
    """Whether the model has this level, and even the ground problem is likely to take less than a second."""
    rung = rung_of(level)
    return not rung.refusal(model) and rung.is_quick(model, _number(level))


def task_for(model: FactorGraph, level: Level, method: PartitionMethod | None = None, whole: bool = False) -> Task:
    """With no method, the level's default. What the level cannot do is refused."""
    valid = methods_for(model, level)
    if method not in (*valid, "ground", None):
        choices = ", ".join(valid)
        raise InputError(f"the partition {method} is not valid for this model at level {level}; choose from {choices}")
    if refusal := rung_of(level).refusal(model):
        raise InputError(refusal)
    return Task(model, method or valid[0], _number(level), whole)


def lift_model(
    model: FactorGraph, level: Level, method: PartitionMethod | None = None, *, whole: bool = False
) -> Lifting:
    task, solve = task_for(model, level, method, whole), rung_of(level).solve
    found = first_sound(lambda each: solve(replace(task, method=each)), task.method, methods_for(model, level))
    return replace(found, level=level)


def _number(level: Level) -> int:
    return level if isinstance(level, int) else 0
