"""The exact answers to one model, by message passing where it is a forest and by elimination elsewhere."""

from flint import fmpq

from liftlab.core.base.elimination import elimination_order
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.elimination import Eliminator
from liftlab.core.integration.exact.piecewise import Piecewise
from liftlab.core.integration.exact.tree import TreeSolver
from liftlab.core.integration.formula.model import Model, Query
from liftlab.core.integration.formula.primal_graph import find_loop


class Exact:
    def __init__(self, model: Model, budget: Budget | None = None) -> None:
        self.model, self.budget = model, budget or Budget()
        self.solver = (Eliminator if find_loop(model.neighbours) else TreeSolver)(model, self.budget)
        self.z: fmpq = self.solver.z

    def probability(self, query: Query) -> fmpq:
        """A query that joins distant variables is a problem of its own: it or its negation, whichever is narrower."""
        if self.solver.covers(query.whole.scope):
            return self.solver.probability(query.whole)
        holds, fails = self.model.times(query.holds), self.model.times(query.fails)
        if _width(holds) <= _width(fails):
            return Exact(holds, self.budget).z / self.z
        return 1 - Exact(fails, self.budget).z / self.z

    def marginal(self, name: str) -> tuple[Piecewise, fmpq]:
        """A function proportional to the variable's marginal, and its integral."""
        if isinstance(self.solver, TreeSolver):
            return self.solver.marginal(name)
        return Eliminator(self.model, self.budget, last=name).last_marginal()


def _width(model: Model) -> int:
    return max(map(len, dict(elimination_order(model.neighbours)).values()), default=0)
