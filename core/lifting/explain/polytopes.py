"""The local polytope, the levels inside it and the marginal polytope, seen along two lifted variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.base.arrays import Floats, Ints, tidy_sum
from liftlab.core.base.partition import representatives
from liftlab.core.errors import InputError
from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.classes.labels import ABSENT, Labels
from liftlab.core.lifting.explain.polytope_corners import farthest_along, farthest_assignment, farthest_beliefs
from liftlab.core.lifting.explain.polytope_shadows import shadow_corners
from liftlab.core.lifting.folding.fold import Partition, fold
from liftlab.core.lifting.reading import read_model
from liftlab.core.limits import LEVEL
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report

MARGINAL = "marginal"
OBJECTIVE = "the objective"
Pair: TypeAlias = tuple[int | None, int | None]
"""Two lifted variables. None stands for the objective."""


@dataclass(frozen=True, eq=False)
class Polytopes:
    """Nested polygons. A coordinate is the objective, or the mean of the ground variables in one class."""

    axes: tuple[str, str]
    corners: dict[int | str, Floats]
    """For each level, and last for "marginal", a row for each corner, anticlockwise."""
    left_out: tuple[int | str, ...]
    """The polytopes that were too large."""
    cost: Floats
    """The two coordinates' weights in the objective."""
    offset: float
    maximise: bool
    is_whole: bool
    """Whether the lifted LP has no other variable, so that the picture holds the whole problem."""

    def __repr__(self) -> str:
        counts = ", ".join(f"{name}: {len(corners)}" for name, corners in self.corners.items())
        return f"<Polytopes on {self.axes[0]} and {self.axes[1]}, with the corners {{{counts}}}>"

    @property
    def holds_objective(self) -> bool:
        """Whether `optima()` gives the model's own bounds."""
        return self.is_whole or OBJECTIVE in self.axes

    def optima(self, cost: Sequence[float] | None = None) -> dict[int | str, float]:
        """Each polygon's best value of cost · (x, y), with the objective's constant if the picture is whole."""
        weights = self.cost.tolist() if cost is None else cost
        best = {name: corners[self.best_corner(name, weights)] for name, corners in self.corners.items()}
        return {name: tidy_sum(np.append(corner * weights, self.offset)) for name, corner in best.items()}

    def best_corner(self, name: int | str, cost: Sequence[float]) -> int:
        """The row of a polygon's first optimal corner."""
        values = self.corners[name] @ np.asarray(cost, float) * (1 if self.maximise else -1)
        return int(np.argmax(values >= values.max() - 1e-12 * abs(values).max()))

    @property
    def tight_level(self) -> int | str | None:
        """The level whose polygon is the marginal one, if there is one."""
        levels = [name for name in self.corners if name != MARGINAL]
        return levels[-1] if _is_same(self.corners[levels[-1]], self.corners.get(MARGINAL)) else None

    def turned(self, count: int) -> list[tuple[float, float]]:
        """Objectives at equal steps once round the picture, with three significant digits.

        The first is the model's own if the picture holds it, and else that with the widest gap between the polygons.
        """
        outer, inner = self.corners[0], [*self.corners.values()][-1]
        extent = np.ptp(outer, axis=0)
        extent[extent <= 1e-9 * extent.max()] = extent.max() or 1
        is_own = self.holds_objective and self.cost.any()
        start = complex(*(self.cost * extent)) if is_own else 10 * extent.max()
        arrows = start * np.exp(2j * np.pi * np.arange(count) / count)
        weights = np.column_stack([arrows.real, arrows.imag])
        weights = np.where(abs(weights) < 1e-9 * abs(start), 0, weights) / extent
        if not is_own:
            gaps = (outer @ weights.T).max(axis=0) - (inner @ weights.T).max(axis=0)
            weights = np.roll(weights, -gaps.round(6).argmax(), axis=0)
        costs = [(float(f"{x:.3g}"), float(f"{y:.3g}")) for x, y in weights]
        return [(float(self.cost[0]), float(self.cost[1])), *costs[1:]] if is_own else costs


def _is_same(corners: Floats, others: Floats | None) -> bool:
    return others is not None and corners.shape == others.shape and np.allclose(corners, others, rtol=1e-9, atol=1e-7)


@dataclass(frozen=True, eq=False)
class LiftedVariables:
    """The columns of the lifted LP of level 0, from which the two axes are chosen."""

    ground: Annotated

    @cached_property
    def partition(self) -> Partition:
        return self.ground.partition("wl" if self.ground.model else "lp")

    @cached_property
    def program(self) -> LinearProgram:
        return fold(self.ground.program, self.partition)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.partition.columns)

    def members(self, variable: int) -> Ints:
        return np.flatnonzero(self.partition.columns == variable)

    def named(self, name: str) -> int | None:
        """The class of a variable, or None for the objective."""
        return None if name == OBJECTIVE else int(self.partition.columns[self.ground.column(name)])

    def name(self, variable: int | None) -> str:
        return OBJECTIVE if variable is None else self.program.column_names[variable]

    def labels(self, variable: int | None) -> Labels | None:
        """What the members of a class are about."""
        columns = self.ground.with_tuples("A marginal polytope").columns
        return None if variable is None else Labels(columns.blocks, columns.kept[self.members(variable)])

    def telling_pair(self) -> Pair:
        """The only two lifted variables, or else the objective over one of the largest class that can vary.

        In a model, that is a variable of the largest such class of factors, as the levels differ most there.
        """
        if len(self.sizes) < 2:
            raise InputError("this LP lifts to fewer than two variables, so it has no picture in the plane")
        if len(self.sizes) == 2:
            return 0, 1
        is_free, model, tuples = self.program.lower < self.program.upper, self.ground.model, self.ground.tuples
        if not (model and tuples):
            return int(np.lexsort((-self.sizes, ~is_free))[0]), None
        scopes = tuples.columns.arrays[0][representatives(self.partition.columns)]
        is_open = np.isfinite(model.fields).sum(axis=1) > 1
        is_free &= np.where(scopes == ABSENT, True, is_open[scopes.clip(0)]).all(axis=1)
        is_joint = (scopes != ABSENT).sum(axis=1) > 1
        first = np.lexsort((-self.sizes, ~is_joint, ~is_free))[:1]
        return int(self.partition.columns[tuples.columns_on(scopes[first, :1])[0]]), None


def polytopes(model: Any, axes: Sequence[str] | None = None, levels: int = 3) -> Polytopes:
    """The polytopes of a model's relaxations, as exact polygons along two lifted variables.

    Level 0 is the local polytope. Each level of Sherali–Adams lies inside the one before, and all hold the marginal
    polytope, whose corners are assignments. The Ising model on a cycle or a complete graph lifts to two variables,
    so its picture is the whole lifted LP. For other models it is a shadow. Every edge is proved by an optimisation
    across it: a certified LP, or for the marginal polytope an exact MAP.

    Parameters
    ----------
    model : path, Source, graph, FactorGraph or LinearProgram
        As for `lift`. A linear program has one polygon, that of level 0.
    axes : two names, optional
        Variables of the model or of its LP, such as "μ[1,2]". Each stands for its class. One may be "the objective",
        which by default is the second unless the lifted LP has just two variables.
    levels : int
        The highest level to draw. Levels after one that equals the marginal polygon are the same, and are not listed.

    Returns
    -------
    Polytopes
        `corners` maps each level, and "marginal", to its polygon. `optima()` gives their bounds for the objective,
        and `left_out` names those that are too large to draw.

    Raises
    ------
    InputError
        If the LP has fewer than two classes of variables, no feasible point, or no bound along the axes.

    Examples
    --------
    >>> from liftlab.core import ising, named_graph, polytopes
    >>> triangle = polytopes(ising(named_graph("cycle", n=3), coupling=-1))
    >>> triangle.corners[0].tolist()
    [[0.0, 0.0], [0.5, 0.0], [1.0, 1.0]]
    >>> triangle.optima()
    {0: 3.0, 1: 1.0, 'marginal': 1.0}
    """
    variables = LiftedVariables(annotate(model if isinstance(model, Annotated) else read_model(model)))
    if variables.ground.level:
        raise InputError("the picture starts from the LP of level 0; give the model itself")
    if axes is not None and (isinstance(axes, str) or len(axes) != 2):
        raise InputError("the axes are the names of two variables")
    pair = variables.telling_pair() if axes is None else (variables.named(axes[0]), variables.named(axes[1]))
    return polytopes_along(variables, pair, levels)


def polytopes_along(variables: LiftedVariables, pair: Pair, levels: int = 3) -> Polytopes:
    if pair[0] == pair[1]:
        raise InputError("these two variables are in one class, and so are one lifted variable; choose another")
    LEVEL.check(levels, "This picture")
    program, model = variables.program, variables.ground.model
    means = [None if at is None else np.eye(1, len(program.cost), at)[0] for at in pair]
    corners: dict[int | str, Floats] = {0: shadow_corners(farthest_along(program, means))}
    left_out: list[int | str] = []
    if model:
        corners, left_out = _inside(model, [*map(variables.labels, pair)], corners[0], levels)
    if pair[0] is None or pair[1] is None:
        cost, offset = np.eye(2)[pair.index(None)], 0.0
    else:
        cost, offset = program.cost[[pair[0], pair[1]]], program.offset if len(program.cost) == 2 else 0.0
    names = variables.name(pair[0]), variables.name(pair[1])
    return Polytopes(names, corners, tuple(left_out), cost, offset, program.maximise, len(program.cost) == 2)


def _inside(
    model: FactorGraph, axes: list[Labels | None], local: Floats, levels: int
) -> tuple[dict[int | str, Floats], list[int | str]]:
    """The local polygon with those inside it, and what had to be left out."""
    assignments = farthest_assignment(model, axes)
    marginal = shadow_corners(assignments) if assignments else None
    corners: dict[int | str, Floats] = {0: local}
    left_out: list[int | str] = []
    for level in range(1, min(levels, max(len(model) - 2, 1)) + 1):
        if _is_same(corners[level - 1], marginal):
            break
        report("Drawing the polytopes", f"level {level}")
        if (beliefs := farthest_beliefs(model, axes, level)) is None:
            left_out.append(level)
            break
        corners[level] = shadow_corners(beliefs)
    if marginal is None:
        return corners, [*left_out, MARGINAL]
    return corners | {MARGINAL: marginal}, left_out
