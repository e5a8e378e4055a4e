"""The opening view: the ground factor graph folds into the lifted one."""

from collections.abc import Callable, Sequence

from liftlab.core.base.wording import counted
from liftlab.core.lp.program import Size
from liftlab.explorer.labs.lifting import fields, pictures, rules, solve
from liftlab.explorer.labs.lifting.fields import CLICKED, STAGE
from liftlab.explorer.labs.lifting.work import folding
from liftlab.explorer.labs.lifting.work.folding import Click, Folded
from liftlab.explorer.labs.lifting.work.graph_pair import ROOMY
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline, typed_rules
from liftlab.explorer.labs.lifting.work.sketch import Look
from liftlab.explorer.labs.lifting.work.solving import Answer
from liftlab.explorer.views.compute import compute, deferred
from liftlab.explorer.views.formula import formula, term, tex_class, tex_number, tex_text
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import GROUND, LIFTED
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import Swatch, table
from liftlab.explorer.views.text import Tile, note, number, tiles


def show(spec: ModelSpec, shape: Outline) -> None:
    level = fields.level(shape)
    found = compute(folding.folded, spec, level, fields.method(shape, level))
    answer, pair = found.answer, found.pair
    ground = solve.ground(spec, shape, level) if solve.ground_is_quick(shape, level, answer) else None
    formula("both-lps", _both_programs(answer, ground, found.terms))
    if not answer.exact:
        note(_unknowns(found, shape), "quiet")
    ground_place, lifted_place = pictures.places(pair)
    with ground_place:
        if pair.ground:
            looks = [Look(classes=stage.classes) for stage in found.stages]
            pictures.ground_picture("lifting", pair, looks, STAGE, on_node=_observer(found.ground_clicks))
        else:
            _not_ground(found, shape)
    with lifted_place:
        rounds = [stage.recipes for stage in found.stages] if len(found.looks) > 1 else []
        on_node = _observer([*found.lifted_clicks, *found.ground_clicks])
        pictures.lifted_picture("lifted", pair, found.moving, found.looks, STAGE, rounds, on_node=on_node)
    legend("legend", _marks(found, shape))
    if found.stages:
        player(STAGE, [stage.label for stage in found.stages], _captions(found, shape), seconds=1.4)
    for drawn in (pair.ground, pair.lifted):
        if drawn and drawn.legend:
            note(drawn.legend, "quiet")
    _details(spec, found, deferred(folding.class_table, spec, level, fields.method(shape, level)))


def _both_programs(lifted: Answer, ground: Answer | None, terms: Sequence[tuple[float, int]]) -> str:
    """The ground LP shows a value only if it was solved."""
    if lifted.exact:
        return rf"\text{{best score}} = \max_x \operatorname{{score}}(x) {_outcome(lifted)}"
    sense = r"\max" if lifted.maximise else r"\min"
    left = _with_size(rf"{sense}\; c^\top x {_outcome(ground) if ground else ''}", "ground LP", lifted.ground)
    right = _with_size(rf"{sense}\; {_lifted_objective(terms)} {_outcome(lifted)}", "lifted LP", lifted.lifted)
    tie = r"\xrightarrow{\text{ alike } x_i \text{ share one } r\ }"
    purpose = r"\text{best score} \le" if lifted.of_model else ""
    return rf"{purpose} {term('ground', left, GROUND)} \quad {tie} \quad {term('lifted', right, LIFTED)}"


def _unknowns(found: Folded, shape: Outline) -> str:
    """What the formula counts, and how the first of its weights comes about."""
    sizes = {index: size for index, size, _ in found.classes}
    terms = [(weight, sizes[index]) for weight, index in found.terms if sizes.get(index, 0) > 1]
    if not (shape.is_model and terms):
        return "The ground LP has every unknown. In the lifted one, each class of them shares one."
    weight, size = terms[0]
    return (
        "The ground LP has an unknown for each variable and each factor. A lifted class shares one, and adds its "
        f"weights: {number(weight)} = {size:,} × {number(weight / size)}."
    )


def _outcome(answer: Answer) -> str:
    return tex_text(f" is {answer.status}") if answer.objective is None else f"= {tex_number(answer.objective)}"


def _with_size(program: str, name: str, size: Size | None) -> str:
    return solve.over(program, f"{name}: {counted(size.variables, 'unknown')}" if size else name)


def _lifted_objective(terms: Sequence[tuple[float, int]]) -> str:
    """A term of no class is the constant."""
    written = [
        f"{'-' if weight < 0 else '+'} {tex_number(abs(weight))}"
        + (rf"\, r_{{{tex_class(index)}}}" if index >= 0 else "")
        for weight, index in terms
    ]
    return f"({' '.join(written).removeprefix('+')})" if terms else r"c^\top B r"


def _observer(clicks: Sequence[Click | None]) -> Callable[[int], None]:
    def observe(node: int) -> None:
        if click := clicks[node]:
            name, state = click
            others = {other: value for other, value in CLICKED.value.items() if other != name}
            CLICKED.set(others if state is None else others | {name: state})
            STAGE.reset()

    return observe


def _marks(found: Folded, shape: Outline) -> list[Mark]:
    marks = [Mark("node", "a variable")]
    if shape.is_model:
        marks += [Mark("square", "a factor: scores its variables"), Mark("diamond", "observed")]
    else:
        marks.append(Mark("square", "a constraint"))
    marks.append(Mark("classes", "same letter: alike"))
    if any(found.pair.multiplicities) and found.class_count <= ROOMY:
        marks.append(Mark("line", f"number: {'factors' if shape.is_model else 'constraints'} per variable"))
    return marks


def _captions(found: Folded, shape: Outline) -> list[str]:
    *passing, last = (stage.caption for stage in found.stages)
    invitation = " Click a variable to observe it." if shape.is_model else ""
    return [*passing, f"{last} Play shows how.{invitation}"]


def _not_ground(found: Folded, shape: Outline) -> None:
    note("Ground: not built", "heading")
    note(
        f"The network has {shape.summary}, too many to draw. People or things that no rule and no fact tells "
        "apart are interchangeable, so a few of each kind were ground, and counted for all."
    )
    others = "need a smaller domain" if shape.huge else "ground it in full, which takes a while"
    note(
        "The picture has the classes of colour passing, less the observed atoms. Click a class to observe one of its "
        f"members. The views that show every ground variable {others}.",
        "quiet",
    )


def _details(spec: ModelSpec, found: Folded, every_class: Callable[[], list[tuple[object, ...]]]) -> None:
    answer = found.answer
    left, right = columns(11, 9)
    with left:
        tiles([*solve.outcome_tiles(answer), Tile("Classes of variables", answer.classes, f"by {answer.partition}")])
        for sentence in answer.notes:
            note(sentence, "quiet" if answer.status == "optimal" else "warning")
        if not answer.exact:
            sizes = zip(("Ground", "Lifted"), answer.variables, answer.constraints, strict=True)
            table("lp-sizes", ["LP", "Unknowns", "Constraints"], list(sizes), topics=["ground", "lifted"])
        if weighted := rules.weighted(spec, compute(typed_rules, spec)):
            table("rules", ["Weight", "Rule"], weighted)
    with right:
        rows = [(Swatch(index), size, first) for index, size, first in found.classes]
        header = ["Last classes", "Members", "The first of them"]
        table("classes", header, rows, height=0.9, total=found.class_count, whole=every_class)
