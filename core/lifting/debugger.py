"""Checking somebody's lifting, and explaining why two variables are not merged."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from liftlab.core.base.partition import class_numbers, representatives
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.folding.equitable import Witness, coarsest_equitable, find_witness, with_row_classes
from liftlab.core.lifting.folding.fold import Partition, fold
from liftlab.core.lifting.folding.solving import lift_program
from liftlab.core.lifting.relaxations.hierarchy import lift_model
from liftlab.core.lifting.relaxations.sherali_adams import prefers_interior
from liftlab.core.lifting.result import Lifting
from liftlab.core.lifting.why.blame import blame
from liftlab.core.lifting.why.chains import ChainLink, reason_chain
from liftlab.core.lp.program import LinearProgram, Size, Solution
from liftlab.core.lp.solving import solve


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
class Explanation:
    """If the two columns cannot be merged, a chain of reasons that leads from them to a plain difference."""

    reasons: tuple[ChainLink, ...]
    evidence: tuple[int, ...] = ()
    """The variables of some given facts without which the two would merge, if there are such."""
    facts: tuple[str, ...] = ()
    """Those facts, as an evidence file has them."""
    smallest: bool = True
    """Whether no fewer facts would do. The search for fewer gives up where it would take long."""

    def __repr__(self) -> str:
        if self.facts:
            more = f" and {len(self.facts) - 5:,} more" if len(self.facts) > 5 else ""
            return f"<Explanation: they would merge without {', '.join(self.facts[:5])}{more}>"
        if len(self.reasons) > 1:
            return f"<Explanation in {len(self.reasons):,} steps, of which the last is: {self.reasons[-1].text}>"
        return f"<Explanation: {self.reasons[0].text if self.reasons else 'they can be merged'}>"

    @property
    def merged(self) -> bool:
        return not self.reasons

    @property
    def by_evidence(self) -> bool:
        """Whether the two columns are apart, and would be merged without the evidence."""
        return bool(self.evidence)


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

    It follows colour refinement of the LP backwards, from the round that parts the two to a plain difference. Where the
    evidence is the cause, it names a smallest set of the given facts without which they would merge.

    Parameters
    ----------
    ground : Annotated
        From `annotate`.
    first, second : int or str
        Numbers of columns, or the names of columns or of the model's variables.

    Returns
    -------
    Explanation
        `merged` if nothing parts them, and otherwise `reasons`, each with a `text`, and the `facts` to blame.

    Examples
    --------
    >>> from liftlab.core import annotate, ising, named_graph, why_apart
    >>> why_apart(annotate(ising(named_graph("mckay"), coupling=-1)), "1", "3")
    <Explanation: In the objective, μ[1] has 4, but μ[3] has 6.>
    """
    first, second = (ground.column(each) if isinstance(each, str) else each for each in (first, second))
    if not all(0 <= each < ground.program.size.variables for each in (first, second)):
        raise InputError(f"the columns are numbered from 0 to {ground.program.size.variables - 1:,}")
    pair, model = (first, second), ground.model
    reasons = reason_chain(ground, pair)
    if not (reasons and model and (blamed := blame(ground, model, pair))):
        return Explanation(reasons)
    facts = tuple(map(model.fact, blamed.facts))
    return Explanation(reason_chain(ground, pair, blamed.partition), blamed.facts, facts, blamed.smallest)
