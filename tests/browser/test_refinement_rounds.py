"""How a round works, as the Refine chapter shows it: the dictionary, the trees, a pair's paths, and painting."""

from tests.browser.test_refinement import MCKAY, marked


def rows(visitor, key):
    return ["".join(text.split()) for text in visitor.view(key).locator(".ll-entry").all_inner_texts()]


def test_a_round_plays_in_three_beats(visitor):
    assert rows(visitor.open("refinement"), "dictionary") == ["1,2,3,5,7,8AAA→A", "4,6AAAA→B"]
    assert visitor.inspect("dictionary")["bags"] == 8
    visitor.press("ArrowRight").view("dictionary").locator("[aria-pressed=true]", has_text="Colour").wait_for()
    assert [row[:-2] for row in rows(visitor, "dictionary")] == ["2,3,7,8AAB", "1AAA", "5ABB", "4,6BAAA"]
    assert "c_{2}" in visitor.inspect("rule")["tex"] and not visitor.inspect("rule")["failed"]

    entry = visitor.view("dictionary").locator(".ll-entry").first
    entry.hover()
    assert marked(visitor, "refinement", "glowing") == {"2", "3", "7", "8"}
    visitor.click_node("refinement", "5")
    assert visitor.view("dictionary").locator(".ll-pointed .ll-names").all_inner_texts() == ["5"]
    assert r"c_{2}(\text{5})" in visitor.inspect("rule")["tex"]
    assert "A,4,A,B,edge,1" in visitor.download("Dictionary").decode().split()

    visitor.click("1. Collect")
    assert entry.evaluate("row => getComputedStyle(row).opacity") == "0"
    assert "the colours are stable" in visitor.click("Last").text()
    assert rows(visitor.click("Frucht"), "dictionary") == ["1,2,3,4,5,6,7,8,…AAAA→A"]
    assert visitor.click("Show what nodes collect").export("refinement", "SVG").count(b"<circle") == 12


def test_two_nodes_grow_the_same_tree(visitor):
    def shapes():
        trees = visitor.inspect("trees")
        return [[[(branch["parent"], branch["colour"]) for branch in level] for level in tree] for tree in trees]

    visitor.open("refinement", MCKAY).click("Trees").press("ArrowRight")
    assert "Nodes 1 and 4 grow the same tree" in visitor.text()
    first, second = shapes()
    assert first == second and [len(level) for level in first] == [1, 2, 5, 11]
    assert "Nodes 4 and 3 grow different trees" in visitor.click_node("trees-graph", "3").text()
    assert shapes()[0] == first != shapes()[1]


def test_a_pair_counts_its_paths(visitor):
    visitor.open("refinement", MCKAY | {"refinement.k": 2})
    assert rows(visitor, "paths")[0] == "1EgE2×13"
    assert "E edge" in visitor.text()
    visitor.click_node("refinement", "4").click_node("refinement", "5")
    assert not any("EgE" in row for row in rows(visitor, "paths"))  # this edge is on no triangle
    visitor.view("paths").locator(".ll-entry", has_text="× 4").hover()
    assert marked(visitor, "refinement", "glowing") == {"1", "2", "7", "8"}


def test_the_twist_is_marked(visitor):
    visitor.open("refinement", {"graph.name": "cfi", "refinement.view": "compare"})
    words = [[word["text"] for word in visitor.inspect(f"compare-{side}")["words"]] for side in ("first", "second")]
    assert [each.count("twist") for each in words] == [0, 1]


def test_a_round_is_painted_by_hand(visitor):
    visitor.open("refinement", {"graph.name": "path", "graph.parameters": {"n": 3}}).click("Your turn")
    visitor.click_node("paint", "0").click_node("paint", "1")
    assert "Nodes 0 and 1 collect different colours" in visitor.text()
    visitor.click("Paint C").click_node("paint", "1").click("Paint B").click_node("paint", "2")
    assert marked(visitor, "paint", "ringed") == {"0", "2"}
    assert "That is round 1" in visitor.click_node("paint", "0").text()
    assert "3 nodes to go" in visitor.click("Start again").text()
