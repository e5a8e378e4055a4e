"""The answer by the chosen method, and the view of every marginal."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from streamlit.delta_generator import DeltaGenerator

from liftlab.core.base.wording import counted
from liftlab.core.errors import LimitError
from liftlab.core.integration.answer import Integral
from liftlab.core.integration.marginals import Marginal
from liftlab.core.integration.methods.request import Request
from liftlab.core.integration.recoin.options import Options
from liftlab.explorer.labs.integration import fields, options
from liftlab.explorer.labs.integration.pictures import BOOLEAN, REAL, Shown, density
from liftlab.explorer.labs.integration.work import problems
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.compute import compute
from liftlab.explorer.views.controls import select
from liftlab.explorer.views.layout import columns
from liftlab.explorer.views.listing import Page, Row, listing
from liftlab.explorer.views.palette import GREY
from liftlab.explorer.views.text import note

NAMES = {"exact": "exact", "recoin": "ReCoIn", "recoin-poster": "the original rule", "sampling": "sampling"}
AT_ONCE = 8


def request(shown: Shown, method: str) -> Request:
    """ReCoIn's options count only where they are on the screen."""
    if method in ("recoin", "recoin-poster"):
        return Request(method, shown.options())
    return Request(method, Options(seed=fields.SEED.value))


def trusted_method() -> str:
    return "exact" if fields.METHOD.value == "exact" else "auto"


def check(shown: Shown) -> Integral | None:
    """The exact or sampled answer that stands beside ReCoIn's. It is found once, whatever ReCoIn's options."""
    try:
        return compute(problems.answer, shown.source, request(shown, trusted_method())).integral
    except LimitError:
        return None


def answer(shown: Shown, method: str | None = None) -> problems.Answer:
    asked = request(shown, method or fields.METHOD.value)
    if asked.method in fields.RULE.options:
        asked = replace(asked, check=check(shown))
    return compute(problems.answer, shown.source, asked)


def of(shown: Shown, integral: Integral | None, names: tuple[str, ...]) -> Mapping[str, Marginal]:
    """Those that came with an estimate, or else exact ones if they are affordable."""
    if not integral or all(name in integral.marginals for name in names):
        return integral.marginals if integral else {}
    return compute(
        problems.marginals, shown.source, replace(request(shown, trusted_method()), marginals=names)
    ).marginals


def reference(name: str, marginals: Mapping[str, Marginal]) -> list[Series]:
    """The exact or sampled marginal, to draw behind ReCoIn's."""
    if not (found := marginals.get(name)):
        return []
    return [density(NAMES[found.basis], found, found.is_boolean, GREY, filled=True)]


def plot(key: str, name: str, marginal: Marginal, checks: Mapping[str, Marginal], height: float) -> None:
    behind, colour = reference(name, checks), BOOLEAN if marginal.is_boolean else REAL
    series = density(NAMES[marginal.basis] if behind else name, marginal, marginal.is_boolean, colour, not behind)
    title = f"Marginal of {name}" + ("" if marginal.basis == "exact" or behind else f", by {NAMES[marginal.basis]}")
    chart(key, [*behind, series], title=title, height=height, layout={"yaxis": {"rangemode": "tozero"}})


def plot_chosen(shown: Shown, integral: Integral, height: float) -> None:
    """The marginal of the chosen variable, if the problem has any."""
    for name in shown.variables():
        plot("marginal", name, of(shown, integral, (name,))[name], of(shown, integral.check, (name,)), height)


def say(integral: Integral) -> None:
    """What kind of answer it is."""
    is_unchecked = integral.status is not None and not integral.check
    is_doubtful = integral.disagreements or is_unchecked or integral.status not in (None, "converged")
    note(" ".join(integral.remarks()), "warning" if is_doubtful or not integral.density else "quiet")


def formula_page(title: str, formula: Sequence[tuple[str, str]], pieces: int) -> Page:
    rows = [Row(f"{where}:", value) for where, value in formula or [("everywhere", "0")]]
    return Page(title, rows, max(0, pieces - len(formula)))


def choose_variable(shown: Shown) -> str:
    names: dict[tuple[str, ...], str] = {(name,): f"Variable {name}" for name in shown.outline.names}
    return select("_Variable", fields.FOCUS, names, width=160)[0]


def show(shown: Shown, controls: DeltaGenerator) -> None:
    with controls:
        options.method()
    integral, names = answer(shown).integral, shown.outline.names
    if not names:
        note("This problem has no variables.", "quiet")
        return
    with controls:
        chosen = choose_variable(shown)
    start = names.index(chosen) // AT_ONCE * AT_ONCE
    some = tuple(names[start : start + AT_ONCE])
    found, across = of(shown, integral, some), len(some) if len(some) <= 4 else (len(some) + 1) // 2
    checks = of(shown, integral.check, some)
    for first in range(0, len(some), across):
        for place, (column, name) in enumerate(zip(columns(*[1] * across), some[first:], strict=False), first):
            with column:
                plot(f"marginal-{place}", name, found[name], checks, 0.36 if len(some) > 4 else 0.72)
    if (exactly := found[chosen]).basis == "exact":
        title = f"The marginal of {chosen}, exactly: {counted(exactly.pieces, 'piece')}"
        listing("formula", [formula_page(title, exactly.formula, exactly.pieces)], height=0.37)
    if len(some) < len(names):
        note(f"Variables {start + 1} to {start + len(some)} of {len(names):,}. Choose another above.", "quiet")
    if not integral.exact or not integral.density:
        say(integral)
