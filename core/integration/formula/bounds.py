"""A box around the support, from its clauses one at a time."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from flint import fmpq

from liftlab.core.integration.formula.expressions import FALSE, TRUE, Expr, bottom_up
from liftlab.core.integration.formula.linear import CONSTANT, Form, branches, choice, junction
from liftlab.core.integration.formula.rationals import ZERO

End = tuple[str, int]
"""A variable and a direction, 1 or -1."""
Ends = dict[End, fmpq]
"""For each end that is known, a number b with direction · variable <= b."""
Implied = tuple[Ends | None, Ends | None]
"""What follows if a formula holds, and if it fails. None stands for a contradiction."""


def propagate(clauses: Sequence[tuple[Sequence[str], Expr]], known: Ends) -> Ends | None:
    """Tighten by the clauses on one variable, then close open ends by the others. None if a clause cannot hold."""
    ends = dict(known)
    around: defaultdict[str, list[int]] = defaultdict(list)
    for index, (scope, clause) in enumerate(clauses):
        if len(scope) > 1:
            for name in scope:
                around[name].append(index)
        elif (implied := _implied(clause, {})) is None:
            return None
        else:
            ends.update({end: min(bound, ends.get(end, bound)) for end, bound in implied.items()})
    waiting = deque(index for index, (scope, _) in enumerate(clauses) if len(scope) > 1)
    while waiting:
        scope, clause = clauses[waiting.popleft()]
        if all((name, direction) in ends for name in scope for direction in (1, -1)):
            continue
        if (implied := _implied(clause, ends)) is None:
            return None
        for end, bound in implied.items():
            if end not in ends:
                ends[end] = bound
                waiting += around[end[0]]
    return ends


def tightened(clauses: Iterable[Expr], known: Ends) -> Ends:
    """The ends after each clause in turn has narrowed them."""
    ends = dict(known)
    for clause in clauses:
        ends.update({end: min(bound, ends[end]) for end, bound in (_implied(clause, ends) or {}).items()})
    return ends


def where_nonzero(term: Expr) -> Expr:
    """A formula that holds wherever the lowered term is not 0, as far as its choices show."""

    def visit(node: Expr, args: list[Expr]) -> Expr:
        match node.op:
            case "number":
                return TRUE if node.value else FALSE
            case "ite":
                return choice(node.args[0], *args)
            case "+":
                return junction("or", args)
            case "*" | "^":
                return junction("and", args)
        return TRUE

    return bottom_up(term, visit, below=branches)


def _implied(clause: Expr, ends: Ends) -> Ends | None:
    def visit(node: Expr, args: list[Implied]) -> Implied:
        holds, fails = [arg[0] for arg in args], [arg[1] for arg in args]
        match node.op:
            case "atom":
                return _from_form(node.value, 1, ends), _from_form(node.value, -1, ends)
            case "compare":
                return {}, {}
            case "truth":
                return ({}, None) if node.value else (None, {})
            case "not":
                return fails[0], holds[0]
            case "and":
                return _all(holds), _any(fails)
            case "or":
                return _any(holds), _all(fails)
        then, otherwise = holds[0], fails[0]
        return (
            _any([_all([then, holds[1]]), _all([otherwise, holds[2]])]),
            _any([_all([then, fails[1]]), _all([otherwise, fails[2]])]),
        )

    return bottom_up(clause, visit, below=lambda node: () if node.op == "compare" else node.args)[0]


def _from_form(form: Form, sign: int, ends: Ends) -> Ends:
    """If sign · form > 0, each variable is bounded by the most that the others can add."""
    toward = {name: (name, sign if value > 0 else -sign) for name, value in form.items() if name != CONSTANT}
    most = {name: abs(form[name]) * ends[end] for name, end in toward.items() if end in ends}
    total = sum(most.values(), sign * form.get(CONSTANT, ZERO))
    return {
        (name, -direction): (total - most.get(name, ZERO)) / abs(form[name])
        for name, direction in toward.values()
        if len(most) - (name in most) == len(toward) - 1
    }


def _all(parts: Iterable[Ends | None]) -> Ends | None:
    ends: Ends = {}
    for part in parts:
        if part is None:
            return None
        ends.update({end: min(bound, ends.get(end, bound)) for end, bound in part.items()})
    return ends


def _any(parts: Iterable[Ends | None]) -> Ends | None:
    possible = [part for part in parts if part is not None]
    if not possible:
        return None
    return {end: max(part[end] for part in possible) for end in possible[0] if all(end in part for part in possible)}
