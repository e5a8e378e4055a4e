"""A series of a chart, and the Plotly trace that draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

from liftlab.explorer.views.graph import Indices, Reals
from liftlab.explorer.views.palette import GROUND, hex_colour

_MODES = {"line+points": "lines+markers", "points": "markers"}
MANY_POINTS = 40


@dataclass(frozen=True)
class Series:
    name: str
    x: Reals | Sequence[str]
    y: Reals | Sequence[float | None]
    """None and NaN leave a gap."""
    kind: Literal["line", "line+points", "points", "steps", "area", "bars"] = "line"
    colour: int | None = None
    """A class, GREY, GROUND or LIFTED. By default, the series' place in its list.

    Ground points are rings, and ground lines are broad, so that lifted ones at the same place show inside them.
    """
    classes: Indices = ()
    """A class for each bar, in place of `colour`."""
    dashed: bool = False
    text: Sequence[str] = ()
    """A label for each point or bar."""
    error: Reals = ()
    legend: bool = True
    plotly: Mapping[str, object] = field(default_factory=dict)
    """Attributes of a Plotly trace, merged in last. They are markup: keep users' text out of them."""
    topic: str = ""
    """What the series lights, and is lit by. A bar of `classes` answers to its class."""


def literal(text: str) -> str:
    """Plotly reads three entities in text, and takes anything in angle brackets for markup."""
    return escape(text, quote=False)


def merged(base: Mapping[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    both = {key for key, value in extra.items() if isinstance(value, Mapping) and isinstance(base.get(key), Mapping)}
    return {**base, **extra} | {key: merged(base[key], extra[key]) for key in both}


def _translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def _scatter(series: Series, colour: str) -> dict[str, Any]:
    size = 5 if len(series.x) > MANY_POINTS else 8
    drawn: dict[str, Any] = {
        "type": "scatter",
        "mode": _MODES.get(series.kind, "lines") + ("+text" if len(series.text) else ""),
        "textposition": "top center",
        "marker": {"size": size},
        "line": {
            "color": colour,
            "width": 2.2,
            "dash": "dash" if series.dashed else "solid",
            "shape": "hv" if series.kind == "steps" else "linear",
            "simplify": False,
        },
    }
    if series.kind == "area":
        drawn |= {"fill": "tozeroy", "fillcolor": _translucent(colour, 0.2)}
    if series.colour == GROUND:
        drawn["marker"] = {"symbol": "circle-open", "size": size + 6, "line": {"width": 2}}
        drawn["line"] |= {"width": 6, "color": _translucent(colour, 0.5)}
    return drawn


def trace(series: Series, place: int) -> dict[str, Any]:
    """`place` is that of the series in its chart."""
    colour = hex_colour(place if series.colour is None else series.colour)
    named = len(series.x) > 0 and isinstance(series.x[0], str)
    common: dict[str, Any] = {
        "name": literal(series.name),
        "x": [literal(str(name)) for name in series.x] if named else series.x,
        "y": series.y,
        "text": [literal(text) for text in series.text],
        "showlegend": series.legend,
        "marker": {"color": [hex_colour(index) for index in series.classes] or colour},
        "cliponaxis": False,
        "meta": {"topic": series.topic, "classes": series.classes},
    }
    if len(series.error):
        common["error_y"] = {"array": series.error, "color": colour, "thickness": 1.2, "width": 2}
    bars = {"type": "bar", "textposition": "outside", "constraintext": "none"}
    return merged(merged(common, bars if series.kind == "bars" else _scatter(series, colour)), series.plotly)
