"""`liftlab refine`, `orbits` and `compare`."""

import argparse
from typing import TYPE_CHECKING

from liftlab import core
from liftlab.explorer.commands.subcommand import Commands, add_command

if TYPE_CHECKING:
    from liftlab.core.base.arrays import Ints
    from liftlab.core.graphs.graph import Graph
    from liftlab.core.symmetry.api import Orbits
    from liftlab.core.symmetry.refinement import Comparison, Refinement

CLASSES_LISTED = 20
NAMES_LISTED = 12
FORMATS = "an edge list, CSV, graph6, sparse6, DIMACS, GraphML, GML, Pajek, Matrix Market or node-link JSON"


def register(commands: Commands) -> None:
    refine = add_command(commands, "refine", "Refine a graph's colours by k-WL.", _refine, _describe_refinement)
    orbits = add_command(
        commands, "orbits", "Find a graph's orbits and count its symmetries.", _orbits, _describe_orbits
    )
    compare = add_command(commands, "compare", "Try to tell two graphs apart by k-WL.", _compare, _describe_comparison)
    for parser in (refine, orbits):
        parser.add_argument("graph", metavar="GRAPH", help=FORMATS)
        parser.add_argument("--colors", "--colours", metavar="FILE", help="a file with lines of: node colour")
        parser.add_argument("--pick", type=int, metavar="N", help="which graph of a file that holds several, from 1")
    compare.add_argument("first", metavar="A", help=FORMATS)
    compare.add_argument("second", metavar="B", help="the same")
    compare.add_argument(
        "--pick", type=int, nargs=2, metavar="N", default=(None, None), help="which graph of each file, from 1"
    )
    compare.add_argument("--isomorphism", action="store_true", help="also settle whether they are isomorphic")
    for parser in (refine, compare):
        parser.add_argument("-k", type=int, default=1, help="1 is colour refinement (default), 2 colours pairs, …")
    for parser in (refine, orbits, compare):
        parser.add_argument("--directed", action="store_true", help="read each edge as an arc")


def _refine(options: argparse.Namespace) -> "Refinement":
    return core.refine(options.graph, options.k, directed=options.directed, colors=options.colors, pick=options.pick)


def _orbits(options: argparse.Namespace) -> "Orbits":
    return core.orbits(options.graph, directed=options.directed, colors=options.colors, pick=options.pick)


def _compare(options: argparse.Namespace) -> "Comparison":
    return core.compare(
        options.first,
        options.second,
        options.k,
        directed=options.directed,
        isomorphism=options.isomorphism,
        pick=tuple(options.pick),
    )


def _describe_refinement(result: "Refinement") -> str:
    from liftlab.core.base.wording import counted

    found = f"{counted(result.node_classes, 'class')} of nodes"
    if result.k > 1:
        found += f" and {result.tuple_classes:,} of {'pairs' if result.k == 2 else f'{result.k}-tuples'}"
    headline = f"{result.k}-WL is stable after {counted(result.rounds, 'round')}, with {found}."
    return _report(result.graph, headline, result.nodes.colours)


def _describe_orbits(result: "Orbits") -> str:
    from liftlab.core.base.wording import counted, rounded

    order = rounded(str(result.group_order))
    return _report(
        result.graph, f"{counted(result.node_classes, 'orbit')}, in a group of order {order}.", result.group.orbits
    )


def _describe_comparison(result: "Comparison") -> str:
    if result.distinguished:
        return f"{result.k}-WL tells the graphs apart in round {result.round}, so they are not isomorphic."
    truth = {
        None: "They may still differ: try a larger -k, or --isomorphism.",
        True: "They are isomorphic.",
        False: "Yet they are not isomorphic.",
    }
    return f"{result.k}-WL cannot tell the graphs apart. {truth[result.isomorphic]}"


def _report(graph: "Graph", headline: str, classes: "Ints") -> str:
    from liftlab.core.base.partition import largest_classes
    from liftlab.core.graphs.wording import listed, summary

    found = largest_classes(classes, CLASSES_LISTED)
    lines = [f"{len(nodes):>7,}  {listed(graph, nodes, NAMES_LISTED)}" for nodes in found.values()]
    if more := int(classes.max()) + 1 - len(found):
        lines.append(f"         and {more:,} more, which --json lists")
    return "\n".join([f"{summary(graph)}.", headline, "   size  nodes", *lines])
