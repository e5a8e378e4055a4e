"""Clicks that come faster than the pictures change hit what the user saw."""

import numpy as np

from liftlab.explorer.state import document
from liftlab.explorer.views import graph, heatmap, table

GRID = {"graph.name": "grid", "refinement.view": "rounds"}


def on_screen(visitor, point):
    box = visitor.view("refinement").bounding_box()
    return box["x"] + point[0], box["y"] + point[1]


def test_seven_quick_deletes_hit_those_seven_nodes(visitor):
    shown = visitor.open("refinement", GRID).click("Delete").inspect("refinement")
    doomed = [0, 3, 8, 12, 17, 20, 23]
    for node, pause in zip(doomed, [0, 30, 60, 100, 150, 300, 0], strict=True):
        visitor.page.mouse.click(*on_screen(visitor, shown["points"][node]))
        visitor.page.wait_for_timeout(pause)
    left = visitor.settle().inspect("refinement")["names"]
    assert set(shown["names"]) - set(left) == {shown["names"][node] for node in doomed}


def test_a_double_click_adds_one_node(visitor):
    before = visitor.open("refinement", GRID).click("Add node").inspect("refinement")
    visitor.page.mouse.dblclick(*on_screen(visitor, before["middles"][0]), delay=40)
    assert len(visitor.settle().inspect("refinement")["names"]) == len(before["names"]) + 1


def test_the_edit_bar_covers_no_node_on_a_phone(new_visitor):
    visitor = new_visitor(size=(390, 844)).open("refinement", GRID)
    shown, bar = visitor.inspect("refinement")["painted"], visitor.page.locator(".ll-edit").bounding_box()
    tops = [on_screen(visitor, point)[1] - r for point, r in zip(shown["points"], shown["radii"], strict=True)]
    assert min(tops) > bar["y"] + bar["height"]


def handlers_of(module, monkeypatch, draw):
    found = {}
    monkeypatch.setattr(module, "mount", lambda _view, _key, _data, handlers, **_: found.update(handlers))
    with document.viewing({}):
        draw()
    return found


def test_a_graphs_events_are_looked_up_by_name(monkeypatch):
    heard = []
    scene = graph.Scene(["f", "b", "f"], [(1, 2), (0, 1), (1, 2)], [(0, 0)] * 3, "now")
    handlers = {"on_node": heard.append, "on_edge": heard.append, "on_edit": heard.append}
    send = handlers_of(graph, monkeypatch, lambda: graph.graph_view("key", scene, **handlers))
    send["node"](["f", 1])
    send["node"](["gone", 0])
    send["edge"]([["b", 0], ["f", 1], 1])
    send["edge"]([["b", 0], ["gone", 0], 0])
    send["edit"]("now", {"action": "add edge", "nodes": [["b", 0], ["gone", 0]]})
    send["edit"]("another graph", {"action": "delete node", "nodes": [["b", 0]]})
    send["edit"]("now", {"action": "delete node", "nodes": [["b", 0]]})
    assert heard == [2, 2, graph.Edit("delete node", [1])]


def test_rows_and_cells_are_looked_up_by_name(monkeypatch):
    heard = []
    rows, axis = [[table.Swatch(4)], ["x"], ["x"]], heatmap.Axis(names=["p", "q"])
    send = handlers_of(table, monkeypatch, lambda: table.table("key", ["Name"], rows, on_row=heard.append))
    for place, first in ((1, {"index": 4}), (2, "x"), (0, "gone")):
        send["row"](place, first)

    def draw():
        heatmap.heatmap("key", [np.eye(2)], rows=axis, on_cell=lambda *cell: heard.append(cell))

    send = handlers_of(heatmap, monkeypatch, draw)
    for cell, names in (([0, 1], ["q", None]), ([0, 2], ["p", None]), ([0, 0], ["gone", None])):
        send["cell"](cell, names)
    assert heard == [0, 2, (1, 1)]
