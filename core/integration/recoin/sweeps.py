"""Message passing on tables. An array may have a leading axis of alternatives, which are all solved at once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.formula.primal_graph import Parents
from liftlab.core.integration.recoin.mesh import Edge
from liftlab.core.integration.recoin.tables import Tables

TINY = 1e-300
PILOT_ROUNDS = 6


def normalised(values: Floats) -> Floats:
    return np.asarray(values / (values.sum(-1, keepdims=True) + TINY))


def without(product: Floats, factor: Floats) -> Floats:
    """Divide a factor out again. Where it is zero so is the product, and the result."""
    return product / (factor + TINY)


def send(mass: Floats, kernel: Floats) -> Floats:
    """A projection can dip below zero beside a jump, which a true message never does."""
    return np.maximum(mass @ kernel, 0)


def sweep(
    tables: Tables, parents: Parents, extra: Iterable[tuple[str, Floats]], *, down: bool = True
) -> tuple[Floats, dict[str, Floats]]:
    """The log of the integral over a forest, with `extra` factors on single variables, and each variable's belief."""
    beliefs = dict(tables.masses)
    totals = []

    def absorb(name: str, factor: Floats | float) -> None:
        product = beliefs[name] * factor
        totals.append(product.sum(-1, keepdims=True))
        beliefs[name] = product / (totals[-1] + TINY)

    for name, factor in extra:
        absorb(name, factor)
    upward = {}
    for name, parent in reversed(parents.items()):
        if parent is None:
            absorb(name, 1.0)
        else:
            upward[name] = send(beliefs[name], tables.kernel(name, parent))
            absorb(parent, upward[name])
    for name, parent in parents.items() if down else ():
        if parent is not None:
            message = send(without(beliefs[parent], upward[name]), tables.kernel(parent, name))
            beliefs[name] = normalised(beliefs[name] * message)
    with np.errstate(divide="ignore"):
        return np.asarray(sum(map(np.log, totals), np.full(1, tables.log_scale)))[..., 0], beliefs


@dataclass(frozen=True)
class Pilot:
    """A first look at the loopy model, by a few rounds of belief propagation."""

    masses: Mapping[str, Floats]
    messages: Mapping[Edge, Floats]
    """By sender and receiver."""
    strengths: Mapping[Edge, float]
    """How much the two ends of each edge depend on each other: the total variation from independence."""


def pilot(tables: Tables) -> Pilot:
    beliefs = {name: normalised(mass) for name, mass in tables.masses.items()}
    messages = {way: np.ones(len(beliefs[way[1]])) for edge in tables.kernels for way in (edge, edge[::-1])}
    for _ in range(PILOT_ROUNDS):
        for (sender, receiver), old in messages.items():
            new = send(without(beliefs[sender], messages[receiver, sender]), tables.kernel(sender, receiver))
            new = messages[sender, receiver] = new / (new.max() + TINY) + 1e-12
            beliefs[receiver] = normalised(beliefs[receiver] * new / old)
    strengths = {}
    for (x, y), kernel in tables.kernels.items():
        joint = (beliefs[x] / messages[y, x])[:, None] * kernel * (beliefs[y] / messages[x, y])
        joint /= joint.sum() + TINY
        strengths[x, y] = float(np.abs(joint - np.outer(joint.sum(1), joint.sum(0))).sum() / 2)
    return Pilot(beliefs, messages, strengths)
