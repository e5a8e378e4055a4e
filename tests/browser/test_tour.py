"""A newcomer's first minutes in all three labs, and a link from each."""

import pytest

TREE = "0 <= x <= 1\n0 <= y <= 1\nbool b\ny < x\nb -> x > 1/2\n"
LOOP = "real x, y, z in [0, 4]\nabs(x - y) < 1\nabs(y - z) < 1\nabs(z - x) < 1\nweight x\n"
SCENES = {
    "refinement": lambda visitor: visitor.select("Graph", "Frucht").click("2-WL").click("Tuples").press("ArrowRight"),
    "lifting": lambda visitor: (
        visitor.select("Model", "Ising model").select("Graph", "Petersen").click("Debug").click("Matrix")
    ),
    "integration": lambda visitor: visitor.fill("Problem", LOOP).click("Compensate").press("ArrowLeft"),
}


def screen(visitor):
    """What each picture holds, without its pixels."""
    views = visitor.page.locator(".ll-graph, .ll-heatmap, .ll-chart, .ll-player")
    return views.evaluate_all("roots => roots.map((root) => [root.dataset.key, root.dataset.step, root.link.data])")


def test_a_walk_through_the_three_labs(visitor):
    visitor.open().click("Open Refinement").view("refinement").wait_for()
    for graph, counts in (("Frucht", "1 12"), ("McKay", "2 3")):
        visitor.select("Graph", graph)
        assert [visitor.click(f"{k}-WL").tile("Classes of nodes") for k in (1, 2)] == counts.split()
    before, after = visitor.inspect("refinement"), visitor.click("Last").inspect("refinement")
    assert (before["classes"], after["classes"]) == ([0] * 8, [0, 0, 1, 2, 2, 1, 0, 0])
    assert before["points"] == after["points"]

    visitor.click("Upload a graph").upload("Graph file", "triangle.edges", "a b\nb c\nc a\n")
    visitor.click("Lifting").view("lifting").wait_for()
    visitor.settle().select("Model", "Ising model")
    assert visitor.inspect("lifting")["names"][:3] == ["a", "b", "c"]
    assert (visitor.tile("Upper bound"), visitor.click("1").tile("Upper bound")) == ("3", "1")
    visitor.select("Model", "Smokers, as in the paper").select("Graph", "McKay").click("Solution")
    ground, lifted = visitor.cells("sizes")
    assert ("85,400" in ground, "−4.7" in ground, "−4.7" in lifted) == (True, True, True)

    visitor.click("Integration").view("problem").wait_for()
    assert visitor.settle().fill("Problem", TREE).tile("Total weight Z") == "0.875"
    assert visitor.fill("Problem", TREE + "x < (").errors()[0].startswith("line 6, column ")
    assert visitor.tile("Total weight Z") == "0.875"
    first = (
        visitor.fill("Problem", LOOP).click("Compensate").click("First").inspect("copied-marginal")["series"][-1]["y"]
    )
    assert visitor.click("Last").inspect("copied-marginal")["series"][-1]["y"] != first


@pytest.mark.parametrize("lab", SCENES)
def test_a_link_shows_the_same_in_a_fresh_browser(visitor, new_visitor, lab):
    shown = screen(SCENES[lab](visitor.open(lab)))
    assert len(shown) > 2
    for link in (visitor.page.url, visitor.share()):
        assert screen(new_visitor().visit(link)) == shown
