"""The beliefs of a run, step by step, on the ground graph and on the lifted one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.lifting.explain.folded_graph import FoldedGraph, folded_graph
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.lifting.work.graph_pair import ROOMY, GraphPair, graph_pair, state_name
from liftlab.explorer.labs.lifting.work.problem import ModelSpec
from liftlab.explorer.labs.lifting.work.sketch import Look
from liftlab.explorer.labs.lifting.work.solving import dials

LONGEST_LABEL = 24


@dataclass(frozen=True)
class Followed:
    """The first open class: the messages that it hears, as (class of factors, count), and its belief in one event."""

    index: int
    heard: list[tuple[int, int]]
    event: str
    values: list[float]
    exact: float | None


@dataclass(frozen=True)
class BeliefPictures:
    pair: GraphPair
    ground: list[Look]
    lifted: list[Look]
    followed: Followed | None
    is_binary: bool


def belief_pictures(
    spec: ModelSpec, model: FactorGraph, classes: Ints, steps: Sequence[Floats], exact: Floats | None
) -> BeliefPictures:
    """Each of the `steps` has a row of beliefs for each of the `classes` that the run had."""
    found = folded_graph(model, classes)
    pair = graph_pair(spec, model, found)
    assert pair.ground
    leaders = found.leaders[pair.lifted.nodes]

    def rings(beliefs: Floats, nodes: Ints) -> Floats:
        shares, is_variable = np.full(len(nodes), np.nan), nodes < len(model)
        shares[is_variable] = dials(model, beliefs[classes[nodes[is_variable]]], nodes[is_variable])
        return shares

    nodes = pair.ground.nodes
    ground = [Look(classes=found.classes[nodes], values=rings(beliefs, nodes)) for beliefs in steps]
    lifted = [
        Look(classes=pair.lifted.nodes, values=shares, badges=["" if np.isnan(p) else f"{p:.2f}" for p in shares])
        for shares in (rings(beliefs, leaders) for beliefs in steps)
    ]
    if exact is not None:
        truth = dials(model, exact, np.arange(len(model)))
        labels = [
            _with_exact(label, truth[found.classes[: len(model)] == index], len(found.sizes) <= ROOMY)
            for label, index in zip(pair.lifted.labels, pair.lifted.nodes, strict=True)
        ]
        pair = replace(pair, lifted=replace(pair.lifted, labels=labels))
    followed = _followed(model, found, classes, steps, exact)
    return BeliefPictures(pair, ground, lifted, followed, bool((model.states == 2).all()))


def _with_exact(label: str, shares: Floats, has_room: bool) -> str:
    """The true marginals may differ within one of BP's classes."""
    if not len(shares) or np.isnan(shares).any():
        return label
    exact = "exact " + "–".join(dict.fromkeys(f"{share:.2f}" for share in (shares.min(), shares.max())))
    both = f"{label}: {exact}"
    return both if has_room and len(both) <= LONGEST_LABEL else exact


def _followed(
    model: FactorGraph, found: FoldedGraph, classes: Ints, steps: Sequence[Floats], exact: Floats | None
) -> Followed | None:
    if not (open_variables := np.flatnonzero(model.evidence == UNOBSERVED)).size:
        return None
    variable = int(open_variables[0])
    state = int(model.states[variable]) - 1
    return Followed(
        int(found.classes[variable]),
        [(colour, times) for colour, _, times in found.heard(variable, found.classes)],
        f"{model.names[variable]} = {state_name(model, variable, state)}",
        [round(float(beliefs[classes[variable], state]), 3) for beliefs in steps],
        None if exact is None else round(float(exact[variable, state]), 3),
    )
