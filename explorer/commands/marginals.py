"""The subcommand `marginals`, and how any subcommand lists variables."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from liftlab.explorer.commands.subcommand import Commands, add_command, add_reading_options, as_told

if TYPE_CHECKING:
    from liftlab.core.lifting.messages.result import Marginals

_LINES_SHOWN = 40


def register(commands: Commands) -> None:
    summary = "find marginals, by lifted belief propagation or exactly"
    parser = add_command(commands, "marginals", summary, _run, _describe)
    parser.add_argument("model", metavar="MODEL", help="a .uai, .bif or .mln file, or a graph (Ising)")
    parser.add_argument("--evidence", metavar="FILE", help="a UAI evidence file, or an Alchemy .db file")
    parser.add_argument("--query", metavar="PREDS", default="", help="an MLN's open predicates, as A,B, or a file")
    add_atom_option(parser)
    parser.add_argument("--ground", action="store_true", help="merge nothing, for comparison")
    algorithms = "bp (default); mplp gives max-marginals; exact eliminates variables, and gives ln Z too"
    parser.add_argument("--algorithm", choices=["bp", "mplp", "exact"], default="bp", help=algorithms)
    parser.add_argument("--iterations", metavar="N", type=int, default=1000, help="at most this many (default 1000)")
    parser.add_argument("--tolerance", metavar="T", type=float, default=1e-8, help="stop at this change (1e-8)")
    parser.add_argument("--damping", metavar="D", type=float, help="the share of the old message that is kept")
    add_reading_options(parser)


def add_atom_option(parser: argparse.ArgumentParser) -> None:
    explanation = "report this variable, or all atoms of this predicate; may be repeated"
    parser.add_argument("--atom", metavar="NAME", action="append", default=[], help=explanation)


def _run(options: argparse.Namespace) -> "Marginals":
    from liftlab.core.lifting.messages.api import marginals

    model = as_told(options.model, options), options.evidence, options.query
    schedule = options.iterations, options.tolerance, options.damping
    return marginals(*model, options.ground, options.algorithm, *schedule, atoms=options.atom)


def _describe(result: "Marginals") -> str:
    if result.algorithm == "exact":
        lines = [f"The marginals are {result.summary}"]
    else:
        lines = [f"{result.summary}, with {result.messages:,} messages for {result.ground_messages:,} ground ones"]
    if result.bound is not None:
        lines.append(f"upper bound on the MAP value: {result.bound:.10g}")
    order = list(range(len(result.names)))
    if len(order) > _LINES_SHOWN:  # what is certain, as evidence is, comes last
        order = (result.class_beliefs.max(axis=1) == 1)[result.classes].argsort(kind="stable").tolist()
    rows = (result.class_beliefs[result.classes[at], : result.states[at]] for at in order)
    texts = ("  ".join(f"{value:.6f}" for value in row) for row in rows)
    return "\n".join([*lines, *listed([result.names[at] for at in order], texts, result.stands_for)])


def listed(names: Sequence[str], texts: Iterable[str], stands_for: Mapping[str, int] | None) -> list[str]:
    """A line for each of the first variables."""
    shown = names[:_LINES_SHOWN]
    width = max(map(len, shown), default=0)
    lines = (
        []
        if stands_for is None
        else ["One open atom of each class follows. --atom asks for another, or for a whole predicate."]
    )
    for name, text in zip(shown, texts, strict=False):
        alike = f"  (one of {stands_for[name]:,})" if stands_for and stands_for[name] > 1 else ""
        lines.append(f"{name:{width}}  {text}{alike}")
    if len(names) > len(shown):
        lines.append(f"... and {len(names) - len(shown):,} more; --json lists them all")
    return lines
