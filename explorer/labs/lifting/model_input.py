"""The controls that choose a model: built in on the current graph, typed, or uploaded."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from liftlab.core.errors import InputError, LiftlabError
from liftlab.core.files import Source
from liftlab.explorer.labs.graph_input.picker import EDITABLE_CHARACTERS, pick_graph
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.fields import DRAFTS, FILES, MODEL
from liftlab.explorer.labs.lifting.work import files
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, outline
from liftlab.explorer.state.fields import Number
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import select, slider, text_input, toggle, upload
from liftlab.explorer.views.editor import Language, editor
from liftlab.explorer.views.text import note

MODELS = {
    "smokers": "Smokers, as in the paper",
    "smokers3": "Smokers, with three atoms",
    "ising": "Ising model",
    "mln": "Markov logic network",
    "uai": "UAI model",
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
_KINDS = {".mln": "mln", ".uai": "uai", ".lp": "lp", ".mps": "lp"}
_EVIDENCE = {"mln": "evidence.db", "uai": "evidence.evid"}
_LANGUAGES = {
    "mln": Language(r"//.*", ["v", "EXIST", "FORALL"]),
    "uai": Language("#.*", ["MARKOV", "BAYES"]),
    "lp": Language(r"\\.*", ["Minimize", "Maximize", "Subject", "To", "Bounds", "General", "Binary", "End"]),
}


def pick_model() -> ModelSpec:
    kind = select("Model", MODEL, MODELS, then=fields.forget_model)
    with st.expander("Upload a model"):
        upload("Model file", "model-upload", _take_model, help="A .uai, .mln, .mps or .lp file, gzipped or not.")
        if kind in _EVIDENCE:
            upload("Evidence file", "evidence-upload", _take_evidence, help="An Alchemy .db file, or UAI evidence.")
    if kind in FILES:
        _editors(kind)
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


def _editors(kind: str) -> None:
    """A text that cannot be read stays a draft, and the last good model stays on the page."""
    own, drafts, error = FILES[kind], DRAFTS.value, None
    sources = [replace(field.value, text=drafts.get(field.name, field.value.text)) for field in own]
    if any(field.name in drafts for field in own):
        try:
            compute(outline, fields.file_spec(kind, *sources))
        except LiftlabError as refusal:
            error = refusal
        else:
            _store(kind, *sources)
    in_evidence = isinstance(error, InputError) and error.file == sources[-1].name
    for place, (field, source) in enumerate(zip(own, sources, strict=True)):
        shown = error if place == (len(own) - 1 if in_evidence else 0) else None
        if len(field.value.text) > EDITABLE_CHARACTERS:
            note(str(shown or f"{source.name} is too long to edit here."), "error" if shown else "quiet")
            continue
        editor(
            field.name.replace(".", "-"),
            source.text,
            partial(_typed, field.name),
            label=("Model text", "Evidence text")[place],
            language=_LANGUAGES[kind],
            error=shown,
            hint=f"{('Model', 'Evidence')[place]}: {source.name}",
            height=(0.66, 0.34)[place],
        )
    if kind == "mln":
        meaning = (
            "Their atoms are unknown unless given. Those of other predicates with evidence are false unless given."
        )
        text_input("Query predicates", fields.QUERY, placeholder="such as Smokes, Cancer", help=meaning)


def _typed(name: str, text: str) -> None:
    DRAFTS.set({**DRAFTS.value, name: text})


def _store(kind: str, *sources: Source) -> None:
    for field, source in zip(FILES[kind], sources, strict=False):
        field.set(source)
        DRAFTS.set({name: text for name, text in DRAFTS.value.items() if name != field.name})


def _take_model(source: Source) -> None:
    """The evidence stays if it is the user's own and fits the new model."""
    if source.suffix not in _KINDS:
        raise source.error("a model is a .uai, .mln, .mps or .lp file; evidence and graphs have their own places")
    kind = _KINDS[source.suffix]
    if kind == "mln":
        compute(files.check_network, source)
    else:
        compute(outline, fields.file_spec(kind, source))
    evidence = Source(_EVIDENCE.get(kind, ""), "")
    if kind in _EVIDENCE and (kept := FILES[kind][1]).value != kept.default:
        with suppress(LiftlabError):
            compute(outline, ModelSpec(kind, file=source, evidence=kept.value))
            evidence = kept.value
    MODEL.set(kind)
    _store(kind, source, evidence)
    fields.QUERY.reset()
    fields.LEVEL.reset()
    fields.forget_model()


def _take_evidence(source: Source) -> None:
    model, evidence = FILES[MODEL.value][0], FILES[MODEL.value][1]
    compute(outline, fields.file_spec(MODEL.value, model.value, source))
    evidence.set(source)
    DRAFTS.set({name: text for name, text in DRAFTS.value.items() if name != evidence.name})
