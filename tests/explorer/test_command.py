import os
import pty
import select
import signal
import subprocess
import sys

import pytest

from liftlab.core.limits import LIMITS
from tests.processes import COMMAND, liftlab


def imported_by(code):
    shown = subprocess.check_output([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], text=True)
    return set(shown.split())


def test_parsing_the_command_line_imports_nothing_heavy():
    modules = imported_by("from liftlab.explorer.commands.main import _parser; _parser()")
    assert not modules & {"numpy", "streamlit", "scipy", "networkx"}


def test_the_core_imports_no_interface():
    modules = imported_by(
        "import importlib, pkgutil, liftlab.core as core\n"
        "for each in pkgutil.walk_packages(core.__path__, 'liftlab.core.'): importlib.import_module(each.name)"
    )
    assert "liftlab.core.lifting.relaxations.hierarchy" in modules
    assert not modules & {"streamlit", "plotly", "liftlab.explorer"}


def test_workers_import_no_interface_and_no_compiler():
    assert not imported_by("import liftlab.explorer.jobs.preload") & {"streamlit", "numba"}


@pytest.mark.parametrize("command", ["refine", "orbits", "lift", "marginals", "wmi"])
def test_a_missing_file_is_refused_in_one_line(command, tmp_path):
    done = liftlab(command, "nothing.txt", "--json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "liftlab: nothing.txt: cannot be read: No such file or directory\n"


def test_a_report_reaches_a_terminal_that_lacks_its_characters(tmp_path):
    (tmp_path / "g.edges").write_text("Łódź θ\n", "utf-8")
    done = liftlab("refine", "g.edges", cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, "\\u03b8" in done.stdout) == (0, True)


def test_a_limit_is_changed_before_or_after_the_subcommand(tmp_path):
    (tmp_path / "g.edges").write_text("a b\nb c\n")
    for arguments in (["--limit", "nodes=2", "refine", "g.edges"], ["refine", "g.edges", "--limit", "nodes=2"]):
        done = liftlab(*arguments, cwd=tmp_path)
        assert (done.returncode, "the limit nodes allows 2" in done.stderr) == (2, True)
    assert all(name in liftlab("--limit", "nonsense=1").stderr for name in LIMITS)


def test_a_terminal_shows_progress_and_ctrl_c_ends_it_quietly(tmp_path):
    (tmp_path / "path.edges").write_text("".join(f"{i} {i + 1}\n" for i in range(3000)))
    ours, theirs = pty.openpty()
    with subprocess.Popen([*COMMAND, "refine", "path.edges", "-k", "2"], cwd=tmp_path, stderr=theirs) as process:
        shown = b""
        try:
            while b"classes" not in shown:
                assert select.select([ours], [], [], 120)[0]
                shown += os.read(ours, 1000)
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    while select.select([ours], [], [], 0)[0]:
        shown += os.read(ours, 1000)
    assert b"Traceback" not in shown


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_line(tmp_path):
    (tmp_path / "g.edges").write_text("a b\nb c\n")
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "refine", "g.edges"], cwd=tmp_path, stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"liftlab: cannot go on: No space left on device\n")
