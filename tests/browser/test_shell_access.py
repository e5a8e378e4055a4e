"""The three labs and a lesson by touch alone, and by keyboard alone."""

MOST_TABS = 120
FOCUSED = """() => {
  const control = document.activeElement.closest('a, button, input, textarea');
  return [control?.getAttribute('aria-label'), control?.innerText ?? ''];
}"""


def tap(visitor, label):
    named = visitor.page.get_by_text(label, exact=True).or_(visitor.page.get_by_label(label, exact=True))
    named.and_(visitor.page.locator(":visible:not(.ll-note *, .ll-tile *)")).first.tap()
    return visitor.settle()


def tap_node(visitor, key, name):
    shown = visitor.inspect(key)
    x, y = shown["points"][shown["names"].index(name)]
    visitor.view(key).tap(position={"x": x, "y": y})
    return visitor.settle()


def test_the_tour_by_touch(new_visitor):
    visitor = new_visitor(size=(1180, 820), touch=True).open()
    tap(visitor, "Open Refinement").view("refinement").wait_for()
    assert tap(tap(visitor, "2-WL"), "Forward").state() == {"refinement.k": 2, "refinement.round": 1}
    assert tap_node(visitor, "refinement", "3").state()["refinement.node"] == "3"
    others = [name for name in visitor.inspect("refinement")["names"] if name != "1"]
    assert tap_node(tap(visitor, "Delete"), "refinement", "1").inspect("refinement")["names"] == others
    visitor.page.locator(".st-key-undo button:visible").tap()
    assert "graph.edits" not in visitor.settle().state()

    tap(visitor, "Lifting").view("lifting").wait_for()
    assert tap(visitor, "1").state()["lifting.level"] == 1
    tap(visitor, "Integration").view("primal-graph").wait_for()
    assert tap_node(visitor.settle(), "primal-graph", "c").state()["integration.focus"] == ("c",)

    tap(tap(visitor, "liftlab"), "What 1-WL cannot see").page.locator(".ll-lesson").wait_for()
    assert "Right: yes." in tap(visitor, "yes").text()
    assert "2 of " in tap(visitor, "Next").text()


def reach(visitor, label):
    """Press Tab until the control with this label, or with a line of this text, has the focus."""
    for _ in range(MOST_TABS):
        visitor.page.keyboard.press("Tab")
        name, text = visitor.page.evaluate(FOCUSED)
        if label == name or label in text.split("\n"):
            return visitor
    raise AssertionError(f"Tab never reaches {label}")


def test_the_tour_by_keyboard(visitor):
    reach(visitor.open(), "Open Refinement").press("Enter").view("refinement").wait_for()
    reach(visitor.settle(), "Graph").press("Control+a").page.keyboard.type("Frucht")
    assert visitor.settle().press("Enter").state() == {"graph.name": "frucht"}
    assert reach(visitor, "1-WL").press("ArrowRight", "Space").tile("Classes of nodes") == "12"
    assert reach(visitor, "Forward").press("Enter").state()["refinement.round"] == 1

    reach(visitor, "Lifting").press("Enter").view("lifting").wait_for()
    assert reach(visitor.settle(), "Level 0").press("ArrowRight", "Space").state()["lifting.level"] == 1
    reach(visitor, "Integration").press("Enter").view("problem").wait_for()
    reach(visitor.settle(), "Problem").press("Control+a").page.keyboard.type("0 <= x <= 3")
    assert visitor.settle().state()["integration.text"] == "0 <= x <= 3"

    reach(visitor, "liftlab").press("Enter")
    reach(visitor, "What 1-WL cannot see").press("Enter").page.locator(".ll-lesson").wait_for()
    assert "Right: yes." in reach(visitor.settle(), "yes").press("Enter").text()
    assert "2 of " in visitor.press("Enter").text()
