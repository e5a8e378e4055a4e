"""The manual's examples run, its links lead somewhere, and it lists the limits as they are."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from liftlab.core.files import Source
from liftlab.core.limits import LIMITS
from liftlab.explorer.lessons import lesson
from liftlab.explorer.state import saved

ROOT = Path(__file__).parent.parent
PAGES = sorted((ROOT / "docs").glob("*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def having(language):
    return pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, language)], ids=lambda at: at.name)


@having("python")
def test_python_examples_run(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@having("sh")
def test_commands_run(page, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = "\n".join(blocks(page, "sh"))
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_example_lesson_has_its_answer():
    example = lesson.load(Source("example.toml", *blocks(ROOT / "docs/lessons.md", "toml")))
    assert example.fact(example.steps[1].answer, example.scene(1, True)) == 3


def test_the_example_of_saved_work_opens():
    assert saved.from_json(*blocks(ROOT / "docs/app.md", "json")).values == {"graph.name": "frucht", "refinement.k": 2}


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda at: at.name)
def test_links_and_paths_exist(page):
    text = page.read_text("utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    paths = [ROOT / path for path in re.findall(r"`((?:core|explorer|assets|tests)/[\w./-]+)`", text)]
    assert [path for path in links + paths if not path.exists()] == []


def test_the_limits_are_listed():
    listed = re.findall(
        r"^\| `(.+)` \| ([\d,]+) \| (.+) \|$", (ROOT / "docs/limits.md").read_text("utf-8"), re.MULTILINE
    )
    assert listed == [(limit.name, f"{limit.default:,}", limit.unit) for limit in LIMITS.values()]
