"""A problem as it was stated: variables, definitions, a support, weights, evidence, queries and means."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.integration.formula.expressions import Expr, expect, substitute

Role = Literal["support", "weight", "given", "query", "mean"]


@dataclass(frozen=True)
class Statement:
    role: Role
    expr: Expr
    line: int | None = None

    def __post_init__(self) -> None:
        subject = {"support": "a constraint", "given": "evidence"}.get(self.role, f"a {self.role}")
        expect(self.expr, self.role not in ("weight", "mean"), subject)


@dataclass(frozen=True, repr=False)
class Problem:
    """A weighted model integration problem, as `read_problem` returns it.

    The support and the evidence are conjoined, and the weights multiplied. `read_as` says in one line what was read.
    """

    variables: Mapping[str, Expr]
    statements: tuple[Statement, ...]
    file: str | None = None
    declared_at: Mapping[str, int] = field(default_factory=dict)
    definitions: Mapping[str, Expr] = field(default_factory=dict)
    """What each defined name stands for. The statements hold these expressions, and not the names."""
    language: str = "formula text"

    def __repr__(self) -> str:
        return f"<Problem: {self.read_as}>"

    @property
    def read_as(self) -> str:
        kinds = Counter(expr.op for expr in self.variables.values())
        roles = Counter(statement.role for statement in self.statements)
        known = {"real": kinds["real"], "Boolean": kinds["bool"], "definition": len(self.definitions)}
        parts = [counted(count, noun) for noun, count in known.items() if count] or ["no variables"]
        parts.append("a weight" if roles["weight"] else "no weight")
        if roles["given"]:
            parts.append("evidence")
        if roles["query"]:
            parts.append("1 query" if roles["query"] == 1 else f"{roles['query']:,} queries")
        if roles["mean"]:
            parts.append(counted(roles["mean"], "mean"))
        return f"{self.language}; {', '.join(parts)}"

    def stated(self, *roles: Role) -> list[Expr]:
        return [statement.expr for statement in self.statements if statement.role in roles]

    def defining(self, values: Mapping[str, Expr]) -> "Problem":
        """The problem in which these names are no longer variables, but stand for expressions in the others."""
        done: dict[Expr, Expr] = {}
        return replace(
            self,
            variables={name: expr for name, expr in self.variables.items() if name not in values},
            statements=tuple(replace(each, expr=substitute(each.expr, values, done)) for each in self.statements),
            definitions={name: substitute(expr, values, done) for name, expr in self.definitions.items()} | {**values},
        )

    def check_kinds(self, part: "Problem") -> None:
        """Refuse a part that declares one of this problem's names as something else."""
        for name, declared in part.variables.items():
            known = self.variables.get(name) or self.definitions.get(name)
            if known and known.is_formula != declared.is_formula:
                cause = f"{name} is a real in one file and a Boolean in another"
                raise InputError(cause, part.file, part.declared_at.get(name))
