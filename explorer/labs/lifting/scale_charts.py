"""The two log–log charts of the Scale chapter."""

import math
from collections.abc import Sequence
from typing import Literal

from liftlab.core.lifting.explain.scaling import DOMAIN_SIZES, ScalePoint, Scaling
from liftlab.explorer.views.chart import Series, chart
from liftlab.explorer.views.layout import stage
from liftlab.explorer.views.legend import Mark, legend
from liftlab.explorer.views.palette import GREY, GROUND, LIFTED, hex_colour
from liftlab.explorer.views.text import seconds

_HEIGHT = 0.8
_NAMED_POWERS = {6: "million", 9: "billion", 12: "trillion"}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_X_RANGE = [math.log10(DOMAIN_SIZES[0]) - 0.2, math.log10(DOMAIN_SIZES[-1]) + 0.2]


def show(found: Scaling, plain: Scaling | None, noun: str, complete: bool) -> None:
    """`plain` is the same study with no added evidence."""
    left, right = stage(1, 1)
    with left:
        _sizes(found, plain, noun)
    with right:
        _times(found, noun, found.pays_from if complete or not found.points[-1].ground_run else None)
    marks = [
        Mark("line", "ground, solved", GROUND, topic="ground"),
        Mark("dashed", "ground, only counted", GROUND, topic="ground"),
        Mark("line", "lifted", LIFTED, topic="lifted"),
    ]
    legend("scale-key", [*marks, *([Mark("dashed", "lifted, without this evidence", topic="plain")] if plain else [])])


def _sizes(found: Scaling, plain: Scaling | None, noun: str) -> None:
    def curve(name: str, points: Sequence[ScalePoint], colour: int, topic: str, dashed: bool = False) -> Series:
        counts = [float((point.ground if colour == GROUND else point.lifted).variables) for point in points]
        thin = {"width": 2, "color": hex_colour(colour)}
        look = {"hovertemplate": "%{x:,}: %{y:,} unknowns"} | ({"line": thin} if dashed else {})
        sizes = [point.size for point in points]
        kind: Literal["line", "line+points"] = "line" if dashed else "line+points"
        return Series(name, sizes, counts, kind, colour, dashed=dashed, legend=False, plotly=look, topic=topic)

    solved = [point for point in found.points if point.ground_run]
    series = [
        curve("Ground", solved, GROUND, "ground"),
        curve("Ground, counted", found.points[max(len(solved) - 1, 0) :], GROUND, "ground", dashed=True),
        curve("Lifted", found.points, LIFTED, "lifted"),
    ]
    if plain:
        series.append(curve("Without evidence", plain.points, GREY, "plain", dashed=True))
    top = max(6, math.ceil(math.log10(max(point.ground.variables for point in found.points) + 1)))
    powers = range(0, top + 1, 3 * math.ceil(top / 18) if top > 7 else 1)
    y_axis = {
        "range": [0, top + 0.2],
        "tickvals": [10.0**power for power in powers],
        "ticktext": [*map(_power, powers)],
    }
    _chart("scale-size", series, "Unknowns of the LP", noun, {"yaxis": y_axis})


def _times(found: Scaling, noun: str, pays_from: int | None) -> None:
    ground = {point.size: point.ground_run.seconds for point in found.points if point.ground_run}
    lifted = {point.size: point.lifted_run.seconds for point in found.points}
    look = {"hovertemplate": "%{x:,}: %{y:.3~g} s"}
    series = [
        Series(name, [*times], [*times.values()], "line+points", colour, legend=False, plotly=look, topic=name.lower())
        for name, times, colour in (("Ground", ground, GROUND), ("Lifted", lifted, LIFTED))
    ]
    top = max(0.2, math.log10(max([*ground.values(), *lifted.values(), 1.0])) + 0.2)
    ticks = [10.0**power for power in range(-3, 3)]
    labels = [seconds(tick).replace(".0 ", " ") for tick in ticks]
    layout: dict[str, object] = {"yaxis": {"range": [-3, top], "tickvals": ticks, "ticktext": labels}}
    if pays_from:
        band = {"x0": pays_from, "x1": 10 ** _X_RANGE[1], "yref": "paper", "y0": 0, "y1": 1, "line": {"width": 0}}
        layout["shapes"] = [{"type": "rect", "fillcolor": hex_colour(LIFTED), "opacity": 0.1, **band}]
        sign = {"x": _X_RANGE[1], "yref": "paper", "y": 0, "xanchor": "right", "yanchor": "bottom", "showarrow": False}
        layout["annotations"] = [{"text": f"<b>Lifting pays from {pays_from:,}</b>", **sign}]
    _chart("scale-time", series, "Time to solve it", noun, layout)


def _chart(key: str, series: list[Series], title: str, noun: str, layout: dict[str, object]) -> None:
    powers = range(1, 7)
    labels = ["", "100", "", "10,000", "", "1 million"]
    x_axis = {"range": _X_RANGE, "tickvals": [10**power for power in powers], "ticktext": labels, "tickangle": 0}
    layout = {"xaxis": x_axis | {"ticks": "outside"}, **layout}
    chart(key, series, title=title, x_title=noun, log_x=True, log_y=True, height=_HEIGHT, layout=layout)


def _power(exponent: int) -> str:
    if name := _NAMED_POWERS.get(exponent - exponent % 3):
        return f"{10 ** (exponent % 3)} {name}"
    return f"{10**exponent:,}" if exponent < 6 else f"10{str(exponent).translate(_SUPERSCRIPTS)}"
