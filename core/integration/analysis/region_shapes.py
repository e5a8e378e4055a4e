"""A surface as a picture: polygons, so that a thin part is never lost between pixels, and a grid of shades."""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.integration.analysis.region import Surface, pixel_centres

STEPS = 96
"""A surface whose lines are not listed is outlined on a grid of this many steps each way."""
TINY = 1e-12
NEAR = 1e-7


@dataclass(frozen=True)
class Shading:
    shades: Floats
    """A row for each v, from -1 to 1. A pixel outside the surface has the shade of the nearest one inside."""
    peak: float
    """The value that a shade of 1 stands for. It is 0 or infinite if floats cannot hold it."""


def _arrangement(lines: Floats | None) -> tuple[Floats, Floats, Floats]:
    """The slopes and offsets of the lines v = slope·u + offset, with the square's own, and the u of upright ones."""
    if lines is None:
        grid = np.linspace(0, 1, STEPS + 1)
        return np.zeros(STEPS + 1), grid, grid
    a, b, c = np.vstack([lines, [[0, 1, 0], [0, 1, -1], [1, 0, 0], [1, 0, -1]]]).T
    sloping = np.abs(b) > TINY
    upright = ~sloping & (np.abs(a) > TINY)
    return -a[sloping] / b[sloping], -c[sloping] / b[sloping], -c[upright] / a[upright]


def _crossings(slopes: Floats, offsets: Floats, upright: Floats) -> Floats:
    """Rows (u, v) of the points in the square where two lines meet."""
    with np.errstate(all="ignore"):
        u = np.vstack([(offsets - offsets[:, None]) / (slopes[:, None] - slopes), np.outer(upright, slopes**0)])
        points = np.stack([u, slopes * u + offsets], axis=-1).reshape(-1, 2)
        return np.unique(points[(np.abs(points - 0.5) <= 0.5 + TINY).all(1)].clip(0, 1).round(13), axis=0)


def trapezoids(surface: Surface, within: Surface | None = None) -> Floats:
    """The part on which the surface is defined, and `within` too if that is given, as four corners (u, v) for each.

    No two lines cross inside an upright strip between neighbouring crossings. So the lines cut each strip into
    trapezoids, and the middle of one speaks for all of it.
    """
    surfaces = [surface, *([within] if within else [])]
    listed = [each.lines for each in surfaces if each.lines is not None]
    slopes, offsets, upright = _arrangement(np.vstack(listed) if len(listed) == len(surfaces) else None)
    breaks = np.unique(_crossings(slopes, offsets, upright)[:, 0])
    heights = np.clip(np.outer(breaks, slopes) + offsets, 0, 1)
    order = np.argsort(heights[:-1] + heights[1:], axis=1)
    left, right = (np.take_along_axis(side, order, axis=1) for side in (heights[:-1], heights[1:]))
    middles = (left + right) / 2
    strip, level = np.nonzero(np.diff(middles, axis=1) > TINY)
    u, v = (breaks[strip] + breaks[strip + 1]) / 2, (middles[strip, level] + middles[strip, level + 1]) / 2
    inside = np.all([~np.isnan(each.values(u, v)) for each in surfaces], axis=0)

    joined = inside[:-1] & inside[1:] & (strip[:-1] == strip[1:])  # each with the one above it
    first, last = inside & ~np.append(False, joined), inside & ~np.append(joined, False)
    strip, bottom, top = strip[first], level[first], level[last] + 1
    across = [breaks[strip], breaks[strip + 1], breaks[strip + 1], breaks[strip]]
    up = [left[strip, bottom], right[strip, bottom], right[strip, top], left[strip, top]]
    return np.array([across, up]).T


def corners(surface: Surface) -> Floats:
    """Rows (u, v) of the points where the outline turns."""
    if surface.lines is None:
        return np.empty((0, 2))
    points = _crossings(*_arrangement(surface.lines))
    angles = np.linspace(0, 2 * np.pi, 120, endpoint=False) + 0.0123
    u, v = points[:, :1] + NEAR * np.cos(angles), points[:, 1:] + NEAR * np.sin(angles)
    inside = ~np.isnan(surface.values(u, v)) & (np.abs(u - 0.5) < 0.5) & (np.abs(v - 0.5) < 0.5)
    is_straight = np.not_equal(*np.hsplit(inside, 2)).all(1)  # of any two opposite directions, one leads inside
    return np.asarray(points[inside.any(1) & ~inside.all(1) & ~is_straight])


def shading(surface: Surface, polygons: Floats, pixels: int) -> Shading:
    """A polygon that holds no pixel's centre shades the pixel in which its own centre lies."""
    from scipy.ndimage import distance_transform_edt

    if not len(polygons):
        return Shading(np.zeros((1, 1)), 0.0)
    columns, rows = pixel_centres(pixels)
    values = np.array(surface.values(*np.meshgrid(columns, rows)))
    centres = polygons.mean(1).T
    column, row = np.minimum((centres * pixels).astype(int), pixels - 1)
    values[row, column] = np.where(np.isnan(values[row, column]), surface.values(*centres), values[row, column])
    nearest = distance_transform_edt(np.isnan(values), return_distances=False, return_indices=True)
    values = np.nan_to_num(values[tuple(nearest)])
    peak = float(np.abs(values).max())
    return Shading(values / (peak or 1), peak * surface.scale)
