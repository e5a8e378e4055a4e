"""A problem as it was stated: variables, a support, weights, evidence and queries."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from liftlab.core.errors import InputError
from liftlab.core.integration.formula.expressions import Expr, expect

Role = Literal["support", "weight", "given", "query"]


@dataclass(frozen=True)
class Statement:
    role: Role
    expr: Expr
    line: int | None = None

    def __post_init__(self) -> None:
        subject = {"support": "a constraint", "given": "evidence"}.get(self.role, f"a {self.role}")
        expect(self.expr, self.role != "weight", subject)


@dataclass(frozen=True)
class Problem:
    """The support and the evidence are conjoined, and the weights multiplied."""

    variables: Mapping[str, Expr]
    statements: tuple[Statement, ...]
    file: str | None = None
    declared_at: Mapping[str, int] = field(default_factory=dict)

    def stated(self, *roles: Role) -> list[Expr]:
        return [statement.expr for statement in self.statements if statement.role in roles]

    def joined(self, part: "Problem", role: Role) -> "Problem":
        """Add a weight, evidence or a query. Only a weight brings new variables."""
        for name, declared in part.variables.items():
            if name in self.variables and self.variables[name].op != declared.op:
                cause = f"{name} is a real in one file and a Boolean in another"
                raise InputError(cause, part.file, part.declared_at.get(name))
        variables = {**self.variables, **part.variables} if role == "weight" else self.variables
        return replace(self, variables=variables, statements=self.statements + part.statements)
