"""The built-in models on a graph: Ising, and Smokers in two forms."""

from dataclasses import astuple, dataclass, replace
from itertools import product

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.read import GraphLike, as_graph
from liftlab.core.limits import GROUNDINGS
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import LARGEST_WEIGHT, UNOBSERVED, FactorGraph, assemble

_TRUE = np.array([0.0, 1.0])
_BOTH = np.outer(_TRUE, _TRUE)
_SPIN = np.array([-1.0, 1.0])


def ising(graph: GraphLike, coupling: float = 1.0, field: float = 0.0) -> FactorGraph:
    """The Ising model on a graph.

    The score is Σ coupling · weight(i, j) · xi · xj + Σ field · xi, where the states 0 and 1 are x = −1 and x = 1.

    Parameters
    ----------
    graph : graph
        Anything that `as_graph` takes. Each node is a variable, and an edge with no weight has the weight 1.
    coupling : float
        Above 0 neighbours prefer to agree, and below 0 to differ.
    field : float
        Above 0 each node prefers x = 1.

    Returns
    -------
    FactorGraph

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import ising, lift
    >>> frustrated = ising(nx.cycle_graph(3), coupling=-1)
    >>> lift(frustrated).objective, lift(frustrated, level=1).objective
    (3.0, 1.0)
    """
    graph = as_graph(graph)
    if graph.kinds is not None:
        raise InputError("this graph's edges have kinds, and an Ising model needs a number for each edge: its weight")
    GROUNDINGS.check(graph.m, "This Ising model")
    strengths, table_of = np.unique(graph.weights * coupling, return_inverse=True)
    _check_weights(np.append(strengths, [coupling, field]))
    pairs = Factors(graph.edges, np.multiply.outer(strengths, np.outer(_SPIN, _SPIN)), table_of)
    model = assemble(graph.names, np.full(graph.n, 2), [pairs, _each(field * _SPIN, np.arange(graph.n))])
    return replace(model, reading=_on_graph("Ising model", graph.reading))


@dataclass(frozen=True)
class SmokersWeights:
    """The weights of the Smokers model's formulas. The first three are on single atoms.

    Examples
    --------
    >>> from liftlab.core import SmokersWeights
    >>> SmokersWeights(influence=2.0).causes
    1.5
    """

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
    graph: GraphLike, weights: SmokersWeights | None = None, *, evidence: bool = True, three_atom: bool = False
) -> FactorGraph:
    """Friends and Smokers among the nodes of a graph.

    The atoms are each Smokes(x), then each Cancer(x), then each Friends(x,y), with x = y included.

    Parameters
    ----------
    graph : graph
        Anything that `as_graph` takes. Its nodes are the people, and each edge is a friendship, whatever its weight
        or kind.
    weights : SmokersWeights, optional
        The weights of the formulas.
    evidence : bool
        Whether Friends is observed to be true along the edges.
    three_atom : bool
        By default the model is the pairwise one of Mladenov and Kersting, "Lifted Inference via k-Locality",
        which leaves the other friendships open. The three-atom form has the formula
        Friends(x,y) ⇒ (Smokes(x) ⇔ Smokes(y)), and takes the other friendships to be false, as Alchemy does.

    Returns
    -------
    FactorGraph

    Examples
    --------
    >>> from liftlab.core import lift, named_graph, smokers
    >>> lift(smokers(named_graph("mckay"))).ground.variables
    208
    """
    graph = as_graph(graph)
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
    if evidence and three_atom:
        observed[friends] = 0
    defaults = observed.copy()
    if evidence:
        tails, heads = graph.as_directed().edges.T
        observed[friends[tails * n + heads]] = 1
    names = [f"{predicate}({person})" for predicate in ("Smokes", "Cancer") for person in graph.names]
    names += [f"Friends({one},{other})" for one, other in product(graph.names, repeat=2)]
    model = assemble(names, np.full(len(names), 2), parts, observed)
    return replace(model, defaults=defaults, reading=_on_graph("Friends and Smokers", graph.reading))


def smokers_mln(people: int = 10, weights: SmokersWeights | None = None, *, three_atom: bool = False) -> Source:
    """Friends and Smokers as the text of a Markov logic network, with no evidence.

    Parameters
    ----------
    people : int
        They are named from 1.
    weights, three_atom : optional
        As for `smokers`.

    Returns
    -------
    Source
        `lift`, `marginals` and `read_mln` take it.

    Examples
    --------
    >>> from liftlab.core import lift, smokers_mln
    >>> answer = lift(smokers_mln(1_000_000))
    >>> answer.ground.variables, answer.lifted.variables
    (3000002000000, 8)
    """
    weights = weights or SmokersWeights()
    formulas = {"Smokes(x)": weights.smokes, "Cancer(x)": weights.cancer, "Friends(x, y)": weights.friends}
    if three_atom:
        formulas["Smokes(x) => Cancer(x)"] = weights.causes
        formulas["Friends(x, y) => (Smokes(x) <=> Smokes(y))"] = weights.influence
    else:
        formulas["Smokes(x) ^ Cancer(x)"] = weights.causes
        formulas["Friends(x, y) ^ Smokes(x)"] = weights.influence
        formulas["Friends(x, y) ^ Smokes(y) ^ x != y"] = weights.befriended
    head = f"person = {{1, ..., {people}}}\nSmokes(person)\nCancer(person)\nFriends(person, person)\n\n"
    return Source("smokers.mln", head + "".join(f"{weight:<5} {formula}\n" for formula, weight in formulas.items()))


def _on_graph(model: str, reading: str) -> str:
    return f"{model} on a graph: {reading}" if reading else f"{model} on a graph"


def _each(table: Floats, *variables: Ints) -> Factors:
    return Factors.sharing(np.column_stack(variables), table)


def _check_weights(weights: Floats) -> None:
    if not (np.abs(weights) <= LARGEST_WEIGHT).all():
        raise InputError(f"a weight must be a number from −{LARGEST_WEIGHT:g} to {LARGEST_WEIGHT:g}")
