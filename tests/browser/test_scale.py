"""The Scale chapter, used as a visitor does."""

SCALE = {"lifting.view": "scale", "lifting.model": "smokers"}


def measured(visitor):
    """The page runs again and again while the curves grow, and looks idle in between."""
    visitor.page.get_by_text("Measuring…").wait_for(state="hidden")
    return visitor.settle()


def slide(visitor, label, *keys):
    visitor.page.get_by_role("slider", name=label).focus()
    return measured(visitor.press(*keys))


def test_the_curves_follow_the_domain_and_evidence_erodes_the_gain(visitor):
    measured(visitor.open("lifting", SCALE | {"lifting.domain": 10}))
    ground, _, lifted = visitor.inspect("scale-size")["series"]
    assert (ground["x"], ground["y"], lifted["y"]) == ([2, 5, 10], [16, 85, 320], [8, 8, 8])
    assert "their objectives are equal" in visitor.text()

    slide(visitor, "Number of people", "ArrowRight")
    assert visitor.cells("scale")[-1][:3] == ["20", "1,240", "8"]
    assert [len(series["y"]) for series in visitor.inspect("scale-time")["series"]] == [4, 4]

    slide(visitor, "People with known facts", "ArrowRight")
    _, _, lifted, plain = visitor.inspect("scale-size")["series"]
    assert lifted["y"][-1] > plain["y"][-1] == 8


def test_a_model_with_no_domain_says_so(visitor):
    assert "no domain to grow" in visitor.open("lifting", SCALE | {"lifting.model": "uai"}).text()
