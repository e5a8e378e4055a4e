"""Build the straight-line code that the kernels run.

A value is a linear form, with exact coefficients, in variables and in the results of earlier steps. Sums and constant
factors therefore cost no step and no precision, and every step works on numbers of about the size of 1. So neither a
weight of 1e-500 nor a range such as [1e9, 1e9 + 1e-9] troubles floating point.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from flint import fmpq

from liftlab.core.integration.formula.linear import CONSTANT, Form, add
from liftlab.core.integration.formula.rationals import ONE, ZERO, pairwise_reduce, to_float
from liftlab.core.integration.sampling.kernels import ADD, GATE, MULTIPLY, PENALISE, TOTAL, VIOLATION, Code

FAR = 100
"""A value is far from zero if its constant is this many times the rest."""


class Operation(NamedTuple):
    op: int
    inputs: tuple[int, int]
    constants: tuple[float, float, float, float]


def constant_form(value: fmpq) -> Form:
    return {CONSTANT: value} if value else {}


def multiple(form: Form, factor: fmpq) -> Form:
    return add({}, form, factor)


def summed(forms: Sequence[Form]) -> Form:
    return pairwise_reduce(add, forms)


def split(form: Form) -> tuple[fmpq, Form]:
    """The constant, and the rest."""
    return form.get(CONSTANT, ZERO), {name: value for name, value in form.items() if name != CONSTANT}


def is_constant(form: Form) -> bool:
    return form.keys() <= {CONSTANT}


def size(form: Form) -> fmpq:
    """A power of 2 near the sum of the coefficients' sizes."""
    total = sum(map(abs, form.values()), ZERO) or ONE
    return fmpq(2) ** int(total.p.bit_length() - total.q.bit_length())


class FormCircuit:
    """The variables are numbered first, and then the steps. A form names them by these numbers, as text."""

    def __init__(self, variables: int) -> None:
        self.variables = variables
        self._steps: list[Operation] = []
        self._numbers: dict[Operation, int] = {}

    def of_one(self, op: int, form: Form) -> Form:
        return {str(self._number(self._step(op, form))): ONE}

    def of_two(self, op: int, first: Form, second: Form) -> Form:
        (a, a0, a1), (b, b0, b1) = self._operand(first), self._operand(second)
        if not b1:
            b = a
        return {str(self._number(Operation(op, (a, b), (a0, a1, b0, b1)))): ONE}

    def product(self, first: Form, second: Form) -> Form:
        """A large constant is multiplied out, so that it can cancel exactly later."""
        for one, other in ((first, second), (second, first)):
            if is_constant(one):
                return multiple(other, one.get(CONSTANT, ZERO))
        for one, other in ((first, second), (second, first)):
            constant, rest = split(one)
            if abs(constant) > FAR * size(rest):
                return add(self.product(rest, other), other, constant)
        a, b = size(first), size(second)
        return multiple(self.of_two(MULTIPLY, multiple(first, 1 / a), multiple(second, 1 / b)), a * b)

    def choice(self, margin: Form, negative: Form, positive: Form) -> Form:
        """One value or the other, by the margin's sign. What their constants have in common stays exact."""
        if is_constant(margin):
            return negative if margin.get(CONSTANT, ZERO) < 0 else positive
        ends = negative.get(CONSTANT, ZERO), positive.get(CONSTANT, ZERO)
        common = constant_form(min(ends, key=abs) if ends[0] * ends[1] > 0 else ZERO)
        parts = [common]
        for side, value in ((margin, negative), (multiple(margin, -ONE), positive)):
            if rest := add(value, common, -ONE):
                parts.append(multiple(self.of_two(GATE, side, multiple(rest, 1 / size(rest))), size(rest)))
        return summed(parts)

    def _number(self, step: Operation) -> int:
        if step not in self._numbers:
            self._numbers[step] = self.variables + len(self._steps)
            self._steps.append(step)
        return self._numbers[step]

    def _step(self, op: int, form: Form) -> Operation:
        """The operation on a form, whose terms are first added up until two are left."""
        constant, rest = split(form)
        terms = [(int(name), to_float(value)) for name, value in rest.items()] or [(0, 0.0)]
        (a, a1), (b, b1) = terms[0], terms[-1] if len(terms) > 1 else (terms[0][0], 0.0)
        for other, slope in terms[1:-1]:
            a, a1 = self._number(Operation(ADD, (a, other), (0.0, a1, 0.0, slope))), 1.0
        return Operation(op, (a, b), (to_float(constant), a1, 0.0, b1))

    def _operand(self, form: Form) -> tuple[int, float, float]:
        step = self._step(ADD, form)
        return (self._number(step), 0.0, 1.0) if step.constants[3] else (step.inputs[0], *step.constants[:2])

    def assemble(self, outputs: Sequence[tuple[int, Form]]) -> tuple[Code, int, list[set[int]]]:
        """A segment for each form to PENALISE or ACCUMULATE. Also the rows needed, and the variables of each."""
        instructions, constants, starts = list[tuple[int, ...]](), list[tuple[float, ...]](), [0]
        height, scopes = self.variables, []
        for op, form in outputs:
            last = self._step(op, form)
            steps = [*self._behind(last), (VIOLATION if op == PENALISE else TOTAL, last)]
            last_read = {read: at for at, (_, step) in enumerate(steps) for read in step.inputs}
            scopes.append(set() if is_constant(form) else {read for read in last_read if read < self.variables})
            rows, free, used = dict[int, int](), list[int](), self.variables
            for at, (result, step) in enumerate(steps):
                if result >= 0:
                    rows[result] = free.pop() if free else used
                    used = max(used, rows[result] + 1)
                instructions.append((step.op, *(rows.get(each, each) for each in (result, *step.inputs))))
                constants.append(step.constants)
                free += [rows[read] for read in set(step.inputs) if read in rows and last_read[read] == at]
            starts.append(len(instructions))
            height = max(height, used)
        table = np.array(instructions, np.int64).reshape(-1, 4)
        return Code(table, np.array(constants, float).reshape(-1, 4), np.array(starts, np.int64)), height + 2, scopes

    def _behind(self, last: Operation) -> list[tuple[int, Operation]]:
        """The steps that this one needs, each after its own, and close to them so that few rows are in use."""
        ordered: dict[int, Operation] = {}
        stack = list(last.inputs[::-1])
        while stack:
            if stack[-1] < self.variables or stack[-1] in ordered:
                stack.pop()
                continue
            step = self._steps[stack[-1] - self.variables]
            if missing := [read for read in step.inputs if read >= self.variables and read not in ordered]:
                stack += missing[::-1]
            else:
                ordered[stack.pop()] = step
        return list(ordered.items())
