import json
import subprocess
import sys
from pathlib import Path

import pytest

MCKAY = "1 2\n1 3\n2 3\n3 4\n4 5\n5 6\n6 7\n6 8\n7 8\n"


@pytest.fixture
def run(tmp_path):
    files = {"mckay.edges": MCKAY, "one.colors": "1 red\n", "six.g6": "EhEG\nEwCW\n", "bad.edges": "a b\nb c x\n"}
    files["four.txt"] = "ring\npair\nring\npair\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = str(Path(sys.executable).with_name("liftlab"))
    return lambda words: subprocess.run([command, *words.split()], cwd=tmp_path, capture_output=True, text=True)


def test_refine(run):
    answer = json.loads(run("refine mckay.edges -k 2 --json").stdout)
    assert answer.pop("read_as").startswith("an edge list")
    assert answer == {
        "nodes": 8,
        "edges": 9,
        "directed": False,
        "k": 2,
        "rounds": 2,
        "node_classes": 3,
        "tuple_classes": 19,
        "partition": [["1", "2", "7", "8"], ["3", "6"], ["4", "5"]],
    }
    assert "1-WL is stable after 1 round, with 2 classes of nodes." in run("refine mckay.edges").stdout


def test_orbits(run):
    assert "7 orbits, in a group of order 2." in run("orbits mckay.edges --colors one.colors").stdout


def test_compare(run):
    assert "Yet they are not isomorphic" in run("compare six.g6 six.g6 --pick 1 2 --isomorphism").stdout
    assert "2-WL tells the graphs apart in round 1" in run("compare six.g6 six.g6 --pick 1 2 -k 2").stdout


def test_classify(run):
    report = run("classify six.g6 six.g6 --labels four.txt").stdout
    assert report.startswith("Read as graph6, in 2 files")
    assert "more than 50.00% of the labels" in report
    assert "1 = 3 ~ 2 = 4   told apart by 2-WL" in report
    answer = json.loads(run("classify six.g6 six.g6 -k 2 --json").stdout)
    assert (answer["groups"], answer["accuracy_bound"]) == ([[1, 3], [2, 4]], None)


@pytest.mark.parametrize(
    ("words", "message"), [("refine bad.edges", "bad.edges, line 2"), ("refine mckay.edges -k 0", "at least 1")]
)
def test_refusals(run, words, message):
    done = run(words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
