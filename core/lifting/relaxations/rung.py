"""What a relaxation has to provide."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from liftlab.core.lifting.methods import PartitionMethod

if TYPE_CHECKING:
    from liftlab.core.lifting.classes.tuple_keys import Colouring
    from liftlab.core.lifting.result import Lifting
    from liftlab.core.lp.program import LinearProgram
    from liftlab.core.models.model import FactorGraph

QUICK_ENTRIES = 60_000
"""An LP of up to this many entries is likely to take less than a second."""


@dataclass(frozen=True)
class Task:
    """A model, with how it is to be relaxed and lifted."""

    model: "FactorGraph"
    method: PartitionMethod
    level: int = 0
    """The level of Sherali–Adams. The named relaxations start from 0."""
    whole: bool = False
    """Whether the solver must get every row at once."""


@dataclass(frozen=True)
class Rung:
    """One rung of the hierarchy."""

    methods: Callable[["FactorGraph", int], tuple[PartitionMethod, ...]]
    """The partitions that are valid for a model and a level, the default first."""
    colouring: Callable[[Task], tuple["Colouring", str]]
    """The classes, and their name."""
    solve: Callable[[Task], "Lifting"]
    """The answer with its certificate, whether or not that holds."""
    program: Callable[[Task], "LinearProgram"]
    """The LP with names, for other solvers."""
    is_quick: Callable[["FactorGraph", int], bool]
    """Whether even the ground problem is likely to take less than a second."""
    refusal: Callable[["FactorGraph"], str] = lambda _model: ""
    """Why a model cannot have this relaxation, if it cannot."""
