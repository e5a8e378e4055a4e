"""The answer by the chosen method, and the view of every marginal."""

import streamlit as st

from liftlab.core.base.wording import counted
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.exact.story import Written
from liftlab.core.integration.marginals import Marginal
from liftlab.core.integration.recoin.options import Options
from liftlab.explorer.labs.integration import fields
from liftlab.explorer.labs.integration.pictures import BOOLEAN, REAL, Shown, density
from liftlab.explorer.labs.integration.work import estimates, exact, problems
from liftlab.explorer.views.chart import chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import select
from liftlab.explorer.views.listing import Page, Row, listing
from liftlab.explorer.views.text import note

NAMES = {"exact": "exact", "recoin": "ReCoIn", "recoin-poster": "the poster's rule", "sampling": "sampling"}
AT_ONCE = 8


def options(shown: Shown) -> Options:
    """ReCoIn's options count only where they are on the screen."""
    method = fields.METHOD.value
    return shown.options(method) if method in ("recoin", "recoin-poster") else Options(seed=fields.SEED.value)


def answer(shown: Shown) -> problems.Answer:
    return compute(problems.answer, shown.source, fields.METHOD.value, options(shown))


def of(shown: Shown, integral: Integral, names: tuple[str, ...]) -> dict[str, Marginal]:
    """By the method that gave the integral."""
    if integral.exact:
        return {name: found.marginal for name, found in compute(exact.densities, shown.source, names).items()}
    return compute(estimates.estimate, shown.source, integral.method, options(shown), {}).marginals


def plot(key: str, shown: Shown, name: str, marginal: Marginal, integral: Integral, height: float) -> None:
    is_boolean = name in shown.outline.booleans
    series = density(name, marginal, is_boolean, BOOLEAN if is_boolean else REAL, filled=True)
    title = f"{'Marginal' if integral.exact else 'Estimated marginal'} of {name}"
    chart(key, [series], title=title, height=height, layout={"yaxis": {"rangemode": "tozero"}})


def formula_page(title: str, formula: Written, pieces: int) -> Page:
    return Page(title, [Row(*row) for row in formula] or [Row("everywhere", "0")], max(0, pieces - len(formula)))


def choose_variable(shown: Shown) -> str:
    names: dict[tuple[str, ...], str] = {(name,): name for name in shown.outline.names}
    return select("Variable", fields.FOCUS, names)[0]


def show(shown: Shown) -> None:
    integral, names = answer(shown).integral, shown.outline.names
    if not names:
        note("This problem has no variables.", "quiet")
        return
    with st.sidebar:
        chosen = choose_variable(shown)
    start = names.index(chosen) // AT_ONCE * AT_ONCE
    some = tuple(names[start : start + AT_ONCE])
    found, across = of(shown, integral, some), len(some) if len(some) <= 4 else (len(some) + 1) // 2
    for first in range(0, len(some), across):
        for place, (column, name) in enumerate(zip(st.columns(across), some[first:], strict=False), first):
            with column:
                plot(f"marginal-{place}", shown, name, found[name], integral, 0.36 if len(some) > 4 else 0.72)
    if integral.exact:
        exactly = compute(exact.densities, shown.source, some)[chosen]
        title = f"The marginal of {chosen}, exactly: {counted(exactly.pieces, 'piece')}"
        listing("formula", [formula_page(title, exactly.formula, exactly.pieces)], height=0.37)
    if len(some) < len(names):
        note(f"Variables {start + 1} to {start + len(some)} of {len(names):,}. Choose another in the sidebar.", "quiet")
    if not integral.exact or not integral.density:
        note(" ".join(integral.remarks()), "quiet")
