"""The partitions that are valid at each level of the hierarchy."""

import numpy as np

from liftlab.core.base.partition import class_numbers
from liftlab.core.errors import InputError
from liftlab.core.lifting.classes import of_models
from liftlab.core.lifting.classes.tuple_keys import (
    GROUND,
    Colouring,
    FactorClasses,
    Index,
    Listed,
    RenamedTuples,
    TupleColours,
)
from liftlab.core.lifting.folding.fold import Partition, refined_partition
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.builder import Relaxation
from liftlab.core.lifting.relaxations.regions import ground_size, longest_set, regions_of
from liftlab.core.limits import LEVEL, LP_ENTRIES
from liftlab.core.models.model import FactorGraph

_LONGEST_RENAMED = 6
"""A tuple's key may take all its orders."""


def level_methods(model: FactorGraph, level: int) -> tuple[PartitionMethod, ...]:
    """The partitions that are valid at a level of Sherali–Adams, the default first."""
    return ("wl", "paper", "lp", "orbits") if level or model.is_pairwise else ("wl", "lp", "orbits")


def ground_relaxation(model: FactorGraph, level: int) -> Relaxation:
    LEVEL.check(level, "This relaxation")
    LP_ENTRIES.check(ground_size(model, level).entries, f"The ground LP of level {level}", "Choose a lower level.")
    return Relaxation(model, regions_of(model, level, GROUND), GROUND)


def relaxation_for(model: FactorGraph, level: int, colouring: Colouring) -> Relaxation:
    if colouring is GROUND:
        return ground_relaxation(model, level)
    return Relaxation(model, regions_of(model, level, colouring), colouring)


def partition_of(ground: Relaxation, colouring: Colouring) -> Partition:
    return Partition.of(*(class_numbers(side.labels.keys(colouring)) for side in (ground.columns, ground.rows)))


def colouring_for(model: FactorGraph, level: int, method: PartitionMethod) -> tuple[Colouring, str]:
    """Classes that are equitable for the level's LP, and their name."""
    if method == "ground":
        return GROUND, "ground"
    if method == "lp":
        return _refined(model, level, None), "LP refinement"
    if level == 0 and method != "paper":
        return (
            (of_models.colour_passing(model), "1-WL") if method == "wl" else (of_models.factor_orbits(model), "orbits")
        )
    longest = max(longest_set(model, level), 2)
    widest = max([longest, *(group.arity for group in model.factors)])
    if model.renamings and method == "wl" and widest <= _LONGEST_RENAMED:
        return TupleColours(RenamedTuples(model.renamings, widest), widest), "renaming"
    colouring, name = tuple_colouring(model, method, longest - 1 if method == "wl" else longest, longest)
    if level == 0 and isinstance(colouring, TupleColours):
        return of_models.classes_under(model, colouring), name
    if model.is_pairwise or colouring is GROUND:
        return colouring, name
    return _refined(model, level, colouring), f"{name}, then LP refinement"


def message_methods(model: FactorGraph) -> tuple[PartitionMethod, ...]:
    return tuple(method for method in level_methods(model, 0) if method != "lp")


def factor_classes(model: FactorGraph, method: PartitionMethod) -> FactorClasses:
    """Classes on which messages can be passed."""
    if method not in (*message_methods(model), "ground"):
        raise InputError(f"messages cannot use the partition {method}; choose from {', '.join(message_methods(model))}")
    colouring = colouring_for(model, 0, method)[0]
    return colouring if isinstance(colouring, FactorClasses) else of_models.ground_classes(model)


def tuple_colouring(model: FactorGraph, method: PartitionMethod, depth: int, longest: int) -> tuple[Colouring, str]:
    """Where the variables all differ already, the tuples do too, and need not be listed."""
    variables = of_models.colour_passing(model).variables
    name = "orbits" if method == "orbits" else f"{depth}-WL"
    if variables.max() + 1 == len(model):
        return GROUND, name
    if method == "orbits":
        permutations = of_models.symmetry_generators(model)
        return of_models.tuple_orbits(permutations, depth) if len(permutations) else GROUND, name
    pairs = of_models.pair_colours(model, variables)
    for dimension in sorted({min(2, depth), depth}):
        colours = of_models.wl_colours(pairs, dimension, longest)
        if len(np.unique(colours.variables)) == len(model):
            return GROUND, name
    return colours, name


def _refined(model: FactorGraph, level: int, start: Colouring | None) -> Listed:
    ground = ground_relaxation(model, level)
    partition = refined_partition(ground.program, partition_of(ground, start) if start else None)
    keys = np.append(ground.columns.keys, ground.rows.keys)
    return Listed(Index(keys), np.append(2 * partition.columns, 2 * partition.rows + 1))
