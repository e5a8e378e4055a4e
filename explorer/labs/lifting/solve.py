"""The view that solves one level twice, lifted and ground."""

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.lifting.relaxations.rung import QUICK_ENTRIES
from liftlab.core.lifting.relaxations.table import Level
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.canvas import canvas, legend
from liftlab.explorer.labs.lifting.work import solving
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.labs.lifting.work.sketch import Look
from liftlab.explorer.labs.lifting.work.solving import Answer, Solved
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute, refusals
from liftlab.explorer.views.controls import toggle
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.palette import GROUND as GROUND
from liftlab.explorer.views.palette import LIFTED as LIFTED
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import Tile, note, number, seconds, tiles


def lifted(spec: ModelSpec, shape: Outline, level: Level) -> Solved:
    return compute(solving.solved, spec, level, fields.method(shape, level), whole(shape, level))


def ground(spec: ModelSpec, shape: Outline, level: Level) -> Answer:
    return compute(solving.ground_answer, spec, level, whole(shape, level))


def whole(shape: Outline, level: Level) -> bool:
    return fields.WHOLE.value and fields.view(shape) == "solve" and isinstance(level, int) and level > 0


def ground_is_quick(shape: Outline, level: Level, answer: Answer) -> bool:
    """A level that generated rows settled for the lifted LP will be settled so for the ground one."""
    if whole(shape, level):
        return answer.ground.entries <= QUICK_ENTRIES
    return level in shape.quick or (answer.settled_at is not None and answer.settled_at in shape.quick)


def show(spec: ModelSpec, shape: Outline) -> None:
    level = fields.level(shape)
    found = lifted(spec, shape, level)
    answer, other = found.answer, None
    left, right = stage(11, 9)
    with left:
        picture("lifting", found, shape, 0.86)
        dials = "Dials show beliefs: one that is partly filled is fractional." if answer.fractional is not None else ""
        legend(found.sketch, "Colours are the lifted classes.", dials)
    with right:
        tiles(_tiles(answer))
        comparison, remarks = st.container(), st.container()
    with remarks:
        _remarks(answer)
        if ground_is_quick(shape, level, answer) or toggle("Solve the ground problem too", fields.GROUND_TOO):
            with refusals():
                other = ground(spec, shape, level)
        if other and not answer.exact and other.seconds < answer.seconds:
            note("The lifted run took longer in all: it also finds the classes, and a first run loads code.", "quiet")
    with comparison:
        _compare(answer, other)
    _solution(found, shape)


def picture(key: str, found: Solved, shape: Outline, height: float) -> None:
    look = found.look | Look(badges=found.decoded) if fields.DECODED.value else found.look
    canvas(key, found.sketch, [look], height=height, edge_labels=found.edge_labels if not shape.is_model else ())


def _tiles(answer: Answer) -> list[Tile]:
    shown = [Tile("Objective", answer.value, "exact" if answer.exact else "certified")]
    if answer.fractional is not None:
        gap = "none found" if answer.gap is None else f"gap {number(answer.gap)}" if answer.gap else "no gap"
        shown += [Tile("Decoded score", answer.score, gap), Tile("Fractional", answer.fractional, "beliefs")]
    return [*shown, Tile("Classes", answer.classes, f"by {answer.partition}")]


def _remarks(answer: Answer) -> None:
    for sentence in answer.notes:
        note(sentence, "quiet" if answer.status == "optimal" else "warning")
    if answer.exact:
        found_by = f"The value is that of {answer.basis}. " if answer.basis else ""
        note(f"{found_by}Exact MAP is no LP, so there are no sizes to compare.", "quiet")
        return
    if answer.lifted and answer.used.variables < answer.lifted.variables:
        note("Only the variables that turned out to be needed were solved for.", "quiet")
    if answer.lifted is None:
        note("The whole lifted LP was not needed, and is too large to count at once.", "quiet")
    rounds = f" Rows were added in {counted(len(answer.bounds) - 1, 'round')}." if len(answer.bounds) > 1 else ""
    note(f"The certificate rests on {answer.basis}.{rounds}", "quiet")


def _compare(answer: Answer, other: Answer | None) -> None:
    """Each pair of bars has its own scale."""
    measures: dict[str, tuple[float | None, float | None]] = {
        "Variables": answer.variables,
        "Constraints": answer.constraints,
        "Solved for": (other.solved_for if other else None, answer.solved_for),
        "Objective": (other.objective if other else None, answer.objective),
        "Solver's time": (other.solver_seconds if other else None, answer.solver_seconds),
    }
    if answer.exact:
        del measures["Variables"], measures["Constraints"]
    if answer.solved_for == answer.variables[1] and measures["Solved for"][0] in (None, answer.variables[0]):
        del measures["Solved for"]
    bars, rows = [], []
    for side, (title, colour, each) in enumerate((("Ground", GROUND, other), ("Lifted", LIFTED, answer))):
        values = [pair[side] for pair in measures.values()]
        tallest = [max(abs(value or 0) for value in pair) or 1 for pair in measures.values()]
        heights = [None if value is None else abs(value) / top for value, top in zip(values, tallest, strict=True)]
        texts = [*map(number, values[:-1]), seconds(float(f"{each.solver_seconds:.2g}")) if each else ""]
        bars.append(
            Series(title, list(measures), heights, "bars", colour, text=texts, plotly={"hoverinfo": "text+name"})
        )
        outcome = (each.solved_for, each.value, seconds(each.seconds)) if each else (None, "not solved", None)
        rows.append((title, answer.variables[side], *outcome))
    layout = {"yaxis": {"visible": False, "range": [0, 1.2]}, "margin": {"l": 4}, "bargap": 0.12}
    chart("ground-and-lifted", bars, height=0.42, layout=layout)
    table("sizes", ["LP", "Variables", "Solved for", "Objective", "Time in all"], rows, height=0.3)


def _solution(found: Solved, shape: Outline) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        note("The solution", "heading")
        if any(found.decoded):
            toggle(f"Write the {'decoded states' if shape.is_model else 'values'} in the nodes", fields.DECODED)
    table("variables", found.header, [(name, Swatch(index), *rest) for name, index, *rest in found.rows], height=0.6)
    if found.variables > len(found.rows):
        note(f"These are the first {len(found.rows):,} variables. Download, in the sidebar, has them all.", "quiet")
