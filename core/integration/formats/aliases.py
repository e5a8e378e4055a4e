"""wmpy's aliases: reals that are no dimensions, because equations in the support say what they are.

A road network has them for its times of arrival, as in t1 = t0 + x0. The equation may also depend on the branch.
"""

from collections.abc import Set
from dataclasses import replace
from itertools import combinations

from liftlab.core.integration.formula.expressions import (
    FALSE,
    TRUE,
    Expr,
    apply,
    bottom_up,
    names,
    nodes,
    rebuild,
    variable,
)
from liftlab.core.integration.formula.lowering import Lowering
from liftlab.core.integration.formula.problem import Problem, Statement
from liftlab.core.integration.formula.splitting import conjuncts
from liftlab.core.limits import FORMULA_SIZE


def with_aliases(problem: Problem, candidates: Set[str]) -> Problem:
    """Make a definition of each candidate that the support always ties by an equation, and so leaves no volume."""
    for side in (0, 1):
        equations = [node for node in nodes(*problem.stated("support")) if node.op == "="] if candidates else []
        alone = dict.fromkeys(node.args[side].value for node in equations[::-1] if node.args[side].op == "real")
        FORMULA_SIZE.check(len(alone) * len(equations), "Putting in the aliases")
        for name in alone:
            if name in candidates:
                problem = _tied(problem, name) or problem
    return problem


def _value(node: Expr, name: str) -> Expr | None:
    """What the node equates the name with, if it does."""
    for alone, other in (node.args, node.args[::-1]) if node.op == "=" else ():
        if alone.op == "real" and alone.value == name and name not in names(other):
            return other
    return None


def _tied(problem: Problem, name: str) -> Problem | None:
    support = apply("and", *problem.stated("support"))
    for part in conjuncts(support):
        if value := _value(part, name):
            return problem.defining({name: value})
    from liftlab.core.integration.formula.logic import conflict

    lower = Lowering()
    values = {node: value for node in nodes(support) if (value := _value(node, name))}
    others = {node for node in nodes(support) if node.op == "=" and node not in values and names(node)}
    # Equations of other aliases could hold or fail, so each becomes a free Boolean.
    free = {node: variable(f" {index}", True) for index, node in enumerate(others)}
    if not values or not conflict([lower(bottom_up(support, rebuild, free | dict.fromkeys(values, FALSE)))]):
        return None
    distinct: list[Expr] = []
    for value in values.values():
        if all(lower(apply("=", value, other)) is not TRUE for other in distinct):
            distinct.append(value)
    return _choosing(problem, name, distinct)


def _choosing(problem: Problem, name: str, values: list[Expr]) -> Problem:
    """The name takes each value in turn. New Booleans say which: at most one is true, and none for the first."""
    switches, value = {}, values[0]
    for number, other in enumerate(values[1:], 2):
        label = f"{name}.case{number}"
        while label in problem.variables or label in problem.definitions:
            label += "'"
        switches[label] = variable(label, True)
        value = apply("ite", switches[label], other, value)
    apart = [Statement("support", apply("not", apply("and", *pair))) for pair in combinations(switches.values(), 2)]
    problem = replace(problem, variables={**problem.variables, **switches}, statements=(*problem.statements, *apart))
    return problem.defining({name: value})
