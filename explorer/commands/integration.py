"""The subcommand `wmi`."""

import argparse
from typing import TYPE_CHECKING

from liftlab.explorer.commands.subcommand import Commands, add_command

if TYPE_CHECKING:
    from liftlab.core.integration.answer import Integral

LONGEST_FRACTION = 60


def register(commands: Commands) -> None:
    parser = add_command(commands, "wmi", "Integrate a weight over a formula, and answer queries.", _run, describe)
    parser.add_argument("problem", metavar="PROBLEM", help="a file in the editor's syntax, SMT-LIB or density JSON")
    parser.add_argument("--weight", metavar="FILE", help="a term that multiplies the problem's weight")
    parser.add_argument(
        "--query", metavar="FILE", action="append", default=[], help="a formula to ask about; repeatable"
    )
    parser.add_argument("--given", metavar="FILE", help="a formula that is known to hold")
    parser.add_argument(
        "--method",
        default="auto",
        choices=("auto", "exact", "recoin", "recoin-poster", "sampling"),
        help="the default, auto, is exact where that is affordable, and otherwise a labelled estimate",
    )
    estimates = parser.add_argument_group("estimates")
    estimates.add_argument("-K", type=int, default=8, metavar="N", help="compensating literals for each copy (8)")
    estimates.add_argument("--seed", type=int, default=0, metavar="S", help="for every random choice (0)")
    estimates.add_argument("--damping", type=float, default=0.5, metavar="D", help="share of old weights kept (0.5)")
    estimates.add_argument(
        "--strategy",
        default="balanced",
        choices=("balanced", "strongest", "shallowest", "random", "every"),
        help="how ReCoIn chooses the edges to remove (balanced)",
    )
    estimates.add_argument("--samples", type=int, default=1_000_000, metavar="N", help="points to draw (1,000,000)")


def _run(options: argparse.Namespace) -> "Integral":
    from liftlab.core.integration.api import wmi

    keywords = ("weight", "query", "given", "method", "K", "seed", "damping", "strategy", "samples")
    return wmi(options.problem, **{keyword: getattr(options, keyword) for keyword in keywords})


def describe(answer: "Integral") -> str:
    lines = [f"Z {_value(answer.z_text, answer.z_fraction, answer.z_spread)}"]
    for query, probability, fraction, error in answer.answers():
        lines.append(f"{answer.asked(query)} {_value(f'{probability:.6g}', fraction, error)}")
    lines += answer.remarks()
    lines += [f"  {f'line {clause.line}: ' if clause.line else ''}{clause.text}" for clause in answer.conflict]
    return "\n".join(lines)


def _value(decimal: str, fraction: str | None, error: float | None) -> str:
    if fraction is None:
        return f"≈ {decimal}" + (f" ± {error:.2g}" if error else "")
    if len(fraction) > LONGEST_FRACTION:
        return f"≈ {decimal} (--json has the exact fraction, of {len(fraction):,} characters)"
    return f"= {fraction}" + (f" ≈ {decimal}" if "/" in fraction else "")
