"""The Integration lab's page: the inputs in the sidebar, a choice of view, and then the view."""

import streamlit as st

from liftlab.explorer.labs.integration import (
    compare,
    compensate,
    fields,
    hardness,
    inputs,
    marginals,
    messages,
    problem,
    relax,
)
from liftlab.explorer.labs.integration.pictures import Shown
from liftlab.explorer.views.compute import refusals
from liftlab.explorer.views.controls import segments
from liftlab.explorer.views.text import note

TITLES = {
    "problem": "Problem",
    "marginals": "Marginals",
    "messages": "Messages",
    "hardness": "How hard?",
    "subset-sum": "Subset sum",
    "relax": "Relax",
    "compensate": "Compensate",
    "compare": "Compare",
}
VIEWS = {
    "marginals": marginals.show,
    "messages": messages.show,
    "hardness": hardness.show,
    "relax": relax.show,
    "compensate": compensate.show,
    "compare": compare.show,
}


def show() -> None:
    view = segments("_View", fields.VIEW, TITLES)
    if view == "subset-sum":
        with st.sidebar:
            inputs.subset_sum()
        messages.show_subset_sum()
        return
    with st.sidebar:
        inputs.problem()
        if view in ("problem", "marginals"):
            inputs.method()
        elif view in ("relax", "compensate", "compare"):
            inputs.recoin(with_rule=view != "compare")
    with refusals():
        if view == "problem":
            problem.show()
        else:
            if (error := inputs.text_error()) and fields.LAST_GOOD.value is not None:
                note(str(error), "error")
            VIEWS[view](Shown.of())
    with st.sidebar:
        inputs.files()
