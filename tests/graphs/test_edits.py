"""A drawing outlives changes to the text beneath it."""

from liftlab.core import Change, edited
from liftlab.core.graphs.edits import carried_over, fitting
from tests.graphs.contents import contents, read

DRAWN = Change("add node"), Change("add edge", ("2", "0")), Change("add node"), Change("add edge", ("3", "2"))


def test_drawn_nodes_keep_their_names_or_give_way_to_typed_ones():
    old, new = read("0 1"), read("0 1\n1 2")
    graph = edited(new, carried_over(DRAWN, old, new))
    assert [edge[:2] for edge in contents(graph)[1]] == [("0", "1"), ("0", "4"), ("1", "2"), ("3", "4")]


def test_edits_wait_for_a_node_that_is_gone():
    old, typo = read("0 1"), read("o 1\n1 x")
    carried = carried_over(DRAWN, old, typo)
    assert fitting(typo, carried) == (carried[0], *carried[2:])
    assert contents(edited(old, carried_over(carried, typo, old))) == contents(edited(old, DRAWN))
