"""A ground LP together with what its rows and columns stand for: what the pictures and the debugger work on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers
from liftlab.core.errors import InputError
from liftlab.core.lifting.classes import of_models
from liftlab.core.lifting.classes.labels import ABSENT, Labels
from liftlab.core.lifting.classes.tuple_keys import Colouring, Pairs
from liftlab.core.lifting.folding.equitable import with_row_classes
from liftlab.core.lifting.folding.fold import Partition, refined_partition
from liftlab.core.lifting.folding.solving import program_partition
from liftlab.core.lifting.methods import PartitionMethod
from liftlab.core.lifting.relaxations.names import named
from liftlab.core.lifting.relaxations.regions import longest_set
from liftlab.core.lifting.relaxations.valid_classes import colouring_for, ground_relaxation
from liftlab.core.lp.notation import find_name
from liftlab.core.lp.program import LinearProgram
from liftlab.core.models.model import FactorGraph, compact_atom
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure


@dataclass(frozen=True, eq=False)
class Tuples:
    """The nodes that an LP is about, how they are linked, and the marked tuple of each column and each row."""

    names: Sequence[str]
    columns: Labels
    rows: Labels
    origin: FactorGraph | Structure
    longest: int
    directed: bool = False
    """Whether the order of a column's nodes matters."""

    def pairs(self, colours: Ints | None = None) -> Pairs:
        """The diagonal has `colours`, by default the nodes' own."""
        origin = self.origin
        if isinstance(origin, FactorGraph):
            return of_models.pair_colours(origin, of_models.own_colours(origin) if colours is None else colours)
        links, labels = np.column_stack([origin.tails, origin.heads]), origin.labels + 1
        if not origin.directed:
            links, labels = np.vstack([links, links[:, ::-1]]), np.tile(labels, 2)
        return Pairs(origin.colours if colours is None else colours, links, labels)

    def columns_on(self, scopes: Ints) -> Ints:
        """For each node or pair of nodes, the last column that is about just those, or -1."""
        own, length = self.columns.arrays[0], scopes.shape[1]
        columns = np.flatnonzero((own != ABSENT).sum(axis=1) == length)
        both = np.vstack([own[columns, :length].reshape(-1, length), scopes])
        same = class_numbers(*(both if self.directed else np.sort(both)).T)
        last = np.full(len(both), -1)
        last[same[: len(columns)]] = columns
        return last[same[len(columns) :]]

    def partition(self, colouring: Colouring) -> Partition:
        return Partition.of(class_numbers(self.columns.keys(colouring)), class_numbers(self.rows.keys(colouring)))

    def by_node_classes(self, classes: Ints) -> Partition:
        """Merge the tuples whose nodes are in the same classes, and are linked in the same way."""
        return self.partition(of_models.wl_colours(self.pairs(classes), 1, self.longest))

    def by_wl(self, dimension: int) -> Partition:
        """The classes from k-WL, valid or not. Dimension 0 refines nothing."""
        if dimension < 0:
            raise InputError(f"the dimension of WL must be at least 0, not {dimension}")
        structure = of_models.model_structure(self.origin) if isinstance(self.origin, FactorGraph) else self.origin
        nodes = colour_refinement(structure).colours[: len(self.names)] if dimension else None
        return self.partition(of_models.wl_colours(self.pairs(nodes), dimension, self.longest))


@dataclass(frozen=True, eq=False)
class Annotated:
    """The program has a name for each row and column. One from a file has no tuples, and only a model has a level."""

    program: LinearProgram
    tuples: Tuples | None = None
    level: int = 0

    def __repr__(self) -> str:
        return f"<Annotated LP: {self.program.size}>"

    @property
    def reading(self) -> str:
        return (self.model or self.program).reading

    @property
    def model(self) -> FactorGraph | None:
        return self.tuples.origin if self.tuples and isinstance(self.tuples.origin, FactorGraph) else None

    def partition(self, method: PartitionMethod) -> Partition:
        """The classes that `lift` uses with this method."""
        if self.tuples and self.model:
            return self.tuples.partition(colouring_for(self.model, self.level, method)[0])
        return program_partition(self.program, method)[0]

    def with_tuples(self, purpose: str) -> Tuples:
        if self.tuples is None:
            raise InputError(f"{purpose} needs a model or a graph: an LP file does not say what its columns stand for")
        return self.tuples

    def by_wl(self, dimension: int) -> Partition:
        """The classes from k-WL, valid or not. On an LP from a file, 1-WL is colour refinement of the LP itself."""
        program = self.program
        if self.tuples is None and dimension == 0:
            return with_row_classes(program, class_numbers(program.cost, program.lower, program.upper))
        if self.tuples is None and dimension == 1:
            return refined_partition(program)
        return with_row_classes(program, self.with_tuples(f"{dimension}-WL").by_wl(dimension).columns)

    @cached_property
    def column_numbers(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.program.column_names)}

    def column(self, name: str) -> int:
        """The column of this name, or the one about the model's variable of this name."""
        spellings = name, compact_atom(name)
        if self.tuples and self.model and (own := [each for each in spellings if each in self.tuples.names]):
            return int(self.tuples.columns_on(np.array([[self.tuples.names.index(own[0])]]))[0])
        if (column := find_name(name, self.column_numbers)) is None:
            raise InputError(f"this LP has no variable {name[:80]}; its names are like {self.program.column_names[0]}")
        return column


def annotate(problem: FactorGraph | LinearProgram | Annotated, level: int = 0) -> Annotated:
    """Build the ground LP of a model, with what each row and column stands for.

    Parameters
    ----------
    problem : FactorGraph or LinearProgram
        A model, as from `read_model`, `ising` or `factor_graph`. A linear program only gets names, if it has none.
    level : int
        The level of Sherali–Adams. Level 0 of a binary pairwise model is Eq. 2 of Mladenov and Kersting.

    Returns
    -------
    Annotated
        `program` is the LP, and `column(name)` finds a column. `partition(method)` gives the classes that `lift`
        uses, and `by_wl(k)` those of k-WL, valid or not.

    Examples
    --------
    >>> from liftlab.core import annotate, ising, named_graph
    >>> ground = annotate(ising(named_graph("cycle", n=3)))
    >>> ground.program
    <LinearProgram: maximise over 6 variables, 9 constraints>
    """
    if not isinstance(problem, FactorGraph | LinearProgram | Annotated):
        raise InputError("annotate takes a model or a linear program; read_model makes one from a file or a graph")
    if isinstance(problem, Annotated):
        return problem
    if isinstance(problem, LinearProgram):
        return Annotated(problem.with_names())
    ground = ground_relaxation(problem, level)
    longest = max(longest_set(problem, level), 2)
    tuples = Tuples(problem.names, ground.columns.labels, ground.rows.labels, problem, longest)
    return Annotated(named(ground), tuples, level)
