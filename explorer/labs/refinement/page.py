"""The Refinement lab's page: the graph in the sidebar, a choice of view and of k, and then the view."""

import streamlit as st

from liftlab.core.limits import WL_DIMENSION
from liftlab.explorer.labs.graph_input.picker import pick_graph
from liftlab.explorer.labs.graph_input.work import outline
from liftlab.explorer.labs.refinement import compare, fields, fractional, hierarchy, quotient, rounds, tuples, why
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.controls import segments
from liftlab.explorer.views.text import note

VIEWS = {
    "rounds": ("Rounds", rounds.show),
    "tuples": ("Tuples", tuples.show),
    "why": ("Why?", why.show),
    "compare": ("Two graphs", compare.show),
    "hierarchy": ("Hierarchy", hierarchy.show),
    "quotient": ("Quotient", quotient.show),
    "fractional": ("Fractional", fractional.show),
}
NUMBERING = (
    "k-WL colours tuples of k nodes, and 1-WL is colour refinement. This is the paper's “folklore” numbering: "
    "other texts call the same test (k + 1)-WL."
)


def show() -> None:
    with st.sidebar:
        spec = pick_graph(then=fields.forget_selection)
        size = st.container()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        view = segments("_View", fields.VIEW, {name: title for name, (title, _) in VIEWS.items()})
        least, k = 2 if view == "tuples" else 1, fields.dimension()
        # The row offers one k more than the present one, and so reaches any.
        top = max(3, k, min(k + 1, WL_DIMENSION.value, fields.K.high))
        offered = sorted({least, *range(max(least, top - 3), top + 1)})
        k = segments("_k", fields.K, {k: f"{k}-WL" for k in offered}, then=fields.COUNT.reset)
    with refusals():
        summary = compute(outline, spec).summary
        with size:
            note(f"{summary}.", "quiet")
        VIEWS[view][1](spec, k)
    with st.sidebar:
        note(NUMBERING, "quiet")
