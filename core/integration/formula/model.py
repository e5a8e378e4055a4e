"""A problem as the solvers take it: a product of factors, each on a few variables, inside a box."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq

from liftlab.core.errors import InputError
from liftlab.core.integration.formula.bounds import Ends, propagate
from liftlab.core.integration.formula.expressions import COMPARISONS, Expr, apply, constant, names, nodes
from liftlab.core.integration.formula.linear import BOOLEAN_AXIS, Lowering
from liftlab.core.integration.formula.problem import Problem, Role, Statement
from liftlab.core.integration.formula.rationals import ONE, ZERO
from liftlab.core.limits import FORMULA_SIZE

Range = tuple[fmpq, fmpq]
Scope = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Factor:
    """A top-level conjunct of a formula, or a factor of the weight."""

    role: Role
    written: Expr
    lowered: Expr
    scope: Scope
    """Its variables, in the order of their declaration."""
    line: int | None = None


@dataclass(frozen=True)
class Query:
    whole: Factor
    holds: tuple[Factor, ...]
    fails: tuple[Factor, ...]
    """The conjuncts of the query, and those of its negation."""


@dataclass(frozen=True)
class Model:
    box: Mapping[str, Range]
    """Every variable's range. The support has no volume outside it."""
    booleans: frozenset[str]
    factors: tuple[Factor, ...]
    queries: tuple[Query, ...] = ()
    is_empty: bool = False
    """The support is already known to have no volume, and the box means nothing."""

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
        return replace(self, factors=(*self.factors, *factors), queries=())


def compile_problem(problem: Problem) -> Model:
    """Split, lower and bound the problem. An unbounded variable is refused."""
    lower = Lowering()
    lower.prepare(*(statement.expr for statement in problem.statements))
    place = {name: index for index, name in enumerate(problem.variables)}

    def factor(statement: Statement, expr: Expr) -> Factor:
        return Factor(
            statement.role, expr, lower(expr), tuple(sorted(names(expr), key=place.__getitem__)), statement.line
        )

    def split(statement: Statement, expr: Expr) -> tuple[Factor, ...]:
        return tuple(factor(statement, part) for part in (conjuncts if expr.is_formula else multiplicands)(expr))

    factors, queries = list[Factor](), list[Query]()
    for statement in problem.statements:
        expr = statement.expr
        if statement.role == "query":
            queries.append(Query(factor(statement, expr), split(statement, expr), split(statement, apply("not", expr))))
        else:
            factors += split(statement, expr)
    booleans = frozenset(name for name, expr in problem.variables.items() if expr.is_formula)
    box = _box(problem, [factor for factor in factors if factor.role != "weight"], booleans)
    return Model(box or dict.fromkeys(place, (ZERO, ONE)), booleans, tuple(factors), tuple(queries), box is None)


def conjuncts(formula: Expr) -> Iterator[Expr]:
    """The parts of a conjunction, also under negations. A range such as 0 <= x <= 7 stays whole."""
    seen = set()
    stack = [(formula, True)]
    while stack:
        item = node, holds = stack.pop()
        if item in seen:
            continue
        seen.add(item)
        if node.op == "not":
            stack.append((node.args[0], not holds))
        elif node.op == ("and" if holds else "or") and not _is_range(node):
            stack += [(arg, holds) for arg in reversed(node.args)]
        elif node.op == "->" and not holds:
            stack += [(node.args[1], False), (node.args[0], True)]
        else:
            yield node if holds else apply("not", node)


def _is_range(node: Expr) -> bool:
    return len(node.args) == 2 and all(arg.op in COMPARISONS for arg in node.args) and len(names(node)) == 1


def multiplicands(term: Expr) -> Iterator[Expr]:
    """The factors of a product, also under powers. One that is shared comes once, with its exponent."""
    times = {term: 1}
    for node in sorted(nodes(term), key=lambda node: -node.depth) if term.op in ("*", "^") else [term]:
        if node in times and node.op in ("*", "^") and not _is_scaled(node):
            count = times.pop(node) * (node.value if node.op == "^" else 1)
            for arg in node.args:
                times[arg] = times.get(arg, 0) + count
    for node, count in times.items():
        yield node if count == 1 else apply("^", node, constant(count))


def _is_scaled(node: Expr) -> bool:
    """Such as 0.1 * (x + y)^2, which reads better in one piece."""
    if node.op == "^":
        return node.args[0].op != "*"
    last = node.args[-1].args[0] if node.args[-1].op == "^" else node.args[-1]
    return len(node.args) == 2 and node.args[0].op == "number" and last.op not in ("*", "^")


def _box(problem: Problem, clauses: list[Factor], booleans: frozenset[str]) -> dict[str, Range] | None:
    known: Ends = {(name, direction): BOOLEAN_AXIS[1] for name in booleans for direction in (1, -1)}
    ends = propagate([(clause.scope, clause.lowered) for clause in clauses], known)
    if ends is None:
        return None
    if missing := [(name, way) for name in problem.variables for way in (1, -1) if (name, way) not in ends]:
        from liftlab.core.integration.formula.logic import extremes

        if (found := extremes([clause.lowered for clause in clauses], missing)) is None:
            return None
        ends |= found
        for name, direction in missing:
            if (name, direction) not in ends:
                cause = f"{name} is unbounded: the constraints give it no {'upper' if direction > 0 else 'lower'} bound"
                raise InputError(cause, problem.file, problem.declared_at.get(name))
    box = {name: BOOLEAN_AXIS if name in booleans else (-ends[name, -1], ends[name, 1]) for name in problem.variables}
    return box if all(low < high for low, high in box.values()) else None
