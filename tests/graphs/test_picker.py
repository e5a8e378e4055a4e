"""The graph that the picker's choices make, and the Python lines that make it again."""

from liftlab.core import Change, Source
from liftlab.explorer.labs.graph_input.script import graph_lines
from liftlab.explorer.labs.graph_input.work import GraphSpec, load, outline
from tests.graphs.contents import contents

LONG = Source("staff.csv", "Who,Whom\n" + "".join(f"it's {at},it's {at + 1}\n" for at in range(2000)), header=True)
EDITS = Change("add node", at=(0.0, 1.0)), Change("delete node", ("gone",)), Change("colour", ("it's 7",))


def test_the_lines_run_anywhere_and_give_the_same_graph():
    for spec in (
        GraphSpec("own", file=LONG, directed=True, colours=Source("c", "it's 0,red"), edits=EDITS),
        GraphSpec("own", file=Source("a.g6", "A_\nBw"), pick=4),
        GraphSpec("path", (("n", 4),)),
    ):
        imports, lines = graph_lines(spec)
        assert all(line.startswith("from liftlab.core import ") for line in imports)
        exec("\n".join(imports + lines), scope := {})
        assert contents(scope["graph"]) == contents(load(spec))


def test_what_does_not_fit_the_text_is_set_aside_and_said():
    found = outline(GraphSpec("own", file=Source("a", "a b"), colours=Source("c", "a 1\nz 2"), edits=EDITS))
    assert (found.summary, found.edits) == ("3 nodes and 1 edge", EDITS[:1])
    assert '"z" is not in the graph' in found.unfit_colours
