"""What `marginals` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.wording import counted
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import FactorGraph


@dataclass(frozen=True, eq=False, kw_only=True)
class Marginals:
    """The marginals of a model, or the beliefs of BP or MPLP with the story of their run.

    MPLP's beliefs are max-marginals, normalised to add up to 1.

    Attributes
    ----------
    marginals : dict
        For each variable's name, the probability of each state.
    beliefs : ndarray
        The same as a row for each of `names`, padded with zeros.
    converged : bool
        Whether the messages stopped changing. That does not make BP exact on a model with loops.
    ln_z : float or None
        The logarithm of the partition function, from the exact algorithm only.
    bound : float or None
        MPLP's upper bound on the MAP value.
    """

    algorithm: Literal["bp", "mplp", "exact"]
    problem: FactorGraph
    """The model that was worked on."""
    network: MarkovNetwork | None = None
    """The Markov logic network, where `problem` is only a part of it."""
    names: Sequence[str]
    states: Ints
    classes: Ints
    """The row of `class_beliefs` for each name."""
    class_beliefs: Floats
    ground_variables: int
    variables: int
    """How many classes of variables were worked on."""
    converged: bool = True
    ln_z: float | None = None
    history: Floats = field(default_factory=lambda: np.empty((0, 0, 0)))
    """The classes' beliefs before the first iteration and after each, for as long as they fit in a million numbers."""
    changes: Floats = field(default_factory=lambda: np.empty(0))
    """The largest change of a message or a belief in each iteration."""
    bounds: Floats = field(default_factory=lambda: np.empty(0))
    """MPLP's upper bound on the MAP value at the start of each iteration."""
    damping: float = 0.0
    ground_messages: int = 0
    messages: int = 0
    stands_for: Mapping[str, int] | None = None
    """Where only one open atom of each class is reported, the size of its class."""
    read_as: str = ""
    solver_seconds: float = 0.0
    """The processor time of the iterations alone."""
    seconds: float = 0.0

    def __repr__(self) -> str:
        return f"<Marginals of {counted(len(self.names), 'variable')}: {self.summary}>"

    @property
    def summary(self) -> str:
        if self.ln_z is not None:
            return f"exact, with ln Z = {self.ln_z:.10g}"
        ending = "converged" if self.converged else "did not converge"
        return f"{self.algorithm.upper()} {ending} in {counted(len(self.changes), 'iteration')}"

    @property
    def beliefs(self) -> Floats:
        return self.class_beliefs[self.classes]

    @property
    def marginals(self) -> dict[str, list[float]]:
        rows = zip(self.names, self.beliefs.tolist(), self.states.tolist(), strict=True)
        return {name: row[:states] for name, row, states in rows}

    @property
    def bound(self) -> float | None:
        return float(self.bounds.min()) if len(self.bounds) else None

    def to_columns(self) -> dict[str, Any]:
        """Columns for `pandas.DataFrame`: `variable`, `class`, and `belief_0`, `belief_1`, … for the states."""
        used = self.beliefs.T[: self.states.max(initial=0)]
        beliefs = {f"belief_{state}": shares for state, shares in enumerate(used)}
        return {"variable": list(self.names), "class": self.classes, **beliefs}

    def to_dict(self) -> dict[str, object]:
        return {
            "read_as": self.read_as,
            "marginals": self.marginals,
            **({} if self.stands_for is None else {"stands_for": dict(self.stands_for)}),
            "converged": self.converged,
            "algorithm": self.algorithm,
            "iterations": len(self.changes),
            "bound": self.bound,
            "ln_z": self.ln_z,
            "ground": {"variables": self.ground_variables, "messages": self.ground_messages},
            "lifted": {"variables": self.variables, "messages": self.messages},
            "seconds": self.seconds,
        }
