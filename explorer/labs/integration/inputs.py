"""The sidebar: which problem, by which method, and ReCoIn's options. Also the text's last good reading."""

from collections.abc import Callable

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.core.files import Source
from liftlab.core.integration.formats.writing import Format
from liftlab.core.integration.formula.problem import Role
from liftlab.core.integration.gallery import EXAMPLES
from liftlab.core.integration.generate import Reduction
from liftlab.core.integration.methods import METHODS
from liftlab.core.integration.recoin.options import RuleName, Strategy
from liftlab.explorer.jobs.worker import InterruptedJobError
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.labs.integration.work import problems
from liftlab.explorer.views.compute import compute, outdated, refusals
from liftlab.explorer.views.controls import download, number_input, segments, select, slider, text_input, upload

STRATEGIES: dict[Strategy, str] = {
    "balanced": "Keep a strong, shallow tree",
    "strongest": "Keep the strongest edges",
    "shallowest": "Keep the shallowest tree",
    "random": "Keep a random tree",
    "every": "Remove every edge",
}
RULES: dict[RuleName, str] = {"recoin": "Corrected", "recoin-poster": "The poster's"}
REDUCTIONS: dict[Reduction, str] = {"chain": "Long chain", "tree": "Small loops"}
PARTS: dict[str, Role] = {"A whole problem": "support", "A weight": "weight", "A query": "query", "Evidence": "given"}
FORMATS: dict[str, tuple[Format, str]] = {
    "The editor's text": ("text", "wmi"),
    "SMT-LIB": ("smtlib", "smt2"),
    "Density JSON for pywmi": ("pywmi", "json"),
    "Density JSON for wmpy": ("wmpy", "json"),
}
_GOOD = "integration last good text"


def text_error() -> LiftlabError | None:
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


def problem() -> None:
    titles = {name: example.title for name, example in EXAMPLES.items()} | {fields.RANDOM: "A random problem"}
    if select("Example", fields.EXAMPLE, titles, then=fields.start_afresh) == fields.RANDOM:
        select("Shape", fields.SHAPE, then=fields.start_afresh)
        left, right = st.columns(2)
        with left:
            number_input("Variables", fields.SIZE, then=fields.start_afresh)
        with right:
            number_input("Draw", fields.DRAW, then=fields.start_afresh)
    _undo_button("Back to the example", fields.TEXT.value is not None, fields.start_afresh)


def _undo_button(label: str, changed: bool, undo: Callable[[], None]) -> None:
    """Always in its place, so that nothing below it moves."""
    st.button(label, icon=":material/replay:", type="tertiary", on_click=undo, disabled=not changed)


def method() -> None:
    if select("Method", fields.METHOD, {name: each.title for name, each in METHODS.items()}) in RULES:
        recoin(with_rule=False)


def recoin(with_rule: bool) -> None:
    slider("K, the literals on each copy", fields.K, then=fields.THRESHOLDS.reset)
    if with_rule:
        segments("Rule", fields.RULE, RULES)
    select("Edges to remove", fields.STRATEGY, STRATEGIES, then=fields.REMOVED.reset)
    chosen = fields.REMOVED.value is not None or bool(fields.THRESHOLDS.value)
    _undo_button("Forget my edges and thresholds", chosen, fields.forget_choices)
    with st.expander("Damping and seed"):
        slider("Damping", fields.DAMPING, step=0.05, help="The share of the old weights that an update keeps.")
        number_input("Seed", fields.SEED, help="For the poster's thresholds, the random tree and sampling.")


def subset_sum() -> None:
    text_input("Numbers", fields.NUMBERS, then=fields.MESSAGE.reset)
    number_input("Target", fields.TARGET)
    segments("Reduction", fields.REDUCTION, REDUCTIONS, then=fields.MESSAGE.reset)


def files() -> None:
    with st.expander("Upload a file"):
        role = PARTS[st.selectbox("The file holds", list(PARTS), key="integration part")]

        def take(file: Source) -> None:
            if role == "support":
                text = compute(problems.editable, file)
                fields.start_afresh()
            else:
                text = compute(problems.extended, Source("", fields.text()), file, role)
            fields.TEXT.set(text)

        upload("Problem file", "integration-upload", take, help="The editor's text, SMT-LIB or density JSON.")
    saving = st.expander("Download the problem", key="integration saving", on_change="rerun")
    if saving.open:
        with saving, refusals():
            form, suffix = FORMATS[st.selectbox("Format", list(FORMATS), key="integration format")]
            written = compute(problems.exported, Source("", fields.text()), form)
            download("Download", f"problem.{suffix}", lambda: written)
