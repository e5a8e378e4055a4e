"""Checking the user's partition, and explaining why two variables are apart."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from liftlab.core.base.partition import representatives
from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.debugger import Diagnosis, Regrouping, diagnose, regroup, telling_columns, why_apart
from liftlab.core.lifting.folding.fold import Partition, refined_partition
from liftlab.core.lifting.partition_files import partition_rows, read_partition
from liftlab.core.lp.files import write_mps
from liftlab.core.lp.program import Size
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, grounded
from liftlab.explorer.labs.lifting.work.sketch import Look, Sketch, sketch_with, tuples_of
from liftlab.explorer.labs.lifting.work.solving import CLASS_HEADER
from liftlab.explorer.tables import csv_text
from liftlab.explorer.views.palette import letter

LISTED = 1_000
LINKS = 30


@dataclass(frozen=True)
class Proposal:
    """A partition to check: that of k-WL or of a file, and the changes made to it since."""

    spec: ModelSpec
    level: int
    start: int | Source
    steps: tuple[Regrouping, ...] = ()


@dataclass(frozen=True)
class Verdict:
    witness: str
    size: Size
    classes: list[tuple[int, int, str]]
    """The first classes: the number, the size, and the first member."""
    maximise: bool


@dataclass(frozen=True)
class Objectives:
    given: float | str
    true: float | str
    lost: float | None
    repaired: int
    """How many classes the coarsest valid refinement has."""


@dataclass(frozen=True)
class Marked:
    """A partition on the sketch, with the name of the column that a click on each node and edge chooses."""

    sketch: Sketch
    look: Look
    node_columns: list[str]
    edge_columns: list[str]


@dataclass(frozen=True)
class Why:
    names: tuple[str, str]
    reasons: list[str]
    pairs: list[tuple[str, str]]
    """The two columns or rows that each reason is about."""
    evidence: tuple[str, ...]
    """The facts without which the two would merge."""
    smallest: bool
    marked: Marked
    looks: list[Look]
    """One for each reason."""

    @property
    def by_evidence(self) -> bool:
        return bool(self.evidence)


def fitting_steps(proposal: Proposal) -> tuple[Regrouping, ...]:
    """The changes, less the columns that an edit to the model has taken away."""
    ground = grounded(proposal.spec, proposal.level)
    return tuple(replace(step, names=_known(ground, step.names)) for step in proposal.steps)


def _known(ground: Annotated, names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in names if name in ground.column_numbers)


@lru_cache(maxsize=1)
def diagnosis(proposal: Proposal) -> Diagnosis:
    ground, start = grounded(proposal.spec, proposal.level), proposal.start
    partition = ground.by_wl(start) if isinstance(start, int) else read_partition(start, ground)
    return diagnose(ground, regroup(ground, partition, fitting_steps(proposal)))


def _classes(found: Diagnosis, most: int | None = None) -> list[tuple[int, int, str]]:
    columns, names = found.partition.columns, found.ground.program.column_names
    first, sizes = representatives(columns)[:most].tolist(), np.bincount(columns).tolist()
    return [(index, sizes[index], names[column]) for index, column in enumerate(first)]


def class_table(proposal: Proposal) -> list[tuple[object, ...]]:
    return [CLASS_HEADER, *((letter(index), size, first) for index, size, first in _classes(diagnosis(proposal)))]


def verdict(proposal: Proposal) -> Verdict:
    found = diagnosis(proposal)
    classes = _classes(found, LISTED)
    return Verdict(found.witness.reason if found.witness else "", found.size, classes, found.ground.program.maximise)


def objectives(proposal: Proposal) -> Objectives:
    found = diagnosis(proposal)
    given, true = (each.status if each.objective is None else each.objective for each in (found.given, found.truth))
    return Objectives(given, true, found.lost, int(found.repair.columns.max()) + 1)


def partition_csv(proposal: Proposal) -> str:
    found = diagnosis(proposal)
    return csv_text(partition_rows(found.ground, found.partition))


def lifted_mps(proposal: Proposal) -> str:
    found = diagnosis(proposal)
    return write_mps(found.folded)


def solution_csv(proposal: Proposal) -> str:
    """The optimum among the points that are equal on each of the proposed classes."""
    found = diagnosis(proposal)
    if found.given.objective is None:
        raise InputError(f"with these classes the LP is {found.given.status}, so it has no solution")
    classes = found.partition.columns
    values = (found.given.values[classes].round(9) + 0.0).tolist()
    rows = zip(found.ground.program.column_names, map(letter, classes), values, strict=True)
    return csv_text([("Variable", "Class", "Value"), *rows])


def marked(proposal: Proposal, picked: tuple[str, ...]) -> Marked:
    """With the picked columns marked, or if there are none the witness."""
    found = diagnosis(proposal)
    ground, witness = found.ground, found.witness
    tuples = tuples_of(ground, [ground.column(name) for name in _known(ground, picked)])
    if witness and not tuples:
        tuples = tuples_of(ground, [witness.first, witness.second], witness.side == "rows")
    return _marked(proposal.spec, ground, found.partition, tuples)


def _marked(spec: ModelSpec, ground: Annotated, partition: Partition, tuples: list[list[int]]) -> Marked:
    drawn, names = sketch_with(spec, tuples), ground.program.column_names
    look = drawn.coloured(ground, partition.columns) | _rings(drawn, tuples)
    nodes, edges = ([names[at] if at >= 0 else "" for at in columns.tolist()] for columns in drawn.columns(ground))
    return Marked(drawn, look, nodes, edges)


def _rings(drawn: Sketch, tuples: list[list[int]]) -> Look:
    """Ring the nodes of the tuples and dash their edges. An edge's dashes are enough to mark it."""
    _, edges, _ = drawn.find(tuples)
    ringed, _, _ = drawn.find(nodes for nodes in tuples if len(nodes) != 2 or not drawn.find([nodes])[1])
    return Look(ringed=ringed, dashed=edges)


def why(spec: ModelSpec, level: int, first: str, second: str) -> Why:
    ground = grounded(spec, level)
    partition, names = refined_partition(ground.program), ground.program.column_names
    one, other = telling_columns(ground, partition, *(ground.column(name) for name in (first, second) if name))
    found = why_apart(ground, one, other)
    reasons = found.reasons[: LINKS - 1] + found.reasons[LINKS - 1 :][-1:]
    texts = [reason.text for reason in reasons]
    if skipped := len(found.reasons) - len(reasons):
        texts[-1] = f"After {skipped:,} more steps of this kind: {texts[-1]}"
    sides = [ground.program.row_names if reason.rows else names for reason in reasons]
    pairs = [(side[reason.first], side[reason.second]) for side, reason in zip(sides, reasons, strict=True)]
    chain = [tuples_of(ground, [reason.first, reason.second], reason.rows) for reason in reasons]
    chain = chain or [tuples_of(ground, [one, other])]
    shown = _marked(spec, ground, partition, [nodes for tuples in chain for nodes in tuples])
    looks = []
    for tuples in chain:
        nodes, edges, _ = shown.sketch.find(tuples)
        looks.append(shown.look | Look(lit=nodes, lit_edges=edges, dashed=[], ringed=shown.sketch.find(chain[0])[0]))
    return Why((names[one], names[other]), texts, pairs, found.facts, found.smallest, shown, looks)
