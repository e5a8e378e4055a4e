"""The left column: which problem, its editor, and its files."""

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.core.files import Source
from liftlab.core.integration.formats.writing import KEYWORDS, OPENERS, Format
from liftlab.core.integration.formula.problem import Role
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.explorer.jobs.worker import InterruptedJobError
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.labs.integration.pictures import Shown
from liftlab.explorer.labs.integration.work import problems
from liftlab.explorer.views.compute import compute, outdated, refusals
from liftlab.explorer.views.controls import download, number_input, select, upload
from liftlab.explorer.views.editor import Language, editor
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.text import note

LANGUAGE = Language(keywords=(*KEYWORDS, *OPENERS, "abs", "min", "max", "ite", "exp"))
HINT = "One constraint a line. A line may also start with real, bool, let, weight, given, query or mean."
PARTS: dict[str, Role] = {"A whole problem": "support", "A weight": "weight", "A query": "query", "Evidence": "given"}
FORMATS: dict[str, tuple[Format, str]] = {
    "The editor's text": ("text", "wmi"),
    "SMT-LIB": ("smtlib", "smt2"),
    "Density JSON for pywmi": ("pywmi", "json"),
    "Density JSON for wmpy": ("wmpy", "json"),
}
_GOOD = "integration last good text"


def _text_error() -> LiftlabError | None:
    """What is wrong with the editor's text. Until that is mended, `fields.source` is the last text that was right.

    An emptied editor has no such text.
    """
    text = fields.text()
    try:
        compute(problems.outline, Source("", text))
    except InterruptedJobError:
        raise
    except LiftlabError as error:
        if not text.strip():
            st.session_state[_GOOD] = None
            fields.LAST_GOOD.reset()
        elif fields.LAST_GOOD.value is None:
            fields.LAST_GOOD.set(st.session_state.get(_GOOD))
        if fields.LAST_GOOD.value is not None:
            outdated("The text has an error")
        return error
    st.session_state[_GOOD] = text
    fields.LAST_GOOD.reset()
    return None


def problem() -> Shown | None:
    """The editor is drawn whatever becomes of the rest. Returns the last problem that could be read, if any."""
    _example()
    error, shown, lit = None, None, list[int]()
    place = columns(1)[0]
    with refusals():
        error = _text_error()
        if not error or fields.LAST_GOOD.value is not None:
            shown = Shown.of()
            lit = [] if error else _lines_in_question(shown)
    with place:
        hint = f"Read as {shown.outline.read_as}." if shown else HINT
        text, change = fields.text(), fields.TEXT.set
        editor("problem", text, change, label="Problem", language=LANGUAGE, error=error, lit_lines=lit, hint=hint)
    for remark in shown.outline.remarks if shown and not error else ():
        note(remark, "warning")
    _files()
    return shown


def _lines_in_question(shown: Shown) -> list[int]:
    """Those that conflict, or else those on the chosen node or edge."""
    clauses = compute(problems.conflict, shown.source)
    if shown.focus and not clauses:
        clauses = compute(problems.clauses, shown.source, shown.focus)
    return [clause.line for _, clause in clauses if clause.line]


def _example() -> None:
    titles = {name: example.title for name, example in EXAMPLES.items()} | {fields.RANDOM: "A random problem"}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        example = select("_Example", fields.EXAMPLE, titles, then=fields.start_afresh)
        st.button(
            "",
            key="integration-afresh",
            help="Back to the example",
            icon=":material/replay:",
            on_click=fields.start_afresh,
            disabled=fields.TEXT.value is None,
        )
    with st.container(horizontal=True, gap="xsmall"):
        if example == fields.RANDOM:
            select("Shape", fields.SHAPE, then=fields.start_afresh)
            number_input("Variables", fields.SIZE, then=fields.start_afresh, width=90)
            number_input("Draw", fields.DRAW, then=fields.start_afresh, width=90)


def _files() -> None:
    with st.container(horizontal=True, gap="small"):
        _upload()
        _download()
        with st.popover("Syntax", type="tertiary"):
            st.caption(HINT)


def _upload() -> None:
    with st.popover("Upload a file", type="tertiary"):
        role = PARTS[st.selectbox("The file holds", list(PARTS), key="integration part")]

        def take(file: Source) -> None:
            if role == "support":
                text = compute(problems.editable, file)
                fields.start_afresh()
            else:
                text = compute(problems.extended, Source("", fields.text()), file, role)
            fields.TEXT.set(text)

        upload("Problem file", "integration-upload", take, help="The editor's text, SMT-LIB or density JSON.")


def _download() -> None:
    saving = st.popover("Save as", type="tertiary", key="integration saving", on_change="rerun")
    if saving.open:
        with saving, refusals():
            form, suffix = FORMATS[st.selectbox("Format", list(FORMATS), key="integration format")]
            written = compute(problems.exported, Source("", fields.text()), form)
            download("Download", f"problem.{suffix}", lambda: written)
