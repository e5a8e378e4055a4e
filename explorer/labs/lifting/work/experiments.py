"""The data of the paper's figures."""

from dataclasses import dataclass

from liftlab.core.base.arrays import Ints
from liftlab.core.lifting.explain import figures
from liftlab.core.models.builders import SmokersWeights
from liftlab.explorer.labs.graph_input.work import Drawing, GraphSpec, drawing
from liftlab.explorer.labs.lifting.work.solving import summary


@dataclass(frozen=True)
class Both:
    """Each pair is the ground figure and then the lifted one."""

    partition: str
    variables: tuple[int | None, int | None]
    constraints: tuple[int | None, int | None]
    solved_for: tuple[int | None, int | None]
    objectives: tuple[float | None, ...]

    @classmethod
    def of(cls, pair: figures.Pair) -> "Both":
        ground, lifted = summary(pair.ground), summary(pair.lifted)
        objectives = ground.objective, lifted.objective
        solved_for = ground.solved_for, lifted.solved_for
        return cls(lifted.partition, lifted.variables, lifted.constraints, solved_for, objectives)


def partitions(name: str) -> tuple[Drawing, dict[str, Ints]]:
    drawn = drawing(GraphSpec(name))
    return drawn, figures.node_partitions(drawn.graph)


def table(weights: SmokersWeights) -> dict[str, Both]:
    return {name: Both.of(pair) for name, pair in figures.smokers_table(weights).items()}


def sweep(clause: str, weights: SmokersWeights) -> dict[float, Both]:
    return {value: Both.of(pair) for value, pair in figures.weight_sweep(clause, weights=weights).items()}


def largest_difference(swept: dict[float, Both]) -> float | None:
    pairs = [both.objectives for both in swept.values()]
    return max((abs(one - other) for one, other in pairs if one is not None and other is not None), default=None)
