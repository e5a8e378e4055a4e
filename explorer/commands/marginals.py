"""The subcommand `marginals`."""

import argparse
from typing import TYPE_CHECKING

from liftlab.explorer.commands.subcommand import Commands, add_command

if TYPE_CHECKING:
    from liftlab.core.lifting.messages.result import Marginals

_LINES_SHOWN = 40


def register(commands: Commands) -> None:
    parser = add_command(commands, "marginals", "run lifted belief propagation", _run, _describe)
    parser.add_argument("model", metavar="MODEL", help="a .uai, .bif or .mln file, or a graph (Ising)")
    parser.add_argument("--evidence", metavar="FILE", help="a UAI evidence file, or an Alchemy .db file")
    parser.add_argument("--query", metavar="PREDS", default="", help="an MLN's open predicates, as A,B")
    parser.add_argument("--ground", action="store_true", help="merge nothing, for comparison")
    parser.add_argument("--algorithm", choices=["bp", "mplp", "exact"], default="bp", help="mplp gives max-marginals")
    parser.add_argument("--iterations", metavar="N", type=int, default=1000, help="at most this many (default 1000)")
    parser.add_argument("--tolerance", metavar="T", type=float, default=1e-8, help="stop at this change (1e-8)")
    parser.add_argument("--damping", metavar="D", type=float, help="the share of the old message that is kept")


def _run(options: argparse.Namespace) -> "Marginals":
    from liftlab.core.lifting.messages.api import marginals

    model = options.model, options.evidence, options.query
    return marginals(*model, options.ground, options.algorithm, options.iterations, options.tolerance, options.damping)


def _describe(result: "Marginals") -> str:
    from liftlab.core.base.wording import counted

    ending = "converged" if result.converged else "did not converge"
    lines = [
        f"{result.algorithm.upper()} {ending} in {counted(len(result.changes), 'iteration')}, "
        f"with {result.messages:,} messages for {result.ground_messages:,} ground ones"
    ]
    if result.bound is not None:
        lines.append(f"upper bound on the MAP value: {result.bound:.10g}")
    names = result.names[:_LINES_SHOWN]
    width = max(map(len, names))
    for name, row, states in zip(names, result.beliefs, result.states, strict=False):
        lines.append(f"{name:{width}}  {'  '.join(f'{value:.6f}' for value in row[:states])}")
    if len(result.names) > len(names):
        lines.append(f"... and {len(result.names) - len(names):,} more; --json lists them all")
    return "\n".join(lines)
