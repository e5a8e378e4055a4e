"""The entry point `wmi`."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.formats.reading import Readable, read_problem
from liftlab.core.integration.formats.writing import name_text
from liftlab.core.integration.formula.checks import NEGATIVE, conflicting, is_density
from liftlab.core.integration.formula.model import Model, compile_problem
from liftlab.core.integration.methods import METHODS
from liftlab.core.integration.methods.request import Request, clause_list
from liftlab.core.integration.recoin.options import Options, Strategy
from liftlab.core.limits import SAMPLES

if TYPE_CHECKING:
    from liftlab.core.integration.recoin.run import Recoin


def wmi(
    problem: Readable,
    *,
    weight: Readable | None = None,
    query: Readable | Iterable[Readable] = (),
    given: Readable | Mapping[str, float | bool] | None = None,
    mean: Readable | Iterable[Readable] = (),
    method: str = "auto",
    marginals: bool | str | Iterable[str] = False,
    draws: int = 0,
    seed: int = 0,
    samples: int | None = None,
    K: int = 8,
    damping: float = 0.5,
    strategy: Strategy = "balanced",
    remove: Sequence[tuple[str, str]] | None = None,
    thresholds: Mapping[str, Sequence[float]] | None = None,
) -> Integral:
    """Integrate a weight over all the reals and Booleans that satisfy a formula, and answer queries.

    Z is the weighted model integral WMI(Δ ∧ given, w) of Zeng, Morettin, Yan, Vergari and Van den Broeck,
    "Probabilistic Inference with Algebraic Constraints", and Pr(q) = WMI(Δ ∧ given ∧ q, w) / Z.

    Parameters
    ----------
    problem : path, str, Source or PySMT formula
        The support Δ, and whatever else the text states. `read_problem` says what it may be.
    weight, query, given, mean : optional
        A term that multiplies the weight, formulas to ask about, evidence, and terms whose means are wanted. Each is
        given as the problem is, and `query` and `mean` may be lists. Evidence may also be a dict of observed
        values, such as ``{"x": 0.5, "rain": True}``.
    method : {"auto", "exact", "sampling", "recoin", "recoin-poster"}
        "auto" finds each value exactly if that takes a few seconds at most, and otherwise samples it. The last two are
        the poster's Algorithm 1, by the corrected rule and as printed. Their answer has that of "auto" as its `check`.
    marginals : bool, str or list of str
        The variables whose distributions are wanted. True means all.
    draws : int
        How many random points to draw from the distribution. They come from sampling, whatever the method.
    seed : int
        For every random choice.
    samples : int, optional
        The number of particles. By default sampling goes on until its intervals are narrow, for a few seconds at most.
    K, damping, strategy, remove, thresholds
        ReCoIn's options, as in `recoin`.

    Returns
    -------
    Integral
        Each value is exact, or an estimate with a 95 % interval, or ReCoIn's and so named.

    Raises
    ------
    InputError
        For what cannot be read or integrated, and for a query when Z is zero.
    LimitError
        If the method cannot answer within the limits.

    Examples
    --------
    >>> from liftlab.core import wmi
    >>> wmi("real x, y in [0, 1]; y < x", query="x > 1/2", mean="x")
    <Integral: Z = 1/2 ≈ 0.5, Pr(x > 0.5) = 3/4 ≈ 0.75, E[x] = 2/3 ≈ 0.666667; exact>

    A weight with `exp` has no exact answer. Here Z is √π.

    >>> low, high = wmi("real x in [-9, 9]; weight exp(-x^2)").z_interval
    >>> 1.7 < low < high < 1.85
    True
    """
    request = Request(method, Options("recoin", K, damping, seed, strategy, remove, thresholds or {}), samples)
    if not isinstance(draws, numbers.Integral) or draws < 0:
        raise InputError("the number of draws must be a whole number, and cannot be negative")
    SAMPLES.check(draws, "Drawing points")
    stated = read_problem(problem, weight, query, _evidence(given) if isinstance(given, Mapping) else given, mean)
    model = compile_problem(stated)
    names = variables(model, marginals)
    integral = _with_marginals(integrate_model(model, replace(request, marginals=names)), names)
    if draws and model.box:
        from liftlab.core.integration.sampling.sampler import Sampler

        require_density(model)
        integral = replace(integral, draws=Sampler(model, seed).draw(draws))
    return replace(integral, problem=stated, options=request.options)


def _evidence(values: Mapping[str, object]) -> Source:
    equations = ["true"]
    for name, value in values.items():
        if isinstance(value, numbers.Number | np.bool_):
            equations.append(f"{name_text(str(name))} = {str(value).lower()}")
        else:
            raise InputError(f"the value of {name} must be a number, True or False")
    return Source("the evidence", "\n".join(equations), format="text")


def _with_marginals(integral: Integral, names: tuple[str, ...]) -> Integral:
    check = integral.check and _with_marginals(integral.check, names)
    return replace(integral, marginals={name: integral.marginals[name] for name in names}, check=check)


def integrate_model(model: Model, request: Request) -> Integral:
    method = import_module(f"liftlab.core.integration.methods.{METHODS[request.method].module}")
    integral: Integral = method.integrate(model, request)
    return integral


def variables(model: Model, wanted: bool | str | Iterable[str]) -> tuple[str, ...]:
    """All of them, none, or the named ones."""
    if not isinstance(wanted, Iterable):
        return tuple(model.box) if wanted else ()
    names = (wanted,) if isinstance(wanted, str) else tuple(map(str, wanted))
    for name in names:
        if name not in model.box:
            raise InputError(f"{name} is not among the variables that are integrated over")
    return names


def relax(model: Model, options: Options) -> "Recoin":
    """A run of ReCoIn to look into, even on a tree."""
    from liftlab.core.integration.recoin.run import Recoin

    return Recoin(model, options, require_density(model))


def require_support(model: Model) -> None:
    if clauses := conflicting(model):
        raise InputError(f"Z is zero, since these leave no volume together: {clause_list(clauses)}")


def require_density(model: Model) -> bool:
    """Refuse a model that has no distribution. Returns whether its weight was proved non-negative."""
    require_support(model)
    if (density := is_density(model)) is False:
        raise InputError(NEGATIVE)
    return bool(density)
