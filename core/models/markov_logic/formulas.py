"""First-order formulas, and what their connectives compute."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from typing import Any, Literal, TypeAlias

import numpy as np

from liftlab.core.models.markov_logic.domains import Domain

LONGEST_TABLE = 10
"""A formula of up to this many atoms is one table. A longer one is split into small ones."""

Operator = Literal["not", "and", "or", "iff", "count", "exactly one", "at most one"]


@dataclass(frozen=True)
class Variable:
    name: str
    type: str


Term: TypeAlias = Variable | str
"""A constant is its name."""


@dataclass(frozen=True)
class Atom:
    predicate: str
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class TermComparison:
    """Whether two constants are the same, or with `ordered` whether the first is the smaller number."""

    terms: tuple[Term, Term]
    ordered: bool = False


@dataclass(frozen=True)
class Connective:
    operator: Operator
    operands: tuple["Formula", ...]


@dataclass(frozen=True)
class Quantified:
    """The operator over all instances of the body: "or" for EXIST, "and" for FORALL, "count" for a `!` argument."""

    operator: Operator
    variables: tuple[Variable, ...]
    body: "Formula"


Formula: TypeAlias = Atom | TermComparison | Connective | Quantified

_OPERATIONS: dict[Operator, Callable[[Sequence[Any]], Any]] = {
    "not": lambda values: 1 - values[0],
    "and": lambda values: reduce(np.minimum, values, 1),
    "or": lambda values: reduce(np.maximum, values, 0),
    "iff": lambda values: np.where(values[0] == values[1], 1, 0),
    "count": lambda values: np.minimum(sum(values), 2),
    "exactly one": lambda values: np.where(values[0] == 1, 1, 0),
    "at most one": lambda values: np.where(values[0] <= 1, 1, 0),
}


def apply_operator(operator: Operator, values: Sequence[Any]) -> Any:
    """Apply an operator to numbers or arrays of 0 and 1. A count is 0, 1, or 2 for any more."""
    return _OPERATIONS[operator](values)


def negation_of(formula: Formula) -> Formula:
    return Connective("not", (formula,))


def subformulas(formula: Formula) -> Iterator[Formula]:
    """The formula and all its parts, from left to right."""
    stack = [formula]
    while stack:
        yield (part := stack.pop())
        if isinstance(part, Connective):
            stack += reversed(part.operands)
        elif isinstance(part, Quantified):
            stack.append(part.body)


def leaves(formula: Formula) -> list[Atom | TermComparison]:
    return list(dict.fromkeys(part for part in subformulas(formula) if isinstance(part, Atom | TermComparison)))


def free_variables(formula: Formula) -> list[Variable]:
    match formula:
        case Connective(_, operands):
            return list(dict.fromkeys(variable for operand in operands for variable in free_variables(operand)))
        case Quantified(_, variables, body):
            return [variable for variable in free_variables(body) if variable not in variables]
    return list(dict.fromkeys(term for term in formula.terms if isinstance(term, Variable)))


def truth_value(formula: Formula, values: Mapping[Atom | TermComparison, Any]) -> Any:
    """The value of a formula without quantifiers, from those of its leaves."""
    if isinstance(formula, Connective):
        return apply_operator(formula.operator, [truth_value(operand, values) for operand in formula.operands])
    assert not isinstance(formula, Quantified)
    return values[formula]


def short_form(formula: Formula, domains: Mapping[str, Domain]) -> Formula | None:
    """The formula with its quantifiers written out, or None if it then has too many atoms for one table."""
    if any(isinstance(part, Quantified) for part in subformulas(formula)):
        if _written_length(formula, domains) > 100 * LONGEST_TABLE:
            return None
        formula = _written_out(formula, domains, {})
    return formula if sum(isinstance(leaf, Atom) for leaf in leaves(formula)) <= LONGEST_TABLE else None


def _written_length(formula: Formula, domains: Mapping[str, Domain]) -> int:
    match formula:
        case Connective(_, operands):
            return sum(_written_length(operand, domains) for operand in operands)
        case Quantified(_, variables, body):
            instances = math.prod(len(domains[variable.type]) for variable in variables)
            return instances * max(_written_length(body, domains), 1)
    return 1


def _written_out(formula: Formula, domains: Mapping[str, Domain], bound: Mapping[Term, Term]) -> Formula:
    match formula:
        case Connective(operator, operands):
            return Connective(operator, tuple(_written_out(operand, domains, bound) for operand in operands))
        case Quantified(operator, variables, body):
            ranges = [domains[variable.type] for variable in variables]
            cases = product(*ranges) if all(ranges) else ()
            instances = (dict[Term, Term](zip(variables, case, strict=True)) for case in cases)
            return Connective(operator, tuple(_written_out(body, domains, {**bound, **each}) for each in instances))
        case TermComparison((left, right), ordered):
            return TermComparison((bound.get(left, left), bound.get(right, right)), ordered)
    return Atom(formula.predicate, tuple(bound.get(term, term) for term in formula.terms))
