"""For each kind of result, the lab and the saved state that show it."""

from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.formats.writing import write_problem
from liftlab.core.lifting.messages.result import Marginals
from liftlab.core.lifting.result import Lifting
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.model import FactorGraph
from liftlab.core.symmetry.api import Orbits
from liftlab.core.symmetry.data_sets.classification import Classification
from liftlab.core.symmetry.refinement import Comparison, Refinement
from liftlab.explorer.labs.lifting.fields import ITERATIONS
from liftlab.explorer.state.document import Values
from liftlab.explorer.state.fields import Step
from liftlab.explorer.state.saved import Saved
from liftlab.explorer.views.given import Given

NO_EVIDENCE = Given("no further evidence", "", value=None)
"""In place of the lab's example: a result's model has its evidence in it."""


def state_of(result: object) -> Saved:
    match result:
        case Refinement(graph=graph, k=k):
            return _of_graphs("rounds", graph, k=k, round=Step.LAST)
        case Orbits(graph=graph):
            return _of_graphs("hierarchy", graph, level=Step.LAST)
        case Comparison(graphs=graphs, k=k):
            return _of_graphs("compare", *graphs, k=k, round=Step.LAST)
        case Classification(k=k, rounds=rounds):
            files, depth = (Given("your graphs", "", value=result),), -1 if rounds is None else rounds
            return Saved("refinement", _state("refinement", "data-set", set="own", set_files=files, k=k, depth=depth))
        case Lifting():
            method = {} if result.method == "ground" else {"partition": result.method}
            return _of_model("solve", result, level=result.level or 0, **method)
        case Marginals():
            return _of_model("messages", result, **_schedule(result))
        case Integral():
            return _of_integral(result)
    functions = "refine, orbits, compare, classify, lift, marginals or wmi"
    raise InputError(f"show takes the result of {functions}, not a {type(result).__name__}")


def _state(lab: str, view: str, **settings: object) -> Values:
    return {f"{lab}.{name}": value for name, value in {"view": view, **settings}.items()}


def _of_graphs(view: str, *graphs: Graph, **settings: object) -> Saved:
    values = _state("refinement", view, **settings)
    for picker, graph in zip(("graph", "refinement.other"), graphs, strict=False):
        values |= {f"{picker}.name": "own", f"{picker}.file": Given("your graph", "", value=[graph])}
    return Saved("refinement", values)


def _of_model(view: str, result: Lifting | Marginals, **settings: object) -> Saved:
    """A model whose variables are atoms, as in Smokes(Ann), is drawn as a Markov logic network is."""
    problem = result.network or result.problem
    if isinstance(problem, LinearProgram):
        kind = "lp"
    elif isinstance(problem, FactorGraph) and not all(name.endswith(")") for name in problem.names):
        kind = "uai"
    else:
        kind = "mln"
    files = {kind: Given("your model", "", value=result), "db": NO_EVIDENCE, "evid": NO_EVIDENCE}
    return Saved("lifting", _state("lifting", view, model=kind, **files, **settings))


def _schedule(result: Marginals) -> Values:
    """The settings that repeat the run. Exact marginals have no run, and are shown beside BP's."""
    if result.algorithm == "exact":
        return {}
    iterations = max(len(result.changes), ITERATIONS.default if result.converged else 1)
    return {"algorithm": result.algorithm, "iterations": iterations, "own_damping": True, "damping": result.damping}


def _of_integral(result: Integral) -> Saved:
    assert result.problem
    options = result.options
    values = _state(
        "integration",
        "compensate" if result.removed_edges else "problem",
        text=write_problem(result.problem),
        method=result.method,
        rule=options.rule,
        k=options.literals,
        damping=options.damping,
        seed=options.seed,
        strategy=options.strategy,
        removed=None if options.removed is None else tuple(map(tuple, options.removed)),
        thresholds={name: tuple(places) for name, places in options.thresholds.items()},
        iteration=Step.LAST,
    )
    return Saved("integration", values)
