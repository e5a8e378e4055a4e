"""A small model that stands for a large one, because each of its parts stands for many alike ones."""

from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats
from liftlab.core.base.partition import class_numbers, representatives, table_numbers
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import FactorGraph


@dataclass(frozen=True, eq=False)
class Copies:
    """How many variables and factors of the large model each one of the small model stands for."""

    variables: Floats
    factors: tuple[Floats, ...]

    @classmethod
    def single(cls, model: FactorGraph) -> "Copies":
        return cls(np.ones(len(model)), tuple(np.ones(len(group)) for group in model.factors))

    def weigh(self, model: FactorGraph) -> FactorGraph:
        """The model with each table counted for its copies. It gives symmetric beliefs the large model's score."""
        factors = tuple(weighed(group, copies) for group, copies in zip(model.factors, self.factors, strict=True))
        return replace(model, unary=model.unary * self.variables[:, None], factors=factors)

    def mark(self, model: FactorGraph) -> FactorGraph:
        """A model for finding classes only, in which tables look alike only if their copies are equal too."""
        kinds = class_numbers(table_numbers(model.unary), self.variables).astype(float)
        factors = tuple(_parted(group, copies)[0] for group, copies in zip(model.factors, self.factors, strict=True))
        return replace(model, unary=np.where(model.unary > -np.inf, kinds[:, None], -np.inf), factors=factors)


def weighed(group: Factors, weights: Floats) -> Factors:
    """Each factor's table times its weight, which must be above 0 if the table forbids a state."""
    parted, weight_of = _parted(group, weights)
    return replace(parted, tables=parted.tables * weight_of.reshape(-1, *[1] * group.arity))


def _parted(group: Factors, weights: Floats) -> tuple[Factors, Floats]:
    """The factors with a table of their own for each weight, and the weight of each table."""
    table_of = class_numbers(group.table_of, weights)
    first = representatives(table_of)
    return Factors(group.scopes, group.tables[group.table_of[first]], table_of), weights[first]
