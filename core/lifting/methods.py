"""The ways to find classes."""

from typing import Literal, TypeAlias

PartitionMethod: TypeAlias = Literal["wl", "paper", "lp", "orbits", "ground"]
"""The cheapest valid k-WL, the paper's (k+2)-WL, colour refinement of the LP, the orbits, or no merging at all."""
