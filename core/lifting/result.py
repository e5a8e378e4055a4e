"""What `lift` returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from liftlab.core.base.arrays import Floats, Ints, Mask
from liftlab.core.base.partition import named_partition
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lp.certificate import Certificate
from liftlab.core.lp.program import TOLERANCE, LinearProgram, Size, Solution, Status, indicator
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import FactorGraph


@dataclass(frozen=True, eq=False)
class Beliefs:
    """A model's optimum, variable by variable, with an assignment decoded from it."""

    names: tuple[str, ...]
    probabilities: Floats
    """A row for each variable, padded with zeros."""
    assignment: Ints
    score: float
    """The assignment's score, which is -inf if it breaks a hard constraint."""
    stands_for: Mapping[str, int] | None = None
    """Where only one open atom of each class is reported, the size of its class."""
    is_selection: bool = False
    """Whether only some of the variables are reported."""
    expected: Floats | None = None
    """What each table of the solved model adds to the LP's optimum, in the order of `FactorGraph.terms`."""
    shortfall: float = 0.0
    """The gap again, from only the tables that the assignment scores differently. Huge totals cannot hide it."""

    @property
    def fractional(self) -> Mask:
        return np.asarray(self.probabilities.max(axis=1) < 1 - TOLERANCE)


@dataclass(frozen=True, eq=False)
class Lifting:
    """The answer to a lifted problem, with the classes, the LP that was solved, and the certificate."""

    problem: FactorGraph | LinearProgram
    """What was solved. For a large Markov logic network this is the part that had to be ground."""
    status: Status
    objective: float | None
    partition: str
    """How the classes were found, such as "2-WL"."""
    ground: Size
    lifted: Size | None
    """None if the answer did not need the whole LP, and its classes are too many to count."""
    used: Size
    """The part of the lifted LP that the solver was given."""
    classes: Ints
    """The class of each variable of the model, or of each column of a linear program."""
    certificate: Certificate | None = None
    exact: bool = False
    """Whether this is the MAP value itself, found with no relaxation."""
    level: int | str | None = None
    method: PartitionMethod = "ground"
    """The choice of partition that gave the answer."""
    beliefs: Beliefs | None = None
    values: Floats | None = None
    """The optimal value of each column of a linear program."""
    program: LinearProgram | None = None
    """The lifted LP that the solver was given, of the size `used`. Exact MAP has none."""
    solution: Solution | None = None
    """The solution of `program`."""
    grounding: Callable[[], tuple[LinearProgram, Ints]] | None = None
    """Builds the ground LP, and gives the column of `program` for each of its columns, or −1."""
    bounds: tuple[float, ...] = ()
    """The optimum after each round, where rows were generated."""
    settled_at: int | None = None
    """A lower level whose bound an assignment meets, which gives this level the same optimum."""
    network: MarkovNetwork | None = None
    """The Markov logic network, where `problem` is only a part of it."""
    remarks: tuple[str, ...] = ()
    solver_seconds: float = 0.0
    seconds: float = 0.0
    """With finding the classes, building the LP, decoding and certifying."""

    def __repr__(self) -> str:
        outcome = self.status if self.objective is None else f"objective {self.objective:.10g}"
        if self.exact:
            return f"<Lifting: {outcome}, exact>"
        sizes = f"{counted(self.ground.variables, 'variable')}, solved for {self.used.variables:,} ({self.partition})"
        return f"<Lifting: {outcome}, {'certified' if self.certified else 'not certified'}; {sizes}>"

    @property
    def read_as(self) -> str:
        return self.problem.reading

    @property
    def names(self) -> Sequence[str]:
        """Those of the model's reported variables, or of the linear program's columns."""
        if self.beliefs:
            return self.beliefs.names
        return self.problem.names if isinstance(self.problem, FactorGraph) else self.problem.with_names().column_names

    @cached_property
    def _grounded(self) -> tuple[LinearProgram, Ints]:
        if self.grounding is None:
            raise InputError("exact MAP folds nothing, so it has no LP and no B; choose a numbered level")
        return self.grounding()

    @property
    def ground_program(self) -> LinearProgram:
        """The LP that `program` was folded from. For a model it is built when first asked for."""
        return self._grounded[0]

    @cached_property
    def B(self) -> csr_array:
        """A 1 where a column of `ground_program` belongs to a column of `program`: x = B·r.

        Where rows were generated, a ground column that was never needed has an empty row.
        """
        return indicator(self._grounded[1], self.used.variables)

    @property
    def certified(self) -> bool:
        """Whether the certificate holds, and the decoded assignment does not beat its bound."""
        return self.certificate is not None and self.certificate.holds and (self.gap or 0) >= 0

    @property
    def gap(self) -> float | None:
        """How far the decoded assignment is below the optimum. At 0 it is a proven MAP assignment."""
        if self.beliefs is None or self.objective is None or np.isinf(self.beliefs.score):
            return None
        gap = self.objective - self.beliefs.score
        return self.beliefs.shortfall if abs(gap) <= (self.certificate.noise if self.certificate else 0) else gap

    @property
    def notes(self) -> list[str]:
        """What a reader should know about this answer, in sentences."""
        notes = list(self.remarks)
        if self.status == "infeasible":
            if isinstance(self.problem, FactorGraph):
                notes.append("Infeasible: no assignment satisfies the evidence and the hard constraints.")
            else:
                notes.append("Infeasible: no point satisfies all the constraints.")
        elif self.status == "unbounded":
            notes.append("Unbounded: the objective can be improved without end.")
        if self.beliefs and self.gap is None:
            notes.append("Rounding found no assignment that satisfies the hard constraints. There may be none.")
        elif self.beliefs and self.gap == 0 and self.beliefs.fractional.any():
            notes.append("Beliefs are fractional only because best assignments tie: the decoded one meets the bound.")
        return notes

    def to_columns(self) -> dict[str, Any]:
        """A table with a row for each variable, as `pandas.DataFrame` takes it."""
        columns: dict[str, Any] = {"variable": list(self.names), "class": self.classes}
        if self.values is not None:
            columns["value"] = self.values
        if self.beliefs:
            columns |= {f"belief_{state}": shares for state, shares in enumerate(self.beliefs.probabilities.T)}
            if self.gap is not None:
                columns["decoded"] = self.beliefs.assignment
        return columns

    def to_dict(self) -> dict[str, object]:
        answer: dict[str, object] = {
            "read_as": self.read_as,
            "status": self.status,
            "objective": self.objective,
            "certified": self.certified,
            "exact": self.exact,
            "level": self.level,
            "partition": self.partition,
            "ground": asdict(self.ground),
            "lifted": asdict(self.lifted) if self.lifted else dict.fromkeys(asdict(self.ground)),
            "used": asdict(self.used),
            "seconds": self.seconds,
            "solver_seconds": self.solver_seconds,
            "notes": self.notes,
        }
        if self.beliefs and self.gap is not None:
            answer["assignment"] = dict(zip(self.beliefs.names, self.beliefs.assignment.tolist(), strict=True))
            answer["gap"] = self.gap
            if self.beliefs.stands_for is not None:
                answer["stands_for"] = dict(self.beliefs.stands_for)
        if isinstance(self.problem, LinearProgram):
            names = self.names
            answer["classes"] = named_partition(self.classes, list(names))
            answer["solution"] = None if self.values is None else dict(zip(names, self.values.tolist(), strict=True))
        return answer
