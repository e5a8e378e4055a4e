"""The built-in models on a graph: Ising, and Smokers in two forms."""

from dataclasses import astuple, dataclass
from itertools import product

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.errors import InputError
from liftlab.core.graphs.graph import Graph
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import LARGEST_WEIGHT, UNOBSERVED, FactorGraph, assemble

_TRUE = np.array([0.0, 1.0])
_BOTH = np.outer(_TRUE, _TRUE)
_SPIN = np.array([-1.0, 1.0])


def ising(graph: Graph, coupling: float = 1.0, field: float = 0.0) -> FactorGraph:
    """The score Σ coupling · weight(i, j) · xi · xj + Σ field · xi, where the states 0 and 1 are x = −1 and x = 1."""
    GROUNDINGS.check(graph.m, "This Ising model")
    strengths, table_of = np.unique(graph.weights * coupling, return_inverse=True)
    _check_weights(np.append(strengths, [coupling, field]))
    pairs = Factors(graph.edges, np.multiply.outer(strengths, np.outer(_SPIN, _SPIN)), table_of)
    return assemble(graph.names, np.full(graph.n, 2), [pairs, _each(field * _SPIN, np.arange(graph.n))])


@dataclass(frozen=True)
class SmokersWeights:
    smokes: float = -2.5
    cancer: float = -0.5
    friends: float = -0.7
    causes: float = 1.5
    """On Smokes(x) ∧ Cancer(x), or in the three-atom form on Smokes(x) ⇒ Cancer(x)."""
    influence: float = 1.1
    """On Friends(x,y) ∧ Smokes(x), or in the three-atom form on Friends(x,y) ⇒ (Smokes(x) ⇔ Smokes(y))."""
    befriended: float = -0.4
    """On Friends(x,y) ∧ Smokes(y), for x ≠ y. The three-atom form has no such formula."""


def smokers(
    graph: Graph, weights: SmokersWeights | None = None, *, evidence: bool = True, three_atom: bool = False
) -> FactorGraph:
    """Smokers among the graph's nodes. The atoms are each Smokes(x), then each Cancer(x), then each Friends(x,y).

    With `evidence`, Friends is true along the edges. The pairwise form of Mladenov and Kersting leaves the other
    friendships open, and the three-atom form takes them to be false, as Alchemy does.
    """
    weights, n = weights or SmokersWeights(), graph.n
    GROUNDINGS.check(2 * n * n, f"Smokers among {n:,} people", "Use a smaller graph.")
    _check_weights(np.array(astuple(weights)))
    smokes, cancer, friends = np.arange(n), n + np.arange(n), 2 * n + np.arange(n * n)
    x, y = np.divmod(np.arange(n * n), max(n, 1))
    parts = [_each(weights.smokes * _TRUE, smokes), _each(weights.cancer * _TRUE, cancer)]
    parts.append(_each(weights.friends * _TRUE, friends))
    if three_atom:
        parts.append(_each(weights.causes * np.array([[1.0, 1.0], [0.0, 1.0]]), smokes, cancer))
        parts.append(_each(weights.influence * np.array([np.ones((2, 2)), np.eye(2)]), friends, x, y))
    else:
        parts.append(_each(weights.causes * _BOTH, smokes, cancer))
        parts.append(_each(weights.influence * _BOTH, friends, x))
        parts.append(_each(weights.befriended * _BOTH, friends[x != y], y[x != y]))
    observed = np.full(n * (n + 2), UNOBSERVED)
    if evidence:
        observed[friends] = 0 if three_atom else UNOBSERVED
        tails, heads = graph.as_directed().edges.T
        observed[friends[tails * n + heads]] = 1
    names = [f"{predicate}({person})" for predicate in ("Smokes", "Cancer") for person in graph.names]
    names += [f"Friends({one},{other})" for one, other in product(graph.names, repeat=2)]
    return assemble(names, np.full(len(names), 2), parts, observed)


def _each(table: Floats, *variables: Ints) -> Factors:
    return Factors.sharing(np.column_stack(variables), table)


def _check_weights(weights: Floats) -> None:
    if not (np.abs(weights) <= LARGEST_WEIGHT).all():
        raise InputError(f"a weight must be a number from −{LARGEST_WEIGHT:g} to {LARGEST_WEIGHT:g}")
