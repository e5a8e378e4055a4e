"""The pictures of polytopes, used as a visitor does."""


def test_the_optima_follow_the_dragged_arrow(visitor):
    shown = visitor.open("lifting").click("Tighten").click("Triangle").inspect("polytope")
    assert shown["corners"] == [["(0, 0)", "(1/2, 0)", "(1, 1)"], ["(0, 0)", "(1/3, 0)", "(2/3, 1/3)", "(1, 1)"]]
    assert shown["optima"] == ["(1/2, 0)", "(1/3, 0)"]
    assert ">" in visitor.inspect("polytope-bounds")["text"]

    x, y = shown["hub"]
    visitor.drag("polytope", shown["tip"], (x + 40, y - 40))
    assert visitor.inspect("polytope")["optima"] == ["(1, 1)", "(1, 1)"]
    assert ">" not in visitor.inspect("polytope-bounds")["text"]
    assert visitor.state()["lifting.turn"] == visitor.inspect("polytope")["step"] > 0


def test_a_shadow_is_cast_on_the_chosen_variables(visitor):
    visitor.open("lifting", {"lifting.view": "polytope"}).select("Up (y)", "μ[Happy(Ann)] ×5")
    assert visitor.inspect("polytope")["corners"] == [["(0, 0)", "(1, 0)", "(1, 1)", "(0, 1)"]]


def test_two_optima_average_onto_the_plane_until_the_weights_differ(visitor):
    points = visitor.open("lifting", {"lifting.view": "averaging"}).inspect("averaging")["points"]
    assert {points["optimum"], points["swapped"]} == {"(1, 0, 1)", "(0, 1, 1)"} and points["average"] == "(0.5, 0.5, 1)"
    assert "lifted optimum" in visitor.press("ArrowRight").inspect("averaging")["points"]
    visitor.page.get_by_role("slider", name="Weight of x₂").focus()
    assert [row[2] for row in visitor.press("ArrowRight").cells("averaging-points")] == ["3.1", "3", "3.05", "3.05"]
    assert "The plane misses the optimum" in visitor.text()


def test_debug_draws_how_a_wrong_partition_misses_the_optimum(visitor):
    scene = {"view": "debug", "model": "ising", "start": 1, "level": 1}
    visitor.open("lifting", {"graph.name": "mckay"} | {f"lifting.{name}": value for name, value in scene.items()})
    assert [series["y"] for series in visitor.inspect("missed")["series"][2:]] == [[3], [5]]
    assert not visitor.click("Repair").view("missed").count()
