"""The saved state of the Refinement lab. Nodes are kept by name, so that a choice outlives edits to the graph."""

from typing import Annotated

from msgspec import Meta

from liftlab.core.files import Source
from liftlab.core.symmetry.data_sets.examples import EXAMPLE_SETS
from liftlab.explorer.labs.graph_input.fields import GRAPH, GraphFields
from liftlab.explorer.state.fields import Choice, Field, Index, Number, Step
from liftlab.explorer.views.chapters import Contents, View

VIEW = Contents(
    "refinement",
    {
        "Refine": [
            View("rounds", "Rounds", "Which nodes are alike?", "rounds:show", "rounds:script"),
            View("trees", "Trees", "What has a node seen?", "trees:show", "trees:script"),
            View("tuples", "Tuples", "Which tuples of nodes are alike?", "tuples:show", "tuples:script"),
            View("why", "Why?", "Why do these two differ?", "why:show", "why:script"),
            View("paint", "Your turn", "Can you paint the next round?", "paint:show", "paint:script"),
        ],
        "Compare": [
            View("compare", "Two graphs", "Can k-WL tell them apart?", "compare:show", "compare:script"),
            View(
                "data-set", "A data set", "Which graphs can a GNN never tell apart?", "data_set:show", "data_set:script"
            ),
        ],
        "Symmetry": [
            View("hierarchy", "Hierarchy", "Is alike the same as symmetric?", "hierarchy:show", "hierarchy:script"),
            View("quotient", "Quotient", "What is left when alike nodes merge?", "quotient:show", "quotient:script"),
            View("fractional", "Fractional", "Can a symmetry be fractional?", "fractional:show", "fractional:script"),
        ],
        "Networks": [View("networks", "Networks", "What can a GNN see?", "networks:show", "networks:script")],
    },
)
ONLY_OF_NODES = ("trees", "paint")
"""The views that are about colour refinement, whatever k is."""
K = Number("refinement.k", 1, 1, 99)
ROUND = Step("refinement.round")
LEVEL = Step("refinement.level")
"""The hierarchy's position: 0 is 1-WL, and the last is the orbits."""

NODE = Field("refinement.node", str, "", undoable=False)
"""The node whose class is lit, and whose surroundings are drawn if the graph is large."""
PINS = Field[tuple[str, ...]]("refinement.pins", tuple[str, ...], (), undoable=False)
"""The leading k − 2 nodes of the tuples in the heat map."""
CELL = Field[tuple[str, str] | None]("refinement.cell", tuple[str, str] | None, None, undoable=False)
"""The pair whose class is lit in the heat map, and whose paths are counted in a round."""
FIRST = Field("refinement.first", str, "", undoable=False)
SECOND = Field("refinement.second", str, "", undoable=False)
"""The nodes or tuples to explain, as typed. Left empty, a telling pair is chosen."""
BUILDING = Field("refinement.building", bool, False, undoable=False)
"""Whether a click adds its node to the tuple, in place of asking about that node."""
COUNT = Field("refinement.count", int, 0, undoable=False)
"""Which row of the explanation is marked on the graph."""
CHIPS = Field("refinement.chips", bool, True, undoable=False)
"""Whether the graph shows what its nodes collect."""
ROOTS = Field[tuple[str, str] | None]("refinement.roots", tuple[str, str] | None, None, undoable=False)
"""The two nodes whose unfolding trees are drawn. Left empty, a telling pair is chosen."""
TREE_DEPTH = Step("refinement.tree_depth", 2)
PAINTED = Field[dict[str, int]]("refinement.painted", dict[str, Annotated[int, Meta(ge=0, lt=100)]], {})
"""The paint that the student has given each node."""
BRUSH = Field[int]("refinement.brush", Index, 0, undoable=False)

OTHER = GraphFields("refinement.other", rival_of=GRAPH)
FRACTIONAL = Choice("refinement.fractional", ["matrix", "aut-lp", "iso-lp", "eq4"], undoable=False)
MATRIX_ROUND = Step("refinement.matrix_round", Step.LAST)
"""The round whose classes make X."""
SEND = Field[tuple[str, str] | None]("refinement.send", tuple[str, str] | None, None, undoable=False)
"""The entry of X that AUT-LP makes as large as it can."""

SET = Choice("refinement.set", [*EXAMPLE_SETS, "own"])
SET_FILES = Field[tuple[Source, ...]]("refinement.set_files", tuple[Source, ...], ())
SET_LABELS = Field[Source | None]("refinement.set_labels", Source | None, None)
NODE_LABELS = Field("refinement.node_labels", bool, True)
EDGE_LABELS = Field("refinement.edge_labels", bool, True)
FEATURES = Field("refinement.features", bool, True)
DEPTH = Number("refinement.depth", -1, -1, 10**6)
"""The rounds of colour refinement on a data set, or -1 for all."""
GROUPS_PAGE = Field[int]("refinement.groups_page", Index, 0, undoable=False)
PAIR = Field[tuple[int, int] | None]("refinement.pair", tuple[int, int] | None, None, undoable=False)
"""The two graphs of the data set that are opened, counting from 1."""
PAIR_ROUND = Step("refinement.pair_round", Step.LAST)

AGGREGATE = Choice("refinement.aggregate", ["sum", "mean", "max"])
EXTRA = Choice("refinement.extra", ["none", "triangles", "random"])
BOTH = Field("refinement.both", bool, False)
"""Whether the second graph goes through the network too."""
SEED = Number("refinement.seed", 0, 0, 10**6)
LAYER = Step("refinement.layer", Step.LAST)


def dimension() -> int:
    """The k that is shown. There are no tuples to see below 2."""
    if VIEW.value in ONLY_OF_NODES:
        return 1
    return max(K.value, 2) if VIEW.value == "tuples" else K.value


def forget_selection() -> None:
    for field in (ROUND, LEVEL, NODE, PINS, CELL, FIRST, SECOND, COUNT, ROOTS, PAINTED, MATRIX_ROUND, SEND):
        field.reset()


def forget_group() -> None:
    for field in (DEPTH, GROUPS_PAGE, PAIR, PAIR_ROUND):
        field.reset()
