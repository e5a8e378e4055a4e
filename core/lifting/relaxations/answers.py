"""From the solution of a lifted LP to the answer for a model: its certificate, its beliefs and an assignment."""

from dataclasses import replace
from functools import partial

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import class_numbers, in_order_of_appearance
from liftlab.core.lifting.classes.tuple_keys import GROUND, Colouring, FactorClasses, Listed
from liftlab.core.lifting.folding.equitable import find_witness
from liftlab.core.lifting.folding.fold import Partition, unfold
from liftlab.core.lifting.relaxations.builder import Relaxation
from liftlab.core.lifting.relaxations.decoding import decode_assignment, expected_terms, shortfall
from liftlab.core.lifting.relaxations.names import named
from liftlab.core.lifting.relaxations.regions import ground_size
from liftlab.core.lifting.relaxations.separation import Tightened
from liftlab.core.lifting.relaxations.valid_classes import ground_relaxation
from liftlab.core.lifting.result import Beliefs, Lifting
from liftlab.core.lp.certificate import Certificate, certify, primal_error
from liftlab.core.lp.program import LinearProgram, Size, Solution
from liftlab.core.models.model import FactorGraph

CHECKED_IN_FULL = 300_000
"""A ground LP of up to this many entries is built, to check the lifted answer against every row and column."""


def whole_answer(relaxation: Relaxation, level: int, solution: Solution, name: str) -> Lifting:
    """The answer from all of a level's lifted LP."""
    model, colouring, program = relaxation.model, relaxation.colouring, relaxation.program
    size = program.size if colouring is GROUND else ground_size(model, level)
    certificate: Certificate | None
    if colouring is GROUND:
        certificate = certify(program, solution)
    elif size.entries <= CHECKED_IN_FULL or isinstance(colouring, Listed):
        ground = ground_relaxation(model, level)
        size, partition = ground.program.size, _classes_among(ground, relaxation)
        certificate = certify(ground.program, unfold(solution, partition)) if partition else None
    else:
        basis = "one primal and one dual row for each class of an equitable partition"
        certificate = certify(program, solution, basis) if _counts_are_equitable(relaxation, size) else None
    return _answer(relaxation, level, named(relaxation), solution, certificate, name, size, program.size)


def generated_answer(found: Tightened, level: int, name: str, lifted: Size | None) -> Lifting:
    """The answer from the local polytope and the rows that violated cycles called for."""
    relaxation, solution = found.relaxation, found.solution
    basis = "the generated rows, the ground local polytope, and a last search for violated cycles from every variable"
    certificate: Certificate | None = certify(found.program, solution, basis)
    local = ground_relaxation(relaxation.model, 0)
    partition = _classes_among(local, relaxation)
    if not partition or find_witness(named(local), Partition.of(partition.columns, partition.rows)):
        certificate = None
    elif certificate and solution.objective is not None:
        point = solution.values[partition.columns]
        value = float(local.program.cost @ point + local.program.offset)
        certificate = replace(
            certificate, value=value, error=max(certificate.error, primal_error(local.program, point))
        )
    ground = ground_size(relaxation.model, level)
    answer = _answer(relaxation, level, found.named_program, solution, certificate, name, ground, lifted)
    return replace(answer, bounds=found.bounds if solution.objective is not None else ())


def class_averages(model: FactorGraph, assignment: Ints, classes: Ints) -> Beliefs:
    """An assignment, with the share of each variable's class that is in each state."""
    totals = np.zeros((classes.max() + 1, model.unary.shape[1]))
    np.add.at(totals, (classes, assignment), 1)
    return _beliefs(model, (totals / totals.sum(axis=1, keepdims=True))[classes], assignment)


def with_assignment(beliefs: Beliefs, model: FactorGraph, assignment: Ints) -> Beliefs:
    return _beliefs(model, beliefs.probabilities, assignment, beliefs.expected)


def weight_of(model: FactorGraph) -> float:
    """The size of the terms of any score, which sets how much of one may be rounding error."""

    def largest(tables: Floats) -> Floats:
        sizes: Floats = abs(np.nan_to_num(tables, neginf=0.0)).reshape(len(tables), -1).max(axis=1)
        return sizes

    of_factors = sum(largest(group.tables)[group.table_of].sum() for group in model.factors)
    return float(abs(model.constant) + largest(model.fields).sum() + of_factors)


def _answer(
    relaxation: Relaxation,
    level: int,
    program: LinearProgram,
    solution: Solution,
    certificate: Certificate | None,
    name: str,
    ground: Size,
    lifted: Size | None,
) -> Lifting:
    model, beliefs = relaxation.model, None
    if solution.objective is not None and certificate:
        singles, factors = relaxation.beliefs(solution.values)
        assignment = decode_assignment(model, solution.objective, singles, factors)
        beliefs = _beliefs(model, singles, assignment, expected_terms(model, singles, factors))
        certificate = replace(certificate, terms=max(certificate.terms, weight_of(model)))
    return Lifting(
        problem=model,
        status=solution.status,
        objective=solution.objective,
        partition=name,
        ground=ground,
        lifted=lifted,
        used=program.size,
        classes=_variable_classes(model, relaxation.colouring),
        certificate=certificate,
        beliefs=beliefs,
        program=program,
        solution=solution,
        grounding=partial(_grounding, relaxation, level),
        solver_seconds=solution.seconds,
    )


def _grounding(lifted: Relaxation, level: int) -> tuple[LinearProgram, Ints]:
    ground = ground_relaxation(lifted.model, level)
    return named(ground), lifted.columns.index[ground.columns.labels.keys(lifted.colouring)]


def _classes_among(ground: Relaxation, lifted: Relaxation) -> Partition | None:
    """The lifted column and row of each ground one, or None if some have none."""
    columns = lifted.columns.index[ground.columns.labels.keys(lifted.colouring)]
    rows = lifted.rows.index[ground.rows.labels.keys(lifted.colouring)]
    return Partition(columns, rows) if (columns >= 0).all() and (rows >= 0).all() else None


def _counts_are_equitable(relaxation: Relaxation, ground: Size) -> bool:
    """What equitable classes imply: they cover the ground LP, and each column meets a whole number of rows of each.

    A column of the class Q has the sum Â[P, Q] · |P| / |Q| over the rows of the class P.
    """
    entries, columns, rows = relaxation.program.matrix.tocoo(), relaxation.columns.sizes, relaxation.rows.sizes
    met = entries.data * rows[entries.row] / columns[entries.col]
    covered = columns.sum() == ground.variables and rows.sum() == ground.constraints
    return bool(covered and np.allclose(met, met.round(), rtol=1e-12, atol=1e-9))


def _variable_classes(model: FactorGraph, colouring: Colouring) -> Ints:
    if isinstance(colouring, FactorClasses):
        return colouring.variables
    a_state = 1 if model.is_binary_pairwise else 0
    keys = colouring.keys(np.arange(len(model))[:, None], np.array([[a_state]]))
    return in_order_of_appearance(class_numbers(keys[:, 0]))


def _beliefs(model: FactorGraph, probabilities: Floats, assignment: Ints, expected: Floats | None = None) -> Beliefs:
    lost = 0.0 if expected is None else shortfall(expected, model.terms(assignment))
    return Beliefs(model.names, probabilities, assignment, model.score(assignment), expected=expected, shortfall=lost)
