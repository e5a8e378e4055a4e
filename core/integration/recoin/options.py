"""What a user may choose about a run of ReCoIn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Literal, get_args

from liftlab.core.errors import InputError
from liftlab.core.limits import LITERALS

RuleName = Literal["recoin", "recoin-poster"]
Strategy = Literal["balanced", "strongest", "shallowest", "random", "every"]
STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)


@dataclass(frozen=True)
class Options:
    rule: RuleName = "recoin"
    literals: int = 8
    """K, the number of compensating literals on each copied variable."""
    damping: float = 0.5
    """The share of the old weights that an update keeps."""
    seed: int = 0
    strategy: Strategy = "balanced"
    removed: Sequence[tuple[str, str]] | None = None
    """The edges to remove, in place of the strategy's. The first end of each is copied."""
    thresholds: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Some variables' thresholds, in place of the rule's."""
    iterations: int = 100
    """The most updates. With 0 the model is relaxed, and not compensated at all."""

    def __post_init__(self) -> None:
        if not all(isinstance(each, Integral) and each >= 0 for each in (self.literals, self.seed)):
            raise InputError("K and the seed must be whole numbers from 0 up")
        LITERALS.check(max([self.literals, *map(len, self.thresholds.values())]), "ReCoIn")
        if not (isinstance(self.damping, Real) and 0 <= self.damping < 1):
            raise InputError("the damping must be at least 0 and less than 1")
        if self.rule not in get_args(RuleName):
            raise InputError(f"the rule must be one of {', '.join(get_args(RuleName))}")
        if self.strategy not in STRATEGIES:
            raise InputError(f"the strategy must be one of {', '.join(STRATEGIES)}")
