"""The view that sets no compensation, both rules and sampling beside the exact answer."""

from dataclasses import replace

from streamlit.delta_generator import DeltaGenerator

from liftlab.core.errors import LimitError
from liftlab.core.integration.analysis.comparison import (
    CORRECTED,
    NONE,
    POSTER,
    SAMPLING,
    Contest,
    contestants,
    of_sampling,
)
from liftlab.core.integration.answer import STATUSES
from liftlab.core.integration.quantity import Quantity, ln
from liftlab.explorer.labs.integration import fields, options
from liftlab.explorer.labs.integration.cutting import leaves_loop
from liftlab.explorer.labs.integration.marginals import choose_variable, request
from liftlab.explorer.labs.integration.pictures import Shown, density, offer_exact, offer_loop
from liftlab.explorer.labs.integration.relax import result
from liftlab.explorer.labs.integration.work import estimates, problems
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.layout import columns, stage
from liftlab.explorer.views.palette import GREY
from liftlab.explorer.views.table import table
from liftlab.explorer.views.text import note

COLOURS = {NONE: 3, POSTER: 1, CORRECTED: 0, SAMPLING: 2}
RULES = {POSTER: fields.RULE.options[1], CORRECTED: fields.RULE.options[0]}
SMALLEST_ERROR = 1e-7


def contest(shown: Shown) -> Contest:
    source = shown.source
    truth = compute(estimates.truth, source, tuple(shown.outline.names), fields.METHOD.value == "exact")
    runs = contestants(shown.options())
    found = {label: compute(estimates.estimate, source, run, truth.levels) for label, run in runs.items()}
    try:
        sampled = compute(problems.answer, source, request(shown, "sampling")).integral
    except LimitError as refusal:
        return Contest(truth, found, str(refusal))
    return Contest(truth, {**found, SAMPLING: of_sampling(sampled, truth.levels)})


def show(shown: Shown, controls: DeltaGenerator) -> None:
    with controls:
        options.recoin(with_rule=False)
    if leaves_loop(shown, "loop-left", 0.96):
        return
    if not result(shown).cuts:
        offer_loop()
        return
    with controls:
        name = choose_variable(shown)
    found = contest(shown)
    truth = found.truth
    left, right = stage(4, 5)
    with left:
        _marginals(found, name, name in shown.outline.booleans)
    with right:
        _table(found)
    by_k = {
        label: compute(
            estimates.against_k, shown.source, replace(shown.options(rule), literals=0, thresholds={}), truth.levels
        )
        for label, rule in RULES.items()
    }
    places = columns(1, 1, 1)
    with places[-1 if truth.marginals else 0]:
        _z(found, {label: [ln_z for ln_z, _ in runs] for label, runs in by_k.items()})
    if truth.marginals:
        with places[0]:
            _by_iteration(found)
        with places[1]:
            _by_k(found, {label: [error or 0 for _, error in runs] for label, runs in by_k.items()})
        note("The error is the largest gap in Pr(X ≤ b) over 41 levels b, averaged over the variables.", "quiet")
    _remarks(found, len(shown.outline.names))


def _remarks(found: Contest, variables: int) -> None:
    for label in RULES:
        if (status := found.estimates[label].status) != "converged":
            note(f"The {label}: {STATUSES[status]}.", "warning")
    if found.refusal:
        note(found.refusal, "quiet")
    if (known := len(found.truth.marginals)) < variables:
        errors = f"The errors are over the first {known:,} of {variables:,} variables" if known else "No error is shown"
        offer_exact(f"{errors}: the exact marginals are costly here.")


def _marginals(found: Contest, name: str, is_boolean: bool) -> None:
    exact = found.truth.marginals.get(name)
    series = [density("exact", exact, is_boolean, GREY, filled=True)] if exact else []
    for label, estimate in found.estimates.items():
        series.append(
            replace(density(label, estimate.marginals[name], is_boolean, COLOURS[label]), dashed=label == NONE)
        )
    layout = {"margin": {"t": 30}, "legend": {"y": -0.12, "yanchor": "top", "font": {"size": 11}}}
    chart("marginals", series, title=f"Marginal of {name}", height=0.66, layout=layout)


def _table(found: Contest) -> None:
    def cell(quantity: Quantity | None) -> str:
        return quantity.text(0).removeprefix("≈ " if quantity.fraction else "") if quantity else "–"

    truth = found.truth
    rows = [("exact", cell(truth.z), cell(truth.query), "")] if truth.z else []
    for label, each in found.estimates.items():
        rows.append((label, cell(each.z), cell(each.query), "–" if each.error is None else f"{each.error:.2g}"))
    table("comparison", ["Method", "Z", "Pr(first query)", "Error"], rows, height=0.6)
    verdicts = [f"{label.capitalize()}: {found.verdict(label)}." for label in (CORRECTED, POSTER)]
    note(" ".join(verdicts), "quiet" if found.verdict(CORRECTED) == "agrees" else "warning")


def _level(label: str, x: list[int], value: float, colour: int) -> Series:
    return Series(label, [x[0], x[-1]], [value] * 2, colour=colour, dashed=True, legend=False)


def _errors(key: str, title: str, series: list[Series], found: Contest, axis: dict[str, object]) -> None:
    """With the methods that neither iterate nor have a K as level lines."""
    span = [min(int(each.x[0]) for each in series), max(int(each.x[-1]) for each in series)]
    levels = [
        _level(label, span, max(each.error or 0, SMALLEST_ERROR), COLOURS[label])
        for label, each in found.estimates.items()
        if label not in RULES
    ]
    values = [float(value or SMALLEST_ERROR) for each in levels + series for value in each.y]
    ticks = {"dtick": 1} if max(values) > 100 * min(values) else {"dtick": "D2", "tickformat": "~g"}
    chart(key, levels + series, title=title, log_y=True, height=0.42, layout={"xaxis": axis, "yaxis": ticks})


def _by_iteration(found: Contest) -> None:
    series = []
    for label in RULES:
        each = found.estimates[label]
        errors = [max(error, SMALLEST_ERROR) for error in each.errors_by_iteration]
        series.append(Series(label, range(len(errors)), errors, colour=COLOURS[label], legend=False))
    each = found.estimates[CORRECTED]
    end, final = [len(each.errors_by_iteration) - 1], [max(each.error or 0, SMALLEST_ERROR)]
    place = {"textposition": "top left"}
    series.append(
        Series("recovered", end, final, "points", COLOURS[CORRECTED], text=["corrected"], legend=False, plotly=place)
    )
    _errors("error-by-iteration", "Error by iteration", series, found, {})


def _lines(values: dict[str, list[float]]) -> list[Series]:
    return [
        Series(label, estimates.SIZES, each, "line+points", COLOURS[label], legend=False)
        for label, each in values.items()
    ]


_K_AXIS: dict[str, object] = {"type": "log", "tickvals": estimates.SIZES}


def _by_k(found: Contest, errors: dict[str, list[float]]) -> None:
    floored = {label: [max(error, SMALLEST_ERROR) for error in each] for label, each in errors.items()}
    _errors("error-by-k", "Error by thresholds", _lines(floored), found, _K_AXIS)


def _z(found: Contest, ln_z: dict[str, list[float]]) -> None:
    span = list(estimates.SIZES)
    levels = [] if found.truth.ln_z is None else [_level("exact", span, found.truth.ln_z, GREY)]
    for label, each in found.estimates.items():
        if label not in RULES and each.ln_z is not None:
            top = ln(each.z.ends[1]) if each.z and each.z.ends else None
            spread = () if top is None else [top - each.ln_z] * 2
            levels.append(replace(_level(label, span, each.ln_z, COLOURS[label]), error=spread))
    rest = [*ln_z[CORRECTED], *(float(level.y[0] or 0) for level in levels)]
    far = all(not min(rest) - 1 < value < max(rest) + 1 for value in ln_z[POSTER])
    chart(
        "z-by-k",
        levels + _lines({CORRECTED: ln_z[CORRECTED]} if far else ln_z),
        title="ln Z by thresholds",
        x_title=f"{POSTER}: {ln_z[POSTER][-1]:.3g}, off the scale" * far,
        height=0.42,
        layout={"xaxis": _K_AXIS},
    )
