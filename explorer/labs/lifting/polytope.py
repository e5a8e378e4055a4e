"""The polytopes of the levels, one inside the other, with an objective that can be turned."""

import math
from fractions import Fraction

import streamlit as st

from liftlab.core.errors import LiftlabError
from liftlab.core.lifting.explain.polytopes import MARGINAL, OBJECTIVE, Polytopes
from liftlab.explorer.labs.lifting.model_input import take_ising
from liftlab.explorer.labs.lifting.polytope_fields import ACROSS, TURN, UP
from liftlab.explorer.labs.lifting.solve import labelled, over
from liftlab.explorer.labs.lifting.work import polytopes as work
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import select
from liftlab.explorer.views.formula import formula, term, tex_number
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note, number

TURNS = 72
_COLOURS: dict[int | str, int] = {0: 4, 1: 1, 2: 3, 3: 5, MARGINAL: 2}
_EXAMPLES = {"Triangle": ("cycle", 3), "Pentagon": ("cycle", 5), "Clique of 7": ("complete", 7)}


def _axes(spec: ModelSpec) -> work.Axes:
    return compute(work.axes, spec, (ACROSS.value, UP.value))


def result(spec: ModelSpec, _shape: Outline) -> Polytopes:
    return compute(work.picture, spec, _axes(spec).chosen)


def show(spec: ModelSpec, shape: Outline) -> None:
    axes = _axes(spec)
    try:
        found = result(spec, shape)
    except LiftlabError:
        _choose(axes)  # other axes may have a picture
        raise
    costs = found.turned(TURNS)
    formula("polytope-bounds", [_bounds(found, cost, shape.is_model) for cost in costs], follows=TURN)
    figure, side = stage(5, 2)
    with figure:
        _draw(found, costs, shape.is_model)
        player(TURN, ["Start", *(f"+{turn * 360 // TURNS}°" for turn in range(1, TURNS))], seconds=0.12)
    with side:
        note(_meaning(found, shape.is_model))
        note(_scope(found, axes), "quiet")
        _choose(axes)
        note("Try the Ising model on these graphs:", "quiet")
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            for title, (name, n) in _EXAMPLES.items():
                st.button(title, on_click=take_ising, args=[name, {"n": n}], type="tertiary")
    rows = [
        (_title(name, shape.is_model), *each) for name, corners in found.corners.items() for each in corners.tolist()
    ]
    table("polytope-corners", ["A corner of", "x", "y"], rows, height=0.5)


def _title(name: int | str, is_model: bool) -> str:
    if not is_model:
        return "feasible region"
    return {0: "level 0 (local polytope)", MARGINAL: "marginal polytope"}.get(name, f"level {name}")


def _plainly(value: float) -> str:
    """As a fraction, if it is a simple one below 1."""
    near = Fraction(value).limit_denominator(200)
    return str(near).replace("-", "−") if abs(near - value) < 1e-9 and abs(value) < 1 else number(value)


def _draw(found: Polytopes, costs: list[tuple[float, float]], is_model: bool) -> None:
    """A level whose polygon is the marginal one is drawn as that."""
    titles = {name: _title(name, is_model) for name in found.corners if name != found.tight_level}
    topics = {name: f"polytope {name}" for name in titles}
    if found.tight_level is not None:
        titles[MARGINAL] = f"level {found.tight_level} = {titles[MARGINAL]}"
        topics[MARGINAL] += f"\npolytope {found.tight_level}"
    polygons = [
        {
            "title": titles[name],
            "topic": topics[name],
            "colour": _COLOURS[name],
            "corners": corners,
            "places": [f"({_plainly(x)}, {_plainly(y)})" for x, y in corners.tolist()],
            "best": [found.best_corner(name, cost) for cost in costs],
        }
        for name, corners in found.corners.items()
        if name in titles
    ]
    names = [
        f"{letter} = {name if len(name) < 42 else name[:40] + '…'}"
        for letter, name in zip("xy", found.axes, strict=True)
    ]
    data = {"polygons": polygons, "costs": costs, "maximise": found.maximise, "titles": names}
    mount("lifting/polytope", "polytope", {**data, "follows": channel(TURN)}, height=1)
    marks = [Mark("area", titles[name], _COLOURS[name], topic=topics[name]) for name in titles]
    legend("polytope-key", [*marks, Mark("dashed", "bound")])


def _bounds(found: Polytopes, cost: tuple[float, float], is_model: bool) -> str:
    objective = ""
    for weight, letter in zip((*cost, found.offset), ("x", "y", ""), strict=True):
        if weight:
            size = "" if abs(weight) == 1 and letter else tex_number(abs(weight))
            objective += rf"{'-' if weight < 0 else '+'} {size}\,{letter} "
    objective = objective.removeprefix("+")
    bounds, before = "", None
    for name, value in found.optima(cost).items():
        colour = _COLOURS[MARGINAL if name == found.tight_level else name]
        sign = "=" if before is None or math.isclose(before, value, rel_tol=1e-7) else ">"
        words = _short(name) if is_model else "the optimum"
        bounds += rf" \ {sign} \ {term(f'polytope {name}', labelled(value, words), colour)}"
        before = value
    sense = r"\max" if found.maximise else r"\min"
    return rf"{sense}\ {term('objective', over(objective, 'the arrow'))}{bounds}"


def _short(name: int | str) -> str:
    return "best assignment" if name == MARGINAL else f"level {name}"


def _meaning(found: Polytopes, is_model: bool) -> str:
    if not is_model:
        return "An LP looks for the point of its region that lies farthest along the arrow. Drag the arrow."
    text = "Each LP takes the point of its polygon that lies farthest along the arrow."
    if MARGINAL in found.corners:
        text += " The green one is spanned by real assignments, so a corner outside it promises too much."
    return text


def _scope(found: Polytopes, axes: work.Axes) -> str:
    if found.is_whole:
        text = "This LP lifts to two variables, so the picture is all of it. The arrow starts as its objective."
    elif found.holds_objective:
        text = f"This is a flat shadow of {axes.count:,} lifted variables. The arrow starts as the model's objective."
    else:
        text = f"This is the shadow on two of {axes.count:,} lifted variables. Other shadows may show other gaps."
    if any(name.startswith("μ") for name in axes.chosen):
        text += " μ is the probability that the named variables are all 1."
    if found.left_out:
        names = ("the marginal polytope" if name == MARGINAL else f"level {name} and above" for name in found.left_out)
        text += f" Too large to draw: {'; '.join(names)}."
    return text


def _choose(axes: work.Axes) -> None:
    if axes.count > 2:
        for label, field, chosen in zip(("Across (x)", "Up (y)"), (ACROSS, UP), axes.chosen, strict=True):
            titles = {OBJECTIVE: OBJECTIVE} | {name: f"{name} ×{size:,}" for name, size in axes.sizes.items()}
            names = [chosen, *(name for name in titles if name not in axes.chosen)]
            select(label, field, {name: titles[name] for name in names}, then=TURN.reset)


def script(spec: ModelSpec, shape: Outline) -> list[str]:
    found = result(spec, shape)
    return [
        f"picture = polytopes(model, {list(found.axes)})",
        "for name, corners in picture.corners.items():",
        "    print(name, corners.tolist())",
        f'print("optima:", picture.optima({list(found.turned(TURNS)[TURN.within(TURNS)])}))',
    ]
