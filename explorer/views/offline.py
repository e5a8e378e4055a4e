"""One HTML file that shows sheets with no server and no network. It carries the app's own scripts and styles."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from html import escape
from string import Template

from liftlab.explorer.views.web import LIBRARIES, STREAMLIT, WEB, styles

_IMPORT = re.compile(r"""((?:from |import |import\()["`])(\.\.?/[^"`]*)""")
_USE = re.compile(r'(?:"web/|\bload\(")([\w/]+)(?:\.js)?"')
_LIBRARY = re.compile(r'library\("(\w+)"\)')
_FONT = re.compile(r"@font-face\{[^}]*url\(\.\./(media/[^)]*)\)[^}]*\}")


@cache
def _modules() -> dict[str, str]:
    """Each script by its name under "web/". A packed script has no folder, so it imports others by those names too."""

    def named(name: str, code: str) -> str:
        folder = posixpath.dirname(name)
        return _IMPORT.sub(lambda match: match[1] + posixpath.normpath(f"{folder}/{match[2]}"), code)

    paths = {f"web/{path.relative_to(WEB).as_posix()}": path for path in WEB.rglob("*.js")}
    return {name: named(name, path.read_text("utf-8")) for name, path in paths.items()}


def _libraries(views: Iterable[str]) -> set[str]:
    """Those that the views, or the scripts that they import, ask for."""
    reached = [f"web/{view}.js" for view in views]
    for name in reached:
        reached += {f"web/{module}.js" for module in _USE.findall(_modules()[name])} - {*reached}
    return {library for name in reached for library in _LIBRARY.findall(_modules()[name])}


def _packed(code: bytes) -> str:
    return base64.b64encode(gzip.compress(code, 6, mtime=0)).decode()


@cache
def _packed_library(name: str) -> str:
    return _packed(LIBRARIES[name].read_bytes())


def _fonts(libraries: Collection[str]) -> str:
    """Streamlit's sheet of fonts and of KaTeX's rules, with the fonts that are needed inside it."""
    needed = ("media/SourceSansVF-Upright", *(["media/KaTeX_"] if "katex" in libraries else []))

    def inlined(rule: re.Match[str]) -> str:
        if not rule[1].startswith(needed):
            return ""
        font = base64.b64encode((STREAMLIT / rule[1]).read_bytes()).decode()
        return rule[0].replace(f"../{rule[1]}", f"data:font/woff2;base64,{font}")

    return _FONT.sub(inlined, next(STREAMLIT.glob("css/index.*.css")).read_text("utf-8"))


def offline_page(title: str, sheets: Sequence[str], *, in_cell: bool = False) -> str:
    """The sheets, one at a time. A page `in_cell` sets the height of its frame, where a whole page fills the window."""
    libraries = _libraries({view for sheet in sheets for view in re.findall(r'<div data-view="([^"]+)"', sheet)})
    scripts = {name: _packed(code.encode()) for name, code in _modules().items()}
    scripts |= {f"web/lib/{name}.js": _packed_library(name) for name in libraries}
    return Template((WEB / "offline.html").read_text("utf-8")).substitute(
        title=escape(title),
        kind="ll-cell" if in_cell else "ll-window",
        styles=_fonts(libraries) + styles(),
        sheets="".join(f"<template>{sheet}</template>" for sheet in sheets),
        scripts=json.dumps(scripts, sort_keys=True),
    )
