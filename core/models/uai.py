"""Models and evidence in the format of the UAI inference competitions."""

import math
import re
import sys
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from itertools import islice

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.limits import GROUNDINGS, TABLE_ENTRIES
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import UNOBSERVED, FactorGraph, assemble

LARGEST_ARITY = 30


class _Numbers:
    """A file's words as numbers. Lines carry no meaning in this format, and are found only for messages."""

    def __init__(self, source: Source, header: bool) -> None:
        self.source, self.text = source, re.sub(r"#.*|^c\s.*", "", source.text, flags=re.MULTILINE)
        self.words = self.text.split()
        self.at = int(header)
        if header and (not self.words or self.words[0].upper() not in ("MARKOV", "BAYES")):
            raise self.error("a UAI model starts with MARKOV or BAYES", 0)

    def error(self, cause: str, word: int) -> InputError:
        match = next(islice(re.finditer(r"\S+", self.text), word, None), None)
        return self.source.error(
            cause, self.text.count("\n", 0, match.start() if match else len(self.text.rstrip())) + 1
        )

    def skip(self, count: int, what: str) -> int:
        start, self.at = self.at, self.at + count
        if self.at > len(self.words):
            raise self.error(f"the file ends before {what} is complete", self.at)
        return start

    def whole(self, what: str, low: int = 0, high: int = 10**18) -> int:
        word = self.words[self.skip(1, what)]
        if not (word.isdecimal() and len(word) < 19 and low <= (value := int(word)) <= high):
            wanted = f"from {low} to {high}" if high < 10**18 else f"of at least {low}"
            raise self.error(f"{what} must be a whole number {wanted}, not {word[:40]}", self.at - 1)
        return value

    def logarithms(self, start: int) -> Floats:
        """Of all words from `start` to here, which must be finite and not negative."""
        words = self.words[start : self.at]
        try:
            values = np.array(words, dtype=np.float64)
        except ValueError:
            values = np.array([_number_or_nan(word) for word in words])
        ordinary = (values >= sys.float_info.min) & (values < math.inf)
        logs = np.log(values, where=ordinary, out=np.empty(len(values)))
        known: dict[str, float] = {}
        for at in np.flatnonzero(~ordinary).tolist():
            if words[at] not in known:
                known[words[at]] = self._logarithm(words[at], start + at)
            logs[at] = known[words[at]]
        return logs

    def _logarithm(self, word: str, at: int) -> float:
        """Of a number that may be 0, or too small or too large for a float, such as 1e-400."""
        try:
            value = Decimal(word)
        except InvalidOperation:
            value = Decimal("NaN")
        if not value.is_finite() or value < 0 or abs(value.adjusted()) > 10**9:
            cause = "cannot be negative" if value.is_finite() and value < 0 else "must be a finite number"
            raise self.error(f"a factor's entry {cause}, and this one is {word[:40]}", at)
        return float(value.ln())

    def end(self, what: str) -> None:
        if self.at < len(self.words):
            raise self.error(f"{self.words[self.at][:40]} comes after {what}", self.at)


def _number_or_nan(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan


def read_uai(source: Source) -> FactorGraph:
    numbers = _Numbers(source, header=True)
    count = numbers.whole("the number of variables", 1)
    GROUNDINGS.check(count, source.name)
    states = [numbers.whole("a variable's number of states", 1) for _ in range(count)]
    factor_count = numbers.whole("the number of factors")
    GROUNDINGS.check(factor_count, source.name)
    scopes = [
        [numbers.whole("a scope's variable", 0, count - 1) for _ in range(arity)]
        for arity in (numbers.whole("a scope's size", 0, LARGEST_ARITY) for _ in range(factor_count))
    ]
    first_table = numbers.at
    by_shape: dict[tuple[int, ...], tuple[list[list[int]], list[int]]] = defaultdict(lambda: ([], []))
    for factor, scope in enumerate(scopes):
        shape = tuple([states[variable] for variable in scope])
        size = numbers.whole("a table's size")
        if size != math.prod(shape):
            cause = f"factor {factor} has {math.prod(shape):,} joint states, but its table claims {size:,} entries"
            raise numbers.error(cause, numbers.at - 1)
        by_shape[shape][0].append(scope)
        by_shape[shape][1].append(numbers.skip(size, "a factor's table") - first_table)
    numbers.end("the last table")
    TABLE_ENTRIES.check(numbers.at - first_table, source.name)
    logs = numbers.logarithms(first_table)
    parts = [
        Factors(
            np.array(alike, np.int64).reshape(len(alike), len(shape)),
            logs[np.add.outer(starts, np.arange(math.prod(shape)))].reshape(len(alike), *shape),
            np.arange(len(alike)),
        )
        for shape, (alike, starts) in by_shape.items()
    ]
    kind = "Markov" if numbers.words[0].upper() == "MARKOV" else "Bayesian"
    if kind == "Bayesian" and _has_children_slowest(parts, count):
        cause = "these tables add up to 1 only with the child changing slowest, as pgmpy writes them"
        raise source.error(f"{cause}, and in the UAI format it changes fastest: save the network as BIF")
    model = assemble([str(variable) for variable in range(count)], np.array(states), parts)
    return replace(model, reading=f"a {kind} network in the UAI format, of {counted(count, 'variable')}")


def _has_children_slowest(parts: list[Factors], count: int) -> bool:
    """Whether each variable is the last in one scope, but the tables are its distributions only in the other order."""
    children = [child for part in parts for child in part.scopes[:, -1:].ravel().tolist()]
    if sorted(children) != list(range(count)) or any(part.tables.ndim < 2 for part in parts):
        return False

    def add_up(logs: Floats, axis: int) -> bool:
        return bool((abs(np.logaddexp.reduce(logs, axis)) < 1e-3).all())

    if all(add_up(part.tables, -1) for part in parts):
        return False
    return all(add_up(part.tables.reshape(len(part.tables), part.tables.shape[-1], -1), 1) for part in parts)


def with_uai_evidence(model: FactorGraph, source: Source) -> FactorGraph:
    """A count and that many pairs make an odd number of words, so an even number starts with a count of samples."""
    numbers = _Numbers(source, header=False)
    if not numbers.words:
        return model
    if len(numbers.words) % 2 == 0 and numbers.words[0] == "1":
        numbers.at = 1
    values = model.evidence.copy()
    for _ in range(numbers.whole("the number of observed variables")):
        variable = numbers.whole("an observed variable", 0, len(model) - 1)
        state = numbers.whole(f"the state of variable {variable}", 0, int(model.states[variable]) - 1)
        if values[variable] not in (UNOBSERVED, state):
            raise numbers.error(f"variable {variable} is observed in two different states", numbers.at - 1)
        values[variable] = state
    numbers.end("the last observation; the file must hold one sample")
    return replace(model, evidence=values)
