"""A model as arrays: a mass at each node of each variable, and a matrix for each edge.

An edge's matrix is its factor projected onto the cells' quadratics, by quadrature that follows the atoms' lines. So one
product of matrix and vector sends a message, and the matrices serve every relaxation of the model.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import InputError
from liftlab.core.integration.formula.checks import NEGATIVE
from liftlab.core.integration.formula.model import Factor, Model, Scope
from liftlab.core.integration.formula.numeric import ROUNDING, Numeric
from liftlab.core.integration.marginals import LEVELS, Marginal
from liftlab.core.integration.recoin.mesh import NODES, WEIGHTS, Boundaries, Edge, Mesh, basis
from liftlab.core.progress import report


@dataclass(frozen=True)
class Tables:
    model: Model
    numeric: Numeric
    meshes: Mapping[str, Mesh]
    proved_density: bool
    """If so, a factor's sign does not matter, since the signs cancel all over the support."""
    masses: Mapping[str, Floats]
    kernels: Mapping[Edge, Floats]
    log_scales: Mapping[Scope, float]
    """What each array was divided by."""

    @classmethod
    def of(cls, model: Model, numeric: Numeric, meshes: Mapping[str, Mesh], proved_density: bool) -> "Tables":
        empty = cls(model, numeric, meshes, proved_density, {}, {}, {})
        return empty._tabulated(dict.fromkeys([*((name,) for name in meshes), *model.by_scope]))

    def times(self, factors: Iterable[Factor]) -> "Tables":
        """With more factors, whose breakpoints the meshes already have."""
        factors = list(factors)
        return replace(self, model=self.model.times(factors))._tabulated({factor.scope: None for factor in factors})

    @property
    def log_scale(self) -> float:
        return sum(self.log_scales.values()) + sum(self.numeric.log_widths.values())

    def kernel(self, rows: str, columns: str) -> Floats:
        return self.kernels[rows, columns] if (rows, columns) in self.kernels else self.kernels[columns, rows].T

    def below(self, name: str, mass: Floats) -> Floats:
        """The probability below each of the LEVELS, given the mass at each node."""
        mesh = self.meshes[name]
        cell = np.clip(np.searchsorted(mesh.breaks, LEVELS) - 1, 0, None)
        part = (LEVELS - mesh.breaks[cell]) / mesh.lengths[cell]
        shares = np.einsum("q,lqn->ln", WEIGHTS, basis(part[:, None] * NODES)) * part[:, None] / WEIGHTS
        return np.asarray(mesh.below(mass)[cell] + (shares * mass.reshape(-1, len(NODES))[cell]).sum(1))

    def marginal(self, name: str, mass: Floats) -> Marginal:
        mesh = self.meshes[name]
        if name in self.model.booleans:
            return Marginal.of_boolean(mesh.below(mass)[1])
        places = np.linspace(0, 1, 3)
        values = (mass / mesh.weights).reshape(-1, len(NODES)) @ basis(places).T
        x = self.numeric.position(name, (mesh.breaks[:-1, None] + mesh.lengths[:, None] * places).ravel())
        density = np.maximum(values.ravel(), 0) * np.exp(-self.numeric.log_widths[name])
        return Marginal(x, density, self.below(name, mass))

    def _tabulated(self, scopes: Mapping[Scope, None]) -> "Tables":
        masses, kernels, log_scales = dict(self.masses), dict(self.kernels), dict(self.log_scales)
        for done, scope in enumerate(scopes):
            if done % 50 == 49:
                report("Tabulating the factors", fraction=done / len(scopes))
            factors = self.model.by_scope.get(scope, [])
            if len(scope) == 2:
                values = self.matrix(factors, (scope[0], scope[1]))
            else:
                values = self._values(factors, {name: self.meshes[name].nodes for name in scope})
            top = float(values.max())
            log_scales[scope] = math.log(top) + self.numeric.log_scale(factors) if top > 0 else -math.inf
            if len(scope) == 2:
                kernels[scope[0], scope[1]] = values / (top or 1)
            elif scope:
                masses[scope[0]] = values / (top or 1) * self.meshes[scope[0]].weights
        return replace(self, masses=masses, kernels=kernels, log_scales=log_scales)

    def _values(self, factors: list[Factor], points: Mapping[str, Floats]) -> Floats:
        values = self.numeric.product(factors, points)
        if not self.proved_density and values.size and values.min() < -ROUNDING * values.max():
            raise InputError(NEGATIVE)
        return np.abs(values)

    def matrix(self, factors: list[Factor], edge: Edge) -> Floats:
        """Inside a pair of cells that no line crosses, the values at the nodes will do."""
        (x_name, y_name), size = edge, len(NODES)
        x_mesh, y_mesh = self.meshes[x_name], self.meshes[y_name]
        values = self._values(factors, {x_name: x_mesh.nodes[:, None], y_name: y_mesh.nodes})
        slopes, offsets = Boundaries.of(factors, edge, self.numeric).lines.T
        heights = slopes * y_mesh.breaks[:, None] + offsets
        lowest, highest = np.minimum(heights[1:], heights[:-1]), np.maximum(heights[1:], heights[:-1])
        crossed = (lowest < x_mesh.breaks[1:, None, None]) & (highest > x_mesh.breaks[:-1, None, None])
        rows, columns = np.nonzero(crossed.any(2))
        if not len(rows):
            return values

        # Each crossed pair of cells, in coordinates of its own: first into strips of y, then into trapezoids.
        x_start, x_length = x_mesh.breaks[rows, None], x_mesh.lengths[rows, None]
        y_start, y_length = y_mesh.breaks[columns, None], y_mesh.lengths[columns, None]
        slope, offset = slopes * y_length / x_length, (slopes * y_start + offsets - x_start) / x_length
        levels = _between(np.hstack([-offset / slope, (1 - offset) / slope]))
        block, strip = np.nonzero(np.diff(levels) > 1e-13)
        bottom, height = levels[block, strip, None], np.diff(levels)[block, strip, None]
        y = bottom + height * NODES
        sides = _between(slope[block, None] * y[:, :, None] + offset[block, None])
        strip, part = np.nonzero(np.diff(sides)[:, size // 2] > 1e-13)
        block, y, width = block[strip], y[strip], np.diff(sides)[strip, :, part]
        x = sides[strip, :, part, None] + width[:, :, None] * NODES

        points = {
            x_name: x_start[block, None] + x_length[block, None] * x,
            y_name: (y_start[block] + y_length[block] * y)[:, :, None],
        }
        weighed = self._values(factors, points) * (height[strip] * WEIGHTS * width)[:, :, None] * WEIGHTS
        projected = np.einsum("tyx,tyxi->tiy", weighed, basis(x)) @ basis(y) / np.outer(WEIGHTS, WEIGHTS)
        blocks = np.zeros((len(rows), size, size))
        np.add.at(blocks, block, projected)
        values.reshape(-1, size, len(y_mesh.lengths), size)[rows, :, columns, :] = blocks
        return values


def _between(points: Floats) -> Floats:
    """Along the last axis: 0, the points clipped to the unit interval in order, and 1."""
    ends = np.broadcast_to([0.0, 1.0], (*points.shape[:-1], 2))
    return np.sort(np.concatenate([np.clip(points, 0, 1), ends], axis=-1))
