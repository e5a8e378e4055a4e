"""The controls that choose a model: built in, typed, or uploaded."""

import streamlit as st

from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.picker import pick_graph
from liftlab.explorer.labs.lifting import fields, model_files, rules
from liftlab.explorer.labs.lifting.fields import FILES, MODEL, PEOPLE
from liftlab.explorer.labs.lifting.work.problem import ModelSpec
from liftlab.explorer.views.controls import select, slider, text_input, toggle
from liftlab.explorer.views.text import note

MODELS = {
    "meeting": "A meeting",
    "smokers": "Smokers, as in the paper",
    "smokers3": "Smokers, with three atoms",
    "ising": "Ising model",
    "mln": "Markov logic network",
    "uai": "UAI or BIF model",
    "lp": "Linear program",
    "matching": "Matching LP",
    "flow": "Maximum flow LP",
    "cut": "Max-cut LP",
}
_GRAPHS = {"mckay": "McKay", "frucht": "Frucht"}


def pick_model() -> ModelSpec:
    kind = select("Model", MODEL, MODELS, then=fields.forget_model)
    model_files.uploads(kind)
    if fields.VIEW.value == "scale" and kind not in FILES:  # that view chooses the domain and the evidence itself
        weight_sliders(kind)
        return fields.spec()
    if kind == "meeting":
        story = "People like to talk, but not at once. Each rule scores its weight whenever it holds"
        note(f"{story}: the second twice for a pair.", "quiet")
        select("People", PEOPLE, {count: f"{count:,}" for count in PEOPLE.options}, then=fields.forget_level)
    elif kind in FILES:
        model_files.editors(kind)
    else:
        pick_graph(then=_forget_graph)
    weight_sliders(kind)
    if kind.startswith("smokers"):
        toggle("The edges are evidence", fields.OBSERVED, help="Friends(x,y) is true along each edge of the graph.")
    elif kind == "flow":
        left, right = st.columns(2)
        with left:
            text_input("Source", fields.SOURCE, placeholder="first node")
        with right:
            text_input("Sink", fields.SINK, placeholder="last node")
    elif kind == "meeting":
        _graph_buttons()
    return fields.spec()


def take_ising(name: str, parameters: dict[str, int | str]) -> None:
    """The graph that the labs share is replaced, which Undo takes back."""
    for field in (GRAPH.edits, GRAPH.colours):
        field.reset()
    GRAPH.name.set(name)
    GRAPH.parameters.set(parameters)
    MODEL.set("ising")
    _forget_graph()


def _graph_buttons() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.caption("Or a graph:", width="content")
        for name, title in _GRAPHS.items():
            st.button(
                title, on_click=take_ising, args=[name, {}], type="tertiary", help="The Ising model on this graph."
            )


def _forget_graph() -> None:
    fields.forget_model()
    fields.SOURCE.reset()
    fields.SINK.reset()


def weight_sliders(kind: str) -> None:
    for formula, field, meaning in rules.built_in(kind):
        slider(formula, field, step=0.1, format="%.1f", help=meaning)
