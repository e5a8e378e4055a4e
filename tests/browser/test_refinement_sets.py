"""The views of a data set and of a network, used as a visitor would."""

import io
import zipfile


def formula(visitor, key):
    shown = visitor.inspect(key)
    assert not shown["failed"]
    return shown["text"]


def test_a_data_set_by_depth_and_k(visitor):
    visitor.open("refinement").click("Compare").click("A data set")
    assert "20 groups of graphs that collide" in visitor.text()
    assert "98.0%" in formula(visitor, "bound")
    visitor.click("Graphs 67 and 69")
    assert [len(visitor.inspect(key)["edges"]) for key in ("pair-first", "pair-second")] == [7, 7]
    assert "The graphs differ" in visitor.click("2-WL").text()
    assert "No two graphs collide" in visitor.text()
    visitor.click("1-WL").click("Back to the chart").click("Later groups")
    assert visitor.page.locator(".ll-card").count() == 8
    visitor.page.get_by_role("radio", name="1", exact=True).click()
    assert "60.2%" in formula(visitor.settle(), "bound")
    assert len(visitor.download("CSV").splitlines()) == 997


def test_an_uploaded_data_set_stays_when_the_next_is_refused(visitor):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("TOY/TOY_A.txt", "1, 2\n2, 1\n3, 4\n4, 3\n")
        files.writestr("TOY/TOY_graph_indicator.txt", "1\n1\n2\n2\n")
        files.writestr("TOY/TOY_node_labels.txt", "1\n1\n1\n2\n")
        files.writestr("TOY/TOY_graph_labels.txt", "<b>\n$x$\n")
    visitor.open("refinement", {"refinement.view": "data-set"}).upload(
        "Your own data set", "toy.zip", archive.getvalue()
    )
    assert "No two graphs collide" in visitor.text()
    assert "label <b>" in visitor.click("Node labels").text()
    assert "bad.g6, line 2" in visitor.upload("Your own data set", "bad.g6", "EhEG\nEh\n").errors()[0]
    assert "50.0%" in formula(visitor, "bound")


def test_a_network_beside_the_colouring(visitor):
    def spots():
        return sorted(spot["names"] for spot in visitor.inspect("embeddings")["spots"])

    visitor.open("refinement", {"graph.name": "mckay"}).click("Networks")
    assert spots() == [[list("124578")], [list("36")]]
    assert "h0" in formula(visitor.click("First"), "layer") and len(spots()) == 1
    assert "the mean merges" in visitor.click("Mean").click("Last").text() and len(spots()) == 1
    assert "the same output" in visitor.click("Sum").select("Graph", "Hexagon").click("Add a second graph").text()
    assert "different outputs" in visitor.click("+ Triangles").text()
    assert spots() == [[[], list("012345")], [list("012345"), []]]
