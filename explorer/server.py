"""Serve the app: Streamlit with safe settings, the views' scripts, and the life of the worker pool."""

import asyncio
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from liftlab.core.limits import FILE_BYTES
from liftlab.explorer.jobs import upkeep
from liftlab.explorer.views.web import LIBRARIES, WEB

LOOPBACK = ("127.0.0.1", "localhost", "::1")

_COLOURS = ("primaryColor", "backgroundColor", "secondaryBackgroundColor", "textColor")
_THEMES = {"light": ("#0b6bb0", "#ffffff", "#f3f5f8", "#1c2330"), "dark": ("#3f9be0", "#12161d", "#1b212b", "#e6eaf0")}
SETTINGS: dict[str, object] = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "client.toolbarMode": "viewer",
    "logger.hideWelcomeMessage": True,  # printing it would ask another host for this machine's address
    "logger.level": "warning",
    "global.disableWidgetStateDuplicationWarning": True,
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,
    "server.fileWatcherType": "none",
    "server.headless": True,  # no e-mail prompt, and nothing written under the home folder
    **{f"theme.{mode}.{name}": value for mode in _THEMES for name, value in zip(_COLOURS, _THEMES[mode], strict=True)},
}


async def _library(file: Path, _: Request) -> FileResponse:
    return FileResponse(file, headers={"Cache-Control": "max-age=86400"})


def _routes() -> list[BaseRoute]:
    return [
        *(Route(f"/web/lib/{name}.js", partial(_library, file)) for name, file in LIBRARIES.items()),
        Mount("/web", StaticFiles(directory=WEB)),
    ]


def _same_origin_only(app: ASGIApp) -> ASGIApp:
    """Refuse other sites' pages. Left to Streamlit, judging them makes a request to another host."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(raw=scope.get("headers", []))
        if "origin" not in headers or urlsplit(headers["origin"]).netloc == headers.get("host"):
            await app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse("The page's origin differs from the Host header.", 403)(scope, receive, send)

    return guarded


@asynccontextmanager
async def _lifespan(host: str, open_browser: bool, _: object) -> AsyncIterator[None]:
    name = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{st.get_option('server.port')}"
    print(f"liftlab is at {address} (Ctrl-C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    tending = asyncio.create_task(upkeep.tend())
    try:
        yield
    finally:
        tending.cancel()
        upkeep.close()


def _page() -> None:
    from liftlab.explorer import app  # imported on a visitor's thread, since it registers a component

    app.show()


def serve(host: str, port: int | None, names: Sequence[str], open_browser: bool) -> None:
    """Serve until interrupted. `names` are the host names by which a proxy reaches a server on loopback."""
    megabytes = -(-FILE_BYTES.value // 10**6)
    settings = SETTINGS | {
        "server.address": host,
        "server.allowedHosts": [*LOOPBACK, *names] if names or host in LOOPBACK else [],
        "server.maxUploadSize": megabytes,
        "server.maxWidgetStateSize": megabytes,  # work comes back from the browser's storage as a widget's state
    }
    lifespan = partial(_lifespan, host, open_browser)
    app = st.App(_page, routes=_routes(), middleware=[Middleware(_same_origin_only)], lifespan=lifespan)
    app.run(config=settings if port is None else settings | {"server.port": port})
