"""A problem as the solvers take it: a product of factors, each on a few variables, inside a box."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest

from flint import fmpq

from liftlab.core.errors import InputError
from liftlab.core.integration.formula.bounds import End, Ends, propagate, where_nonzero
from liftlab.core.integration.formula.equations import observed, void_equations
from liftlab.core.integration.formula.expressions import TRUE, Expr, apply, names
from liftlab.core.integration.formula.linear import BOOLEAN_AXIS
from liftlab.core.integration.formula.lowering import Lowering
from liftlab.core.integration.formula.problem import Problem, Role, Statement
from liftlab.core.integration.formula.rationals import ONE, ZERO
from liftlab.core.integration.formula.splitting import conjuncts, multiplicands
from liftlab.core.limits import FORMULA_SIZE

Range = tuple[fmpq, fmpq]
Scope = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Factor:
    """A top-level conjunct of a formula, a factor of the weight, or a term whose mean is asked for."""

    role: Role
    written: Expr
    lowered: Expr
    scope: Scope
    """Its variables, in the order of their declaration."""
    line: int | None = None
    stated: Expr | None = None
    """For a whole query or mean: what was written, before any observed value was put in."""


@dataclass(frozen=True)
class Query:
    whole: Factor
    holds: tuple[Factor, ...]
    fails: tuple[Factor, ...]
    """The conjuncts of the query, and those of its negation."""


@dataclass(frozen=True)
class Model:
    box: Mapping[str, Range]
    """Every variable's range. Outside it the support has no volume, or the weight is 0."""
    booleans: frozenset[str]
    factors: tuple[Factor, ...]
    queries: tuple[Query, ...] = ()
    is_empty: bool = False
    """The support is already known to have no volume, and the box means nothing."""
    means: tuple[Factor, ...] = ()
    observations: tuple[Factor, ...] = ()
    """The equations among the evidence. Each has taken one real out of the box, and put its value in."""
    remarks: tuple[str, ...] = ()
    """On what is valid, but probably not what was meant."""
    read_as: str = ""

    @property
    def is_polynomial(self) -> bool:
        return not any(factor.lowered.has_exp for factor in self.factors)

    @property
    def clauses(self) -> list[Factor]:
        return [factor for factor in self.factors if factor.role != "weight"]

    @property
    def weights(self) -> list[Factor]:
        return [factor for factor in self.factors if factor.role == "weight"]

    @cached_property
    def by_scope(self) -> dict[Scope, list[Factor]]:
        grouped: dict[Scope, list[Factor]] = {}
        for factor in self.factors:
            grouped.setdefault(factor.scope, []).append(factor)
        return grouped

    @cached_property
    def neighbours(self) -> dict[str, dict[str, None]]:
        """The primal graph, as ordered sets."""
        around: dict[str, dict[str, None]] = {name: {} for name in self.box}
        FORMULA_SIZE.check(sum(len(scope) ** 2 for scope in self.by_scope) // 4, "The primal graph")
        for scope in self.by_scope:
            for name in scope:
                around[name].update(dict.fromkeys(other for other in scope if other != name))
        return around

    @cached_property
    def edges(self) -> list[tuple[str, str]]:
        place = {name: index for index, name in enumerate(self.box)}
        return [(a, b) for a, around in self.neighbours.items() for b in around if place[a] < place[b]]

    def times(self, factors: Iterable[Factor]) -> "Model":
        return replace(self, factors=(*self.factors, *factors), queries=(), means=())

    def rewritten(self, lowered: Iterable[Expr]) -> "Model":
        """The product of other formulas and terms over the same box. It is for solvers, and not to be shown."""
        place = {name: index for index, name in enumerate(self.box)}
        factors = [
            Factor(
                "support" if each.is_formula else "weight",
                each,
                each,
                tuple(sorted(names(each), key=place.__getitem__)),
            )
            for each in lowered
        ]
        return Model(self.box, self.booleans, tuple(factors))


def compile_problem(stated: Problem) -> Model:
    """Put in the observed values, then split, lower and bound the problem. An unbounded variable is refused."""
    problem, equations = observed(stated)
    lower = Lowering()
    place = {name: index for index, name in enumerate(problem.variables)}

    def factor(statement: Statement, expr: Expr) -> Factor:
        return Factor(
            statement.role, expr, lower(expr), tuple(sorted(names(expr), key=place.__getitem__)), statement.line
        )

    def split(statement: Statement, expr: Expr) -> tuple[Factor, ...]:
        return tuple(factor(statement, part) for part in (conjuncts if expr.is_formula else multiplicands)(expr))

    factors, queries, means = list[Factor](), list[Query](), list[Factor]()
    for before, statement in zip_longest(stated.statements, problem.statements):
        expr = statement.expr
        if statement.role == "query":
            whole = replace(factor(statement, expr), stated=before.expr)
            queries.append(Query(whole, split(statement, expr), split(statement, apply("not", expr))))
        elif statement.role == "mean":
            means.append(replace(factor(statement, expr), stated=before.expr))
        else:
            factors += split(statement, expr)
    booleans = frozenset(name for name, expr in problem.variables.items() if expr.is_formula)
    box = _box(problem, factors, booleans)
    return Model(
        box or dict.fromkeys(place, (ZERO, ONE)),
        booleans,
        tuple(factors),
        tuple(queries),
        is_empty=box is None,
        means=tuple(means),
        observations=tuple(Factor("given", equation.expr, TRUE, (), equation.line) for equation in equations),
        remarks=tuple(void_equations(problem, lower)),
        read_as=stated.read_as,
    )


def _box(problem: Problem, factors: list[Factor], booleans: frozenset[str]) -> dict[str, Range] | None:
    """From the clauses and, for a variable that they leave open, from where the weight is not 0."""
    every: list[End] = [(name, direction) for name in problem.variables for direction in (1, -1)]
    clauses = [(factor.scope, factor.lowered) for factor in factors if factor.role != "weight"]
    ends: Ends | None = propagate(clauses, {end: BOOLEAN_AXIS[1] for end in every if end[0] in booleans})
    if ends is not None and len(ends) < len(every):
        weights = [(factor.scope, where_nonzero(factor.lowered)) for factor in factors if factor.role == "weight"]
        clauses += [(scope, formula) for scope, formula in weights if formula is not TRUE]
        tighter = propagate(clauses, ends)
        ends = None if tighter is None else tighter | ends
    if ends is None:
        return None
    if missing := [end for end in every if end not in ends]:
        from liftlab.core.integration.formula.logic import extremes

        if (found := extremes([formula for _, formula in clauses], missing)) is None:
            return None
        ends |= found
        for name, direction in missing:
            if (name, direction) not in ends:
                cause = f"{name} is unbounded: the constraints give it no {'upper' if direction > 0 else 'lower'} bound"
                raise InputError(cause, problem.file, problem.declared_at.get(name))
    box = {name: BOOLEAN_AXIS if name in booleans else (-ends[name, -1], ends[name, 1]) for name in problem.variables}
    return box if all(low < high for low, high in box.values()) else None
