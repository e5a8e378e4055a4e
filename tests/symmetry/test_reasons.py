from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from liftlab.core import LimitError, compare, refine
from liftlab.core.base.partition import History
from liftlab.core.graphs.gallery import named_graph
from liftlab.core.graphs.graph import Graph
from liftlab.core.symmetry.fractional import (
    averaging_matrix,
    fractional_automorphism,
    fractional_isomorphism,
    violation,
)
from liftlab.core.symmetry.quotient import Arc, quotient
from liftlab.core.symmetry.reasons import telling_pair, why_apart
from liftlab.core.symmetry.refinement import Refinement
from liftlab.core.symmetry.sherali_adams import check_k_aut_lp
from liftlab.core.symmetry.structure import Structure
from tests.symmetry.reference import graphs, wl_rounds


@given(graphs(max_nodes=5), st.integers(1, 3), st.randoms())
def test_every_split_has_a_reason_and_no_other_pair_has(graph, k, random):
    result, rounds, tuples = refine(graph, k), wl_rounds(graph, k), list(product(range(graph.n), repeat=k))
    for _ in range(10):
        first = random.randrange(len(tuples))
        second = random.choice(sorted(next(block for block in rounds[0] if first in block)) * 5 + [0])
        together = [any({first, second} <= block for block in partition) for partition in rounds]
        reason = why_apart(result, tuples[first], tuples[second])
        assert reason.round == (None if all(together) else together.index(False))
        assert bool(reason.given) == (reason.round == 0)
        assert any(count.differs for count in reason.counts[:1]) == bool(reason.round)


def test_mutual_arcs_are_counted_as_colour_refinement_counts_them():
    graph = Graph.of(5, [(0, 1), (1, 0), (2, 3), (3, 4), (4, 2)], directed=True)
    result = refine(graph)
    reason = why_apart(result, [0], [2])
    assert reason.round is None
    assert {(c.link, c.first, c.second) for c in reason.counts} == {("arc in", (1,), (4,)), ("arc out", (1,), (3,))}
    assert quotient(graph, result.nodes.colours).arcs == (Arc(0, 0, "arc in", 1), Arc(0, 0, "arc out", 1))
    assert ("positions 1 and 2", "arc in, arc out", "arc out") in why_apart(refine(graph, 2), [0, 1], [2, 3]).given


def test_the_sift_sees_the_triangles_of_the_mckay_graph():
    graph = named_graph("mckay")
    reason = why_apart(refine(graph, 2), [0, 2], [3, 2])
    edge = int(refine(graph, 2).tuples.at(0)[1])
    assert reason.round == 1
    assert [(c.first, c.second) for c in reason.counts if c.classes == (edge, edge)] == [((1,), ())]


def test_the_suggested_nodes_are_the_last_to_part():
    result = refine(named_graph("path", n=9))
    assert why_apart(result, *([node] for node in telling_pair(result))).round == result.rounds == 4


@given(graphs())
def test_only_the_stable_partition_s_matrix_commutes(graph):
    result, structure = refine(graph), Structure.of_graphs(graph)
    gaps = [violation(structure, averaging_matrix(result.nodes.at(round_))) for round_ in range(result.rounds + 1)]
    assert gaps[-1] < 1e-12
    assert all(gap > 1e-3 for gap in gaps[:-1])


@given(graphs(), st.randoms())
def test_aut_lp_can_send_a_node_just_within_its_class(graph, random):
    u, v = random.randrange(graph.n), random.randrange(graph.n)
    x, classes = fractional_automorphism(graph, (u, v)).matrix, refine(graph).nodes.colours
    assert violation(Structure.of_graphs(graph), x) < 1e-6
    assert (x[u, v] > 1e-6) == (classes[u] == classes[v])


@given(graphs(max_nodes=3), graphs(max_nodes=3))
def test_iso_lp_is_feasible_just_when_colour_refinement_is_blind(first, second):
    assert (fractional_isomorphism(first, second).matrix is None) == compare(first, second).distinguished


def test_a_hexagon_is_two_triangles_only_fractionally():
    solution = fractional_isomorphism(named_graph("hexagon"), named_graph("two-triangles"))
    assert solution.matrix is not None
    assert not solution.integral
    with pytest.raises(LimitError, match="iso-lp-nodes"):
        fractional_automorphism(named_graph("cycle", n=100))


@given(graphs(max_nodes=5), st.integers(1, 3))
def test_eq_4_meets_the_constraints_of_maps_with_fewer_than_k_pairs(graph, k):
    assert [level.holds for level in check_k_aut_lp(refine(graph, k)).levels] == [True] * min(k, graph.n + 1)


def test_eq_4_fails_for_classes_that_are_not_stable():
    tuples = refine(graph := named_graph("frucht"), 2).tuples
    start = History(tuples.at(0), np.arange(3), np.array([3]))
    assert [level.holds for level in check_k_aut_lp(Refinement(graph, 2, start)).levels] == [True, False]


def test_eq_4_fails_at_the_printed_level_on_the_frucht_graph():
    graph = named_graph("frucht")
    (u,), (v,) = check_k_aut_lp(refine(graph)).obstacle
    assert fractional_automorphism(graph, (graph.nodes[u], graph.nodes[v])).matrix[u, v] < 0.99
    assert check_k_aut_lp(refine(named_graph("petersen"))).obstacle is None
