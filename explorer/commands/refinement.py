"""`liftlab refine`, `orbits` and `compare`."""

import argparse
from typing import TYPE_CHECKING

from liftlab import core
from liftlab.explorer.commands.subcommand import Commands, add_command, add_reading_options, as_told

if TYPE_CHECKING:
    from liftlab.core.symmetry.api import Orbits
    from liftlab.core.symmetry.refinement import Comparison, Refinement

CLASSES_LISTED = 20
NAMES_LISTED = 12
FORMATS = "an edge list, CSV, matrix, graph6, GraphML, GML, DOT or another graph file"


def register(commands: Commands) -> None:
    refine = add_command(commands, "refine", "Refine a graph's colours by k-WL.", _refine, _describe_classes)
    orbits = add_command(
        commands, "orbits", "Find a graph's orbits and count its symmetries.", _orbits, _describe_classes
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
    compare.add_argument("--colors", "--colours", nargs=2, metavar="FILE", help="for each graph, lines of: node colour")
    compare.add_argument("--isomorphism", action="store_true", help="also settle whether they are isomorphic")
    for parser in (refine, compare):
        parser.add_argument("-k", type=int, default=1, help="1 is colour refinement (default), 2 colours pairs, …")
    for parser in (refine, orbits, compare):
        parser.add_argument("--directed", action="store_true", help="read each edge as an arc")
        add_reading_options(parser)


def _refine(options: argparse.Namespace) -> "Refinement":
    graph = as_told(options.graph, options)
    return core.refine(graph, options.k, directed=options.directed, colors=options.colors, pick=options.pick)


def _orbits(options: argparse.Namespace) -> "Orbits":
    graph = as_told(options.graph, options)
    return core.orbits(graph, directed=options.directed, colors=options.colors, pick=options.pick)


def _compare(options: argparse.Namespace) -> "Comparison":
    return core.compare(
        as_told(options.first, options),
        as_told(options.second, options),
        options.k,
        isomorphism=options.isomorphism,
        directed=options.directed,
        colors=options.colors,
        pick=tuple(options.pick),
    )


def _describe_comparison(result: "Comparison") -> str:
    if result.isomorphic is None:
        return f"{result.summary} Try a larger -k, or --isomorphism."
    return result.summary


def _describe_classes(result: "Refinement | Orbits") -> str:
    from liftlab.core.base.partition import largest_classes
    from liftlab.core.graphs.wording import listed

    found = largest_classes(result.class_of, CLASSES_LISTED)
    lines = [f"{len(nodes):>7,}  {listed(result.graph, nodes, NAMES_LISTED)}" for nodes in found.values()]
    if more := result.node_classes - len(found):
        lines.append(f"         and {more:,} more, which --json lists")
    return "\n".join([f"{result.graph.summary}.", f"{result.summary}.", "   size  nodes", *lines])
