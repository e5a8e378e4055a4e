"""Equations between reals: as evidence they observe a value, and elsewhere they have no volume."""

from collections.abc import Iterator
from dataclasses import replace

from liftlab.core.integration.formula.expressions import FALSE, Expr, constant, names, nodes
from liftlab.core.integration.formula.linear import CONSTANT, Form, add, form_term
from liftlab.core.integration.formula.lowering import Lowering
from liftlab.core.integration.formula.problem import Problem, Statement
from liftlab.core.integration.formula.rationals import ONE
from liftlab.core.integration.formula.splitting import conjuncts

NO_VOLUME = (
    "an equation between reals has no volume, so what depends on it counts for nothing. "
    "To define a name, write let NAME = TERM; to observe a value, given NAME = VALUE"
)

NOT_OBSERVED = (
    "only a linear equation that stands by itself observes a value. This one has cases, or is part of a larger "
    "formula, so it has no volume. Give a narrow range in its place, as in given 0.499 < TERM < 0.501, or define a "
    "name with let NAME = TERM"
)


def observed(problem: Problem) -> tuple[Problem, list[Statement]]:
    """The problem with each linear equation of its evidence solved for one real, and those equations.

    Z becomes the density of left - right at 0. So solving a·x + … = 0 for x adds the weight 1 / |a|, as a last
    statement. The other statements keep their places.
    """
    lower, values, scale = Lowering(), dict[str, Form](), ONE
    equations = []
    for statement in problem.statements:
        for part in conjuncts(statement.expr) if statement.role == "given" else ():
            gap = lower.difference(*part.args) if part.op == "=" else None
            for name in values.keys() & (gap or {}):
                gap = _put(gap or {}, name, values[name])
            if not gap or gap.keys() == {CONSTANT}:
                continue
            name = next(name for name in gap if name != CONSTANT)
            value = add({name: ONE}, gap, -1 / gap[name])
            values = {other: _put(form, name, value) for other, form in values.items()} | {name: value}
            scale /= abs(gap[name])
            equations.append(Statement("given", part, statement.line))
    if values:
        problem = problem.defining({name: form_term(value) for name, value in values.items()})
    if scale != 1:
        problem = replace(problem, statements=(*problem.statements, Statement("weight", constant(scale))))
    return problem, equations


def _put(form: Form, name: str, value: Form) -> Form:
    return add(form, add(value, {name: -ONE}), form[name]) if name in form else form


def void_equations(problem: Problem, lower: Lowering) -> Iterator[str]:
    """A remark for each line on which something counts only where an equation holds, and so nowhere."""
    stated = [statement for statement in problem.statements if statement.role not in ("query", "mean")]
    if not any(node.op == "=" for node in nodes(*(statement.expr for statement in stated))):
        return
    seen: set[tuple[Expr, bool]] = set()
    remarked = set()
    for statement in stated:
        void = [node for node in _wanted(statement.expr, seen) if node.op == "=" and lower(node) is FALSE]
        if any(map(names, void)) and statement.line not in remarked:
            remarked.add(statement.line)
            remark = NOT_OBSERVED if statement.role == "given" else NO_VOLUME
            yield f"line {statement.line}: {remark}" if statement.line else remark


def _wanted(root: Expr, seen: set[tuple[Expr, bool]]) -> Iterator[Expr]:
    """The parts, not yet `seen`, that some branch needs to be true."""
    stack = [(root, True)]
    while stack:
        item = node, holds = stack.pop()
        if item in seen:
            continue
        seen.add(item)
        if holds:
            yield node
        for position, arg in enumerate(node.args):
            if node.op == "<->" or (position == 0 and node.op == "ite"):
                stack += [(arg, True), (arg, False)]
            else:
                stack.append((arg, holds != (node.op == "not" or (position == 0 and node.op == "->"))))
