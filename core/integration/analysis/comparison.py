"""The estimates beside the exact answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.marginals import Marginal, mean_error
from liftlab.core.integration.methods import exact
from liftlab.core.integration.methods.request import Request, subjects
from liftlab.core.integration.quantity import Quantity, exponential, ln
from liftlab.core.integration.recoin.options import Options, RuleName
from liftlab.core.integration.recoin.run import Recoin

Levels = Mapping[str, Floats]
"""Some variables' exact probabilities below each of the levels."""

EXACT, NONE, POSTER, CORRECTED, SAMPLING = "exact", "no compensation", "original rule", "corrected rule", "sampling"


@dataclass(frozen=True)
class Outcome:
    """What one method found. The exact one has only as much as its budget bought."""

    z: Quantity | None
    query: Quantity | None
    """The first."""
    marginals: Mapping[str, Marginal]
    error: float | None = None
    """The `mean_error` of the marginals, if any exact ones are known."""
    errors_by_iteration: tuple[float, ...] = ()
    """Before the corrected rule recovers the edges."""
    status: str = ""

    @property
    def ln_z(self) -> float | None:
        return ln(self.z.number) if self.z else None

    @property
    def probability(self) -> float | None:
        return self.query.value if self.query else None

    @property
    def levels(self) -> Levels:
        return {name: marginal.below for name, marginal in self.marginals.items()}


@dataclass(frozen=True, repr=False)
class Contest:
    """The exact answer, and the estimates by their labels."""

    truth: Outcome
    estimates: Mapping[str, Outcome]
    refusal: str = ""
    """Why sampling is missing, if it is."""

    def verdict(self, label: str) -> str:
        """How one of ReCoIn's entries compares with the exact values or, where they are missing, the sampled ones."""
        entry, sampled = self.estimates[label], self.estimates.get(SAMPLING, self.truth)
        pairs = {"Z": (entry.z, self.truth.z or sampled.z), "Pr": (entry.query, self.truth.query or sampled.query)}
        if label == SAMPLING or not pairs["Z"][1]:
            return "" if label == SAMPLING else "unchecked"
        misses = {name: own.miss(truth) for name, (own, truth) in pairs.items() if own and truth}
        return "; ".join(f"{name} is {miss}" for name, miss in misses.items() if miss) or "agrees"

    def table(self) -> dict[str, list[object]]:
        """Columns that `pandas.DataFrame` takes, with a row for each method."""
        entries = {EXACT: self.truth, **self.estimates}
        return {
            "method": [*entries],
            "ln_z": [entry.ln_z for entry in entries.values()],
            "probability": [entry.probability for entry in entries.values()],
            "error": [entry.error for entry in entries.values()],
            "verdict": ["", *map(self.verdict, self.estimates)],
        }

    def __repr__(self) -> str:
        values = [
            f"{label} {each.z.text(0)}" for label, each in {EXACT: self.truth, **self.estimates}.items() if each.z
        ]
        return f"<Contest: Z by method: {', '.join(values)}>"


def first_query_only(model: Model) -> Model:
    return replace(model, queries=model.queries[:1], means=())


def contestants(options: Options) -> dict[str, Options]:
    corrected = replace(options, rule="recoin")
    plain = replace(corrected, literals=0, damping=0, thresholds={}, iterations=0)
    return {NONE: plain, POSTER: replace(options, rule="recoin-poster"), CORRECTED: corrected}


def truth(model: Model, names: Iterable[str], work: float = float("inf")) -> Outcome:
    """For a density with a positive Z."""
    found = exact.attempt(first_query_only(model), Request(marginals=tuple(names)), work)
    z, query, *_ = (*found.quantities, None, None)
    return Outcome(z, query, found.marginals)


def _error(run: Recoin, beliefs: Mapping[str, Floats], levels: Levels) -> float:
    return mean_error({name: run.tables.below(name, beliefs[name]) for name in levels}, levels)


def z_of(rule: RuleName, ln_z: float) -> Quantity:
    return Quantity("z", "", rule, exponential(ln_z))


def of_recoin(run: Recoin, levels: Levels) -> Outcome:
    fit, rule, model = run.fit, run.options.rule, run.model
    query = (
        Quantity(*subjects(model)[1], rule, Decimal(run.probability(model.queries[0])[0])) if model.queries else None
    )
    return Outcome(
        z_of(rule, fit.ln_z),
        query,
        {name: run.marginal(name) for name in fit.beliefs},
        _error(run, fit.beliefs, levels) if levels else None,
        tuple(_error(run, iteration.beliefs, levels) for iteration in fit.iterations if levels),
        fit.status,
    )


def of_sampling(sampled: Integral, levels: Levels) -> Outcome:
    error = mean_error({name: sampled.marginals[name].below for name in levels}, levels) if levels else None
    return Outcome(sampled.quantities[0], sampled.quantities[1] if sampled.queries else None, sampled.marginals, error)


def against_k(
    model: Model, options: Options, sizes: Iterable[int], levels: Levels, proved_density: bool = True
) -> list[tuple[float, float | None]]:
    """The estimate of ln Z and the error of the marginals for each K, with the rule's own thresholds."""
    runs = (Recoin(model, replace(options, literals=size, thresholds={}), proved_density) for size in sizes)
    return [(run.fit.ln_z, _error(run, run.fit.beliefs, levels) if levels else None) for run in runs]


def checked(z: Quantity, check: Integral | None) -> str:
    """ReCoIn's Z in a sentence, with the exact or sampled one beside it."""
    if not check:
        return f"Z {z.text()} by ReCoIn, and nothing checks it."
    other = check.quantities[0]
    beside = f"exactly, {other.digits}" if other.basis == "exact" else f"by sampling, {other.range_text}"
    return f"Z {z.text()} ({beside})" + (f", which is {miss}." if (miss := z.miss(other)) else ".")


def cut_error(model: Model, options: Options, ln_z: float, proved_density: bool = True) -> float:
    """How far ReCoIn's ln Z is from the true one."""
    return abs(Recoin(replace(model, queries=()), options, proved_density).fit.ln_z - ln_z)
