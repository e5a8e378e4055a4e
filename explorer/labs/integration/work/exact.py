"""The messages of an exact integration, and the subset-sum demonstrations."""

import math
from dataclasses import dataclass

from liftlab.core.errors import LimitError
from liftlab.core.files import Source
from liftlab.core.integration.api import require_support
from liftlab.core.integration.exact.budget import Budget
from liftlab.core.integration.exact.story import Story, story
from liftlab.core.integration.generate import Reduction, count_subsets, parse_numbers, subset_sum
from liftlab.core.limits import DRAWN_VARIABLES, EXACT_WORK
from liftlab.explorer.labs.integration.work.problems import model_of


@dataclass(frozen=True)
class SubsetSum:
    source: Source
    story: Story
    factor: int
    solutions: str
    """Z times the factor."""
    counted: int
    """The number of solutions, found with no integration."""


def messages(source: Source, insist: bool) -> Story | str:
    """Or the reason why they were not worked out."""
    model = model_of(source)
    DRAWN_VARIABLES.check(len(model.box), "Stepping through the messages")
    require_support(model)
    try:
        return story(model, Budget(math.inf if insist else EXACT_WORK.value))
    except LimitError as refusal:
        if insist:
            raise
        return str(refusal)


def demonstration(typed: str, target: int, reduction: Reduction) -> SubsetSum:
    numbers = parse_numbers(typed)
    text, factor = subset_sum(numbers, target, reduction)
    source = Source("", text)
    told = story(model_of(source), Budget(), towards=f"x{len(numbers)}" if reduction == "chain" else "x1")
    return SubsetSum(source, told, factor, str(told.z * factor), count_subsets(numbers, target))
