"""Bringing a graph into the Refinement lab: by typing, by upload and on the canvas."""

from itertools import pairwise

import networkx as nx

from liftlab.core.files import Source, decode
from liftlab.core.graphs.read import as_graph, read_graph
from tests.browser.test_refinement import classes
from tests.graphs.contents import contents

OWN = {"graph.name": "own", "refinement.round": 99}


def test_typing_follows_at_once_and_a_mistake_keeps_the_picture(visitor):
    visitor.open("refinement", OWN).fill("Graph text", "a b\nb c\nc d")
    assert classes(visitor, "refinement") == ["ad", "bc"]
    visitor.fill("Graph text", "a b\nb c heavy\nc d")
    assert 'line 2: the weight "heavy" is not a number' in visitor.text()
    assert classes(visitor, "refinement") == ["ad", "bc"]
    assert classes(visitor.fill("Graph text", "a b 2\nb c\nc d"), "refinement") == ["a", "b", "c", "d"]
    assert classes(visitor.fill("Graph text", "a b\nc b"), "refinement") == ["ac", "b"]
    assert classes(visitor.fill("Graph text", "a b\nb c").click("Directed"), "refinement") == ["a", "b", "c"]


def test_an_upload_is_taken_or_refused_with_its_line(visitor):
    before = visitor.open("refinement").inspect("refinement")["names"]
    visitor.click("Upload a graph").upload("Graph file", "bad.col", "p edge 3 2\ne 1 2\ne 2 9\n")
    assert visitor.errors() == ['bad.col, line 3: the node "9" is not one of the numbers 1 to 3']
    assert visitor.inspect("refinement")["names"] == before

    visitor.upload("Graph file", "Friends.CSV", "Who knows whom\r\nfrom;to\r\nZoë;Al\r\nAl;Bo\r\n".encode("cp1252"))
    assert visitor.inspect("refinement")["names"] == ["Zoë", "Al", "Bo"]
    assert visitor.tile("Classes of nodes") == "2"
    assert visitor.upload("Node colours", "colours.txt", "Bo red").tile("Classes of nodes") == "3"


def test_a_file_with_several_graphs_lets_the_user_pick_and_compare(visitor):
    file = b"".join(nx.to_graph6_bytes(graph) for graph in (nx.path_graph(5), nx.cycle_graph(6), nx.cycle_graph(6)))
    visitor.open("refinement").click("Upload a graph").upload("Graph file", "three.g6", file)
    assert visitor.tile("Classes of nodes") == "3"
    assert visitor.fill("Which of the 3 graphs", 2).tile("Classes of nodes") == "1"
    assert visitor.click("Compare").tile("Isomorphic") == "yes"


def test_edits_on_the_canvas_are_refined_at_once_and_undone(visitor):
    visitor.open("refinement", {"graph.name": "hexagon"})
    points = visitor.inspect("refinement")["points"]
    visitor.click("Unique colour").click_node("refinement", "0")
    assert classes(visitor, "refinement") == ["0", "15", "24", "3"]
    assert classes(visitor.click_node("refinement", "0"), "refinement") == ["012345"]
    visitor.click("Colour").click_node("refinement", "0").click_node("refinement", "3")
    assert classes(visitor, "refinement") == ["03", "1245"]

    centre = [(a + b) / 2 for a, b in zip(points[0], points[3], strict=True)]
    visitor.click("Add node").click_at("refinement", centre)
    visitor.click("Add edge").click_node("refinement", "6").click_node("refinement", "0")
    assert classes(visitor, "refinement") == ["0", "15", "24", "3", "6"]
    assert visitor.inspect("refinement")["points"][:6] == points

    visitor.click("Delete").click_node("refinement", "6").click_edge("refinement", "1", "2")
    assert classes(visitor, "refinement") == ["03", "12", "45"]
    visitor.page.locator(".st-key-undo button:visible").click()
    assert classes(visitor.settle(), "refinement") == ["03", "1245"]
    assert classes(visitor.click("Discard the edits (7)"), "refinement") == ["012345"]


def test_names_stay_text_in_every_view(visitor):
    names = ["<img src=x>", "**a**", "$b$", "=c, d"]
    text = "\n".join(f'"{u}" "{v}"' for u, v in pairwise(names))
    visitor.open(
        "refinement",
        OWN | {"graph.file": {"name": "typed graph", "text": text}, "refinement.k": 3} | {"refinement.building": True},
    )
    visitor.click("Why?").click_node("why-first", names[3]).click_node("why-first", names[0])
    assert f", {names[3]}, {names[0]})" in visitor.text()
    assert f"({names[0]}, " in visitor.click("Tuples").text()
    visitor.click("Symmetry").click("Fractional").click("AUT-LP").click_cell("aut-lp", 0, 1)
    assert any(f"most of node {name} to node" in visitor.text() for name in names)
    assert not visitor.page.locator("img[src=x], .katex:not(.ll-formula *)").count()


def test_edits_outlive_colours_that_no_longer_fit_the_text(visitor):
    colours, edits = {"name": "colours", "text": "e red"}, [{"action": "add edge", "nodes": ["a", "c"]}]
    visitor.open("refinement", OWN | {"graph.colours": colours, "graph.edits": edits}).fill("Graph text", "a b\nb c")
    assert classes(visitor, "refinement") == ["abc"]


def test_the_exported_graphml_is_read_back_whole(visitor):
    text = '01 1 0\n1 01 1e-300\n1 01 -2\n"a <b>" "a <b>" 1.0\n"c""d"'
    file, colours = {"name": "typed graph", "text": text}, {"name": "colours", "text": "01 red"}
    visitor.open("refinement", OWN | {"graph.file": file, "graph.directed": True, "graph.colours": colours})
    exported = read_graph(decode("graph.graphml", visitor.export("refinement", "GraphML")))
    assert contents(exported) == contents(as_graph(Source(**file), True, Source(**colours)))


def test_a_directed_graph_is_drawn_with_its_direction_and_outlives_a_deleted_node(visitor):
    file = {"name": "typed graph", "text": "a b\na c"}
    asked = {"refinement.view": "quotient", "refinement.first": "b", "refinement.second": "a"}
    visitor.open("refinement", OWN | asked | {"graph.file": file, "graph.directed": True})
    assert len(visitor.inspect("quotient")["edges"]) == 1
    visitor.click("Delete").click_node("quotient-graph", "b").click("Refine").click("Why?")
    assert 'no node named "b"' in visitor.errors()[0]
    assert visitor.inspect("why-first")["names"] == ["a", "c"]


STAFF = "Employee,Manager,Year\nclerk,foreman,1999\nforeman,owner,2004\n"


def test_an_upload_that_awaits_a_choice_leaves_the_work_and_the_choice_is_remembered(visitor, new_visitor):
    visitor.open("refinement", OWN | {"graph.directed": True}).click("Upload a graph")
    before = visitor.state()
    visitor.upload("Graph file", "staff.csv", STAFF)
    assert "foreman" in visitor.page.get_by_role("dialog").inner_text()
    assert visitor.state() == before
    assert visitor.click("Leave it").state() == before

    visitor.upload("Graph file", "staff.csv", STAFF).select("Weight", "None").click("Read it")
    assert visitor.tile("Classes of nodes") == "2"
    reading = 'Read as CSV with a header; edges from "Employee" to "Manager"; ignoring "Year"; undirected; no weights.'
    assert reading in new_visitor().visit(visitor.share()).text()

    visitor.fill("Graph text", STAFF + "owner,clerk,2010\n")
    assert visitor.tile("Classes of nodes") == "1"
    visitor.click("Header and columns").select("Weight", "3: Year").click("Read it")
    assert visitor.tile("Classes of nodes") == "3"


def test_pasted_text_that_is_ambiguous_waits_for_a_choice(visitor):
    visitor.open("refinement", OWN).fill("Graph text", "0,2,0\n0,0,3\n4,0,0")
    assert visitor.labelled_as_earlier()
    visitor.click("Choose how to read it").click("Read it")
    assert visitor.inspect("refinement")["names"] == ["0", "1", "2"]
    assert "an adjacency matrix; directed" in visitor.text()


def test_a_drawing_outlives_typing(visitor):
    edits = [{"action": "add node", "at": [0, 0]}, {"action": "add edge", "nodes": ["2", "0"]}]
    visitor.open("refinement", OWN | {"graph.file": {"name": "typed graph", "text": "0 1"}, "graph.edits": edits})
    assert classes(visitor.fill("Graph text", "0 1\n1 2"), "refinement") == ["01", "23"]
    assert "Set aside until" in visitor.fill("Graph text", "o 1\n1 2").text()
    assert classes(visitor.fill("Graph text", "0 1\n1 2"), "refinement") == ["01", "23"]


def test_an_edit_of_the_suggested_graph_stays_with_its_graph(visitor):
    edits = [{"action": "delete node", "nodes": ["0"]}]
    visitor.open("refinement", {"graph.name": "hexagon", "refinement.other.edits": edits}).click("Compare")
    assert "Discard the edits" in visitor.text()
    assert "Discard the edits" not in visitor.select("Graph", "Shrikhande").text()
