"""The data of the pictures of polytopes."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.lifting.explain.polytope_averaging import MissedOptimum, missed_optimum
from liftlab.core.lifting.explain.polytopes import LiftedVariables, Polytopes, polytopes_along
from liftlab.core.lifting.relaxations.rung import QUICK_ENTRIES
from liftlab.explorer.labs.lifting.work.debugging import Proposal, diagnosis
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, grounded

_OFFERED = 200
_QUICK_SHADOW = QUICK_ENTRIES // 10
"""A shadow takes a few dozen solves."""


@dataclass(frozen=True)
class Axes:
    chosen: tuple[str, str]
    sizes: dict[str, int]
    """The lifted variables on offer, with the number of ground ones that each stands for."""
    count: int


def axes(spec: ModelSpec, wanted: tuple[str, str]) -> Axes:
    """A wanted name that the model no longer has gives way to the usual one."""
    variables = LiftedVariables(grounded(spec, 0))
    usual = variables.telling_pair()
    pair = list(usual)
    for place, name in enumerate(wanted):
        with suppress(InputError):
            pair[place] = variables.named(name) if name else usual[place]
    if pair[0] == pair[1]:
        pair[1] = next(other for other in usual if other != pair[0])
    largest = np.argsort(-variables.sizes, kind="stable")[:_OFFERED].tolist()
    offered = sorted(at for at in {*largest, *pair} if at is not None)
    sizes = {variables.name(at): int(variables.sizes[at]) for at in offered}
    return Axes((variables.name(pair[0]), variables.name(pair[1])), sizes, len(variables.sizes))


def picture(spec: ModelSpec, chosen: tuple[str, str]) -> Polytopes:
    variables = LiftedVariables(grounded(spec, 0))
    return polytopes_along(variables, (variables.named(chosen[0]), variables.named(chosen[1])))


def missed(proposal: Proposal) -> MissedOptimum | None:
    """None also where the picture would take long, or has no end."""
    found = diagnosis(proposal)
    with suppress(InputError):
        return missed_optimum(found) if found.ground.program.size.entries <= _QUICK_SHADOW else None
    return None
