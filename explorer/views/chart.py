"""Plotly charts in the app's colours, which can follow a player."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.graph import Indices, Reals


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


def chart(
    key: str,
    series: Sequence[Series] = (),
    *,
    frames: Sequence[Sequence[Series]] = (),
    follows: Step | None = None,
    cursor: Reals = (),
    title: str = "",
    x_title: str = "",
    y_title: str = "",
    log_x: bool = False,
    log_y: bool = False,
    height: float = 0.5,
    handles: Reals = (),
    on_handle: Callable[[int, float], None] | None = None,
    on_point: Callable[[int, int], None] | None = None,
    layout: Mapping[str, object] | None = None,
) -> None:
    """Draw `series`, with the current one of `frames` over them, on axes that hold still from frame to frame.

    `cursor` gives each step's x, where a vertical line is drawn: far cheaper than frames. `handles` are vertical lines
    that the user drags, calling `on_handle(index, x)`. A click calls `on_point(series, point)`. `layout` is merged
    into Plotly's.
    """
    data = {
        "series": series,
        "frames": frames,
        "follows": channel(follows),
        "cursor": cursor,
        "title": title,
        "x": {"title": x_title, "log": log_x},
        "y": {"title": y_title, "log": log_y},
        "lines": handles,
        "layout": layout or {},
    }
    mount("chart", key, data, {"handle": on_handle, "point": on_point}, height=height)
