"""Cut each variable's range into cells, on each of which its messages are nearly polynomials. In unit coordinates."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.formula.expressions import nodes
from liftlab.core.integration.formula.linear import CONSTANT
from liftlab.core.integration.formula.model import Factor, Model
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.limits import CELLS

Edge = tuple[str, str]

NODES = (1 + np.sqrt(0.6) * np.array([-1.0, 0.0, 1.0])) / 2
WEIGHTS = np.array([5.0, 8.0, 5.0]) / 18
"""Gauss's rule on a unit cell. A function is held by its values at these nodes, so it is quadratic on each cell."""
_TO_MONOMIALS = np.linalg.inv(np.vander(NODES, increasing=True))

EVEN_CELLS = 12
FOLLOWED_BREAKS = 32
"""Breakpoints are followed from variable to variable while a variable has fewer than this."""
FINEST = 1e-12


def basis(local: Floats) -> Floats:
    """The weight of each node's value at these places in a cell, along a new last axis."""
    return np.asarray(np.stack([np.ones_like(local), local, local * local], axis=-1) @ _TO_MONOMIALS)


def distinct(*points: Iterable[float]) -> Floats:
    """The points that lie inside the range, in order, without near repeats."""
    inner = np.sort(np.concatenate([np.asarray(some, float).ravel() for some in ((), *points)]))
    inner = inner[(inner > FINEST) & (inner < 1 - FINEST)]
    return inner[np.diff(inner, prepend=0) > FINEST]


@dataclass(frozen=True)
class Mesh:
    breaks: Floats

    @classmethod
    def through(cls, *points: Iterable[float]) -> "Mesh":
        breaks = np.concatenate([[0.0], distinct(*points), [1.0]])
        CELLS.check(len(breaks) - 1, "Following the breakpoints of one variable")
        return cls(breaks)

    @cached_property
    def lengths(self) -> Floats:
        return np.diff(self.breaks)

    @cached_property
    def nodes(self) -> Floats:
        return np.ravel(self.breaks[:-1, None] + self.lengths[:, None] * NODES)

    @cached_property
    def weights(self) -> Floats:
        return np.ravel(self.lengths[:, None] * WEIGHTS)

    def bins(self, thresholds: Floats) -> NDArray[np.intp]:
        """Each node's bin. The thresholds are among the breaks."""
        return np.searchsorted(thresholds, self.nodes)

    def below(self, mass: Floats) -> Floats:
        """The mass below each break, given the mass at each node."""
        return np.append(0, mass.cumsum()[len(NODES) - 1 :: len(NODES)])

    def refined(self, mass: Floats, cells: int, *points: Iterable[float]) -> "Mesh":
        """Split the cells evenly until none holds much more than 1/`cells` of the mass."""
        parts = np.maximum(1, np.rint(np.diff(self.below(mass)) * cells)).astype(int)
        rank = np.arange(parts.sum()) - np.repeat(parts.cumsum() - parts, parts)
        return Mesh.through(np.repeat(self.breaks[:-1], parts) + rank * np.repeat(self.lengths / parts, parts), *points)


@dataclass(frozen=True)
class Boundaries:
    """Where some factors may jump."""

    cuts: dict[str, list[float]]
    """The atoms on one variable."""
    lines: Floats
    """The atoms on the two variables (x, y) of an edge, as rows (slope, offset) of x = slope · y + offset."""

    @classmethod
    def of(cls, factors: Iterable[Factor], scope: tuple[str, ...], numeric: Numeric) -> "Boundaries":
        cuts: dict[str, list[float]] = {name: [] for name in scope}
        lines = set()
        for atom in nodes(*(factor.lowered for factor in factors)):
            if atom.op == "atom":
                form = numeric.form(atom)
                used = [name for name in scope if abs(form.get(name, 0)) > FINEST]
                if len(used) == 1:
                    cuts[used[0]].append(-form[CONSTANT] / form[used[0]])
                elif abs(form[CONSTANT]) < 2:
                    lines.add((-form[scope[1]] / form[scope[0]], -form[CONSTANT] / form[scope[0]]))
        CELLS.check(len(lines) ** 2 // 8, "Following the breakpoints of one edge")
        return cls(cuts, np.array(sorted(lines)).reshape(-1, 2))

    def across(self, points: Floats, to_first: bool) -> Floats:
        """Where the lines meet these values of one variable, as values of the other."""
        slopes, offsets = self.lines.T[:, :, None]
        return np.asarray(slopes * points + offsets if to_first else (points - offsets) / slopes)

    def corners(self) -> tuple[Floats, Floats]:
        """The x and the y of each point in the box where two lines cross."""
        slopes, offsets = self.lines.T
        with np.errstate(all="ignore"):
            y = (offsets - offsets[:, None]) / (slopes[:, None] - slopes)
            x = slopes * y + offsets
        inside = (x > 0) & (x < 1) & (y > 0) & (y < 1)
        return x[inside], y[inside]


def first_meshes(model: Model, numeric: Numeric) -> Mapping[str, Mesh]:
    """Meshes through every breakpoint of the factors and queries, and through their images along the edges."""
    scopes = {scope: list(factors) for scope, factors in model.by_scope.items()}
    for query in model.queries:
        for factor in (query.whole, *query.holds, *query.fails):
            if len(factor.scope) < 3:
                scopes.setdefault(factor.scope, []).append(factor)
    found: dict[str, list[Iterable[float]]] = {name: [] for name in model.box}
    sloping = []
    for scope, factors in scopes.items():
        boundaries = Boundaries.of(factors, scope, numeric)
        for name, cuts in boundaries.cuts.items():
            found[name].append(cuts)
        if len(boundaries.lines):
            sloping.append((scope, boundaries))
            for name, corners, other in zip(scope, boundaries.corners(), scope[::-1], strict=True):
                found[name] += [corners, boundaries.across(np.array([0, 1, *boundaries.cuts[other]]), name == scope[0])]
    points = {name: distinct(*some) for name, some in found.items()}
    growing = set(points)
    for _ in range(len(points)):
        images: dict[str, list[Floats]] = {}
        for scope, boundaries in sloping:
            for name, other in (scope, scope[::-1]):
                if other in growing and len(points[name]) < FOLLOWED_BREAKS:
                    images.setdefault(name, []).append(boundaries.across(points[other], name == scope[0]))
        wider = {name: distinct(points[name], *some) for name, some in images.items()}
        growing = {name for name, new in wider.items() if len(points[name]) < len(new) <= 3 * FOLLOWED_BREAKS // 2}
        points |= {name: wider[name] for name in growing}
    even = np.linspace(0, 1, EVEN_CELLS + 1)
    return {
        name: Mesh.through([0.5]) if name in model.booleans else Mesh.through(even, points[name]) for name in points
    }
