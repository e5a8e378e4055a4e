"""A recorded chart as a Plotly figure, and a recorded graph as a pyvis network. Both show the last step."""

import json
from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
from plotly.graph_objects import Figure
from pyvis.network import Network

from liftlab.explorer.views.component import to_json
from liftlab.explorer.views.graph import Scene
from liftlab.explorer.views.palette import GREY, hex_colour, letter
from liftlab.explorer.views.traces import merged

RADIUS = 14
SPACING = 90
"""The side of a network's square, in pixels, is this times the root of its number of nodes."""


def plotly_figure(chart: Mapping[str, Any]) -> Figure:
    """`chart` is what `views.chart.chart` sends to the browser."""
    data = json.loads(to_json(chart))
    layout = {"title": {"text": data["title"]}, "template": "simple_white"}
    for name in "xy":
        layout[f"{name}axis"] = {"title": {"text": data[name]["title"]}, "type": "log" if data[name]["log"] else "-"}
    figure = Figure([*data["traces"], *(data["frames"] or [[]])[-1]], merged(layout, data["layout"]))
    for x in data["lines"]:
        figure.add_vline(x, line={"color": hex_colour(GREY), "width": 1.5})
    return figure


def pyvis_network(scene: Scene) -> Network:
    """Nodes are numbered by their place in the scene, since names may repeat."""
    frame, count = scene.frames[-1], len(scene.names)
    network = Network(directed=scene.directed, cdn_resources="in_line")
    network.toggle_physics(False)
    places = np.reshape(frame.positions if len(frame.positions) else scene.positions, (-1, 2))
    places = places * (1, -1) * SPACING * np.sqrt(count) / (np.ptp(places) if places.any() else 1)
    sizes = frame.sizes if len(frame.sizes) else scene.sizes
    shapes = dict.fromkeys(scene.squares, "square") | dict.fromkeys(scene.diamonds, "diamond")
    hidden, hidden_edges, dashed = set(frame.hidden), set(frame.hidden_edges), set(frame.dashed)
    for node, (name, (x, y)) in enumerate(zip(scene.names, places.round().tolist(), strict=True)):
        index = int(frame.classes[node]) if len(frame.classes) else GREY
        title = escape(name if index < 0 or scene.names_inside else f"{name}: class {letter(index)}")
        look = {"color": hex_colour(index), "size": RADIUS * (float(sizes[node]) if len(sizes) else 1)}
        if node not in hidden:
            network.add_node(node, name, shapes.get(node, "dot"), title=title, x=x, y=y, **look)
    for edge, (tail, head) in enumerate(np.reshape(scene.edges, (-1, 2)).astype(int).tolist()):
        colour = hex_colour(frame.edge_classes[edge] if len(frame.edge_classes) else GREY)
        label = scene.edge_labels[edge] if scene.edge_labels else ""
        look = {"color": colour, "label": label, "dashes": edge in dashed, "arrows": "to" if scene.directed else ""}
        if edge not in hidden_edges and hidden.isdisjoint((tail, head)):
            network.edges.append({"from": tail, "to": head, **look})  # `add_edge` would drop parallel edges
    return network
