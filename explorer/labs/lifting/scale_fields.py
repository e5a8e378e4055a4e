"""The saved state of the Scale chapter."""

from liftlab.core.lifting.explain.scaling import DOMAIN_SIZES
from liftlab.explorer.state.fields import Choice

DOMAIN = Choice("lifting.domain", DOMAIN_SIZES, DOMAIN_SIZES[-1])
KNOWN = Choice("lifting.known", [0, 1, 2, 3, 5, 10, 20, 30])
"""How many constants or nodes get random evidence."""
FAMILY = Choice("lifting.family", ["cycle", "complete", "path", "random"])
"""The gallery's graphs on which Ising and the graph LPs grow."""
