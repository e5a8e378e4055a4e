"""What `wmi` returns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from liftlab.core.base.wording import counted
from liftlab.core.integration.formats.writing import to_text
from liftlab.core.integration.formula.model import Factor
from liftlab.core.integration.formula.problem import Problem
from liftlab.core.integration.formula.rationals import WIDE
from liftlab.core.integration.marginals import Marginal
from liftlab.core.integration.quantity import Basis, Kind, Quantity, ln
from liftlab.core.integration.recoin.options import Options

STATUSES = {
    "converged": "its compensation converged",
    "oscillating": "its compensation OSCILLATES: try more damping",
    "not converged": "its compensation did NOT converge",
}
MOST_NAMED = 3


@dataclass(frozen=True)
class Clause:
    text: str
    line: int | None

    @classmethod
    def of(cls, factor: Factor) -> "Clause":
        return cls(to_text(factor.written, 400), factor.line)


@dataclass(frozen=True, repr=False)
class Integral:
    """Z, the probability of each query given the evidence, and the mean of each term.

    Attributes
    ----------
    z, ln_z, probabilities, means
        The values. `z` is None if it is outside the range of floats, and `ln_z` unless Z is positive.
    z_interval, ln_z_interval, probability_intervals, mean_intervals
        95 % intervals, each a point where that value is exact. ReCoIn's values have none.
    exact, z_fraction, probability_fractions, mean_fractions
        Whether every value is exact, and if so the fractions as text, in lowest terms.
    quantities
        Z, the queries and the means, each with its own `basis`, `value`, `interval` and `fraction`.
    check
        Beside an answer of ReCoIn, the exact or sampled one. `disagreements` says where they differ.
    marginals, draws
        What the options of those names asked for.
    """

    quantities: tuple[Quantity, ...]
    read_as: str = ""
    notes: tuple[str, ...] = ()
    """On lines of the problem that are valid, but probably not what was meant."""
    density: bool | None = True
    """False if the weight goes negative, so that the probabilities are only ratios. None if that is undecided."""
    conflict: tuple[Clause, ...] = ()
    """If Z is 0 because the constraints leave no volume, some that are enough for that."""
    reason: str | None = None
    """Why the answer is not exact, if it was meant to be. Under ReCoIn, why it has no check."""
    particles: int = 0
    is_final: bool = True
    """False while sampling is still narrowing the intervals."""
    status: str | None = None
    """Of ReCoIn: "converged", "oscillating" or "not converged"."""
    removed_edges: tuple[tuple[str, str], ...] = ()
    check: "Integral | None" = None
    marginals: Mapping[str, Marginal] = field(default_factory=dict, compare=False)
    draws: Mapping[str, NDArray[Any]] = field(default_factory=dict, compare=False)
    problem: Problem | None = field(default=None, compare=False)
    options: Options = field(default_factory=Options, compare=False)
    """What `wmi` was given."""

    def _of(self, kind: Kind) -> list[Quantity]:
        return [quantity for quantity in self.quantities if quantity.kind == kind]

    def _fractions(self, kind: Kind) -> tuple[str, ...] | None:
        return tuple(quantity.fraction or "" for quantity in self._of(kind)) if self.exact else None

    @property
    def method(self) -> Basis:
        """That of the first value that is not exact. It is never "auto"."""
        return next((each.basis for each in self.quantities if each.basis != "exact"), "exact")

    @property
    def exact(self) -> bool:
        return self.method == "exact"

    @property
    def z(self) -> float | None:
        return self.quantities[0].value

    @property
    def z_text(self) -> str:
        """Z, however large or small, to the digits that are known."""
        return self.quantities[0].digits

    @property
    def z_fraction(self) -> str | None:
        return self.quantities[0].fraction if self.exact else None

    @property
    def z_interval(self) -> tuple[float, float] | None:
        return self.quantities[0].interval

    @property
    def z_error(self) -> float | None:
        """The standard error of sampling, relative to Z."""
        z = self.quantities[0]
        return float(WIDE.divide(z.error, WIDE.abs(z.number))) if z.error is not None and z.number else None

    @property
    def ln_z(self) -> float | None:
        return ln(self.quantities[0].number)

    @property
    def ln_z_interval(self) -> tuple[float, float] | None:
        low, high = map(ln, ends) if (ends := self.quantities[0].ends) else (None, None)
        return None if low is None or high is None else (low, high)

    @property
    def queries(self) -> tuple[str, ...]:
        return tuple(query.subject for query in self._of("query"))

    @property
    def probabilities(self) -> tuple[float, ...]:
        return tuple(float(query.number) for query in self._of("query"))

    @property
    def probability_fractions(self) -> tuple[str, ...] | None:
        return self._fractions("query")

    @property
    def probability_intervals(self) -> tuple[tuple[float, float] | None, ...]:
        return tuple(query.interval for query in self._of("query"))

    @property
    def probability_errors(self) -> tuple[float, ...] | None:
        """The standard errors of sampling."""
        return tuple(float(query.error or 0) for query in self._of("query")) if self.method == "sampling" else None

    @property
    def means(self) -> tuple[float | None, ...]:
        return tuple(mean.value for mean in self._of("mean"))

    @property
    def mean_fractions(self) -> tuple[str, ...] | None:
        return self._fractions("mean")

    @property
    def mean_intervals(self) -> tuple[tuple[float, float] | None, ...]:
        return tuple(mean.interval for mean in self._of("mean"))

    def asked(self, subject: str, kind: Kind = "query") -> str:
        """What a quantity is called."""
        if kind == "query":
            return f"Z({subject}) / Z" if self.density is False else f"Pr({subject})"
        return f"E[{subject}]" if kind == "mean" else "Z"

    @property
    def labels(self) -> list[str]:
        return [self.asked(quantity.subject, quantity.kind) for quantity in self.quantities]

    def short_labels(self, width: int) -> list[str]:
        """A long subject loses its middle, and gets its number so that no two are alike."""
        labels, half = [], width // 2
        for number, each in enumerate(self.quantities):
            if len(each.subject) > width:
                labels.append(f"{number}: {self.asked(f'{each.subject[:half]}…{each.subject[-half:]}', each.kind)}")
            else:
                labels.append(self.asked(each.subject, each.kind))
        return labels

    @property
    def disagreements(self) -> tuple[str, ...]:
        """Each value of ReCoIn that its check contradicts, such as "Z is 11 % too low"."""
        pairs = zip(self.short_labels(30), self.quantities, self.check.quantities if self.check else (), strict=False)
        misses = ((label, own.miss(truth)) for label, own, truth in pairs if own.basis != truth.basis)
        return tuple(f"{label} is {miss}" for label, miss in misses if miss)

    def verdict(self) -> str:
        """For an answer of ReCoIn, how it compares with its check."""
        if not self.check:
            return f"Nothing checks it, so it may be far off: {(self.reason or 'the check was stopped').rstrip('.')}."
        other = "the exact answer" if self.check.exact else "sampling"
        if not (misses := self.disagreements):
            return f"It agrees with {other}: Z to within 5 %" + ", and probabilities to 0.02" * bool(self.queries) + "."
        more = f"; and {len(misses) - MOST_NAMED} more" if len(misses) > MOST_NAMED else ""
        return f"It DISAGREES with {other}: {'; '.join(misses[:MOST_NAMED])}{more}."

    def remarks(self) -> list[str]:
        """Sentences that say what kind of answer this is."""
        if self.exact:
            lines = ["These constraints conflict, and leave no volume:" if self.conflict else "The answer is exact."]
        elif self.method == "sampling":
            lines = [f"This is an estimate by sampling, with {self.particles:,} particles and 95 % intervals."]
            if self.reason:
                lines.append(f"Why not exact: {self.reason.rstrip('.')}.")
        else:
            rule = " with the original rule, which leaves Z uncorrected" if self.method == "recoin-poster" else ""
            run = f"It removed {counted(len(self.removed_edges), 'edge')}, and {STATUSES[self.status or '']}."
            lines = [f"This is an estimate by ReCoIn{rule}. {run}", self.verdict()]
        if not (self.check or self).is_final:
            lines.append("Sampling was stopped early, so its intervals are wider than they would have become.")
        if self.density is False:
            lines.append("The weight is negative in places, so it is no density, and ratios are not probabilities.")
        elif self.density is None:
            lines.append("The weight was not proved non-negative. The ratios are probabilities only if it is.")
        return lines

    def summary(self, count: int = MOST_NAMED) -> str:
        """The first values, on one line."""
        labels = self.short_labels(30)
        values = [f"{label} {each.text(30)}" for label, each in zip(labels, self.quantities[:count], strict=False)]
        return ", ".join(values) + (f" and {len(labels) - count} more" if len(labels) > count else "")

    def __repr__(self) -> str:
        verdict = f", which {'DISAGREES' if self.disagreements else 'agrees'} with its check" if self.check else ""
        return f"<Integral: {self.summary()}; {'exact' if self.exact else f'by {self.method}'}{verdict}>"

    def table(self) -> dict[str, list[object]]:
        """Columns that `pandas.DataFrame` takes, with a row for Z, each query and each mean."""
        intervals = [quantity.interval or (None, None) for quantity in self.quantities]
        return {
            "quantity": [*self.labels],
            "value": [quantity.value for quantity in self.quantities],
            "low": [low for low, _ in intervals],
            "high": [high for _, high in intervals],
            "basis": [quantity.basis for quantity in self.quantities],
            "fraction": [quantity.fraction for quantity in self.quantities],
        }

    def to_dict(self) -> dict[str, object]:
        """What `liftlab wmi --json` prints."""
        table = self.table()
        return {key: _listed(getattr(self, key)) for key in _KEYS} | {
            "quantities": [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)],
            "conflict": [clause.text for clause in self.conflict],
            "check": self.check and self.check.to_dict(),
            "marginals": {name: marginal.to_dict() for name, marginal in self.marginals.items()},
            "draws": {name: column.tolist() for name, column in self.draws.items()},
        }


_KEYS = (
    *("read_as", "method", "exact", "z", "z_fraction", "z_interval", "z_error", "ln_z", "ln_z_interval"),
    *("queries", "probabilities", "probability_fractions", "probability_intervals", "probability_errors"),
    *("means", "mean_fractions", "mean_intervals", "notes", "density", "reason", "particles"),
    *("status", "removed_edges", "disagreements"),
)


def _listed(value: object) -> object:
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return [_listed(item) for item in value] if isinstance(value, tuple) else value
