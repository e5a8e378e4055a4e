"""Whole data sets beside NetworkX's hashes and GraKeL's kernel. Both sides start from the files.

grakel      a Python interpreter that has GraKeL. Its start and its imports are not timed.
tu          the folder of a TU data set with node labels, in place of a generated one of the size of ENZYMES
graph6      a file of small graphs, in place of 11,000 random ones on 8 nodes
"""

import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np

from liftlab.core import classify, wl_features
from tests.benchmarks.harness import Race, Timed

ROUNDS = 5
GRAKEL = """
import os, sys, time
from pathlib import Path
from grakel import VertexHistogram, WeisfeilerLehman
from grakel.datasets.base import dataset_metadata, read_data

folder = Path(sys.argv[1])
os.chdir(folder.parent)
dataset_metadata[folder.name] = {"nl": True, "el": False, "na": False, "ea": False}
started = time.perf_counter()
kernel = WeisfeilerLehman(n_iter=int(sys.argv[2]), base_graph_kernel=VertexHistogram)
matrix = kernel.fit_transform(read_data(folder.name, with_classes=False).data)
print(int(matrix.sum()), int(matrix.trace()), time.perf_counter() - started)
"""


def races(peers, seed):
    with tempfile.TemporaryDirectory() as folder:
        tu = peers.get("tu") or write_tu(Path(folder, "MADE"), 600, seed)
        small = peers.get("graph6") or write_graph6(Path(folder, "small.g6"), 11_000, 8, seed)
        classify(small), wl_features(tu)  # loads the libraries
        for path, read in [(tu, _read_tu), (small, _read_graph6)]:
            theirs = partial(_networkx, read, path)
            yield Race(f"classes after {ROUNDS} rounds", path.name, partial(_classes, path, ROUNDS), "networkx", theirs)
        theirs = partial(_grakel, peers["grakel"], tu) if "grakel" in peers else None
        yield Race(f"subtree kernel of {ROUNDS} rounds", tu.name, partial(_kernel, tu), "grakel", theirs)
        million = write_graph6(Path(folder, "million.g6"), 10**6, 9, seed)
        yield Race("largest", "1,000,000 graphs of 9 nodes, with duplicates and k", partial(_everything, million))


def write_graph6(path, count, n, seed):
    pairs = n * (n - 1) // 2
    sextets = np.random.default_rng(seed).integers(64, size=(count, -(-pairs // 6)), dtype=np.uint8)
    sextets[:, -1] &= 64 - 2 ** (-pairs % 6)
    first, last = np.full(count, 63 + n), np.full(count, ord("\n"))
    path.write_bytes(np.column_stack([first, 63 + sextets, last]).astype(np.uint8).tobytes())
    return path


def write_tu(folder, count, seed):
    """Rings of 10 to 55 nodes with chords and three labels."""
    random = np.random.default_rng(seed)
    graphs = [
        nx.connected_watts_strogatz_graph(n, 4, 0.2, seed=seed + at)
        for at, n in enumerate(random.integers(10, 56, count).tolist())
    ]
    sizes = [len(graph) for graph in graphs]
    starts = np.cumsum([1, *sizes])
    parts = {
        "A": np.concatenate(
            [np.array(graph.to_directed().edges) + start for graph, start in zip(graphs, starts, strict=False)]
        ),
        "graph_indicator": np.repeat(np.arange(count) + 1, sizes),
        "node_labels": random.integers(3, size=sum(sizes)),
    }
    folder.mkdir()
    for part, rows in parts.items():
        np.savetxt(folder / f"{folder.name}_{part}.txt", rows, "%d", ", ")
    return folder


def _classes(path, rounds):
    return classify(path, rounds=rounds, edge_labels=False, features=False).classes


def _everything(path):
    return len(classify(path).to_dict()["collisions"])


def _kernel(folder):
    x = wl_features(folder, ROUNDS, edge_labels=False, features=False)
    matrix = (x @ x.T).toarray()
    return int(matrix.sum()), int(matrix.trace())


def _read_tu(folder):
    def lines(part):
        return (folder / f"{folder.name}_{part}.txt").read_text().splitlines()

    owners = [int(line) - 1 for line in lines("graph_indicator")]
    graphs = [nx.Graph() for _ in range(max(owners) + 1)]
    for node, (owner, label) in enumerate(zip(owners, lines("node_labels"), strict=True), 1):
        graphs[owner].add_node(node, label=f"{label:>8}")
    for line in lines("A"):
        tail, head = map(int, line.split(","))
        graphs[owners[tail - 1]].add_edge(tail, head)
    return graphs, "label"


def _read_graph6(path):
    return nx.read_graph6(path), None


def _networkx(read, path):
    warnings.simplefilter("ignore")  # that its hashes differ from those of older versions
    graphs, label = read(path)
    return len({nx.weisfeiler_lehman_graph_hash(graph, node_attr=label, iterations=ROUNDS) for graph in graphs})


def _grakel(python, folder):
    done = subprocess.run([python, "-c", GRAKEL, folder, str(ROUNDS)], capture_output=True, check=True)
    total, trace, seconds = done.stdout.split()
    return Timed((int(total), int(trace)), float(seconds))
