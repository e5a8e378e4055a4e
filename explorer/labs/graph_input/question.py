"""Asking how a table is meant. The file waits outside the user's work until the answer makes it readable."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from liftlab.core.errors import AmbiguityError, LiftlabError, Question
from liftlab.core.files import Source
from liftlab.explorer.views.controls import upload
from liftlab.explorer.views.text import note

Accept = Callable[[Source], None]
"""Checks a file, with `compute` if that is work, and then sets fields."""

_ASKED = "question about a table"
"""In the session: who asks, about which file, the question, and why the last answer was refused. One at a time."""
_ANSWERED = "answer about a table"
_CELL = "padding:.25rem .6rem;border:1px solid rgba(128,128,128,.3);white-space:nowrap;text-align:left;"


def upload_asking(label: str, key: str, accept: Accept, **more: Any) -> None:
    """As `upload`. If `accept` raises an `AmbiguityError`, ask, and call it again with the answer in the `Source`."""

    def try_it(source: Source) -> None:
        try:
            accept(source)
        except AmbiguityError as doubt:
            _ask(key, source, doubt.question)

    upload(label, key, try_it, **more)
    take_answer(key, accept)


def ask_button(label: str, key: str, source: Source, question: Question) -> None:
    """A button that opens the question. `take_answer` with the same key must follow."""
    ask = partial(_ask, key, source, question)
    st.button(label, key=f"{key}-ask", on_click=ask, icon=":material/table_edit:", type="tertiary")


def take_answer(key: str, accept: Accept) -> None:
    """Show the question that is open under this key, and hand its answer to `accept`."""
    asker, source, question, refusal = st.session_state.get(_ASKED, ("", None, None, ""))
    if asker != key:
        return
    if (answered := st.session_state.get(_ANSWERED)) is not None:
        try:
            accept(answered)
            _close()
        except AmbiguityError as doubt:
            _ask(key, answered, doubt.question)
        except LiftlabError as error:
            st.session_state[_ASKED], st.session_state[_ANSWERED] = (key, source, question, str(error)), None
        st.rerun()
    st.dialog("How to read this table", width="medium", on_dismiss=_close)(_form)(source, question, refusal)


def _ask(key: str, source: Source, question: Question) -> None:
    st.session_state[_ASKED], st.session_state[_ANSWERED] = (key, source, question, ""), None


def _close() -> None:
    st.session_state.pop(_ASKED, None)
    st.session_state.pop(_ANSWERED, None)


def _form(source: Source, question: Question, refusal: str) -> None:
    note(f"{source.name}: {question.ask}")
    preview = st.empty()
    if question.formats:
        titles = dict(question.formats)
        answer = replace(source, format=st.radio("Read it as", list(titles), format_func=titles.__getitem__))
        preview.html(_preview(question.rows, False, {}))
    else:
        header = st.toggle("The first row is a header", question.header)
        chosen = _choose_columns(question)
        answer = replace(source, header=header, columns=tuple(str(place + 1) for place in chosen.values()))
        preview.html(_preview(question.rows, header, {place: role for role, place in chosen.items()}))
    if refusal:
        note(refusal, "error")
    with st.container(horizontal=True, horizontal_alignment="right"):
        if st.button("Leave it"):
            _close()
            st.rerun()
        if st.button("Read it", type="primary"):
            st.session_state[_ANSWERED] = answer
            st.rerun()


def _choose_columns(question: Question) -> dict[str, int]:
    """The column for each role that gets one."""
    titles = {place: f"{place + 1}: {cell}" for place, cell in enumerate(question.rows[0])} | {-1: "None"}
    chosen = {}
    for at, (role, box) in enumerate(zip(question.roles, st.columns(len(question.roles)), strict=True)):
        options = [place for place in titles if place >= 0 or at >= 2]
        likely = question.columns[at] if at < len(question.columns) else -1
        index = options.index(likely) if likely in options else 0
        if (place := box.selectbox(role, options, index, titles.__getitem__)) >= 0:
            chosen[role] = place
    return chosen


def _preview(rows: Sequence[Sequence[str]], header: bool, roles: dict[int, str]) -> str:
    """The first rows under their columns' roles. Columns that are left out are faint."""
    places = range(len(rows[0]))
    above = "".join(f'<th style="{_CELL}border:0;font-size:.8rem">{roles.get(place, "")}</th>' for place in places)
    lines = [f"<tr>{above}</tr>"] if roles else []
    for number, row in enumerate(rows):
        style = _CELL + ("font-weight:600;background:rgba(128,128,128,.15);" if header and not number else "")
        faint = ["opacity:.45" if roles and place not in roles else "" for place in places]
        cells = (f'<td style="{style}{faint[place]}">{escape(row[place])}</td>' for place in places)
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f'<div style="overflow-x:auto"><table style="border-collapse:collapse">{"".join(lines)}</table></div>'
