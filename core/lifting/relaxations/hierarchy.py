"""The rungs of the hierarchy: choose a valid partition, build the lifted LP, solve it, and certify the answer."""

import time
from dataclasses import replace

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import class_numbers, in_order_of_appearance
from liftlab.core.errors import InputError, LimitError
from liftlab.core.lifting.classes import of_models
from liftlab.core.lifting.classes.tuple_keys import GROUND, Colouring, FactorClasses, Listed
from liftlab.core.lifting.folding.fold import Partition, certify_unfolded
from liftlab.core.lifting.relaxations import exact
from liftlab.core.lifting.relaxations.builder import Relaxation
from liftlab.core.lifting.relaxations.cycles import tighten
from liftlab.core.lifting.relaxations.decoding import decode_assignment
from liftlab.core.lifting.relaxations.regions import ground_size, local_regions, regions_of
from liftlab.core.lifting.relaxations.valid_classes import (
    colouring_for,
    cycle_colouring,
    ground_relaxation,
    methods_for,
    relaxation_for,
)
from liftlab.core.lifting.result import Beliefs, Level, Lifting, PartitionMethod
from liftlab.core.limits import LEVEL
from liftlab.core.lp.certificate import Certificate, certify
from liftlab.core.lp.highs import solve
from liftlab.core.lp.program import Size, Solution
from liftlab.core.models.model import FactorGraph

CHECKED_IN_FULL = 300_000
"""A ground LP of up to this many entries is built, to check the lifted answer against every row and column."""
_SMALL_LP = 3_000


def lift_model(model: FactorGraph, level: Level, method: PartitionMethod | None, *, whole: bool = False) -> Lifting:
    """Solve one rung. A large level starts with just the rows that it needs, unless the `whole` LP is wanted."""
    if method and method not in methods_for(model, level):
        valid = ", ".join(methods_for(model, level))
        raise InputError(f"the partition {method} is not valid for this model at level {level}; choose from {valid}")
    if level == "exact":
        return _exact(model, lifted=method is not None)
    if level == "cycle":
        return _cycles(model, method)
    LEVEL.check(level, "This relaxation")
    ground = ground_size(model, level)
    if level and not whole and not model.is_binary_pairwise and ground.entries > CHECKED_IN_FULL:
        found = lift_model(model, 0, "wl" if method == "paper" else method)
        if _settles(found):
            return _squeezed(replace(found, lifted=None if method else ground), 0, level, ground)
    colouring, name = colouring_for(model, level, method)
    if level and not whole and model.is_binary_pairwise:
        lifted = _counted(model, level, colouring)
        if lifted is None or lifted.entries > _SMALL_LP:
            found = _generated(model, 1, colouring, name, lifted)
            if level == 1:
                return found
            if _settles(found):
                return _squeezed(found, 1, level, ground)
    relaxation = relaxation_for(model, level, colouring)
    program = relaxation.program
    solution = solve(program, interior=level > 0)
    ground, certificate = _certified(relaxation, level, solution)
    lifting = _lifting(relaxation, solution, name, ground, program.size, program.size)
    return replace(lifting, level=level, certificate=certificate)


def _settles(found: Lifting) -> bool:
    return found.status == "infeasible" or (found.certified and found.gap == 0)


def _squeezed(found: Lifting, lower: int, level: int, ground: Size) -> Lifting:
    """An assignment is feasible at every level. If one meets the bound of a level, all higher ones have its score."""
    basis = f"an assignment that meets the dual bound from the rows of level {lower}"
    found = replace(found, level=level, settled_at=lower, ground=ground)
    if not (found.beliefs and found.certificate):
        return found
    averages = _averages(found.beliefs.assignment, found.classes, found.beliefs.probabilities.shape[1])
    beliefs = replace(found.beliefs, probabilities=averages)
    return replace(found, beliefs=beliefs, certificate=replace(found.certificate, value=beliefs.score, basis=basis))


def _averages(assignment: Ints, classes: Ints, states: int) -> Floats:
    totals = np.zeros((classes.max() + 1, states))
    np.add.at(totals, (classes, assignment), 1)
    averages: Floats = (totals / totals.sum(axis=1, keepdims=True))[classes]
    return averages


def _counted(model: FactorGraph, level: int, colouring: Colouring) -> Size | None:
    if colouring is GROUND:
        return ground_size(model, level)
    try:
        return Relaxation(model, regions_of(model, level, colouring), colouring).size
    except LimitError:
        return None


def _certified(relaxation: Relaxation, level: int, solution: Solution) -> tuple[Size, Certificate | None]:
    """The size of the ground LP, and the check of an optimum against it."""
    model, colouring, program = relaxation.model, relaxation.colouring, relaxation.program
    size = program.size if colouring is GROUND else ground_size(model, level)
    if solution.objective is None:
        return size, None
    if colouring is GROUND:
        return size, certify(program, solution.values, solution.duals, "every row and column of the ground LP")
    if size.entries <= CHECKED_IN_FULL or isinstance(colouring, Listed):
        ground = ground_relaxation(model, level)
        columns = relaxation.columns.index[ground.columns.labels.keys(colouring)]
        rows = relaxation.rows.index[ground.rows.labels.keys(colouring)]
        return ground.program.size, certify_unfolded(ground.program, Partition(columns, rows), solution)
    basis = "one primal and one dual row for each class of an equitable partition"
    return size, certify(program, solution.values, solution.duals, basis) if _adds_up(relaxation, size) else None


def _adds_up(relaxation: Relaxation, ground: Size) -> bool:
    """What equitable classes imply: they cover the ground LP, and each column meets a whole number of rows of each."""
    entries, columns, rows = relaxation.program.matrix.tocoo(), relaxation.columns.sizes, relaxation.rows.sizes
    met = entries.data * rows[entries.row] / columns[entries.col]
    covered = columns.sum() == ground.variables and rows.sum() == ground.constraints
    return bool(covered and np.allclose(met, met.round(), rtol=1e-12, atol=1e-9))


def _cycles(model: FactorGraph, method: PartitionMethod | None) -> Lifting:
    if not model.is_binary_pairwise:
        raise InputError("the cycle relaxation needs a binary pairwise model; try level 1")
    colouring, name = cycle_colouring(model, method)
    return _generated(
        model, "cycle", colouring, name, Relaxation(model, local_regions(model, colouring), colouring).size
    )


def _generated(model: FactorGraph, level: Level, colouring: Colouring, name: str, lifted: Size | None) -> Lifting:
    found = tighten(model, colouring, triples=level == 1)
    solution, ground = found.solution, ground_size(model, int(level == 1))
    lifting = _lifting(found.relaxation, solution, name, ground, lifted, found.program.size)
    if solution.objective is None:
        return replace(lifting, level=level)
    basis = "the generated rows, the ground local polytope, and a last search for violated cycles from every variable"
    certificate = certify(found.program, solution.values, solution.duals, basis)
    local = ground_relaxation(model, 0)
    point = solution.values[found.relaxation.columns.index[local.columns.labels.keys(colouring)]]
    unfolded = certify(local.program, point, np.zeros(local.size.constraints), basis)
    error = max(certificate.primal_error, unfolded.primal_error)
    certificate = replace(certificate, value=unfolded.value, primal_error=error)
    return replace(lifting, level=level, certificate=certificate, bounds=found.bounds)


def _lifting(
    relaxation: Relaxation, solution: Solution, name: str, ground: Size, lifted: Size | None, used: Size
) -> Lifting:
    model, beliefs = relaxation.model, None
    if solution.objective is not None:
        singles, factors = relaxation.beliefs(solution.values)
        beliefs = _beliefs(model, singles, decode_assignment(model, solution.objective, singles, factors))
    classes = _variable_classes(model, relaxation.colouring)
    found = Lifting(solution.status, solution.objective, name, ground, lifted, used, classes, beliefs=beliefs)
    return replace(found, solver_seconds=solution.seconds)


def _variable_classes(model: FactorGraph, colouring: Colouring) -> Ints:
    if isinstance(colouring, FactorClasses):
        return colouring.variables
    keys = colouring.keys(np.arange(len(model))[:, None], np.full((1, 1), int(model.is_binary_pairwise)))
    return in_order_of_appearance(class_numbers(keys[:, 0]))


def _beliefs(model: FactorGraph, probabilities: Floats, assignment: Ints) -> Beliefs:
    return Beliefs(model.names, probabilities, assignment, model.score(assignment))


def _exact(model: FactorGraph, *, lifted: bool) -> Lifting:
    """Orbits fold the marginal polytope, never the assignments: the beliefs are a best assignment's orbit averages."""
    orbits = of_models.factor_orbits(model) if lifted else of_models.no_classes(model)
    ground, size = ground_size(model, 0), Relaxation(model, local_regions(model, orbits), orbits).size
    assignment: Ints | None
    began = time.process_time()
    if (order := exact.affordable_order(model)) is not None:
        assignment, basis = exact.eliminate(model, order), "variable elimination on the ground model"
    else:
        permutations = of_models.symmetry_generators(model) if lifted else np.empty((0, len(model)), np.int64)
        assignment = exact.search(model, permutations)
        basis = "branch and bound on the ground model" + (", pruned by orbits" if len(permutations) else "")
    lifting = Lifting("infeasible", None, "orbits" if lifted else "none", ground, size, ground, orbits.variables)
    lifting = replace(lifting, level="exact", solver_seconds=time.process_time() - began)
    if assignment is None or np.isinf(score := model.score(assignment)):
        return lifting
    beliefs = _beliefs(model, _averages(assignment, orbits.variables, model.unary.shape[1]), assignment)
    certificate = Certificate(score, score, basis)
    return replace(lifting, status="optimal", objective=score, beliefs=beliefs, certificate=certificate)
