"""Colour passing and the lifted graph, against plain Python and against grounding in full."""

from collections import Counter

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import ising, lift, read_mln, read_model, smokers_mln
from liftlab.core.base.partition import in_order_of_appearance
from liftlab.core.lifting.explain.folded_graph import folded_graph, folded_sample
from liftlab.core.models.markov_logic.grounding import ground_for_messages
from liftlab.explorer.labs.lifting.examples import meeting


def numbered(keys):
    first = {}
    return [first.setdefault(key, len(first)) for key in keys]


def summary(found):
    links = [(found.sizes[a], found.sizes[b], found.multiplicity(at)) for at, (a, b) in enumerate(found.lifted_links)]
    return sorted(found.sizes), sorted(links)


@given(st.integers(2, 9), st.integers(0, 10**6), st.booleans())
def test_each_round_is_that_of_plain_colour_passing(n, seed, observed):
    graph = nx.gnp_random_graph(n, 0.4, seed)
    model = ising(graph).observe({0: 1} if observed else {})
    found, scopes = folded_graph(model), model.edges.tolist()
    neighbours = [[n + at for at, scope in enumerate(scopes) if node in scope] for node in range(n)] + scopes
    colours = numbered([*model.evidence.tolist(), *["factor"] * len(scopes)])
    for round_ in range(found.history.rounds + 2):
        assert numbered(found.after(round_).tolist()) == colours
        colours = numbered(
            (own, *sorted(colours[at] for at in near)) for own, near in zip(colours, neighbours, strict=True)
        )
    assert found.classes.tolist() == colours and colours[:n] == in_order_of_appearance(lift(model).classes).tolist()
    times = {tuple(link): found.multiplicity(at) for at, link in enumerate(found.lifted_links.tolist())}
    for node in range(n):
        heard = Counter(colours[at] for at in neighbours[node])
        assert heard == {factors: count for (own, factors), count in times.items() if own == colours[node]}
        assert heard == {colour: count for colour, _, count in found.heard(node, found.classes)}


@pytest.mark.parametrize("source", [meeting(12, 2, -0.6), smokers_mln(9), smokers_mln(9, three_atom=True)])
def test_a_sample_gives_the_lifted_graph_of_the_whole_network(source):
    network = read_mln(source)
    sample = ground_for_messages(network)
    assert len(sample.model) < network.atom_count
    assert summary(folded_sample(sample)) == summary(folded_graph(read_model(network)))


def test_the_counts_of_a_million_are_exact():
    n = 10**6
    found = folded_sample(ground_for_messages(read_mln(meeting(n, 2, -0.6))))
    assert summary(found) == ([n, n, n, n * (n - 1) // 2], [(n, n, 1), (n, n, 1), (n, n * (n - 1) // 2, n - 1)])


def test_a_higher_level_keeps_its_finer_classes():
    model = ising(nx.frucht_graph())
    assert folded_graph(model).sizes == [12, 18]
    assert folded_graph(model, lift(model, level=1).classes).sizes == [1] * 30
