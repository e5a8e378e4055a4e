"""The view of Fig. 1: every rung, lifted and ground, in one table and one chart."""

import math
from dataclasses import dataclass

from liftlab.core.errors import LiftlabError
from liftlab.core.lifting.messages.passing import Algorithm
from liftlab.core.lifting.relaxations.table import Level, listing, loosest_first
from liftlab.explorer.labs.lifting import fields, messages, solve
from liftlab.explorer.labs.lifting.canvas import LETTERS, explain
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.formula import formula, term
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.palette import GROUND, LIFTED
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note

HEADER = (
    "Relaxation",
    "Classes by",
    "Ground size",
    "Lifted size",
    "Sent to the solver",
    "Ground bound",
    "Lifted bound",
    "Best assignment",
    "Ground ms",
    "Lifted ms",
    "In all, ms",
)
_SETS = {0: "pairs", 1: "triples"}


@dataclass(frozen=True)
class Rung:
    key: Level
    partition: str = ""
    sizes: tuple[int | None, int | None] = None, None
    values: tuple[float | str | None, float | str | None] = None, None
    score: float | None = None
    times: tuple[float | None, ...] = None, None, None
    """Each pair is the ground figure and then the lifted one. The third time is all that the lifted run took."""
    refusal: str = ""
    solved_for: tuple[int | None, int | None] = None, None
    """The variables that the solver was given, which its times belong to."""

    @property
    def title(self) -> str:
        return str(self.key).upper() if self.key in fields.ALGORITHM.options else listing(self.key).title

    @property
    def topic(self) -> str:
        return f"relaxation:{self.key}"

    @property
    def row(self) -> list[object]:
        times = (None if time is None else float(f"{1000 * time:.3g}") for time in self.times)
        solved_for = " / ".join("–" if count is None else f"{count:,}" for count in self.solved_for)
        part = solved_for if any(self.solved_for) else None
        return [self.title, self.partition, *self.sizes, part, *self.values, self.score, *times]


def rungs(spec: ModelSpec, shape: Outline) -> list[Rung]:
    """From the loosest to the tightest. A rung that may take long is solved only while it is the chosen level."""
    numbers = [level for level in fields.levels(shape) if isinstance(level, int)]
    levels = loosest_first([*range(numbers[-1] + 1), *shape.named_levels])
    passed = [_messages(spec, shape, algorithm) for algorithm in fields.ALGORITHM.options]
    return passed + [_level(spec, shape, level) for level in levels]


def _messages(spec: ModelSpec, shape: Outline, algorithm: Algorithm) -> Rung:
    try:
        found = messages.result(spec, shape, algorithm)
    except LiftlabError as error:
        return Rung(algorithm, values=(None, "refused"), refusal=str(error))
    ground, lifted = found.ground, found.lifted
    values = ground.bound if ground else "not run", lifted.bound
    times = ground.solver_seconds if ground else None, lifted.solver_seconds, lifted.seconds
    return Rung(algorithm, found.partition, (found.ground_messages, lifted.messages), values, found.score, times)


def _level(spec: ModelSpec, shape: Outline, level: Level) -> Rung:
    chosen = level == fields.level(shape)
    if not (chosen or level == 0 or level in shape.quick):
        return Rung(level, values=(None, "click to solve"))
    try:
        lifted = solve.lifted(spec, shape, level).answer
    except LiftlabError as error:
        return Rung(level, values=(None, "refused"), refusal=str(error))
    ground, refusal = None, ""
    if solve.ground_is_quick(shape, level, lifted) or (chosen and fields.GROUND_TOO.value):
        try:
            ground = solve.ground(spec, shape, level)
        except LiftlabError as error:
            refusal = str(error)
    times = ground.solver_seconds if ground else None, lifted.solver_seconds, lifted.seconds
    values = ground.value if ground else "refused" if refusal else "click to solve", lifted.value
    solved_for = ground.solved_for if ground else None, lifted.solved_for
    return Rung(level, lifted.partition, lifted.variables, values, lifted.score, times, refusal, solved_for)


def show(spec: ModelSpec, shape: Outline) -> None:
    found, level = rungs(spec, shape), fields.level(shape)
    chosen = next(place for place, rung in enumerate(found) if rung.key == level)

    def choose(place: int) -> None:
        key = found[place].key
        if algorithm := next((each for each in fields.ALGORITHM.options if each == key), None):
            fields.ALGORITHM.set(algorithm)
            fields.VIEW.set("messages")
        else:
            fields.LEVEL.set(key)
            fields.forget_level()
            fields.GROUND_TOO.set(found[place].values[0] == "click to solve")

    formula("ladder", _ladder(found))
    left, right = stage(11, 9)
    with left:
        _chart(found)
    with right:
        if not found[chosen].partition:
            note(found[chosen].refusal, "error")
        else:
            solved = solve.lifted(spec, shape, level)
            solve.picture("rung", solved, shape, 0.92)
            explain(solved.sketch, LETTERS, solve.RINGS)
    rows, topics = [rung.row for rung in found], [rung.topic for rung in found]
    table("hierarchy", HEADER, rows, selected=[chosen], on_row=choose, height=1.2, topics=topics)
    note(
        "No assignment scores more than a bound, and BP gives none. A size counts the variables of the whole LP, or "
        "for BP and MPLP the messages. The solver gets only the variables that are needed (ground / lifted), and the "
        "first two times are its times on those. The last adds finding the classes, building and verifying. Click a "
        "row to see its solution.",
        "quiet",
    )
    for rung in found:
        if rung.refusal and (rung.partition or rung is not found[chosen]):
            note(f"{rung.title}: {rung.refusal}", "warning")


def _ladder(found: list[Rung]) -> str:
    """The bounds of the numbered levels that were solved, down to the best score."""
    steps = [
        term(rung.topic, solve.labelled(value, f"level {rung.key}: {_SETS.get(rung.key, f'sets of {rung.key + 2}')}"))
        for rung in found
        if isinstance(rung.key, int) and isinstance(value := rung.values[1], float)
    ]
    exact = found[-1].values[1]
    best = solve.labelled(exact, "best score") if isinstance(exact, float) else r"\text{best score}"
    return r" \;\ge\; ".join([*steps, term(found[-1].topic, best)])


def _chart(found: list[Rung]) -> None:
    """Neighbouring rungs have their labels on opposite sides, since they often have the same value.

    The last has its label above, clear of the line of the best score.
    """
    series, exact, sizes = [], found[-1].values[1], list[int]()
    for side, (name, colour) in enumerate((("Ground", GROUND), ("Lifted", LIFTED))):
        points = [
            (size, value, rung.title, "top center" if place % 2 or place == len(found) - 3 else "bottom center")
            for place, rung in enumerate(found[1:-1])
            if (size := rung.sizes[side]) and isinstance(value := rung.values[side], float)
        ]
        if points:
            x, y, titles, places = zip(*points, strict=True)
            look = {"textposition": places, "textfont": {"size": 12}}
            series.append(Series(name, x, y, "points", colour, text=titles, plotly=look))
            sizes += x
    if isinstance(exact, float) and sizes:
        series.append(Series("Best score", [min(sizes), max(sizes)], [exact] * 2, colour=-1, dashed=True))
    axes: dict[str, dict[str, object]] = {}
    if values := [value for each in series for value in each.y if value is not None]:
        room, (least, most) = 0.25 * (max(values) - min(values)) or 1, (math.log10(f(sizes)) for f in (min, max))
        axes["yaxis"] = {"range": [min(values) - room, max(values) + room]}
        axes["xaxis"] = {"range": [least - 0.1 * (most - least + 1), most + 0.1 * (most - least + 1)]}
        axes["xaxis"]["dtick"] = 1 if most - least > 1.5 else "D2"
    across = "variables of the LP, or messages of MPLP"
    chart("size-and-tightness", series, x_title=across, y_title="upper bound", log_x=True, height=1, layout=axes)
