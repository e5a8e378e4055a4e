"""A wheel, and a git URL, install only the package `liftlab`, and it runs from any folder."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.browser.driver import serving

ROOT = Path(__file__).parent.parent
UV = os.environ.get("UV") or shutil.which("uv")
SHIPPED = ("core", "explorer", "assets")

pytestmark = pytest.mark.skipif(not UV, reason="needs uv")


def run(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    for name in SHIPPED:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    for step in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm test"):
        run("git", *step.split(), cwd=folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs(way, clone, tmp_path):
    source = f"git+{clone.as_uri()}"
    if way == "wheel":
        run(UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, clone)
        (source,) = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", symlinks=sys.platform != "win32")
    scripts, site = (
        Path(sysconfig.get_path(part, "venv", {"base": tmp_path / "env"})) for part in ("scripts", "purelib")
    )
    run(UV, "pip", "install", "--quiet", "--no-deps", "--no-config", "--python", scripts / "python", source)
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"liftlab"}
    wanted = {path.relative_to(clone) for name in SHIPPED for path in (clone / name).rglob("*.*")}
    assert wanted == {path.relative_to(site / "liftlab") for path in (site / "liftlab").rglob("*.*")}

    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))  # its editable liftlab is not activated
    (tmp_path / "p.txt").write_text("0 <= x <= 3")
    assert run(scripts / "liftlab", "wmi", "p.txt", cwd=tmp_path).splitlines()[1] == "Z = 3"
    for notebook in (ROOT / "docs/notebooks").glob("*.ipynb") if way == "wheel" else ():
        cells = [
            cell["source"] for cell in json.loads(notebook.read_text("utf-8"))["cells"] if cell["cell_type"] == "code"
        ]
        run(scripts / "python", "-c", "\n".join(map("".join, cells)), cwd=tmp_path)
    with serving(command=[scripts / "liftlab"], cwd=tmp_path) as server:
        script = build_opener(ProxyHandler({})).open(f"{server.address}/web/mount.js").read()
    assert script == (clone / "assets/web/mount.js").read_bytes()
