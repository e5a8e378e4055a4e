"""A round of colour refinement: the graph with what each node collects, beside the dictionary of new colours."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from liftlab.core.graphs.graph import Graph
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement import canvas, notation
from liftlab.explorer.labs.refinement.fields import CHIPS, NODE, ROUND
from liftlab.explorer.labs.refinement.work import classes, mechanism
from liftlab.explorer.labs.refinement.work.mechanism import Dictionary, Entry
from liftlab.explorer.labs.refinement.work.shared import Picture
from liftlab.explorer.tables import csv_text
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import download, toggle
from liftlab.explorer.views.formula import formula, term, tex_class
from liftlab.explorer.views.graph import Frame, Part
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark

Example = tuple[int, Entry] | None
"""The node that the formula is about, with its entry."""


def show(spec: GraphSpec, _k: int, found: classes.Rounds, play: Callable[[float], None]) -> None:
    picture = found.picture
    graph = picture.drawing.graph
    rounds = compute(mechanism.dictionaries, spec, canvas.centre(spec), NODE.value)
    examples = [_example(each, graph.numbers.get(NODE.value) if picture.whole else 0) for each in rounds]
    small = picture.whole and graph.n <= mechanism.SMALL_GRAPH
    shown = list(zip(rounds, examples, strict=True))
    formula("rule", [_rule(picture, *each) for each in shown], follows=ROUND)
    left, right = stage(5, 4)
    with left:
        plain = canvas.class_frames(picture, found.frames)
        frames = [_linked(frame, picture, *each) for frame, each in zip(plain, shown, strict=True)]
        marks = {"chips": [_chips(*each, small) for each in shown]} if CHIPS.value else None
        canvas.canvas("refinement", picture, frames, follows=ROUND, edits=GRAPH, marks=marks)
        canvas.key("rounds", picture, _marks(graph))
        play(2.4 if small else 0.9)
    with right:
        data = {"follows": channel(ROUND), "rounds": rounds, "graph": "refinement", "played": small}
        mount("refinement/dictionary", "dictionary", data, height=1.2)
        if picture.whole:
            round_ = rounds[ROUND.within(len(rounds))].round
            rows = partial(mechanism.dictionary_rows, spec, round_)
            download("Dictionary", f"round-{round_}.csv", lambda: csv_text(rows()), quiet=True)
    with st.sidebar:
        toggle("Show what nodes collect", CHIPS, help="Switch this off to export the plain graph.")


def _marks(graph: Graph) -> list[Mark]:
    collected = Mark("area", "its neighbours' colours, framed in its next colour", 1, topic="collected")
    ways = [Mark("arrow", "→ out, ← in")] if graph.directed else []
    weights = [Mark("line", "w2: of weight 2")] if graph.weighted else []
    return [Mark("node", "a node's colour", 0, "A"), *([collected] if CHIPS.value else []), *ways, *weights]


def _example(dictionary: Dictionary, chosen: int | None) -> Example:
    """The chosen node, or else one that is about to get a new colour."""
    for entry in dictionary.entries:
        if chosen is not None and chosen in entry.nodes:
            return chosen, entry
    telling = max(dictionary.entries, key=lambda entry: entry.new != entry.own, default=None)
    return None if telling is None else (int(telling.nodes[0]), telling)


def rule(graph: Graph, round_: int) -> str:
    """How colour refinement makes this round's colours. Where links differ, each colour comes with its link."""
    before = f"c_{{{round_ - 1}}}"
    seen = rf"(\text{{link}}, {before}(u))" if graph.directed or graph.weighted else f"{before}(u)"
    neighbours = notation.multiset(rf"{seen} : u \text{{ next to }} v")
    return f"c_{{{round_}}}(v) = {notation.recolour(term('own', f'{before}(v)'), term('collected', neighbours))}"


def _rule(picture: Picture, dictionary: Dictionary, example: Example) -> str:
    graph = picture.drawing.graph
    general = rule(graph, dictionary.round)
    if example is None:
        return general
    node, entry = example
    values = notation.recolour(
        tex_class(entry.own), term("collected", notation.collection(entry.collection, entry.more))
    )
    asked = term("own", f"c_{{{dictionary.round}}}({notation.name(graph.names[node])})")
    return rf"{general} \qquad {asked} = {values} = {term(_topic(entry), tex_class(entry.new))}"


def _topic(entry: Entry) -> str:
    return f"entry:{entry.new}"


def _linked(frame: Frame, picture: Picture, dictionary: Dictionary, example: Example) -> Frame:
    topics = {_topic(entry): Part(entry.nodes) for entry in dictionary.entries}
    if example:
        node, edges = example[0], picture.drawing.graph.edges
        own = np.flatnonzero((edges == node).sum(axis=1) == 1)
        topics |= {"own": Part([node]), "collected": Part(np.setdiff1d(edges[own], node), own)}
    return replace(frame, topics=topics)


def _chips(dictionary: Dictionary, example: Example, small: bool) -> dict[str, object]:
    """On a larger graph, only the formula's node shows what it collects."""
    if small:
        entries = [replace(entry, tree=[]) for entry in dictionary.entries]
    else:
        entries = [replace(example[1], nodes=np.array([example[0]]))] if example else []
    return {"entries": entries, "example": example and example[0]}
