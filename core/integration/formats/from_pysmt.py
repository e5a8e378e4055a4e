"""Read PySMT formulas, from any environment."""

from typing import Any

from flint import fmpq
from pysmt import operators

from liftlab.core.errors import InputError
from liftlab.core.integration.formula.expressions import FALSE, TRUE, Expr, Recursion, apply, constant, unwind, variable
from liftlab.core.integration.formula.problem import Problem, Role, Statement

_OPERATORS = {
    operators.AND: "and",
    operators.OR: "or",
    operators.NOT: "not",
    operators.IMPLIES: "->",
    operators.IFF: "<->",
    operators.ITE: "ite",
    operators.LE: "<=",
    operators.LT: "<",
    operators.EQUALS: "=",
    operators.PLUS: "+",
    operators.MINUS: "-",
    operators.TIMES: "*",
    operators.DIV: "/",
    operators.POW: "^",
    operators.TOREAL: "+",
}


def read_pysmt(formula: Any, role: Role = "support") -> Problem:
    """The variables are those that the formula mentions."""
    variables: dict[str, Expr] = {}
    done: dict[object, Expr] = {}

    def convert(node: Any) -> Recursion[Expr]:
        if node in done:
            return done[node]
        if node.is_symbol():
            name, sort = node.symbol_name(), node.symbol_type()
            if not (sort.is_real_type() or sort.is_bool_type()):
                raise InputError(f"{name} has the sort {sort}, and only Real and Bool are supported")
            done[node] = variables[name] = variable(name, sort.is_bool_type())
        elif node.is_bool_constant():
            done[node] = TRUE if node.constant_value() else FALSE
        elif node.is_real_constant() or node.is_int_constant():
            value = node.constant_value()
            done[node] = constant(fmpq(int(value.numerator), int(value.denominator)))
        elif node.node_type() in _OPERATORS:
            args = []
            for arg in node.args():
                args.append((yield convert(arg)))
            done[node] = apply(_OPERATORS[node.node_type()], *args)
        else:
            raise InputError(f"the operator {operators.op_to_str(node.node_type())} is not supported")
        return done[node]

    statement = Statement(role, unwind(convert(formula)))
    return Problem(variables, (statement,), language="PySMT formulas")
