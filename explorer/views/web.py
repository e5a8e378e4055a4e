"""The files that views need in a browser: those of assets/web, and libraries that installed packages ship."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path


def _folder(package: str) -> Path:
    """Where a package is installed, found without importing it."""
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


WEB = _folder("liftlab.assets") / "web"
STREAMLIT = _folder("streamlit") / "static" / "static"
LIBRARIES = {
    "vis": _folder("pyvis") / "lib/vis-9.1.2/vis-network.min.js",
    "Plotly": _folder("plotly") / "package_data/plotly.min.js",
    "katex": next(STREAMLIT.glob("js/katex.*.js")),
}


@cache
def styles() -> str:
    """Every style sheet: that of the views, which the others build on, then the app's, then those of the labs."""
    sheets = sorted(WEB.rglob("*.css"), key=lambda path: (path.name != "views.css", len(path.parts), path))
    return "".join(sheet.read_text("utf-8") for sheet in sheets)
