"""Plans that cover the support between them, so that a heavy weight on a tiny part of it is not overlooked.

With `weight 1e9 if x < 1e-9`, half of Z lies where no particle ever goes. So each condition in the weight that the
pilot hardly saw hold, or fail, gets a pilot of its own. If that finds mass, the two sides are integrated apart.
So are those of a condition in a mean, as in `mean max(0, loss - 5)`, however little mass there is.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.formula.expressions import Expr, apply, nodes
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.sampling.pilot import PilotRun, fly
from liftlab.core.integration.sampling.target import Target
from liftlab.core.limits import SAMPLING_WORK

HARDLY_SEEN = 0.004
NEGLIGIBLE = math.log(1e-3)
MOST_STRATA = 8


class Planner:
    def __init__(self, model: Model, random: np.random.Generator) -> None:
        self.model, self.random, self.work = model, random, 0.0
        self._of_weights = _conditions(factor.written for factor in model.weights)

    def strata(self, more: Sequence[Expr] = (), probes: Sequence[Expr] = ()) -> list[PilotRun]:
        """Pilots for disjoint parts of the support where `more` holds. Empty if none of them reached it."""
        found, waiting = list[PilotRun](), [self._fly(more, probes)]
        allowed, of_means = self.work + SAMPLING_WORK.value / 4, _conditions(p for p in probes if not p.is_formula)
        while waiting:
            if not (pilot := waiting.pop()):
                continue
            within = pilot.plan.target.more
            least_ln_z = dict.fromkeys(
                self._hardly_seen(self._of_weights, within, pilot.unweighted), pilot.ln_z + NEGLIGIBLE
            )
            least_ln_z |= dict.fromkeys(self._hardly_seen(of_means, within, pilot.weighted), -math.inf)
            for side, least in least_ln_z.items():
                if self.work > allowed or len(found) + len(waiting) + 1 >= MOST_STRATA:
                    continue
                if (hidden := self._fly([*within, side], probes)) and hidden.ln_z > least:
                    waiting += [self._fly([*within, apply("not", side)], probes), hidden]
                    break
            else:
                found.append(pilot)
        return found

    def _fly(self, more: Sequence[Expr], probes: Sequence[Expr]) -> PilotRun | None:
        pilot, work = fly(Target(self.model, more, probes), self.random)
        self.work += work
        return pilot

    def _hardly_seen(self, conditions: list[Expr], within: Sequence[Expr], points: Floats) -> list[Expr]:
        """Conditions or their negations, leaving out those that the stratum has settled."""
        settled = {side.args[0] if side.op == "not" else side for side in within} | {*within}
        conditions = [condition for condition in conditions if condition not in settled]
        shares = Target(Model(self.model.box, self.model.booleans, ()), probes=conditions).means(points)
        return [
            condition if share < 0.5 else apply("not", condition)
            for condition, share in zip(conditions, shares, strict=True)
            if min(share, 1 - share) < HARDLY_SEEN
        ]


def _conditions(terms: Iterable[Expr]) -> list[Expr]:
    """Those on which the terms branch."""
    return list({node.args[0]: None for node in nodes(*terms) if node.op == "ite" and not node.is_formula})
