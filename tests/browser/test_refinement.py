"""Each view of the Refinement lab, used as a visitor would."""

from collections import defaultdict

import numpy as np

LAST = 99
MCKAY = {"graph.name": "mckay"}


def classes(visitor, key):
    shown, members = visitor.inspect(key), defaultdict(set)
    for name, number in zip(shown["names"], shown["classes"], strict=True):
        members[number].add(name)
    return sorted("".join(sorted(names)) for names in members.values())


def marked(visitor, key, how="lit"):
    shown = visitor.inspect(key)
    return {shown["names"][node] for node in shown[how]}


def matrix(visitor, key):
    shown = visitor.inspect(key)
    return np.reshape(shown["values"], shown["shape"])


def test_rounds(visitor):
    before = visitor.open("refinement", MCKAY).inspect("refinement")
    assert classes(visitor, "refinement") == ["12345678"]
    after = visitor.press("ArrowRight").inspect("refinement")
    assert classes(visitor, "refinement") == ["124578", "36"]
    assert after["points"] == before["points"]
    assert after["classes"][0] == before["classes"][0]

    visitor.click("2-WL").click("Last")
    assert classes(visitor, "refinement") == ["1278", "36", "45"]
    assert [series["y"][-1] for series in visitor.inspect("classes-by-round")["series"]] == [3, 19]
    assert marked(visitor.click("1-WL").click_node("refinement", "3"), "refinement") == {"3", "6"}
    visitor.click("2-WL")

    assert visitor.select("Graph", "Frucht").tile("Classes of nodes") == "12"
    assert not marked(visitor, "refinement")
    assert visitor.click("1-WL").tile("Classes of nodes") == "1"


def test_the_row_of_dimensions_leads_on_to_the_limit(visitor):
    visitor.open("refinement", {"graph.name": "path", "graph.parameters": {"n": 60}}).click("3-WL")
    assert visitor.tile("Classes of triples") == f"{60**3 // 2:,}"
    assert "At most 56 nodes fit at k = 4" in visitor.click("4-WL").errors()[0]
    assert visitor.fill("Nodes", 4).tile("Classes of 4-tuples") == f"{4**4 // 2}"


def test_pairs_are_linked_to_the_graph(visitor):
    visitor.open("refinement", MCKAY | {"refinement.round": LAST}).click("Tuples")
    assert len(np.unique(matrix(visitor, "tuples"))) == 19
    shown = visitor.click_cell("tuples", 0, 3).inspect("tuples-graph")
    assert {shown["names"][u] + shown["names"][v] for u, v, _ in shown["links"]} == {"14", "24", "75", "85"}
    assert "has 4 pairs" in visitor.text()
    assert len(np.unique(matrix(visitor.click("First"), "tuples"))) == 3


def test_triples_are_seen_in_slices_and_browsed_by_size(visitor):
    visitor.open("refinement", MCKAY | {"refinement.view": "tuples", "refinement.k": 3, "refinement.round": LAST})
    corner = matrix(visitor, "tuples")
    mirrored = matrix(visitor.select("Pinned node 1", "8"), "tuples")
    assert (mirrored == corner[::-1, ::-1]).all()
    assert not np.isin(matrix(visitor.click_node("tuples-graph", "4"), "tuples"), corner).any()

    rows = visitor.view("tuple-classes").locator("tbody tr")
    number, size, example = rows.first.locator("td").all_inner_texts()
    rows.first.click()
    state = visitor.settle().state()
    assert f"({', '.join([*state['refinement.pins'], *state['refinement.cell']])})" == example
    assert size == "8"  # the order of the group
    assert f"Class {number} has" in visitor.text()


def test_why_two_nodes_part(visitor):
    visitor.open("refinement", MCKAY).click("Why?")
    assert "in round 1. Just before, node 1 has 2 neighbours of colour A, and node 3 has 3." in visitor.text()
    assert r"2 \ne 3" in visitor.inspect("rule")["tex"]
    assert marked(visitor, "why-second") == {"3", "1", "2", "4"}
    assert "Nodes 1 and 4 keep one colour" in visitor.click_node("why-second", "4").text()
    assert "Nodes 1 and 4 get different colours in round 2" in visitor.click("2-WL").text()
    assert 'no node named "9"' in visitor.fill("First", "1, 9").errors()[0]
    assert (
        "Nodes 1 and 3 get different colours in round 1"
        in visitor.select("Split to explain", "Round 1: 1 and 3").text()
    )


def test_clicks_ask_about_nodes_at_any_k(visitor):
    visitor.open("refinement", MCKAY | {"refinement.view": "why", "refinement.k": 2})
    assert (
        "Nodes 7 and 5 get different colours in round 2"
        in visitor.click_node("why-first", "7").click_node("why-second", "5").text()
    )


def test_why_two_pairs_part(visitor):
    visitor.open("refinement", MCKAY | {"refinement.view": "why", "refinement.k": 2}).fill("First", "1 2")
    visitor.click("Clicks build a pair").click_node("why-second", "4").click_node("why-second", "5")
    assert "(1, 2) and (4, 5) get different colours in round 1" in visitor.text()
    assert marked(visitor, "why-first") == {"1", "2", "3"}  # the edge on a triangle has a common neighbour
    assert marked(visitor, "why-second") == {"4", "5"}
    visitor.view("why").locator("tbody tr").nth(1).click()
    assert marked(visitor.settle(), "why-first") != {"1", "2", "3"}
    assert "1-WL looks at 1 node at a time. Nodes 1 and 4 keep one colour" in visitor.click("1-WL").text()


def test_two_graphs(visitor):
    visitor.open("refinement", {"graph.name": "shrikhande", "refinement.k": 2}).click("Compare")
    assert [visitor.tile(label) for label in ("Does 2-WL tell them apart?", "Smallest k that does", "Isomorphic")] == [
        "no",
        "3",
        "no",
    ]
    assert visitor.click("3-WL").tile("Does 3-WL tell them apart?") == "in round 1"
    assert "The counts agree" in visitor.text()
    left, right = visitor.press("ArrowRight").inspect("histograms")["series"]
    assert "The counts differ" in visitor.text()
    assert left["x"] == right["x"] and left["y"] != right["y"]
    assert visitor.select("Second graph", "Shrikhande").tile("Isomorphic") == "yes"


def test_hierarchy(visitor):
    visitor.open("refinement", MCKAY).click("Symmetry")
    assert [visitor.tile(label) for label in ("Orbits", "Symmetries", "WL finds the orbits at")] == ["3", "8", "k = 2"]
    assert [len(set(row)) for row in matrix(visitor, "hierarchy")] == [2, 3, 3, 3]
    assert classes(visitor, "hierarchy-graph") == ["124578", "36"]
    assert marked(visitor.click_cell("hierarchy", 3, 0), "hierarchy-graph") == set("1278")


def test_quotient(visitor):
    shown = visitor.open("refinement", MCKAY).click("Symmetry").click("Quotient").inspect("quotient")
    assert shown["edges"] == [[0, 0], [0, 1], [1, 0]]
    assert visitor.download("CSV").decode().split()[-3:] == ["A,A,edge,1", "A,B,edge,1", "B,A,edge,3"]
    assert marked(visitor.click_node("quotient", "class B"), "quotient-graph") == {"3", "6"}


def test_fractional_automorphisms(visitor):
    visitor.open("refinement", MCKAY).click("Symmetry").click("Fractional")
    assert np.allclose(matrix(visitor, "matrix-X").sum(axis=0), 1)
    assert np.allclose(matrix(visitor, "matrix-XA"), matrix(visitor, "matrix-AX"))
    assert "XA = AX, checked" in visitor.text()
    assert "XA and AX differ by up to 0.125" in visitor.press("ArrowLeft").text()

    assert visitor.click("AUT-LP").tile("Least trace") == "0"
    assert visitor.click_cell("aut-lp", 0, 7).tile("Most that can be sent") == "0"
    assert visitor.click_cell("aut-lp", 0, 2).tile("A permutation") == "no"

    assert visitor.click("ISO-LP").tile("Feasible") == "yes"
    assert visitor.select("Second graph", "Cycle").tile("Feasible") == "no"

    visitor.click("k-AUT-LP").select("Graph", "Frucht")
    assert "but here that fails" in visitor.text()
    rows = visitor.click("2-WL").view("eq4").locator("tbody tr").all_inner_texts()
    assert [row.split()[-1] for row in rows] == ["yes", "yes"]


def test_two_thousand_nodes_are_drawn_in_every_round(visitor):
    visitor.open("refinement", {"graph.name": "grid", "graph.parameters": {"rows": 40, "columns": 50}})
    counts = visitor.inspect("classes-by-round")["series"][0]
    assert counts["x"] == list(range(int(visitor.tile("Rounds")) + 1))
    shown = visitor.click("Last").inspect("refinement")
    assert (len(shown["names"]), len(set(shown["classes"]))) == (2000, 20 * 25)


def test_a_hundred_thousand_nodes_are_explored_from_one(visitor):
    visitor.open("refinement", {"graph.name": "grid", "graph.parameters": {"rows": 250, "columns": 400}})
    assert visitor.tile("Classes of nodes") == f"{125 * 200:,}"
    assert visitor.inspect("class-sizes")["series"][0]["y"] == [125 * 200]
    assert marked(visitor.fill("Surroundings of the node", "50200"), "refinement", "ringed") == {"50200"}
    letter, size, members = visitor.cells("classes")[0]
    assert (size, members) == ("4", "49799, 49800, 50199, 50200")
    assert f"50200 is in class {letter}, with 4 nodes: {members}" in visitor.text()
    rows = visitor.download("CSV").decode().split()
    assert (len(rows), rows[50_201]) == (100_001, f"50200,{letter}")
    assert marked(visitor.click_node("refinement", "50201"), "refinement", "ringed") == {"50201"}
    assert "of its 25,000 classes, near the chosen node" in visitor.click("Symmetry").click("Quotient").text()
    assert visitor.click("Hierarchy").tile("Symmetries") == "4"
    assert "different colours in round" in visitor.click("Refine").click("Why?").text()


def test_cancel_in_compare_goes_back_to_what_was_there(visitor):
    cubic = {"graph.name": "random-regular", "graph.parameters": {"n": 200}}
    assert visitor.open("refinement", cubic | {"refinement.view": "compare"}).tile("Does 1-WL tell them apart?") == "no"
    visitor.page.get_by_role("radio", name="3-WL").click()
    visitor.page.get_by_role("button", name="Cancel").click()
    assert visitor.settle().tile("Does 1-WL tell them apart?") == "no"
    assert not visitor.errors()
