"""ReCoIn on its way, and the estimates beside the truth."""

import math
from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.files import Source
from liftlab.core.integration.analysis import comparison
from liftlab.core.integration.analysis.comparison import Levels, Outcome
from liftlab.core.integration.api import relax, require_density
from liftlab.core.integration.formula.primal_graph import find_loop
from liftlab.core.integration.marginals import Marginal
from liftlab.core.integration.recoin.options import Options
from liftlab.core.integration.recoin.recovery import Cost
from liftlab.core.integration.recoin.relax import Cut, kept_graph
from liftlab.core.integration.recoin.story import Models, copy_names, literals, models, thetas
from liftlab.core.limits import DRAWN_VARIABLES, EXACT_WORK
from liftlab.explorer.labs.integration.work.problems import model_of

SIZES = (1, 2, 4, 8, 16)
"""The values of K that the error is plotted against."""


@dataclass(frozen=True)
class Relaxation:
    cuts: list[Cut]
    models: Models
    iterations: int
    status: str
    ln_z: float


@dataclass(frozen=True)
class Literals:
    """Those of one removed edge."""

    cut: Cut
    texts: list[str]
    thresholds: list[float]
    span: list[float]
    """The range of the copied variable."""
    masses: Floats
    """The probability of each bin: by iteration, then for the variable and its copy, then by bin."""
    thetas: Floats
    """By iteration, then for the variable and its copy, then by literal."""
    mismatches: Floats
    """By iteration and literal."""


@dataclass(frozen=True)
class Compensation:
    cuts: list[Cut]
    copies: list[str]
    status: str
    mismatches: list[float]
    ln_z: list[float]
    """By iteration and, last, as the rule returns it."""
    costs: list[Cost]
    literals: Literals
    marginals: dict[str, list[Marginal]]
    """Of the copied variable and one other, by iteration and, last, as the rule returns them."""


def loop_left(source: Source, removed: tuple[tuple[str, str], ...]) -> list[str]:
    return find_loop(kept_graph(model_of(source), removed))


def relaxation(source: Source, options: Options) -> Relaxation:
    model = model_of(source)
    DRAWN_VARIABLES.check(len(model.box), "Stepping through ReCoIn")
    run = relax(replace(model, queries=()), options)
    return Relaxation(run.cuts, models(run), len(run.fit.iterations) - 1, run.fit.status, run.fit.ln_z)


def compensation(source: Source, options: Options, ends: tuple[str, ...], other: str | None) -> Compensation | None:
    """For the removed edge with these ends, or else the first. None if no edge is removed."""
    run = relax(replace(model_of(source), queries=()), options)
    if not run.cuts:
        return None
    fit = run.fit
    index = next((index for index, cut in enumerate(run.cuts) if set(cut) == set(ends)), 0)
    cut = run.cuts[index]
    chances = np.array([iteration.chances[index] for iteration in fit.iterations])
    shown = Literals(
        cut,
        literals(run, cut.copied, cut.copied),
        run.tables.numeric.position(cut.copied, fit.thresholds[cut.copied]).tolist(),
        run.tables.numeric.position(cut.copied, np.array([0.0, 1.0])).tolist(),
        np.diff(chances[:, :2], prepend=0, append=1).clip(0),
        thetas(np.array([iteration.weights[index] for iteration in fit.iterations])),
        np.ptp(chances, axis=1),
    )
    beliefs = [*(iteration.beliefs for iteration in fit.iterations), fit.beliefs]
    names = (cut.copied, cut.host if other in (None, cut.copied) else str(other))
    return Compensation(
        run.cuts,
        copy_names(run),
        fit.status,
        [iteration.mismatch for iteration in fit.iterations],
        [*(iteration.ln_z for iteration in fit.iterations), fit.ln_z],
        list(fit.costs),
        shown,
        {name: [run.tables.marginal(name, each[name]) for each in beliefs] for name in names},
    )


def truth(source: Source, names: tuple[str, ...], insist: bool) -> Outcome:
    model = model_of(source)
    require_density(model)
    return comparison.truth(model, names, math.inf if insist else EXACT_WORK.value)


def estimate(source: Source, options: Options, levels: Levels) -> Outcome:
    return comparison.of_recoin(relax(comparison.first_query_only(model_of(source)), options), levels)


def least_cut_error(source: Source, options: Options, ln_z: float) -> float:
    """Over the edges whose removal alone leaves no loop, each with the end that a click copies.

    With several loops there may be none, and then it is the error of the strategy's choice.
    """
    model = model_of(source)
    cuts = [[clicked(edge, model.booleans)] for edge in model.edges if not find_loop(kept_graph(model, [edge]))]
    choices, is_density = [replace(options, removed=cut) for cut in cuts] or [options], require_density(model)
    return min(comparison.cut_error(model, choice, ln_z, is_density) for choice in choices)


def clicked(edge: tuple[str, str], booleans: frozenset[str]) -> Cut:
    """The first end is copied, unless only the other is a Boolean."""
    return Cut(*sorted(edge, key=lambda name: name not in booleans))


def against_k(source: Source, options: Options, levels: Levels) -> list[tuple[float, float | None]]:
    model = replace(model_of(source), queries=())
    return comparison.against_k(model, options, SIZES, levels, require_density(model))
