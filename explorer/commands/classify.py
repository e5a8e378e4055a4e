"""`liftlab classify`."""

import argparse
from typing import TYPE_CHECKING

from liftlab import core
from liftlab.explorer.commands.subcommand import Commands, add_command, add_reading_options

if TYPE_CHECKING:
    from liftlab.core.symmetry.data_sets.classification import Classification, Collision, Score

GROUPS_LISTED = 10
NUMBERS_LISTED = 8
ROUNDS_LISTED = 12


def register(commands: Commands) -> None:
    summary = "Sort a data set of graphs into the classes that k-WL, or a GNN, cannot tell apart."
    parser = add_command(commands, "classify", summary, _classify, _describe)
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a TU data set (folder, zip or _A.txt), or files or folders of graphs"
    )
    parser.add_argument("-k", type=int, default=1, help="1 is colour refinement (default), 2 colours pairs, …")
    parser.add_argument("--rounds", type=int, metavar="N", help="the network's depth (default: until stable)")
    parser.add_argument("--labels", metavar="FILE", help="a label on each line, or lines of: graph label")
    parser.add_argument("--directed", action="store_true", help="read each edge as an arc")
    for flag, what in [
        ("node-labels", "the nodes' labels and colours"),
        ("edge-labels", "the edges' labels and weights"),
        ("features", "the rows of attributes of a TU data set"),
    ]:
        parser.add_argument(f"--no-{flag}", dest=flag.replace("-", "_"), action="store_false", help=f"ignore {what}")
    add_reading_options(parser)


def _classify(options: argparse.Namespace) -> "Classification":
    from liftlab.core.symmetry.data_sets.data_set import files_in

    sources = (source for path in options.files for source in files_in(path, options.labels))
    result = core.classify(
        [
            core.read_source(each, format=options.format, header=options.header, columns=options.columns)
            for each in sources
        ],
        options.k,
        rounds=options.rounds,
        labels=options.labels,
        directed=options.directed,
        node_labels=options.node_labels,
        edge_labels=options.edge_labels,
        features=options.features,
    )
    _ = result.collisions, result.by_k  # computed here, while progress is shown
    return result


def _describe(result: "Classification") -> str:
    from liftlab.core.base.wording import counted

    pairs = counted(result.colliding_pairs, "colliding pair")
    if result.colliding_pairs:
        pairs += f", of which {result.best.colliding_pairs:,} isomorphic"
    lines = [f"{counted(result.graphs, 'graph')} in {counted(result.classes, 'class')} under {result.test}: {pairs}."]
    if result.accuracy_bound is not None:
        lines.append(
            f"No model that sees only this much gets more than {result.accuracy_bound:.2%} of the labels right."
        )

    tests = {f"1-WL, round {round_:,}": score for round_, score in list(result.by_round.items())[:ROUNDS_LISTED]}
    tests |= {f"{k}-WL, stable": score for k, score in result.by_k.items()} | {"isomorphism": result.best}
    header = f"{'test':<18}{'classes':>10}{'colliding pairs':>18}"
    lines += ["", header if result.accuracy_bound is None else f"{header}{'best accuracy':>16}"]
    lines += [_row(test, score) for test, score in tests.items()]

    if result.collisions:
        lines += ["", "Graphs that collide (= joins duplicates, and ~ graphs that only look alike):"]
        lines += [f"  {_group(collision)}" for collision in result.collisions[:GROUPS_LISTED]]
    if len(result.collisions) > GROUPS_LISTED:
        lines.append(f"  and {len(result.collisions) - GROUPS_LISTED:,} more groups, which --json lists")
    return "\n".join(lines)


def _row(test: str, score: "Score") -> str:
    row = f"{test:<18}{score.classes:>10,}{score.colliding_pairs:>18,}"
    return row if score.accuracy_bound is None else f"{row}{score.accuracy_bound:>16.2%}"


def _group(collision: "Collision") -> str:
    words = " ~ ".join(" = ".join(map(str, copies)) for copies in collision.duplicates).split()
    if len(words) > 2 * NUMBERS_LISTED:
        words = [*words[: 2 * NUMBERS_LISTED], f"… ({len(collision.graphs):,} graphs)"]
    if len(collision.duplicates) > 1:
        words.append(f"  told apart by {collision.parted_at}-WL" if collision.parted_at else "  need a higher k")
    return " ".join(words)
