"""Quick random actions that wait for no redraw, against a plain model and against a reload."""

import random

import networkx as nx
import pytest

SIDE = 6
START = {"graph.name": "grid", "graph.parameters": {"rows": SIDE, "columns": SIDE}, "refinement.view": "rounds"}
BORDER = {str(node) for node in range(SIDE**2) if {*divmod(node, SIDE)} & {0, SIDE - 1}}
"""These stay, so that the picture keeps its scale between aiming and clicking."""


class Hasty:
    """Does each action in the browser and in the model: `graph`, `k` and `text`."""

    def __init__(self, visitor, seed):
        self.visitor, self.page, self.chance = visitor.open("refinement", START), visitor.page, random.Random(seed)
        self.graph = nx.relabel_nodes(nx.grid_2d_graph(SIDE, SIDE), lambda cell: str(cell[0] * SIDE + cell[1]))
        self.k, self.text, self.canvas_moves = 1, None, False

    def use(self, tool, *names):
        if self.canvas_moves:  # the sidebar is sliding back in, and nobody can aim at that
            self.visitor.settle()
            self.canvas_moves = False
        view = self.visitor.view("refinement")
        view.get_by_role("button", name=tool, exact=True).click()
        for name in names:
            shown, box = self.visitor.inspect("refinement"), view.bounding_box()
            x, y = shown["points"][shown["names"].index(name)]
            self.page.mouse.click(box["x"] + x, box["y"] + y)

    def delete_nodes(self):
        inner = sorted(set(self.graph) - BORDER)
        names = self.chance.sample(inner, min(len(inner), self.chance.randint(1, 3)))
        self.use("Delete", *names)
        self.graph.remove_nodes_from(names)

    def add_edge(self):
        ends = self.chance.choice(sorted(sorted(pair) for pair in nx.non_edges(self.graph)))
        self.use("Add edge", *ends)
        self.graph.add_edge(*ends)

    def choose_k(self):
        self.k = 3 - self.k
        self.page.get_by_role("radio", name=f"{self.k}-WL").click()

    def step(self):
        self.page.keyboard.press(self.chance.choice(["ArrowLeft", "ArrowRight", "PageDown"]))

    def type_elsewhere(self):
        self.text = f"0 <= x <= {self.chance.randint(2, 99)}"
        self.turn_to("Integration", "problem").locator("textarea").fill(self.text)
        self.turn_to("Refinement", "refinement")
        self.canvas_moves = True

    def turn_to(self, lab, key):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=lab).click()
        view = self.visitor.view(key).and_(self.page.locator("[data-ready]"))
        view.wait_for()
        return view

    def act(self):
        actions = [self.delete_nodes, self.add_edge, self.choose_k, self.step, self.type_elsewhere]
        self.chance.choices(actions, [3, 4, 2, 2, 1])[0]()
        self.page.wait_for_timeout(self.chance.choice([0, 0, 30, 150]))


def drawn(visitor):
    shown = visitor.inspect("refinement")
    edges = sorted(sorted(shown["names"][end] for end in edge) for edge in shown["edges"])
    return sorted(shown["names"]), edges, shown["classes"]


@pytest.mark.parametrize("seed", [1, 2])
def test_quick_actions_end_where_slow_ones_would(visitor, seed):
    user = Hasty(visitor, seed)
    for _ in range(20):
        user.act()
    state, screen = visitor.settle().state(), drawn(visitor)
    assert screen[:2] == (sorted(user.graph), sorted(map(sorted, user.graph.edges)))
    assert (state.get("refinement.k", 1), state.get("integration.text")) == (user.k, user.text)

    reloaded = visitor.context.new_page()
    acted, visitor.page = visitor.page, reloaded
    assert (visitor.visit(acted.url).state(), drawn(visitor)) == (state, screen)

    visitor.page = acted
    while acted.locator(".st-key-undo button:enabled:visible").count():
        visitor.press("Control+z")
    assert not {"graph.edits", "refinement.k"} & set(visitor.state())
    assert visitor.state().get("integration.text") == user.text
