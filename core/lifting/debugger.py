"""Checking somebody's lifting, and explaining why two variables are not merged."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import History, class_numbers, representatives
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.folding.equitable import Witness, coarsest_equitable, find_witness, with_row_classes
from liftlab.core.lifting.folding.fold import Partition, fold, program_structure, refined_partition
from liftlab.core.lifting.folding.solving import lift_program
from liftlab.core.lifting.relaxations.hierarchy import lift_model
from liftlab.core.lifting.relaxations.sherali_adams import prefers_interior
from liftlab.core.lifting.result import Lifting
from liftlab.core.lp.notation import between, figure, row_text
from liftlab.core.lp.program import LinearProgram, Size, Solution
from liftlab.core.lp.solving import solve
from liftlab.core.models.model import UNOBSERVED
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """A partition's verdict. `objective` is what it gives, and `true_objective` the certified optimum."""

    ground: Annotated
    partition: Partition
    witness: Witness | None
    folded: LinearProgram

    def __repr__(self) -> str:
        verdict = f"not equitable. {self.witness.reason}" if self.witness else "equitable"
        return f"<Diagnosis: {counted(self.size.variables, 'class')} of columns, {verdict}>"

    @property
    def read_as(self) -> str:
        return self.ground.reading

    @cached_property
    def repair(self) -> Partition:
        """The coarsest equitable refinement."""
        return coarsest_equitable(self.ground.program, self.partition.columns) if self.witness else self.partition

    @cached_property
    def given(self) -> Solution:
        return solve(self.folded, interior=prefers_interior(self.folded, self.ground.level))

    @cached_property
    def truth(self) -> Lifting:
        model = self.ground.model
        return lift_model(model, self.ground.level, "wl") if model else lift_program(self.ground.program, "lp")

    @property
    def size(self) -> Size:
        return self.folded.size

    @property
    def objective(self) -> float | None:
        return self.given.objective

    @property
    def true_objective(self) -> float | None:
        return self.truth.objective

    @property
    def equitable(self) -> bool:
        return self.witness is None

    @property
    def lost(self) -> float | None:
        if self.objective is None or self.true_objective is None:
            return None
        lost = abs(self.true_objective - self.objective)
        return lost if lost > (self.truth.certificate.noise if self.truth.certificate else 0) else 0.0

    def to_dict(self) -> dict[str, object]:
        return {
            "read_as": self.read_as,
            "equitable": self.equitable,
            "witness": self.witness and self.witness.reason,
            "classes": self.size.variables,
            "status": self.given.status,
            "objective": self.objective,
            "true_status": self.truth.status,
            "true_objective": self.true_objective,
            "lost": self.lost,
            "repaired_classes": int(self.repair.columns.max()) + 1,
        }


def diagnose(ground: Annotated, partition: Partition) -> Diagnosis:
    """The verdict at once. The repair and the two objectives are worked out when they are asked for."""
    return Diagnosis(ground, partition, find_witness(ground.program, partition), fold(ground.program, partition))


@dataclass(frozen=True)
class Regrouping:
    """Merge the classes of the named columns, split those columns off their classes, or repair the partition."""

    action: Literal["merge", "split", "repair"]
    names: tuple[str, ...] = ()


def regroup(ground: Annotated, partition: Partition, steps: Iterable[Regrouping]) -> Partition:
    """Change a partition step by step, as the buttons of the lab's Debug view do.

    Parameters
    ----------
    ground : Annotated
        From `annotate`.
    partition : Partition
        The classes to start from.
    steps : iterable of Regrouping

    Returns
    -------
    Partition

    Examples
    --------
    >>> from liftlab.core import Regrouping, annotate, ising, named_graph, regroup
    >>> ground = annotate(ising(named_graph("mckay")))
    >>> steps = [Regrouping("split", ("4",)), Regrouping("repair")]
    >>> regroup(ground, ground.by_wl(1), steps).columns[:8].tolist()
    [0, 0, 1, 2, 3, 4, 5, 5]
    """
    for step in steps:
        columns, chosen = partition.columns.copy(), [ground.column(name) for name in step.names]
        if step.action == "merge":
            columns[np.isin(columns, columns[chosen])] = -1
        elif step.action == "split":
            columns[chosen] += len(columns)
        partition = (coarsest_equitable if step.action == "repair" else with_row_classes)(ground.program, columns)
    return partition


@dataclass(frozen=True)
class ChainLink:
    """One link in a chain of reasons: two columns or two rows that differ."""

    rows: bool
    first: int
    second: int
    text: str


@dataclass(frozen=True)
class Explanation:
    """If the two columns cannot be merged, a chain of reasons that leads from them to a plain difference."""

    reasons: tuple[ChainLink, ...]
    evidence: tuple[int, ...]
    """The observed variables at the end of the chain, if the two columns are merged without the evidence."""
    by_evidence: bool = False
    """Whether the two columns are apart, and would be merged without the evidence."""

    def __repr__(self) -> str:
        if len(self.reasons) > 1:
            return f"<Explanation in {len(self.reasons):,} steps, of which the last is: {self.reasons[-1].text}>"
        return f"<Explanation: {self.reasons[0].text if self.reasons else 'they can be merged'}>"

    @property
    def merged(self) -> bool:
        return not self.reasons


def telling_columns(ground: Annotated, partition: Partition, *given: int) -> tuple[int, int]:
    """The given columns, made up to two by columns that look alike and yet are in different classes, if any are."""
    if len(given) == 2:
        return given[0], given[1]
    program, classes = ground.program, partition.columns
    degrees = np.bincount(program.matrix.indices, minlength=len(classes))
    for alike in (class_numbers(program.cost, program.lower, program.upper, *more) for more in ([degrees], [])):
        leaders = np.where(alike == alike[given[0]], given[0], -1) if given else representatives(alike)[alike]
        for column in np.flatnonzero((leaders >= 0) & (classes != classes[leaders])):
            return int(leaders[column]), int(column)
    first = given[0] if given else 0
    return first, (first + 1) % len(classes)


def why_apart(ground: Annotated, first: int | str, second: int | str) -> Explanation:
    """Explain why two columns of an LP cannot be merged.

    It follows colour refinement of the LP backwards, from the round that parts the two to a plain difference.

    Parameters
    ----------
    ground : Annotated
        From `annotate`.
    first, second : int or str
        Numbers of columns, or the names of columns or of the model's variables.

    Returns
    -------
    Explanation
        `merged` if nothing parts them, and otherwise `reasons`, each with a `text`.

    Examples
    --------
    >>> from liftlab.core import annotate, ising, named_graph, why_apart
    >>> why_apart(annotate(ising(named_graph("mckay"), coupling=-1)), "1", "3")
    <Explanation: In the objective, μ[1] has 4, but μ[3] has 6.>
    """
    first, second = (ground.column(each) if isinstance(each, str) else each for each in (first, second))
    if not all(0 <= each < ground.program.size.variables for each in (first, second)):
        raise InputError(f"the columns are numbered from 0 to {ground.program.size.variables - 1:,}")
    program, model = ground.program, ground.model
    start, base = None, np.zeros(sum(program.matrix.shape), np.int64)
    if model and (model.evidence != UNOBSERVED).any():
        unobserved = refined_partition(annotate(model.without_evidence(), ground.level).program)
        if unobserved.columns[first] == unobserved.columns[second]:
            start, base = unobserved, np.append(unobserved.columns, unobserved.rows)
    structure = program_structure(program, start)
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
    return Explanation(tuple(reasons), tuple(observed), start is not None)


def _parted_neighbours(
    structure: Structure, history: History, base: Ints, pair: tuple[int, int], round_: int
) -> tuple[int, int] | None:
    """A neighbour of each, by the same entry, parted one round earlier and with no match on the other side."""
    starts, others, labels = structure.rows
    sides = []
    for item in pair:
        span = slice(starts[item], starts[item + 1])
        near = others[span].astype(np.int64)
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


def _reason(ground: Annotated, pair: tuple[int, int], text: str) -> ChainLink:
    width = ground.program.size.variables
    if pair[0] >= width:
        return ChainLink(True, pair[0] - width, pair[1] - width, text)
    return ChainLink(False, *pair, text)


def _name(ground: Annotated, item: int) -> str:
    program, width = ground.program, ground.program.size.variables
    return program.column_names[item] if item < width else f"the row {row_text(program, item - width)}"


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
    one, other = (
        f"{counted(count[value], 'time')} for {_name(ground, at)}" for count, at in zip(counts, pair, strict=True)
    )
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
