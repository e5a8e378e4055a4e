"""Variable elimination over guarded polynomials. It solves any problem, at a cost that follows the treewidth."""

import operator
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count

from flint import fmpq, fmpq_poly

from liftlab.core.base.elimination import elimination_order
from liftlab.core.integration.exact.budget import Budget, check_bytes
from liftlab.core.integration.exact.diagrams import Deferred, Diagrams
from liftlab.core.integration.exact.guarded import Guarded, Space
from liftlab.core.integration.exact.piecewise import Piecewise
from liftlab.core.integration.formula.expressions import Expr
from liftlab.core.integration.formula.linear import junction
from liftlab.core.integration.formula.model import Factor, Model
from liftlab.core.integration.formula.rationals import ZERO, pairwise_reduce
from liftlab.core.limits import TREEWIDTH

NARROW = 3
"""In a step that leaves no more variables, formulas are multiplied out at once."""
LARGE_MESSAGE = 32
"""A function of more terms takes the others one by one. Their own product would have most of its guards again."""


class Eliminator:
    """Integrates the variables out one by one, with `last` at the end. A query redoes only what it changes."""

    def __init__(self, model: Model, budget: Budget, last: str | None = None) -> None:
        self.model, self.budget = model, budget
        self._bags: dict[str, set[str]] = {}
        for name, others in elimination_order(model.neighbours, last):
            if len(others) > NARROW:
                TREEWIDTH.check(len(others), "The exact answer")
            budget.spend(20 + len(others) ** 2 / 8)
            self._bags[name] = others
        slots: dict[str, int] = {}
        for name, others in reversed(self._bags.items()):
            taken = {slots[other] for other in others}
            slots[name] = next(slot for slot in count() if slot not in taken)
        self._space = Space({name: model.box[name] for name in self._bags}, [slots[n] for n in self._bags], budget)
        self._diagrams = Diagrams(self._space)

        end = len(self._bags)
        self._next = [self._first(others) for others in self._bags.values()]
        self._own: list[list[Deferred]] = [[] for _ in range(end + 1)]
        self._senders: list[list[int]] = [[] for _ in range(end + 1)]
        self._gather(model)
        self._messages: list[Deferred] = []
        size = 0.0
        for index in range(end):
            budget.where = f"after {index:,} of {end:,} variables"
            self._messages.append(self._product(index).integrate(index))
            self._senders[self._next[index]].append(index)
            size += sum(function.size for function in self._messages[-1].parts.values())
            check_bytes(size)
        self.z = _number(self._product(end))

    def _gather(self, model: Model) -> None:
        """Give each factor to its first variable. In a wide step the clauses make one decision diagram."""
        clauses: dict[int, list[Expr]] = {}
        for scope, factors in model.by_scope.items():
            functions = []
            for factor in factors:
                if factor.lowered.is_formula and self._is_wide(scope):
                    clauses.setdefault(self._first(scope), []).append(factor.lowered)
                else:
                    functions.append(self._function(factor))
            if functions:
                self._own[self._first(scope)].append(pairwise_reduce(operator.mul, functions))
        for index, formulas in clauses.items():
            self._own[index].append(self._diagrams.function(junction("and", formulas)))

    def _is_wide(self, scope: Sequence[str]) -> bool:
        return len(scope) > 1 and len(self._bags[min(scope, key=self._space.index.__getitem__)]) > NARROW

    def _function(self, factor: Factor) -> Deferred:
        if self._is_wide(factor.scope):
            return self._diagrams.function(factor.lowered)
        return self._diagrams.plain(self._space.function(factor.lowered))

    def _first(self, scope: Sequence[str] | set[str]) -> int:
        return min((self._space.index[name] for name in scope), default=len(self._bags))

    def _product(self, index: int, without: int | None = None, times: Deferred | None = None) -> Deferred:
        messages = [self._messages[sender] for sender in self._senders[index] if sender != without]
        functions = [*self._own[index], *messages, *([] if times is None else [times])]
        functions.sort(key=len)
        if functions and len(functions[-1]) > LARGE_MESSAGE:
            functions.insert(0, functions.pop())
        return reduce(operator.mul, functions or [self._diagrams.plain(self._space.one)])

    def covers(self, scope: Sequence[str]) -> bool:
        first = min(scope, key=self._space.index.__getitem__, default=None)
        return first is None or set(scope) <= {first} | self._bags[first]

    def expectation(self, query: Factor) -> fmpq:
        """Of a formula or a term whose variables meet in one step."""
        index, sender, changed = self._first(query.scope), None, self._function(query)
        while index < len(self._bags):
            changed = self._product(index, sender, changed).integrate(index)
            index, sender = self._next[index], index
        return _number(self._product(index, sender, changed)) / self.z

    def steps(self) -> Iterator[tuple[str, tuple[str, ...], Guarded]]:
        """Each variable in its turn, with the variables of the function that it left, and that function."""
        for (name, others), message in zip(self._bags.items(), self._messages, strict=True):
            yield name, tuple(sorted(others, key=self._space.index.__getitem__)), message.expanded()

    def piecewise(self, function: Guarded, name: str) -> Piecewise:
        """A function of this variable alone."""
        index = self._space.index[name]
        span, slot = self._space.ranges[index], self._space.slots[index]
        jumps = [
            (guard[0].offset if guard else span[0], fmpq_poly([coefficient]).left_shift(int(powers[slot])))
            for guard, value in function.terms.items()
            for powers, coefficient in value.terms()
        ]
        return Piecewise.from_jumps(span, jumps, self.budget)

    def last_marginal(self) -> tuple[Piecewise, fmpq]:
        """The marginal of the variable that was eliminated last, and its integral."""
        index = len(self._bags) - 1
        return self.piecewise(self._product(index).expanded(), next(reversed(self._bags))), _number(
            self._messages[index]
        )


def _number(constant: Deferred) -> fmpq:
    terms = constant.expanded().terms
    return terms[()].leading_coefficient() if terms else ZERO
