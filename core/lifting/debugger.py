"""Checking somebody's lifting, and explaining why two variables are not merged."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from liftlab.core.graphs.graph import Ints
from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.equitable import Witness, coarsest_equitable, find_witness
from liftlab.core.lifting.folding import Partition, fold, refined_partition, structure_of
from liftlab.core.lifting.hierarchy import lift_model
from liftlab.core.lifting.highs import solve
from liftlab.core.lifting.linear import lift_program
from liftlab.core.lifting.notation import between, constraint, figure
from liftlab.core.lifting.program import TOLERANCE, Size, Status
from liftlab.core.models.model import UNOBSERVED
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.partition import History
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """A partition's verdict. `objective` is what it gives, and `true_objective` the certified optimum."""

    partition: Partition
    witness: Witness | None
    size: Size
    status: Status
    objective: float | None
    true_status: Status
    true_objective: float | None
    repair: Partition
    """The coarsest equitable refinement."""

    @property
    def equitable(self) -> bool:
        return self.witness is None

    @property
    def lost(self) -> float | None:
        if self.objective is None or self.true_objective is None:
            return None
        lost = abs(self.true_objective - self.objective)
        return lost if lost > TOLERANCE * 1e-3 * (1 + abs(self.true_objective)) else 0.0

    def to_dict(self) -> dict[str, object]:
        return {
            "equitable": self.equitable,
            "witness": self.witness and self.witness.reason,
            "classes": self.size.variables,
            "status": self.status,
            "objective": self.objective,
            "true_status": self.true_status,
            "true_objective": self.true_objective,
            "lost": self.lost,
            "repaired_classes": int(self.repair.columns.max()) + 1,
        }


def diagnose(ground: Annotated, partition: Partition) -> Diagnosis:
    program, model = ground.program, ground.model
    witness, folded = find_witness(program, partition), fold(program, partition)
    given = solve(folded)
    truth = lift_model(model, ground.level, "wl") if model else lift_program(program, "lp")
    repair = coarsest_equitable(program, partition.columns) if witness else partition
    return Diagnosis(
        partition, witness, folded.size, given.status, given.objective, truth.status, truth.objective, repair
    )


@dataclass(frozen=True)
class Reason:
    """One link in a chain of reasons: two columns or two rows that differ."""

    rows: bool
    first: int
    second: int
    text: str


@dataclass(frozen=True)
class Explanation:
    """If the two columns cannot be merged, a chain of reasons that leads from them to a plain difference."""

    reasons: tuple[Reason, ...]
    evidence: tuple[int, ...]
    """The observed variables at the end of the chain, if the two columns are merged without the evidence."""

    @property
    def merged(self) -> bool:
        return not self.reasons


def why_apart(ground: Annotated, first: int, second: int) -> Explanation:
    """Follow colour refinement of the LP backwards, from the round that parts two columns to its start."""
    program, model = ground.program, ground.model
    start, base = None, np.zeros(sum(program.matrix.shape), np.int64)
    if model and (model.evidence != UNOBSERVED).any():
        unobserved = refined_partition(annotate(model.without_evidence(), ground.level).program)
        if unobserved.columns[first] == unobserved.columns[second]:
            start, base = unobserved, np.append(unobserved.columns, unobserved.rows)
    structure = structure_of(program, start)
    history, reasons = colour_refinement(structure), []
    pair = first, second
    round_ = history.parting(*pair)
    if round_ is None:
        return Explanation((), ())
    while round_ and (parted := _parted_neighbours(structure, history, base, pair, round_)):
        reasons.append(_reason(ground, pair, _passed_on(ground, pair, parted)))
        pair, round_ = parted, round_ - 1
    reasons.append(_reason(ground, pair, _unequal_counts(ground, pair) if round_ else _plain(ground, pair)))
    observed: list[int] = []
    if start and model and ground.tuples and not reasons[-1].rows:
        observed = [v for column in pair for v, _ in ground.tuples.columns[column] if model.evidence[v] != UNOBSERVED]
    return Explanation(tuple(reasons), tuple(observed))


def _parted_neighbours(
    structure: Structure, history: History, base: Ints, pair: tuple[int, int], round_: int
) -> tuple[int, int] | None:
    """A neighbour of each, by the same entry, parted one round earlier and with no match on the other side."""
    starts, others, labels = structure.rows
    sides = []
    for item in pair:
        span = slice(starts[item], starts[item + 1])
        near = others[span]
        earlier = history.at(round_ - 2, near) if round_ > 1 else base[near]
        entries = labels[span] if len(labels) else np.zeros(len(near), np.int64)
        keys = zip(entries.tolist(), earlier.tolist(), history.at(round_ - 1, near).tolist(), strict=True)
        sides.append(list(zip(keys, near.tolist(), strict=True)))
    surplus = Counter(key for key, _ in sides[0])
    surplus.subtract(key for key, _ in sides[1])
    unmatched = {key[:2]: near for key, near in reversed(sides[1]) if surplus[key] < 0}
    return next(
        ((near, unmatched[key[:2]]) for key, near in sides[0] if surplus[key] > 0 and key[:2] in unmatched), None
    )


def _reason(ground: Annotated, pair: tuple[int, int], text: str) -> Reason:
    width = ground.program.size.variables
    rows = pair[0] >= width
    return Reason(rows, pair[0] - rows * width, pair[1] - rows * width, text)


def _name(ground: Annotated, item: int) -> str:
    program, width = ground.program, ground.program.size.variables
    return program.column_names[item] if item < width else f"the row {constraint(program, item - width)}"


def _passed_on(ground: Annotated, pair: tuple[int, int], parted: tuple[int, int]) -> str:
    one, other = (_name(ground, item) for item in parted)
    if pair[0] < ground.program.size.variables:
        return f"{_name(ground, pair[0])} is in {one}, where {_name(ground, pair[1])} is in {other}."
    return f"Those rows differ, as one has {one} where the other has {other}."


def _unequal_counts(ground: Annotated, pair: tuple[int, int]) -> str:
    matrix, width = ground.program.matrix, ground.program.size.variables
    lines = [matrix[:, [item]] if item < width else matrix[[item - width]] for item in pair]
    counts = [Counter(line.data.tolist()) for line in lines]
    value = next(iter((counts[0] - counts[1]) or (counts[1] - counts[0])))
    one, other = (f"{count[value]:,} time(s) for {_name(ground, at)}" for count, at in zip(counts, pair, strict=True))
    return f"The coefficient {figure(value)} occurs {one}, but {other}."


def _plain(ground: Annotated, pair: tuple[int, int]) -> str:
    program = ground.program
    if pair[0] >= program.size.variables:
        return "Those rows have different sides."
    if len({(program.lower[at], program.upper[at]) for at in pair}) == 2:
        one, other = (between(program.lower[at], _name(ground, at), program.upper[at]) for at in pair)
        return f"The bounds differ: {one}, but {other}."
    one, other = (f"{_name(ground, at)} has {figure(program.cost[at])}" for at in pair)
    return f"In the objective, {one}, but {other}."
