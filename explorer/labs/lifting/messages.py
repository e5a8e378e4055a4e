"""The view that plays belief propagation and MPLP."""

import streamlit as st

from liftlab.core.lifting.messages.passing import Algorithm
from liftlab.explorer.labs.lifting import fields
from liftlab.explorer.labs.lifting.canvas import canvas, legend
from liftlab.explorer.labs.lifting.fields import ITERATION
from liftlab.explorer.labs.lifting.solve import GROUND, LIFTED
from liftlab.explorer.labs.lifting.work import passing
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, Outline
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import toggle
from liftlab.explorer.views.player import player
from liftlab.explorer.views.text import Tile, note, number, seconds, tiles


def result(spec: ModelSpec, shape: Outline, algorithm: Algorithm) -> passing.Passed:
    method, ground_too = fields.method(shape, "messages"), 0 in shape.quick or fields.GROUND_TOO.value
    return compute(passing.passed, spec, algorithm, method, fields.ITERATIONS.value, fields.damping(), ground_too)


def show(spec: ModelSpec, shape: Outline) -> None:
    found = result(spec, shape, fields.ALGORITHM.value)
    lifted, ground = found.lifted, found.ground
    left, right = st.columns([11, 9])
    with left:
        canvas("beliefs", found.sketch, found.looks, follows=ITERATION, height=0.86)
        player(ITERATION, [f"Iteration {step:,}" for step in found.played], seconds=0.25)
        legend(found.sketch, "Dials show beliefs." if lifted.bound is None else "Dials show max-marginals.")
    with right:
        difference = None if found.difference is None else float(f"{found.difference:.1e}")
        tiles(
            [
                Tile("Messages", lifted.messages, f"for {found.ground_messages:,} ground"),
                Tile("Iterations", lifted.iterations, "converged" if lifted.converged else "did not converge"),
                Tile("Off the ground run", difference, "in any belief" if ground else "not run"),
            ]
        )
        _charts(found)
        times = f"The iterations took {seconds(lifted.solver_seconds)} lifted"
        times += f", and {seconds(ground.solver_seconds)} ground." if ground else "."
        score = "breaks a hard constraint" if found.score is None else f"scores {number(found.score)}"
        bound = "" if lifted.bound is None else f", against the bound {number(lifted.bound)}"
        note(f"{times} The damping is {number(found.damping)}. The decoded assignment {score}{bound}.", "quiet")
        if 0 not in shape.quick:
            toggle("Run on the ground model too", fields.GROUND_TOO)


def _charts(found: passing.Passed) -> None:
    runs = [("Ground", found.ground, GROUND), ("Lifted", found.lifted, LIFTED)]
    plots = {"convergence": "largest change"} | ({} if found.lifted.bound is None else {"bound": "upper bound"})
    for key, title in plots.items():
        series = [
            Series(
                name,
                run.plotted,
                run.bounds if key == "bound" else run.changes,
                colour=colour,
                dashed=colour == LIFTED and found.ground is not None,
            )
            for name, run, colour in runs
            if run
        ]
        chart(
            key,
            series,
            follows=ITERATION,
            cursor=found.played,
            x_title="iteration",
            y_title=title,
            log_y=key != "bound",
            height=0.76 / len(plots),
        )
