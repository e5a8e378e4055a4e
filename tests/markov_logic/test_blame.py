"""Why? names a smallest set of the facts that were given."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
from hypothesis import assume, given, settings

from liftlab.core import Source, annotate, ising, named_graph, read_model, smokers, why_apart
from liftlab.core.lifting.folding.fold import refined_partition
from tests.markov_logic.reference import cases

SMOKERS = Source("a.mln", "Friends(person, person)\nSmokes(person)\n1.1 Friends(x, y) => (Smokes(x) <=> Smokes(y))")


def test_the_smoker_is_to_blame_and_no_friendship():
    ground = annotate(read_model(SMOKERS, Source("a.db", "Friends(Ann, Bob)\nFriends(Cy, Dee)\nSmokes(Ann)"), "Smokes"))
    found = why_apart(ground, "Smokes(Bob)", " Smokes( Dee )")
    assert found.facts == ("Smokes(Ann)",) and found.smallest
    assert "Smokes(Ann)" in found.reasons[-1].text
    assert why_apart(ground, "Friends(Ann, Bob)", "Friends(Cy, Dee)").facts == ("Smokes(Ann)",)


def test_other_models():
    assert why_apart(annotate(ising(nx.cycle_graph(6)).observe({0: 1})), "1", "3").facts == ("0 = 1",)
    found = why_apart(annotate(smokers(named_graph("mckay"))), "Smokes(1)", "Smokes(3)")
    assert found.smallest and found.facts == ("Friends(3,4)", "Friends(4,3)")
    assert not why_apart(annotate(ising(nx.path_graph(4), -1).observe({0: 1})), "0", "1").by_evidence


@settings(max_examples=15)
@given(cases(sizes=(3, 3), choices="PQR", longest=3, hard=0, quantified=0))
def test_no_smaller_set_of_facts_would_do(case):
    model = read_model(case.network())
    assume(0 < len(model.facts) <= 6)
    ground = annotate(model)
    first, second = (ground.column(name) for name in model.names[1:3])

    def merged_without(facts):
        evidence = model.evidence.copy()
        evidence[list(facts)] = model.defaults[list(facts)]
        classes = refined_partition(annotate(replace(model, evidence=evidence)).program).columns
        return classes[first] == classes[second]

    found = why_apart(ground, first, second)
    assert found.by_evidence == (merged_without(model.facts) and not merged_without(()))
    if found.by_evidence:
        assert found.smallest and merged_without(found.evidence)
        assert not any(merged_without(s) for size in range(len(found.facts)) for s in combinations(model.facts, size))
