"""The Lifting lab's page: the model in the sidebar, the chapters, and then the open view."""

import streamlit as st

from liftlab.core.lifting.relaxations.table import Level
from liftlab.explorer.labs.lifting import fields, options
from liftlab.explorer.labs.lifting.model_input import pick_model
from liftlab.explorer.labs.lifting.work.problem import outline
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import segments
from liftlab.explorer.views.layout import navigation
from liftlab.explorer.views.text import note

_LEVELS: dict[Level, str] = {0: "Level 0", "cycle": "Cycles"}
_MEANING = (
    "Which LP bounds the best score. Level 0 keeps pairs of variables consistent, level 1 triples, and so on. "
    "Exact searches for the best assignment."
)


def show() -> None:
    if fields.VIEW.value in fields.WITHOUT_MODEL:
        view, controls = navigation(fields.VIEW)
        if view == "figures":
            with controls:
                segments("_Figure", fields.FIGURE, {name: f"Fig. {name}" for name in fields.FIGURE.options})
        fields.VIEW.show(view)
        return
    with st.sidebar:
        spec = pick_model()
    shape = compute(outline, spec)
    if spec.kind in fields.FILES or (spec.graph and spec.graph.file):
        note(f"Read as {shape.reading}.", "quiet")
    view, controls = navigation(fields.VIEW, fields.views(shape))
    with controls:
        if view == "messages":
            segments("_Algorithm", fields.ALGORITHM, {name: name.upper() for name in fields.ALGORITHM.options})
        if shape.is_model and view not in fields.WITHOUT_LEVEL:
            levels = {level: _LEVELS.get(level, str(level).capitalize()) for level in fields.levels(shape)}
            segments("_Level", fields.LEVEL, levels, then=fields.forget_level, help=_MEANING)
    with st.sidebar:
        options.show(spec, shape, view)
        if view != "scale":
            note(f"{shape.summary}.", "quiet")
    fields.VIEW.show(view, spec, shape)
