"""Plotly charts in the app's colours, which can follow a player."""

from collections.abc import Callable, Mapping, Sequence

from liftlab.explorer.state.fields import Step
from liftlab.explorer.views.component import channel, mount
from liftlab.explorer.views.graph import Reals
from liftlab.explorer.views.traces import Series, literal, trace

__all__ = ["Series", "chart"]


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
        "traces": [trace(each, place) for place, each in enumerate(series)],
        "frames": [[trace(each, place) for place, each in enumerate(frame, len(series))] for frame in frames],
        "follows": channel(follows),
        "cursor": cursor,
        "title": literal(title),
        "x": {"title": literal(x_title), "log": log_x},
        "y": {"title": literal(y_title), "log": log_y},
        "lines": handles,
        "layout": layout or {},
    }
    mount("chart", key, data, {"handle": on_handle, "point": on_point}, height=height)
