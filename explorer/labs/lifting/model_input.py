"""The controls that choose a model: built in on the current graph, typed, or uploaded."""

import streamlit as st

from liftlab.explorer.labs.graph_input.picker import pick_graph
from liftlab.explorer.labs.lifting import fields, model_files
from liftlab.explorer.labs.lifting.fields import FILES, MODEL
from liftlab.explorer.labs.lifting.work.problem import ModelSpec
from liftlab.explorer.state.fields import Number
from liftlab.explorer.views.controls import select, slider, text_input, toggle

MODELS = {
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
CLAUSES = {
    "smokes": ("Smokes", "Smokes(x)"),
    "cancer": ("Cancer", "Cancer(x)"),
    "friends": ("Friends", "Friends(x,y)"),
    "causes": ("Causes", "Smokes(x) ∧ Cancer(x)"),
    "influence": ("Influence", "Friends(x,y) ∧ Smokes(x)"),
    "befriended": ("Befriended", "Friends(x,y) ∧ Smokes(y), for x ≠ y"),
}
_THREE_ATOMS = {"causes": "Smokes(x) ⇒ Cancer(x)", "influence": "Friends(x,y) ⇒ (Smokes(x) ⇔ Smokes(y))"}


def pick_model() -> ModelSpec:
    kind = select("Model", MODEL, MODELS, then=fields.forget_model)
    model_files.uploads(kind)
    if kind in FILES:
        model_files.editors(kind)
    else:
        pick_graph(then=_forget_graph)
    if kind.startswith("smokers"):
        smokers_sliders(kind == "smokers3")
        toggle("The edges are evidence", fields.OBSERVED, help="Friends(x,y) is true along each edge of the graph.")
    elif kind == "ising":
        _sliders(
            (
                "Coupling",
                fields.COUPLING,
                "The weight of xi·xj on each edge, times the edge's own weight. x is −1 or 1.",
            ),
            ("Field", fields.FIELD, "The weight of each xi."),
        )
    elif kind == "flow":
        left, right = st.columns(2)
        with left:
            text_input("Source", fields.SOURCE, placeholder="first node")
        with right:
            text_input("Sink", fields.SINK, placeholder="last node")
    return fields.spec()


def _forget_graph() -> None:
    fields.forget_model()
    fields.SOURCE.reset()
    fields.SINK.reset()


def smokers_sliders(three_atoms: bool = False) -> None:
    formulas = {name: formula for name, (_, formula) in CLAUSES.items()} | (_THREE_ATOMS if three_atoms else {})
    names = [name for name in CLAUSES if not (three_atoms and name == "befriended")]
    _sliders(*((CLAUSES[name][0], fields.WEIGHTS[name], f"The weight of {formulas[name]}.") for name in names))


def _sliders(*weights: tuple[str, Number[float], str]) -> None:
    columns = st.columns(2)
    for place, (label, field, meaning) in enumerate(weights):
        with columns[place % 2]:
            slider(label, field, step=0.1, format="%.1f", help=meaning)
