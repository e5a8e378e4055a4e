"""The lower part of the sidebar: the partition, the advanced options and the downloads."""

from collections.abc import Callable

import streamlit as st

from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.table import Level
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.work import debugging, files
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.controls import download, number_input, select, slider, toggle
from liftlab.explorer.views.text import note

MADE_AT_ONCE = 200_000
METHODS: dict[PartitionMethod, str] = {
    "wl": "Cheapest valid k-WL",
    "paper": "The paper's (k+2)-WL",
    "lp": "Colour refinement of the LP",
    "orbits": "Orbits",
}


def show(spec: ModelSpec, shape: Outline, view: str) -> None:
    level = fields.level(shape)
    if shape.observations:
        clicked = ", ".join(f"{name} = {state}" for name, state in shape.observations)
        note(f"Observed by a click: {clicked}.", "quiet")
        st.button("Forget these", on_click=fields.CLICKED.reset, type="tertiary", icon=":material/backspace:")
    if shape.huge or view == "scale":
        return
    if view in ("fold", "program", "solve", "hierarchy", "messages", "matrix"):
        valid = shape.methods_at("messages" if view == "messages" else level)
        meaning = "How the classes are found. Only the partitions that are valid at this level are offered."
        select("Partition", fields.PARTITION, {name: METHODS[name] for name in valid}, help=meaning)
    if view == "messages":
        with st.expander("Advanced"):
            number_input("Most iterations", fields.ITERATIONS, step=100)
            if toggle("Choose the damping", fields.OWN_DAMPING):
                slider("Damping", fields.DAMPING, step=0.01, help="The share of the old message that is kept.")
        return
    if view == "solve" and isinstance(level, int) and level:
        with st.expander("Advanced"):
            meaning = (
                "Give the solver every row at once, in place of those that turn out to be needed. It may take long."
            )
            toggle("Solve the whole LP", fields.WHOLE, help=meaning, then=fields.GROUND_TOO.reset)
    menu = st.popover("Download", icon=":material/download:", key="lifting-downloads", on_change="rerun")
    if menu.open:
        with menu:
            if view == "debug":
                _downloads_of_proposal(fields.proposal(shape))
            else:
                _downloads(spec, level, fields.method(shape, level))


def _downloads_of_proposal(proposal: debugging.Proposal) -> None:
    note("With the classes on the screen.", "quiet")
    large = compute(files.ground_entries, proposal.spec, proposal.level) > MADE_AT_ONCE
    _offer("Solution (CSV)", "solution.csv", lambda: compute(debugging.solution_csv, proposal), large)
    _offer("Lifted LP (MPS)", "lifted.mps", lambda: compute(debugging.lifted_mps, proposal), large)
    _offer("Partition (CSV)", "partition.csv", lambda: compute(debugging.partition_csv, proposal), large)
    _offer("Ground LP (MPS)", "ground.mps", lambda: compute(files.mps, proposal.spec, proposal.level, "ground"), large)


def _downloads(spec: ModelSpec, level: Level, method: PartitionMethod) -> None:
    if level == "exact":
        note("Exact MAP is no LP. These are the LPs of level 0, with the orbits as classes.", "quiet")
    _offer(
        "Solution (CSV)", "solution.csv", lambda: compute(files.solution_csv, spec, level, method, fields.WHOLE.value)
    )
    large = compute(files.ground_entries, spec, level) > MADE_AT_ONCE
    _offer("Lifted LP (MPS)", "lifted.mps", lambda: compute(files.mps, spec, level, method), large)
    _offer("Partition (CSV)", "partition.csv", lambda: compute(files.partition_csv, spec, level, method), large)
    _offer("Ground LP (MPS)", "ground.mps", lambda: compute(files.mps, spec, level, "ground"), large)


def _offer(label: str, file_name: str, make: Callable[[], str], large: bool = False) -> None:
    """A file that may be large is made only when asked for."""
    place = st.empty()
    if not large or place.button(f"Prepare: {label}", type="tertiary", icon=":material/build:"):
        with place.container(), refusals():
            text = make()
            download(label, file_name, lambda: text, quiet=True)
