"""A closer look at one problem: its structure, its exact messages, and ReCoIn from the inside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from liftlab.core.errors import LimitError
from liftlab.core.integration.analysis import comparison
from liftlab.core.integration.analysis.comparison import SAMPLING, Contest
from liftlab.core.integration.analysis.hardness import Hardness, hardness
from liftlab.core.integration.analysis.region import Region, region
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.api import integrate_model, relax, require_density, require_support, variables
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.story import Story, story
from liftlab.core.integration.formats.reading import Readable, read_problem
from liftlab.core.integration.formula.model import Model, compile_problem
from liftlab.core.integration.methods.recoin import run_checked
from liftlab.core.integration.methods.request import Request
from liftlab.core.integration.recoin.options import Options, RuleName, Strategy
from liftlab.core.integration.recoin.recovery import Cost
from liftlab.core.integration.recoin.relax import Cut
from liftlab.core.integration.recoin.story import models
from liftlab.core.limits import EXACT_WORK


@dataclass(frozen=True, repr=False)
class RecoinRun:
    integral: Integral
    """Z and every marginal, with the exact or sampled answer as its `check`."""
    costs: Mapping[Cut, Cost]
    """What recovering each removed edge changes. The poster's rule recovers none."""
    mismatches: tuple[float, ...]
    """By iteration, the most that a literal's probabilities on variable, copy and remainder differ."""
    compensated: str
    """The tree that was integrated, as formula text."""

    def __repr__(self) -> str:
        return f"<RecoinRun: {self.integral.summary()}. {' '.join(self.integral.remarks())}>"


def _model(problem: Readable) -> Model:
    return compile_problem(read_problem(problem))


def wmi_hardness(problem: Readable) -> Hardness:
    """Place a problem on the poster's map of what is tractable, by the treewidth and diameter of its primal graph.

    Integration is #P-hard on trees of unbounded diameter, and on graphs of treewidth two.

    Parameters
    ----------
    problem : path, str, Source or PySMT formula

    Returns
    -------
    Hardness
        With `treewidth` as two bounds, `diameter`, `region`, and the `loop` or `path` that decides it.

    Examples
    --------
    >>> from liftlab.core import wmi_example, wmi_hardness
    >>> wmi_hardness(wmi_example("ring"))
    <Hardness: loopy; treewidth 2, diameter 2>
    """
    return hardness(_model(problem).neighbours)


def wmi_messages(problem: Readable) -> Story:
    """Integrate exactly, and keep each message: what is left when one variable has been integrated out.

    On a tree this is the algorithm of Zeng, Morettin, Yan, Vergari and Van den Broeck, "Scaling up Hybrid Probabilistic
    Inference with Logical and Arithmetic Constraints via Message Passing".

    Parameters
    ----------
    problem : path, str, Source or PySMT formula

    Returns
    -------
    Story
        With `z`, and `messages` that each have a `sender`, `receivers`, a count of `pieces` and a `formula`.

    Examples
    --------
    >>> from liftlab.core import wmi_messages
    >>> len(wmi_messages("real x, y in [0, 1]; y < x").messages)
    2
    """
    require_support(model := _model(problem))
    return story(model, Budget())


def allowed_region(problem: Readable, x: str, y: str) -> Region:
    """Evaluate, on a grid, the clauses and weights that join two variables or hold only one of them.

    Parameters
    ----------
    problem : path, str, Source or PySMT formula
    x, y : str
        The two variables.

    Returns
    -------
    Region
        The grid's `x` and `y`, and `weights` with a row for each y, which are NaN where a clause fails.

    Examples
    --------
    >>> from liftlab.core import allowed_region
    >>> round(float((allowed_region("real x, y in [0, 1]; y < x", "x", "y").weights == 1).mean()), 1)
    0.5
    """
    model = _model(problem)
    return region(model, *variables(model, [x, y]))


def recoin(
    problem: Readable,
    *,
    rule: RuleName = "recoin",
    K: int = 8,
    damping: float = 0.5,
    seed: int = 0,
    strategy: Strategy = "balanced",
    remove: Sequence[tuple[str, str]] | None = None,
    thresholds: Mapping[str, Sequence[float]] | None = None,
) -> RecoinRun:
    """Relax, compensate and integrate, as in the poster's Algorithm 1, and keep what happened on the way.

    Edges are removed until the primal graph is a forest. Each one's factors move to a copy of one end, and K weighted
    literals make the copy behave like its variable. For queries, use `wmi` with this rule as its method.

    Parameters
    ----------
    problem : path, str, Source or PySMT formula
        Each clause and weight may join at most two variables.
    rule : {"recoin", "recoin-poster"}
        The corrected rule, after Choi and Darwiche's edge deletion, or the poster's line 10.
    K : int
        The number of literals X <= b on each copy.
    damping : float
        The share of the old weights that an update keeps.
    seed : int
        For the poster's thresholds, the random tree and sampling.
    strategy : {"balanced", "strongest", "shallowest", "random", "every"}
        How to choose the edges to remove.
    remove : list of pairs of names, optional
        The edges to remove, in place of the strategy's. The first end of each is copied.
    thresholds : dict, optional
        The values b for some variables, in place of the rule's.

    Returns
    -------
    RecoinRun
        The `integral` with its check, the `costs` of the edges, the `mismatches` and the `compensated` model.

    Examples
    --------
    >>> from liftlab.core import recoin, wmi_example
    >>> run = recoin(wmi_example("ring"), remove=[("b", "c")])
    >>> run.integral.status, run.integral.disagreements
    ('converged', ())
    """
    model = replace(_model(problem), queries=(), means=())
    run = relax(model, options := Options(rule, K, damping, seed, strategy, remove, thresholds or {}))
    return RecoinRun(
        run_checked(run, Request(rule, options)),
        dict(zip(run.cuts, run.fit.costs, strict=False)),
        tuple(iteration.mismatch for iteration in run.fit.iterations),
        "\n".join(line.text for line in models(run).compensated.model),
    )


def compare_methods(
    problem: Readable,
    *,
    K: int = 8,
    damping: float = 0.5,
    seed: int = 0,
    strategy: Strategy = "balanced",
    remove: Sequence[tuple[str, str]] | None = None,
    thresholds: Mapping[str, Sequence[float]] | None = None,
) -> Contest:
    """Set no compensation, both of ReCoIn's rules and sampling beside the exact answer, as far as that is affordable.

    Parameters
    ----------
    problem : path, str, Source or PySMT formula
    K, damping, seed, strategy, remove, thresholds
        As in `recoin`.

    Returns
    -------
    Contest
        Its `table()` has each method's ln Z, its probability of the first query, and the error of its marginals: the
        largest gap in Pr(X <= b) over 41 levels b, averaged over the variables.

    Examples
    --------
    >>> from liftlab.core import compare_methods, wmi_example
    >>> compare_methods(wmi_example("ring")).verdict("corrected rule")
    'agrees'
    """
    model, options = _model(problem), Options("recoin", K, damping, seed, strategy, remove, thresholds or {})
    require_density(model)
    truth, first = comparison.truth(model, model.box, EXACT_WORK.value), comparison.first_query_only(model)
    runs = comparison.contestants(options)
    estimates = {label: comparison.of_recoin(relax(first, each), truth.levels) for label, each in runs.items()}
    try:
        sampled = integrate_model(model, Request("sampling", Options(seed=seed)))
    except LimitError as refusal:
        return Contest(truth, estimates, str(refusal))
    return Contest(truth, {**estimates, SAMPLING: comparison.of_sampling(sampled, truth.levels)})
