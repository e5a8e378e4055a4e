"""The entry points for scripts."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from liftlab.core.errors import InputError
from liftlab.core.files import read_source
from liftlab.core.lifting.reading import File, read_model
from liftlab.core.models.model import FactorGraph

if TYPE_CHECKING:
    from liftlab.core.lifting.debugger import Diagnosis
    from liftlab.core.lifting.messages.passing import Algorithm, Marginals
    from liftlab.core.lifting.result import Level, Lifting, PartitionMethod


def parse_level(level: int | str) -> "Level":
    word = str(level).strip().lower()
    if word.isascii() and word.isdecimal() and len(word) < 10:
        return int(word)
    if word not in ("cycle", "exact"):
        raise InputError(f"the level is 0, 1, 2, …, cycle or exact, not {level}")
    return "cycle" if word == "cycle" else "exact"


def lift(
    model: Any,
    evidence: File | None = None,
    query: str | Sequence[str] = (),
    level: int | str = 0,
    ground: bool = False,
    partition: "PartitionMethod | None" = None,
    whole: bool = False,
) -> "Lifting":
    """Solve a MAP relaxation of a model, or a linear program, over classes of variables, and certify the answer.

    `partition` is "wl", "paper", "lp" or "orbits", and by default the cheapest that is valid. `ground` merges nothing.
    `whole` gives the solver all of level 1 at once, in place of the rows that turn out to be needed.
    """
    from liftlab.core.lifting.folding.solving import lift_program
    from liftlab.core.lifting.relaxations.hierarchy import lift_model
    from liftlab.core.lifting.relaxations.valid_classes import methods_for

    rung, problem = parse_level(level), read_model(model, evidence, query)
    began = time.perf_counter()
    if isinstance(problem, FactorGraph):
        result = lift_model(problem, rung, None if ground else partition or methods_for(problem, rung)[0], whole=whole)
    elif rung != 0:
        raise InputError("levels belong to graphical models; a linear program is solved as it is")
    else:
        result = lift_program(problem, None if ground else partition or "lp")
    return replace(result, seconds=time.perf_counter() - began)


def marginals(
    model: Any,
    evidence: File | None = None,
    query: str | Sequence[str] = (),
    ground: bool = False,
    algorithm: "Algorithm" = "bp",
    iterations: int = 1000,
    tolerance: float = 1e-8,
    damping: float | None = None,
    partition: "PartitionMethod" = "wl",
) -> "Marginals":
    """Lifted belief propagation, or with `algorithm="mplp"` lifted MPLP, which also bounds the MAP value."""
    from liftlab.core.lifting.messages.passing import pass_messages

    problem = read_model(model, evidence, query)
    if not isinstance(problem, FactorGraph):
        raise InputError("marginals belong to graphical models, and this is a linear program")
    method = None if ground else partition
    return pass_messages(problem, algorithm, method=method, iterations=iterations, tolerance=tolerance, damping=damping)


def check_partition(
    model: Any,
    partition: File | Mapping[str, object] | int,
    evidence: File | None = None,
    query: str | Sequence[str] = (),
    level: int = 0,
) -> "Diagnosis":
    """Whether a partition is equitable for the LP, with a witness, the objective that it loses, and its repair.

    `partition` is a file or a mapping that gives names their classes, or a number k for the classes of k-WL.
    """
    from liftlab.core.lifting.annotated import Annotated, annotate
    from liftlab.core.lifting.debugger import diagnose
    from liftlab.core.lifting.partition_files import read_partition

    if isinstance(rung := parse_level(level), str):
        raise InputError(f"a partition is checked against a whole LP, so the level is 0, 1, 2, …, not {rung}")
    ground = model if isinstance(model, Annotated) else annotate(read_model(model, evidence, query), rung)
    if isinstance(partition, int):
        return diagnose(ground, ground.by_wl(partition))
    return diagnose(
        ground, read_partition(partition if isinstance(partition, Mapping) else read_source(partition), ground)
    )
