"""When Numba is loaded, and that a job never depends on its cache."""

import os
import subprocess
import sys


def run(code, **environment):
    prelude = "import sys\nfrom liftlab.core import named_graph, refine\n"
    return subprocess.check_output([sys.executable, "-c", prelude + code], env=os.environ | environment, text=True)


def test_a_small_job_loads_no_compiler_and_a_long_loop_does():
    code = """
graph = named_graph("grid", rows=20, columns=30)
for repeats in (1, 20):
    assert {refine(graph).node_classes for _ in range(repeats)} == {150}
    print("numba" in sys.modules)
"""
    assert run(code).split() == ["False", "True"]


LARGE_JOB = """
import numpy as np
from liftlab.core.symmetry.structure import Structure
path = Structure.of(np.zeros(200_000), np.arange(199_999), np.arange(1, 200_000))
print(path.rows[0][-1], "numba" in sys.modules)
"""


def test_a_large_job_needs_no_room_on_the_disk(tmp_path):
    full = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
    assert run(full + LARGE_JOB, NUMBA_CACHE_DIR=str(tmp_path), PYTHONDONTWRITEBYTECODE="1").split() == [
        "399998",
        "True",
    ]


def test_a_large_job_needs_no_folder_for_the_cache(tmp_path):
    """Permissions do not stop root, so Numba is held to one folder, which cannot be made."""
    (tmp_path / "file").touch()
    nowhere = {"NUMBA_CACHE_DIR": str(tmp_path / "file/x"), "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator"}
    assert run(LARGE_JOB, **nowhere).split() == ["399998", "True"]
