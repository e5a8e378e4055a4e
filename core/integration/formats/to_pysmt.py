"""A problem as PySMT formulas."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from liftlab.core.errors import InputError
from liftlab.core.integration.formula.equations import observed
from liftlab.core.integration.formula.expressions import Expr, apply, bottom_up
from liftlab.core.integration.formula.problem import Problem

_MAKERS = {
    "and": "And",
    "or": "Or",
    "not": "Not",
    "->": "Implies",
    "<->": "Iff",
    "ite": "Ite",
    "<": "LT",
    "<=": "LE",
    "=": "Equals",
    ">=": "GE",
    ">": "GT",
    "+": "Plus",
    "*": "Times",
}


@dataclass(frozen=True)
class Formulas:
    """A problem in PySMT's terms. Z ranges over all the `variables`, also those that no formula mentions."""

    variables: tuple[Any, ...]
    support: Any
    weight: Any
    queries: tuple[Any, ...]
    means: tuple[Any, ...]


def to_pysmt(problem: Problem, environment: Any = None) -> Formulas:
    """Hand a problem to PySMT, and so to the solvers that build on it.

    The evidence joins the support. Definitions and observed values are put in wherever they are used.

    Parameters
    ----------
    problem : Problem
        From `read_problem`.
    environment : pysmt.environment.Environment, optional
        By default PySMT's global one.

    Returns
    -------
    Formulas
        With `variables`, `support`, `weight`, `queries` and `means`.

    Raises
    ------
    InputError
        For `exp`, which PySMT lacks, and for a name that has another type in the environment.

    Examples
    --------
    >>> from liftlab.core import read_problem, to_pysmt
    >>> formulas = to_pysmt(read_problem("0 <= speed <= 1; weight 2 * speed"))
    >>> formulas.support, formulas.weight
    (((0.0 <= speed) & (speed <= 1.0)), (2.0 * speed))
    """
    from pysmt.environment import get_env
    from pysmt.exceptions import PysmtTypeError
    from pysmt.typing import BOOL, REAL

    if not isinstance(problem, Problem):
        raise InputError(f"to_pysmt takes what read_problem returns, not {type(problem).__name__}")
    make = (environment or get_env()).formula_manager
    done: dict[Expr, Any] = {}

    def visit(node: Expr, args: list[Any]) -> Any:
        match node.op:
            case "real" | "bool":
                try:
                    return make.Symbol(node.value, BOOL if node.is_formula else REAL)
                except PysmtTypeError:
                    raise InputError(f"{node.value} already has another type in PySMT's environment") from None
            case "number":
                return make.Real(Fraction(int(node.value.p), int(node.value.q)))
            case "truth":
                return make.Bool(node.value)
            case "^":
                return make.Pow(args[0], make.Real(node.value))
            case "abs":
                return make.Ite(make.LT(args[0], make.Real(0)), make.Minus(make.Real(0), args[0]), args[0])
            case "exp":
                raise InputError("PySMT has no exp")
        return getattr(make, _MAKERS[node.op])(*args)

    def converted(*exprs: Expr) -> tuple[Any, ...]:
        return tuple(bottom_up(expr, visit, done) for expr in exprs)

    problem, _ = observed(problem)
    support, weight = converted(
        apply("and", *problem.stated("support", "given")), apply("*", *problem.stated("weight"))
    )
    queries, means = converted(*problem.stated("query")), converted(*problem.stated("mean"))
    return Formulas(converted(*problem.variables.values()), support, weight, queries, means)
