"""The models that Algorithm 1 makes on its way, written in the editor's syntax."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.formats.writing import name_text, to_text
from liftlab.core.integration.formula.expressions import Expr, chain, constant, substitute, variable
from liftlab.core.integration.formula.model import Factor
from liftlab.core.integration.recoin.run import Recoin

LONGEST_LINE = 2_000


class Line(NamedTuple):
    text: str
    changed: bool = False
    """Whether this stage made or chose the line."""


@dataclass(frozen=True)
class Stage:
    model: list[Line]
    remainder: list[Line]


@dataclass(frozen=True)
class Models:
    copies: list[str]
    """The name of each removed edge's copy."""
    original: Stage
    chosen: Stage
    augmented: Stage
    relaxed: Stage
    with_literals: Stage
    compensated: Stage


def thetas(weights: Floats) -> Floats:
    """From the weights of the bins, along the last axis, to the θ of the literals X <= b between them."""
    logs: Floats = np.log(np.maximum(weights, 1e-250))
    return -np.diff(logs)


def copy_names(run: Recoin) -> list[str]:
    names: dict[str, None] = {}
    for cut in run.cuts:
        candidates = (f"{cut.copied}'{number if number > 1 else ''}" for number in count(1))
        names[next(name for name in candidates if name not in names and name not in run.model.box)] = None
    return list(names)


def literals(run: Recoin, name: str, on: str) -> list[str]:
    """The compensating literals of a variable, written on itself or on a copy."""
    if name in run.model.booleans:
        return [f"not {name_text(on)}"]
    numeric = run.tables.numeric
    places = max(0, 3 - math.floor(numeric.log_widths[name] / math.log(10)))
    positions = numeric.position(name, run.fit.thresholds[name])
    return [f"{name_text(on)} <= {np.format_float_positional(at, places, trim='-')}" for at in positions]


def models(run: Recoin) -> Models:
    model, poster, copies = run.model, run.options.rule == "recoin-poster", copy_names(run)
    moved = {frozenset(cut): index for index, cut in enumerate(run.cuts)}

    def twin(index: int) -> dict[str, Expr]:
        name = run.cuts[index].copied
        return {name: variable(copies[index], name in model.booleans)}

    def line(factor: Factor, renamed: dict[str, Expr] | None = None) -> str:
        expr = substitute(factor.written, renamed) if renamed else factor.written
        return ("" if factor.role == "support" else f"{factor.role} ") + to_text(expr, LONGEST_LINE)

    def alone(name: str, called: str) -> list[str]:
        """The variable with its range only or, by the poster's rule, with all its unary factors."""
        same, (low, high) = variable(called, name in model.booleans), map(constant, model.box[name])
        declared = f"bool {to_text(same)}" if same.is_formula else to_text(chain(["<=", "<="], [low, same, high]))
        return [declared, *(line(factor, {name: same}) for factor in model.by_scope.get((name,), ()) if poster)]

    def weighed(iteration: int) -> tuple[list[str], list[str]]:
        """The literals' weights in the relaxed model, and the remainder that holds them too."""
        lines, remainders, seen = list[str](), dict[str, list[str]](), set()
        for cut, copy, weights in zip(run.cuts, copies, run.fit.iterations[iteration].weights, strict=True):
            shared = cut.copied if poster else copy
            remainder = remainders.setdefault(shared, alone(cut.copied, shared))
            for on, row in zip((cut.copied, copy), np.exp(thetas(weights)), strict=True):
                if not (poster and on in seen):
                    lines += _weights(row, literals(run, cut.copied, on))
                    remainder += _weights(row, literals(run, cut.copied, shared))
                seen.add(on)
        return lines, [text for remainder in remainders.values() for text in remainder]

    places = [moved.get(frozenset(factor.scope)) for factor in model.factors]
    original = [line(factor) for factor in model.factors]
    kept = [text for text, index in zip(original, places, strict=True) if index is None]
    on_copies = [text for cut, copy in zip(run.cuts, copies, strict=True) for text in alone(cut.copied, copy)]
    on_copies += [line(f, twin(index)) for f, index in zip(model.factors, places, strict=True) if index is not None]
    ties = [f"{name_text(cut.copied)} = {name_text(copy)}" for cut, copy in zip(run.cuts, copies, strict=True)]
    relaxed = _plain(on_copies + kept)

    def with_weights(iteration: int) -> Stage:
        lines, remainder = weighed(iteration)
        return Stage(_changed(lines) + relaxed, _plain(remainder))

    return Models(
        copies,
        Stage(_plain(original), []),
        Stage([Line(text, index is not None) for text, index in zip(original, places, strict=True)], []),
        Stage(_changed(ties + on_copies) + _plain(kept), []),
        Stage(relaxed, _changed(ties)),
        with_weights(0),
        with_weights(-1),
    )


def _weights(values: Floats, conditions: list[str]) -> Iterator[str]:
    return (f"weight {value:.4g} if {condition}" for value, condition in zip(values, conditions, strict=True))


def _plain(texts: list[str]) -> list[Line]:
    return [Line(text) for text in texts]


def _changed(texts: list[str]) -> list[Line]:
    return [Line(text, True) for text in texts]
