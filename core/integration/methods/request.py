"""What every method is given, and the parts of an answer that they all make alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Real

from liftlab.core.errors import InputError
from liftlab.core.integration.answer import Clause, Integral
from liftlab.core.integration.formats.writing import to_text
from liftlab.core.integration.formula.model import Factor, Model
from liftlab.core.integration.formula.rationals import ZERO
from liftlab.core.integration.methods import METHODS
from liftlab.core.integration.quantity import Kind, Quantity
from liftlab.core.integration.recoin.options import Options
from liftlab.core.limits import SAMPLES

LISTED_CLAUSES = 8


@dataclass(frozen=True)
class Request:
    method: str = "auto"
    options: Options = field(default_factory=Options)
    """ReCoIn's, and the seed."""
    samples: int | None = None
    """The number of particles, in place of as many as narrow intervals need."""
    marginals: tuple[str, ...] = ()
    """Those that must be found. A method may add others that cost it nothing."""
    check: Integral | None = None
    """The answer of auto, if it is known already."""

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"the method must be one of {', '.join(METHODS)}")
        if self.samples is not None:
            if not isinstance(self.samples, Real) or not self.samples >= 1:
                raise InputError("the number of samples must be at least 1")
            SAMPLES.check(self.samples, "Sampling")


def subjects(model: Model) -> list[tuple[Kind, str]]:
    """What is asked: Z, then each query and each mean."""
    asked: list[tuple[Kind, Factor]] = [("query", query.whole) for query in model.queries]
    asked += [("mean", mean) for mean in model.means]
    return [("z", ""), *((kind, to_text(factor.stated or factor.written, 400)) for kind, factor in asked)]


def answer(model: Model, quantities: Sequence[Quantity], density: bool | None) -> Integral:
    return Integral(tuple(quantities), model.read_as, model.remarks, density)


def clause_list(clauses: Sequence[Factor]) -> str:
    texts = [Clause.of(clause).text for clause in clauses[:LISTED_CLAUSES]]
    return "; ".join([*texts, "…"] if len(clauses) > LISTED_CLAUSES else texts)


def zero(model: Model, request: Request, clauses: Sequence[Factor], density: bool | None = True) -> Integral:
    """The answer Z = 0, because these clauses conflict. Nothing else can be asked then."""
    if model.queries or model.means or request.marginals:
        if any(clause.role == "given" for clause in clauses):
            cause = f"the evidence has measure zero, since these leave no volume together: {clause_list(clauses)}"
        elif clauses:
            cause = f"these leave no volume together: {clause_list(clauses)}"
        else:
            cause = "the weight integrates to nothing"
        lost = "a query has no probability" if model.queries else "there is no distribution"
        raise InputError(" ".join([f"Z is zero, so {lost}: {cause}" + "." * bool(model.remarks), *model.remarks]))
    z = Quantity.exact("z", "", ZERO)
    return Integral((z,), model.read_as, model.remarks, density, tuple(map(Clause.of, clauses)))
