"""The controls that choose a graph: from the gallery, typed, or uploaded."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.core.files import Source
from liftlab.core.graphs.gallery import GALLERY, Parameter
from liftlab.explorer.labs.graph_input import work
from liftlab.explorer.labs.graph_input.fields import GRAPH, OWN, RIVAL, STARTER, GraphFields
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import select, toggle, upload
from liftlab.explorer.views.editor import editor
from liftlab.explorer.views.text import note

EDITABLE_CHARACTERS = 50_000
FORMATS = "Edge list, CSV, graph6, sparse6, DIMACS, GraphML, GML, Pajek, Matrix Market or node-link JSON."
TYPING_HINT = "Or paste graph6, CSV, GML, …"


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
        titles = {RIVAL: "Suggested"} | titles
    name = select(label, fields.name, titles, then=renamed)
    if name == OWN:
        _own_graph(fields, changed)
    elif fields.rival_of and name == RIVAL:
        note(_rival_title(fields.rival_of.spec), "quiet")
    else:
        note(GALLERY[name].why, "quiet")
        if parameters := GALLERY[name].parameters:
            columns = st.columns(len(parameters), gap="xsmall")
            for column, (key, parameter) in zip(columns, parameters.items(), strict=True):
                with column:
                    _parameter(fields, key, parameter, changed)
    if edits := len(fields.edits.value):
        st.button(f"Discard the edits ({edits})", key=f"{fields.prefix}-discard", on_click=fields.edits.reset)
    with st.expander("Upload a graph" if fields is GRAPH else "Upload the second graph"):
        upload("Graph file", f"{fields.prefix}-upload", take_file, help=FORMATS)
        _node_colours(fields)
    return fields.spec


def _rival_title(first: GraphSpec) -> str:
    if first.file is None and (rival := GALLERY[first.name].rival):
        return f"{GALLERY[rival].title}, which is hard to tell from the first."
    return "The next graph in the file." if _graphs_in_file(first) > 1 else "The first graph, before any edits."


def _graphs_in_file(spec: GraphSpec) -> int:
    try:
        return compute(work.outline, spec).graphs_in_file if spec.file else 1
    except LiftlabError:
        return 1  # the page shows the refusal


def _whole_number(label: str, key: str, value: int, values: range, store: Callable[[int], None]) -> None:
    """A box for a number whose range depends on other choices. Emptied, it goes back to its value."""
    st.session_state[key] = value

    def changed() -> None:
        if st.session_state[key] is not None:
            store(st.session_state[key])

    st.number_input(label, values[0], values[-1], key=key, on_change=changed)


def _parameter(fields: GraphFields, name: str, parameter: Parameter, changed: Callable[[], None]) -> None:
    key, values = f"parameter {fields.prefix}.{name}", parameter.values
    value = fields.parameters.value.get(name, parameter.default)
    value = value if type(value) is type(parameter.default) and value in values else parameter.default

    def store(chosen: int | str) -> None:
        fields.parameters.set({**fields.parameters.value, name: chosen})
        changed()

    if isinstance(values, range):
        _whole_number(parameter.label, key, int(value), values, store)
    else:
        st.session_state[key] = value
        st.selectbox(parameter.label, values, key=key, on_change=lambda: store(st.session_state[key]))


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
        text, hint = file.text if draft is None else draft, TYPING_HINT if file.name == STARTER.name else file.name
        editor(f"{fields.prefix}-text", text, fields.draft.set, label="Graph text", error=error, hint=hint, height=0.42)
    else:
        note(file.name, "quiet")
    toggle("Directed", fields.directed, help="Read each edge as an arc. A file that says it is directed always is.")

    def pick(number: int) -> None:
        fields.pick.set(number)
        changed()

    if (count := _graphs_in_file(fields.spec)) > 1:
        shown = (fields.pick.value - 1) % count + 1
        _whole_number(f"Which of the {count:,} graphs", f"pick {fields.prefix}", shown, range(1, count + 1), pick)


def _drop_what_no_longer_fits(fields: GraphFields) -> None:
    """Edits and colours outlive a change of the text, unless they name a node that is gone."""
    for field in (fields.colours, fields.edits):
        try:
            compute(work.outline, fields.spec if field is fields.edits else replace(fields.spec, edits=()))
        except LiftlabError:
            field.reset()


def _node_colours(fields: GraphFields) -> None:
    def take(source: Source) -> None:
        compute(work.outline, replace(fields.spec, colours=source))
        fields.colours.set(source)

    upload("Node colours", f"{fields.prefix}-colours", take, help="Lines of: node colour")
    if fields.colours.value:
        st.button("Remove the colours", key=f"{fields.prefix}-uncolour", on_click=partial(fields.colours.set, None))
