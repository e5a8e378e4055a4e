"""Formulas that are not multiplied out until their variables' turn comes.

The parity of 30 atoms is a sum of 2³⁰ guards, but a decision diagram of 60 nodes. A `Deferred` function is a sum of
such diagrams, each times a guarded polynomial. Integrating a variable decides only the atoms that it leads, and adds up
the terms that are left with the same formula. See Kolb, Zuidberg Dos Martires and De Raedt, "How to Exploit Structure
while Solving Weighted Model Integration Problems".
"""

import math
from collections.abc import Iterable, Sequence
from functools import partial

from liftlab.core.integration.exact.guarded import Guarded, Space
from liftlab.core.integration.exact.guards import Step
from liftlab.core.integration.formula.expressions import Expr, Recursion, bottom_up, unwind
from liftlab.core.integration.formula.linear import Cases, interpret
from liftlab.core.integration.formula.rationals import pairwise_reduce
from liftlab.core.limits import PIECES

NO, YES = 0, 1
FEW_STEPS = 3
"""A formula on no more steps is multiplied out at once."""


class Diagrams:
    """Reduced ordered decision diagrams over a space's steps, in the order of elimination. A diagram is a number."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._levels: dict[Step, tuple[float, int]] = {}
        self._steps: dict[tuple[float, int], Step] = {}
        self._nodes = [((math.inf, 0), leaf, leaf) for leaf in (NO, YES)]
        """A node's level, which is its step's lead and number, and where to go if the step holds and if it fails."""
        self._numbers: dict[tuple[tuple[float, int], int, int], int] = {}
        self._formulas: dict[Expr, int] = {}
        self._choices: dict[tuple[int, int, int], int] = {}

    def formula(self, lowered: Expr) -> int:
        def below(node: Expr) -> Sequence[Expr]:
            return [Cases(self.space.budget.spend).split(node.value, *node.args)] if node.op == "compare" else node.args

        return bottom_up(lowered, self._visit, self._formulas, below)

    def function(self, lowered: Expr) -> "Deferred":
        if lowered.is_formula:
            return Deferred(self, [(self.formula(lowered), self.space.one)])
        return interpret(
            lowered,
            lambda value: self.plain(self.space.number(value)),
            lambda name: self.plain(self.space.real(name)),
            lambda form: self.plain(self.space.indicator(form)),
            self.function,
        ).settled()

    def plain(self, function: Guarded) -> "Deferred":
        return Deferred(self, [(YES, function)])

    def _visit(self, node: Expr, args: list[int]) -> int:
        match node.op:
            case "truth":
                return YES if node.value else NO
            case "atom":
                signed = self.space.atom(node.value)
                if not signed or not signed[-1][0]:
                    return YES if signed else NO
                (step,), sign = signed[-1]
                level = self._levels.setdefault(step, (step.lead, len(self._levels)))
                self._steps[level] = step
                return self._node(level, YES, NO) if sign > 0 else self._node(level, NO, YES)
            case "not":
                return self.choice(args[0], NO, YES)
            case "and":
                return pairwise_reduce(partial(self.choice, otherwise=NO), args)
            case "or":
                return pairwise_reduce(lambda a, b: self.choice(a, YES, b), args)
            case "ite":
                return self.choice(*args)
        return args[0]

    def _node(self, level: tuple[float, int], high: int, low: int) -> int:
        if high == low:
            return low
        number = self._numbers.setdefault((level, high, low), len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append((level, high, low))
            if number % 4096 == 0:
                PIECES.check(number, "The exact answer")
        return number

    def choice(self, condition: int, then: int, otherwise: int) -> int:
        if len(self._choices) > 500_000:
            self._choices.clear()
        return unwind(self._choice(condition, then, otherwise))

    def _choice(self, condition: int, then: int, otherwise: int) -> Recursion[int]:
        if condition in (NO, YES) or then == otherwise:
            return otherwise if condition == NO else then
        if (then, otherwise) == (YES, NO):
            return condition
        key = condition, then, otherwise
        if key not in self._choices:
            self.space.budget.spend(8)
            found = [(node, *self._nodes[node]) for node in key]
            top = min(level for _, level, _, _ in found)
            high = yield self._choice(*[high if level == top else node for node, level, high, _ in found])
            low = yield self._choice(*[low if level == top else node for node, level, _, low in found])
            self._choices[key] = self._node(top, high, low)
        return self._choices[key]

    def inner(self, roots: Iterable[int], last: float) -> list[int]:
        """The nodes under the roots whose steps are led by variables up to `last`, each after those under it."""
        found, stack = set(), list(roots)
        while stack:
            node = stack.pop()
            (lead, _), high, low = self._nodes[node]
            if node not in found and node > YES and lead <= last:
                found.add(node)
                stack += [high, low]
        self.space.budget.spend(len(found))
        return sorted(found)

    def count_steps(self, roots: Iterable[int]) -> int:
        return len({self._nodes[node][0] for node in self.inner(roots, math.inf)})

    def decided(self, roots: Sequence[int], last: float) -> list[dict[int, Guarded]]:
        """For each root, the formulas that are left once the steps up to `last` are decided, and where each is."""
        space = self.space
        known: dict[int, dict[int, Guarded]] = {NO: {}}

        def ends(node: int) -> dict[int, Guarded]:
            return known.get(node, {node: space.one})

        for node in self.inner(roots, last):
            level, high, low = self._nodes[node]
            step, holds, fails = space.step(self._steps[level]), ends(high), ends(low)
            known[node] = {}
            for end in holds | fails:
                otherwise = fails.get(end, space.zero)
                if (where := otherwise + step * (holds.get(end, space.zero) - otherwise)).terms:
                    known[node][end] = where
        return [ends(root) for root in roots]


class Deferred:
    """A sum of guarded polynomials, each of which counts where its diagram holds."""

    __slots__ = ("diagrams", "parts")

    def __init__(self, diagrams: Diagrams, parts: Iterable[tuple[int, Guarded]]) -> None:
        total: dict[int, Guarded] = {}
        for node, function in parts:
            total[node] = total[node] + function if node in total else function
        self.diagrams = diagrams
        self.parts = {node: function for node, function in total.items() if node != NO and function.terms}

    def __len__(self) -> int:
        return sum(len(function.terms) for function in self.parts.values())

    def __add__(self, other: "Deferred") -> "Deferred":
        return Deferred(self.diagrams, [*self.parts.items(), *other.parts.items()])

    def __sub__(self, other: "Deferred") -> "Deferred":
        zero = self.diagrams.space.zero
        return self + Deferred(self.diagrams, [(node, zero - function) for node, function in other.parts.items()])

    def __mul__(self, other: "Deferred") -> "Deferred":
        pairs = ((self.diagrams.choice(a, b, NO), f, g) for a, f in self.parts.items() for b, g in other.parts.items())
        return Deferred(self.diagrams, ((node, f * g) for node, f, g in pairs if node != NO))

    def _decided(self, last: float) -> "Deferred":
        found = zip(self.parts.values(), self.diagrams.decided(list(self.parts), last), strict=True)
        return Deferred(self.diagrams, ((end, f * where) for f, ends in found for end, where in ends.items()))

    def expanded(self) -> Guarded:
        return self._decided(math.inf).parts.get(YES, self.diagrams.space.zero)

    def settled(self) -> "Deferred":
        """Multiplied out, if the steps that are left have few truth assignments beside the number of diagrams."""
        if self.parts.keys() <= {YES}:
            return self
        steps = self.diagrams.count_steps(self.parts)
        return self._decided(math.inf) if steps < FEW_STEPS + len(self.parts).bit_length() else self

    def integrate(self, variable: int) -> "Deferred":
        """Integrate over the range of the earliest variable that the function has."""
        parts = self._decided(variable).parts
        return Deferred(self.diagrams, [(node, f.integrate(variable)) for node, f in parts.items()]).settled()
