"""The Refinement lab's page: the input in the sidebar, a choice of view and of k, and then the view."""

import streamlit as st

from liftlab.core.graphs.gallery import GALLERY
from liftlab.core.limits import WL_DIMENSION
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.picker import pick_graph
from liftlab.explorer.labs.graph_input.work import GraphSpec, outline
from liftlab.explorer.labs.refinement import fields, networks
from liftlab.explorer.labs.refinement.data_set_input import pick_set
from liftlab.explorer.labs.refinement.fields import VIEW
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.controls import segments
from liftlab.explorer.views.layout import navigation
from liftlab.explorer.views.text import note

FIRST_EXAMPLES = ("fish", "mckay", "frucht")
NUMBERING = (
    "WL is the Weisfeiler–Leman method: 1-WL colours nodes, and 2-WL pairs of nodes. "
    "Names vary: 2-WL here is 3-WL in many GNN papers."
)


def show() -> None:
    view, controls = navigation(VIEW)
    with st.sidebar:
        given = pick_set() if view == "data-set" else _pick_graph()
        size = st.container()
    with controls:
        if view == "networks":
            networks.controls()
        elif view not in fields.ONLY_OF_NODES:
            _choose_k(2 if view == "tuples" else 1)
    with refusals():
        if isinstance(given, GraphSpec):
            summary = compute(outline, given).summary
            with size:
                note(f"{summary}.", "quiet")
        VIEW.show(view, given, fields.dimension())
    with st.sidebar:
        note(NUMBERING, "quiet")


def _pick_graph() -> GraphSpec:
    def take(name: str) -> None:
        GRAPH.name.set(name)
        GRAPH.parameters.reset()
        for each in GRAPH.with_followers:
            each.edits.reset()
            each.colours.reset()
        fields.forget_selection()

    with st.container(horizontal=True, gap="xsmall"):
        for name in FIRST_EXAMPLES:
            st.button(GALLERY[name].title, key=f"example-{name}", on_click=take, args=(name,), width="stretch")
    return pick_graph(then=fields.forget_selection)


def _choose_k(least: int) -> None:
    """The row offers one k more than the present one, and so reaches any."""

    def changed() -> None:
        fields.COUNT.reset()
        fields.GROUPS_PAGE.reset()

    k = fields.dimension()
    top = max(3, k, min(k + 1, WL_DIMENSION.value, fields.K.high))
    offered = sorted({least, *range(max(least, top - 3), top + 1)})
    segments("_k", fields.K, {k: f"{k}-WL" for k in offered}, then=changed)
