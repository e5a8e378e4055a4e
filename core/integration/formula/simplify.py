"""A model without the clauses that the others imply, and as its independent parts."""

import random
from collections.abc import Callable, Iterable
from dataclasses import replace

from liftlab.core.base.elimination import elimination_order
from liftlab.core.integration.formula.model import Factor, Model
from liftlab.core.integration.formula.primal_graph import breadth_first, from_edges

NARROW = 2
"""Up to this treewidth, looking for implied clauses costs more than it saves."""


def independent_parts(model: Model) -> list[Model]:
    """Models on disjoint variables, whose integrals multiply to this one's. They have no queries.

    Factors without variables make a last part, whose box is empty.
    """
    links = from_edges(model.box, ((scope[0], other) for scope in model.by_scope for other in scope[1:]))
    first: dict[str, str] = {}
    members: dict[str | None, list[str]] = {}
    for name in model.box:
        if name not in first:
            first |= dict.fromkeys(breadth_first(links, name), name)
        members.setdefault(first[name], []).append(name)
    factors: dict[str | None, list[Factor]] = {key: [] for key in members}
    for factor in model.factors:
        factors.setdefault(first[factor.scope[0]] if factor.scope else None, []).append(factor)
    boxes = {key: {name: model.box[name] for name in members.get(key, ())} for key in factors}
    return [Model(box, model.booleans.intersection(box), tuple(factors[key])) for key, box in boxes.items()]


def joined(parts: Iterable[Model]) -> Model:
    """The product of independent models."""
    parts = list(parts)
    return Model(
        {name: span for part in parts for name, span in part.box.items()},
        frozenset(name for part in parts for name in part.booleans),
        tuple(factor for part in parts for factor in part.factors),
    )


def without_implied(model: Model, spend: Callable[[float], None] = lambda work: None) -> Model:
    """The same function on the same box, with fewer clauses between variables where a bounded search finds some.

    `spend` hears of the work, in microseconds.
    """
    links = [clause for clause in model.clauses if len(clause.scope) > 1]
    if len(links) < 2 or all(len(others) <= NARROW for _, others in elimination_order(model.neighbours)):
        return model
    from liftlab.core.integration.formula.logic import implied

    random.Random(0).shuffle(links)  # so that the first few are a fair sample
    single = [clause.lowered for clause in model.clauses if len(clause.scope) == 1]
    spare = {links[index] for index in implied([clause.lowered for clause in links], single, model.box, spend)}
    return replace(model, factors=tuple(factor for factor in model.factors if factor not in spare)) if spare else model
