"""The fold, step by step: colour passing on the ground graph, and then each class as one node."""

from dataclasses import dataclass, replace

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.base.partition import representatives
from liftlab.core.base.wording import counted
from liftlab.core.lifting.annotated import Annotated
from liftlab.core.lifting.explain.folded_graph import FoldedGraph, folded_graph, folded_sample
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.table import Level
from liftlab.core.models.markov_logic.grounding import ground_for_messages
from liftlab.core.models.markov_logic.network import MarkovNetwork
from liftlab.core.models.model import UNOBSERVED, FactorGraph
from liftlab.explorer.labs.lifting.work.graph_pair import GraphPair, graph_pair, node_name
from liftlab.explorer.labs.lifting.work.problem import ModelSpec, grounded, load, solvable
from liftlab.explorer.labs.lifting.work.sketch import Look, Sketch, plain_graph
from liftlab.explorer.labs.lifting.work.solving import CLASS_HEADER, Answer, answer, lifting
from liftlab.explorer.views.palette import letter

ROUNDS_SHOWN = 24
RECIPES_SHOWN = 9
TERMS_SHOWN = 4
LISTED = 200

Click = tuple[str, int | None]
"""A variable, and the state that a click gives it. None takes the earlier click back."""


@dataclass(frozen=True)
class Recipe:
    """How a round made a class: from its colour before, and the (colour, role, count) of its neighbours."""

    before: int
    heard: list[tuple[int, int, int]]
    after: int
    is_factor: bool


@dataclass(frozen=True)
class Stage:
    label: str
    caption: str
    classes: Ints
    """Of the ground sketch's nodes."""
    recipes: list[Recipe] | None = None
    """Only a stage of colour passing has a list of them."""


@dataclass(frozen=True)
class Folded:
    answer: Answer
    pair: GraphPair
    stages: list[Stage]
    moving: Sketch
    looks: list[Look]
    """The lifted sketch, with a copy of a small ground one that glides into it, and its look at each stage."""
    ground_clicks: list[Click | None]
    lifted_clicks: list[Click | None]
    terms: list[tuple[float, int]]
    """The lifted objective as (weight, class), if it is short and its variables are the classes that are drawn."""
    classes: list[tuple[int, int, str]]
    """The first classes: the number, the size, and the first member."""
    class_count: int


def _fold(
    spec: ModelSpec, level: Level, method: PartitionMethod
) -> tuple[FactorGraph | Annotated, FoldedGraph, ModelSpec | None]:
    """The problem and its folded graph. For a network that is not ground, a sample of it, and then no spec."""
    whole = solvable(spec)
    if isinstance(whole, MarkovNetwork):
        grounding = ground_for_messages(whole)
        return grounding.model, folded_sample(grounding), None
    apart = lifting(spec, level, method, False).classes
    return whole, folded_graph(whole if isinstance(whole, FactorGraph) else whole.program, apart), spec


def _classes(
    problem: FactorGraph | Annotated, found: FoldedGraph, most: int | None = None
) -> list[tuple[int, int, str]]:
    listed = enumerate(found.leaders[:most].tolist())
    return [(index, found.sizes[index], node_name(problem, found, leader)) for index, leader in listed]


def class_table(spec: ModelSpec, level: Level, method: PartitionMethod) -> list[tuple[object, ...]]:
    problem, found, _ = _fold(spec, level, method)
    return [CLASS_HEADER, *((letter(index), size, first) for index, size, first in _classes(problem, found))]


def folded(spec: ModelSpec, level: Level, method: PartitionMethod) -> Folded:
    solved = answer(spec, level, method, False)
    problem, found, source = _fold(spec, level, method)
    pair = graph_pair(source, problem, found)
    stages = _stages(found, pair, solved.partition, isinstance(problem, FactorGraph))
    drawn: list[int] = pair.ground.nodes.tolist() if pair.ground else []
    return Folded(
        solved,
        pair,
        stages,
        *_moving(pair, stages),
        [_click(source, problem, node) for node in drawn],
        [_click(source, problem, node) for node in found.leaders[pair.lifted.nodes]],
        _terms(spec, problem, found) if pair.is_small and level == 0 and method in ("wl", "lp") else [],
        _classes(problem, found, LISTED),
        len(found.sizes),
    )


def _stages(found: FoldedGraph, pair: GraphPair, partition: str, of_model: bool) -> list[Stage]:
    if pair.ground is None:
        return []
    nodes, rounds = pair.ground.nodes, found.history.rounds
    if of_model:
        start = "Variables start alike unless their own weights or evidence differ, and so do factors of one table."
    else:
        start = "Variables start alike unless their costs or bounds differ, and so do constraints with equal sides."
    stages = [Stage("Start", start, found.after(0)[nodes], [])]
    for round_ in sorted({*range(1, min(rounds, ROUNDS_SHOWN)), rounds} - {0}):
        caption = "Each node collects its neighbours' colours. Nodes whose collections differ get different colours."
        recipes = _recipes(found, round_) if pair.is_small else []
        stages.append(Stage(f"Round {round_:,}", caption, found.after(round_)[nodes], recipes))
    count, last = counted(len(found.sizes), "class"), found.classes[nodes]
    if len(found.sizes) > found.history.classes:
        caption = f"Colour passing ends with {found.history.classes:,}, but {partition} is in use, and gives {count}."
    else:
        caption = f"Another round would split nothing. What has one letter plays one part: there are {count}."
    fold = "Each class becomes one node that carries its count."
    return [*stages, Stage("Stable", caption, last), Stage("Fold", fold, last)]


def _recipes(found: FoldedGraph, round_: int) -> list[Recipe]:
    """Those of the classes that the round has split."""
    before, after = found.after(round_ - 1), found.after(round_)
    split = np.isin(before, before[before != after])
    leaders = [node for node in representatives(after)[np.unique(after)].tolist() if split[node]]
    leaders.sort(key=lambda node: before[node])
    return [
        Recipe(int(before[node]), found.heard(node, before), int(after[node]), node >= found.variable_count)
        for node in leaders[:RECIPES_SHOWN]
    ]


def _moving(pair: GraphPair, stages: list[Stage]) -> tuple[Sketch, list[Look]]:
    """Each ground node's copy rests hidden on its class, and leaves it only for the stage before the fold."""
    ground, lifted = pair.ground, pair.lifted
    if not (ground and pair.is_small and not lifted.legend):
        return lifted, [Look(classes=lifted.nodes)]
    count, targets = len(lifted.nodes), _in_a_box(lifted.positions)
    copies, spread = count + np.arange(len(ground.nodes)), np.vstack([targets, _in_a_box(ground.positions)])
    moving = replace(
        lifted,
        graph=plain_graph(
            [*lifted.graph.names, *ground.graph.names], np.vstack([lifted.graph.edges, count + ground.graph.edges])
        ),
        positions=np.vstack([targets, targets[stages[-1].classes]]),
        squares=[*lifted.squares, *copies[list(ground.squares)]],
        diamonds=[*lifted.diamonds, *copies[list(ground.diamonds)]],
        sizes=[*lifted.sizes, *(_crowding(spread[count:], targets) * np.array(ground.sizes or [1] * len(copies)))],
        labels=[*lifted.labels, *[""] * len(copies)],
        legend="The copies are hidden.",
    )
    classes = np.append(lifted.nodes, stages[-1].classes)
    passing = Look(classes=classes, positions=spread, hidden=np.arange(len(classes)))
    stable = Look(classes=classes, positions=spread, hidden=np.arange(count))
    return moving, [*[passing] * (len(stages) - 2), stable, Look(classes=classes, hidden=copies)]


def _in_a_box(positions: Floats) -> Floats:
    """Centred, and at most 1 wide and high."""
    low, high = positions.min(axis=0), positions.max(axis=0)
    boxed: Floats = (positions - (low + high) / 2) / ((high - low).max() or 1)
    return boxed


def _crowding(dense: Floats, sparse: Floats) -> float:
    """How much smaller nodes must be among the first places than among the second."""

    def spacing(places: Floats) -> float:
        apart = np.linalg.norm(places[:, None] - places, axis=2)
        return float(np.median(np.where(apart > 0, apart, 1).min(axis=1)).clip(max=0.19))

    return min(1, spacing(dense) / spacing(sparse))


def _click(spec: ModelSpec | None, problem: FactorGraph | Annotated, node: int) -> Click | None:
    """Clicks go through a variable's states from the last, and then back to what the model says."""
    if isinstance(problem, Annotated) or node >= len(problem) or (spec is None and problem.names[node][0] == "#"):
        return None
    unclicked = load(spec.unclicked) if spec else problem
    assert isinstance(unclicked, FactorGraph)
    given, now = unclicked.evidence[node], problem.evidence[node]
    below = problem.states[node] if now in (given, UNOBSERVED) else now
    return problem.names[node], max((state for state in range(below) if state != given), default=None)


def _terms(spec: ModelSpec, problem: FactorGraph | Annotated, found: FoldedGraph) -> list[tuple[float, int]]:
    """A binary pairwise model's LP has a column for each variable and each factor."""
    ground = grounded(spec, 0)
    if isinstance(problem, Annotated):
        columns = found.leaders[: found.variable_classes]
    elif problem.is_binary_pairwise and ground.tuples:
        scopes = np.arange(len(problem))[:, None], problem.edges
        columns = np.concatenate([ground.tuples.columns_on(each) for each in scopes])[found.leaders]
    else:
        return []
    weights = (ground.program.cost[columns] * found.sizes[: len(columns)]).round(9).tolist()
    terms = [(weight, index) for index, weight in enumerate(weights) if weight]
    offset = round(ground.program.offset, 9)
    return terms + ([(offset, -1)] if offset else []) if len(terms) <= TERMS_SHOWN else []
