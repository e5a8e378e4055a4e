"""The controls beside the headline: the method, and ReCoIn's options."""

import streamlit as st

from liftlab.core.integration.methods import METHODS
from liftlab.core.integration.recoin.options import RuleName, Strategy
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.views.controls import number_input, segments, select, slider

STRATEGIES: dict[Strategy, str] = {
    "balanced": "Keep a strong, shallow tree",
    "strongest": "Keep the strongest edges",
    "shallowest": "Keep the shallowest tree",
    "random": "Keep a random tree",
    "every": "Cut every edge",
}
RULES: dict[RuleName, str] = {"recoin": "Corrected rule", "recoin-poster": "Original (Zeng et al.)"}


def method() -> None:
    titles = {name: each.title for name, each in METHODS.items()}
    if select("_Method", fields.METHOD, titles, width=250) in RULES:
        with st.popover("Options"):
            _thresholds()
            _others()


def recoin(with_rule: bool = True) -> None:
    _thresholds()
    if with_rule:
        segments("_Rule", fields.RULE, RULES)
    with st.popover("Options"):
        _others()


def _thresholds() -> None:
    slider("Thresholds for each copy", fields.K, then=fields.THRESHOLDS.reset, width=290)


def _others() -> None:
    select("Edges to cut", fields.STRATEGY, STRATEGIES, then=fields.REMOVED.reset)
    slider("Damping", fields.DAMPING, step=0.05, help="The share of the old weights that an update keeps.")
    number_input("Seed", fields.SEED, help="For the original rule's thresholds, the random tree and sampling.")
    st.button(
        "Forget my edges and thresholds",
        icon=":material/replay:",
        type="tertiary",
        on_click=fields.forget_choices,
        disabled=fields.REMOVED.value is None and not fields.THRESHOLDS.value,
    )
