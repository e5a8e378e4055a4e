"""What `wmi` returns."""

from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from typing import Literal

from liftlab.core.integration.formats.writing import to_text
from liftlab.core.integration.formula.model import Factor
from liftlab.core.integration.formula.rationals import WIDE, exp_text

Method = Literal["auto", "exact", "recoin", "recoin-poster", "sampling"]
STATUSES = {
    "converged": "its compensation converged",
    "oscillating": "its compensation OSCILLATES: try more damping",
    "not converged": "its compensation did NOT converge",
}


@dataclass(frozen=True)
class Clause:
    text: str
    line: int | None

    @classmethod
    def of(cls, factor: Factor) -> "Clause":
        return cls(to_text(factor.written, 400), factor.line)


@dataclass(frozen=True)
class Integral:
    """Z, and the probability of each query given the evidence."""

    method: Method
    """The one that gave the answer, which is never "auto"."""
    z: float | None
    """None if it is too large or too small for a float: see `ln_z`."""
    ln_z: float | None
    """None unless Z is positive."""
    queries: tuple[str, ...]
    probabilities: tuple[float, ...]
    z_fraction: str | None = None
    probability_fractions: tuple[str, ...] | None = None
    density: bool | None = True
    """False if the weight goes negative, so that the probabilities are only ratios. None if that is undecided."""
    conflict: tuple[Clause, ...] = ()
    """If Z is 0 because the constraints leave no volume, some that are enough for that."""
    status: str | None = None
    """Of ReCoIn: "converged", "oscillating" or "not converged"."""
    removed_edges: tuple[tuple[str, str], ...] = ()
    z_error: float | None = None
    probability_errors: tuple[float, ...] | None = None
    """The standard errors of sampling. That of Z is relative."""
    reason: str | None = None
    """Why the answer is not exact, if it was meant to be."""

    @property
    def exact(self) -> bool:
        return self.z_fraction is not None

    @property
    def z_text(self) -> str:
        """Z to six digits, however large or small."""
        if self.z is not None:
            return f"{self.z:.6g}"
        if self.z_fraction is None:
            return exp_text(self.ln_z or 0)
        return f"{reduce(WIDE.divide, map(Decimal, self.z_fraction.split('/'))):.5e}"

    def answers(self) -> list[tuple[str, float, str | None, float | None]]:
        """Each query with its probability and, where there is one, its fraction and its standard error."""
        nothing = [None] * len(self.queries)
        fractions, errors = self.probability_fractions or nothing, self.probability_errors or nothing
        return list(zip(self.queries, self.probabilities, fractions, errors, strict=True))

    def asked(self, query: str) -> str:
        return f"Z({query}) / Z" if self.density is False else f"Pr({query})"

    @property
    def z_spread(self) -> float | None:
        """The standard error of Z, in its own units."""
        return self.z_error and self.z and self.z_error * self.z

    def remarks(self) -> list[str]:
        """Sentences that say what kind of answer this is."""
        if self.exact:
            lines = ["These constraints conflict, and leave no volume:" if self.conflict else "The answer is exact."]
        elif self.method == "sampling":
            lines = ["This is an estimate by rejection sampling, ± one standard error."]
        else:
            edges = f"{len(self.removed_edges)} edge{'s' * (len(self.removed_edges) != 1)}"
            rule = " with the poster's rule, which leaves Z uncorrected" * (self.method == "recoin-poster")
            lines = [f"This is an estimate by ReCoIn{rule}. It removed {edges}, and {STATUSES[self.status or '']}."]
        if self.reason:
            lines.append(f"Why not exact: {self.reason.rstrip('.')}.")
        if self.density is False:
            lines.append("The weight is negative in places, so it is no density, and ratios are not probabilities.")
        elif self.density is None:
            lines.append("The weight was not proved non-negative. The ratios are probabilities only if it is.")
        return lines

    def to_dict(self) -> dict[str, object]:
        plain = {key: list(value) if isinstance(value, tuple) else value for key, value in vars(self).items()}
        return plain | {
            "exact": self.exact,
            "conflict": [clause.text for clause in self.conflict],
            "removed_edges": [list(edge) for edge in self.removed_edges],
        }
