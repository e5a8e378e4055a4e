"""The pictures of a plane: the region of two variables, and the slices that make a tree's messages."""

import math
from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.files import Source
from liftlab.core.integration.analysis import region_pictures
from liftlab.core.integration.analysis.region_pictures import Plane
from liftlab.core.integration.api import require_density, require_support
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.story import Message, story
from liftlab.core.integration.formats.writing import write_problem
from liftlab.core.integration.formula.numeric import Numeric
from liftlab.core.limits import DRAWN_VARIABLES, EXACT_WORK
from liftlab.explorer.labs.integration.work.problems import model_of

DOTS = 400
MESSAGES_DRAWN = 24


@dataclass(frozen=True)
class Slice:
    message: Message
    heard: list[str]
    """Those who wrote to the sender before."""
    plane: Plane


@dataclass(frozen=True)
class Slices:
    first: list[Slice]
    count: int
    left_out: list[tuple[str, str]]
    """The edges that are not in the tree."""


def _rounded(plane: Plane) -> Plane:
    """To what a screen can show."""
    return replace(plane, shades=plane.shades.round(3), support=plane.support.round(5), hatched=plane.hatched.round(5))


def pair(source: Source, chosen: tuple[str, ...]) -> tuple[str, ...]:
    return region_pictures.telling_axes(model_of(source), chosen)


def integrand(source: Source, x: str, y: str) -> Plane:
    return _rounded(region_pictures.integrand(model_of(source), x, y))


def samples(source: Source, x: str, y: str, seed: int) -> Floats:
    """Rows (u, v) in the unit square. A Boolean's are spread over its half."""
    from liftlab.core.integration.sampling.sampler import Sampler

    require_density(model := model_of(source))
    drawn, spread, numeric = Sampler(model, seed).draw(DOTS), np.random.default_rng(seed), Numeric(model.box)
    columns = [
        (drawn[name] + spread.random(DOTS)) / 2 if name in model.booleans else numeric.unit(name, drawn[name])
        for name in (x, y)
    ]
    return np.array(columns).T.round(4)


def slices(source: Source, insist: bool) -> Slices:
    model = model_of(source)
    DRAWN_VARIABLES.check(len(model.box), "Stepping through the messages")
    require_support(model)
    tree = region_pictures.spanning_tree(model)
    sent = story(tree, Budget(math.inf if insist else EXACT_WORK.value)).messages
    first = [
        Slice(
            message,
            [each.sender for each in region_pictures.heard_before(message, sent)],
            _rounded(region_pictures.sliced(tree, message, sent)),
        )
        for message in sent[:MESSAGES_DRAWN]
    ]
    return Slices(first, len(sent), [(a, b) for a, b in model.edges if b not in tree.neighbours[a]])


def tree_text(source: Source) -> str:
    """The problem without the factors that close loops, with each variable's range written out."""
    tree = region_pictures.spanning_tree(model_of(source))
    return write_problem(region_pictures.stated(tree))
