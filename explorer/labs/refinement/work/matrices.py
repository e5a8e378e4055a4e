"""Fractional automorphisms and isomorphisms as matrices, with their rows and columns in order of class."""

from dataclasses import dataclass

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.errors import LimitError
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.wording import tuple_name
from liftlab.core.symmetry import fractional
from liftlab.core.symmetry.refinement import refine_together
from liftlab.core.symmetry.sherali_adams import MapConstraints, check_k_aut_lp
from liftlab.core.symmetry.structure import Structure
from liftlab.explorer.labs.graph_input.work import GraphSpec, load
from liftlab.explorer.labs.refinement.work.shared import Picture, picture, refined, rounds_to_play

MATRIX_NODES = 300


@dataclass(frozen=True)
class Ordering:
    nodes: Ints
    names: list[str]
    classes: Ints

    @classmethod
    def of(cls, graph: Graph, classes: Ints) -> "Ordering":
        nodes = np.argsort(classes, kind="stable")
        return cls(nodes, [graph.names[node] for node in nodes], classes[nodes])


@dataclass(frozen=True)
class Commuting:
    ordering: Ordering
    played: list[int]
    x: list[Floats]
    """For each round played, the averaging matrix of its classes."""
    xa: list[Floats]
    ax: list[Floats]
    violations: list[float]
    labelled: bool


@dataclass(frozen=True)
class Solved:
    rows: Ordering
    columns: Ordering
    solution: fractional.FractionalMap
    x: Floats | None
    sent: tuple[int, int] | None = None


@dataclass(frozen=True)
class Checked:
    picture: Picture
    colours: Ints
    levels: tuple[MapConstraints, ...]
    obstacle: tuple[str, str] | None
    obstacle_nodes: tuple[tuple[int, ...], tuple[int, ...]] | None


def commuting(spec: GraphSpec, k: int) -> Commuting:
    if (n := load(spec).n) > MATRIX_NODES:
        raise LimitError(f"A matrix is drawn for up to {MATRIX_NODES} nodes, and this graph has {n:,}.")
    result = refined(spec, k)
    played = rounds_to_play(result.rounds, 3 * n * n, least=2)
    rounds = np.array([result.nodes.at(round_) for round_ in played])
    nodes = np.lexsort(rounds[::-1])  # the classes of each round are blocks
    ordering = Ordering(nodes, [result.graph.names[node] for node in nodes], rounds[-1, nodes])
    structure = Structure.of_graphs(result.graph).restricted(nodes)
    xs, a = [fractional.averaging_matrix(classes) for classes in rounds[:, nodes]], fractional.link_matrix(structure)
    violations = [fractional.violation(structure, x) for x in xs]
    labelled = bool(structure.labels.any())
    return Commuting(ordering, played, xs, [x @ a for x in xs], [a @ x for x in xs], violations, labelled)


def aut_lp(spec: GraphSpec, send: tuple[str, str] | None) -> Solved:
    graph = load(spec)
    if send and not set(send) <= graph.numbers.keys():
        send = None
    solution = fractional.fractional_automorphism(graph, send)
    ordering = Ordering.of(graph, refined(spec, 1).nodes.colours)
    sent = (ordering.names.index(send[0]), ordering.names.index(send[1])) if send else None
    return Solved(ordering, ordering, solution, _ordered(solution, ordering, ordering), sent)


def iso_lp(first: GraphSpec, second: GraphSpec) -> Solved:
    ours, theirs = load(first), load(second)
    solution, classes = fractional.fractional_isomorphism(ours, theirs), refine_together([ours, theirs], 1).colours
    rows, columns = Ordering.of(ours, classes[: ours.n]), Ordering.of(theirs, classes[ours.n :])
    return Solved(rows, columns, solution, _ordered(solution, rows, columns))


def _ordered(solution: fractional.FractionalMap, rows: Ordering, columns: Ordering) -> Floats | None:
    return None if solution.matrix is None else solution.matrix[np.ix_(rows.nodes, columns.nodes)]


def eq4(spec: GraphSpec, k: int) -> Checked:
    result, shown = refined(spec, k), picture(spec)
    found = check_k_aut_lp(result)
    names = found.obstacle and (
        tuple_name(result.graph, found.obstacle[0]),
        tuple_name(result.graph, found.obstacle[1]),
    )
    return Checked(shown, result.nodes.colours[shown.nodes], found.levels, names, found.obstacle)
