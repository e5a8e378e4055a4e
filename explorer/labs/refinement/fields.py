"""The saved state of the Refinement lab. Nodes are kept by name, so that a choice outlives edits to the graph."""

from liftlab.explorer.labs.graph_input.fields import GRAPH, GraphFields
from liftlab.explorer.state.fields import Choice, Field, Number, Step

VIEW = Choice(
    "refinement.view", ["rounds", "tuples", "why", "compare", "hierarchy", "quotient", "fractional"], undoable=False
)
K = Number("refinement.k", 1, 1, 99)
ROUND = Step("refinement.round")
LEVEL = Step("refinement.level")
"""The hierarchy's position: 0 is 1-WL, and the last is the orbits."""

NODE = Field("refinement.node", str, "", undoable=False)
"""The node whose class is lit, and whose surroundings are drawn if the graph is large."""
PINS = Field[tuple[str, ...]]("refinement.pins", tuple[str, ...], (), undoable=False)
"""The leading k − 2 nodes of the tuples in the heat map."""
CELL = Field[tuple[str, str] | None]("refinement.cell", tuple[str, str] | None, None, undoable=False)
FIRST = Field("refinement.first", str, "", undoable=False)
SECOND = Field("refinement.second", str, "", undoable=False)
"""The nodes or tuples to explain, as typed. Left empty, a telling pair is chosen."""
COUNT = Field("refinement.count", int, 0, undoable=False)
"""Which row of the explanation is marked on the graph."""

OTHER = GraphFields("refinement.other", rival_of=GRAPH)
FRACTIONAL = Choice("refinement.fractional", ["matrix", "aut-lp", "iso-lp", "eq4"], undoable=False)
MATRIX_ROUND = Step("refinement.matrix_round", Step.LAST)
"""The round whose classes make X."""
SEND = Field[tuple[str, str] | None]("refinement.send", tuple[str, str] | None, None, undoable=False)
"""The entry of X that AUT-LP makes as large as it can."""


def dimension() -> int:
    """The k that is shown. There are no tuples to see below 2."""
    return max(K.value, 2 if VIEW.value == "tuples" else 1)


def forget_selection() -> None:
    for field in (ROUND, LEVEL, NODE, PINS, CELL, FIRST, SECOND, COUNT, MATRIX_ROUND, SEND):
        field.reset()
