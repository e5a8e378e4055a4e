"""The controls that choose a graph: from the gallery, typed, or uploaded."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.errors import AmbiguityError, InputError, LiftlabError
from liftlab.core.files import Source
from liftlab.core.graphs.gallery import GALLERY, Parameter
from liftlab.explorer.labs.graph_input import work
from liftlab.explorer.labs.graph_input.fields import GRAPH, OWN, RIVAL, STARTER, GraphFields
from liftlab.explorer.labs.graph_input.question import ask_button, take_answer, upload_asking
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.views.compute import compute, outdated
from liftlab.explorer.views.controls import select, toggle
from liftlab.explorer.views.editor import editor
from liftlab.explorer.views.text import note

EDITABLE_CHARACTERS = 50_000
FORMATS = "Edge list, CSV, matrix, graph6, DIMACS, GraphML, GEXF, GML, DOT, Pajek, Matrix Market or JSON; also zipped."
TYPING_HINT = "Or paste graph6, CSV, DOT, …"


def pick_graph(fields: GraphFields = GRAPH, label: str = "Graph", then: Callable[[], None] | None = None) -> GraphSpec:
    """Show the picker, and return the choice. `then` is called when the user takes another graph."""

    def changed() -> None:
        for each in fields.with_followers:
            each.edits.reset()
            each.colours.reset()
        if then:
            then()

    def renamed() -> None:
        fields.parameters.reset()
        changed()

    def take_file(source: Source) -> None:
        compute(work.outline, GraphSpec(OWN, file=source))
        fields.name.set(OWN)
        fields.file.set(source)
        fields.draft.reset()
        fields.pick.reset()
        fields.directed.reset()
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
    _what_waits(fields)
    if edits := len(fields.edits.value):
        st.button(f"Discard the edits ({edits})", key=f"{fields.prefix}-discard", on_click=fields.edits.reset)
    with st.expander("Upload a graph" if fields is GRAPH else "Upload the second graph"):
        upload_asking("Graph file", f"{fields.prefix}-upload", take_file, help=FORMATS)
        _node_colours(fields)
    return fields.spec


def _rival_title(first: GraphSpec) -> str:
    if first.file is None and (rival := GALLERY[first.name].rival):
        return f"{GALLERY[rival].title}, which is hard to tell from the first."
    several = (found := _outline(first)) and found.graphs_in_file > 1
    return "The next graph in the file." if several else "The first graph, before any edits."


def _outline(spec: GraphSpec) -> work.Outline | None:
    try:
        return compute(work.outline, spec)
    except LiftlabError:
        return None  # the page shows the refusal


def _whole_number(label: str, key: str, value: int, values: range, store: Callable[[int], None]) -> None:
    """A box for a number whose range depends on other choices. Emptied, it goes back to its value."""
    st.session_state[key] = value

    def changed() -> None:
        if st.session_state[key] is not None:
            store(st.session_state[key])

    st.number_input(label, values[0], values[-1], value, key=key, on_change=changed)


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
        place = values.index(str(value))
        st.selectbox(parameter.label, values, place, key=key, on_change=lambda: store(st.session_state[key]))


def _own_graph(fields: GraphFields, changed: Callable[[], None]) -> None:
    key = f"{fields.prefix}-text"
    error = _take_draft(fields)
    file, draft = fields.file.value, fields.draft.value
    if len(file.text) <= EDITABLE_CHARACTERS:
        text, hint = file.text if draft is None else draft, TYPING_HINT if file.name == STARTER.name else file.name
        shown = InputError(error.question.ask, line=error.line) if isinstance(error, AmbiguityError) else error
        editor(key, text, fields.draft.set, label="Graph text", error=shown, hint=hint, height=0.42)
    else:
        note(file.name, "quiet")
    if error:
        outdated("The graph's text awaits a choice" if isinstance(error, AmbiguityError) else "The text has an error")

    found = _outline(fields.spec)
    if isinstance(error, AmbiguityError) and draft is not None:
        ask_button("Choose how to read it", key, _typed(file, draft), error.question)
    elif found and not error:
        note(f"Read as {found.reading}.", "quiet")
        if file != STARTER and (question := compute(work.table_choice, file)):
            ask_button("Header and columns", key, file, question)
    take_answer(key, partial(_take_text, fields))
    toggle("Directed", fields.directed, help="Read each edge as an arc. A file that says it is directed always is.")

    def pick(number: int) -> None:
        fields.pick.set(number)
        changed()

    if found and (count := found.graphs_in_file) > 1:
        number = (fields.pick.value - 1) % count + 1
        _whole_number(f"Which of the {count:,} graphs", f"pick {fields.prefix}", number, range(1, count + 1), pick)


def _take_draft(fields: GraphFields) -> LiftlabError | None:
    try:
        if (draft := fields.draft.value) is not None:
            _take_text(fields, _typed(fields.file.value, draft))
    except LiftlabError as refusal:
        return refusal
    return None


def _typed(file: Source, text: str) -> Source:
    """Text that still starts like the file is read like it. Other text was pasted, and may be in any format."""
    if text.lstrip().partition("\n")[0] == file.text.lstrip().partition("\n")[0]:
        return replace(file, text=text)
    return Source(STARTER.name, text)


def _take_text(fields: GraphFields, text: Source) -> None:
    """Put another version of the text in place, under what was drawn on it."""
    compute(work.outline, GraphSpec(OWN, file=text, pick=fields.pick.value, directed=fields.directed.value))
    drawn = [(each, each.spec) for each in fields.with_followers if each.edits.value]
    carried = [(each, compute(work.edits_after_typing, spec, replace(spec, file=text))) for each, spec in drawn]
    fields.file.set(text)
    fields.draft.reset()
    for each, edits in carried:
        each.edits.set(edits)


def _what_waits(fields: GraphFields) -> None:
    if not (fields.edits.value or fields.colours.value) or not (found := _outline(fields.spec)):
        return
    if waiting := len(fields.edits.value) - len(found.edits):
        note(f"Set aside until their nodes are in the text again: {counted(waiting, 'edit')}.", "warning")
    if found.unfit_colours:
        note(f"The colours are set aside until they fit again ({found.unfit_colours}).", "warning")


def _node_colours(fields: GraphFields) -> None:
    def take(source: Source) -> None:
        compute(work.check_colours, fields.spec, source)
        fields.colours.set(source)

    upload_asking("Node colours", f"{fields.prefix}-colours", take, help="Lines of: node colour")
    if fields.colours.value:
        st.button("Remove the colours", key=f"{fields.prefix}-uncolour", on_click=partial(fields.colours.set, None))
