"""The view that plays belief propagation and MPLP on both graphs."""

from collections.abc import Iterator

from liftlab.core.lifting.messages.passing import Algorithm
from liftlab.explorer.labs.lifting import fields, pictures
from liftlab.explorer.labs.lifting.fields import ITERATION
from liftlab.explorer.labs.lifting.work import passing
from liftlab.explorer.labs.lifting.work.belief_pictures import Followed
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import toggle
from liftlab.explorer.views.formula import formula, term, tex_class, tex_number, tex_text
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import GROUND, LIFTED, class_topic
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import ROWS_SHOWN, Swatch, table
from liftlab.explorer.views.text import Tile, note, number, seconds, tiles

MESSAGES_WRITTEN = 4
_CAPTION = "All factors of one class send the same message, so the lifted graph sends it once, and counts it."


def result(spec: ModelSpec, shape: Outline, algorithm: Algorithm) -> passing.Passed:
    method, ground_too = fields.method(shape, "messages"), 0 in shape.quick or fields.GROUND_TOO.value
    return compute(passing.passed, spec, algorithm, method, fields.ITERATIONS.value, fields.damping(), ground_too)


def show(spec: ModelSpec, shape: Outline) -> None:
    found = result(spec, shape, fields.ALGORITHM.value)
    drawn, name = found.pictures, "BP" if found.lifted.bound is None else "MPLP"
    if drawn.followed:
        formula("belief", _belief(drawn.followed, name), follows=ITERATION)
    ground_place, lifted_place = pictures.places(drawn.pair)
    with ground_place:
        pictures.ground_picture("beliefs", drawn.pair, drawn.ground, ITERATION)
    with lifted_place:
        pictures.lifted_picture("lifted-beliefs", drawn.pair, drawn.pair.lifted, drawn.lifted, ITERATION)
    meaning = "BP's belief" if name == "BP" else "MPLP's max-marginal"
    marks = [Mark("dial", f"ring and number: {meaning} in {'true' if drawn.is_binary else 'the likeliest state'}")]
    legend("legend", [*marks, Mark("square", "a factor"), Mark("diamond", "observed")])
    player(ITERATION, [f"Iteration {step:,}" for step in found.played], [_CAPTION] * len(found.played), seconds=0.25)
    left, right = columns(11, 9)
    with left:
        tiles(_tiles(found))
        _table(found.beliefs, name)
    with right:
        _charts(found)
        note(_story(found), "quiet")
        if 0 not in shape.quick:
            toggle("Run on the ground model too", fields.GROUND_TOO)


def _belief(followed: Followed, algorithm: str) -> list[str]:
    """One class's belief as the product of what it hears, with its value at each step."""
    own = tex_class(followed.index)
    heard = [
        term(class_topic(factors), _power(rf"m_{{{tex_class(factors)}}}", times))
        for factors, times in followed.heard[:MESSAGES_WRITTEN]
    ]
    product = r" \cdot ".join([r"\phi", *heard, *([r"\ldots"] if followed.heard[MESSAGES_WRITTEN:] else [])])
    exact = "" if followed.exact is None else rf"\qquad \text{{exact: }} {tex_number(followed.exact)}"
    event = term(class_topic(followed.index), tex_text(followed.event))
    return [
        rf"b_{{{own}}} \propto {product} \qquad \text{{{algorithm}: }} b({event}) = {tex_number(value)} {exact}"
        for value in followed.values
    ]


def _power(base: str, times: int) -> str:
    return f"({base})^{{{tex_number(times)}}}" if times > 1 else base


def _tiles(found: passing.Passed) -> list[Tile]:
    lifted, beliefs = found.lifted, found.beliefs
    if lifted.bound is not None:
        verdict = Tile("Upper bound", lifted.bound, "on the best score")
    elif beliefs.exact is None:
        verdict = Tile("BP's error", None, "too large to check")
    else:
        verdict = Tile("BP's error", round(float(beliefs.errors.max()), passing.DIGITS), "at most, at the end")
    return [
        Tile("Messages", lifted.messages, f"for {found.ground_messages:,} ground"),
        Tile("Iterations", lifted.iterations, "converged" if lifted.converged else "did not converge"),
        verdict,
    ]


def _story(found: passing.Passed) -> str:
    lifted, ground = found.lifted, found.ground
    times = f"The iterations took {seconds(lifted.solver_seconds)} lifted"
    if ground:
        times += f" and {seconds(ground.solver_seconds)} ground, and the beliefs differ by {found.difference:.1g}"
    score = "breaks a hard constraint" if found.score is None else f"scores {number(found.score)}"
    ln_z = "" if found.beliefs.ln_z is None else f" The exact ln Z is {number(found.beliefs.ln_z)}."
    return f"{times}. The damping is {number(found.damping)}. The assignment read from the beliefs {score}.{ln_z}"


def _table(beliefs: passing.BeliefTable, algorithm: str) -> None:
    """One variable of each class on the screen, and all of them in the download."""
    names, classes = beliefs.model.names, beliefs.classes
    titles = [algorithm] if beliefs.exact is None else [algorithm, "Exact", "Error"]
    binary = (beliefs.model.states == 2).all() and not beliefs.model.state_names
    variables = beliefs.worst_of_each_class()
    rows = [
        [Swatch(int(classes[at])), f"{names[at]} = {state}", *(round(value, passing.DIGITS) + 0.0 for value in numbers)]
        for at, state, numbers in beliefs.entries(variables[:ROWS_SHOWN])
        if not binary or state == "1"
    ]

    def whole() -> Iterator[list[object]]:
        yield ["Variable", "Class", "State", *titles]
        for at, state, numbers in beliefs.entries(range(len(names))):
            yield [names[at], Swatch(int(classes[at])), state, *numbers]

    total = len(variables) if binary else int(beliefs.model.states[variables].sum())
    table("marginals", ["Class", "At the end", *titles], rows, height=0.7, total=total, whole=whole)


def _charts(found: passing.Passed) -> None:
    runs = [("Ground", found.ground, GROUND), ("Lifted", found.lifted, LIFTED)]
    plots = {"convergence": "largest change"} | ({} if found.lifted.bound is None else {"bound": "upper bound"})
    for place, (key, title) in zip(columns(*[1] * len(plots)), plots.items(), strict=True):
        series = [
            Series(name, run.plotted, run.bounds if key == "bound" else run.changes, colour=colour)
            for name, run, colour in runs
            if run
        ]
        with place:
            chart(
                key,
                series,
                follows=ITERATION,
                cursor=found.played,
                x_title="iteration",
                y_title=title,
                log_y=key != "bound",
                height=0.6,
            )
