"""The view that solves one level twice, lifted and ground."""

from liftlab.core.base.wording import counted
from liftlab.core.errors import LiftlabError
from liftlab.core.lifting.relaxations.rung import QUICK_ENTRIES
from liftlab.core.lifting.relaxations.table import Level
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.canvas import LETTERS, canvas, explain
from liftlab.explorer.labs.lifting.work import files, solving
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.labs.lifting.work.sketch import Look
from liftlab.explorer.labs.lifting.work.solving import Answer, Solved
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute, deferred
from liftlab.explorer.views.controls import toggle
from liftlab.explorer.views.formula import formula, term, tex_number, tex_text
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark
from liftlab.explorer.views.palette import GROUND, LIFTED
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import Tile, note, number, seconds, tiles

RINGS = Mark("dial", "the ring is P(true)", topic="beliefs")


def lifted(spec: ModelSpec, shape: Outline, level: Level) -> Solved:
    return compute(solving.solved, spec, level, fields.method(shape, level), whole(shape, level))


def lifted_answer(spec: ModelSpec, shape: Outline, level: Level) -> Answer:
    """Also for a network that is too large to ground."""
    if shape.huge:
        return compute(solving.answer, spec, level, fields.method(shape, level), False)
    return lifted(spec, shape, level).answer


def ground(spec: ModelSpec, shape: Outline, level: Level) -> Answer:
    return compute(solving.answer, spec, level, "ground", whole(shape, level))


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
    answer, other, refusal = found.answer, None, ""
    is_quick = ground_is_quick(shape, level, answer)
    if is_quick or fields.GROUND_TOO.value:
        try:
            other = ground(spec, shape, level)
        except LiftlabError as error:
            refusal = str(error)
    formula("bounds", _bounds(answer, other))
    left, right = stage(11, 9)
    with left:
        picture("solution", found, shape, 1)
        explain(found.sketch, LETTERS, *([RINGS] if answer.fractional is not None else []))
        if any(found.decoded):
            toggle(f"Write the {'best states found' if shape.is_model else 'values'} in the nodes", fields.DECODED)
    with right:
        fractional = [] if answer.fractional is None else [Tile("Undecided", answer.fractional, "variables")]
        tiles([*outcome_tiles(answer), *fractional, Tile("Classes", answer.classes, f"by {answer.partition}")])
        _compare(answer, other)
        if not is_quick:
            toggle("Solve the ground problem too", fields.GROUND_TOO)
        if refusal:
            note(refusal, "error")
        _remarks(answer)
    rows = [(name, Swatch(index), *rest) for name, index, *rest in found.rows]
    every_row = deferred(files.solution_table, spec, level, fields.method(shape, level), whole(shape, level))
    table("variables", found.header, rows, height=0.6, total=found.variables, whole=every_row)


def picture(key: str, found: Solved, shape: Outline, height: float) -> None:
    look = found.look | Look(badges=found.decoded) if fields.DECODED.value else found.look
    canvas(key, found.sketch, [look], height=height, edge_labels=found.edge_labels if not shape.is_model else ())


def outcome_tiles(answer: Answer) -> list[Tile]:
    shown = [Tile(answer.meaning, answer.value, "exact" if answer.exact else "verified", "lifted")]
    if answer.fractional is not None and not answer.exact:
        gap = "none found" if answer.gap is None else f"{number(answer.gap)} below" if answer.gap else "proven best"
        shown.append(Tile("Best assignment", answer.score, gap, "assignment"))
    return shown


def over(tex: str, words: str) -> str:
    """A part of a formula over its meaning."""
    return rf"\underset{{\rule{{0pt}}{{1.25em}}\text{{\footnotesize {words}}}}}{{{tex}}}"


def written(value: float | str) -> str:
    """An objective, or the status of an LP that has none."""
    return tex_text(value) if isinstance(value, str) else tex_number(value)


def labelled(value: float | str, words: str) -> str:
    return over(written(value), words)


def _bounds(answer: Answer, other: Answer | None) -> str:
    kind = "search" if answer.exact else "LP"
    both = term("lifted", labelled(answer.value, f"lifted {kind}"), LIFTED)
    if other:
        both += " = " + term("ground", labelled(other.value, f"ground {kind}"), GROUND)
    if not answer.of_model or answer.objective is None:
        return rf"\text{{optimum}}: \quad {both}"
    best = r"\max_x \operatorname{score}(x)"
    if answer.exact:
        return f"{best} = {both}"
    found = "" if answer.score is None else term("assignment", labelled(answer.score, "best assignment found")) + r"\le"
    return rf"{found} {best} \le {both}"


def _remarks(answer: Answer) -> None:
    for sentence in answer.notes:
        note(sentence, "quiet" if answer.status == "optimal" else "warning")
    if answer.exact:
        found_by = f"The value is that of {answer.basis}. " if answer.basis else ""
        note(f"{found_by}Exact MAP is no LP, so there are no sizes to compare.", "quiet")
        return
    if answer.lifted and answer.used.variables < answer.lifted.variables:
        note("Only the variables that turned out to be needed were sent to the solver.", "quiet")
    if answer.lifted is None:
        note("The whole lifted LP was not needed, and is too large to count at once.", "quiet")
    rounds = f" Rows were added in {counted(len(answer.bounds) - 1, 'round')}." if len(answer.bounds) > 1 else ""
    note(f"The certificate rests on {answer.basis}.{rounds}", "quiet")


def _compare(answer: Answer, other: Answer | None) -> None:
    """Each pair of bars has its own scale."""
    measures: dict[str, tuple[float | None, float | None]] = {
        "Unknowns": answer.variables,
        "Constraints": answer.constraints,
        answer.meaning: (other.objective if other else None, answer.objective),
    }
    if answer.exact:
        del measures["Unknowns"], measures["Constraints"]
    bars, rows = [], []
    tallest = [max(abs(value or 0) for value in pair) or 1 for pair in measures.values()]
    for side, (title, colour, each) in enumerate((("Ground", GROUND, other), ("Lifted", LIFTED, answer))):
        values = [pair[side] for pair in measures.values()]
        heights = [None if value is None else abs(value) / top for value, top in zip(values, tallest, strict=True)]
        look = {"hoverinfo": "text+name"}
        texts = [*map(number, values)]
        bars.append(
            Series(title, list(measures), heights, "bars", colour, text=texts, plotly=look, topic=title.lower())
        )
        outcome = (each.solved_for, each.value, seconds(each.solver_seconds)) if each else (None, "not solved", None)
        rows.append((title, answer.variables[side], *outcome))
    layout = {"yaxis": {"visible": False, "range": [0, 1.25]}, "margin": {"l": 4}, "bargap": 0.12}
    chart("ground-and-lifted", bars, height=0.48, layout=layout)
    header = ["LP", "Unknowns", "Sent to the solver", "Value", "Solver's time"]
    shown = len(header) - 1 if answer.of_model else len(header)  # a model's times are in Hierarchy and Scale
    table("sizes", header[:shown], [row[:shown] for row in rows], height=0.4, topics=["ground", "lifted"])
