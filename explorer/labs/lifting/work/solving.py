"""Solving one level, ground or lifted."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from liftlab.core.base.arrays import Floats, Ints, Mask
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.api import lift
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.table import Level
from liftlab.core.lifting.result import Lifting
from liftlab.core.lp.program import TOLERANCE, Size, Status
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, load, solvable, whole_result
from liftlab.explorer.labs.lifting.work.sketch import Look, Sketch, sketch

LISTED = 1_000
CLASS_HEADER = ("Class", "Members", "The first of them")
_FRACTIONS = {0.25: "¼", 0.3333: "⅓", 0.5: "½", 0.6667: "⅔", 0.75: "¾"}


@dataclass(frozen=True)
class Answer:
    """A lifting, without anything that grows with the model."""

    status: Status
    objective: float | None
    basis: str
    """What the certificate rests on."""
    exact: bool
    partition: str
    ground: Size
    lifted: Size | None
    used: Size
    solver_seconds: float
    seconds: float
    bounds: tuple[float, ...]
    settled_at: int | None
    notes: list[str]
    classes: int
    score: float | None
    gap: float | None
    fractional: int | None
    of_model: bool
    maximise: bool

    @property
    def variables(self) -> tuple[int | None, int | None]:
        """Ground, then lifted. Exact MAP has no LP to count."""
        if self.exact:
            return None, None
        return self.ground.variables, self.lifted.variables if self.lifted else None

    @property
    def constraints(self) -> tuple[int | None, int | None]:
        if self.exact:
            return None, None
        return self.ground.constraints, self.lifted.constraints if self.lifted else None

    @property
    def solved_for(self) -> int | None:
        """How many variables the solver was given, which is what its time belongs to."""
        return None if self.exact else self.used.variables

    @property
    def meaning(self) -> str:
        """What the objective is, in plain words."""
        if self.exact:
            return "Best score"
        return "Upper bound" if self.of_model else "Optimum"

    @property
    def value(self) -> float | str:
        return self.status if self.objective is None else self.objective


@dataclass(frozen=True)
class Solved:
    answer: Answer
    sketch: Sketch
    look: Look
    decoded: list[str]
    """The decoded state of each drawn variable."""
    edge_labels: list[str]
    header: tuple[str, ...]
    rows: list[tuple[Any, ...]]
    """The first variables, each with its class from 0 and then its values."""
    variables: int


@lru_cache(maxsize=1)
def lifting(spec: ModelSpec, level: Level, method: PartitionMethod, whole: bool) -> Lifting:
    given = whole_result(spec)
    if isinstance(given, Lifting) and (given.level or 0, given.method) == (level, method):
        return given
    return lift(load(spec), level=level, partition=method, whole=whole)


def summary(found: Lifting) -> Answer:
    beliefs, certificate = found.beliefs, found.certificate
    return Answer(
        found.status,
        found.objective,
        certificate.basis if certificate else "",
        found.exact,
        found.partition,
        found.ground,
        found.lifted,
        found.used,
        found.solver_seconds,
        found.seconds,
        found.bounds,
        found.settled_at,
        found.notes,
        int(found.classes.max(initial=-1)) + 1,
        beliefs.score if beliefs and found.gap is not None else None,
        found.gap,
        int(beliefs.fractional.sum()) if beliefs else None,
        isinstance(found.problem, FactorGraph),
        isinstance(found.problem, FactorGraph) or found.problem.maximise,
    )


def answer(spec: ModelSpec, level: Level, method: PartitionMethod, whole: bool) -> Answer:
    """A large network is ground no further than the answer needs."""
    if isinstance(problem := solvable(spec), MarkovNetwork):
        return summary(lift(problem, level=level, partition=method, whole=whole))
    return summary(lifting(spec, level, method, whole))


def solved(spec: ModelSpec, level: Level, method: PartitionMethod, whole: bool) -> Solved:
    problem, found, drawn = load(spec), lifting(spec, level, method, whole), sketch(spec)
    header, *rows = solution_rows(problem, found, LISTED)
    decoded, edge_labels = list[str](), list[str]()
    if isinstance(problem, Annotated):
        look = drawn.coloured(problem, found.classes)
        if found.values is not None:
            decoded, edge_labels = (
                [f"{found.values[at].round(9) + 0.0:.3g}" if at >= 0 else "" for at in columns]
                for columns in drawn.columns(problem)
            )
    else:
        look = Look(classes=found.classes[drawn.nodes])
        if beliefs := found.beliefs:
            look["values"] = dials(problem, beliefs.probabilities[drawn.nodes], drawn.nodes)
            if not spec.kind.startswith(("smokers", "meeting")):  # these pictures have no room for them
                drawn = _with_fractions(drawn, look["values"], beliefs.fractional[drawn.nodes])
            decoded = [str(state) for state in beliefs.assignment[drawn.nodes]] if found.gap is not None else []
    return Solved(summary(found), drawn, look, decoded, edge_labels, tuple(map(str, header)), rows, len(found.classes))


def _with_fractions(drawn: Sketch, shares: Floats, fractional: Mask) -> Sketch:
    """Write each fractional belief beside its node."""
    labels = list(drawn.labels or drawn.graph.names)
    for at in np.flatnonzero(fractional):
        share = _FRACTIONS.get(float(shares[at]), f"{shares[at]:.2f}")
        labels[at] = f"{labels[at]} ({share})" if labels[at] else share
    return replace(drawn, labels=labels)


def dials(model: FactorGraph, probabilities: Floats, nodes: Ints) -> Floats:
    """The belief in state 1 of a binary variable, and otherwise in its likeliest state. Observed ones have none."""
    shown = np.where(model.states[nodes] == 2, probabilities[:, :2][:, -1], probabilities.max(axis=1))
    return np.where(model.evidence[nodes] == UNOBSERVED, shown.round(4), np.nan)


def solution_rows(
    problem: FactorGraph | Annotated, found: Lifting, most: int | None = None
) -> list[tuple[object, ...]]:
    """A header, and each variable with its class from 0 and its part of the optimum."""
    names = problem.names if isinstance(problem, FactorGraph) else problem.program.column_names
    columns: dict[str, list[object]] = {"Variable": list(names[:most]), "Class": found.classes[:most].tolist()}
    if found.values is not None:
        columns["Value"] = (found.values[:most].round(9) + 0.0).tolist()
    if found.beliefs and isinstance(problem, FactorGraph):
        beliefs = found.beliefs.probabilities[:most].round(9)
        if (problem.states == 2).all():
            columns["P(true)"] = beliefs[:, 1].tolist()
        else:
            rows = zip(beliefs.tolist(), problem.states.tolist(), strict=False)
            columns["Beliefs"] = ["  ".join(f"{share:.6g}" for share in row[:states]) for row, states in rows]
        columns["Fractional"] = (beliefs.max(axis=1) < 1 - TOLERANCE).tolist()
        if found.gap is not None:
            columns["Best found"] = found.beliefs.assignment[:most].tolist()
    return [tuple(columns), *zip(*columns.values(), strict=True)]
