import csv
import json
import math
import os
import random
import signal
import subprocess
import zipfile
from fractions import Fraction
from pathlib import Path

import networkx as nx
import psutil
import pytest
from distributed import LocalCluster

from liftlab.core import InputError, LimitError
from liftlab.explorer.batch.tasks import plan, sources_in
from liftlab.explorer.commands.batch import _usable_cores
from tests.processes import COMMAND, eventually, family, is_gone, liftlab


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "triangle.edges").write_text("a b\nb c\nc a\n")
    return tmp_path


def save(name, graphs):
    with open(name, "wb") as file:
        file.writelines(nx.to_graph6_bytes(graph, header=False) for graph in graphs)


def rows(name="out.csv"):
    with open(name, newline="") as file:
        return list(csv.DictReader(file))


def batch(*arguments):
    done = liftlab("batch", *arguments, "--out", "out.csv", "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_every_graph_in_a_file():
    save("paths.g6", map(nx.path_graph, range(2, 12)))
    assert batch("refine", "paths.g6", "--set", "k=1,2") == {"table": "out.csv", "tasks": 20, "resumed": 0}
    expected = [(f"paths.g6 #{n - 1}", str(k), str((n + 1) // 2)) for n in range(2, 12) for k in (1, 2)]
    assert [(row["input"], row["k"], row["node_classes"]) for row in rows()] == expected


@pytest.mark.parametrize(
    ("pairing", "expected"), [("consecutive", "FT"), ("all", "FTTTTT"), ("lines", "FT")], ids=lambda value: value
)
def test_pairs(folder, pairing, expected):
    graphs = [nx.cycle_graph(6), nx.disjoint_union(*[nx.cycle_graph(3)] * 2), nx.path_graph(6), nx.star_graph(5)]
    save("four.g6", graphs)
    if pairing == "lines":
        (folder / "four.g6").write_text("regular {} {}\n\n{} {}\n".format(*(folder / "four.g6").read_text().split()))
    batch("compare", "four.g6", "--pairs", pairing)
    assert "".join(row["distinguished"][0] for row in rows()) == expected


def test_a_sweep_over_weights():
    batch("ising", "triangle.edges", "--set", "coupling=-1:1:0.5", "--set", "level=0,exact")
    found = {(float(row["coupling"]), row["level"]): float(row["objective"]) for row in rows()}
    couplings = (-1, -0.5, 0, 0.5, 1)
    local = {(c, "0"): 3 * abs(c) for c in couplings}
    assert found == pytest.approx(local | {(c, "exact"): max(3 * c, -c) for c in couplings})


def test_smokers_with_only_one_weight():
    others = [f"--set={name}=0" for name in ("cancer", "friends", "causes", "influence", "befriended")]
    batch("smokers", "triangle.edges", "--set", "smokes=-1,2", *others)
    assert [float(row["objective"]) for row in rows()] == pytest.approx([0, 6])


def test_a_sweep_over_k(folder):
    (folder / "loop.txt").write_text("0 <= x <= 1\n0 <= y <= 1\n0 <= z <= 1\nx <= y\ny <= z\nx <= z + 0.5\n")
    batch("wmi", "loop.txt", "--set", "method=exact,recoin", "--set", "K=2,16")
    exact, _, _, close = rows()
    assert Fraction(exact["z_fraction"]) == Fraction(1, 6)
    assert (close["exact"], float(close["z"])) == ("False", pytest.approx(1 / 6, rel=0.05))


def test_an_estimate_has_its_intervals(folder):
    (folder / "half.txt").write_text("0 <= x <= 1\n0 <= y <= 1\nx <= y\n")
    (folder / "query.txt").write_text("y <= 0.5\n")
    batch("wmi", "half.txt", "--set", "method=exact,sampling", "--set", "query=query.txt", "--set", "samples=2000")
    exact, estimate = rows()
    for column, value in [("z", 0.5), ("ln_z", math.log(0.5)), ("probabilities", 0.25)]:
        low, high = float(estimate[f"{column}_low"]), float(estimate[f"{column}_high"])
        assert value - 0.1 < low <= value <= high < value + 0.1
        assert float(exact[f"{column}_low"]) == float(exact[f"{column}_high"]) == pytest.approx(value)


def test_a_table_is_read_as_told_and_resumes_only_so(folder):
    (folder / "staff.csv").write_text("Employee,Manager\nAnn,Bo\nBo,Cy\n")
    assert "--header" in liftlab("batch", "refine", "staff.csv", "--out", "out.csv").stderr
    batch("refine", "staff.csv", "--header")
    assert "another --out" in liftlab("batch", "refine", "staff.csv", "--no-header", "--out", "out.csv").stderr
    assert [row["nodes"] for row in rows()] == ["3"]


def test_the_files_of_a_zip_are_cases_but_not_those_of_a_tu_data_set():
    with zipfile.ZipFile("both.zip", "w") as archive:
        archive.writestr("a.edges", "a b\n")
        archive.writestr("b.g6", "Bw\n")
    tasks = plan("refine", sources_in("./both.zip"), [], "all", False)
    assert [(task.case.label, task()[0]) for task in tasks] == [("both.zip/a.edges", 2), ("both.zip/b.g6", 3)]
    with zipfile.ZipFile("both.zip", "a") as archive:
        archive.writestr("X_graph_indicator.txt", "1\n1\n")
    with pytest.raises(InputError, match="classify"):
        sources_in("both.zip")


def test_it_resumes_from_a_table_cut_anywhere(folder):
    save("paths.g6", map(nx.path_graph, range(2, 8)))
    batch("orbits", "paths.g6")
    whole, text = rows(), (folder / "out.csv").read_bytes()
    lines = text.splitlines(keepends=True)
    for kept in (3, len(lines[4]) - 6):
        (folder / "out.csv").write_bytes(b"".join(lines[:4]) + lines[4][:kept])
        assert batch("orbits", "paths.g6")["resumed"] == 3
        assert rows()[:3] == whole[:3]
        assert [row["group_order"] for row in rows()] == ["2"] * 6


def test_a_wider_sweep_keeps_the_rows_so_far():
    batch("refine", "triangle.edges", "--set", "k=1")
    assert batch("refine", "triangle.edges", "--set", "k=1:3")["resumed"] == 1
    assert [row["tuple_classes"] for row in rows()] == ["1", "2", "5"]


def test_another_file_is_never_overwritten(folder):
    batch("refine", "triangle.edges")
    (folder / "triangle.edges").write_text("a b\n")
    for name in ("out.csv", "triangle.edges"):
        before = (folder / name).read_bytes()
        done = liftlab("batch", "refine", "triangle.edges", "--out", name)
        assert (done.returncode, "another --out" in done.stderr, (folder / name).read_bytes()) == (2, True, before)


def test_it_resumes_however_a_path_is_spelt(folder):
    (folder / "sub").mkdir()
    (folder / "red.txt").write_text("a red\n")
    batch("refine", "./triangle.edges", "--set", "colors=red.txt")
    assert (
        batch("refine", "sub/../triangle.edges", folder / "triangle.edges", "--set", "colors=./red.txt")["resumed"] == 1
    )
    assert [(row["input"], row["node_classes"]) for row in rows()] == [("triangle.edges", "2")]


def test_only_the_table_is_written_and_a_link_to_it_stays(folder):
    (folder / "out.csv.part").write_text("mine")
    (folder / "real.csv").touch(0o600)
    (folder / "out.csv").symlink_to("real.csv")
    batch("refine", "triangle.edges")
    assert ((folder / "out.csv").is_symlink(), (folder / "out.csv.part").read_text()) == (True, "mine")
    assert (len(rows("real.csv")), (folder / "real.csv").stat().st_mode & 0o777) == (1, 0o600)
    assert len(list(folder.iterdir())) == 4


def test_a_pipe_is_no_table(folder):
    os.mkfifo(folder / "pipe")
    done = liftlab("batch", "refine", "triangle.edges", "--out", "pipe")
    assert (done.returncode, "ordinary file" in done.stderr) == (2, True)


def test_a_long_temporary_folder(folder, monkeypatch):
    (long := folder / ("t" * 120)).mkdir()
    monkeypatch.setenv("TMPDIR", str(long))
    assert batch("refine", "triangle.edges")["tasks"] == 1


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs processor affinity")
def test_it_uses_only_the_cores_that_it_is_allowed():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert _usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_a_refused_task_leaves_the_others_and_is_tried_again():
    done = liftlab("batch", "refine", "triangle.edges", "--set", "k=1,3", "--limit", "tuples=9", "--out", "out.csv")
    assert (done.returncode, "1 of 2 tasks failed" in done.stderr) == (2, True)
    assert [(row["node_classes"], "limit tuples" in row["error"]) for row in rows()] == [("1", False), ("", True)]
    assert batch("refine", "triangle.edges", "--set", "k=1,3")["resumed"] == 1


def test_a_file_name_stays_text(folder):
    (folder / "=1+1.edges").write_text("a b\n")
    batch("refine", "=1+1.edges")
    assert batch("refine", "=1+1.edges")["resumed"] == 1
    assert rows()[0]["input"] == "'=1+1.edges"


@pytest.mark.parametrize("setting", ["K=2", "k=two", "k=", "k=3:1", "k=1:2:0", "k=1:2:0.5", "k=1:2:3:4", "k=1:inf"])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(InputError):
        plan("refine", sources_in("triangle.edges"), [setting], "all", False)


def test_an_endless_sweep_is_refused():
    with pytest.raises(LimitError, match="tasks"):
        plan("ising", sources_in("triangle.edges"), ["field=0:1:1e-12"], "all", False)


def long_batch(*options):
    """Start a batch of some seconds, and return once its first rows are in. Gives the process and the answers."""
    sizes = random.Random(0).choices(range(150, 200), k=200)
    save("cycles.g6", map(nx.cycle_graph, sizes))
    arguments = ["refine", "cycles.g6", "--set", "k=2", *options]
    process = subprocess.Popen([*COMMAND, "batch", *arguments, "--out", "out.csv"], stderr=subprocess.PIPE, text=True)
    eventually(lambda: Path("out.csv").exists() and len(rows()) > 3)
    return process, arguments, [str(n // 2 + 1) for n in sizes]


def test_ctrl_c_leaves_no_process_and_the_batch_resumes():
    process, arguments, expected = long_batch()
    members = family(process)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1] == ""
    eventually(lambda: all(map(is_gone, members)))
    assert 3 < batch(*arguments)["resumed"] < len(expected)
    assert [row["tuple_classes"] for row in rows()] == expected


def test_dask_with_a_worker_killed_part_way():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)
        process, _, expected = long_batch("--scheduler", cluster.scheduler_address)
        victim.kill()
        assert len(rows()) < len(expected)
        assert process.wait(240) == 0, process.stderr.read()
    assert [row["tuple_classes"] for row in rows()] == expected
