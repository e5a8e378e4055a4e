"""The symmetries of a model, as colourings: by colour passing, by k-WL, or by its orbits."""

from collections.abc import Sequence

import numpy as np

from liftlab.core.base.arrays import Ints
from liftlab.core.base.partition import class_numbers, in_order_of_appearance, members, representatives, table_numbers
from liftlab.core.lifting.classes.tuple_keys import FactorClasses, Pairs, PairTypes, TupleColours
from liftlab.core.limits import TUPLES
from liftlab.core.models.factors import Factors
from liftlab.core.models.model import FactorGraph
from liftlab.core.progress import report
from liftlab.core.symmetry.automorphisms import automorphism_group, generators
from liftlab.core.symmetry.colour_refinement import colour_refinement
from liftlab.core.symmetry.structure import Structure
from liftlab.core.symmetry.weisfeiler_leman import stable_tuple_colours


def own_colours(model: FactorGraph) -> Ints:
    """Variables start alike if they have the same states, unary table and evidence."""
    return class_numbers(table_numbers(model.fields), model.states)


def model_structure(model: FactorGraph, pairs_as_nodes: bool = False) -> Structure:
    """The variables, then a node for each larger factor. A pair factor is a link, labelled by its table."""
    colours, nodes = [own_colours(model)], len(model)
    links: list[tuple[Ints, Ints, Ints]] = [(np.empty(0, np.int64),) * 3]
    directed = not pairs_as_nodes and any(group.arity == 2 and group.roles.any() for group in model.factors)
    first = len(model)
    for group in model.factors:
        tables, first = first + group.table_of, first + len(group.tables)
        if group.arity == 2 and not pairs_as_nodes:
            links.append((group.scopes[:, 0], group.scopes[:, 1], tables))
            if directed:
                both_ways = group.roles[group.table_of, 1] == 0
                links.append((group.scopes[both_ways, 1], group.scopes[both_ways, 0], tables[both_ways]))
        else:
            own = (nodes + np.arange(len(group))).repeat(group.arity)
            links.append((own, group.scopes.ravel(), group.roles[group.table_of].ravel()))
            colours.append(tables)
            nodes += len(group)
    tails, heads, labels = (np.concatenate(column) for column in zip(*links, strict=True))
    return Structure.of(np.concatenate(colours), tails, heads, labels, directed)


def ground_classes(model: FactorGraph) -> FactorClasses:
    return FactorClasses(model, np.arange(len(model)), tuple(np.arange(len(group)) for group in model.factors))


def colour_passing(model: FactorGraph) -> FactorClasses:
    """The coarsest equitable partition of the factor graph."""
    if _is_homogeneous(model):
        return FactorClasses(model, np.zeros(len(model), np.int64), tuple(group.table_of for group in model.factors))
    variables = colour_refinement(model_structure(model)).colours[: len(model)]
    return _factor_classes(model, variables, [group.table_of for group in model.factors])


def _is_homogeneous(model: FactorGraph) -> bool:
    """Whether there is nothing to refine: the variables start alike, and play each role of each table equally often."""
    if any(len(group.tables) > 1 for group in model.factors) or own_colours(model).any():
        return False
    for group in model.factors:
        for axes in members(class_numbers(group.roles[0])):
            players = group.scopes if len(axes) == group.arity else group.scopes[:, axes]
            if np.ptp(np.bincount(players.ravel("K"), minlength=len(model))):
                return False
    return True


def factor_orbits(model: FactorGraph) -> FactorClasses:
    orbits = automorphism_group(model_structure(model, pairs_as_nodes=True)).orbits
    variables, *factors = np.split(orbits, np.cumsum([len(model), *map(len, model.factors)])[:-1])
    return _factor_classes(model, variables, factors)


def variable_orbits(model: FactorGraph) -> Ints:
    """Where colour passing tells all the variables apart, there is nothing to search for."""
    variables = colour_passing(model).variables
    return variables if variables.max() + 1 == len(model) else factor_orbits(model).variables


def classes_under(model: FactorGraph, colours: TupleColours) -> FactorClasses:
    """The classes that colours of pairs, stable under 2-WL, give the factor graph."""
    pairs = [
        np.sort([colours.tensor[tuple(g.scopes.T[order])] for order in ([0, 1], [1, 0])], axis=0) for g in model.factors
    ]
    return _factor_classes(model, colours.variables, [class_numbers(*both) for both in pairs])


def _factor_classes(model: FactorGraph, variables: Ints, kinds: Sequence[Ints]) -> FactorClasses:
    """Factors are alike if they are of one kind, and have alike variables in each role."""
    variables = in_order_of_appearance(class_numbers(variables))
    count, factors = int(variables.max()) + 1, []
    for group, kind in zip(model.factors, kinds, strict=True):
        factors.append(class_numbers(kind, *(_places(group, variables, count) if count > 1 else ())))
    return FactorClasses(model, variables, tuple(factors))


def _places(group: Factors, variables: Ints, count: int) -> Sequence[Ints]:
    """The class and role of each factor's variables, sorted, as a column for each position."""
    places = [
        variables[scope] + (roles * count)[group.table_of]
        for scope, roles in zip(group.scopes.T, group.roles.T, strict=True)
    ]
    return [np.minimum(*places), np.maximum(*places)] if group.arity == 2 else list(np.sort(places, axis=0))


def pair_colours(model: FactorGraph, variables: Ints) -> Pairs:
    """A link says which table joins two variables and which way round, or only that they share a larger factor."""
    links, labels, first = [], [], 2
    for group in model.factors:
        if group.arity == 2:
            links += [group.scopes, group.scopes[:, ::-1]]
            labels += [first + 2 * group.table_of + turned for turned in (0, group.roles[group.table_of, 1])]
            first += 2 * len(group.tables)
    every = np.vstack([*links, model.edges, model.edges[:, ::-1]])
    kept = representatives(class_numbers(*every.T))
    return Pairs(variables, every[kept], np.concatenate([*labels, np.ones(2 * len(model.edges), np.int64)])[kept])


def wl_colours(pairs: Pairs, dimension: int, longest: int) -> TupleColours:
    """Colours by k-WL. Below 2 dimensions nothing is refined here: a pair is read from its link and its two ends."""
    return TupleColours(stable_tuple_colours(pairs.dense(), dimension) if dimension > 1 else PairTypes(pairs), longest)


def symmetry_generators(model: FactorGraph) -> Ints:
    """Permutations of the variables that generate the model's automorphisms."""
    report("Searching for automorphisms")
    return generators(model_structure(model))[:, : len(model)]


def tuple_orbits(permutations: Ints, length: int) -> TupleColours:
    n = permutations.shape[1]
    TUPLES.check(n**length, f"Finding the orbits of {length}-tuples of {n:,} variables")
    orbits = np.arange(n**length).reshape((n,) * length)
    for done, permutation in enumerate(permutations):
        report("Orbits of tuples", fraction=done / len(permutations))
        orbits = _joined(orbits, orbits[np.ix_(*[permutation] * length)])
    return TupleColours(orbits, length)


def _joined(classes: Ints, others: Ints) -> Ints:
    """Merge the two classes that each item has."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    moved, count = classes != others, int(classes.max()) + 1
    links = coo_array((np.ones(moved.sum(), np.bool_), (classes[moved], others[moved])), shape=(count, count))
    joined: Ints = connected_components(links, directed=False)[1][classes]
    return joined
