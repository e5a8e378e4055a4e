"""What `lift` returns, and the choices that it takes."""

from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np

from liftlab.core.base.arrays import Floats, Ints, Mask
from liftlab.core.lp.certificate import Certificate
from liftlab.core.lp.program import TOLERANCE, Size, Status

Level = int | Literal["cycle", "exact"]
PartitionMethod = Literal["wl", "paper", "lp", "orbits"]
"""How classes are found: the cheapest valid k-WL, the paper's (k+2)-WL, colour refinement of the LP, or orbits."""


@dataclass(frozen=True, eq=False)
class Beliefs:
    """A model's optimum, variable by variable, with an assignment decoded from it."""

    names: tuple[str, ...]
    probabilities: Floats
    """A row for each variable, padded with zeros."""
    assignment: Ints
    score: float
    """The assignment's score, which is -inf if it breaks a hard constraint."""

    @property
    def fractional(self) -> Mask:
        return np.asarray(self.probabilities.max(axis=1) < 1 - TOLERANCE)


@dataclass(frozen=True, eq=False)
class Lifting:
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
    level: Level | None = None
    beliefs: Beliefs | None = None
    values: Floats | None = None
    """The optimal value of each column of a linear program."""
    bounds: tuple[float, ...] = ()
    """The optimum after each round, where rows were generated."""
    settled_at: int | None = None
    """A lower level whose bound an assignment meets, which gives this level the same optimum."""
    remarks: tuple[str, ...] = ()
    solver_seconds: float = 0.0
    seconds: float = 0.0
    """With finding the classes, building the LP, decoding and certifying."""

    @property
    def certified(self) -> bool:
        return self.certificate is not None and self.certificate.holds

    @property
    def gap(self) -> float | None:
        """How far the decoded assignment is below the optimum. At 0 it is a proven MAP assignment."""
        if self.beliefs is None or self.objective is None or np.isinf(self.beliefs.score):
            return None
        gap = self.objective - self.beliefs.score
        return 0.0 if gap <= (self.certificate.noise if self.certificate else 0) else gap

    @property
    def notes(self) -> list[str]:
        """What a reader should know about this answer, in sentences."""
        notes = list(self.remarks)
        if self.status == "infeasible":
            what = "assignment satisfies the evidence and the hard constraints" if self.level is not None else ""
            notes.append(f"Infeasible: no {what or 'point satisfies all the constraints'}.")
        elif self.status == "unbounded":
            notes.append("Unbounded: the objective can be improved without end.")
        elif not self.certified:
            notes.append("The solver's answer did not pass the check against the ground problem. Do not rely on it.")
        if self.beliefs and self.gap is None:
            notes.append("Rounding found no assignment that satisfies the hard constraints. There may be none.")
        elif self.beliefs and self.gap == 0 and self.beliefs.fractional.any():
            notes.append("Beliefs are fractional only because best assignments tie: the decoded one meets the bound.")
        return notes

    def to_dict(self) -> dict[str, object]:
        answer: dict[str, object] = {
            "status": self.status,
            "objective": self.objective,
            "certified": self.certified,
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
        return answer
