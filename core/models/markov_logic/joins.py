"""The groundings that the evidence may leave open, found by joining the facts of closed predicates.

See Niu, Ré, Doan and Shavlik, "Tuffy: Scaling up Statistical Inference in Markov Logic Networks using an RDBMS".
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.markov_logic.atoms import Atoms, Bindings
from liftlab.core.models.markov_logic.formulas import Atom, Connective, Formula, Variable

Needs = list[tuple[Atom, ...]]
"""Alternatives, of which one must be met: all its atoms are among the facts."""

NOTHING: Needs = [()]

_MOST_ALTERNATIVES = 32
_ADVICE = "Use smaller domains, or fewer variables in a formula."


def needs(atoms: Atoms, formula: Formula, value: bool) -> Needs:
    """What a grounding needs of the closed predicates, if the formula is to have this value in any world."""
    match formula:
        case Atom(predicate) if value and atoms.is_sparse(predicate):
            return [(formula,)]
        case Connective("not", (operand,)):
            return needs(atoms, operand, not value)
        case Connective("and" | "or" as operator, operands):
            parts = [needs(atoms, operand, value) for operand in operands]
            return _all_of(parts) if (operator == "and") == value else _any_of(parts)
        case Connective("iff", (left, right)):
            cases = ((needs(atoms, left, first), needs(atoms, right, first == value)) for first in (False, True))
            return _any_of([_all_of(case) for case in cases])
    return NOTHING


def _any_of(parts: Sequence[Needs]) -> Needs:
    alternatives = list(dict.fromkeys(alternative for part in parts for alternative in part))
    return NOTHING if not alternatives or () in alternatives else alternatives


def _all_of(parts: Sequence[Needs]) -> Needs:
    """To leave out a part only asks for less."""
    joint = NOTHING
    for part in sorted(parts, key=len):
        if len(joint) == 1 or len(joint) * len(part) <= _MOST_ALTERNATIVES:
            joint = [tuple(dict.fromkeys(one + other)) for one, other in product(joint, part)]
    return joint


def extend(atoms: Atoms, start: Bindings, variables: Sequence[Variable], needed: Needs, subject: str) -> Bindings:
    """All ways to give more variables values that meet the needs, each once, in increasing order."""
    outer = {variable: column for variable, column in start.columns.items() if variable not in variables}
    start, found = Bindings(outer, np.arange(len(start))), []
    for alternative in needed:
        bindings, waiting = start, list(alternative)
        while waiting:
            waiting.sort(key=lambda atom: _cost(atoms, atom, bindings), reverse=True)
            bindings = _join(atoms, bindings, waiting.pop(), subject)
        found.append(_completed(atoms, bindings, variables, subject))
        GROUNDINGS.check(sum(map(len, found)), subject, _ADVICE)
    if needed == NOTHING:
        return found[0]
    columns = {variable: np.concatenate([part.columns[variable] for part in found]) for variable in found[0].columns}
    joint = Bindings(columns, np.concatenate([part.origins for part in found]))
    return joint.take(representatives(class_numbers(joint.origins, *(columns[variable] for variable in variables))))


def _cost(atoms: Atoms, atom: Atom, bindings: Bindings) -> float:
    """How many facts a row would match, if they were spread evenly."""
    types = atoms.network.predicates[atom.predicate]
    given = (
        kind for term, kind in zip(atom.terms, types, strict=True) if isinstance(term, str) or term in bindings.columns
    )
    spread = math.prod(len(atoms.sample.constants(kind)) for kind in given)
    return len(atoms.network.exceptions[atom.predicate][0]) / max(spread, 1)


def _join(atoms: Atoms, bindings: Bindings, atom: Atom, subject: str) -> Bindings:
    """Pair each row with each fact of the atom that agrees with it."""
    facts, own = atoms.facts(atom.predicate), dict[Variable, int]()
    for at, (term, kind) in enumerate(zip(atom.terms, atoms.network.predicates[atom.predicate], strict=True)):
        wanted = facts[:, own.setdefault(term, at)] if isinstance(term, Variable) else atoms.place_of(kind, term)
        facts = facts[facts[:, at] == wanted]
    shared = [
        np.append(bindings.columns[variable], facts[:, at])
        for variable, at in own.items()
        if variable in bindings.columns
    ]
    keys = class_numbers(np.zeros(len(bindings) + len(facts), np.int64), *shared)
    row_keys, fact_keys = keys[: len(bindings)], keys[len(bindings) :]
    matches = np.bincount(fact_keys, minlength=len(keys))
    rows, nth = _repeated(matches[row_keys], subject)
    chosen = facts[np.argsort(fact_keys, kind="stable")[(np.cumsum(matches) - matches)[row_keys[rows]] + nth]]
    joined = bindings.take(rows)
    return Bindings({**joined.columns, **{variable: chosen[:, at] for variable, at in own.items()}}, joined.origins)


def _completed(atoms: Atoms, bindings: Bindings, variables: Sequence[Variable], subject: str) -> Bindings:
    """Let the variables that have no value yet take every one."""
    sizes = {each: len(atoms.sample.constants(each.type)) for each in variables if each not in bindings.columns}
    GROUNDINGS.check(len(bindings) * math.prod(sizes.values()), subject, _ADVICE)
    for variable in sorted(sizes, key=lambda variable: sizes[variable] > 0):  # an empty domain first
        rows, values = _repeated(np.full(len(bindings), sizes[variable]), subject)
        longer = bindings.take(rows)
        bindings = Bindings({**longer.columns, variable: values}, longer.origins)
    return bindings


def _repeated(counts: Ints, subject: str) -> tuple[Ints, Ints]:
    """Each index i with each number below `counts[i]`."""
    GROUNDINGS.check(int(counts.sum()), subject, _ADVICE)
    rows = np.arange(len(counts)).repeat(counts)
    return rows, np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
