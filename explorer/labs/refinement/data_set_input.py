"""The controls that choose a data set: an example, or the user's files."""

from dataclasses import replace

import streamlit as st

from liftlab.core.files import Source, unpack
from liftlab.core.symmetry.data_sets.data_set import StructureOptions, in_natural_order
from liftlab.core.symmetry.data_sets.examples import EXAMPLE_SETS
from liftlab.explorer.labs.refinement import fields
from liftlab.explorer.labs.refinement.work import data_sets
from liftlab.explorer.labs.refinement.work.data_sets import SetSpec
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import select, toggle, upload, upload_files
from liftlab.explorer.views.text import note

_OWN = "own"
_FILES = "A TU data set, zipped or as its files; a graph6 file; or any graph files."
_SWITCHES = {
    "node_labels": ("Node labels", fields.NODE_LABELS),
    "edge_labels": ("Edge labels", fields.EDGE_LABELS),
    "features": ("Rows of features", fields.FEATURES),
}


def chosen_set() -> SetSpec:
    if fields.SET.value != _OWN or not fields.SET_FILES.value:
        return SetSpec(fields.SET.value if fields.SET.value in EXAMPLE_SETS else fields.SET.default)
    options = StructureOptions(
        node_labels=fields.NODE_LABELS.value, edge_labels=fields.EDGE_LABELS.value, features=fields.FEATURES.value
    )
    return SetSpec(_OWN, fields.SET_FILES.value, fields.SET_LABELS.value, options)


def pick_set() -> SetSpec:
    titles = {name: example.title for name, example in EXAMPLE_SETS.items()}
    if fields.SET_FILES.peek():
        titles[_OWN] = "Your own"
    name = select("Data set", fields.SET, titles, then=fields.forget_group)
    if name == _OWN:
        for label, field in _SWITCHES.values():
            toggle(label, field, then=fields.forget_group)
    else:
        note(EXAMPLE_SETS[name].why, "quiet")
    upload_files("Your own data set", "set-upload", _take_files, help=_FILES)
    if name == _OWN:
        with st.expander("Upload the graphs' labels"):
            upload("Labels", "set-labels", _take_labels, help="A label on each line, or lines of: graph label")
            if fields.SET_LABELS.value:
                st.button("Remove the labels", on_click=fields.SET_LABELS.reset)
    return chosen_set()


def set_lines(spec: SetSpec) -> tuple[list[str], str]:
    """The Python lines that make `graphs`, and the keywords that go with them."""
    if not spec.files:
        return [
            "from liftlab.core import named_data_set",
            f"graphs, labels = named_data_set({spec.name!r})",
        ], "labels=labels"
    lines = ["from liftlab.core import Source", "graphs = [", *(f"    {file!r}," for file in spec.files), "]"]
    switches = [f"{key}=False" for key in _SWITCHES if not getattr(spec.options, key)]
    return [*lines, f"labels = {spec.labels!r}"], ", ".join(["labels=labels", *switches])


def _take_files(uploaded: list[tuple[str, bytes]]) -> None:
    files = tuple(in_natural_order([source for name, data in uploaded for source in unpack(name, data)]))
    compute(data_sets.size, SetSpec(_OWN, files))
    fields.SET_FILES.set(files)
    fields.SET.set(_OWN)
    for field in (fields.SET_LABELS, fields.NODE_LABELS, fields.EDGE_LABELS, fields.FEATURES):
        field.reset()
    fields.forget_group()


def _take_labels(source: Source) -> None:
    compute(data_sets.size, replace(chosen_set(), labels=source))
    fields.SET_LABELS.set(source)
