"""From files, folders and lists of graphs to one `DataSet`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.wording import counted
from liftlab.core.errors import InputError
from liftlab.core.files import PathLike, Source, read_source, read_sources
from liftlab.core.graphs.formats.known import FORMATS, format_of
from liftlab.core.graphs.formats.nauty import looks_like_nauty
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.read import as_graph, read_graphs
from liftlab.core.limits import SET_SIZE
from liftlab.core.progress import report
from liftlab.core.symmetry.data_sets import tu
from liftlab.core.symmetry.data_sets.batch import BATCH_SIZE, Batch, graphs_of
from liftlab.core.symmetry.data_sets.graph6 import read_lines
from liftlab.core.symmetry.data_sets.labels import labels_by_line, labels_of, own_labels

GraphsLike: TypeAlias = Any
"""A path or a `Source`, or a collection of these or of graphs."""
_NO_GRAPH = re.compile(r"\.|(readme|licen[cs]e|thumbs\.db|desktop\.ini)", re.IGNORECASE)


@dataclass(frozen=True)
class StructureOptions:
    """What counts as structure."""

    directed: bool = False
    node_attr: str | Sequence[str] | None = None
    edge_attr: str | Sequence[str] | None = None
    colours: Sequence[Any] | None = None
    node_labels: bool = True
    edge_labels: bool = True
    features: bool = True


@dataclass(frozen=True, eq=False)
class DataSet:
    batches: tuple[Batch, ...]
    """All of them directed, or none."""
    labels: Sequence[Any] | None
    reading: str
    files: Sequence[tuple[str, int]] = ()
    """If the graphs came from several files, each one's name and number of graphs."""

    def __len__(self) -> int:
        return sum(len(batch.sizes) for batch in self.batches)

    @cached_property
    def simplified(self) -> list[Batch]:
        return [batch.simplified() for batch in self.batches]

    @cached_property
    def sizes(self) -> Ints:
        return np.concatenate([batch.sizes for batch in self.batches])

    def graphs(self, numbers: Sequence[int]) -> list[Graph]:
        """These graphs, counting from 0, with their colours and kinds of edge numbered under one palette."""
        firsts = [batch.numbers[0] for batch in self.batches]
        homes = [self.batches[at - 1] for at in np.searchsorted(firsts, numbers, side="right")]
        return graphs_of([home.only(home.numbers == number) for home, number in zip(homes, numbers, strict=True)])


def as_data_set(given: GraphsLike, options: StructureOptions, labels: Any = None) -> DataSet:
    """`labels` replace those that the graphs bring."""
    if isinstance(given, str | os.PathLike | Source):
        given = [given]
    elif not _is_collection(given):
        raise InputError(f"a data set is a path or a list of graphs, not one {type(given).__name__}")
    items = given if isinstance(given, Sequence) else list(given)
    if items and all(map(_is_file, items)):
        found = _of_files([source for item in items for source in files_in(item, labels)], options)
    else:
        found = _of_objects(_with_edge_indices(items), options)
    if labels is not None:
        found = replace(found, labels=labels_of(labels, len(found), found.files))
    kinds = "no labels" if found.labels is None else f"labels of {counted(len(set(found.labels)), 'kind')}"
    direction = "directed" if found.batches[0].directed else "undirected"
    return replace(found, reading=f"{found.reading}; {direction}; {counted(len(found), 'graph')} with {kinds}")


def _is_collection(given: Any) -> bool:
    if hasattr(given, "is_directed") or isinstance(given, Graph | Mapping) or getattr(given, "ndim", 1) in (0, 2):
        return False
    return isinstance(given, Iterable) or hasattr(given, "__getitem__")


def _is_file(item: Any) -> bool:
    if isinstance(item, str):
        return os.path.exists(item) or not ("\n" in item or looks_like_nauty(item))
    return isinstance(item, os.PathLike | Source)


def files_in(item: PathLike | Source, labels: Any = None) -> list[Source]:
    """The files of a folder or a zip file, but for that of the labels. One of a TU data set brings the others."""
    if isinstance(item, Source):
        return [item]
    path = Path(item)
    if path.is_dir():
        paths = _tu_files(path.glob(f"*{tu.ARCS}*")) or _tu_files(path.glob(f"*/*{tu.ARCS}*")) or _graph_files(path)
        if isinstance(labels, str | os.PathLike):
            paths = [each for each in paths if tu.stem_and_part(each.name) or each.resolve() != Path(labels).resolve()]
        return [source for each in paths for source in read_sources(each)]
    if paths := _tu_files([path]):
        return [read_source(each) for each in paths]
    return in_natural_order(read_sources(path))


def _tu_files(paths: Iterable[Path]) -> list[Path]:
    stems = {found[0] for path in paths if (found := tu.stem_and_part(str(path)))}
    near = [Path(f"{stem}_{part}.txt{end}") for stem in stems for part in tu.PARTS for end in ("", ".gz")]
    present = [path for path in near if path.is_file()]
    return present if len(present) > len(stems) else []


def _graph_files(folder: Path) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if path.is_file() and not _NO_GRAPH.match(path.name)]
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(folder)) from None
    if not paths:
        raise InputError("this folder holds no graph file and no TU data set", str(folder))
    return sorted(paths, key=lambda path: _natural(path.name))


def in_natural_order(sources: Iterable[Source]) -> list[Source]:
    return sorted(sources, key=lambda source: _natural(source.name))


def _natural(name: str) -> list[str]:
    """So that g2 comes before g10."""
    return [part.zfill(30) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _of_files(sources: Sequence[Source], options: StructureOptions) -> DataSet:
    if options.node_attr or options.edge_attr or options.colours is not None:
        raise InputError("node_attr, edge_attr and colors are for a list of graphs: files bring their own labels")
    if files := tu.find_tu(sources):
        return _of_tu(files, sources, options)
    counts, readings = [0] * len(sources), {}

    def contents() -> Iterator[Batch | Graph]:
        for place, source in enumerate(sources):
            by_line = format_of(source) is FORMATS["graph6"]
            for found in read_lines(source) if by_line else read_graphs(source, options.directed):
                counts[place] += len(found.sizes) if isinstance(found, Batch) else 1
                readings["graph6" if by_line else getattr(found, "reading", "").partition(";")[0]] = True
                yield found if isinstance(found, Batch) else _stripped(found, options)

    batches = _packed(contents(), options.directed)
    reading = " and ".join(list(readings)[:3]) + (f", in {len(sources):,} files" if len(sources) > 1 else "")
    named = [(source.name, count) for source, count in zip(sources, counts, strict=True)]
    return DataSet(batches, None, f"{reading}; {_structure(batches)}", named if len(sources) > 1 else ())


def _of_tu(files: tu.TUFiles, sources: Sequence[Source], options: StructureOptions) -> DataSet:
    archive, separator, _ = files.stem.partition(".zip/")
    for source in sources:
        if not (source.name.startswith(archive + separator) or _NO_GRAPH.match(Path(source.name).name)):
            raise source.error("a TU data set is classified alone, and this file is no part of it")
    wanted = {
        "node_labels": options.node_labels,
        "edge_labels": options.edge_labels,
        "node_attributes": options.features,
        "edge_attributes": options.features,
    }
    used = [part for part in wanted if part in files.parts and wanted[part]]
    ignored = [part for part in wanted if part in files.parts and not wanted[part]]
    batches = _packed(tu.read_tu(files, used), options.directed)
    reading = f"the TU data set {Path(files.stem).name}; {' and '.join(used) or 'only the edges'} as structure"
    if ignored:
        reading += f"; {' and '.join(ignored)} left out"
    found = DataSet(batches, None, re.sub(r"\b(node|edge)_", r"\1 ", reading))
    if "graph_labels" in files.parts:
        found = replace(found, labels=labels_by_line(files.parts["graph_labels"], len(found)))
    return found


def _of_objects(items: Sequence[Any], options: StructureOptions) -> DataSet:
    if options.colours is not None and len(options.colours) != len(items):
        raise InputError(f"colors needs an entry for each of the {len(items):,} graphs, not {len(options.colours):,}")

    def graphs() -> Iterator[Graph]:
        for place, item in enumerate(items):
            colours = None if options.colours is None else options.colours[place]
            node_attr, edge_attr = options.node_attr, options.edge_attr
            if not options.features and hasattr(item, "edge_index"):
                node_attr, edge_attr = node_attr or [], edge_attr or []
            try:
                graph = as_graph(item, options.directed, colours, node_attr=node_attr, edge_attr=edge_attr)
            except InputError as error:
                raise InputError(f"graph number {place + 1}: {error}") from None
            yield _stripped(graph, options)

    batches = _packed(graphs(), options.directed)
    return DataSet(batches, own_labels(items), f"a list of graphs; {_structure(batches)}")


def _with_edge_indices(items: Sequence[Any]) -> Sequence[Any]:
    """Alone, an array of 2 × 2 is an adjacency matrix. Among arrays of 2 × m, it is the `edge_index` of two arcs."""
    shapes = {tuple(getattr(item, "shape", ())) for item in items}
    if len(shapes) > 1 and all(len(shape) == 2 and shape[0] == 2 for shape in shapes):
        return [SimpleNamespace(edge_index=item) if item.shape[1] == 2 else item for item in items]
    return items


def _stripped(graph: Graph, options: StructureOptions) -> Graph:
    if not options.node_labels:
        graph = replace(graph, colours={})
    if not options.edge_labels:
        graph = replace(graph, weights=np.ones(graph.m), kinds=None)
    return graph


def _structure(batches: Sequence[Batch]) -> str:
    present = {
        "node labels": any(batch.coloured for batch in batches),
        "edge labels": any(batch.marks is not None for batch in batches),
    }
    return f"{' and '.join(name for name, found in present.items() if found) or 'only the edges'} as structure"


def _packed(contents: Iterable[Batch | Graph], directed: bool) -> tuple[Batch, ...]:
    """Number the graphs through. Those that come one by one are let go as soon as they fill a batch."""
    batches: list[Batch] = []
    count = size = 0
    for batch in _batched(contents):
        size += len(batch.colours) + len(batch.tails)
        SET_SIZE.check(size, "This data set")
        batches.append(replace(batch, numbers=count + np.arange(len(batch.sizes))))
        count += len(batch.sizes)
        report("Reading the data set", f"{count:,} graphs")
    if not batches:
        raise InputError("the data set has no graphs")
    if directed or any(batch.directed for batch in batches):
        return tuple(batch.as_directed() for batch in batches)
    return tuple(batches)


def _batched(contents: Iterable[Batch | Graph]) -> Iterator[Batch]:
    waiting: list[Graph] = []
    size = 0
    for found in contents:
        if isinstance(found, Graph):
            waiting.append(found)
            size += found.n + found.m + 1
        if waiting and (size >= BATCH_SIZE or isinstance(found, Batch)):
            yield Batch.of(waiting)
            waiting, size = [], 0
        if isinstance(found, Batch):
            yield found
    if waiting:
        yield Batch.of(waiting)
