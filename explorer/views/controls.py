"""Streamlit's widgets, bound to fields. Labels are Markdown, so users' text belongs only in `select`'s options."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar, cast

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.core.files import Source, decode
from liftlab.explorer.state import document
from liftlab.explorer.state.fields import C, Choice, Field, N, Number
from liftlab.explorer.tables import for_excel
from liftlab.explorer.views.text import note

T = TypeVar("T")
Then = Callable[[], None] | None
"""Called after the user has changed the field, to reset what depended on it."""


def _bound(field: Field[T], then: Then, label: str, shown: T | None = None) -> dict[str, Any]:
    """The arguments that make a widget show the field and write to it. A label that starts with "_" is hidden.

    The value is the widget's default too. A widget that appears while one run overtakes another is never told its
    state, and sends its default back as if the user had chosen it.
    """
    key = f"field {field.name}"
    value = field.value if shown is None else shown
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        field.set(st.session_state[key])
        if then:
            then()

    visibility = "collapsed" if label.startswith("_") else "visible"
    labelled = {"label": label.removeprefix("_"), "label_visibility": visibility}
    return {**labelled, "key": key, "value": value, "on_change": changed}


def _choose(widget: Callable[..., object], label: str, field: Field[T], options: object, then: Then, **more: Any) -> T:
    values = list(cast(Sequence[T], cast(Choice[Any], field).options if options is None else options))
    value = field.value if field.value in values else values[0]
    names = options if isinstance(options, Mapping) else {option: option for option in values}
    bound = _bound(field, then, label, value)
    # The browser knows an option by its label alone, and would send an outdated one back as a new choice.
    if st.session_state.get(f"label {field.name}") != names[value]:
        st.session_state[f"label {field.name}"], st.session_state[bound["key"]] = names[value], value
    if widget == st.selectbox:
        bound["index"] = values.index(bound.pop("value"))
    elif widget == st.segmented_control:
        bound["default"] = bound.pop("value")
    widget(options=values, format_func=lambda option: str(names[option]), **bound, **more)
    return value


def segments(
    label: str, field: Field[C], options: Sequence[C] | Mapping[C, str] | None = None, *, then: Then = None, **more: Any
) -> C:
    """A row of buttons. `options` may map values to labels, and defaults to those of a `Choice`.

    If the field's value is not on offer, the first option is shown and returned.
    """
    return _choose(st.segmented_control, label, field, options, then, required=True, **more)


def select(
    label: str, field: Field[T], options: Sequence[T] | Mapping[T, str] | None = None, *, then: Then = None, **more: Any
) -> T:
    """A drop-down list, with the same options as `segments`."""
    return _choose(st.selectbox, label, field, options, then, **more)


def notches(
    label: str, field: Field[T], options: Sequence[T] | Mapping[T, str] | None = None, *, then: Then = None, **more: Any
) -> T:
    """A slider that stops at evenly spaced options, which are as for `segments`."""
    return _choose(st.select_slider, label, field, options, then, **more)


def slider(label: str, field: Number[N], *, then: Then = None, **more: Any) -> N:
    st.slider(min_value=field.low, max_value=field.high, **_bound(field, then, label), **more)
    return field.value


def number_input(label: str, field: Number[N], *, then: Then = None, **more: Any) -> N:
    st.number_input(min_value=field.low, max_value=field.high, required=True, **_bound(field, then, label), **more)
    return field.value


def toggle(label: str, field: Field[bool], *, then: Then = None, **more: Any) -> bool:
    st.toggle(**_bound(field, then, label), **more)
    return field.value


def text_input(label: str, field: Field[str], *, then: Then = None, **more: Any) -> str:
    st.text_input(**_bound(field, then, label), **more)
    return field.value


def upload(label: str, key: str, accept: Callable[[Source], None], **more: Any) -> None:
    """Take a file. `accept` checks it, with `compute` if that is work, and then sets fields.

    If it raises a `LiftlabError`, the current work stays, the file is dropped, and the message is shown here until
    the user changes something.
    """
    upload_files(label, key, lambda files: accept(decode(*files[0])), several=False, **more)


def upload_files(
    label: str, key: str, accept: Callable[[list[tuple[str, bytes]]], None], several: bool = True, **more: Any
) -> None:
    """As `upload`, for the names and bytes of all the files that were chosen together."""
    taken, refusal, values = st.session_state.get(f"taken {key}", (0, "", None))
    given: Any = st.file_uploader(label, key=f"{key}-{taken}", accept_multiple_files=several, **more)
    if not given:
        if refusal and values == document.current().values:
            note(refusal, "error")
        return
    try:
        accept([(file.name, file.getvalue()) for file in (given if several else [given])])
        refusal = ""
    except LiftlabError as error:
        refusal = str(error)
    st.session_state[f"taken {key}"] = taken + 1, refusal, dict(document.current().values)
    st.rerun()


def download(label: str, file_name: str, make: Callable[[], str | bytes], *, quiet: bool = False) -> None:
    """A download whose content is made on the click, outside the page's run: `make` cannot read fields or `compute`."""
    st.download_button(
        label,
        (lambda: for_excel(make())) if file_name.endswith(".csv") else make,
        file_name,
        key=f"download-{file_name}",
        on_click="ignore",
        icon=":material/download:",
        type="tertiary" if quiet else "secondary",
    )
