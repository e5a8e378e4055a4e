"""Message passing on a forest, after Zeng et al., "Scaling up Hybrid Probabilistic Inference with Logical and
Arithmetic Constraints via Message Passing".
"""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from flint import fmpq, fmpq_poly

from liftlab.core.integration.exact.budget import Budget, check_bytes
from liftlab.core.integration.exact.guarded import Guarded, Space
from liftlab.core.integration.exact.guards import Step
from liftlab.core.integration.exact.piecewise import NOTHING, UNIT, Piecewise
from liftlab.core.integration.exact.tails import tails
from liftlab.core.integration.formula.model import Factor, Model
from liftlab.core.integration.formula.primal_graph import centred_forest, path_up
from liftlab.core.integration.formula.rationals import ONE, ZERO, pairwise_reduce


class _Products:
    """The product of some functions, and of all but any one of them, sharing the work in a binary tree."""

    def __init__(self, functions: Sequence[Piecewise]) -> None:
        self.size, half = len(functions), len(functions) // 2
        self.halves = (_Products(functions[:half]), _Products(functions[half:])) if half else None
        self.whole: Piecewise = self.halves[0].whole * self.halves[1].whole if self.halves else functions[0]
        self._outside: dict[bool, Piecewise] = {}

    def replaced(self, index: int, function: Piecewise) -> Piecewise:
        """The product with another function in this place."""
        if not self.halves:
            return function
        second = index >= self.halves[0].size
        return (
            self.halves[second].replaced(index - second * self.halves[0].size, function) * self.halves[not second].whole
        )

    def without(self, index: int, outside: Piecewise) -> Piecewise:
        """The product of the others with `outside`, which must be the same in every call."""
        if not self.halves:
            return outside
        second = index >= self.halves[0].size
        if second not in self._outside:
            self._outside[second] = outside * self.halves[not second].whole
        return self.halves[second].without(index - second * self.halves[0].size, self._outside[second])


class TreeSolver:
    """Sends the messages towards the roots at once, and those away from them as they are asked for.

    A message is kept with whole coefficients, apart from its scale. Otherwise nearly all the time goes into cancelling
    fractions whose denominators have thousands of digits.
    """

    def __init__(self, model: Model, budget: Budget, root: str | None = None) -> None:
        self.model, self.budget = model, budget
        self.parents = centred_forest(model.neighbours, root)
        self.messages: dict[tuple[str, str], Piecewise] = {}
        """By sender and receiver, in the order in which they were sent."""
        self._scales: dict[tuple[str, str], fmpq] = {}
        """What each message was divided by, on top of the scales of the messages that it came from."""
        self._children = {name: [n for n in model.neighbours[name] if n != up] for name, up in self.parents.items()}
        self._size = 0.0
        self._below: dict[str, _Products] = {}
        self._edges: dict[tuple[str, str], Guarded] = {}
        for name, parent in reversed(self.parents.items()):
            own = self._unary(name, model.by_scope.get((name,), ()))
            self._below[name] = _Products([own, *(self.messages[child, name] for child in self._children[name])])
            if parent is not None:
                self._send(name, parent, self._below[name].whole)
        self._totals = {name: self._below[name].whole.integral for name, up in self.parents.items() if up is None}
        """The integral of each variable's product of messages, once it has them all."""
        constants = [Piecewise.of(f.lowered, (ZERO, ONE), budget).integral for f in model.by_scope.get((), ())]
        self.z: fmpq = pairwise_reduce(operator.mul, [ONE, *self._totals.values(), *self._scales.values(), *constants])

    def marginal(self, name: str) -> tuple[Piecewise, fmpq]:
        """A function proportional to the variable's marginal, and its integral."""
        return self._below[name].whole * self._from_above(name), self._totals[name]

    def all_messages(self, back: bool = True) -> Iterator[tuple[str, str, fmpq, Piecewise]]:
        """Each message's sender and receiver, and a number and a function whose product it is."""
        for name in self.parents if back else ():
            self._from_above(name)
        scales: dict[tuple[str, str], fmpq] = {}
        received = dict.fromkeys(self.parents, ONE)
        for (sender, receiver), message in self.messages.items():
            scale = self._scales[sender, receiver] * received[sender] / scales.get((receiver, sender), ONE)
            scales[sender, receiver] = scale
            received[receiver] *= scale
            yield sender, receiver, scale, message

    def covers(self, scope: Sequence[str]) -> bool:
        return len(scope) == 1 or (len(scope) == 2 and scope[1] in self.model.neighbours[scope[0]])

    def expectation(self, query: Factor) -> fmpq:
        """Of a formula or a term on one variable, or on the ends of one edge.

        The messages from there to the root are sent again. Those away from the root would be far larger.
        """
        child = next((name for name in query.scope if self.parents[name] in query.scope), query.scope[0])
        path, incoming, scale = path_up(self.parents, child), self._below[child].whole, ONE
        if len(query.scope) == 1:
            incoming *= self._unary(child, [query])
        for sender, receiver in pairwise(path):
            edge = self._edge(sender, receiver)
            if sender == child and len(query.scope) == 2:
                edge *= edge.space.function(query.lowered)
            part, message = self._transfer(edge, incoming)
            scale *= part / self._scales[sender, receiver]
            incoming = self._below[receiver].replaced(1 + self._children[receiver].index(sender), message)
        return scale * incoming.integral / self._totals[path[-1]]

    def _unary(self, name: str, factors: Iterable[Factor]) -> Piecewise:
        span = self.model.box[name]
        functions = [Piecewise.of(factor.lowered, span, self.budget) for factor in factors]
        return pairwise_reduce(operator.mul, functions or [Piecewise(list(span), [UNIT], self.budget)])

    def _from_above(self, name: str) -> Piecewise:
        parent = self.parents[name]
        if parent is None:
            return self._unary(name, ())
        if (parent, name) not in self.messages:
            path = path_up(self.parents, name)
            for above, child in pairwise(path[::-1]):
                if (above, child) not in self.messages:
                    self._send(above, child, self._beside(child, above))
                    self._totals[child] = self._totals[above] * (
                        self._scales[child, above] / self._scales[above, child]
                    )
        return self.messages[parent, name]

    def _beside(self, child: str, parent: str) -> Piecewise:
        """All that the parent knows, but for what the child told it."""
        return self._below[parent].without(1 + self._children[parent].index(child), self._from_above(parent))

    def _edge(self, sender: str, receiver: str) -> Guarded:
        if (sender, receiver) not in self._edges:
            self.budget.spend(200)
            space = Space({name: self.model.box[name] for name in (sender, receiver)}, (0, 1), self.budget)
            factors = self.model.by_scope.get((sender, receiver)) or self.model.by_scope[receiver, sender]
            self._edges[sender, receiver] = pairwise_reduce(operator.mul, [space.function(f.lowered) for f in factors])
        return self._edges[sender, receiver]

    def _send(self, sender: str, receiver: str, incoming: Piecewise) -> None:
        self.budget.where = f"after {len(self.messages):,} messages"
        scale, message = self._transfer(self._edge(sender, receiver), incoming)
        self._scales[sender, receiver], self.messages[sender, receiver] = scale, message
        self._size += message.size
        check_bytes(self._size)

    def _transfer(self, edge: Guarded, incoming: Piecewise) -> tuple[fmpq, Piecewise]:
        """y ↦ ∫ edge(x, y) · incoming(x) dx, as a number times a function with whole coefficients.

        A term x^k · c(y) that counts above the line x = l(y) adds c(y) times the tail of x^k · incoming from l(y).
        """
        (bottom, _), span = edge.space.ranges
        jumps: defaultdict[tuple[Step | None, int], list[tuple[fmpq, fmpq_poly]]] = defaultdict(list)
        for guard, value in edge.terms.items():
            line = guard[0] if guard and guard[0].lead == 0 else None
            start = guard[-1].offset if guard and guard[-1].lead == 1 else span[0]
            for (power, other), coefficient in value.terms():
                jumps[line, int(power)].append((start, fmpq_poly([coefficient]).left_shift(int(other))))
        if not jumps:
            return ONE, Piecewise(list(span), [NOTHING], self.budget)
        beyond = tails(incoming, {power for _, power in jumps})
        parts = [
            beyond[power].along(
                line.slopes.get(1, ZERO) if line else ZERO,
                line.offset if line else bottom,
                Piecewise.from_jumps(span, found, self.budget),
            )
            for (line, power), found in jumps.items()
        ]
        scale, message = pairwise_reduce(operator.add, parts).primitive_part()
        return scale / next(iter(beyond.values())).scale, message
