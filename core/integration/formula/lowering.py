"""From expressions as they were written to lowered ones."""

import math

from liftlab.core.integration.formula.expressions import Expr, bottom_up, constant, names, nodes
from liftlab.core.integration.formula.linear import Cases, Form, atom, branches, choice, junction, negation, remade
from liftlab.core.integration.formula.rationals import ONE

FEW_CASES = 16
"""A comparison with more cases, on three or more variables, is kept whole."""
_MINUS_ONE = constant(-1)


class Lowering:
    """Lowers the expressions of one problem, and their shared parts once."""

    def __init__(self) -> None:
        self._lowered: dict[Expr, Expr] = {}
        self._counts: dict[Expr, int] = {}
        self._cases = Cases()

    def __call__(self, expr: Expr) -> Expr:
        return bottom_up(expr, self._lower, self._lowered)

    def difference(self, left: Expr, right: Expr) -> Form | None:
        """The form of left - right, for the two sides of a comparison. None if it has several cases."""
        gap = _gap(self(right), self(left))
        return self._cases.form(gap) if self._count(gap) <= FEW_CASES else None

    def _lower(self, node: Expr, args: list[Expr]) -> Expr:
        match node.op:
            case "<" | "<=" | "=":
                return self._compare(node.op, _gap(*args))
            case ">" | ">=":
                return self._compare(node.op.replace(">", "<"), _gap(*args[::-1]))
            case "bool":
                return atom({node.value: ONE})
            case "not":
                return negation(args[0])
            case "and" | "or":
                return junction(node.op, args)
            case "->":
                return junction("or", [negation(args[0]), args[1]])
            case "<->":
                return choice(args[0], args[1], negation(args[1]))
            case "abs":
                return choice(self._compare("<", args[0]), args[0], _minus(args[0]))
            case "ite":
                return choice(*args)
        return remade(node, args)

    def _compare(self, relation: str, gap: Expr) -> Expr:
        if self._count(gap) > FEW_CASES and _is_wide(gap):
            return Expr("compare", (gap,), relation, is_formula=True)
        return self._cases.split(relation, gap)

    def _count(self, term: Expr) -> int:
        """The term's linear cases, counted no further than matters."""

        def visit(node: Expr, counts: list[int]) -> int:
            return min(sum(counts) if node.op == "ite" else math.prod(counts), FEW_CASES + 1)

        return bottom_up(term, visit, self._counts, branches)


def _minus(term: Expr) -> Expr:
    return Expr("*", (_MINUS_ONE, term), is_formula=False, degree=term.degree)


def _gap(low: Expr, high: Expr) -> Expr:
    return Expr("+", (high, _minus(low)), is_formula=False, degree=max(low.degree, high.degree))


def _is_wide(gap: Expr) -> bool:
    """Whether it has three or more variables, and is linear to the eye: only plain numbers multiply."""
    for node in nodes(gap, below=branches):
        if node.op == "^" or (node.op == "*" and sum(arg.op != "number" for arg in node.args) > 1):
            return False
    return len(names(gap)) > 2
