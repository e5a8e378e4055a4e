"""The Lifting lab's page: the model in the sidebar, a choice of view and of level, and then the view."""

import streamlit as st

from liftlab.core.lifting.relaxations.table import Level
from liftlab.explorer.labs.lifting import fields, options
from liftlab.explorer.labs.lifting.model_input import pick_model
from liftlab.explorer.labs.lifting.work.problem import outline
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import segments
from liftlab.explorer.views.text import note

TITLES = {name: view.title for name, view in fields.VIEW.views.items()}


def show() -> None:
    if fields.VIEW.value == "figures":
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            segments("_View", fields.VIEW, TITLES)
            segments("_Figure", fields.FIGURE, {name: f"Fig. {name}" for name in fields.FIGURE.options})
        fields.VIEW.show("figures")
        return
    with st.sidebar:
        spec = pick_model()
    shape = compute(outline, spec)
    if shape.reading:
        note(f"Read as {shape.reading}.", "quiet")
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        view = segments("_View", fields.VIEW, {name: TITLES[name] for name in fields.views(shape)})
        if view == "messages":
            segments("_Algorithm", fields.ALGORITHM, {name: name.upper() for name in fields.ALGORITHM.options})
        elif shape.is_model:
            levels = {level: _label(level) for level in fields.levels(shape)}
            segments("_Level", fields.LEVEL, levels, then=fields.forget_level)
    with st.sidebar:
        options.show(spec, shape, view)
        note(f"{shape.summary}.", "quiet")
    fields.VIEW.show(view, spec, shape)


def _label(level: Level) -> str:
    return "Level 0" if level == 0 else str(level).capitalize()
