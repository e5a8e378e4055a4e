"""The last step of the corrected rule: what the estimate gains from putting the removed edges back."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.formula.primal_graph import Parents, centred_forest, from_edges, path_up
from liftlab.core.integration.recoin.rules import EdgeRule, Iteration
from liftlab.core.integration.recoin.sweeps import TINY, normalised
from liftlab.core.progress import report

Beliefs = Mapping[str, Floats]


class Cost(NamedTuple):
    """What putting a removed edge back changes."""

    ln_z: float
    marginal: float
    """The most that any marginal moves, in total variation."""


def recover(rule: EdgeRule, last: Iteration, marginals: bool) -> tuple[float, Beliefs, list[Cost]]:
    """ln Z, the beliefs, and each removed edge's cost.

    An edge corrects for a loop only if putting it back closes one. So if the removed edges split the graph, enough of
    them to join it again go back first, all together. Each of the others is then recovered in turn. The cost of a
    joining edge includes that of every loop through it.
    """
    joining = _joining(rule)
    costs = {}
    for index in joining if marginals else ():
        costs[index] = _cost(*_restored(rule, [index]).solved(), last.ln_z, last.beliefs)
    joined = _restored(rule, joining) if joining else rule
    base_ln_z, base = joined.solved() if joining else (last.ln_z, last.beliefs)
    ln_z, beliefs = base_ln_z, dict(base)
    closing = [index for index in range(len(rule.cuts)) if index not in joining]
    for done, (index, (new_ln_z, recovered)) in enumerate(zip(closing, joined.recovered(marginals), strict=True)):
        report("Recovering edges", fraction=done / len(closing))
        cost = costs[index] = _cost(new_ln_z, recovered, base_ln_z, base)
        ln_z += cost.ln_z
        for name, new in recovered.items():
            beliefs[name] = normalised(beliefs[name] / (base[name] + TINY) * new)
        loop = _between(joined.parents, *rule.cuts[index]) if joining and marginals else set()
        for other in (other for other in joining if set(rule.cuts[other]) <= loop):
            costs[other] = Cost(costs[other].ln_z + cost.ln_z, min(1.0, costs[other].marginal + cost.marginal))
    return ln_z, beliefs, [costs[index] for index in sorted(costs)] if marginals else []


def _cost(ln_z: float, beliefs: Beliefs, old_ln_z: float, old: Beliefs) -> Cost:
    shifts = [np.abs(new - old[name]).sum() / 2 for name, new in beliefs.items()]
    return Cost(ln_z - old_ln_z, float(max(shifts, default=0)))


def _joining(rule: EdgeRule) -> list[int]:
    """Removed edges that, with those that were kept, span the primal graph without a loop."""
    roots: dict[str, str] = {}
    for name, parent in rule.parents.items():
        roots[name] = name if parent is None else roots[parent]
    joining = []
    for index, (a, b) in enumerate(rule.cuts):
        if roots[a] != roots[b]:
            joining.append(index)
            roots = {name: roots[a] if root == roots[b] else root for name, root in roots.items()}
    return joining


def _restored(rule: EdgeRule, indices: list[int]) -> EdgeRule:
    kept = [(name, parent) for name, parent in rule.parents.items() if parent is not None]
    parents = centred_forest(from_edges(rule.parents, [*kept, *(rule.cuts[index] for index in indices)]))
    return rule.on(parents, sorted(set(range(len(rule.cuts))) - set(indices)))


def _between(parents: Parents, a: str, b: str) -> set[str]:
    """The variables on the path from a to b."""
    up, down = path_up(parents, a), set(path_up(parents, b))
    return (set(up) ^ down) | {next(name for name in up if name in down)}
