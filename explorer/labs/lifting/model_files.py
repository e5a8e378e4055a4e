"""A model and its evidence as files: uploaded, and edited as text."""

from dataclasses import replace
from functools import partial

import streamlit as st

from liftlab.core.errors import InputError, LiftlabError
from liftlab.core.files import Source
from liftlab.core.lifting.formats import model_format
from liftlab.explorer.labs.graph_input.picker import EDITABLE_CHARACTERS
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.fields import DRAFTS, FILES, MODEL
from liftlab.explorer.labs.lifting.work import files
from liftlab.explorer.labs.lifting.work.problem import outline
from liftlab.explorer.views.compute import compute, outdated
from liftlab.explorer.views.controls import text_input, upload
from liftlab.explorer.views.editor import Language, editor
from liftlab.explorer.views.text import note

_KINDS = {"mln": "mln", "uai": "uai", "bif": "uai", "xmlbif": "uai", "lp": "lp", "mps": "lp"}
"""Under which kind of model each format is kept."""
_EVIDENCE = {"mln": "evidence.db", "uai": "evidence.evid"}
_LANGUAGES = {
    "mln": Language(r"//.*", ["v", "EXIST", "FORALL"]),
    "uai": Language("#.*", ["MARKOV", "BAYES"]),
    "lp": Language(r"\\.*", ["Minimize", "Maximize", "Subject", "To", "Bounds", "General", "Binary", "End"]),
}


def uploads(kind: str) -> None:
    with st.expander("Upload a model"):
        upload("Model file", "model-upload", _take_model, help="UAI, BIF, XMLBIF, Markov logic, MPS or LP.")
        if kind in _EVIDENCE:
            meaning = "An Alchemy .db file, UAI evidence, or lines of: variable = state"
            upload("Evidence file", "evidence-upload", _take_evidence, help=meaning)


def editors(kind: str) -> None:
    """A text that cannot be read stays a draft, and the last good model stays on the page."""
    own, drafts, error = FILES[kind], DRAFTS.value, None
    sources = _as_typed(kind)
    if any(field.name in drafts for field in own):
        try:
            compute(outline, fields.file_spec(kind, *sources))
        except LiftlabError as refusal:
            error = refusal
            outdated("The text has an error" if sources[0].text.strip() else "The model is empty")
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


def _as_typed(kind: str) -> list[Source]:
    """The model and its evidence as the editors show them."""
    return [replace(field.value, text=DRAFTS.value.get(field.name, field.value.text)) for field in FILES[kind]]


def _take_model(source: Source) -> None:
    """The user's own evidence and query predicates stay. If they do not fit the new model, the page says why."""
    if (known := model_format(source)) is None:
        raise source.error("this is no UAI, BIF, Markov logic, MPS or LP file; a graph goes under a built-in model")
    kind = _KINDS[known]
    if kind == "mln":
        compute(files.check_network, source)
    else:
        compute(outline, fields.file_spec(kind, source))
    MODEL.set(kind)
    _store(kind, source)
    if kind in _EVIDENCE and _as_typed(kind)[1] == FILES[kind][1].default:
        FILES[kind][1].set(Source(_EVIDENCE[kind], ""))
    fields.LEVEL.reset()
    fields.forget_model()


def _take_evidence(source: Source) -> None:
    """It is checked against the model in the editor, which may have been waiting for it."""
    model = _as_typed(MODEL.value)[0]
    compute(outline, fields.file_spec(MODEL.value, model, source))
    _store(MODEL.value, model, source)
