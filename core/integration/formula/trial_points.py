"""Uniform random points of the box that lie in the support."""

from collections.abc import Iterator

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.progress import report

BATCH_VALUES = 1_000_000


def accepted(model: Model, count: int, seed: int) -> Iterator[dict[str, Floats]]:
    """Batches of the points in the support, out of `count` uniform ones, in unit coordinates."""
    numeric, random = Numeric(model.box), np.random.default_rng(seed)
    row = {name: index for index, name in enumerate(model.box)}
    batch = max(1, BATCH_VALUES // max(len(row), 10))
    for start in range(0, count, batch):
        if start:
            report("Sampling", f"{start:,} points", start / count)
        points = random.random((len(row), min(batch, count - start)))
        alive = np.arange(points.shape[1])
        for clause in model.clauses:
            holds = numeric.evaluate(clause.lowered, {name: points[row[name], alive] for name in clause.scope})
            alive = alive[np.broadcast_to(holds, alive.shape)]
            if not alive.size:
                break
        else:
            yield dict(zip(row, points[:, alive], strict=True))
