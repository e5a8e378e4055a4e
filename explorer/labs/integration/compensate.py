"""The view that plays ReCoIn's marginals and weights, beside what each cut costs."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from streamlit.delta_generator import DeltaGenerator

from liftlab.core.integration.analysis.comparison import checked, z_of
from liftlab.core.integration.answer import STATUSES, Integral
from liftlab.core.integration.marginals import Marginal
from liftlab.explorer.labs.integration import fields, marginals, options
from liftlab.explorer.labs.integration.cutting import can_move, leaves_loop, move_threshold, say_if_split, toggle_edge
from liftlab.explorer.labs.integration.fields import CUT, FOCUS, ITERATION
from liftlab.explorer.labs.integration.pictures import Relaxed, Shown, density, offer_loop
from liftlab.explorer.labs.integration.work import estimates
from liftlab.explorer.labs.integration.work.estimates import Compensation
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.graph import graph_view
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.player import player
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note

ROW = 0.47
"""The share of the stage that each row of pictures takes."""


def result(shown: Shown) -> Compensation | None:
    other = shown.focus[0] if shown.focus else None
    return compute(estimates.compensation, shown.source, shown.options(), CUT.value, other)


def ranking(found: Compensation) -> list[int]:
    """The removed edges, the costliest first: by the change in a marginal, then by that in ln Z."""
    return sorted(
        range(len(found.costs)), key=lambda at: (-round(found.costs[at].marginal, 4), -abs(found.costs[at].ln_z))
    )


def show(shown: Shown, controls: DeltaGenerator) -> None:
    with controls:
        options.recoin()
    if leaves_loop(shown, "loop-left", 0.96):
        return
    found = result(shown)
    if not found:
        offer_loop()
        return
    check = marginals.check(shown)
    truth = marginals.of(shown, check, tuple(found.marginals))
    left, *right = columns(1, 1, 1)
    with left:
        _graph(shown, found)
        _costs(found)
    for column, name, plot in zip(right, found.marginals, (_weights, _mismatches), strict=True):
        with column:
            _marginal(shown, found, name, truth)
            plot(found)
    labels = [f"Iteration {index}" for index in range(len(found.mismatches))]
    player(ITERATION, [*labels, "Result"], _captions(found, check), seconds=0.35)
    if found.status != "converged":
        note(f"ReCoIn stopped after {len(labels) - 1} iterations: {STATUSES[found.status]}.", "warning")


def _captions(found: Compensation, check: Integral | None) -> list[str]:
    estimates = [checked(z_of(fields.RULE.value, ln_z), check) for ln_z in found.ln_z]
    captions = [
        f"A variable and its copy differ in the probability below a threshold by up to {mismatch:.2g}. {estimate}"
        for mismatch, estimate in zip(found.mismatches, estimates, strict=False)
    ]
    captions[0] = f"No compensation yet. {captions[0]} Drag a threshold, or click a node to see its marginal."
    end = "Each edge was then put back in turn." if found.costs else "The original rule leaves Z uncorrected."
    outcome = f"{STATUSES[found.status]}, and the mismatch left is {found.mismatches[-1]:.2g}"
    return [*captions, f"ReCoIn has stopped: {outcome}. {end} {estimates[-1]}"]


def _graph(shown: Shown, found: Compensation) -> None:
    graph, names = Relaxed(shown.outline, found.cuts, found.copies), shown.outline.names

    def choose(node: int) -> None:
        if node < len(names):
            FOCUS.set((names[node],))
        else:
            CUT.set(found.cuts[node - len(names)])

    ringed = [shown.outline.numbers[name] for name in found.marginals]
    frame = replace(graph.copied(tied=False), ringed=ringed)
    graph_view("compensation", graph.scene([frame]), height=0.58, on_node=choose, on_edge=partial(toggle_edge, graph))
    say_if_split(graph)


def _costs(found: Compensation) -> None:
    """What recovering each edge changes. The poster's rule recovers none."""
    order = ranking(found) or list(range(len(found.cuts)))
    costs = [[round(shift, 4), round(ln_z, 4)] for ln_z, shift in found.costs] or [[]] * len(order)
    table(
        "removed-edges",
        ["Cut", *(["Error in a marginal", "Error in ln\N{NO-BREAK SPACE}Z"] if found.costs else [])],
        [(" – ".join(found.cuts[at]), *costs[at]) for at in order],
        selected=[order.index(found.cuts.index(found.literals.cut))],
        on_row=lambda row: CUT.set(found.cuts[order[row]]),
        height=0.27,
    )


def _marginal(shown: Shown, found: Compensation, name: str, truth: Mapping[str, Marginal]) -> None:
    is_boolean, is_copied = name in shown.outline.booleans, name == found.literals.cut.copied
    by_iteration, thresholds = found.marginals[name], found.literals.thresholds
    movable = is_copied and can_move(found.literals, shown)
    chart(
        "copied-marginal" if is_copied else "other-marginal",
        marginals.reference(name, truth),
        frames=[[density("ReCoIn", marginal, is_boolean)] for marginal in by_iteration],
        follows=ITERATION,
        title=f"Marginal of {name}" + ", and thresholds" * bool(movable),
        height=ROW,
        handles=thresholds if movable else (),
        on_handle=partial(move_threshold, found.literals),
    )


def _weights(found: Compensation) -> None:
    literals, steps = found.literals, range(len(found.mismatches))
    series = [
        Series(
            text + " on the copy" * side, steps, literals.thetas[:, side, k], colour=k, dashed=side > 0, legend=False
        )
        for k, text in enumerate(literals.texts)
        for side in (0, 1)
    ]
    title = "Log weights (dashed: copy)"
    chart("weights", series, follows=ITERATION, cursor=steps, title=title, x_title="iteration", height=ROW)


def _mismatches(found: Compensation) -> None:
    literals, steps = found.literals, range(len(found.mismatches))
    series = [
        Series(text, steps, np.maximum(literals.mismatches[:, k], 1e-7), legend=False)
        for k, text in enumerate(literals.texts)
    ]
    title = "Gap at each threshold"
    chart(
        "mismatches",
        series,
        follows=ITERATION,
        cursor=steps,
        title=title,
        x_title="iteration",
        log_y=True,
        height=ROW,
        layout={"yaxis": {"dtick": 1}},
    )
