"""Why lifting is valid: two optima of a small LP average onto the plane x₁ = x₂."""

from liftlab.core.lifting.explain.polytope_averaging import Averaging, averaging
from liftlab.explorer.labs.lifting.polytope_fields import ARGUMENT, SECOND_WEIGHT
from liftlab.explorer.labs.lifting.solve import over
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import slider
from liftlab.explorer.views.formula import formula, term, tex_number
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import GROUND, LIFTED
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note, number

_STEPS = "An optimum", "Swap", "Average", "Lift"
_POINTS = "Optimum", "Swapped", "Average", "Best with x₁ = x₂"


def show() -> None:
    found = compute(averaging, SECOND_WEIGHT.value)
    places = [f"({', '.join(map(number, point))})" for point in found.points.tolist()]
    formula("averaging-rule", _formulas(found), follows=ARGUMENT)
    figure, side = stage(3, 2)
    with figure:
        data = {**vars(found), "places": places, "values": [*map(number, found.values)], "follows": channel(ARGUMENT)}
        mount("lifting/averaging", "averaging", data, height=1)
        marks = [Mark("area", "feasible points"), Mark("area", "those with x₁ = x₂", LIFTED, topic="lifted")]
        legend("averaging-key", [*marks, Mark("arrow", "the objective", topic="objective")])
        player(ARGUMENT, _STEPS, _captions(found), seconds=2.5)
    with side:
        note(
            "Lifting looks only at points where the variables of a class are equal. "
            "This LP shows why that loses nothing. Its region is the cube from 0 to 1, with x₁ + x₂ + x₃ ≤ 2."
        )
        slider("Weight of x₂", SECOND_WEIGHT, step=0.1, format="%.1f")
        note("x₁ has the weight 1. Give x₂ another, and see the plane miss the optimum.", "quiet")
        table(
            "averaging-points",
            ["Point", "(x₁, x₂, x₃)", "Objective"],
            [*zip(_POINTS, places, found.values, strict=True)],
        )


def _formulas(found: Averaging) -> list[str]:
    weight, values = float(found.cost[1]), [tex_number(value) for value in found.values]
    second = "" if weight == 1 else tex_number(weight)
    start = rf"\max\ {term('objective', f'x_1 + {second} x_2 + 2 x_3')} \ = \ "
    start += term("optimum", over(values[0], "an optimum"), GROUND)
    swapped = term("swapped", over(values[1], "swapped"), GROUND)
    average = term("lifted", over(values[2], "their average"), LIFTED)
    lifted = term("lifted", over(rf"\max\ {tex_number(1 + weight)} r + 2 x_3", "the lifted LP"), LIFTED)
    signs = ["=" if value == found.values[0] else ">" for value in found.values]
    return [
        start,
        f"{start} {signs[1]} {swapped}",
        f"{start} {signs[2]} {average} {signs[1]} {swapped}",
        rf"{start} \ {signs[3]} \ {lifted} = {values[3]}",
    ]


def _captions(found: Averaging) -> list[str]:
    first = "The solver finds a corner that is farthest along the arrow."
    if found.values[3] == found.values[0]:
        return [
            first,
            "Swapping x₁ and x₂ leaves the LP as it is, so the mirror image is optimal too.",
            "The region is convex, so the average of the two is optimal too. It has x₁ = x₂.",
            "So it is enough to search that plane: one variable r stands for both x₁ and x₂.",
        ]
    return [
        first,
        "With unequal weights, the mirror image is worse.",
        "The average has x₁ = x₂, but it is no longer optimal.",
        "The plane misses the optimum, so merging x₁ and x₂ is not valid.",
    ]


def script() -> list[str]:
    return [
        "# The objective is negated, as linear_program minimises.",
        f"program = linear_program([-1, {-SECOND_WEIGHT.value}, -2], A_ub=[[1, 1, 1]], b_ub=[2], bounds=(0, 1))",
        "best = lift(program, ground=True).values",
        "swapped = best[[1, 0, 2]]",
        "for point in (best, swapped, (best + swapped) / 2):",
        "    print(point, -program.cost @ point)",
        "verdict = check_partition(program, [[0, 1], [2]])",
        'print("best with x1 = x2:", -verdict.objective, "valid:", verdict.equitable)',
    ]
