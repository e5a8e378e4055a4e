"""The controls that choose a graph: from the gallery, typed, or uploaded."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.core.files import Source
from liftlab.core.graphs.gallery import GALLERY, Parameter
from liftlab.explorer.jobs.compute import compute
from liftlab.explorer.labs.graph_input import work
from liftlab.explorer.labs.graph_input.fields import GRAPH, OWN, RIVAL, STARTER, GraphFields
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.views.controls import number_input, select, toggle, upload
from liftlab.explorer.views.editor import editor
from liftlab.explorer.views.text import note

EDITABLE_CHARACTERS = 50_000
FORMATS = "Edge list, CSV, graph6, sparse6, DIMACS, GraphML, GML, Pajek, Matrix Market or node-link JSON."


def pick_graph(fields: GraphFields = GRAPH, label: str = "Graph", then: Callable[[], None] | None = None) -> GraphSpec:
    """Show the picker, and return the choice. `then` is called when the user takes another graph."""

    def changed() -> None:
        fields.edits.reset()
        fields.colours.reset()
        if then:
            then()

    def renamed() -> None:
        fields.parameters.reset()
        changed()

    def take_file(source: Source) -> None:
        compute(work.outline, GraphSpec(OWN, file=source, directed=fields.directed.value))
        fields.name.set(OWN)
        fields.file.set(source)
        fields.draft.reset()
        fields.pick.reset()
        renamed()

    titles = {name: entry.title for name, entry in GALLERY.items()} | {OWN: "Your own: type or paste"}
    if fields.rival_of:
        rival = fields.rival_of.spec.rival(None, ())
        titles = {RIVAL: f"Suggested: {'from the same file' if rival.file else titles[rival.name]}"} | titles
    name = select(label, fields.name, titles, then=renamed)
    if name == OWN:
        _own_graph(fields, changed)
    elif name != RIVAL:
        note(GALLERY[name].why, "quiet")
        if parameters := GALLERY[name].parameters:
            for column, (key, parameter) in zip(st.columns(len(parameters)), parameters.items(), strict=True):
                with column:
                    _parameter(fields, key, parameter, changed)
    if edits := len(fields.edits.value):
        st.button(f"Discard the edits ({edits})", key=f"{fields.prefix}-discard", on_click=fields.edits.reset)
    with st.expander("Upload a graph" if fields is GRAPH else "Upload the second graph"):
        upload("Graph file", f"{fields.prefix}-upload", take_file, help=FORMATS)
        _node_colours(fields)
    return fields.spec


def _parameter(fields: GraphFields, name: str, parameter: Parameter, changed: Callable[[], None]) -> None:
    key, values = f"parameter {fields.prefix}.{name}", parameter.values
    value = fields.parameters.value.get(name, parameter.default)
    st.session_state[key] = value if type(value) is type(parameter.default) and value in values else parameter.default

    def store() -> None:
        fields.parameters.set({**fields.parameters.value, name: st.session_state[key]})
        changed()

    if isinstance(values, range):
        st.number_input(parameter.label, values[0], values[-1], key=key, on_change=store, required=True)
    else:
        st.selectbox(parameter.label, values, key=key, on_change=store)


def _own_graph(fields: GraphFields, changed: Callable[[], None]) -> None:
    error = None
    if (draft := fields.draft.value) is not None:
        # Pasted text may be in another format than the file was, so it loses the file's name.
        typed = Source(STARTER.name, draft)
        try:
            compute(work.outline, GraphSpec(OWN, file=typed, directed=fields.directed.value))
        except LiftlabError as refusal:
            error = refusal
        else:
            fields.file.set(typed)
            fields.draft.reset()
            _drop_what_no_longer_fits(fields)
    file = fields.file.value
    if len(file.text) <= EDITABLE_CHARACTERS:
        text, hint = file.text if draft is None else draft, FORMATS if file.name == STARTER.name else file.name
        editor(f"{fields.prefix}-text", text, fields.draft.set, label="Graph text", error=error, hint=hint, height=0.42)
    else:
        note(file.name, "quiet")
    toggle("Directed", fields.directed, help="Read each edge as an arc. A file that says it is directed always is.")
    try:
        count = compute(work.outline, fields.spec).graphs_in_file
    except LiftlabError:
        return  # the page shows it
    if count > 1:
        number_input(f"Which of the {count:,} graphs", fields.pick, then=changed)


def _drop_what_no_longer_fits(fields: GraphFields) -> None:
    """Edits and colours outlive a change of the text, unless they name a node that is gone."""
    for field in (fields.edits, fields.colours):
        try:
            compute(work.outline, fields.spec)
        except LiftlabError:
            field.reset()


def _node_colours(fields: GraphFields) -> None:
    def take(source: Source) -> None:
        compute(work.outline, replace(fields.spec, colours=source))
        fields.colours.set(source)

    upload("Node colours", f"{fields.prefix}-colours", take, help="Lines of: node colour")
    if fields.colours.value:
        st.button("Remove the colours", key=f"{fields.prefix}-uncolour", on_click=partial(fields.colours.set, None))
