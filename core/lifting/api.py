"""The entry points for scripts."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from liftlab.core.errors import InputError
from liftlab.core.files import Source, read_source
from liftlab.core.lifting.annotated import Annotated, annotate
from liftlab.core.lifting.debugger import Diagnosis, diagnose
from liftlab.core.lifting.folding.fold import Partition
from liftlab.core.lifting.folding.solving import lift_program
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.partition_files import read_partition
from liftlab.core.lifting.reading import Evidence, as_problem, read_model
from liftlab.core.lifting.relaxations.hierarchy import lift_model
from liftlab.core.lifting.relaxations.networks import lift_network, reported
from liftlab.core.lifting.relaxations.table import Level, parse_level, rung_of
from liftlab.core.lifting.result import Lifting
from liftlab.core.models.markov_logic.listing import AtomListing, as_names
from liftlab.core.models.markov_logic.network import MarkovNetwork, QueryPredicates
from liftlab.core.models.model import FactorGraph

_NO_LEVELS = "levels belong to graphical models; a linear program is solved as it is"


def lift(
    model: Any,
    evidence: Evidence | None = None,
    query: QueryPredicates = (),
    level: Level = 0,
    ground: bool = False,
    partition: PartitionMethod | None = None,
    whole: bool = False,
    *,
    atoms: str | Iterable[object] = (),
    format: str | None = None,
    header: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
) -> Lifting:
    """Solve a MAP relaxation of a model, or a linear program, over classes of variables, and certify the answer.

    Columns that the classes cannot tell apart are tied, x = B·r, and the smaller LP in r has the same optimum
    (Algorithm 1 of Mladenov and Kersting, "Lifted Inference via k-Locality").

    Parameters
    ----------
    model : path, Source, graph, FactorGraph, MarkovNetwork or LinearProgram
        A graph in any form means the Ising model on it.
    evidence : path, Source or dict, optional
        The observed state of some variables.
    query : str or list of str, optional
        The open predicates of a Markov logic network.
    level : int, "cycle" or "exact"
        0 is the local polytope, and k ≥ 1 is that level of Sherali–Adams. "exact" gives the MAP value itself.
    ground : bool
        Merge nothing, for comparison.
    partition : "wl", "paper", "lp" or "orbits", optional
        How the classes are found: the cheapest valid k-WL, the paper's (k+2)-WL, colour refinement of the LP, or the
        orbits. The default is the cheapest that is valid.
    whole : bool
        Give the solver all of a level at once, in place of the rows that turn out to be needed.
    atoms : list, optional
        Report only these variables of a model. A predicate stands for all its atoms. With none, a network of over a
        million atoms reports one open atom of each class.
    format, header, columns : optional
        How to read a file, as for `read_model`.

    Returns
    -------
    Lifting
        With `status`, `objective`, the sizes `ground` and `lifted`, and `classes`. `program` is the LP that was
        solved, `solution` its solution, and `B` ties it to `ground_program`. `to_columns()` is a table for pandas.

    Raises
    ------
    InputError
        If the input cannot be read, or the level or the partition does not suit it.
    LimitError
        If the LP is too large.
    LiftlabError
        If no answer passes its check, lifted or ground.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import ising, lift
    >>> triangle = ising(nx.cycle_graph(3), coupling=-1)
    >>> lift(triangle)
    <Lifting: objective 3, certified; 6 variables, solved for 2 (1-WL)>
    >>> lift(triangle, level=1).objective
    1.0
    >>> lift(triangle, evidence={0: 1, 1: 1}).B.shape
    (6, 4)
    """
    level = parse_level(level)
    problem = as_problem(model, evidence, query, format=format, header=header, columns=columns)
    wanted = as_names(atoms)
    method = "ground" if ground else partition
    rung_of(level)  # imports its module, which is no part of the time
    began = time.perf_counter()
    if isinstance(problem, MarkovNetwork):
        result = lift_network(problem, level, method, whole, wanted)
    elif isinstance(problem, FactorGraph):
        listing = AtomListing.of(problem, wanted)
        result = lift_model(problem, level, method, whole=whole)
        result = reported(result, listing) if wanted else result
    elif level != 0:
        raise InputError(_NO_LEVELS)
    elif wanted:
        raise InputError("atoms belong to graphical models; a linear program reports all its columns")
    else:
        result = lift_program(problem, method or "lp")
    return replace(result, seconds=time.perf_counter() - began)


def check_partition(
    model: Any,
    partition: Any,
    evidence: Evidence | None = None,
    query: QueryPredicates = (),
    level: int = 0,
    *,
    format: str | None = None,
    header: bool | None = None,
    columns: str | Sequence[str | int] | None = None,
) -> Diagnosis:
    """Say whether a lifting is valid, and if not, why not, what it loses, and how to repair it.

    A partition is equitable if merged columns have equal costs and bounds, and equal sums over each class of rows.
    Tying them then keeps the optimum (Grohe, Kersting, Mladenov and Selman, "Dimension Reduction via Colour
    Refinement").

    Parameters
    ----------
    model : path, Source, graph, FactorGraph, LinearProgram or Annotated
        As for `lift`.
    partition : list of blocks, dict, list of labels, path, Source, Partition or int
        The classes of the model's variables, or of the LP's columns. What is not named stays alone. A list of labels
        has one for each variable, in order. A number k means the classes of k-WL.
    evidence, query, format, header, columns : optional
        As for `lift`.
    level : int
        The level of Sherali–Adams whose LP is checked.

    Returns
    -------
    Diagnosis
        With `equitable`, a `witness` if it is not, the `objective` that the partition gives, the `true_objective`,
        what is `lost`, and the `repair`.

    Examples
    --------
    >>> import networkx as nx
    >>> from liftlab.core import check_partition, refine
    >>> path = nx.path_graph(4)
    >>> check_partition(path, refine(path).partition).equitable
    True
    >>> check_partition(path, [{0, 1}, {2, 3}]).equitable
    False
    """
    number = parse_level(level)
    if isinstance(number, str):
        raise InputError(f"a partition is checked against a whole LP, so the level is 0, 1, 2, …, not {number}")
    if isinstance(model, Annotated) and not evidence and number in (0, model.level):
        ground = model
    else:
        problem = read_model(model, evidence, query, format=format, header=header, columns=columns)
        if number and not isinstance(problem, FactorGraph):
            raise InputError(_NO_LEVELS)
        ground = annotate(problem, number)
    return diagnose(ground, _as_partition(partition, ground))


def _as_partition(given: Any, ground: Annotated) -> Partition:
    if isinstance(given, Partition):
        return given
    if isinstance(given, int | np.integer):
        return ground.by_wl(int(given))
    if isinstance(given, str | os.PathLike | Source):
        return read_partition(read_source(given), ground)
    if isinstance(given, Mapping):
        return read_partition(given, ground)
    if not isinstance(given, Iterable):
        raise InputError("a partition is a list of blocks, a dict from variables to classes, a file, or a k for k-WL")
    items = list(given)
    if all(isinstance(item, Iterable) and not isinstance(item, str) for item in items):
        return read_partition(_from_blocks(items, ground), ground)
    names = (
        ground.tuples.names if ground.tuples and len(items) == len(ground.tuples.names) else ground.program.column_names
    )
    if len(items) != len(names) or not all(np.isscalar(item) for item in items):
        raise InputError(
            "give a list of blocks, such as [[0, 1], [2]], or one label for each variable of the model or of its LP"
        )
    return read_partition(dict(zip(names, items, strict=True)), ground)


def _from_blocks(blocks: list[Iterable[Any]], ground: Annotated) -> dict[str, object]:
    """Where the LP is all there is, a whole number stands for the column of that number."""
    names, classes = ground.program.column_names, dict[str, object]()
    for number, block in enumerate(blocks):
        for member in block:
            is_column = ground.tuples is None and isinstance(member, int | np.integer) and 0 <= member < len(names)
            name = names[member] if is_column else str(member)
            if classes.setdefault(name, number) != number:
                raise InputError(f"{name[:80]} is in two blocks")
    return classes
