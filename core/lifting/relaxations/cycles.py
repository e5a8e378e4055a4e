"""The cycle relaxation of a binary pairwise model: the local polytope with every cycle inequality."""

from liftlab.core.lifting.classes import of_models
from liftlab.core.lifting.classes.tuple_keys import GROUND, Colouring
from liftlab.core.lifting.relaxations.answers import generated_answer
from liftlab.core.lifting.relaxations.builder import Relaxation
from liftlab.core.lifting.relaxations.regions import local_regions
from liftlab.core.lifting.relaxations.rung import Rung, Task
from liftlab.core.lifting.relaxations.separation import separates_quickly, tighten
from liftlab.core.lifting.relaxations.valid_classes import tuple_colouring
from liftlab.core.lifting.result import Lifting
from liftlab.core.limits import TUPLES
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.model import FactorGraph


def _colouring(task: Task) -> tuple[Colouring, str]:
    """Cycles of any length need the classes of 2-WL, or finer ones. Where 2-WL does not fit, orbits serve."""
    model, method = task.model, task.method
    if method == "ground":
        return GROUND, "ground"
    if method == "orbits" or (method == "wl" and len(model) ** 2 > TUPLES.value):
        return of_models.factor_orbits(model), "orbits"
    return tuple_colouring(model, method, 2 if method == "wl" else 3, 2)


def _solve(task: Task) -> Lifting:
    colouring, name = _colouring(task)
    local = Relaxation(task.model, local_regions(task.model, colouring), colouring)
    return generated_answer(tighten(task.model, colouring, triples=False), 0, name, local.size)


def _program(task: Task) -> LinearProgram:
    """The local polytope with the cycles that were needed."""
    return tighten(task.model, _colouring(task)[0], triples=False).named_program


def _refusal(model: FactorGraph) -> str:
    return "" if model.is_binary_pairwise else "the cycle relaxation needs a binary pairwise model; try level 1"


CYCLES = Rung(
    methods=lambda _model, _level: ("wl", "paper", "orbits"),
    colouring=_colouring,
    solve=_solve,
    program=_program,
    is_quick=lambda model, _level: separates_quickly(model),
    refusal=_refusal,
)
