"""Weisfeiler–Leman beside its peers. Each is timed if `--peer NAME=PATH` names it:

dejavu          a program that reads the DIMACS file named by its argument, runs `refine_coloring_first` of
                markusa4/dejavu, and prints the number of cells and the seconds that the refinement alone took
stabilization   the program `weisfeiler` of sven-reichard/stabilization
stabilize       the program `stabilize` of the same, which takes tuples of any length
brec            the BREC benchmark as text, with a pair of graph6 strings at the end of each line

Both sides start from the same thing. Against dejavu that is the file, or adjacency lists in memory: a SciPy matrix and
its own arrays. Against NetworkX and igraph it is a NetworkX graph. The other programs are timed whole, from their input
as text. On BREC both sides count the classes of pairs of all 800 graphs.
"""

import resource
import subprocess
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path
from zlib import crc32

import igraph
import networkx as nx
import numpy as np
from scipy import sparse

from liftlab.core import compare, orbits, refine
from liftlab.core.base.partition import in_order_of_appearance
from liftlab.core.graphs import families
from liftlab.core.graphs.formats.nauty import parse_graph6
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.structure import Structure
from liftlab.explorer.labs.refinement.work import warm_up
from tests.benchmarks.harness import Race, Timed


def races(peers, seed):
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        yield from _one(peers, seed, Path(folder))
        yield from _orbits(seed)
        yield from _two(peers, seed)
        yield from _three(peers, seed)
        yield from _large(seed, Path(folder))


def _run(*command, text=None):
    return subprocess.run(command, input=text, capture_output=True, check=True).stdout


def _lines(graph, start=""):
    return "".join(f"{start}{u} {v}\n" for u, v in (graph.edges + 1).tolist())


def _dimacs(graph, path):
    path.write_text(f"p edge {graph.n} {graph.m}\n{_lines(graph, 'e ')}")
    return path


def _random_tree(n, seed):
    children = np.arange(1, n)
    return Graph.of(n, np.column_stack([np.random.default_rng(seed).integers(children), children]))


def _one(peers, seed, folder):
    cases = {
        "random, 100,000 nodes": partial(families.random_sparse, 10**5, 6, seed),
        "random, 1,000,000 nodes": partial(families.random_sparse, 10**6, 6, seed),
        "path, 100,000 nodes": partial(families.path, 10**5),
        "grid, 300 × 300": partial(families.grid, 300, 300),
        "random tree, 100,000 nodes": partial(_random_tree, 10**5, seed),
        "binary tree, 131,071 nodes": partial(families.tree, 2, 16),
    }
    for case, make in cases.items() if "dejavu" in peers else ():
        path = _dimacs(graph := make(), folder / "graph.col")
        ours, theirs = partial(_node_classes, _matrix(graph)), partial(_dejavu, peers["dejavu"], path)
        yield Race("1-WL from a matrix", case, ours, "dejavu", theirs)
        ours, theirs = partial(_node_classes, path), partial(_dejavu_whole, peers["dejavu"], path)
        yield Race("1-WL from a file", case, ours, "dejavu", theirs)
    graph = cases[case := "random, 100,000 nodes"]().to_networkx()
    rounds = refine(graph).rounds + 1  # networkx cannot tell when to stop, so it is told
    yield Race("1-WL from NetworkX", case, partial(_node_classes, graph), "networkx", partial(_networkx, graph, rounds))


def _node_classes(graph):
    return refine(graph).node_classes


def _matrix(graph):
    arcs = graph.as_directed()
    return sparse.csr_array((arcs.weights, tuple(arcs.edges.T)), (graph.n, graph.n))


def _orbits(seed):
    sun = nx.cycle_graph(500)
    sun.add_edges_from((leaf % 500, 500 + leaf) for leaf in range(1500))
    cases = {
        "cubic, 2,000 nodes": nx.random_regular_graph(3, 2000, seed),
        "torus, 60 × 60": nx.grid_2d_graph(60, 60, periodic=True),
        "12-cube": nx.hypercube_graph(12),
        "random, 10,000 nodes": nx.gnm_random_graph(10_000, 30_000, seed),
        "random tree, 5,000 nodes": nx.random_labeled_tree(5000, seed=seed),
        "cycle of 500 with 3 leaves at each node": sun,
    }
    for case, graph in cases.items():
        yield Race("orbits and order", case, partial(_our_orbits, graph), "igraph", partial(_igraph, graph))


def _our_orbits(graph):
    found = orbits(graph)
    return found.node_classes, int(found.group_order)


def _igraph(graph):
    numbers = {node: number for number, node in enumerate(graph)}
    whole = igraph.Graph(len(graph), [(numbers[tail], numbers[head]) for tail, head in graph.edges])
    moves = [(node, image) for each in whole.automorphism_group() for node, image in enumerate(each) if node != image]
    return len(igraph.Graph(len(graph), moves).connected_components()), whole.count_automorphisms()


def _dejavu_whole(program, path):
    return _dejavu(program, path).answer


def _dejavu(program, path):
    cells, seconds = _run(program, path).split()
    return Timed(int(cells), float(seconds))


def _networkx(graph, rounds):
    warnings.simplefilter("ignore")  # that its hashes differ from those of older versions
    return len({hashes[-1] for hashes in nx.weisfeiler_lehman_subgraph_hashes(graph, iterations=rounds).values()})


def _tensor_text(tensor):
    return f"order {len(tensor)} dimension {tensor.ndim}\n{' '.join(map(str, tensor.ravel().tolist()))}\n".encode()


def _matrix_text(graph):
    return _tensor_text(Structure.of_graphs(graph).pair_colours())


def _rank(program, text):
    return int(_run(program, text=text)[-30:].split()[-1])


def _tuple_classes(graph, k):
    return refine(graph, k).tuple_classes


def _two(peers, seed):
    program = peers.get("stabilization")
    cases = {f"cubic, {n:,} nodes": families.random_regular(n, 3, seed) for n in (100, 400, 1000)}
    cases |= {f"grid, {side} × {side}": families.grid(side, side) for side in (10, 20, 31)}
    cases |= {f"Paley, {q} nodes": families.paley(q) for q in (101, 401, 997)}
    for base in (16, 60, 142):
        cases[f"CFI, {7 * base} nodes"] = families.cai_furer_immerman(families.random_regular(base, 3, seed))
    for case, graph in cases.items():
        theirs = program and partial(_rank, program, _matrix_text(graph))
        yield Race("2-WL from NetworkX", case, partial(_tuple_classes, graph.to_networkx(), 2), "stabilization", theirs)
    if "brec" in peers:
        pairs = [[parse_graph6(word) for word in line.split()[-2:]] for line in peers["brec"].read_text().splitlines()]
        theirs = program and partial(_ranks, program, [_matrix_text(graph) for pair in pairs for graph in pair])
        yield Race("2-WL", "BREC, 400 pairs", partial(_brec, pairs), "stabilization", theirs)


def _clocked(job, clock=time.perf_counter):
    started = clock()
    return Timed(job(), clock() - started)


def _cpu_of_programs():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _brec(pairs):
    assert sum(compare(*pair, 2).distinguished for pair in pairs) == 270, "the published count"
    return _clocked(lambda: sum(_tuple_classes(graph, 2) for pair in pairs for graph in pair), time.process_time)


def _ranks(program, texts):
    """The program takes one graph at a time. This is its CPU time, less that of starting it so often."""
    ranks = _clocked(lambda: sum(_rank(program, text) for text in texts), _cpu_of_programs)
    trivial = _matrix_text(families.path(2))
    starts = _clocked(lambda: [_rank(program, trivial) for _ in texts], _cpu_of_programs)
    return Timed(ranks.answer, ranks.seconds - starts.seconds)


def _three(peers, seed):
    for n in (20, 26):
        graph = families.random_regular(n, 3, seed)
        text = _tensor_text(refine(graph, 3).tuples.at(0).reshape(n, n, n))
        theirs = partial(_stabilize, peers["stabilize"], text) if "stabilize" in peers else None
        yield Race("3-WL", f"cubic, {n} nodes", partial(_printed_colouring, graph), "stabilize", theirs)


def _stabilize(program, text):
    """Its numbers run together from 1,000 on, so the colouring is compared as it is printed."""
    return crc32(b"".join(_run(program, text=text).splitlines()[2:]))


def _printed_colouring(graph):
    found = _clocked(lambda: refine(graph, 3).tuples.colours)
    printed = "".join(f"{colour:4}" for colour in in_order_of_appearance(found.answer).tolist())
    return Timed(crc32(printed.encode()), found.seconds)


def _large(seed, folder):
    path = folder / "large.edges"
    path.write_text(_lines(graph := families.random_sparse(10**6, 6, seed)))
    yield Race("largest", "1-WL, 1,000,000 nodes, from a file to the partition", lambda: len(refine(path).partition))
    yield Race("largest", "orbits, 1,000,000 nodes", lambda: orbits(graph).node_classes)
    for k, n in [(2, 2000), (3, 170)]:
        yield Race(
            "largest", f"{k}-WL, cubic, {n:,} nodes", partial(_tuple_classes, families.random_regular(n, 3, seed), k)
        )
