"""Input past a limit is refused by that limit's name, in a process that may not use more than 2 GB."""

import gzip
import resource

import pytest

from tests.processes import liftlab

PATH = "".join(f"{i} {i + 1}\n" for i in range(500))
LOOP = "real x, y, z in [0, 1]\nx < y\ny < z\nx < z + 0.1\n"
CASES = {
    "unzipped": ("file-bytes", "refine g.edges.gz", lambda: gzip.compress(b"a b\n" * 2**20) * 2000),
    "dimacs header": ("nodes", "refine g.col", "p edge 1000000000 1\ne 1 2\n"),
    "pajek header": ("nodes", "refine g.net", "*Vertices 1000000000\n*Edges\n1 2\n"),
    "matrix header": (
        "nodes",
        "refine g.mtx",
        "%%MatrixMarket matrix coordinate pattern general\n1000000000 1000000000 1\n1 2\n",
    ),
    "sparse6 header": ("nodes", "orbits g.s6", ":~~@?????\n"),
    "k": ("tuples", "refine g.edges -k 5", PATH),
    "k on one node": ("wl-dimension", "refine g.edges -k 1000000000", "a\n"),
    "groundings": ("groundings", "lift m.mln --ground", "t = {1, ..., 5000}\nP(t)\n1 P(x) v P(y) v P(z)\n"),
    "states": ("table-entries", "lift m.uai", "MARKOV\n1\n1000000000\n0\n"),
    "level": ("level", "lift g.edges --level 1000000", PATH),
    "depth": ("formula-depth", "wmi p.txt", "0 <= x <= 1\n" + "not " * 100_000 + "x < 1\n"),
    "degree": ("degree", "wmi p.txt", "0 <= x <= 1\nweight (x + 1)^1000000000\n"),
    "digits": ("digits", "wmi p.txt", "0 <= x <= 1e1000000000\n"),
    "K": ("literals", "wmi p.txt --method recoin -K 1000000000", LOOP),
    "samples": ("samples", "wmi p.txt --method sampling --samples 1000000000000", LOOP),
}


@pytest.mark.parametrize(("limit", "command", "content"), CASES.values(), ids=CASES)
def test_a_refusal_names_its_limit(limit, command, content, tmp_path):
    (tmp_path / command.split()[1]).write_bytes(content() if callable(content) else content.encode())
    done = liftlab(
        *command.split(), cwd=tmp_path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**31,) * 2)
    )
    assert (done.returncode, f"the limit {limit} allows" in done.stderr) == (2, True), done.stderr
