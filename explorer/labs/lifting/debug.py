"""The view that checks the user's own partition."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.core.files import Source
from liftlab.core.lifting.debugger import Regrouping
from liftlab.core.lifting.relaxations.rung import QUICK_ENTRIES
from liftlab.explorer.labs.graph_input.question import upload_asking
from liftlab.explorer.labs.lifting import fields, solve
from liftlab.explorer.labs.lifting.canvas import LETTERS, canvas, explain
from liftlab.explorer.labs.lifting.fields import CLASSES, PICKED, START, STEPS
from liftlab.explorer.labs.lifting.polytope_debug import wrong_subspace
from liftlab.explorer.labs.lifting.work import debugging
from liftlab.explorer.labs.lifting.work.debugging import Proposal, Verdict
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.labs.lifting.work.solving import CLASS_HEADER
from liftlab.explorer.views.compute import compute, deferred, refusals
from liftlab.explorer.views.controls import download, segments, toggle
from liftlab.explorer.views.formula import formula, term
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import GROUND, LIFTED
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import Tile, note, tiles

MOST_PICKED = 200


def show(spec: ModelSpec, shape: Outline) -> None:
    proposal = fields.proposal(shape)
    try:
        found, marked = compute(debugging.verdict, proposal), compute(debugging.marked, proposal, PICKED.value)
    except LiftlabError:
        _start(shape, proposal)  # another start may fit
        raise
    is_quick, values, refusal = found.size.entries <= QUICK_ENTRIES, None, ""
    if is_quick or fields.GROUND_TOO.value:
        try:
            values = compute(debugging.objectives, proposal)
        except LiftlabError as error:
            refusal = str(error)
    _verdict(found, values)
    formula("yours", _comparison(found, values))
    left, right = stage(11, 9)
    with left:
        canvas(
            "proposal",
            marked.sketch,
            [marked.look],
            height=0.95,
            edge_tips=marked.edge_columns,
            on_node=_picker(marked.node_columns),
            on_edge=_picker(marked.edge_columns),
            on_background=PICKED.reset,
        )
        _buttons(found)
        meaning = "picked" if PICKED.value else "merged, but not alike"
        marks = [Mark("ring", meaning)] if marked.look["ringed"] else []
        marks += [Mark("dashed", meaning)] if marked.look["dashed"] else []
        explain(marked.sketch, LETTERS, *marks)
        hint = "Click nodes, edges or rows of the table to pick variables."
        note(f"Picked: {', '.join(PICKED.value)}." if PICKED.value else hint, "quiet")
    with right:
        _start(shape, proposal)
        _figures(found, values)
        if found.witness:
            note(f"Not equitable. {found.witness} The rows are the LP's constraints.")
        if values and values.lost:
            wrong_subspace(proposal, height=0.62)
        _classes(found, proposal)
        if not is_quick:
            toggle("Solve this large LP", fields.GROUND_TOO)
        if refusal:
            note(refusal, "error")


def _verdict(found: Verdict, values: debugging.Objectives | None) -> None:
    if not found.witness:
        note("Yes, it is valid. The partition is equitable, so this lifting keeps the optimum.", "good")
        return
    luck = " The two optima are equal here, but nothing guarantees that." if values and values.lost == 0 else ""
    note(f"No, it is invalid: it merges things that are not alike.{luck}", "warning")


def _comparison(found: Verdict, values: debugging.Objectives | None) -> str:
    """Tying variables can only take solutions away."""
    best = r"\max" if found.maximise else r"\min"
    yours, true = rf"{best}\; c^\top B r", rf"{best}\; c^\top x"
    relation = "=" if not found.witness else r"\le" if found.maximise else r"\ge"
    if values:
        yours += f" = {solve.written(values.given)}"
        true += f" = {solve.written(values.true)}"
        if values.lost:
            relation = "<" if found.maximise else ">"
    yours, true = solve.over(yours, "with your classes"), solve.over(true, "with none merged")
    return rf"{term('yours', yours, LIFTED)} \quad {relation} \quad {term('true', true, GROUND)}"


def _classes(found: Verdict, proposal: Proposal) -> None:
    firsts = [first for _, _, first in found.classes]
    table(
        "proposed-classes",
        CLASS_HEADER,
        [(Swatch(index), size, first) for index, size, first in found.classes],
        selected=[place for place, first in enumerate(firsts) if first in PICKED.value],
        on_row=_picker(firsts),
        height=0.5,
        total=found.size.variables,
        whole=deferred(debugging.class_table, proposal),
    )


def _start(shape: Outline, proposal: Proposal) -> None:
    def take(source: Source) -> None:
        compute(debugging.verdict, replace(proposal, start=source, steps=()))
        CLASSES.set(source)
        START.set("file")
        _afresh()

    with st.container(horizontal=True, horizontal_alignment="distribute"):
        names = {start: "Yours" if start == "file" else f"{start}-WL" for start in fields.starts(shape)}
        meaning = "The classes to start from. 0-WL merges all that look alike, and refines nothing."
        segments("_Start from", START, names, then=_afresh, help=meaning)
        menu = st.popover("File", key="partition-files", on_change="rerun")
    if menu.open:
        with menu, refusals():
            meaning = "Lines of: name,class. The names are the LP's variables, or the model's."
            upload_asking("Partition file", "partition-upload", take, help=meaning)
            text = compute(debugging.partition_csv, proposal)
            download("These classes (CSV)", "classes.csv", lambda: text, quiet=True)


def _afresh() -> None:
    for field in (STEPS, PICKED, fields.GROUND_TOO):
        field.reset()


def _picker(names: Sequence[str]) -> Callable[[int], None]:
    def pick(at: int) -> None:
        if 0 <= at < len(names) and (name := names[at]):
            others = tuple(each for each in PICKED.value if each != name)
            PICKED.set(others if name in PICKED.value else (*others, name)[-MOST_PICKED:])

    return pick


def _buttons(found: Verdict) -> None:
    def step(action: Literal["merge", "split", "repair"]) -> None:
        STEPS.set((*STEPS.value, Regrouping(action, () if action == "repair" else PICKED.value)))
        PICKED.reset()

    picked = len(PICKED.value)
    with st.container(horizontal=True, gap="small"):
        st.button("Merge classes", on_click=step, args=["merge"], disabled=picked < 2)
        st.button("Split off", on_click=step, args=["split"], disabled=not picked)
        meaning = "Split the classes as little as it takes: the coarsest valid refinement."
        st.button("Repair", help=meaning, on_click=step, args=["repair"], disabled=not found.witness, type="primary")
        if STEPS.value:
            st.button("Start again", on_click=_afresh, type="tertiary")


def _figures(found: Verdict, values: debugging.Objectives | None) -> None:
    if values is None:
        tiles([Tile("Classes", found.size.variables), Tile("Your optimum", None, "not solved")])
        return
    classes = Tile("Classes", found.size.variables, f"{values.repaired:,} needed" if found.witness else "equitable")
    luck = "invalid, but equal here" if found.witness and values.lost == 0 else ""
    optima = Tile("Your optimum", values.given, topic="yours"), Tile("True optimum", values.true, topic="true")
    tiles([classes, *optima, Tile("Lost", values.lost, luck)])
    if luck:
        note("To see the optima differ, try other weights or a higher level.", "quiet")
