"""The study of a growing domain, against closed forms and plain grounding."""

import pytest

from liftlab.core import Source, ising, lift, matching, named_graph, read_mln, read_model, smokers_mln
from liftlab.core.errors import InputError
from liftlab.core.lifting.explain.scaling import DOMAIN_SIZES, ScalePoint, Scaling, TimedRun, scaling, with_size
from liftlab.core.lp.program import Size
from liftlab.core.progress import listening


def timed(*times):
    """A study with these lifted and ground times, at the sizes 1, 2, …"""
    size = Size(1, 1, 1)
    runs = [(TimedRun(0.0, lifted), ground and TimedRun(0.0, ground)) for lifted, ground in times]
    return Scaling(tuple(ScalePoint(n, size, size, *both) for n, both in enumerate(runs, 1)))


def test_smokers_is_solved_ground_while_small_and_then_only_counted():
    sizes = [2, 10, 1000, 1_000_000]
    table = scaling(read_mln(smokers_mln()), reversed(sizes)).to_columns()
    assert table["size"] == sizes and (DOMAIN_SIZES[0], DOMAIN_SIZES[-1]) == (2, 1_000_000)
    assert table["ground_variables"] == [3 * n * n + 2 * n for n in sizes]
    assert table["lifted_variables"] == [8] * 4
    assert table["ground_objective"][:2] == pytest.approx(table["lifted_objective"][:2])
    assert table["ground_objective"][2:] == table["ground_seconds"][2:] == [None, None]


@pytest.mark.parametrize("three_atom", [False, True])
def test_evidence_erodes_the_gain_and_keeps_the_answer(three_atom):
    network = read_mln(smokers_mln(three_atom=three_atom))
    points = [scaling(network, [8], evidence=count).points[0] for count in (0, 3, 8)]
    assert points[0].lifted.variables < points[1].lifted.variables < points[2].lifted.variables
    plain = lift(read_model(network.resized(8).with_random_evidence(3)), ground=True)
    assert points[1].lifted_run.objective == pytest.approx(plain.objective)
    assert points[1].ground == plain.ground


def test_a_function_grows_a_graph():
    points = scaling(lambda n: matching(named_graph("cycle", n=n)), [5, 20]).points
    assert [(point.lifted.variables, point.ground_run.objective) for point in points] == [(1, 2.5), (1, 10)]
    (point,) = scaling(lambda n: ising(named_graph("cycle", n=n), -1), [5], level=1).points
    assert point.lifted_run.objective == point.ground_run.objective == 3


def test_a_study_that_cannot_go_on_keeps_its_points_and_says_why():
    reports = []
    with listening(reports.append):
        study = scaling(lambda n: ising(named_graph("complete", n=n)), [3, 5000, 9000])
    assert [point.size for point in study.points] == [3] and "before 5,000" in study.stopped
    assert [len(each.so_far.points) for each in reports if each.so_far] == [0, 1, 1]
    network = read_mln(smokers_mln())
    assert "grew slow" in with_size(timed((1, None), (5, None)), network, 10, 0, 0).stopped
    assert not with_size(timed((5, None), (5, None)), network, 10, 0, 0).stopped
    assert with_size(timed((1, 1), (1, 5)), network, 10, 0, 0).points[-1].ground_run is None


def test_lifting_pays_from_where_it_stays_clearly_quicker():
    assert timed((1, 2), (1, 1), (1, 2), (1, 9), (1, None)).pays_from == 3
    assert timed((1, 2), (1, 1.1)).pays_from is None
    assert timed((1, None)).pays_from is None


def test_what_cannot_grow_is_refused():
    with pytest.raises(InputError, match="read_mln"):
        scaling(smokers_mln())
    with pytest.raises(InputError, match="no domain"):
        scaling(read_mln(Source("a.mln", "Rain\n1 Rain\n")))
    with pytest.raises(InputError, match="linear program has none"):
        scaling(lambda n: matching(named_graph("cycle", n=n)), [5], evidence=1)
