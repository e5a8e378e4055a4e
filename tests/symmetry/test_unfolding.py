"""The dictionary of a round, unfolding trees and sifts, against what they claim about the classes."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import named_graph, refine
from liftlab.core.errors import InputError
from liftlab.core.graphs.families import cfi_gadgets
from liftlab.core.symmetry.unfolding import Unfolding, pairs_joined_only_by, sifts
from liftlab.explorer.labs.graph_input.work import GraphSpec
from liftlab.explorer.labs.refinement.work import classes, mechanism, painting, shared, trees
from tests.symmetry.reference import graphs
from tests.symmetry.test_lab import spec_of


def same_partition(first, second):
    return len({*first}) == len({*second}) == len({*zip(first, second, strict=True)})


@given(graphs(max_nodes=6))
def test_a_colour_and_a_collection_settle_the_next_colour(graph):
    result = refine(graph)
    for round_ in range(result.rounds + 1):
        collections = map(tuple, Unfolding(result).collections(range(graph.n), round_))
        keys = list(zip(result.nodes.at(round_), collections, strict=True))
        assert same_partition(keys, result.nodes.at(round_ + 1))


@given(graphs(max_nodes=5), st.integers(0, 3))
def test_nodes_share_a_class_just_when_their_trees_have_one_shape(graph, depth):
    result = refine(graph)
    unfolding, start = Unfolding(result), result.nodes.at(0)
    grown = [unfolding.tree(node, depth, 10**4) for node in range(graph.n)]
    shapes = [tuple((each.parent, each.link, start[each.node]) for level in tree for each in level) for tree in grown]
    assert same_partition(shapes, result.nodes.at(depth))


def test_a_tree_holds_every_walk_until_it_is_too_wide():
    unfolding = Unfolding(result := refine(named_graph("mckay")))
    walks = np.linalg.matrix_power(result.adjacency_matrix().toarray(), 4)[0]
    assert Counter(leaf.node for leaf in unfolding.tree(0, 4, 99)[-1]) == Counter(dict(enumerate(walks)))
    assert [len(level) for level in unfolding.tree(0, 4, 10)] == [1, 2, 5]


@given(graphs(max_nodes=4), st.integers(2, 3))
def test_a_colour_and_the_counted_sifts_settle_a_tuple_s_next_colour(graph, k):
    result, tuples = refine(graph, k), list(product(range(graph.n), repeat=k))
    counts = [frozenset((sift, len(nodes)) for sift, nodes in sifts(result, each, 0).items()) for each in tuples]
    assert same_partition(list(zip(result.tuples.at(0), counts, strict=True)), result.tuples.at(1))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3))))
def test_pairs_that_only_one_partition_joins(items):
    first, second = np.array(items, dtype=np.int64).reshape(-1, 2).T
    pairs = [(a, b) for a, b in combinations(range(len(items)), 2) if first[a] == first[b] and second[a] != second[b]]
    count, example = pairs_joined_only_by(first, second)
    assert count == len(pairs) and example in (pairs or [None])


@given(graphs(max_nodes=5))
def test_the_pictures_of_any_graph_agree_with_its_rounds(graph):
    spec = spec_of(graph)
    frames = classes.rounds(spec, 1, "").frames
    for before, after, found in zip(
        frames, [*frames[1:], frames[-1]], mechanism.dictionaries(spec, "", ""), strict=True
    ):
        listed = {node: (entry.own, entry.new) for entry in found.entries for node in entry.nodes}
        assert listed == dict(enumerate(zip(before, after, strict=True)))
    grown = trees.trees(spec, "", None)
    assert [tree[0][0].colour for tree in grown.trees[-1]] == grown.frames[-1][[*grown.roots]].tolist()
    (u, v), counted = mechanism.paths(spec, 2, "", None)
    for round_, each in enumerate(counted):
        colours = shared.refined(spec, 2).tuple_colours(round_)
        steps = {g: group.classes for group in each.groups for g in group.nodes}
        assert steps == {g: (colours[u, g], colours[g, v]) for g in range(graph.n)}


def test_a_large_dictionary_is_cut_but_has_the_chosen_node():
    spec = GraphSpec("random", (("n", 300),))
    last = mechanism.dictionaries(spec, "", "299")[-1]
    assert len(last.entries) == mechanism.ENTRIES and any(299 in entry.nodes for entry in last.entries)
    whole = {row[0] for row in [*mechanism.dictionary_rows(spec, last.round)][1:]}
    assert len(whole) == len(last.entries) + last.left_out == shared.refined(spec, 1).node_classes


def test_a_painting_is_marked_by_its_groups_and_not_by_its_paints():
    def marks(paints):
        found = painting.marked(GraphSpec("path", (("n", 4),)), 0, tuple(zip("0123", paints, strict=False)))
        return found.unpainted, found.wrongly_together, found.wrongly_apart, list(found.mistake)

    assert marks([]) == (4, 0, 0, [])
    assert marks([5, 2, 2, 5]) == marks([0, 1, 1, 0]) == (0, 0, 0, [])
    assert marks([3, 3, 3]) == (1, 2, 0, [0, 1])
    assert marks([0, 1, 2, 0]) == (0, 0, 1, [1, 2])
    with pytest.raises(InputError, match="too large to paint"):
        painting.marked(GraphSpec("path", (("n", 41),)), 0, ())


def test_one_gadget_of_a_twisted_graph_is_twisted():
    plain, twisted = (cfi_gadgets(named_graph(name)) for name in ("cfi", "cfi-twisted"))
    assert [(len(gadget.nodes), gadget.twisted) for gadget in plain] == [(4, False)] * 4
    assert [gadget.twisted for gadget in twisted] == [True, False, False, False]
