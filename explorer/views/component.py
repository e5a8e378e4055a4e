"""The bridge to the JavaScript views in assets/web: data goes out as JSON, and events come back in order."""

from collections.abc import Callable, Mapping
from typing import Any

import msgspec
import streamlit as st

from liftlab.explorer.state.fields import Field
from liftlab.explorer.views.sheet import being_recorded

Handler = Callable[..., None]

# Pages are one path segment deep, so "web/" is found beside them, under a proxy's prefix too.
# The room for the view is set aside at once, so that nothing jumps when its script arrives.
_LOADER = """export default (args) => {
  args.parentElement.style.minHeight = args.data.height ? `calc(var(--stage) * ${args.data.height})` : "";
  import(new URL("web/mount.js", location.href)).then((module) => module.mount(args));
}"""
_VIEW = st.components.v2.component("liftlab", js=_LOADER, isolate_styles=False)


def _plain(value: Any) -> object:
    """NumPy's arrays and scalars, and ranges."""
    return value.tolist() if hasattr(value, "tolist") else list(value)


def to_json(data: object) -> str:
    return msgspec.json.encode(data, enc_hook=_plain).decode()


def mount(
    view: str,
    key: str,
    data: Mapping[str, object],
    handlers: Mapping[str, Handler | None] | None = None,
    *,
    height: float | None = None,
) -> None:
    """Show assets/web/`view`.js. An event calls the handler of its name, before the next run of the page.

    A lab's own view is named with its folder, as in "refinement/dictionary".
    `height` is a share of the stage, the room for pictures on the first screen.
    """
    active = {name: handler for name, handler in (handlers or {}).items() if handler}
    seen = f"seen {key}"

    def deliver() -> None:
        for serial, name, arguments in st.session_state[key].get("events") or ():
            if serial > st.session_state.get(seen, 0):
                st.session_state[seen] = serial
                if name in active:
                    active[name](*arguments)

    message = {"view": view, "key": key, "height": height, "json": to_json({**data, "handles": list(active)})}
    if sheet := being_recorded():
        sheet.add_view(view, key, data, to_json(message))
    else:
        _VIEW(key=key, data=message | {"seen": st.session_state.get(seen, 0)}, on_events_change=deliver)


def channel(step: Field[int] | None) -> str | None:
    return step.name if step else None
