"""A data set's scores, its groups that collide, and one of these opened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import cast

import numpy as np

from liftlab.core.base.arrays import Floats, Ints
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.layout import layout
from liftlab.core.symmetry.data_sets.classification import Classification, Collision, Score
from liftlab.core.symmetry.data_sets.data_set import StructureOptions, as_data_set
from liftlab.core.symmetry.data_sets.examples import named_data_set
from liftlab.core.symmetry.refinement import refine_together
from liftlab.explorer.labs.refinement.work import two_graphs
from liftlab.explorer.labs.refinement.work.shared import picture_of
from liftlab.explorer.views.given import Given

GROUPS_SHOWN = 12
ROWS_SHOWN = 200
THUMBNAIL_NODES = 80


@dataclass(frozen=True)
class SetSpec:
    """An example by its name, or the user's files."""

    name: str
    files: tuple[Source, ...] = ()
    labels: Source | None = None
    options: StructureOptions = StructureOptions()  # noqa: RUF009 - it is frozen


@dataclass(frozen=True)
class Thumbnail:
    positions: Floats
    edges: Ints
    classes: Ints


@dataclass(frozen=True)
class Group:
    pair: tuple[int, int]
    """Two of its graphs, counting from 1: if it has any, two that only look alike."""
    size: int
    duplicates: bool
    parted_at: int | None
    labels: list[str]
    thumbnails: list[Thumbnail]


@dataclass(frozen=True)
class Overview:
    reading: str
    graphs: int
    score: Score
    by_round: dict[int, Score]
    by_k: dict[int, Score]
    best: Score
    group_count: int
    groups: list[Group]
    """One page of them. Those that only look alike come before the duplicates."""
    page: int
    table: list[Sequence[object]]
    """The header and the first rows."""


@lru_cache(maxsize=1)
def _stable(spec: SetSpec) -> Classification:
    if spec.files and isinstance(given := spec.files[0], Given):
        return Classification(cast(Classification, given.value).data, 1, None)
    graphs, labels = (spec.files, None) if spec.files else named_data_set(spec.name)
    return Classification(as_data_set(graphs, spec.options, spec.labels or labels), 1, None)


@lru_cache(maxsize=2)
def _classified(spec: SetSpec, k: int, rounds: int | None) -> Classification:
    stable = _stable(spec)
    return stable if (k, rounds) == (1, None) else Classification(stable.data, k, rounds)


def size(spec: SetSpec) -> int:
    return _stable(spec).graphs


def overview(spec: SetSpec, k: int, rounds: int | None, page: int) -> Overview:
    result = _classified(spec, k, rounds)
    collisions = sorted(result.collisions, key=lambda collision: len(collision.duplicates) == 1)
    page = min(page, max(len(collisions) - 1, 0) // GROUPS_SHOWN)
    groups = [_group(result, collision) for collision in collisions[page * GROUPS_SHOWN :][:GROUPS_SHOWN]]
    return Overview(
        result.read_as,
        result.graphs,
        result.score,
        result.by_round,
        result.by_k,
        result.best,
        len(collisions),
        groups,
        page,
        list(islice(rows(spec, k, rounds), ROWS_SHOWN + 1)),
    )


def rows(spec: SetSpec, k: int, rounds: int | None) -> Iterator[Sequence[object]]:
    """The header, and a row for each graph."""
    columns = _classified(spec, k, rounds).to_columns()
    yield list(columns)
    yield from zip(*columns.values(), strict=True)


def opened(spec: SetSpec, pair: tuple[int, int], k: int) -> two_graphs.SideBySide:
    first, second = _stable(spec).data.graphs([number - 1 for number in pair])
    return two_graphs.refined_together((first, second), (picture_of(first), picture_of(second)), k)


def _group(result: Classification, collision: Collision) -> Group:
    """Two different labels show what the collision costs, so such a pair is preferred."""
    labels = result.data.labels
    (first, *copies), *others = collision.duplicates
    rivals = [each[0] for each in others] or copies
    second = next((rival for rival in rivals if labels and labels[rival - 1] != labels[first - 1]), rivals[0])
    graphs = result.data.graphs([first - 1, second - 1])
    history = refine_together(graphs, 1)
    classes = np.split(history.at(history.rounds if result.rounds is None else result.rounds), [graphs[0].n])
    return Group(
        (first, second),
        len(collision.graphs),
        not others,
        collision.parted_at,
        [str(labels[number - 1]) for number in (first, second)] if labels else [],
        [_thumbnail(graph, own) for graph, own in zip(graphs, classes, strict=True)],
    )


def _thumbnail(graph: Graph, classes: Ints) -> Thumbnail:
    nodes = np.arange(graph.n) if graph.n <= THUMBNAIL_NODES else graph.surroundings(0, THUMBNAIL_NODES)
    part = graph.subgraph(nodes)
    return Thumbnail(layout(part).round(3), np.unique(part.edges, axis=0), classes[nodes])
