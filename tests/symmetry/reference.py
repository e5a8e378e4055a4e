"""Plain, slow and obvious versions of the algorithms, straight from their definitions."""

from dataclasses import replace
from itertools import permutations, product

from hypothesis import strategies as st

from liftlab.core.graphs.graph import Graph


@st.composite
def graphs(draw, max_nodes=7, plain=False):
    """Small graphs of every kind: directed, coloured, weighted, with loops and parallel edges."""
    n = draw(st.integers(1, max_nodes))
    node = st.integers(0, n - 1)
    edges = draw(st.lists(st.tuples(node, node), max_size=2 * n))
    if plain or draw(st.booleans()):
        return Graph.of(n, sorted({(min(edge), max(edge)) for edge in edges if edge[0] != edge[1]}))
    weights = [draw(st.sampled_from([1, 1, 1, 2.5])) for _ in edges]
    colours = draw(st.dictionaries(node, st.sampled_from(["red", "blue"]), max_size=2))
    return Graph.of(n, edges, weights, directed=draw(st.booleans()), colours=colours)


def shuffled(graph, random):
    order = random.sample(range(graph.m), graph.m)
    graph = replace(graph, edges=graph.edges[order], weights=graph.weights[order])
    return graph.subgraph(random.sample(range(graph.n), graph.n))


def links(graph):
    """From each ordered pair of nodes to the sorted weights of its edges."""
    found = {pair: [] for pair in product(range(graph.n), repeat=2)}
    for (u, v), weight in zip(graph.edges.tolist(), graph.weights.tolist(), strict=True):
        for pair in {(u, v)} if graph.directed else {(u, v), (v, u)}:
            found[pair].append(weight)
    return {pair: tuple(sorted(weights)) for pair, weights in found.items()}


def blocks(labels):
    """A partition as a set of sets of positions."""
    found = {}
    for item, label in enumerate(labels):
        found.setdefault(label, set()).add(item)
    return {frozenset(block) for block in found.values()}


def wl_rounds(graph, k):
    """The partition of the k-tuples after each round, as the paper defines it."""
    link, nodes = links(graph), range(graph.n)
    tuples = list(product(nodes, repeat=k))
    colour = {t: tuple((u == v, link[u, v], graph.colours.get(u)) for u in t for v in t) for t in tuples}

    def seen_from(t):
        if k > 1:
            return sorted(tuple(colour[(*t[:i], g, *t[i + 1 :])] for i in range(k)) for g in nodes)
        out = [("out", link[t[0], g], colour[g,]) for g in nodes if g != t[0] and link[t[0], g]]
        return sorted(out + [("in", link[g, t[0]], colour[g,]) for g in nodes if g != t[0] and link[g, t[0]]])

    rounds = []
    while (partition := blocks(colour.values())) not in rounds:
        rounds.append(partition)
        numbers = {}
        colour = {t: numbers.setdefault(colour[t], len(numbers)) for t in tuples}
        colour = {t: (colour[t], tuple(seen_from(t))) for t in tuples}
    return rounds


def isomorphisms(first, second):
    if first.n != second.n:
        return []
    ours, theirs = links(first), links(second)
    return [
        image
        for image in permutations(range(first.n))
        if all(first.colours.get(u) == second.colours.get(image[u]) for u in range(first.n))
        and all(theirs[image[u], image[v]] == weights for (u, v), weights in ours.items())
    ]
