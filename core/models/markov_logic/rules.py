"""From one rule to its factors, on the atoms that are open."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers, members
from liftlab.core.models.markov_logic.atoms import Atoms, Bindings
from liftlab.core.models.markov_logic.circuits import FactorTree, Residual, renumbered, simplified
from liftlab.core.models.markov_logic.formulas import Atom, Connective, Formula, TermComparison, leaves, truth_value
from liftlab.core.models.markov_logic.harvest import FactorBatch, Harvest, set_prints
from liftlab.core.models.markov_logic.joins import NOTHING, extend, needs
from liftlab.core.models.markov_logic.network import Rule
from liftlab.core.models.model import UNOBSERVED


def ground_rule(harvest: Harvest, rule: Rule, short_form: Formula | None, widest_dropped: float) -> None:
    """Add a rule. A decided grounding stays a factor only if it may have more than `widest_dropped` open atoms."""
    atoms, formula = harvest.atoms, short_form or rule.formula
    may_be_open = [leaf for leaf in leaves(formula) if isinstance(leaf, Atom) and len(atoms.open[leaf.predicate])]
    keep_decided = len(may_be_open) > widest_dropped
    if rule.weight == 0 and not keep_decided:
        return
    usual = needs(atoms, formula, True) == NOTHING  # the value of the groundings that match no facts
    needed = NOTHING if keep_decided else needs(atoms, formula, not usual)
    bindings = extend(atoms, Bindings.empty(), rule.variables, needed, _subject(rule))
    mentions = atoms.mentions(bindings)
    harvest.decided(rule, usual, atoms.network.groundings_of(rule) - atoms.sample.count(mentions))
    if short_form:
        _add_tables(harvest, rule, short_form, bindings, mentions, keep_decided)
    else:
        _add_circuits(harvest, rule, bindings, mentions)


def _subject(rule: Rule) -> str:
    return f"The formula in line {rule.line}"


def _add_tables(
    harvest: Harvest, rule: Rule, formula: Formula, bindings: Bindings, mentions: Ints, keep_decided: bool
) -> None:
    """Groundings whose leaves are true, false and open in the same pattern share a table."""
    atoms, parts = harvest.atoms, leaves(formula)
    numbers = {part: atoms.instances(part, bindings) for part in parts if isinstance(part, Atom)}
    states = {
        part: atoms.states(part.predicate, numbers[part]) if isinstance(part, Atom) else atoms.compare(part, bindings)
        for part in parts
    }
    for rows in members(class_numbers(bindings.origins, *(column + 1 for column in states.values()))):
        pattern = {part: int(column[rows[0]]) for part, column in states.items()}
        unknown = [atom for atom in numbers if pattern[atom] == UNOBSERVED]
        grid = np.indices([2] * len(unknown))
        holds = np.broadcast_to(
            truth_value(formula, {**pattern, **dict(zip(unknown, grid, strict=True))}), grid.shape[1:]
        )
        if not unknown or (holds.min() == holds.max() and not keep_decided):
            harvest.decided(rule, bool(holds.max()), atoms.sample.count(mentions[rows]))
            continue
        scopes = np.column_stack([atoms.variables(numbers[atom][rows]) for atom in unknown])
        origins = None
        if 1 < len(unknown) < len(numbers):
            origins = set_prints(np.column_stack([column[rows] for column in numbers.values()]))
        harvest.add(FactorBatch(scopes, rule.scores[holds], mentions[rows], origins))


def _add_circuits(harvest: Harvest, rule: Rule, bindings: Bindings, mentions: Ints) -> None:
    """Groundings that the evidence leaves in the same shape share a circuit."""
    shapes: dict[Residual, list[list[int]]] = defaultdict(list)
    for row, formula in enumerate(_residuals(harvest.atoms, rule.formula, bindings, _subject(rule))):
        numbers: dict[int, int] = {}
        shapes[renumbered(formula, numbers)].append([row, *numbers])
    for shape, listed in shapes.items():
        rows, variables = np.array(listed)[:, 0], np.array(listed)[:, 1:]
        if isinstance(shape, bool):
            harvest.decided(rule, shape, harvest.atoms.sample.count(mentions[rows]))
            continue
        circuit = FactorTree(shape, rule.scores)
        variables = np.hstack([variables, harvest.new_variables(circuit.states, mentions[rows])])
        for scopes, table in circuit.factors():
            placed = variables[:, scopes].reshape(-1, table.ndim)
            harvest.add(FactorBatch(placed, table, mentions[rows].repeat(len(scopes), axis=0)))


def _residuals(atoms: Atoms, formula: Formula, bindings: Bindings, subject: str) -> list[Residual]:
    """What the evidence leaves of the formula in each row."""
    if isinstance(formula, TermComparison):
        return list(map(bool, atoms.compare(formula, bindings)))
    if isinstance(formula, Atom):
        numbers = atoms.instances(formula, bindings)
        pairs = zip(atoms.states(formula.predicate, numbers).tolist(), atoms.variables(numbers).tolist(), strict=True)
        return [variable if state == UNOBSERVED else bool(state) for state, variable in pairs]
    if isinstance(formula, Connective):
        operands = [_residuals(atoms, operand, bindings, subject) for operand in formula.operands]
        return [simplified(formula.operator, each) for each in zip(*operands, strict=True)]
    matters = needs(atoms, formula.body, formula.operator != "and")
    instances = extend(atoms, bindings, formula.variables, matters, subject)
    bodies = _residuals(atoms, formula.body, instances, subject)
    ends = np.searchsorted(instances.origins, np.arange(len(bindings) + 1)).tolist()
    return [simplified(formula.operator, bodies[start:end]) for start, end in pairwise(ends)]
