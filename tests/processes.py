"""Run the installed command, and watch processes."""

import subprocess
import sys
import time
from pathlib import Path

import psutil

COMMAND = [str(Path(sys.executable).with_name("liftlab"))]


def liftlab(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def eventually(condition, seconds=60):
    """The condition's first true value. The wait is long because it only bounds a failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def family(process):
    """The process and all its descendants."""
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]
