"""The computed values that lessons quote and check, for the graph and the k that are set."""

from collections.abc import Callable

from liftlab.core.symmetry.sherali_adams import TOLERANCE
from liftlab.explorer.labs.graph_input.fields import GRAPH
from liftlab.explorer.labs.graph_input.work import outline
from liftlab.explorer.labs.refinement import data_set, hierarchy, networks, paint, rounds, tuples, why
from liftlab.explorer.labs.refinement.fields import LAYER, MATRIX_ROUND, OTHER, ROUND, SEND, dimension
from liftlab.explorer.labs.refinement.work import classes, matrices, two_graphs
from liftlab.explorer.views.compute import compute


def _rounds() -> classes.Rounds:
    return rounds.result(GRAPH.spec, dimension())


def _ladder() -> classes.Ladder:
    return hierarchy.result(GRAPH.spec, dimension())


def _classes_now() -> int:
    counts = _rounds().node_counts
    return counts[ROUND.within(len(counts))]


def _cell_class_size() -> int | None:
    found = tuples.result(GRAPH.spec, max(dimension(), 2))
    matrix, cell = found.matrices[ROUND.within(len(found.played))], tuples.chosen_cell(found)
    return None if cell is None else int((matrix == matrix[cell]).sum())


def _separating_round() -> int | None:
    return compute(two_graphs.side_by_side, GRAPH.spec, OTHER.spec, dimension()).round


def _x_commutes() -> bool:
    violations = compute(matrices.commuting, GRAPH.spec, dimension()).violations
    return violations[MATRIX_ROUND.within(len(violations))] < TOLERANCE


def _most_sent() -> float | None:
    found = compute(matrices.aut_lp, GRAPH.spec, SEND.value)
    return None if found.x is None or found.sent is None else float(found.x[found.sent])


def _layer() -> int:
    return LAYER.within(len(networks.result().spots))


def _accuracy_percent() -> float | None:
    bound = data_set.result().score.accuracy_bound
    return None if bound is None else round(100 * bound, 1)


FACTS: dict[str, Callable[[], object]] = {
    "nodes": lambda: compute(outline, GRAPH.spec).n,
    "rounds": lambda: _rounds().played[-1],
    "node_classes": lambda: _rounds().node_counts[-1],
    "tuple_classes": lambda: _rounds().tuple_counts[-1],
    "classes_now": _classes_now,
    "largest_class": lambda: _rounds().classes[0].size,
    "unpainted": lambda: paint.result(GRAPH.spec).unpainted,
    "wrongly_together": lambda: paint.result(GRAPH.spec).wrongly_together,
    "wrongly_apart": lambda: paint.result(GRAPH.spec).wrongly_apart,
    "cell_class_size": _cell_class_size,
    "parting_round": lambda: why.result(GRAPH.spec, dimension()).reason.round,
    "they_part": lambda: why.result(GRAPH.spec, dimension()).reason.round is not None,
    "distinguished": lambda: _separating_round() is not None,
    "separating_round": _separating_round,
    "smallest_k": lambda: compute(two_graphs.verdict, GRAPH.spec, OTHER.spec, dimension()).smallest_k,
    "isomorphic": lambda: compute(two_graphs.verdict, GRAPH.spec, OTHER.spec, dimension()).isomorphic,
    "orbits": lambda: _ladder().counts[-1],
    "group_order": lambda: _ladder().order,
    "orbits_reached_at": lambda: _ladder().reached,
    "first_entry_of_x": lambda: float(compute(matrices.commuting, GRAPH.spec, dimension()).x[-1][0, 0]),
    "x_commutes": _x_commutes,
    "aut_lp_variables": lambda: compute(matrices.aut_lp, GRAPH.spec, SEND.value).solution.variables,
    "aut_lp_is_permutation": lambda: compute(matrices.aut_lp, GRAPH.spec, SEND.value).solution.integral,
    "most_sent": _most_sent,
    "iso_lp_feasible": lambda: compute(matrices.iso_lp, GRAPH.spec, OTHER.spec).x is not None,
    "eq4_constraints": lambda: sum(
        level.constraints for level in compute(matrices.eq4, GRAPH.spec, dimension()).levels
    ),
    "embeddings": lambda: len(networks.result().spots[_layer()]),
    "classes_at_layer": lambda: networks.result().wl_classes[_layer()],
    "network_distinguishes": lambda: networks.result().distinguished[_layer()],
    "set_graphs": lambda: data_set.result().graphs,
    "set_classes": lambda: data_set.result().score.classes,
    "set_groups": lambda: data_set.result().group_count,
    "accuracy_percent": _accuracy_percent,
    "eq4_holds": lambda: all(level.holds for level in compute(matrices.eq4, GRAPH.spec, dimension()).levels),
}
