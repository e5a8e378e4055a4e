"""Two pictures of a plane: what is integrated, with a query, and what a message integrates along each slice."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.errors import LimitError
from liftlab.core.integration.analysis.region import Surface, behind, on_pair, product_surface
from liftlab.core.integration.analysis.region_joint import joint_surface
from liftlab.core.integration.analysis.region_shapes import corners, shading, trapezoids
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.story import Message
from liftlab.core.integration.formula.expressions import chain, constant, variable
from liftlab.core.integration.formula.model import Model
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.integration.formula.primal_graph import centred_forest
from liftlab.core.integration.formula.problem import Problem, Statement
from liftlab.core.integration.formula.rationals import WIDE
from liftlab.core.integration.quantity import EXACT_DIGITS, Quantity, short

JOINT_WORK = 600_000
"""The budget for integrating out the other variables, which a picture should not keep its reader waiting for."""
REGION_PIXELS, SLICE_PIXELS = 96, 64
ESTIMATE_DIGITS = 3


@dataclass(frozen=True)
class Plane:
    """Points are in the unit square, whose sides stand for the `spans` of the two variables."""

    names: tuple[str, str]
    spans: Floats
    support: Floats
    """Polygons."""
    shades: Floats
    peak: float
    """As in `Shading`."""
    others: Mapping[str, float]
    """Where further variables are held."""
    is_whole: bool = False
    """Whether all the factors count, so that the weight in the picture adds up to Z."""
    query: int | None = None
    """The first query that is about these two variables alone."""
    hatched: Floats = field(default_factory=lambda: np.empty((0, 4, 2)))
    """The polygons of the support in which that query holds."""
    corners: Floats = field(default_factory=lambda: np.empty((0, 2)))


def _plane(model: Model, x: str, y: str, surface: Surface, pixels: int) -> Plane:
    support, numeric = trapezoids(surface), Numeric(model.box)
    with np.errstate(invalid="ignore"):
        spans = np.array([numeric.position(name, np.array([0.0, 1.0])) for name in (x, y)])
    if not (np.isfinite(spans).all() and (np.diff(spans) > 0).all()):
        raise LimitError(f"Floating point cannot hold the ranges of {x} and {y}, so they cannot be drawn.")
    shaded = shading(surface, support, pixels)
    return Plane((x, y), spans, support, shaded.shades, shaded.peak, surface.others)


def integrand(model: Model, x: str, y: str) -> Plane:
    """The weight with the other variables integrated out or, if that is costly, the factors on these two alone."""

    def picture(surface: Surface, is_whole: bool) -> Plane:
        plane = replace(_plane(model, x, y, surface, REGION_PIXELS), is_whole=is_whole)
        for index, query in enumerate(model.queries):
            if set(query.whole.scope) <= {x, y}:
                holds = product_surface(model, [query.whole], x, y)
                return replace(plane, query=index, hatched=trapezoids(surface, within=holds))
        return plane

    if len(model.box) > 2 and model.is_polynomial:
        with suppress(LimitError):
            return picture(joint_surface(model, x, y, Budget(JOINT_WORK)), is_whole=True)
    return picture(product_surface(model, on_pair(model, x, y), x, y), is_whole=len(model.box) == 2)


def telling_axes(model: Model, chosen: Sequence[str]) -> tuple[str, ...]:
    """The chosen variables, made up to two: by those of a query, then by a neighbour, and reals before Booleans."""
    queries = [query.whole.scope for query in model.queries if 0 < len(query.whole.scope) < 3]
    asked = next((scope for scope in queries if set(chosen) <= set(scope)), ())
    names = list(dict.fromkeys([*chosen, *asked])) or sorted(model.box, key=lambda name: name in model.booleans)[:1]
    around = model.neighbours[names[0]] if names else {}
    rest = sorted(model.box, key=lambda name: (name not in around, name in model.booleans))
    pair = list(dict.fromkeys([*names, *rest]))[:2]
    return tuple(pair if chosen else sorted(pair, key=lambda name: name in model.booleans))


def weight_where(query: Quantity, z: Quantity) -> str:
    """The integral over the part in which the query holds, as digits."""
    digits = EXACT_DIGITS if query.basis == z.basis == "exact" else ESTIMATE_DIGITS
    return short(WIDE.multiply(query.number, z.number), digits)


def spanning_tree(model: Model) -> Model:
    """The model without the factors that close loops."""
    parents = centred_forest(model.neighbours)
    edges = {frozenset(edge) for edge in parents.items()}
    kept = (factor for factor in model.factors if len(factor.scope) < 2 or frozenset(factor.scope) in edges)
    return replace(model, factors=tuple(kept), queries=(), means=())


def stated(model: Model) -> Problem:
    """The model's factors as a problem, with each real's range written out."""
    variables = {name: variable(name, name in model.booleans) for name in model.box}
    ranges = [
        Statement("support", chain(["<=", "<="], [constant(low), variables[name], constant(high)]))
        for name, (low, high) in model.box.items()
        if name not in model.booleans
    ]
    return Problem(variables, (*ranges, *(Statement(factor.role, factor.written) for factor in model.factors)))


def heard_before(message: Message, messages: Sequence[Message]) -> list[Message]:
    """On a tree, the messages that the sender multiplies together to make this one."""
    return [each for each in messages if each.receivers == (message.sender,) and (each.sender,) != message.receivers]


def sliced(model: Model, message: Message, messages: Sequence[Message]) -> Plane:
    """On a tree, the function of the receiver (across) and the sender (up) whose slices integrate to the message."""
    (receiver,), sender, numeric = message.receivers, message.sender, Numeric(model.box)
    factors = [*behind(model, (receiver, sender)), *model.by_scope.get((sender,), ())]
    edge, heard = product_surface(model, factors, receiver, sender), heard_before(message, messages)

    def values(u: Floats, v: Floats) -> Floats:
        curves = [np.interp(numeric.position(sender, v), *each.curve) for each in heard if each.curve]
        return np.asarray(edge.values(u, v) * np.prod(curves, axis=0))

    surface = replace(edge, values=values, scale=edge.scale * float(np.prod([each.peak for each in heard])))
    return replace(_plane(model, receiver, sender, surface, SLICE_PIXELS), corners=corners(edge))
