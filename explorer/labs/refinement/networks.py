"""The view of a message-passing network with random weights, beside the colouring that bounds it."""

from typing import cast

import numpy as np
import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.symmetry.networks import Aggregate, Extra
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas
from liftlab.explorer.labs.refinement.compare import pick_second
from liftlab.explorer.labs.refinement.fields import AGGREGATE, BOTH, EXTRA, LAYER, NODE, OTHER, SEED
from liftlab.explorer.labs.refinement.script import second_graph
from liftlab.explorer.labs.refinement.work import networks
from liftlab.explorer.labs.refinement.work.shared import Picture
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import number_input, segments, toggle
from liftlab.explorer.views.formula import formula, term, tex_number
from liftlab.explorer.views.graph import Frame, Part
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.player import player
from liftlab.explorer.views.text import note

_OPERATORS = {"sum": r"\textstyle\sum", "mean": r"\operatorname{mean}", "max": r"\operatorname{max}"}
_INPUTS = {"none": "", "triangles": r",\ \text{triangles at } v", "random": r",\ \text{a random identifier}"}
_SYMBOLS = (
    "A graph neural network (GNN) gives each node v a vector h(v), its embedding. "
    "The random functions g and f send and update it."
)


def controls() -> None:
    segments("_Aggregate", AGGREGATE, {"sum": "Sum", "mean": "Mean", "max": "Max"})
    segments("_Input", EXTRA, {"none": "Plain", "triangles": "+ Triangles", "random": "+ Random IDs"})


def result() -> networks.Network:
    specs = (GRAPH.spec, OTHER.spec) if BOTH.value else (GRAPH.spec,)
    return compute(networks.run, specs, cast(Aggregate, AGGREGATE.value), cast(Extra, EXTRA.value), SEED.value)


def show(_spec: GraphSpec, _k: int) -> None:
    with st.sidebar:
        number_input("Seed of the random weights", SEED)
        if toggle("Add a second graph", BOTH):
            pick_second()
    found = result()
    layers = range(len(found.spots))
    formula("layer", [_formula(found, layer) for layer in layers], follows=LAYER)
    note(_SYMBOLS, "quiet")
    left, figure = stage(4, 5)
    with left:
        for key, picture, rounds, fields in zip(
            ("first", "second"), found.pictures, found.frames, (GRAPH, OTHER), strict=False
        ):
            topics = _terms(picture) if fields is GRAPH else {}
            frames = [Frame(classes, ringed=topics["own"].nodes if topics else (), topics=topics) for classes in rounds]
            choose = NODE.set if fields is GRAPH else None
            height = 0.48 if BOTH.value else 1
            canvas.canvas(f"network-{key}", picture, frames, follows=LAYER, height=height, on_name=choose, edits=fields)
    with figure:
        mount("refinement/embeddings", "embeddings", {"layers": found.spots, "follows": channel(LAYER)}, height=1)
    sizes = "nodes of the first graph + of the second" if BOTH.value else "nodes"
    marks = [Mark("classes", "classes of 1-WL"), Mark("ring", "the formula's node v", topic="own")]
    legend("network-legend", [*marks, Mark("node", f"one embedding, with its number of {sizes}")])
    player(LAYER, [f"Layer {layer}" for layer in layers], [_caption(found, layer) for layer in layers])


def script(_spec: GraphSpec, _k: int) -> list[str]:
    graphs = "graph, other" if BOTH.value else "graph"
    options = (
        f"layers={len(result().spots) - 1}, aggregate={AGGREGATE.value!r}, extra={EXTRA.value!r}, seed={SEED.value}"
    )
    lines = [
        "from liftlab.core import random_network",
        f"network = random_network({graphs}, {options})",
        'print("distinct embeddings by layer:", network.distinct)',
        'print("classes of 1-WL by round:", network.wl_classes)',
    ]
    return [*second_graph(), *lines, 'print("told apart:", network.distinguished)'] if BOTH.value else lines


def _terms(picture: Picture) -> dict[str, Part]:
    """What the formula's terms stand for, at the chosen node."""
    graph = picture.drawing.graph
    node = graph.numbers.get(NODE.value, 0)
    edges = np.flatnonzero((graph.edges == node).any(axis=1))
    return {"own": Part([node]), "neighbours": Part(np.setdiff1d(graph.edges[edges], [node]), edges)}


def _formula(found: networks.Network, layer: int) -> str:
    embeddings, classes = len(found.spots[layer]), found.wl_classes[layer]
    if layer == 0:
        rule = rf"{term('own', 'h_0(v)')} = \text{{vector}}(\text{{colour of }} v{_INPUTS[EXTRA.value]})"
    else:
        own = term("own", rf"h_{layer - 1}(v)")
        heard = term("neighbours", rf"{_OPERATORS[AGGREGATE.value]}_{{u \sim v}} g(h_{layer - 1}(u))")
        rule = rf"h_{layer}(v) = f\big({own},\ {heard}\big)"
    relation = {-1: "<", 0: "=", 1: ">"}[int(np.sign(embeddings - classes))]
    counts = rf"\text{{embeddings: }} {tex_number(embeddings)} \;{relation}\; \text{{classes: }} {tex_number(classes)}"
    return rf"{rule} \qquad {counts}"


def _caption(found: networks.Network, layer: int) -> str:
    spots = found.spots[layer]
    merges = any(len(spot.classes) > 1 for spot in spots)
    splits = sum(len(spot.classes) for spot in spots) > found.wl_classes[layer]
    seen = {
        (False, False): "the network sees just what 1-WL sees.",
        (True, False): f"the {AGGREGATE.value} merges nodes that 1-WL keeps apart.",
        (False, True): "the extra input separates nodes that 1-WL cannot.",
        (True, True): f"the extra input splits some classes, and the {AGGREGATE.value} merges others.",
    }[merges, splits]
    caption = f"{counted(len(spots), 'embedding')}: {seen}"
    if len(found.pictures) == 1:
        return caption
    return f"{caption} The graphs get {'different outputs' if found.distinguished[layer] else 'the same output'}."
